//! The crate's tests, as one program.

mod awkward;
mod databases;
mod exports;
mod finding;
mod judging;
mod labels;
mod models;
mod reports;
mod support;
mod words;
