//! One input, as a bin for each row.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use boolcore::Bits;

use super::bin_set::BinSet;

/// The bin of a missing value. The others are numbered from 1.
pub const MISSING: u8 = 0;

/// Neighbouring thresholds are nearly the same test, so a number has only about this many.
const DISTINCT_THRESHOLDS: usize = 8;

/// One input of some examples.
#[derive(Clone, Debug)]
pub struct Feature {
    /// Each row's bin.
    pub bins: Bins,
    /// The greatest bin.
    pub last: u8,
    /// Whether any row is in the bin [`MISSING`].
    pub has_missing: bool,
    /// What the bins stand for.
    pub scale: Scale,
    /// The way in which it may move the chance of class 1 of two. Its scale must be ordered.
    pub direction: Option<Direction>,
}

/// Each row's bin.
#[derive(Clone, Debug)]
pub enum Bins {
    /// Bin 1 for false, and bin 2 for true.
    Flags(Bits),
    /// Any bins.
    Bytes(Vec<u8>),
}

/// What the bins of a feature stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Ranges of a number, in rising order.
    Continuous,
    /// A few values in rising order, which may also be tested one by one.
    Ordinal,
    /// Categories.
    Nominal {
        /// The number of categories. If there are more than bins, the last bin has the rest.
        levels: usize,
    },
}

/// A monotone constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// A greater value never makes class 1 less likely.
    Increasing,
    /// A greater value never makes class 1 more likely.
    Decreasing,
}

/// A part of a condition, as people would say it. It says nothing of missing values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The bin is greater than this.
    Above(u8),
    /// The bin is this or less.
    AtMost(u8),
    /// The bin is one of these.
    In(BinSet),
    /// The bin is none of these.
    NotIn(BinSet),
}

impl Feature {
    /// A feature of true and false.
    pub fn flags(values: Bits) -> Self {
        let bins = Bins::Flags(values);
        Self { bins, last: 2, has_missing: false, scale: Scale::Ordinal, direction: None }
    }

    /// Every bin but [`MISSING`].
    pub fn known(&self) -> BinSet {
        BinSet::range(1..=self.last)
    }

    /// The bins that a row can be in.
    pub fn all(&self) -> BinSet {
        BinSet::range(u8::from(!self.has_missing)..=self.last)
    }

    /// The last bin that stands for one category or range, and not for the rest.
    pub(crate) fn last_named(&self) -> u8 {
        match self.scale {
            Scale::Nominal { levels } if levels > self.last.into() => self.last - 1,
            _ => self.last,
        }
    }

    /// Each row's bin.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match &self.bins {
            Bins::Flags(flags) => flags.iter().map(|flag| 1 + u8::from(flag)).collect(),
            Bins::Bytes(bytes) => bytes.into(),
        }
    }

    /// The rows that are in one of `bins`.
    pub fn cover(&self, bins: BinSet) -> Bits {
        match &self.bins {
            Bins::Flags(flags) => match (bins.contains(1), bins.contains(2)) {
                (false, true) => flags.clone(),
                (true, false) => !flags.clone(),
                (true, true) => Bits::ones(flags.len()),
                (false, false) => Bits::zeros(flags.len()),
            },
            Bins::Bytes(bytes) => {
                let run = |set: BinSet| {
                    set.bounds().filter(|&(low, high)| set == BinSet::range(low..=high))
                };
                let in_run = |(low, high): (u8, u8)| {
                    Bits::passing(bytes, |bin| bin.wrapping_sub(low) <= high - low)
                };
                match (run(bins), run(self.all() - bins)) {
                    (Some(inside), _) => in_run(inside),
                    (_, Some(outside)) => !in_run(outside),
                    _ => Bits::passing(bytes, |bin| bins.contains(bin)),
                }
            }
        }
    }

    /// The runs of bins that one comparison can pick out, less those that only negate another.
    pub fn atoms(&self) -> Vec<RangeInclusive<u8>> {
        let (last, single) = (self.last, |bin| bin..=bin);
        let mut atoms = Vec::from_iter(self.has_missing.then_some(single(MISSING)));
        if let Scale::Nominal { levels } = self.scale {
            let first = if levels == 2 && last == 2 && !self.has_missing { 2 } else { 1 };
            atoms.extend((first..=self.last_named()).map(single).filter(|_| last > 1));
            return atoms;
        }
        atoms.extend((1..last).map(|bin| bin + 1..=last));
        atoms.extend((1..last).filter(|_| self.has_missing).map(|bin| 1..=bin));
        if self.scale == Scale::Ordinal && self.direction.is_none() {
            atoms.extend((2..last).map(single));
        }
        atoms
    }

    /// The fewest comparisons that allow the known ones of `bins`. There are none if it has all
    /// known bins, or none.
    pub fn comparisons(&self, bins: BinSet) -> Vec<Comparison> {
        let (inside, outside) = (bins & self.known(), self.known() - bins);
        let Some((low, high)) = inside.bounds().filter(|_| !outside.is_empty()) else {
            return Vec::new();
        };
        if let Scale::Nominal { .. } = self.scale {
            let has_rest = self.last_named() < self.last;
            let is_listed =
                if has_rest { !inside.contains(self.last) } else { inside.len() <= outside.len() };
            return vec![if is_listed {
                Comparison::In(inside)
            } else {
                Comparison::NotIn(outside)
            }];
        }
        let holes = BinSet::range(low..=high) - inside;
        let above = (low > 1).then(|| Comparison::Above(low - 1));
        let at_most = (high < self.last).then_some(Comparison::AtMost(high));
        let as_range = above.into_iter().chain(at_most);
        let as_range =
            Vec::from_iter(as_range.chain((!holes.is_empty()).then_some(Comparison::NotIn(holes))));
        let is_shorter_as_set = inside.len() < as_range.iter().map(|part| part.size()).sum();
        if self.scale == Scale::Ordinal && is_shorter_as_set {
            vec![Comparison::In(inside)]
        } else {
            as_range
        }
    }

    /// The number of literals that a condition on these bins counts as.
    pub fn size(&self, bins: BinSet) -> usize {
        self.comparisons(bins).into_iter().map(Comparison::size).sum::<usize>().max(1)
    }

    /// Whether a condition on these bins names the categories that it leaves out.
    pub fn is_negation(&self, bins: BinSet) -> bool {
        matches!(self.scale, Scale::Nominal { .. })
            && matches!(self.comparisons(bins)[..], [Comparison::NotIn(_)])
    }

    /// The nats that name one of its literals, given the feature.
    pub fn choice_nats(&self) -> f64 {
        let choices = match self.scale {
            Scale::Nominal { levels } if levels > 2 => levels,
            _ => usize::from(self.last).saturating_sub(1).clamp(1, DISTINCT_THRESHOLDS),
        };
        ((choices + usize::from(self.has_missing)) as f64).ln()
    }

    /// Whether a condition on these bins may speak for class 1, or else against it.
    pub fn may_favour(&self, bins: BinSet, class_1: bool) -> bool {
        let Some(direction) = self.direction else { return true };
        let must_rise = (direction == Direction::Increasing) == class_1;
        let holds = |bin| bins.contains(bin);
        (1..self.last).all(|bin| holds(bin) == holds(bin + 1) || holds(bin + 1) == must_rise)
    }
}

impl Comparison {
    /// The number of literals that it counts as: one for each value that it names.
    pub fn size(self) -> usize {
        match self {
            Self::Above(_) | Self::AtMost(_) => 1,
            Self::In(bins) | Self::NotIn(bins) => bins.len(),
        }
    }
}
