//! The crate's tests, as one program.

mod arff;
mod csv;
mod memory;
mod notation;
#[cfg(feature = "parquet")]
mod parquet;
mod pla;
mod support;
mod xlsx;
