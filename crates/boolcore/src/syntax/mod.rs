//! Formulas as text.

mod minterm;
mod names;
mod parse;
mod print;
mod wrap;

pub use names::{DuplicateName, Names};
pub use parse::{MAX_NESTING, ParseError};
