//! The two kinds of learner, and what they return.

use std::fmt;

use boolcore::{Formula, KTerm};
use serde::{Deserialize, Serialize};

use crate::{ExactProblem, ExampleOracle, PacProblem, Result, Rng, Teacher};

/// How far to trust a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The teacher accepted it.
    Exact,
    /// It passed the (ε, δ) test on fresh examples.
    Certified,
    /// It is the best formula found for a table.
    Fitted,
    /// It agreed with the fresh runs that the result counts.
    Tested,
    /// A budget ended, or nothing fits: it is the best so far.
    Incomplete,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A learner's result.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<F = Formula> {
    /// What was learned.
    pub formula: F,
    /// How far to trust it.
    pub status: Status,
    /// The learner's own figures, by name. An experiment gives each a column.
    pub metrics: Vec<(&'static str, f64)>,
}

impl<F> Outcome<F> {
    /// An outcome without metrics.
    pub fn new(formula: F, status: Status) -> Self {
        Self { formula, status, metrics: Vec::new() }
    }

    /// The same outcome with one more figure.
    pub fn with_metric(mut self, name: &'static str, value: f64) -> Self {
        self.metrics.push((name, value));
        self
    }
}

/// Learns a target exactly from a teacher.
pub trait ExactLearner: Send + Sync {
    /// Refuses a problem that [`learn`](Self::learn) would refuse, without asking anything.
    fn check(&self, _problem: &ExactProblem) -> Result<()> {
        Ok(())
    }

    /// Returns an [exact](Status::Exact) formula, or the best so far as
    /// [incomplete](Status::Incomplete) when the teacher's budget ends.
    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome>;
}

/// Learns a function of k terms approximately, from POS and NEG.
pub trait PacLearner: Send + Sync {
    /// Refuses a problem that [`learn`](Self::learn) would refuse, without drawing anything.
    fn check(&self, _problem: &PacProblem) -> Result<()> {
        Ok(())
    }

    /// Returns a [certified](Status::Certified) function of at most k terms, or the best so far
    /// as [incomplete](Status::Incomplete) when a budget ends.
    fn learn(
        &self,
        problem: &PacProblem,
        examples: &mut dyn ExampleOracle,
        rng: &mut Rng,
    ) -> Result<Outcome<KTerm>>;
}
