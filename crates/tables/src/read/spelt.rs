//! A column as its distinct spellings.

use boolcore::Bits;

use crate::table::{Codes, TextSet};

/// Each distinct spelling once, and a code for each row.
#[derive(Clone, Debug)]
pub(crate) struct Spelt {
    pub(crate) spellings: TextSet,
    /// The line where each spelling first stands. It is 0 where that was not recorded.
    pub(crate) lines: Vec<usize>,
    pub(crate) codes: Codes,
    /// The code of each one-character spelling, to spare hashing it.
    by_character: [Option<u8>; 128],
}

impl Spelt {
    fn new() -> Box<Self> {
        let (spellings, lines, codes) = Default::default();
        Box::new(Self { spellings, lines, codes, by_character: [None; 128] })
    }

    #[inline]
    pub(super) fn find(&self, cell: &str) -> Option<usize> {
        match *cell.as_bytes() {
            [byte] if let Some(code) = self.by_character[usize::from(byte & 127)] => {
                Some(code.into())
            }
            _ => self.spellings.find(cell),
        }
    }

    pub(super) fn insert(&mut self, cell: &str, line: usize) -> usize {
        let code = self.spellings.insert(cell);
        if code == self.lines.len() {
            self.lines.push(line);
            if let [byte] = *cell.as_bytes() {
                self.by_character[usize::from(byte)] = u8::try_from(code).ok();
            }
        }
        code
    }

    pub(super) fn of_flags(words: &[u64], rows: usize) -> Box<Self> {
        let bits = Bits::from_words(words.to_vec(), rows);
        let mut spelt = Self::new();
        let first = rows > 0 && bits.get(0);
        let differing = if first { rows - bits.count_ones() } else { bits.count_ones() };
        for (value, occurs) in [(first, rows > 0), (!first, differing > 0)] {
            if occurs {
                spelt.insert(if value { "1" } else { "0" }, 0);
            }
        }
        spelt.codes.extend(1, bits.iter().map(|bit| usize::from(bit != first)));
        spelt
    }

    pub(super) fn respelt(&self, synonyms: &[(&str, &str)]) -> Box<Self> {
        let mut respelt = Self::new();
        let new_code = |(text, &line): (&str, &usize)| {
            let synonym = synonyms.iter().find(|(word, _)| text.trim().eq_ignore_ascii_case(word));
            respelt.insert(synonym.map_or(text, |&(_, meaning)| meaning), line)
        };
        let codes = Vec::from_iter(self.spellings.texts().iter().zip(&self.lines).map(new_code));
        respelt.codes = self.codes.clone().renumbered(&codes);
        respelt
    }

    pub(super) fn clear(&mut self) {
        self.spellings.clear();
        self.lines.clear();
        self.codes.clear();
        self.by_character.fill(None);
    }
}
