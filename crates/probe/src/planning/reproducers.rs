//! For each cause, a failing run with nothing to spare, and a passing run beside it.

use oracles::Rng;

use super::guess::{Guess, Zone};
use crate::inference::RunSet;
use crate::rule::{Assignment, Cube};
use crate::space::{Region, distance};

impl Guess<'_> {
    /// The failure that shows rule `index` best: no other rule holds in it, and few options are set.
    pub(crate) fn reproducer(&self, index: usize) -> Option<usize> {
        let support = self.witnesses(Zone::Inside(index));
        let others = (0..self.rules().len()).filter(|&other| other != index);
        let alone = others.fold(support.clone(), |left, other| left.minus(self.fit.cover(other)));
        self.leanest(&alone).or_else(|| self.leanest(&support))
    }

    /// The reproducer of the first rule of `kind`, which is its shortest.
    pub(crate) fn reproducer_of_kind(&self, kind: usize) -> Option<usize> {
        self.reproducer(self.rules().iter().position(|rule| rule.kind == kind)?)
    }

    /// The pass that differs least from the run `failure`.
    pub(crate) fn contrast(&self, failure: usize) -> Option<usize> {
        let runs = &self.evidence.runs;
        let key = |&pass: &usize| {
            (
                distance(&runs[pass].assignment, &runs[failure].assignment),
                runs[pass].changes,
                &runs[pass].assignment,
            )
        };
        self.witnesses(Zone::Passing).iter_ones().min_by_key(key)
    }

    /// A better reproducer of rule `index` than any run so far, if the guess knows of one.
    pub(crate) fn better_reproducer(&self, index: usize, rng: &mut Rng) -> Option<Assignment> {
        let (space, rule, theory) = (self.model.space, &self.rules()[index], self.fit.theory());
        let best = &self.evidence.runs[self.reproducer(index)?].assignment;
        let clutter =
            |x: &[u8]| (theory.others(index).any(|other| other.holds(x)), space.changes(x));
        let needed = Cube::from_iter(rule.literals().filter(|l| l.holds(best)).copied());
        let mut candidates = Vec::new();
        for avoided in [theory.others(index).collect(), self.avoided(Zone::Inside(index))] {
            let mut region = Region::new(space, avoided);
            for start in [best, space.usual()] {
                let Some(mut candidate) = region.enter(&needed, start, rng) else { continue };
                region.shrink(&mut candidate, |shrunk| rule.holds(shrunk));
                candidates.push(candidate);
            }
        }
        candidates.into_iter().min_by_key(|x| clutter(x)).filter(|x| clutter(x) < clutter(best))
    }

    /// A configuration that should pass and is nearer to the run `failure` than any pass so far.
    pub(super) fn better_contrast(&self, failure: usize, rng: &mut Rng) -> Option<Assignment> {
        let runs = &self.evidence.runs;
        let failing = &runs[failure].assignment;
        let nearest = distance(&runs[self.contrast(failure)?].assignment, failing);
        let mut region = self.region(Zone::Passing);
        let escapes =
            (0..8).filter(|_| nearest > 1).filter_map(|_| region.enter(&[], failing, rng));
        let best = escapes.min_by_key(|x| (distance(x, failing), self.model.space.changes(x)))?;
        (distance(&best, failing) < nearest).then_some(best)
    }
}
