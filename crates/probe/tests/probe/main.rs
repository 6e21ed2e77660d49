//! The crate's integration tests, as one program.

#[cfg(feature = "outside")]
mod files;
mod learning;
mod simulated;
