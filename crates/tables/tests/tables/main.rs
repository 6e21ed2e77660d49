//! The crate's tests, as one program.

mod arff;
mod csv;
mod exports;
mod labels;
mod models;
mod pla;
mod support;
mod xlsx;
