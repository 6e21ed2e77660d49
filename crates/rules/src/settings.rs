//! What to fit, and the constants that were tuned.

use kterm_learner::binned::Limits;
use kterm_learner::{list, scorecard, search};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// What to fit. Start from the default, and set what you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The form of the rule.
    pub form: FormChoice,
    /// The most terms.
    pub max_terms: Option<usize>,
    /// The most literals in all terms together. A scorecard then takes as many as help at all.
    pub max_literals: Option<usize>,
    /// Whether a scorecard takes as many terms as help at all, up to the limit.
    pub uses_all_terms: bool,
    /// Whether rows are weighed so that each class counts alike.
    pub balanced: bool,
    /// Columns in which a greater value never makes the positive class less likely.
    pub increasing: Vec<String>,
    /// Columns in which a greater value never makes it more likely.
    pub decreasing: Vec<String>,
    /// When a row is called positive. By default, when that is the likelier class.
    pub goal: Option<Goal>,
    /// Whether to estimate the error on unseen rows, by cross-validation.
    pub validates: bool,
    /// Whether to find the best rule of each size too.
    pub frontier: bool,
    /// The algorithm.
    pub learner: Learner,
    /// Fixes the result, on any number of threads.
    pub seed: u64,
    /// The method's constants.
    pub tuning: Tuning,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            form: FormChoice::Auto,
            max_terms: None,
            max_literals: None,
            uses_all_terms: false,
            balanced: false,
            increasing: Vec::new(),
            decreasing: Vec::new(),
            goal: None,
            validates: true,
            frontier: false,
            learner: Learner::Search,
            seed: 1,
            tuning: Tuning::default(),
        }
    }
}

impl Settings {
    pub(crate) fn limits(&self) -> Limits {
        Limits {
            terms: self.max_terms.unwrap_or(usize::MAX),
            literals: self.max_literals.unwrap_or(usize::MAX),
        }
    }

    pub(crate) fn of_scorecard(&self) -> scorecard::Settings {
        let mut settings = scorecard::Settings::default();
        (settings.limits, settings.fills_limits) =
            (self.limits(), self.uses_all_terms || self.max_literals.is_some());
        (settings.seed, settings.tuning) = (self.seed, self.tuning.scorecard.clone());
        settings
    }

    pub(crate) fn of_list(&self, only_causes: bool, most_literals: usize) -> list::Settings {
        let mut settings = list::Settings::default();
        (settings.limits, settings.only_causes, settings.tuning) =
            (self.limits(), only_causes, self.tuning.list.clone());
        settings.limits.literals = settings.limits.literals.min(most_literals);
        settings
    }
}

/// The forms that a rule may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FormChoice {
    /// Whichever describes the labels in the fewest bits.
    #[default]
    Auto,
    /// Positive if any term holds.
    Causes,
    /// The first term that holds gives the class.
    List,
    /// The points of the terms add up.
    Scorecard,
    /// Any Boolean function of the terms, such as a parity or a vote.
    Logic,
}

/// The operating point of a rule of two classes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// A row is positive from this probability on.
    Threshold(f64),
    /// The greatest recall at this precision or more, on unseen rows.
    MinPrecision(f64),
    /// The greatest precision at this recall or more, on unseen rows.
    MinRecall(f64),
}

impl Goal {
    pub(crate) fn check(self) -> Result<()> {
        let (what, value) = match self {
            Self::Threshold(value) => ("a threshold", value),
            Self::MinPrecision(value) => ("a precision", value),
            Self::MinRecall(value) => ("a recall", value),
        };
        if (0.0..=1.0).contains(&value) { Ok(()) } else { Err(Error::NotAShare { what, value }) }
    }
}

/// The algorithm that finds the rule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// The fast searches, which cope with noise and choose the size.
    Search,
    /// Algorithm LEARN of Sakai, Takimoto and Maruoka, with the table as its sample. It needs very
    /// few columns.
    Sakai {
        /// The number of terms.
        k: usize,
        /// The error to allow on each class.
        epsilon: f64,
        /// The chance of failure to allow.
        delta: f64,
    },
}

impl Learner {
    /// ε and δ of [`Sakai`](Self::Sakai), for a user who gives none.
    pub const DEFAULT_TOLERANCE: f64 = 0.1;
}

/// The constants of the method. `cargo xtask quality --ablate` shows what each one gains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// The most quantile bins of a number.
    pub bins: usize,
    /// The nats that a tail or a band within a bin must save to get cuts of its own, beside those
    /// that say where it is.
    pub zoom_nats: f64,
    /// Logical rules are searched in full if a rough one, or the scorecard's own classes, save this
    /// share of what the scorecard does.
    pub promise: f64,
    /// The nats that write down one term's points, with two classes.
    pub points_nats: f64,
    /// A logical rule owes nothing to luck if it differs from the scorecard on fewer rows than this
    /// share of its errors.
    pub disputed: f64,
    /// The work of a first logical search, for each cell of the table.
    pub short_search: f64,
    /// The work of a full logical search.
    pub long_search: f64,
    /// A rule of another form makes that search needless if it saves this share of a constant's nats.
    pub well_explained: f64,
    /// A smaller table gets as much of that work as one of this many cells.
    pub least_cells: usize,
    /// More features than this earn no more work, since they only add ways to be lucky.
    pub paid_features: usize,
    /// A class with less than this share of the rows is rare.
    pub rare_share: f64,
    /// The share of rows in a tail or band that are supposed to be of other classes.
    pub impurity: f64,
    /// Quantiles are placed by this many values.
    pub sampled_values: usize,
    /// In a column of no more values than this, each can be tested by itself, however rare it is.
    pub few_values: usize,
    /// Among more categories, one needs this many rows to get a bin.
    pub category_rows: usize,
    /// An outcome's probabilities are shrunk towards those of its class, as if by this many rows.
    pub shrinkage: f64,
    /// With fewer errors than this, a pattern among them could go unseen.
    pub errors_to_judge: usize,
    /// A sketch of a list may have this many literals more than the rule that it is to rival.
    pub spare_literals: usize,
    /// The nats that the best of many tries may save by luck.
    pub luck_nats: f64,
    /// The constants of the scorecard's search.
    pub scorecard: scorecard::Tuning,
    /// The constants of the list's search.
    pub list: list::Tuning,
    /// The constants of the search for any function of k terms.
    pub logic: search::Tuning,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            bins: 64,
            zoom_nats: 3.0,
            promise: 0.9,
            points_nats: 2.0,
            disputed: 0.4,
            short_search: 100.0,
            long_search: 3000.0,
            well_explained: 0.7,
            least_cells: 100_000,
            paid_features: 1000,
            rare_share: 0.1,
            impurity: 0.05,
            sampled_values: 2048,
            few_values: 5,
            category_rows: 3,
            shrinkage: 2.0,
            errors_to_judge: 256,
            spare_literals: 8,
            luck_nats: 5.0,
            scorecard: scorecard::Tuning::default(),
            list: list::Tuning::default(),
            logic: search::Tuning::default(),
        }
    }
}
