//! Formulas on all rows of the sample.

use boolcore::{Bits, Term};
use oracles::StopReason;

use super::code::Tally;
use super::{Found, OuterFamily, Sample, outer};

/// Terms, with the labels of all rows in their cells.
pub(super) struct Judged {
    pub(super) family: OuterFamily,
    pub(super) terms: Vec<Term>,
    tallies: Vec<Tally>,
    pub(super) errors: usize,
}

impl Judged {
    pub(super) fn new(sample: &Sample, family: OuterFamily, terms: Vec<Term>) -> Self {
        let tallies = sample.tallies(family, &terms);
        Self { family, terms, errors: tallies.iter().map(|tally| tally.errors()).sum(), tallies }
    }

    /// The rows that it gets wrong.
    pub(super) fn mistakes(&self, sample: &Sample) -> Bits {
        sample.mistakes(self.family, &self.terms, &outer::by_neighbours(self.family, &self.tallies))
    }

    pub(super) fn found(self, sample: &Sample, work: u64, stop: StopReason) -> Found {
        let Self { family, terms, tallies, errors } = self;
        let label_bits = tallies.iter().map(|tally| tally.bits()).sum();
        let bits = label_bits + terms.iter().map(|term| sample.term_bits(term)).sum::<f64>();
        let formula = outer::formula(family, terms, &outer::values(family, &tallies));
        let stop = if errors == 0 { StopReason::Done } else { stop };
        Found { formula, family, errors, label_bits, bits, work, stop }
    }
}
