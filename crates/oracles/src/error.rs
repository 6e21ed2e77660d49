//! The one error of oracles and learners.

use std::ops::Deref;
use std::sync::Arc;

use crate::control::{Control, StopReason};

/// The result of an oracle's or a learner's call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an oracle gave no answer, or a learner no formula.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The budget of queries, examples or work has ended. A learner turns this, and the next three,
    /// into an [incomplete](crate::Status::Incomplete) outcome: see [`Error::into_stop_reason`].
    #[error("the budget is spent")]
    BudgetSpent,
    /// The deadline of a [`Control`] has passed.
    #[error("the time limit has passed")]
    DeadlinePassed,
    /// A [`Control`] was cancelled.
    #[error("the run was interrupted")]
    Cancelled,
    /// There is no hope in going on.
    #[error("the learner gave up")]
    GaveUp,
    /// The answers cannot be those of a target of the learner's class with at most this many lies.
    #[error("more than {bound} lies, or a target that is not a read-once DNF")]
    TooManyLies {
        /// The bound that the learner was told.
        bound: usize,
    },
    /// An oracle broke its contract, or the program behind it failed.
    #[error("{0}")]
    Oracle(String),
    /// The code behind an oracle failed. Its own error is the [source](std::error::Error::source)
    /// of this one, and can be downcast.
    #[error("the oracle failed: {}", &**.0)]
    Caller(#[source] CallerError),
    /// POS or NEG was called on a constant target.
    #[error("the target has no {} example", if *label { "positive" } else { "negative" })]
    EmptyClass {
        /// The label that no point has.
        label: bool,
    },
    /// A problem or a parameter makes no sense, or is past a limit.
    #[error("{0}")]
    Invalid(String),
}

/// The error of the code behind an oracle. It equals only its own clones.
#[derive(Debug, Clone)]
pub struct CallerError(Arc<dyn std::error::Error + Send + Sync>);

impl Deref for CallerError {
    type Target = dyn std::error::Error + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for CallerError {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CallerError {}

impl Error {
    /// Carries any error out through a learner. An error of this type stays as it is.
    pub fn caller(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        match error.into().downcast() {
            Ok(ours) => *ours,
            Err(theirs) => Self::Caller(CallerError(theirs.into())),
        }
    }

    /// The reason for stopping that this stands for, or else the failure that it is.
    ///
    /// ```
    /// use oracles::{Error, StopReason};
    ///
    /// assert_eq!(Error::Cancelled.into_stop_reason(), Ok(StopReason::Cancelled));
    /// assert!(Error::Oracle("no answer".into()).into_stop_reason().is_err());
    /// ```
    pub fn into_stop_reason(self) -> Result<StopReason> {
        match self {
            Self::BudgetSpent => Ok(StopReason::Budget),
            Self::DeadlinePassed => Ok(StopReason::Deadline),
            Self::Cancelled => Ok(StopReason::Cancelled),
            Self::GaveUp => Ok(StopReason::GaveUp),
            failure => Err(failure),
        }
    }
}

impl Control {
    /// [`stop_reason`](Self::stop_reason) as an error, for work that unwinds with `?`.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.stop_reason() {
            None => Ok(()),
            Some(StopReason::Deadline) => Err(Error::DeadlinePassed),
            Some(_) => Err(Error::Cancelled),
        }
    }
}
