//! Noise that does not persist.

use boolcore::{Formula, Point};
use rand::RngExt;

use crate::{Answer, EquivalenceOracle, Error, MembershipOracle, Result, Rng, Status};

/// Refuses a rate of noise that would leave no trace of the target.
pub fn require_noise(rate: f64) -> Result<()> {
    if (0.0..0.5).contains(&rate) {
        return Ok(());
    }
    Err(Error::Invalid(format!("noise must be at least 0 and below 0.5, not {rate}")))
}

/// Flips each answer about a point with a fixed chance, anew each time that it is asked for.
/// Answers about formulas stay true.
pub struct Noisy<T> {
    oracle: T,
    rate: f64,
    rng: Rng,
}

impl<T> Noisy<T> {
    /// Flips a share `rate` of the answers of `oracle`.
    pub fn new(oracle: T, rate: f64, rng: Rng) -> Result<Self> {
        require_noise(rate).map(|()| Self { oracle, rate, rng })
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.oracle
    }

    fn disturbed(&mut self, answer: Answer) -> Answer {
        answer.value().map(|value| value != self.rng.random_bool(self.rate)).into()
    }
}

impl<T: MembershipOracle> MembershipOracle for Noisy<T> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.oracle.membership(point).map(|answer| self.disturbed(answer))
    }
}

impl<T: MembershipOracle<Vec<Answer>>> MembershipOracle<Vec<Answer>> for Noisy<T> {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        let reply = self.oracle.membership(point)?;
        Ok(reply.into_iter().map(|answer| self.disturbed(answer)).collect())
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Noisy<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.oracle.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.oracle.status_of_yes()
    }
}
