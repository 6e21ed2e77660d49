//! A column as it is read, before its kind is known.
//!
//! It starts as bits. The first cell that is not `0` or `1` turns it into codes for spellings, and
//! too many distinct numbers turn it into those numbers.

use std::iter::repeat_n;

use boolcore::Bits;

use super::Notation;
use super::spelt::Spelt;
use crate::table;

/// A column of numbers keeps codes while they fit in a byte.
pub(super) const MOST_CODED_NUMBERS: usize = 256;

/// What must be kept of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Nothing,
    /// Its spellings, unless it is made of many numbers.
    Values,
    Spellings,
}

impl Keep {
    /// The same for a column that is known to be text.
    pub(super) fn with_spellings(self) -> Self {
        if self == Self::Nothing { self } else { Self::Spellings }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub(crate) store: Store,
    keep: Keep,
}

#[derive(Clone, Debug)]
pub(crate) enum Store {
    /// The cells `0` and `1`.
    Flags {
        words: Vec<u64>,
        rows: usize,
    },
    Spelt(Box<Spelt>),
    /// Many numbers, and the first word among them with its line.
    Numbers {
        values: Vec<f64>,
        word: Option<Box<(usize, String)>>,
    },
    Dropped,
}

impl Store {
    fn numbers_of(spelt: &Spelt, notation: &Notation) -> Self {
        let texts = spelt.spellings.texts();
        let numbers = Vec::from_iter(texts.iter().map(|text| notation.number(text)));
        let word = numbers.iter().position(Option::is_none);
        Self::Numbers {
            values: spelt.codes.iter().map(|code| numbers[code].unwrap_or(f64::NAN)).collect(),
            word: word.map(|code| Box::new((spelt.lines[code], texts.get(code).to_owned()))),
        }
    }
}

impl Cells {
    pub(super) fn new(keep: Keep) -> Self {
        Self { store: Store::Flags { words: Vec::new(), rows: 0 }, keep }
    }

    pub(super) fn of_bits(bits: &Bits) -> Self {
        let store = Store::Flags { words: bits.words().to_vec(), rows: bits.len() };
        Self { store, keep: Keep::Values }
    }

    pub(super) fn is_flags(&self) -> bool {
        matches!(self.store, Store::Flags { .. })
    }

    /// The number of rows, unless they were dropped.
    pub(super) fn rows(&self) -> Option<usize> {
        match &self.store {
            Store::Flags { rows, .. } => Some(*rows),
            Store::Spelt(spelt) => Some(spelt.codes.len()),
            Store::Numbers { values, .. } => Some(values.len()),
            Store::Dropped => None,
        }
    }

    /// The memory that it would take with `rows` rows.
    pub(super) fn bytes_at(&self, rows: usize) -> u64 {
        let (bits_a_row, spellings) = match &self.store {
            Store::Flags { .. } => (1, 0),
            Store::Spelt(spelt) => {
                (8 * spelt.codes.width(), spelt.spellings.bytes() + 8 * spelt.lines.len())
            }
            Store::Numbers { .. } => (64, 0),
            Store::Dropped => (0, 0),
        };
        rows as u64 * bits_a_row as u64 / 8 + spellings as u64
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: &str, line: usize, notation: &Notation) {
        match &mut self.store {
            Store::Flags { words, rows } if let [digit @ (b'0' | b'1')] = *cell.as_bytes() => {
                push_bits(words, rows, u64::from(digit & 1), 1);
            }
            Store::Spelt(spelt) if let Some(code) = spelt.find(cell) => spelt.codes.push(code),
            Store::Numbers { values, word } => {
                values.push(notation.number(cell).unwrap_or_else(|| {
                    word.get_or_insert_with(|| Box::new((line, cell.to_owned())));
                    f64::NAN
                }))
            }
            Store::Dropped => {}
            _ => self.push_new_spelling(cell, line, notation),
        }
    }

    /// Replaces each spelling that is the first of a pair, in any letter case, by the second.
    pub(crate) fn respell(&mut self, synonyms: &[(&str, &str)]) {
        if let Store::Spelt(spelt) = &mut self.store
            && !synonyms.is_empty()
        {
            *spelt = spelt.respelt(synonyms);
        }
    }

    #[cold]
    fn push_new_spelling(&mut self, cell: &str, line: usize, notation: &Notation) {
        self.spell_out_flags();
        if let Store::Spelt(spelt) = &mut self.store {
            let code = spelt.insert(cell, line);
            spelt.codes.push(code);
            if code == MOST_CODED_NUMBERS {
                self.drop_spellings_of_numbers(notation);
            }
        }
    }

