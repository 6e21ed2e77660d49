//! Sections 4.4 and 4.5: lazy random walks, and the candidate term of each.

use boolcore::Point;
use oracles::{MembershipOracle, Result, Rng};
use rand::{RngExt, SeedableRng};

use super::{Candidate, L, neighbourhood};

/// One step of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The dimension selected.
    pub dimension: usize,
    /// Whether the coin said to move along it.
    pub moves: bool,
}

/// Section 4.4: a lazy random walk of [`L`] steps.
///
/// It keeps a generator and not its steps, as the learner seldom needs more than the first few.
#[derive(Clone, Debug)]
pub struct Walk {
    start: Point,
    coins: Rng,
}

impl Walk {
    /// A walk from `start`.
    pub fn new(start: Point, rng: &mut Rng) -> Self {
        Self { start, coins: Rng::from_rng(rng) }
    }

    /// Its L steps, which are the same on every call.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        let (n, mut coins) = (self.start.len(), self.coins.clone());
        (0..L(n)).map(move |_| Step { dimension: coins.random_range(0..n), moves: coins.random() })
    }

    /// Its L + 1 points, w(i, 0) to w(i, L).
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let later = self.steps().scan(self.start.clone(), |point, step| {
            if step.moves {
                point.flip(step.dimension);
            }
            Some(point.clone())
        });
        std::iter::once(self.start.clone()).chain(later)
    }

    /// Whether every dimension is selected: the set W₁, whose walks end at a uniform point.
    pub fn selects_every_dimension(&self) -> bool {
        let mut selected = Point::zeros(self.start.len());
        self.steps().for_each(|step| selected.set(step.dimension, true));
        selected.count_ones() == selected.len()
    }

    /// Section 4.7: the least Hamming distance between a point of this walk and one of `other`.
    pub fn distance(&self, other: &Self) -> usize {
        let theirs: Vec<Point> = other.points().collect();
        let nearest = |ours: Point| theirs.iter().map(|point| point.distance(&ours)).min();
        self.points().filter_map(nearest).min().unwrap_or(0)
    }
}

/// Section 4.5: follows `walk` to the first change in the answers, and runs the neighbourhood
/// procedure on the positive side of it. A walk that meets no change, or meets a "don't know",
/// has no candidate.
pub fn candidate_term(oracle: &mut dyn MembershipOracle, walk: &Walk) -> Result<Option<Candidate>> {
    let mut point = walk.start.clone();
    let Some(first) = oracle.membership(&point)?.value() else { return Ok(None) };
    for step in walk.steps().filter(|step| step.moves) {
        point.flip(step.dimension);
        let Some(value) = oracle.membership(&point)?.value() else { return Ok(None) };
        if value != first {
            let centre = if value { point } else { point.flipped([step.dimension]) };
            let term = neighbourhood(oracle, &centre)?.filter(|term| !term.is_empty());
            return Ok(term.map(|term| Candidate { term, centre }));
        }
    }
    Ok(None)
}
