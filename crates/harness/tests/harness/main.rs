//! The harness with toy learners, whose right results are known.

mod journals;
mod reports;
mod specs;
mod toys;
mod trials;