    /// Appends `count` copies of a cell.
    pub(super) fn push_copies(
        &mut self,
        cell: &str,
        count: usize,
        line: usize,
        notation: &Notation,
    ) {
        let Some(more) = count.checked_sub(1) else { return };
        self.push(cell, line, notation);
        match &mut self.store {
            Store::Flags { words, rows } => {
                let word = if cell == "1" { !0 } else { 0 };
                for done in (0..more).step_by(64) {
                    let count = (more - done).min(64);
                    push_bits(words, rows, word >> (64 - count), count);
                }
            }
            Store::Spelt(spelt) => {
                let code = spelt.codes.get(spelt.codes.len() - 1);
                spelt.codes.extend(code, repeat_n(code, more));
            }
            Store::Numbers { values, .. } => {
                values.extend(repeat_n(values[values.len() - 1], more))
            }
            Store::Dropped => {}
        }
    }

    /// Appends the low `count` bits of `word`, which has no others, to a column of flags.
    #[inline]
    pub(super) fn push_flags(&mut self, word: u64, count: usize) {
        let Store::Flags { words, rows } = &mut self.store else {
            unreachable!("a run holds only columns of flags")
        };
        push_bits(words, rows, word, count);
    }

    /// Moves the rows of `part` here. They were read with `lines` lines above them.
    pub(super) fn append(&mut self, part: &mut Self, lines: usize, notation: &Notation) {
        match (&mut self.store, &mut part.store) {
            (Store::Flags { words, rows }, Store::Flags { words: more, rows: more_rows }) => {
                for (index, &word) in more.iter().enumerate() {
                    push_bits(words, rows, word, (*more_rows - 64 * index).min(64));
                }
            }
            (Store::Spelt(spelt), Store::Spelt(more)) => {
                let before = spelt.lines.len();
                let spellings = more.spellings.texts().iter().zip(&more.lines);
                let renumbering = Vec::from_iter(spellings.map(|(spelling, &line)| {
                    spelt.insert(spelling, if line == 0 { 0 } else { lines + line })
                }));
                spelt.codes.append(&more.codes, &renumbering);
                if (before..spelt.lines.len()).contains(&MOST_CODED_NUMBERS) {
                    self.drop_spellings_of_numbers(notation);
                }
            }
            (Store::Numbers { values, word }, Store::Numbers { values: more, word: later }) => {
                values.extend_from_slice(more);
                *word = word.take().or(later.take().map(|at| Box::new((lines + at.0, at.1))));
            }
            (Store::Dropped, _) | (_, Store::Dropped) => self.store = Store::Dropped,
            (Store::Flags { .. }, _) | (_, Store::Flags { .. }) => {
                self.spell_out_flags();
                part.spell_out_flags();
                return self.append(part, lines, notation);
            }
            (Store::Spelt(spelt), Store::Numbers { .. }) => {
                self.store = Store::numbers_of(spelt, notation);
                return self.append(part, lines, notation);
            }
            (Store::Numbers { .. }, Store::Spelt(more)) => {
                part.store = Store::numbers_of(more, notation);
                return self.append(part, lines, notation);
            }
        }
        part.clear();
    }

    /// Forgets its rows, but keeps its form and memory for the next block.
    fn clear(&mut self) {
        match &mut self.store {
            Store::Flags { words, rows } => {
                words.clear();
                *rows = 0;
            }
            Store::Spelt(spelt) => spelt.clear(),
            Store::Numbers { values, word } => {
                values.clear();
                *word = None;
            }
            Store::Dropped => {}
        }
    }

    /// Turns bits into spellings, if the column is kept.
    pub(crate) fn spell_out_flags(&mut self) {
        self.store = match &self.store {
            Store::Flags { .. } if self.keep == Keep::Nothing => Store::Dropped,
            Store::Flags { words, rows } => Store::Spelt(Spelt::of_flags(words, *rows)),
            _ => return,
        };
    }

    fn drop_spellings_of_numbers(&mut self, notation: &Notation) {
        if let Store::Spelt(spelt) = &self.store
            && self.keep == Keep::Values
            && spelt.spellings.texts().iter().all(|text| notation.number(text).is_some())
        {
            self.store = Store::numbers_of(spelt, notation);
        }
    }

    /// Keeps these rows alone. Spellings that no row has any more stay listed.
    pub(crate) fn retain(&mut self, kept: &[usize]) {
        match &mut self.store {
            Store::Flags { words, rows } => {
                let bits = table::subset(&Bits::from_words(std::mem::take(words), *rows), kept);
                (*words, *rows) = (bits.words().to_vec(), kept.len());
            }
            Store::Spelt(spelt) => spelt.codes = spelt.codes.subset(kept),
            Store::Numbers { values, .. } => {
                *values = kept.iter().map(|&row| values[row]).collect()
            }
            Store::Dropped => {}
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
