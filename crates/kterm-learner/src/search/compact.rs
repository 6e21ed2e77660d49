//! Fewer terms for a formula that leaves nothing to explain.
//!
//! A table pays for each of its cells, so the shortest description is often an OR of many short
//! terms where a table of a few longer ones would do.

use oracles::stream;

use super::climber::{Candidate, Climber, without};
use super::local_search::LocalSearch;

use super::{Options, OuterFamily};

impl Climber<'_> {
    /// A table of fewer terms that has no more errors and is no longer.
    pub(super) fn compact(&self, old: &Candidate) -> Option<Candidate> {
        let terms = old.parts.len();
        // Terms on separate columns can be merged only if they are lone literals under an OR.
        let lone = old.parts.iter().filter(|part| part.term.len() == 1).count();
        let may_merge =
            lone >= 2 && !matches!(self.family, OuterFamily::Count | OuterFamily::Parity);
        if !(3..=self.options.max_terms_of(OuterFamily::Table)).contains(&terms)
            || old.is_read_once() && !may_merge
        {
            return None;
        }
        // On one-hot and threshold columns, fewer terms take more literals and read worse.
        if !self.looks_smooth(&old.terms()) {
            return None;
        }
        let fewer = Options { max_terms: terms - 1, ..self.options.clone() };
        let climber = Climber::new(self.stage, &fewer, self.control, OuterFamily::Table);
        let starts = (0..terms).map(|index| climber.score(without(&old.parts, index)));
        let start = starts.min_by(|a, b| a.bits.total_cmp(&b.bits))?;
        let mut member = LocalSearch::new(climber, start, stream(fewer.seed, &["compact"]));
        member.guide = Some(old.parts.clone());
        let is_good = |new: &Candidate| {
            new.errors <= old.errors && (new.literals() <= old.literals() || new.bits <= old.bits)
        };
        let is_over = |member: &LocalSearch| {
            member.stalls >= fewer.stalls
                || member.climber.work() >= self.tuning().persistent_work
                || self.control.should_stop()
        };
        while !is_good(&member.best) && !is_over(&member) {
            member.step(0);
        }
        self.spend(member.climber.work() as usize);
        Some(member.best).filter(is_good)
    }
}
