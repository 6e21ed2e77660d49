//! The one error of oracles and learners.

/// The result of an oracle's or a learner's call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an oracle gave no answer, or a learner no formula.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The budget of queries or examples has ended. A learner turns this into an
    /// [incomplete](crate::Status::Incomplete) outcome.
    #[error("the budget is spent")]
    BudgetSpent,
    /// The answers cannot be those of a target of the learner's class with at most this many lies.
    #[error("more than {bound} lies, or a target that is not a read-once DNF")]
    TooManyLies {
        /// The bound that the learner was told.
        bound: usize,
    },
    /// An oracle broke its contract, or the program behind it failed.
    #[error("{0}")]
    Oracle(String),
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
