//! Formulas on all rows of the sample.

use boolcore::{Bits, Term};
use oracles::StopReason;

use super::code::Tally;
use super::{Found, Head, Sample, outer};

/// Terms, with the labels of all rows in their cells.
pub(super) struct Judged {
    pub(super) head: Head,
    pub(super) terms: Vec<Term>,
    tallies: Vec<Tally>,
    pub(super) errors: usize,
}

impl Judged {
    pub(super) fn new(sample: &Sample, head: Head, terms: Vec<Term>) -> Self {
        let tallies = sample.tallies(head, &terms);
        Self { head, terms, errors: tallies.iter().map(|tally| tally.errors()).sum(), tallies }
    }

    /// The rows that it gets wrong.
    pub(super) fn mistakes(&self, sample: &Sample) -> Bits {
        sample.mistakes(self.head, &self.terms, &outer::by_neighbours(self.head, &self.tallies))
    }

    pub(super) fn found(self, sample: &Sample, work: u64, stop: StopReason) -> Found {
        let Self { head, terms, tallies, errors } = self;
        let label_bits = tallies.iter().map(|tally| tally.bits()).sum();
        let bits = label_bits + terms.iter().map(|term| sample.term_bits(term)).sum::<f64>();
        let formula = outer::formula(head, terms, &outer::values(head, &tallies));
        let stop = if errors == 0 { StopReason::Done } else { stop };
        Found { formula, head, errors, label_bits, bits, work, stop }
    }
}
