//! The crate's integration tests, as one program.

mod files;
mod learning;
mod simulated;
