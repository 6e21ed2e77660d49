//! Fewer terms for a formula that leaves nothing to explain.
//!
//! A table pays for each of its cells, so the shortest description is often an OR of many short
//! terms where a table of a few longer ones would do.

use oracles::stream;

use super::climber::{Candidate, Climber, without};
use super::runner::Runner;
use super::{Head, Options};

/// Each term saved is worth this many more literals.
const LITERALS_PER_TERM: usize = 2;

/// Or this many more bits, for when the literals only move out of g into the terms.
const BITS_PER_TERM: f64 = 24.0;

/// The work of one attempt: about 3 ms. More finds hardly any more.
const ATTEMPT_WORK: u64 = 30_000_000;

/// Restarts are cheap here, as the terms are few, so there are this many times as many.
const MORE_STALLS: usize = 3;

impl Climber<'_> {
    /// A table of fewer terms that has no more errors and is little longer.
    pub(super) fn compact(&self, old: &Candidate) -> Option<Candidate> {
        let terms = old.parts.len();
        // Terms on separate columns can be merged only if they are lone literals under an OR.
        let lone = old.parts.iter().filter(|part| part.term.len() == 1).count();
        let may_merge = lone >= 2 && !matches!(self.head, Head::Count | Head::Parity);
        if !(3..=self.options.max_terms_of(Head::Table)).contains(&terms)
            || old.is_read_once() && !may_merge
        {
            return None;
        }
        // On one-hot and threshold columns, fewer terms take more literals and read worse.
        if !self.looks_smooth(&old.terms()) {
            return None;
        }
        let fewer = Options { max_terms: terms - 1, ..self.options.clone() };
        let climber = Climber::new(self.stage, &fewer, self.control, Head::Table);
        let starts = (0..terms).map(|index| climber.score(without(&old.parts, index)));
        let start = starts.min_by(|a, b| a.bits.total_cmp(&b.bits))?;
        let mut runner = Runner::new(climber, start, stream(fewer.seed, &["compact"]));
        runner.guide = Some(old.parts.clone());
        let is_good = |new: &Candidate| {
            let saved = terms - new.parts.len();
            let is_short = new.literals() <= old.literals() + LITERALS_PER_TERM * saved;
            new.errors <= old.errors
                && (is_short || new.bits <= old.bits + BITS_PER_TERM * saved as f64)
        };
        let is_over = |runner: &Runner| {
            runner.stalls / MORE_STALLS >= fewer.stalls
                || runner.climber.work() >= ATTEMPT_WORK
                || self.control.should_stop()
        };
        while !is_good(&runner.best) && !is_over(&runner) {
            runner.step(0);
        }
        self.spend(runner.climber.work() as usize);
        Some(runner.best).filter(is_good)
    }
}
