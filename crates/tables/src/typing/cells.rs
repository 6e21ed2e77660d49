//! A column as it is read, before its kind is known.
//!
//! It starts as bits. The first cell that is not `0` or `1` turns it into a dictionary of spellings,
//! and too many distinct numbers turn it into those numbers.

use std::iter::repeat_n;
use std::sync::Arc;

use boolcore::Bits;

use super::dictionary::{Dictionary, LITERAL};
use super::plain::{PlainNumbers, is_postcode};
use crate::column::{Numbers, Texts};
use crate::notation::{MissingWords, NumberFormat};

/// What must be kept of a column. Those after `Verbatim` can be given a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keep {
    Nothing,
    /// Each row's text, to be copied out again.
    Verbatim,
    /// Its spellings, unless it is made of many numbers.
    Values,
    Spellings,
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub(super) store: Store,
    keep: Keep,
    pub(super) plain: Arc<PlainNumbers>,
    /// Whether any cell is marked as text, and whether any value is not.
    has_quotes: bool,
    has_bare_value: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Store {
    /// The cells `0` and `1`.
    Flags {
        words: Vec<u64>,
        rows: usize,
    },
    Dictionary(Box<Dictionary>),
    /// Many numbers. The cells that are not plain ones stand in `others`, in the order of their rows.
    Numbers {
        values: Vec<f64>,
        others: Box<Dictionary>,
        other_rows: Vec<usize>,
    },
    Verbatim(Texts),
    Dropped,
}

impl Cells {
    pub(crate) fn new(keep: Keep, plain: Arc<PlainNumbers>) -> Self {
        let store = Store::Flags { words: Vec::new(), rows: 0 };
        Self { store, keep, plain, has_quotes: false, has_bare_value: false }
    }

    pub(crate) fn of_bits(bits: &Bits) -> Self {
        let store = Store::Flags { words: bits.words().to_vec(), rows: bits.len() };
        Self { store, ..Self::new(Keep::Values, Arc::default()) }
    }

    pub(super) fn of_dictionary(dictionary: Box<Dictionary>, plain: Arc<PlainNumbers>) -> Self {
        Self { store: Store::Dictionary(dictionary), ..Self::new(Keep::Spellings, plain) }
    }

    pub(crate) fn is_flags(&self) -> bool {
        matches!(self.store, Store::Flags { .. })
    }

    /// The number of rows, unless they were dropped.
    pub(crate) fn rows(&self) -> Option<usize> {
        match &self.store {
            Store::Flags { rows, .. } => Some(*rows),
            Store::Dictionary(dictionary) => Some(dictionary.codes.len()),
            Store::Numbers { values, .. } => Some(values.len()),
            Store::Verbatim(texts) => Some(texts.len()),
            Store::Dropped => None,
        }
    }

    /// The memory that it would take with `rows` rows.
    pub(crate) fn bytes_at(&self, rows: usize) -> u64 {
        let of =
            |dictionary: &Dictionary| dictionary.spellings.bytes() + 8 * dictionary.lines.len();
        let (bits_a_row, spellings) = match &self.store {
            Store::Flags { .. } => (1, 0),
            Store::Dictionary(dictionary) => (8 * dictionary.codes.width(), of(dictionary)),
            Store::Numbers { others, other_rows, .. } => (64, of(others) + 12 * other_rows.len()),
            Store::Verbatim(texts) => (0, texts.bytes()),
            Store::Dropped => (0, 0),
        };
        rows as u64 * bits_a_row as u64 / 8 + spellings as u64
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, cell: &str, line: usize) {
        match &mut self.store {
            Store::Flags { words, rows } if let [digit @ (b'0' | b'1')] = *cell.as_bytes() => {
                push_bits(words, rows, u64::from(digit & 1), 1);
            }
            Store::Dictionary(dictionary) if let Some(code) = dictionary.find(cell) => {
                dictionary.codes.push(code);
            }
            Store::Numbers { values, .. } if let Some(number) = self.plain.read(cell) => {
                values.push(number);
            }
            Store::Verbatim(texts) => texts.push(cell),
            Store::Dropped => {}
            _ => self.push_new_spelling(cell, line),
        }
    }

    /// Appends a cell that the file marks as text.
    #[inline]
    pub(crate) fn push_literal(&mut self, cell: &str, line: usize) {
        let had_bare_value = self.has_bare_value;
        if self.keep > Keep::Verbatim && MissingWords::USUAL[1..].contains(&cell) {
            self.push(&format!("{LITERAL}{cell}"), line);
        } else {
            self.push(cell, line);
        }
        (self.has_quotes, self.has_bare_value) = (true, had_bare_value);
    }

