//! Runs seeded, resumable experiments on learners and writes their report.

mod claim;
mod registry;

pub use claim::{Bound, Claim};
pub use registry::{Registry, UnknownName};
