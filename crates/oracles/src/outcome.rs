//! What a learner returns.

use std::fmt;

use boolcore::Formula;
use serde::{Deserialize, Serialize};

use crate::StopReason;

/// How far to trust a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The teacher accepted it.
    Exact,
    /// It passed the (ε, δ) test on fresh examples.
    Certified,
    /// It is the best formula found for a table or a sample.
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

/// What a learner has noticed that may lead its user to a better choice of learner or problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// It stopped early, and is made for read-once targets, which this one may not be.
    AssumedReadOnce,
    /// It is made for read-once targets and this one is not, so a shorter form may exist.
    NotReadOnce,
    /// It made terms of the target's exceptions, and does not list them apart.
    ExceptionsInTerms,
}

/// A learner's result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<F = Formula> {
    /// What was learned.
    pub formula: F,
    /// How far to trust it.
    pub status: Status,
    /// Why the run ended. It is [`Done`](StopReason::Done) unless the status is incomplete.
    pub stop: StopReason,
    /// The learner's own figures, by name. An experiment gives each a column.
    pub metrics: Vec<(&'static str, f64)>,
    /// Advice for its user.
    pub notes: Vec<Note>,
}

impl<F> Outcome<F> {
    /// An outcome without metrics. If it is incomplete, the learner is taken to have given up.
    pub fn new(formula: F, status: Status) -> Self {
        let stop = if status == Status::Incomplete { StopReason::GaveUp } else { StopReason::Done };
        Self { formula, status, stop, metrics: Vec::new(), notes: Vec::new() }
    }

    /// The [incomplete](Status::Incomplete) outcome of a run that had to stop.
    pub fn stopped(best: F, stop: StopReason) -> Self {
        Self { stop, ..Self::new(best, Status::Incomplete) }
    }

    /// The same outcome with its formula in another form.
    pub fn map<G>(self, convert: impl FnOnce(F) -> G) -> Outcome<G> {
        let Self { formula, status, stop, metrics, notes } = self;
        Outcome { formula: convert(formula), status, stop, metrics, notes }
    }

    /// The same outcome with one more figure.
    pub fn with_metric(mut self, name: &'static str, value: f64) -> Self {
        self.metrics.push((name, value));
        self
    }
}
