//! Counts queries, and ends them at a budget.

use boolcore::{Formula, Point};

use crate::{EquivalenceOracle, Error, MembershipOracle, Result, Status};

/// Numbers of queries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Points asked about.
    pub membership: u64,
    /// Formulas proposed.
    pub equivalence: u64,
}

/// Counts the queries that reach an oracle, and ends them at a budget.
pub struct Budgeted<T> {
    oracle: T,
    budget: u64,
    counts: Counts,
}

impl<T> Budgeted<T> {
    /// Allows `budget` queries of both kinds together; the next gets [`Error::BudgetSpent`]. A
    /// batch is answered as far as the budget goes.
    pub fn new(oracle: T, budget: u64) -> Self {
        Self { oracle, budget, counts: Counts::default() }
    }

    /// The queries so far, the failed ones included.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The queries that are left.
    fn remaining(&self) -> u64 {
        self.budget - self.counts.membership - self.counts.equivalence
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.oracle
    }

    fn check(&self) -> Result<()> {
        if self.remaining() == 0 { Err(Error::BudgetSpent) } else { Ok(()) }
    }
}

impl<A, T: MembershipOracle<A>> MembershipOracle<A> for Budgeted<T> {
    fn membership(&mut self, point: &Point) -> Result<A> {
        self.check()?;
        self.counts.membership += 1;
        self.oracle.membership(point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        let allowed = &points[..self.remaining().min(points.len() as u64) as usize];
        if !allowed.is_empty() {
            let before = answers.len();
            let result = self.oracle.membership_batch(allowed, answers);
            let asked = answers.len() - before + usize::from(result.is_err());
            self.counts.membership += asked.min(allowed.len()) as u64;
            result?;
        }
        if allowed.len() < points.len() { Err(Error::BudgetSpent) } else { Ok(()) }
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Budgeted<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.check()?;
        self.counts.equivalence += 1;
        self.oracle.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.oracle.status_of_yes()
    }
}
