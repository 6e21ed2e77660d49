//! Where a probe sends its runs.

use boolcore::Point;
use oracles::{Error, MembershipOracle, Result};

use crate::outcome::Outcome;

/// Makes runs, and gives their outcomes in the order of submission. How long each takes thus has no
/// effect on the probe.
pub(crate) trait Queue {
    /// Whether runs go on while the probe plans, so that it pays to have some waiting.
    fn is_concurrent(&self) -> bool;

    fn submit(&mut self, point: Point) -> Result<()>;

    /// Adds the outcomes of the `count` oldest runs, up to the first that ends in an error.
    fn collect(&mut self, count: usize, outcomes: &mut Vec<Outcome>) -> Result<()>;
}

/// Asks an oracle for one batch at a time.
pub(crate) struct Batches<'a> {
    oracle: &'a mut dyn MembershipOracle<Outcome>,
    waiting: Vec<Point>,
}

impl<'a> Batches<'a> {
    pub(crate) fn new(oracle: &'a mut dyn MembershipOracle<Outcome>) -> Self {
        Self { oracle, waiting: Vec::new() }
    }
}

impl Queue for Batches<'_> {
    fn is_concurrent(&self) -> bool {
        false
    }

    fn submit(&mut self, point: Point) -> Result<()> {
        self.waiting.push(point);
        Ok(())
    }

    fn collect(&mut self, count: usize, outcomes: &mut Vec<Outcome>) -> Result<()> {
        let points = Vec::from_iter(self.waiting.drain(..count));
        self.oracle.membership_batch(&points, outcomes)?;
        match outcomes.len() {
            given if given == count => Ok(()),
            given => {
                Err(Error::Oracle(format!("the oracle gave {given} answers for {count} runs")))
            }
        }
    }
}