    /// Whether the file marks its text as such, as R does, so that a bare `NA` is always missing.
    pub(super) fn marks_text(&self) -> bool {
        let has_literal = |texts: &Texts| texts.iter().any(|text| text.starts_with(LITERAL));
        self.has_quotes && (!self.has_bare_value || self.spellings().is_some_and(has_literal))
    }

    #[cold]
    fn push_new_spelling(&mut self, cell: &str, line: usize) {
        self.has_bare_value |= !MissingWords::USUAL.contains(&cell);
        self.spell_out_flags();
        match &mut self.store {
            Store::Dictionary(dictionary) => {
                let code = dictionary.insert(cell, line);
                dictionary.codes.push(code);
                if code == Numbers::MOST_LEVELS {
                    self.drop_spellings_of_numbers();
                }
            }
            Store::Numbers { values, others, other_rows } => {
                let code = others.insert(cell, line);
                others.codes.push(code);
                other_rows.push(values.len());
                values.push(f64::NAN);
            }
            _ => self.push(cell, line),
        }
    }

    /// Appends `count` copies of a cell.
    pub(crate) fn push_copies(&mut self, cell: &str, count: usize, line: usize) {
        let Some(more) = count.checked_sub(1) else { return };
        self.push(cell, line);
        match &mut self.store {
            Store::Flags { words, rows } => {
                let word = if cell == "1" { !0 } else { 0 };
                for done in (0..more).step_by(64) {
                    let count = (more - done).min(64);
                    push_bits(words, rows, word >> (64 - count), count);
                }
            }
            Store::Dictionary(dictionary) => {
                let code = dictionary.codes.get(dictionary.codes.len() - 1);
                dictionary.codes.extend(code, repeat_n(code, more));
            }
            Store::Dropped => {}
            _ => (0..more).for_each(|_| self.push(cell, line)),
        }
    }

    /// Appends the low `count` bits of `word`, which has no others, to a column of flags.
    #[inline]
    pub(crate) fn push_flags(&mut self, word: u64, count: usize) {
        let Store::Flags { words, rows } = &mut self.store else {
            unreachable!("a run holds only columns of flags")
        };
        push_bits(words, rows, word, count);
    }

    /// Moves the rows of `part` here, which keeps its form and memory for the next block. They were
    /// read with `lines` lines above them.
    pub(crate) fn append(&mut self, part: &mut Self, lines: usize) {
        self.has_quotes |= part.has_quotes;
        self.has_bare_value |= part.has_bare_value;
        match (&mut self.store, &mut part.store) {
            (Store::Flags { words, rows }, Store::Flags { words: more, rows: more_rows }) => {
                for (index, word) in more.drain(..).enumerate() {
                    push_bits(words, rows, word, (*more_rows - 64 * index).min(64));
                }
                *more_rows = 0;
            }
            (Store::Dictionary(dictionary), Store::Dictionary(more)) => {
                let before = dictionary.lines.len();
                dictionary.append(more, lines);
                if (before..dictionary.lines.len()).contains(&Numbers::MOST_LEVELS) {
                    self.drop_spellings_of_numbers();
                }
            }
            (
                Store::Numbers { values, others, other_rows },
                Store::Numbers { values: more, others: more_others, other_rows: more_rows },
            ) => {
                other_rows.extend(more_rows.drain(..).map(|row| values.len() + row));
                others.append(more_others, lines);
                values.append(more);
            }
            (Store::Verbatim(texts), Store::Verbatim(more)) => {
                texts.append(more);
                more.clear();
            }
            (Store::Dropped, _) | (_, Store::Dropped) => self.store = Store::Dropped,
            (Store::Flags { .. }, _) | (_, Store::Flags { .. }) => {
                self.spell_out_flags();
                part.spell_out_flags();
                self.append(part, lines);
            }
            _ => {
                self.read_plain_numbers();
                part.read_plain_numbers();
                self.append(part, lines);
            }
        }
    }

    /// Turns bits into spellings, if the column is kept.
    pub(super) fn spell_out_flags(&mut self) {
        let Store::Flags { words, rows } = &self.store else { return };
        let dictionary = || Dictionary::of_flags(words, *rows);
        self.store = match self.keep {
            Keep::Nothing => Store::Dropped,
            Keep::Verbatim => Store::Verbatim(dictionary().to_texts()),
            Keep::Values | Keep::Spellings => Store::Dictionary(dictionary()),
        };
    }

