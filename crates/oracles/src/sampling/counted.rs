//! Counts and budgets the examples of any oracle.

use boolcore::{Columns, Point};
use tracing::trace;

use crate::{Error, ExampleOracle, Result};

/// Counts an oracle's examples and ends them at a budget. Each request is a `tracing` event at
/// level `TRACE`.
pub struct Counted<O> {
    oracle: O,
    budget: u64,
    count: u64,
}

impl<O> Counted<O> {
    /// Allows `budget` examples of both classes together. A request that would pass it gets
    /// [`Error::BudgetSpent`] and draws nothing.
    pub fn new(oracle: O, budget: u64) -> Self {
        Self { oracle, budget, count: 0 }
    }

    /// The examples so far, of both classes.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The oracle inside.
    pub fn inner(&self) -> &O {
        &self.oracle
    }

    fn spend<T>(
        &mut self,
        label: bool,
        count: u64,
        draw: impl FnOnce(&mut O) -> Result<T>,
    ) -> Result<T> {
        if count > self.budget - self.count {
            return Err(Error::BudgetSpent);
        }
        let drawn = draw(&mut self.oracle)?;
        self.count += count;
        trace!("{} x {count}", if label { "POS" } else { "NEG" });
        Ok(drawn)
    }
}

impl<O: ExampleOracle> ExampleOracle for Counted<O> {
    fn example(&mut self, label: bool) -> Result<Point> {
        self.spend(label, 1, |oracle| oracle.example(label))
    }

    fn columns(&mut self, label: bool, count: usize) -> Result<Columns> {
        self.spend(label, count as u64, |oracle| oracle.columns(label, count))
    }

    fn multiset(&mut self, label: bool, count: u64) -> Result<Vec<(Point, u64)>> {
        self.spend(label, count, |oracle| oracle.multiset(label, count))
    }
}
