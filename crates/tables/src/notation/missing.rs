//! The words that mean a missing value.

use serde::{Deserialize, Serialize};

use super::number::plain_number;

/// How a column says that a value is missing: by [`USUAL`](Self::USUAL) words, with exceptions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MissingWords {
    /// More such words, such as `-999`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// The usual words that are values here, such as `NA` for Namibia.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<String>,
}

impl MissingWords {
    /// The words that mean a missing value unless something says otherwise.
    pub const USUAL: [&str; 11] =
        ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"];

    /// Whether there is no exception to the usual words.
    pub fn is_usual(&self) -> bool {
        self.also.is_empty() && self.except.is_empty()
    }

    /// Makes a word missing, or a value, whatever was said of it before.
    pub(crate) fn set(&mut self, word: &str, is_missing: bool) {
        self.also.retain(|known| known != word);
        self.except.retain(|known| known != word);
        if is_missing { &mut self.also } else { &mut self.except }.push(word.to_owned());
    }

    /// Every such word. The empty cell is always one.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let counts = |word: &&str| word.is_empty() || !self.except.iter().any(|kept| kept == word);
        Self::USUAL.into_iter().filter(counts).chain(self.also.iter().map(String::as_str))
    }

    /// Those that are numbers, and so are missing however they are spelt.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.also.iter().filter_map(|word| plain_number(word))
    }

    /// Whether a cell is missing.
    pub fn contains(&self, cell: &str) -> bool {
        let cell = cell.trim();
        self.all().any(|word| word == cell)
    }
}

/// What a spreadsheet shows for a formula that failed.
pub(crate) const SPREADSHEET_ERRORS: [&str; 6] =
    ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

pub(crate) fn is_spreadsheet_error(cell: &str) -> bool {
    SPREADSHEET_ERRORS.contains(&cell)
}
