//! What a learner of a black box is told, and what it returns.

use std::ops::Range;

use boolcore::{Formula, Point};
use serde::{Deserialize, Serialize};

use crate::problem::{require_open_unit, require_vars};
use crate::{Error, Result, Status, StopReason};

/// What to learn from a black box, and at what cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The number of inputs.
    pub vars: usize,
    /// A certified formula is wrong on less than this share of the points. Those that the box
    /// never answers are not tested.
    pub epsilon: f64,
    /// The chance that a certificate is wrong, for all outputs together.
    pub delta: f64,
    /// The most points at which the box always answers wrongly.
    pub lie_bound: usize,
    /// The most calls of the box. A point that is asked about again counts again.
    pub max_queries: u64,
    /// Points to start from, such as members of a rare class. The box is asked for their values.
    pub examples: Vec<Point>,
    /// The seed of the learner's choices.
    pub seed: u64,
}

impl Settings {
    /// The default of [`epsilon`](Self::epsilon).
    pub const DEFAULT_EPSILON: f64 = 0.01;
    /// The default of [`delta`](Self::delta).
    pub const DEFAULT_DELTA: f64 = 0.05;
    /// The default of [`max_queries`](Self::max_queries).
    pub const DEFAULT_MAX_QUERIES: u64 = 100_000;

    /// The defaults, for a box with `vars` inputs.
    pub fn new(vars: usize) -> Self {
        Self {
            vars,
            epsilon: Self::DEFAULT_EPSILON,
            delta: Self::DEFAULT_DELTA,
            lie_bound: 0,
            max_queries: Self::DEFAULT_MAX_QUERIES,
            examples: Vec::new(),
            seed: 1,
        }
    }

    /// Refuses settings that make no sense.
    pub fn check(&self) -> Result<()> {
        require_vars(self.vars)?;
        require_open_unit("epsilon", self.epsilon)?;
        require_open_unit("delta", self.delta)?;
        match self.examples.iter().zip(1..).find(|(point, _)| point.len() != self.vars) {
            None => Ok(()),
            Some((point, number)) => Err(Error::Invalid(format!(
                "example {number} has {} bits, not {}",
                point.len(),
                self.vars
            ))),
        }
    }
}

/// What a [`BoxLearner`](crate::BoxLearner) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inference {
    /// One for each output of the box, or a single one if it never answered.
    pub outputs: Vec<Output>,
    /// Why the run ended.
    pub stop: StopReason,
    /// The estimated share of answers that are flipped at random.
    pub noise_rate: f64,
}

impl Inference {
    /// A result from a box that never contradicted itself.
    pub fn new(outputs: Vec<Output>, stop: StopReason) -> Self {
        Self { outputs, stop, noise_rate: 0.0 }
    }
}

/// What was found of one output.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// Its function.
    pub formula: Formula,
    /// Certified or incomplete.
    pub status: Status,
    /// The inputs that the formula uses.
    pub support: Vec<Formula>,
    /// The value that it had at every point, if it never showed the other.
    pub only_value: Option<bool>,
    /// Points at which the box's answer is taken for a lie.
    pub lies: Vec<Point>,
    /// The test that certified it. A run that resumes from a journal repeats this on the box.
    #[serde(skip)]
    pub test: Option<Test>,
    /// What kept it from being tested, if anything did.
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
}

/// All that is needed to repeat a [`Sample`](crate::blackbox::Sample).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// The samples of this output before it.
    pub(crate) earlier: usize,
    /// The lead of votes by which a point fails.
    pub(crate) lead: u32,
    /// The numbers of its points.
    pub(crate) draws: Range<u64>,
    /// How many of them were taken for lies.
    pub(crate) excused: usize,
}

/// Why a formula cannot be certified, even if it is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// There are so few points that the lies could cover an error of ε.
    LiesHideEpsilon,
    /// The box mostly says "don't know".
    TooFewAnswers,
    /// The test needs at least this many more queries, and the budget has fewer.
    NeedsQueries(u64),
}

impl Obstacle {
    /// The reason for stopping that this stands for.
    pub fn stop_reason(self) -> StopReason {
        if matches!(self, Self::NeedsQueries(_)) { StopReason::Budget } else { StopReason::GaveUp }
    }
}

impl Output {
    /// An output that showed both values, and no lie.
    pub fn new(formula: Formula, status: Status) -> Self {
        let support = formula.support().into_iter().map(Formula::var).collect();
        let (only_value, lies, test, obstacle) = Default::default();
        Self { formula, status, support, only_value, lies, test, obstacle }
    }
}
