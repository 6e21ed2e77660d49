//! Searches for the lies that cost a learner most.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Counts, Liar, Query};
use crate::{Result, Rng};

/// How far a lie is put from another, when the search tries them close together.
const NEARBY: usize = 12;

/// A liar that lies about the new points with these numbers, counting from 0.
pub fn lying_at(positions: impl Into<Vec<usize>>) -> Box<dyn Liar> {
    let positions = positions.into();
    Box::new(move |query: &Query, _: &mut Rng| query.lie_if(positions.contains(&query.position)))
}

/// An adversary that knows the learner's seed, and climbs towards the worst places to lie.
///
/// What it finds is a lower bound on the worst case. With one lie and enough runs it tries every
/// place.
#[derive(Clone, Copy, Debug)]
pub struct LieSearch {
    /// The most lies in one run.
    pub lies: usize,
    /// The runs to try, besides the one without lies.
    pub runs: usize,
    /// What to make as large as possible.
    pub cost: fn(Counts) -> u64,
}

/// The costliest run that a [`LieSearch`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorstCase {
    /// Where to lie, for [`lying_at`].
    pub positions: Vec<usize>,
    /// The queries that the learner then needs.
    pub counts: Counts,
    /// The queries that it needs without lies.
    pub without_lies: Counts,
}

impl LieSearch {
    /// Searches with `run`, which must make the same run each time but for the liar that it is
    /// given, and return its counts.
    pub fn climb(
        &self,
        rng: &mut Rng,
        mut run: impl FnMut(Box<dyn Liar>) -> Result<Counts>,
    ) -> Result<WorstCase> {
        let without_lies = run(lying_at([]))?;
        let mut worst = WorstCase { positions: Vec::new(), counts: without_lies, without_lies };
        let places = without_lies.membership as usize;
        if self.lies == 0 || places == 0 {
            return Ok(worst);
        }
        let is_exhaustive = self.lies == 1 && places <= self.runs;
        for attempt in 0..if is_exhaustive { places } else { self.runs } {
            let positions = if is_exhaustive { vec![attempt] } else { self.vary(&worst, rng) };
            let counts = run(lying_at(positions.clone()))?;
            // Taking ties lets the search drift along a plateau.
            if (self.cost)(counts) >= (self.cost)(worst.counts) {
                worst = WorstCase { positions, counts, without_lies };
            }
        }
        Ok(worst)
    }

    /// The same lies with one added or moved: anywhere in the run, or close to another.
    fn vary(&self, worst: &WorstCase, rng: &mut Rng) -> Vec<usize> {
        let mut positions = worst.positions.clone();
        let position = match positions.choose(rng).filter(|_| rng.random()) {
            Some(other) => rng.random_range(other.saturating_sub(NEARBY)..=other + NEARBY),
            None => rng.random_range(0..worst.counts.membership.max(1) as usize),
        };
        if positions.len() == self.lies {
            positions.swap_remove(rng.random_range(0..self.lies));
        }
        positions.push(position);
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

#[cfg(test)]
mod tests {
    use boolcore::{Formula, Point};

    use super::*;
    use crate::teaching::{Counted, Counterexamples, Honest, Lying};
    use crate::{Answer, MembershipOracle, stream};

    /// Asks 40 questions, and 10 more for each lie that it is told at place 7, 8 or 30.
    fn touchy(lies: usize, liar: Box<dyn Liar>) -> Result<Counts> {
        let target = Formula::Constant(false);
        let honest = Honest::new(&target, 8, Counterexamples::Random, stream(1, &[]))?;
        let mut teacher = Counted::new(Lying::new(honest, lies, liar, stream(2, &[])), 256);
        let mut questions = 40;
        for (place, point) in Point::all(8).enumerate() {
            if place == questions {
                break;
            }
            if teacher.membership(&point)? == Answer::True && [7, 8, 30].contains(&place) {
                questions += 10;
            }
        }
        Ok(teacher.counts())
    }

    #[test]
    fn finds_the_places_that_hurt() -> Result<()> {
        for (lies, runs, extra) in [(0, 10, 0), (1, 40, 10), (3, 2000, 30)] {
            let search = LieSearch { lies, runs, cost: |counts| counts.membership };
            let worst = search.climb(&mut stream(3, &[]), |liar| touchy(lies, liar))?;
            assert_eq!((worst.without_lies.membership, worst.counts.membership), (40, 40 + extra));
            assert_eq!(touchy(lies, lying_at(worst.positions))?, worst.counts);
        }
        Ok(())
    }
}
