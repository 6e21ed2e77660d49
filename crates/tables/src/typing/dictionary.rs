//! A column as its distinct spellings.

use boolcore::Bits;

use crate::column::{Codes, TextSet, Texts};

/// Starts the spelling of a word like `NA` that the file marks as text, by quotes or by a
/// declaration. Unicode reserves this code for a program's own use.
pub(crate) const LITERAL: char = '\u{fdd0}';

/// One spelling, without the space around it.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) text: &'a str,
    /// Whether it is a word like `NA` that the file marks as text.
    pub(crate) is_literal: bool,
    pub(crate) code: usize,
    pub(crate) rows: usize,
    pub(crate) line: Option<usize>,
}

/// Each distinct spelling once, and a code for each row.
#[derive(Clone, Debug)]
pub(crate) struct Dictionary {
    pub(crate) spellings: TextSet,
    /// The line where each spelling first stands. It is 0 where that was not recorded.
    pub(crate) lines: Vec<usize>,
    pub(crate) codes: Codes,
    /// The code of each one-character spelling, to spare hashing it.
    by_character: [Option<u8>; 128],
}

impl Dictionary {
    pub(crate) fn new() -> Box<Self> {
        let (spellings, lines, codes) = Default::default();
        Box::new(Self { spellings, lines, codes, by_character: [None; 128] })
    }

    #[inline]
    pub(crate) fn find(&self, cell: &str) -> Option<usize> {
        match *cell.as_bytes() {
            [byte] if let Some(code) = self.by_character[usize::from(byte & 127)] => {
                Some(code.into())
            }
            _ => self.spellings.find(cell),
        }
    }

    pub(crate) fn insert(&mut self, cell: &str, line: usize) -> usize {
        let code = self.spellings.insert(cell);
        if code == self.lines.len() {
            self.lines.push(line);
            if let [byte] = *cell.as_bytes() {
                self.by_character[usize::from(byte)] = u8::try_from(code).ok();
            }
        }
        code
    }

    pub(crate) fn of_flags(words: &[u64], rows: usize) -> Box<Self> {
        let bits = Bits::from_words(words.to_vec(), rows);
        let mut dictionary = Self::new();
        let first = rows > 0 && bits.get(0);
        let differing = if first { rows - bits.count_ones() } else { bits.count_ones() };
        for (value, occurs) in [(first, rows > 0), (!first, differing > 0)] {
            if occurs {
                dictionary.insert(if value { "1" } else { "0" }, 0);
            }
        }
        dictionary.codes.extend(1, bits.iter().map(|bit| usize::from(bit != first)));
        dictionary
    }

    /// The spellings that some row has, in order of first appearance.
    pub(crate) fn entries(&self) -> Vec<Entry<'_>> {
        let counts = self.codes.counts(self.lines.len());
        let used = (0..counts.len()).filter(|&code| counts[code] > 0);
        Vec::from_iter(used.map(|code| Entry {
            text: self.text(code).trim(),
            is_literal: self.spellings.texts().get(code).starts_with(LITERAL),
            code,
            rows: counts[code],
            line: Some(self.lines[code]).filter(|&line| line > 0),
        }))
    }

    /// A spelling as the file has it.
    pub(crate) fn text(&self, code: usize) -> &str {
        self.spellings.texts().get(code).trim_start_matches(LITERAL)
    }

    pub(crate) fn to_texts(&self) -> Texts {
        self.codes.iter().map(|code| self.text(code)).collect()
    }

    /// Moves the rows of `more` here. They were read with `lines` lines above them.
    pub(crate) fn append(&mut self, more: &mut Self, lines: usize) {
        let spellings = more.spellings.texts().iter().zip(&more.lines);
        let renumbering = Vec::from_iter(spellings.map(|(spelling, &line)| {
            self.insert(spelling, if line == 0 { 0 } else { lines + line })
        }));
        self.codes.append(&more.codes, &renumbering);
        more.spellings.clear();
        more.lines.clear();
        more.codes.clear();
        more.by_character.fill(None);
    }
}
