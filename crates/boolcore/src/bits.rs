//! Packed bit vectors.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign, BitXorAssign, Not};
use std::str::FromStr;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::kernels;

/// A fixed number of bits, 64 to a word: a set of variables, a set of rows or a truth table.
///
/// It is written as one `0` or `1` for each bit, bit 0 first. Methods that take two vectors
/// expect equal lengths, and an index must be below the length.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bits {
    // The bits past `len` are zero, so whole words can be counted and compared.
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(64)], len }
    }

    /// `len` ones.
    pub fn ones(len: usize) -> Self {
        Self::from_words(vec![!0; len.div_ceil(64)], len)
    }

    /// `len` fair coins.
    pub fn random(len: usize, rng: &mut (impl Rng + ?Sized)) -> Self {
        Self::from_words((0..len.div_ceil(64)).map(|_| rng.next_u64()).collect(), len)
    }

    /// The first `len` bits of `words`, lowest bit first, padded with zeros.
    pub fn from_words(mut words: Vec<u64>, len: usize) -> Self {
        words.resize(len.div_ceil(64), 0);
        if !len.is_multiple_of(64) {
            words[len / 64] &= (1 << (len % 64)) - 1;
        }
        Self { words, len }
    }

    /// The number of bits.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bits at all.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The packed words. Bits past the length are zero.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Bit `i`.
    #[inline]
    pub fn get(&self, i: usize) -> bool {
        debug_assert!(i < self.len);
        self.words[i / 64] >> (i % 64) & 1 == 1
    }

    /// Sets bit `i`.
    #[inline]
    pub fn set(&mut self, i: usize, value: bool) {
        assert!(i < self.len);
        let word = &mut self.words[i / 64];
        *word = *word & !(1 << (i % 64)) | u64::from(value) << (i % 64);
    }

    /// Inverts bit `i`.
    #[inline]
    pub fn flip(&mut self, i: usize) {
        assert!(i < self.len);
        self.words[i / 64] ^= 1 << (i % 64);
    }

    /// Appends a bit.
    #[inline]
    pub fn push(&mut self, value: bool) {
        if self.len.is_multiple_of(64) {
            self.words.push(0);
        }
        self.words[self.len / 64] |= u64::from(value) << (self.len % 64);
        self.len += 1;
    }

    /// The number of ones.
    pub fn count_ones(&self) -> usize {
        kernels::count_ones(&self.words)
    }

    /// The Hamming distance.
    pub fn distance(&self, other: &Self) -> usize {
        kernels::count_xor(&self.words, &other.words)
    }

    /// Every bit, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        (0..self.len).map(|i| self.get(i))
    }

    /// The indices of the ones, in order.
    pub fn iter_ones(&self) -> impl Iterator<Item = usize> + '_ {
        kernels::ones_of(self.words.iter().copied())
    }
}

macro_rules! wordwise {
    ($trait:ident, $method:ident) => {
        impl $trait<&Bits> for Bits {
            #[inline]
            fn $method(&mut self, other: &Bits) {
                assert_eq!(self.len, other.len);
                self.words.iter_mut().zip(&other.words).for_each(|(a, b)| a.$method(b));
            }
        }
    };
}
wordwise!(BitAndAssign, bitand_assign);
wordwise!(BitOrAssign, bitor_assign);
wordwise!(BitXorAssign, bitxor_assign);

impl Not for Bits {
    type Output = Self;

    fn not(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        Self::from_words(self.words, self.len)
    }
}

impl FromIterator<bool> for Bits {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        let mut bits = Self::default();
        values.into_iter().for_each(|value| bits.push(value));
        bits
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = self.iter().map(|bit| b'0' + u8::from(bit)).collect::<Vec<_>>();
        f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A character other than `0` or `1` in a bit vector.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("character {position} is {found:?}, not 0 or 1")]
pub struct ParseBitsError {
    position: usize,
    found: char,
}

impl FromStr for Bits {
    type Err = ParseBitsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((at, found)) = text.char_indices().find(|(_, c)| !matches!(c, '0' | '1')) {
            return Err(ParseBitsError { position: at + 1, found });
        }
        let pack = |digits: &[u8]| digits.iter().rfold(0, |word, d| word << 1 | u64::from(d & 1));
        Ok(Self::from_words(text.as_bytes().chunks(64).map(pack).collect(), text.len()))
    }
}

impl From<Bits> for String {
    fn from(bits: Bits) -> Self {
        bits.to_string()
    }
}

impl TryFrom<String> for Bits {
    type Error = ParseBitsError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
