//! Sets of the bins of one feature.

use std::ops::{BitAnd, BitOr, RangeInclusive, Sub};

/// A set of bins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BinSet([u64; 4]);

impl BinSet {
    /// The bins of a range.
    pub fn range(bins: RangeInclusive<u8>) -> Self {
        let below = |end: usize| {
            Self(std::array::from_fn(|word| {
                u64::MAX.unbounded_shr(64 - end.saturating_sub(64 * word).min(64) as u32)
            }))
        };
        below(usize::from(*bins.end()) + 1) - below(usize::from(*bins.start()))
    }

    /// Whether it has `bin`.
    #[inline]
    pub fn contains(&self, bin: u8) -> bool {
        self.0[usize::from(bin / 64)] >> (bin % 64) & 1 == 1
    }

    /// Its bins, in rising order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        boolcore::kernels::ones_of(self.0).map(|bin| bin as u8)
    }

    /// The number of its bins.
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether it has no bin.
    pub fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    /// Its least and its greatest bin.
    pub fn bounds(self) -> Option<(u8, u8)> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some((self.iter().next()?, (64 * word as u32 + self.0[word].ilog2()) as u8))
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl FromIterator<u8> for BinSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bins: I) -> Self {
        let mut set = Self::default();
        bins.into_iter().for_each(|bin| set.0[usize::from(bin / 64)] |= 1 << (bin % 64));
        set
    }
}

impl BitAnd for BinSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours & theirs)
    }
}

impl BitOr for BinSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours | theirs)
    }
}

impl Sub for BinSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours & !theirs)
    }
}
