//! The harness with toy learners, whose right results are known.

mod journals;
mod openings;
mod reports;
mod specs;
mod targets;
mod toys;
mod trials;
