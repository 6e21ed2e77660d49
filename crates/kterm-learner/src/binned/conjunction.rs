//! Terms over binned features.

use super::bin_set::BinSet;

/// It holds where a feature is in one of some bins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// The feature's place among those of the examples.
    pub feature: usize,
    /// The bins that it allows.
    pub bins: BinSet,
}

/// Conditions that must all hold, at most one on each feature. The empty one always holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Conjunction(Vec<Condition>);

impl Conjunction {
    /// Its conditions, in the order of their features.
    pub fn conditions(&self) -> &[Condition] {
        &self.0
    }

    /// The bins that it allows of a feature, if it tests that one.
    pub fn bins_of(&self, feature: usize) -> Option<BinSet> {
        self.0.iter().find(|condition| condition.feature == feature).map(|condition| condition.bins)
    }

    /// This and `condition`.
    pub fn and(mut self, condition: Condition) -> Self {
        match self.0.binary_search_by_key(&condition.feature, |known| known.feature) {
            Ok(place) => self.0[place].bins = self.0[place].bins & condition.bins,
            Err(place) => self.0.insert(place, condition),
        }
        self
    }

    /// This, with no condition on `feature`.
    pub fn without(&self, feature: usize) -> Self {
        Self(self.0.iter().copied().filter(|condition| condition.feature != feature).collect())
    }
}

impl FromIterator<Condition> for Conjunction {
    fn from_iter<I: IntoIterator<Item = Condition>>(conditions: I) -> Self {
        conditions.into_iter().fold(Self::default(), Self::and)
    }
}
