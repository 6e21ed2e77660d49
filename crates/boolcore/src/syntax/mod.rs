//! Formulas as text.

mod names;
mod parse;
mod print;

pub use names::{DuplicateName, Names};
pub use parse::{MAX_NESTING, ParseError};

const KEYWORDS: [&str; 3] = ["true", "false", "atleast"];

fn starts_name(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}
