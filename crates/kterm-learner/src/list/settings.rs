//! What to fit, and the constants that were tuned.

use serde::{Deserialize, Serialize};

use crate::binned::Limits;

/// What to fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The largest list.
    pub limits: Limits,
    /// Whether every rule must give class 1 of two, so that the list is a DNF.
    pub only_causes: bool,
    /// The method's constants.
    pub tuning: Tuning,
}

impl Default for Settings {
    fn default() -> Self {
        Self { limits: Limits::NONE, only_causes: false, tuning: Tuning::default() }
    }
}

/// The constants of the search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// A sketch chooses each literal on about this many rows of its class, and as many others.
    pub sketch_rows: usize,
    /// The same for a full search.
    pub search_rows: usize,
    /// A term stops growing after this many literals in a row that do not pay.
    pub lookahead: usize,
    /// The standard errors that are taken off a rule's precision when rules are ranked.
    pub caution: f64,
    /// With up to this many classes, each in turn is tried as the one that needs no rule.
    pub few_classes: usize,
    /// The work of polishing one list, in choices of a literal on all rows.
    pub polish_passes: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            sketch_rows: 128,
            search_rows: 8192,
            lookahead: 2,
            caution: 2.0,
            few_classes: 6,
            polish_passes: 256,
        }
    }
}
