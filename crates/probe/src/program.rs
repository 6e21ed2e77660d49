//! What the probe needs of the program under test.

use boolcore::{KTerm, Point};
use oracles::{Answer, Result};

/// Something that passes or fails under a choice of options.
///
/// A closure from a [`Point`] to `bool`, or to `Option<bool>` if it may not know, is one.
pub trait Program {
    /// Runs each configuration of `batch`, in any order or all at once, and returns the answers
    /// in the order of `batch`. Bit `i` says whether option `i` is on, and [`Answer::True`] is a
    /// failure.
    ///
    /// [`BudgetSpent`](oracles::Error::BudgetSpent) ends the probe with its present guess.
    fn run(&mut self, batch: &[Point]) -> Result<Vec<Answer>>;

    /// Told each new guess, to show progress.
    fn on_guess(&mut self, _guess: &KTerm) {}
}

impl<F: FnMut(&Point) -> A, A: Into<Answer>> Program for F {
    fn run(&mut self, batch: &[Point]) -> Result<Vec<Answer>> {
        Ok(batch.iter().map(|point| self(point).into()).collect())
    }
}