    /// Turns whole numbers back into spellings, if a postcode stands among them. Those that were
    /// read as plain have no leading zero to lose.
    pub(super) fn spell_out_postcodes(&mut self) {
        let Store::Numbers { values, others, other_rows } = &self.store else { return };
        if !others.entries().iter().any(|entry| is_postcode(entry.text))
            || values.iter().any(|value| value.fract().abs() > 0.0)
        {
            return;
        }
        let mut dictionary = Dictionary::new();
        for (row, &value) in values.iter().enumerate() {
            let code = match other_rows.binary_search(&row).ok().map(|at| others.codes.get(at)) {
                Some(code) => dictionary.insert(others.text(code), others.lines[code]),
                None if value.is_nan() => dictionary.insert("", 0),
                None => dictionary.insert(&NumberFormat::plain(value), 0),
            };
            dictionary.codes.push(code);
        }
        self.store = Store::Dictionary(dictionary);
    }

    fn drop_spellings_of_numbers(&mut self) {
        if let Store::Dictionary(dictionary) = &self.store
            && self.keep == Keep::Values
            && dictionary.spellings.texts().iter().all(|text| self.plain.read(text).is_some())
        {
            self.read_plain_numbers();
        }
    }

    fn read_plain_numbers(&mut self) {
        let Store::Dictionary(dictionary) = &self.store else { return };
        let texts = dictionary.spellings.texts();
        let numbers = Vec::from_iter(texts.iter().map(|text| self.plain.read(text)));
        let (mut others, mut other_rows) = (Dictionary::new(), Vec::new());
        let value = |(row, code): (usize, usize)| {
            numbers[code].unwrap_or_else(|| {
                let code = others.insert(texts.get(code), dictionary.lines[code]);
                others.codes.push(code);
                other_rows.push(row);
                f64::NAN
            })
        };
        let values = dictionary.codes.iter().enumerate().map(value).collect();
        self.store = Store::Numbers { values, others, other_rows };
    }

    /// Keeps these rows alone, which are in rising order.
    pub(crate) fn retain(&mut self, kept: &[usize]) {
        match &mut self.store {
            Store::Flags { words, rows } => {
                let bits = Bits::from_words(std::mem::take(words), *rows).gather(kept);
                (*words, *rows) = (bits.words().to_vec(), kept.len());
            }
            Store::Dictionary(dictionary) => dictionary.codes = dictionary.codes.subset(kept),
            Store::Numbers { values, others, other_rows } => {
                *values = kept.iter().map(|&row| values[row]).collect();
                let moved = |(place, row)| Some((place, kept.binary_search(row).ok()?));
                let places: Vec<usize>;
                (places, *other_rows) = other_rows.iter().enumerate().filter_map(moved).unzip();
                others.codes = others.codes.subset(&places);
            }
            Store::Verbatim(texts) => *texts = kept.iter().map(|&row| texts.get(row)).collect(),
            Store::Dropped => {}
        }
    }

    /// The spellings that it still has, with some that no row has any more.
    pub(crate) fn spellings(&self) -> Option<&Texts> {
        let Store::Dictionary(dictionary) = &self.store else { return None };
        Some(dictionary.spellings.texts())
    }

    /// Each row's text. Where spellings were not kept, numbers are written plainly.
    pub(crate) fn to_texts(&self) -> Texts {
        match &self.store {
            Store::Flags { words, rows } => Dictionary::of_flags(words, *rows).to_texts(),
            Store::Dictionary(dictionary) => dictionary.to_texts(),
            Store::Numbers { values, others, other_rows } => {
                let text = |(row, &value): (usize, &f64)| match other_rows.binary_search(&row) {
                    Ok(place) => others.text(others.codes.get(place)).to_owned(),
                    Err(_) => NumberFormat::plain(value),
                };
                values.iter().enumerate().map(text).collect()
            }
            Store::Verbatim(texts) => texts.clone(),
            Store::Dropped => Texts::default(),
        }
    }
}

#[inline]
fn push_bits(words: &mut Vec<u64>, rows: &mut usize, word: u64, count: usize) {
    let used = *rows % 64;
    match words.last_mut() {
        Some(last) if used > 0 => {
            *last |= word << used;
            if used + count > 64 {
                words.push(word >> (64 - used));
            }
        }
        _ => words.push(word),
    }
    *rows += count;
}
