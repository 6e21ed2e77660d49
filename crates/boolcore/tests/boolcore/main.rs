//! The crate's tests, as one program.

mod brute_force;
mod diagrams;
mod formats;
mod support;
mod syntax;
