//! What one trial leaves behind.

use std::borrow::Cow;

use oracles::Status;
use serde::{Deserialize, Serialize};

/// How a trial ended. Journals store the position of a variant, so add new ones last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// A learner returned a formula.
    Returned(Status),
    /// A claim's trial gave a value.
    Measured,
    /// The condition of a claim did not hold.
    Inapplicable,
    #[default]
    Error,
    Panic,
}

impl Ending {
    pub(crate) fn name(self) -> Cow<'static, str> {
        match self {
            Self::Returned(status) => status.to_string().into(),
            Self::Measured => "measured".into(),
            Self::Inapplicable => "inapplicable".into(),
            Self::Error => "error".into(),
            Self::Panic => "panic".into(),
        }
    }
}

/// A figure that the harness takes itself. Journals store the position of a variant, so add new
/// ones last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Measure {
    Success,
    MembershipQueries,
    EquivalenceQueries,
    LiesTold,
    Examples,
    PositiveError,
    NegativeError,
    Literals,
    Value,
    Seconds,
    UniformError,
    Equivalent,
}

impl Measure {
    pub(crate) const ALL: [Self; 12] = {
        use Measure::*;
        [
            Success,
            MembershipQueries,
            EquivalenceQueries,
            LiesTold,
            Examples,
            PositiveError,
            NegativeError,
            UniformError,
            Equivalent,
            Literals,
            Value,
            Seconds,
        ]
    };

    /// Its column in `trials.csv`.
    pub(crate) fn column(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::MembershipQueries => "membership_queries",
            Self::EquivalenceQueries => "equivalence_queries",
            Self::LiesTold => "lies_told",
            Self::Examples => "examples",
            Self::PositiveError => "positive_error",
            Self::NegativeError => "negative_error",
            Self::UniformError => "uniform_error",
            Self::Equivalent => "equivalent",
            Self::Literals => "literals",
            Self::Value => "value",
            Self::Seconds => "seconds",
        }
    }

    /// Whether only a study of black boxes takes it. Other specs have no column for it.
    pub(crate) fn is_of_boxes(self) -> bool {
        matches!(self, Self::UniformError | Self::Equivalent)
    }

    /// Its name in a sentence.
    pub(crate) fn words(self) -> String {
        self.column().replace('_', " ")
    }
}

/// One finished trial.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record<'a> {
    pub(crate) cell: u32,
    pub(crate) trial: u32,
    pub(crate) ending: Ending,
    /// The message of an error or a panic, or a caveat about the measures.
    pub(crate) note: String,
    pub(crate) measures: Vec<(Measure, f64)>,
    /// The learner's own figures.
    #[serde(borrow)]
    pub(crate) metrics: Vec<(&'a str, f64)>,
}
