//! What a search takes and what it returns.

use boolcore::KTerm;
use oracles::StopReason;
use serde::{Deserialize, Serialize};

use super::{OuterFamily, Tuning};

/// The limits of a search. Write `Options { seed: 7, ..Options::default() }`, as later releases
/// may add fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The most terms.
    pub max_terms: usize,
    /// The most terms under [`OuterFamily::Table`], whose g has 2^k bits. Over 20 counts as 20.
    pub max_table_terms: usize,
    /// The most literals in one term.
    pub max_term_len: usize,
    /// The most literals in all terms together.
    pub max_literals: usize,
    /// About the most rows that are searched at once. The result is still judged on all rows.
    pub max_rows: usize,
    /// The work after which no new step starts. A unit is about one operation on a word, and a
    /// core does about 1e10 a second.
    pub budget: u64,
    /// The number of fruitless restarts that ends the search. A formula without errors gets a
    /// quarter of them.
    pub stalls: usize,
    /// The seed of the subsamples and the restarts.
    pub seed: u64,
    /// The method's constants, which are not stored.
    #[serde(skip)]
    pub tuning: Tuning,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_terms: 128,
            max_table_terms: 14,
            max_term_len: 32,
            max_literals: usize::MAX,
            max_rows: 1 << 20,
            budget: 40_000_000_000,
            stalls: 12,
            seed: 0,
            tuning: Tuning::default(),
        }
    }
}

impl Options {
    pub(super) fn max_terms_of(&self, family: OuterFamily) -> usize {
        const LARGEST_TABLE: usize = 20;
        match family {
            OuterFamily::Table => self.max_terms.min(self.max_table_terms).min(LARGEST_TABLE),
            _ => self.max_terms,
        }
    }
}

/// The state of a running search, which it [reports](oracles::Control::on_progress) after each
/// round of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The rows being searched, which may be a subsample.
    pub rows: usize,
    /// The terms of the best formula so far.
    pub terms: usize,
    /// Its errors on those rows.
    pub errors: usize,
    /// The work done, in the units of [`Options::budget`].
    pub work: u64,
}

/// A formula and its score on the whole sample.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// g(t1..tk).
    pub formula: KTerm,
    /// The family of g that it was scored under.
    pub family: OuterFamily,
    /// The rows that it gets wrong.
    pub errors: usize,
    /// The bits that write down the labels, given the terms.
    pub label_bits: f64,
    /// The description length: `label_bits` and the bits that write down the terms.
    pub bits: f64,
    /// The work done, in the units of [`Options::budget`].
    pub work: u64,
    /// Why the search ended. It is done when it has no error or has stopped improving.
    pub stop: StopReason,
}
