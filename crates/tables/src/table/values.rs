//! The three kinds of column.

use std::borrow::Cow;
use std::sync::Arc;

use boolcore::Bits;
use unicode_normalization::UnicodeNormalization;

use super::{Codes, Texts, select, subset};

/// The cells of a column.
#[derive(Clone, Debug)]
pub enum Values {
    /// Only 0 and 1, with no gap.
    Flags(Bits),
    /// Numbers, perhaps with gaps.
    Numbers(Numbers),
    /// Text, perhaps with gaps.
    Categories(Categories),
}

impl Values {
    pub(super) fn subset(&self, rows: &[usize]) -> Self {
        match self {
            Self::Flags(bits) => Self::Flags(subset(bits, rows)),
            Self::Numbers(Numbers::Few { levels, codes }) => {
                Self::Numbers(Numbers::Few { levels: levels.clone(), codes: codes.subset(rows) })
            }
            Self::Numbers(Numbers::Many(values)) => {
                Self::Numbers(Numbers::Many(rows.iter().map(|&row| values[row]).collect()))
            }
            Self::Categories(all) => Self::Categories(Categories {
                levels: all.levels.clone(),
                codes: all.codes.subset(rows),
                ..*all
            }),
        }
    }
}

/// A column of finite numbers, with NaN for a gap.
#[derive(Clone, Debug)]
pub enum Numbers {
    /// Up to 256 distinct values.
    Few {
        /// The values in rising order, then NaN if there is a gap. A subset may not use them all.
        levels: Vec<f64>,
        /// Each row's index into `levels`.
        codes: Codes,
    },
    /// Each row's value.
    Many(Vec<f64>),
}

impl Numbers {
    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::Few { codes, .. } => codes.len(),
            Self::Many(values) => values.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of one row.
    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Few { levels, codes } => levels[codes.get(row)],
            Self::Many(values) => values[row],
        }
    }

    /// Every row's value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> + '_ {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Every row's value, in order.
    pub fn to_vec(&self) -> Vec<f64> {
        self.iter().collect()
    }

    /// The levels and codes of [`Few`](Self::Few).
    pub fn coded(&self) -> Option<(&[f64], &Codes)> {
        match self {
            Self::Few { levels, codes } => Some((levels, codes)),
            Self::Many(_) => None,
        }
    }

    /// The rows whose value passes `test`.
    pub fn select(&self, test: impl Fn(f64) -> bool) -> Bits {
        match self {
            Self::Few { levels, codes } => {
                let passes = Vec::from_iter(levels.iter().map(|&level| test(level)));
                codes.select(|code| passes[code])
            }
            Self::Many(values) => select(values, test),
        }
    }
}

/// A column of text. Its distinct values, the levels, are numbered in order of first appearance.
#[derive(Clone, Debug)]
pub struct Categories {
    // The gap is the empty level.
    pub(crate) levels: Arc<Texts>,
    pub(crate) codes: Codes,
    pub(crate) case: Case,
}

impl Categories {
    /// The number of levels, the gap included. A subset may not use them all.
    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// A level in its commonest spelling, or `None` for the gap.
    pub fn level(&self, code: usize) -> Option<&str> {
        Some(self.levels.get(code)).filter(|level| !level.is_empty())
    }

    /// Each row's level.
    pub fn codes(&self) -> &Codes {
        &self.codes
    }

    /// The rows that hold `value`. The empty text stands for the gap.
    pub(crate) fn holding(&self, value: &str) -> Bits {
        let key = self.case.key(value);
        let wanted = self.levels.iter().position(|level| self.case.key(level) == key);
        wanted.map_or_else(|| Bits::zeros(self.codes.len()), |at| self.codes.select(|c| c == at))
    }
}

/// Whether `Yes` and `yes` are two levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Ignored,
    Matters,
}

impl Case {
    /// What the spellings of one level share. Only A to Z have a case, as in SQLite.
    pub(crate) fn key(self, text: &str) -> Cow<'_, str> {
        let mut key = if text.is_ascii() { Cow::Borrowed(text) } else { text.nfc().collect() };
        if self == Self::Ignored && key.bytes().any(|byte| byte.is_ascii_uppercase()) {
            key.to_mut().make_ascii_lowercase();
        }
        key
    }
}
