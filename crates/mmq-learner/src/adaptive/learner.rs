//! The learner's state, and its round: explain each counterexample that the drafts get wrong.

use boolcore::{Bits, Dnf, Point, Term};
use oracles::{ExactProblem, Rng, Teacher};
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};
use tracing::debug;

use super::drafts::Drafts;
use super::sizes::Sizes;
use crate::rounds::{Heuristic, QueryCache, Step};

/// The tries to explain one counterexample. After them it stays in the hypothesis as an exception.
const TRIES: usize = 3;

pub(super) struct Learner<'a> {
    pub(super) cache: QueryCache<'a>,
    pub(super) rng: &'a mut Rng,
    /// Whether the target may have exceptions.
    pub(super) exceptions: bool,
    /// The variables in one random order. Shuffling for each search would be most of the time.
    pub(super) order: Vec<usize>,
    pub(super) drafts: Drafts,
    pub(super) sizes: Sizes,
    /// The negative point towards which the searches for new terms go.
    pub(super) reference: Option<Point>,
    /// For this many more queries, a lie is recent.
    pub(super) strict_queries: usize,
    /// The seeds given up because their anchors seemed false.
    pub(super) false_anchors: usize,
    /// How often an unknown term has held at a point meant to test another.
    pub(super) interferences: usize,
    /// The tries spent on each counterexample.
    tries: Vec<usize>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(
        problem: &ExactProblem,
        teacher: &'a mut dyn Teacher,
        rng: &'a mut Rng,
    ) -> Self {
        let mut order: Vec<usize> = (0..problem.vars()).collect();
        order.shuffle(rng);
        Self {
            cache: QueryCache::new(teacher, problem.vars()),
            rng,
            exceptions: problem.exceptions(),
            order,
            drafts: Drafts::new(problem.vars()),
            sizes: Sizes::new(std::iter::empty()),
            reference: None,
            strict_queries: 0,
            false_anchors: 0,
            interferences: 0,
            tries: Vec::new(),
        }
    }

    /// The variables of a set, in the random order from a random start.
    pub(super) fn shuffled(&mut self, set: &Bits) -> Vec<usize> {
        let count = set.count_ones();
        // Sorting out a small set from the whole order would cost more than shuffling it.
        if count < self.order.len() / 8 || count < 256 {
            let mut vars: Vec<usize> = set.iter_ones().collect();
            vars.shuffle(self.rng);
            return vars;
        }
        let (head, tail) = self.order.split_at(self.rng.random_range(0..self.order.len()));
        tail.iter().chain(head).copied().filter(|&var| set.get(var)).collect()
    }

    /// Grows every seed, the newest first.
    fn settle(&mut self) -> Step {
        loop {
            self.drafts.compact();
            self.sizes = Sizes::new(self.drafts.grown().map(|draft| draft.size()));
            let Some(id) = self.drafts.newest_seed() else {
                return Ok(());
            };
            self.grow(id)?;
        }
    }

    fn explain(&mut self, point: &Point, attempt: usize) -> Step {
        let covering = (0..self.drafts.all().len()).filter(|&id| self.drafts[id].covers(point));
        if let Some(id) = covering.choose(self.rng) {
            debug!("a negative counterexample satisfies {:?}", self.drafts[id].literals());
            return self.tighten(id, point);
        }
        // The second try does without the shortcut, in case that is what misled the first.
        if attempt == 2 || !self.loosen_nearest(point)? {
            self.absorb(point, attempt > 1)?;
        }
        Ok(())
    }
}

impl<'a> Heuristic<'a> for Learner<'a> {
    fn cache(&mut self) -> &mut QueryCache<'a> {
        &mut self.cache
    }

    fn revise(&mut self) -> Step {
        if self.reference.is_none() {
            self.reference = self.find_reference()?;
        }
        self.tries.resize(self.cache.examples().len(), 0);
        while self.reference.is_some() {
            self.settle()?;
            let misfits = self.cache.misfits(&self.drafts.to_dnf());
            let Some(&index) = misfits.iter().rfind(|&&index| self.tries[index] < TRIES) else {
                break;
            };
            self.tries[index] += 1;
            if self.exceptions && self.tries[index] == TRIES {
                // Only a membership query vouches for the reference, so it may be to blame.
                self.reference = self.find_reference()?.or(self.reference.take());
            }
            let point = self.cache.examples()[index].point.clone();
            self.explain(&point, self.tries[index])?;
        }
        Ok(())
    }

    /// Until there is a reference the guess is "true", whose counterexamples are negative.
    fn terms(&self) -> Dnf {
        if self.reference.is_some() {
            self.drafts.to_dnf()
        } else {
            Dnf::from_iter([Term::default()])
        }
    }
}
