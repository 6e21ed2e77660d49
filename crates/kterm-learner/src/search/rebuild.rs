//! Reading terms off the function that a formula computes, however it is written.
//!
//! Greedy search tends to find products of the true terms, or the prime implicants of the
//! complement. But the rows on which flipping a column flips the function have the rest of that
//! column's true term in common: the closure of Sakai, Takimoto and Maruoka, on the right set.

use std::cmp::Reverse;

use boolcore::{Literal, Term, kernels};

use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::climber::{Candidate, Climber, Part, covers};
use super::outer;
use crate::threads;

impl Climber<'_> {
    /// The terms that `fewest_votes` columns or more vote for, most votes first.
    pub(super) fn rebuild(&self, parts: &[Part], fewest_votes: usize) -> Vec<Term> {
        let before = self.work();
        let values = outer::by_neighbours(self.family, &self.tallies(parts));
        let predict =
            |parts: &[Part]| self.family.predict(&covers(parts), &self.stage.all, &values);
        let mut used = Vec::from_iter(parts.iter().flat_map(|part| part.term.iter()));
        used.sort_by_key(|literal| literal.var());
        used.dedup_by_key(|literal| literal.var());
        let work = used.len() * ((self.work() - before) as usize + self.pass_work(used.len()));
        self.spend(work);
        let predicted = predict(parts);
        let ballots = threads::map(used.len(), work, |index| {
            self.control.check().ok()?;
            let voter = used[index];
            let mut sensitive = predict(&self.flipped(parts, voter.var()));
            sensitive.iter_mut().zip(&predicted).for_each(|(flipped, same)| *flipped ^= same);
            let rest =
                self.common_literals(&sensitive, used.iter().filter(|&&other| other != voter))?;
            Some(
                [voter, if rest.is_empty() { voter } else { !voter }]
                    .map(|literal| rest.with(literal)),
            )
        });
        let mut votes: Vec<(usize, Term)> = Vec::new();
        for term in ballots.into_iter().flatten().flatten() {
            match votes.iter_mut().find(|vote| vote.1 == term) {
                Some(vote) => vote.0 += 1,
                None => votes.push((1, term)),
            }
        }
        votes.retain(|vote| vote.0 >= fewest_votes);
        votes.sort_by_key(|vote| Reverse(vote.0));
        votes.into_iter().map(|vote| vote.1).collect()
    }

    /// A fresh start from a random choice of the terms in `pool`.
    pub(super) fn draw_from(&self, pool: &[Term], most: usize, rng: &mut Rng) -> Candidate {
        let count = rng.random_range(most.div_ceil(2)..=most);
        let mut parts = Vec::new();
        for term in pool.sample(rng, count) {
            if term.len() <= self.room(&parts) {
                parts.push(self.part(term.clone()));
            }
        }
        self.score(parts)
    }

    /// The terms with each literal on `var` negated.
    fn flipped(&self, parts: &[Part], var: usize) -> Vec<Part> {
        let flip = |literal: Literal| if literal.var() == var { !literal } else { literal };
        let flipped = |part: &Part| match part.term.iter().any(|literal| literal.var() == var) {
            true => self.part(part.term.iter().map(flip).collect()),
            false => part.clone(),
        };
        parts.iter().map(flipped).collect()
    }

    /// The literals on these columns that hold on nearly all of `rows`, if there are any.
    fn common_literals<'l>(
        &self,
        rows: &[u64],
        columns: impl Iterator<Item = &'l Literal>,
    ) -> Option<Term> {
        let count = kernels::count_ones(rows);
        let common = |literal: &Literal| {
            let ones = kernels::count_and(rows, self.stage.column(literal.var()));
            let is_common = self.tuning().tolerated_one_in * ones.min(count - ones) <= count;
            is_common.then(|| Literal::new(literal.var(), 2 * ones > count))
        };
        (count > 0).then(|| columns.filter_map(common).collect())
    }
}
