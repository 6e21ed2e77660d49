//! Queries counted as the literature counts them.

use boolcore::{Formula, Point};

use crate::decorators::{Budgeted, Cached, Counts, Traced};
use crate::{Answer, EquivalenceOracle, MembershipOracle, Result, Status};

/// Repeated queries cost the teacher nothing, but a learner that loops on them must still stop.
const CALLS_PER_QUERY: u64 = 65;

/// The usual stack of [decorators](crate::decorators): it counts a teacher's distinct queries,
/// ends them at a budget and traces them.
///
/// Its cache is the table of first answers of Angluin's section 2, so the teacher is never asked
/// about a point twice and its lies are persistent.
pub struct Counted<T>(Budgeted<Cached<Budgeted<Traced<T>>>>);

impl<T> Counted<T> {
    /// Allows `budget` queries of both kinds together; the next gets
    /// [`BudgetSpent`](crate::Error::BudgetSpent).
    pub fn new(teacher: T, budget: u64) -> Self {
        let distinct = Cached::new(Budgeted::new(Traced::new(teacher), budget));
        Self(Budgeted::new(distinct, budget.saturating_add(1).saturating_mul(CALLS_PER_QUERY)))
    }

    /// The queries that have reached the teacher.
    pub fn counts(&self) -> Counts {
        self.0.inner().inner().counts()
    }

    /// The teacher inside.
    pub fn inner(&self) -> &T {
        self.0.inner().inner().inner().inner()
    }
}

impl<T: MembershipOracle> MembershipOracle for Counted<T> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.0.membership(point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.0.membership_batch(points, answers)
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Counted<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.0.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.0.status_of_yes()
    }
}
