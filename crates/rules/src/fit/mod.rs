//! The whole way from a dataset to a validated model.

mod frontier;
mod method;
mod result;
mod validation;

pub use method::{fit, fit_with};
pub use result::{Fit, Judgement, Size, Unseen};
pub use validation::Validating;
