//! Reading the spellings of a column as numbers.

use super::cells::{Cells, Store};
use super::decimal::Style;
use super::dictionary::{Dictionary, Entry};
use crate::column::Numbers;
use crate::error::{Cause, Error, Remedy, Result};
use crate::notation::{
    Decimal, MissingWords, NumberFormat, SPREADSHEET_ERRORS, Written, is_spreadsheet_error,
};
use crate::note::Note;
use crate::wording::quoted;

/// A column's spellings, sorted into numbers and the rest. Missing values are in neither.
pub(super) struct Sorted<'a> {
    cells: &'a Cells,
    dictionary: &'a Dictionary,
    /// The numbers whose spellings were not kept.
    plain: &'a [f64],
    pub(super) written: Vec<(Entry<'a>, Written<'a>)>,
    pub(super) words: Vec<Entry<'a>>,
    /// Whether a value is missing by a word or a blank, not just by being absent.
    pub(super) has_missing_word: bool,
    spreadsheet_error: Option<&'a str>,
}

impl<'a> Sorted<'a> {
    /// Sorts a column that is not stored as flags.
    pub(super) fn new(cells: &'a Cells) -> Self {
        let (dictionary, plain) = match &cells.store {
            Store::Dictionary(dictionary) => (&**dictionary, &[][..]),
            Store::Numbers { values, others, .. } => (&**others, &values[..]),
            _ => unreachable!("a column that is asked for is kept, and flags are spelt out"),
        };
        let (mut written, mut words, mut spreadsheet_error) = (Vec::new(), Vec::new(), None);
        let mut has_missing_word = false;
        for entry in dictionary.entries() {
            if is_spreadsheet_error(entry.text) {
                spreadsheet_error.get_or_insert(entry.text);
            } else if cells.plain.missing.contains(entry.text) {
                has_missing_word |= !dictionary.text(entry.code).is_empty();
            } else {
                match Written::parse(entry.text) {
                    Some(number) => written.push((entry, number)),
                    None => words.push(entry),
                }
            }
        }
        Self { cells, dictionary, plain, written, words, has_missing_word, spreadsheet_error }
    }

    /// The words that it takes for a missing value, if it is read as numbers or times.
    pub(super) fn missing_words(&self) -> MissingWords {
        let mut words = self.cells.plain.missing.clone();
        if self.spreadsheet_error.is_some() {
            words.also.extend(SPREADSHEET_ERRORS.map(String::from));
        }
        words
    }

    /// Whether it had too many numbers to keep their spellings.
    pub(super) fn lost_spellings(&self) -> bool {
        !self.plain.is_empty()
    }

    /// The first number with a unit, and the first with another.
    pub(super) fn units(&self) -> (Option<&(Entry<'a>, Written<'a>)>, Option<Entry<'a>>) {
        let mut with_unit = self.written.iter().filter(|cell| cell.1.unit().is_some());
        let first = with_unit.next();
        let unit = first.and_then(|cell| cell.1.unit());
        (first, with_unit.find(|cell| cell.1.unit() != unit).map(|cell| cell.0))
    }

    /// The number of each spelling, and their format. An earlier file had the mark `earlier`.
    pub(super) fn read(
        &self,
        column: &str,
        style: &Style,
        earlier: Option<Decimal>,
        notes: &mut Vec<Note>,
    ) -> Result<(Vec<f64>, NumberFormat)> {
        if let Some(&word) = self.words.first() {
            return Err(unexpected(column, word, "a number"));
        }
        let decimal = style.mark_of(&self.written, self.plain, earlier).map_err(|doubtful| {
            let (column, cell) = (quoted(column), quoted(doubtful.text));
            let cause = format!("in column {column}, {cell} may have decimals or thousands");
            Error::ambiguous(cause).at(doubtful.line).with([Remedy::Decimal])
        })?;
        let mark = decimal.unwrap_or(Decimal::Point);
        let mut format = NumberFormat { decimal, ..NumberFormat::default() };
        let mut numbers = vec![f64::NAN; self.dictionary.lines.len()];
        for (entry, written) in &self.written {
            let misfit = || unexpected(column, *entry, "a number with the same decimal mark");
            numbers[entry.code] =
                self.cells.plain.unless_missing(written.value(mark).ok_or_else(misfit)?);
            let between = |sign: &char| mark.between_thousands().contains(sign);
            format.thousands = format.thousands.or_else(|| written.digits.chars().find(between));
            format.has_other_signs |= entry.text.starts_with(['(', '−']);
        }
        if let Some((_, first)) = self.units().0 {
            (format.prefix, format.suffix) = (first.prefix.into(), first.suffix.into());
        }
        let error =
            |word: &str| Note::ErrorsAreMissing { column: column.into(), word: word.into() };
        notes.extend(self.spreadsheet_error.map(error));
        Ok((numbers, format))
    }
}

impl Cells {
    /// The column in which spelling `c` stands for `numbers[c]`.
    pub(super) fn into_numbers(self, numbers: &[f64]) -> Numbers {
        match self.store {
            Store::Dictionary(dictionary) => Numbers::from_codes(numbers, dictionary.codes),
            Store::Numbers { mut values, others, other_rows } => {
                let codes = other_rows.iter().zip(others.codes.iter());
                codes.for_each(|(&row, code)| values[row] = numbers[code]);
                Numbers::Many(values)
            }
            _ => unreachable!("only these have spellings"),
        }
    }
}

/// The error for a cell that is not what its column needs.
pub(super) fn unexpected(column: &str, entry: Entry, expected: &'static str) -> Error {
    let cause = Cause::UnexpectedCell { column: column.into(), cell: entry.text.into(), expected };
    let remedy = match Written::parse(entry.text) {
        Some(written) if written.digits.contains([',', '.']) => Remedy::Decimal,
        _ => Remedy::Missing(entry.text.into()),
    };
    Error::from(cause).at(entry.line).with([remedy])
}
