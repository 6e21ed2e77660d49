//! What the readers share: their result, their error, and a file as lines of numbers.

use std::fmt::Display;
use std::str::FromStr;

use crate::{Circuit, Formula, MAX_VARS};

/// The most characters of a file that an error quotes.
const QUOTED: usize = 40;

/// A circuit as a file declares it.
#[derive(Clone, Debug)]
pub struct Netlist {
    /// The number of inputs, with those that no output depends on.
    pub vars: usize,
    /// The gates, and at least one output.
    pub circuit: Circuit,
}

impl Netlist {
    /// The function of output number `output`, counted from 0.
    pub fn formula(&self, output: usize) -> Formula {
        self.circuit.to_formula(self.circuit.outputs[output])
    }
}

/// Why a file is not a circuit, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, counted from 1.
    pub line: usize,
    cause: String,
}

impl ReadError {
    pub(super) fn new(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

pub(super) struct Lines<'a> {
    /// What has not been read.
    pub(super) rest: &'a [u8],
    /// The number of the last line that has been.
    pub(super) number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), number: 0 }
    }

    /// The words of the next line that has any.
    pub(super) fn next_words(&mut self) -> Option<Vec<&'a [u8]>> {
        while let Some(line) = self.rest.split_inclusive(|&byte| byte == b'\n').next() {
            (self.rest, self.number) = (&self.rest[line.len()..], self.number + 1);
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            let words = Vec::from_iter(words);
            if !words.is_empty() {
                return Some(words);
            }
        }
        None
    }

    /// An error on the last line that was read.
    pub(super) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.number.max(1), cause)
    }

    pub(super) fn unexpected(&self, what: &str, words: &[&[u8]]) -> ReadError {
        let found = words.join(&b' ');
        let found = String::from_iter(String::from_utf8_lossy(&found).chars().take(QUOTED));
        self.error(format!("expected {what}, found {found:?}"))
    }

    pub(super) fn parse<T: FromStr>(&self, what: &str, word: &[u8]) -> Result<T, ReadError> {
        let number = str::from_utf8(word).ok().and_then(|text| text.parse().ok());
        number.ok_or_else(|| self.unexpected(what, &[word]))
    }

    pub(super) fn require_vars(&self, vars: usize) -> Result<(), ReadError> {
        match vars {
            ..=MAX_VARS => Ok(()),
            _ => Err(self.error(format!("there are {vars} inputs, and the most is {MAX_VARS}"))),
        }
    }
}
