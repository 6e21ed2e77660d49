//! Shows each query to `tracing`.

use std::fmt::Display;

use boolcore::{Formula, Point};
use tracing::trace;

use crate::{EquivalenceOracle, MembershipOracle, Result, Status};

/// Makes each query, with its answer, a `tracing` event at level `TRACE`.
pub struct Traced<T>(T);

impl<T> Traced<T> {
    /// Traces `oracle`.
    pub fn new(oracle: T) -> Self {
        Self(oracle)
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.0
    }
}

impl<A: Display, T: MembershipOracle<A>> MembershipOracle<A> for Traced<T> {
    fn membership(&mut self, point: &Point) -> Result<A> {
        self.0.membership(point).inspect(|answer| trace!("mq {point} -> {answer}"))
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        let before = answers.len();
        let result = self.0.membership_batch(points, answers);
        for (point, answer) in points.iter().zip(&answers[before..]) {
            trace!("mq {point} -> {answer}");
        }
        result
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Traced<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.0.equivalence(hypothesis).inspect(|counterexample| match counterexample {
            Some(point) => trace!("eq {hypothesis} -> no {point}"),
            None => trace!("eq {hypothesis} -> yes"),
        })
    }

    fn status_of_yes(&self) -> Status {
        self.0.status_of_yes()
    }
}
