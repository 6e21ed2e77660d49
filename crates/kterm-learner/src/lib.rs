//! Proper learning of any function of k terms from examples.

pub mod certificate;
pub mod fit;
pub mod sakai;
mod scorecard;
pub mod search;
