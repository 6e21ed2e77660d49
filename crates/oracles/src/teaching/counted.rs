//! Counts, budgets and traces the queries of any teacher.

use boolcore::{Formula, Point};
use rustc_hash::FxHashMap;
use tracing::trace;

use crate::{Answer, EquivalenceOracle, Error, MembershipOracle, Result};

/// Repeated queries cost the teacher nothing, but a learner that loops on them must still stop.
const REPEATS_PER_QUERY: u64 = 64;

/// The queries that reached a teacher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Distinct points asked about.
    pub membership: u64,
    /// Formulas proposed.
    pub equivalence: u64,
}

/// Counts a teacher's queries and ends them at a budget.
///
/// It keeps the table of first answers of Angluin's section 2, so the teacher is never asked about
/// a point twice and its lies are persistent. Each query is a `tracing` event at level `TRACE`.
pub struct Counted<T> {
    teacher: T,
    budget: u64,
    counts: Counts,
    repeats: u64,
    answers: FxHashMap<u128, Answer>,
}

impl<T> Counted<T> {
    /// Allows `budget` queries of both kinds together; the next gets [`Error::BudgetSpent`].
    pub fn new(teacher: T, budget: u64) -> Self {
        let (counts, answers) = Default::default();
        Self { teacher, budget, counts, repeats: 0, answers }
    }

    /// The queries so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The teacher inside.
    pub fn inner(&self) -> &T {
        &self.teacher
    }

    fn check_budget(&self) -> Result<()> {
        let spent = self.counts.membership + self.counts.equivalence >= self.budget;
        if spent { Err(Error::BudgetSpent) } else { Ok(()) }
    }
}

impl<T: MembershipOracle> MembershipOracle for Counted<T> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        let key = point.fingerprint();
        if let Some(&answer) = self.answers.get(&key) {
            self.repeats += 1;
            let looping = self.repeats / REPEATS_PER_QUERY > self.budget;
            return if looping { Err(Error::BudgetSpent) } else { Ok(answer) };
        }
        self.check_budget()?;
        self.counts.membership += 1;
        let answer = self.teacher.membership(point)?;
        trace!("mq {point} -> {answer}");
        self.answers.insert(key, answer);
        Ok(answer)
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Counted<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.check_budget()?;
        self.counts.equivalence += 1;
        let counterexample = self.teacher.equivalence(hypothesis)?;
        match &counterexample {
            Some(point) => trace!("eq {hypothesis} -> no {point}"),
            None => trace!("eq {hypothesis} -> yes"),
        }
        Ok(counterexample)
    }
}
