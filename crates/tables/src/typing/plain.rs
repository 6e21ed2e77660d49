//! The numbers that can be read at once, before the rest of their column is known.

use crate::notation::{Decimal, MissingWords, is_inexact, marked_number, plain_number};

/// Reads the cells that can mean only one number. Any other keeps its spelling for later.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlainNumbers {
    pub(crate) missing: MissingWords,
    missing_numbers: Vec<f64>,
    /// The mark that the user named.
    decimal: Option<Decimal>,
    /// Whether `1.234` might be over a thousand.
    doubts_points: bool,
}

impl PlainNumbers {
    pub(crate) fn new(
        missing: MissingWords,
        decimal: Option<Decimal>,
        doubts_points: bool,
    ) -> Self {
        Self { missing_numbers: missing.numbers().collect(), missing, decimal, doubts_points }
    }

    /// The number in a cell, or NaN if it is missing.
    #[inline]
    pub(crate) fn read(&self, cell: &str) -> Option<f64> {
        let number = match self.decimal {
            Some(Decimal::Comma) => marked_number(cell, Decimal::Comma),
            None if self.doubts_points && matches!(cell.as_bytes(), [.., b'.', _, _, _]) => None,
            _ => plain_number(cell),
        };
        match number {
            Some(number) if is_inexact(cell, number) => None,
            // The zero matters if the column turns out to hold codes.
            Some(_) if is_padded(cell) && is_digits(cell) => None,
            Some(number) => Some(self.unless_missing(number)),
            None => self.missing.contains(cell).then_some(f64::NAN),
        }
    }

    #[inline]
    pub(crate) fn unless_missing(&self, number: f64) -> f64 {
        if self.missing_numbers.contains(&number) { f64::NAN } else { number }
    }
}

/// Whether a number starts with a 0 that it does not need.
#[inline]
pub(super) fn is_padded(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Whether a cell is five digits or more, of which the first is 0.
pub(super) fn is_postcode(cell: &str) -> bool {
    is_padded(cell) && is_digits(cell) && cell.len() >= 5
}

fn is_digits(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_digit())
}
