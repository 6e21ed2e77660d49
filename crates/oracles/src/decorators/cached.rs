//! Asks about each point once.

use std::collections::hash_map::Entry;

use boolcore::{Formula, Point};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Answer, EquivalenceOracle, MembershipOracle, Result, Status};

/// Repeats an oracle's first answer about each point, so that its lies and its noise persist.
///
/// It keeps a 128-bit fingerprint in place of the point, so a long point takes no more memory.
pub struct Cached<T, A = Answer> {
    oracle: T,
    answers: FxHashMap<u128, A>,
}

impl<T, A> Cached<T, A> {
    /// An empty cache in front of `oracle`.
    pub fn new(oracle: T) -> Self {
        Self { oracle, answers: FxHashMap::default() }
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.oracle
    }

    pub(crate) fn inner_mut(&mut self) -> &mut T {
        &mut self.oracle
    }

    pub(crate) fn clear(&mut self) {
        self.answers.clear();
    }
}

impl<A: Clone, T: MembershipOracle<A>> MembershipOracle<A> for Cached<T, A> {
    fn membership(&mut self, point: &Point) -> Result<A> {
        Ok(match self.answers.entry(point.fingerprint()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot.insert(self.oracle.membership(point)?).clone(),
        })
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        let keys = Vec::from_iter(points.iter().map(Point::fingerprint));
        let mut listed = FxHashSet::default();
        let (new_keys, new_points): (Vec<_>, Vec<_>) = (keys.iter().copied().zip(points))
            .filter(|(key, _)| !self.answers.contains_key(key) && listed.insert(*key))
            .map(|(key, point)| (key, point.clone()))
            .unzip();
        let mut new_answers = Vec::new();
        let result = match new_points.is_empty() {
            true => Ok(()),
            false => self.oracle.membership_batch(&new_points, &mut new_answers),
        };
        self.answers.extend(new_keys.into_iter().zip(new_answers));
        answers.extend(keys.iter().map_while(|key| self.answers.get(key).cloned()));
        result
    }
}

impl<A, T: EquivalenceOracle> EquivalenceOracle for Cached<T, A> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.oracle.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.oracle.status_of_yes()
    }
}
