//! What a column is, apart from its cells.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::notation::{MissingWords, NumberFormat, TimeFormat};

/// A column's name, kind and notation: all that is needed to read other data in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// What its cells are.
    pub kind: Kind,
    /// How it says that a value is missing.
    pub missing: MissingWords,
}

/// What the cells of a column are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// 0 and 1.
    Flag,
    /// Numbers, perhaps with a unit.
    Number(NumberFormat),
    /// Dates, times of day or both, as numbers of seconds.
    Time(TimeFormat),
    /// Text.
    Category(Case),
}

/// Whether `Yes` and `yes` are two categories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Case {
    /// They are one.
    #[serde(rename = "any_case")]
    Ignored,
    /// They are two.
    #[serde(rename = "exact_case")]
    Matters,
}

impl Field {
    /// A field with the usual words for a missing value.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, missing: MissingWords::default() }
    }
}

impl Kind {
    /// A value of a column that is not text, as people read it.
    pub fn show(&self, number: f64) -> String {
        match self {
            Self::Number(format) => format.show(number),
            Self::Time(format) => format.show(number),
            Self::Flag | Self::Category(_) => NumberFormat::plain(number),
        }
    }

    /// The same as programs read it: a plain number, or ISO 8601.
    pub fn show_plainly(&self, number: f64) -> String {
        match self {
            Self::Time(format) => format.iso().show(number),
            _ => NumberFormat::plain(number),
        }
    }
}

impl Case {
    /// What the spellings of one category share. Only A to Z have a case, as in SQLite.
    pub fn key(self, text: &str) -> Cow<'_, str> {
        let mut key = if text.is_ascii() { Cow::Borrowed(text) } else { text.nfc().collect() };
        if self == Self::Ignored && key.bytes().any(|byte| byte.is_ascii_uppercase()) {
            key.to_mut().make_ascii_lowercase();
        }
        key
    }
}
