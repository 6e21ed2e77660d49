//! Section 4.6: counting the votes.

use boolcore::{Point, Term};
use rustc_hash::FxHashMap;

/// A candidate term, with the point whose [`support`](super::support) gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The term.
    pub term: Term,
    /// The centre of its support.
    pub centre: Point,
}

/// The greedy vote: for each term, the centres of pairwise disjoint supports.
#[derive(Clone, Debug, Default)]
pub struct Votes(FxHashMap<Term, Vec<Point>>);

impl Votes {
    /// Whether the supports of two centres are disjoint.
    pub fn disjoint(a: &Point, b: &Point) -> bool {
        a.distance(b) >= 3
    }

    /// Counts `candidate` if its support is disjoint from the others of its term, and returns
    /// that term's votes. With ℓ + 1, one support is free of lies, so the term is the target's.
    pub fn cast(&mut self, candidate: &Candidate) -> usize {
        let centres = self.0.entry(candidate.term.clone()).or_default();
        if centres.iter().all(|centre| Self::disjoint(centre, &candidate.centre)) {
            centres.push(candidate.centre.clone());
        }
        centres.len()
    }
}
