//! A paper's claim about a probability or an expectation, and the trial that measures it.

use serde::{Deserialize, Serialize};

use crate::{Result, Rng};

/// Trials of a claim that names no number of its own.
const DEFAULT_TRIALS: u64 = 200;

/// What a claim says of a probability or an expectation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    /// It is no more than this. For a probability, 1 or more is vacuous.
    AtMost(f64),
    /// It is no less than this. For a probability, 0 or less is vacuous.
    AtLeast(f64),
    /// It is this.
    Exactly(f64),
}

/// A claim in words and figures. Journals store its fields by position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// Its name in a spec.
    pub name: String,
    /// The paper and the section.
    pub source: String,
    /// What is measured, and at which sizes.
    pub text: String,
    /// What is claimed of that.
    pub bound: Bound,
    /// Whether it is about an expectation, and not a probability.
    pub is_mean: bool,
}

type Observe = dyn Fn(&mut Rng) -> Result<Option<f64>> + Send + Sync;

/// A bound that seeded trials can test.
///
/// ```
/// use oracles::{Bound, Claim};
/// use rand::RngExt;
///
/// let claim = Claim::rate("six", Bound::AtMost(0.2), |rng| Ok(Some(rng.random_range(1..=6) == 6)))
///     .source("Folklore")
///     .statement("A fair die shows a six.")
///     .trials(1000);
/// ```
pub struct Claim {
    statement: Statement,
    trials: u64,
    observe: Box<Observe>,
}

impl Claim {
    /// A bound on the probability of an event. `trial` says whether the event happened, or returns
    /// `None` if the claim is conditional and its condition did not hold.
    pub fn rate(
        name: impl Into<String>,
        bound: Bound,
        trial: impl Fn(&mut Rng) -> Result<Option<bool>> + Send + Sync + 'static,
    ) -> Self {
        let mut claim = Self::mean(name, bound, move |rng| Ok(trial(rng)?.map(f64::from)));
        claim.statement.is_mean = false;
        claim
    }

    /// A bound on the expectation of the value that `trial` returns.
    pub fn mean(
        name: impl Into<String>,
        bound: Bound,
        trial: impl Fn(&mut Rng) -> Result<Option<f64>> + Send + Sync + 'static,
    ) -> Self {
        let (source, text) = Default::default();
        let statement = Statement { name: name.into(), source, text, bound, is_mean: true };
        Self { statement, trials: DEFAULT_TRIALS, observe: Box::new(trial) }
    }

    /// Names the paper and the section.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.statement.source = source.into();
        self
    }

    /// Says what is measured, and at which sizes.
    pub fn statement(mut self, text: impl Into<String>) -> Self {
        self.statement.text = text.into();
        self
    }

    /// Sets the number of trials for a spec that gives none.
    pub fn trials(self, trials: u64) -> Self {
        Self { trials, ..self }
    }

    /// What it says.
    pub fn stated(&self) -> &Statement {
        &self.statement
    }

    /// The number of trials for a spec that gives none.
    pub fn default_trials(&self) -> u64 {
        self.trials
    }

    /// Runs one trial.
    pub fn observe(&self, rng: &mut Rng) -> Result<Option<f64>> {
        (self.observe)(rng)
    }
}
