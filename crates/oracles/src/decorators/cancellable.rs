//! Stops a learner at its next query.

use boolcore::{Columns, Formula, Point};

use crate::{Control, EquivalenceOracle, ExampleOracle, MembershipOracle, Result, Status};

/// Refuses every request once a [`Control`] says to stop. A batch that has begun is finished, so
/// an oracle with slow batches should watch the control itself.
pub struct Cancellable<T> {
    oracle: T,
    control: Control,
}

impl<T> Cancellable<T> {
    /// Puts `oracle`, of any kind, under `control`.
    pub fn new(oracle: T, control: &Control) -> Self {
        Self { oracle, control: control.clone() }
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.oracle
    }

    fn open(&mut self) -> Result<&mut T> {
        self.control.check().map(|()| &mut self.oracle)
    }
}

impl<A, T: MembershipOracle<A>> MembershipOracle<A> for Cancellable<T> {
    fn membership(&mut self, point: &Point) -> Result<A> {
        self.open()?.membership(point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        self.open()?.membership_batch(points, answers)
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Cancellable<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.open()?.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.oracle.status_of_yes()
    }
}

impl<T: ExampleOracle> ExampleOracle for Cancellable<T> {
    fn example(&mut self, label: bool) -> Result<Point> {
        self.open()?.example(label)
    }

    fn columns(&mut self, label: bool, count: usize) -> Result<Columns> {
        self.open()?.columns(label, count)
    }

    fn multiset(&mut self, label: bool, count: u64) -> Result<Vec<(Point, u64)>> {
        self.open()?.multiset(label, count)
    }
}
