//! The search, with an (ε, δ) certificate.

mod fresh;

pub use fresh::FreshTest;
