//! What a learner is told. A value of either type has been checked.

use boolcore::{Formula, MAX_VARS, Point};

use crate::{Error, Result};

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(complaint())) }
}

/// Refuses a number of variables that no problem may have.
pub fn require_vars(vars: usize) -> Result<()> {
    require((1..=MAX_VARS).contains(&vars), || {
        format!("the number of variables must be from 1 to {MAX_VARS}, not {vars}")
    })
}

pub(crate) fn require_within(formula: &Formula, vars: usize) -> Result<()> {
    match formula.vars() {
        used if used <= vars => Ok(()),
        used => Err(Error::Invalid(format!("a formula uses x{used}, past the {vars} variables"))),
    }
}

pub(crate) fn require_length(point: &Point, vars: usize) -> Result<()> {
    require(point.len() == vars, || format!("a point has {} bits, not {vars}", point.len()))
}

/// Refuses a probability or a share, called `name`, that is not strictly between 0 and 1.
pub fn require_open_unit(name: &str, value: f64) -> Result<()> {
    require(0.0 < value && value < 1.0, || {
        format!("{name} must be above 0 and below 1, not {value}")
    })
}

pub(crate) fn require_k(k: usize) -> Result<()> {
    require(k > 0, || "k must be at least 1".into())
}

/// Refuses a p that no distribution has.
pub fn require_smoothness(p: f64) -> Result<()> {
    require(0.0 < p && p <= 1.0, || format!("p must be above 0 and at most 1, not {p}"))
}

/// Learn a target exactly, from queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExactProblem {
    vars: usize,
    lie_bound: Option<usize>,
    exceptions: bool,
}

impl ExactProblem {
    /// A target over `vars` variables, without exceptions, under an unknown number of lies.
    pub fn new(vars: usize) -> Result<Self> {
        require_vars(vars)?;
        Ok(Self { vars, lie_bound: None, exceptions: false })
    }

    /// The same problem with a promise of at most `bound` lies.
    pub fn with_lie_bound(self, bound: usize) -> Self {
        Self { lie_bound: Some(bound), ..self }
    }

    /// The same problem, saying whether the target may be inverted at a few points.
    pub fn with_exceptions(self, exceptions: bool) -> Self {
        Self { exceptions, ..self }
    }

    /// n.
    pub fn vars(&self) -> usize {
        self.vars
    }

    /// The budget of queries for a run that names none: a million, and 100 for each variable.
    pub fn default_budget(&self) -> u64 {
        1_000_000 + 100 * self.vars as u64
    }

    /// ℓ, if it is known.
    pub fn lie_bound(&self) -> Option<usize> {
        self.lie_bound
    }

    /// Whether the target may be inverted at a few points.
    pub fn exceptions(&self) -> bool {
        self.exceptions
    }
}

/// Learn a function of at most k terms from examples, to within ε on each class, except with
/// probability δ, under a p-smooth distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PacProblem {
    vars: usize,
    k: usize,
    epsilon: f64,
    delta: f64,
    p: f64,
}

impl PacProblem {
    /// The problem under the uniform distribution, where p is 1.
    pub fn new(vars: usize, k: usize, epsilon: f64, delta: f64) -> Result<Self> {
        require_vars(vars)?;
        require_k(k)?;
        require_open_unit("epsilon", epsilon)?;
        require_open_unit("delta", delta)?;
        Ok(Self { vars, k, epsilon, delta, p: 1.0 })
    }

    /// The same problem under a p-smooth distribution.
    pub fn with_smoothness(self, p: f64) -> Result<Self> {
        require_smoothness(p)?;
        Ok(Self { p, ..self })
    }

    /// n.
    pub fn vars(&self) -> usize {
        self.vars
    }

    /// The most terms.
    pub fn k(&self) -> usize {
        self.k
    }

    /// ε, the error allowed on each class.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// δ, the probability of failure allowed.
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// The smoothness of the distribution.
    pub fn p(&self) -> f64 {
        self.p
    }
}
