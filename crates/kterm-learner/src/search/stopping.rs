//! The stopping rule: when each member of a portfolio stops.

use super::OuterFamily;
use super::local_search::LocalSearch;
use crate::binned::TOLERANCE;

/// How long a portfolio goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// To the leader's first stall: the formula will be judged on more rows.
    Brief,
    /// For as long as the leader's formula leaves hope of a better one.
    Thorough,
    /// Thorough, and every family restarts until it has done a few milliseconds' work. Among
    /// related columns an exact formula has many forms, and only restarts find the short ones.
    Persistent,
}

/// What the leader's formula leaves to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prospect {
    /// It has no errors, and uses no column twice.
    Nothing,
    /// Its errors, if any, look like noise. It may have a shorter form.
    ShorterForm,
    /// It has no terms, though there are many rows.
    FirstTerm,
    /// It has errors that more terms may explain.
    MoreTerms,
}

/// The rules for going on behind one leader.
pub(super) struct StoppingRule<'r, 'a> {
    leader: &'r LocalSearch<'a>,
    effort: Effort,
    prospect: Prospect,

    /// The stalls at which a member gives up.
    stalls: usize,
}

impl<'r, 'a> StoppingRule<'r, 'a> {
    pub(super) fn new(leader: &'r LocalSearch<'a>, effort: Effort) -> Self {
        let (best, stage) = (&leader.best, leader.climber.stage);
        let most = leader.climber.options.stalls;
        let (prospect, stalls) = if best.errors == 0 && best.is_read_once() {
            (Prospect::Nothing, 1)
        } else if leader.is_explained() {
            (Prospect::ShorterForm, most / 4)
        } else if best.parts.is_empty()
            && stage.rows() >= leader.climber.tuning().rows_to_tell_noise
        {
            (Prospect::FirstTerm, most.min(leader.climber.tuning().doublings_when_lost + 2))
        } else {
            (Prospect::MoreTerms, most)
        };
        let stalls = if effort == Effort::Brief { 1 } else { stalls.max(1) };
        Self { leader, effort, prospect, stalls }
    }

    /// Whether a member should go on.
    pub(super) fn lets_run(&self, member: &LocalSearch) -> bool {
        let (leader, family) = (self.leader, member.climber.family);
        let has_spare = member.climber.work() < leader.climber.tuning().persistent_work
            && member.stalls < member.climber.options.stalls;
        if self.effort == Effort::Persistent && has_spare {
            return true;
        }
        if family == leader.climber.family {
            return member.stalls < self.stalls;
        }
        if member.best.errors > 0 && member.best.term_bits() >= leader.best.bits - TOLERANCE {
            return false;
        }
        // Only a table sees every use of one more term, so the others' stalls say little.
        let has_room = leader.best.parts.len() < member.climber.max_terms();
        if family == OuterFamily::Table
            && has_room
            && leader.best.errors > 0
            && member.stalls < self.stalls.min(2)
        {
            return true;
        }
        let is_behind = member.climber.work() < leader.climber.work() / 2;
        match self.prospect {
            Prospect::Nothing => false,
            Prospect::ShorterForm => member.stalls == 0 && is_behind,
            // Without terms, the families differ only in their searches for parities.
            Prospect::FirstTerm => family == OuterFamily::Parity && member.stalls < self.stalls,
            Prospect::MoreTerms => {
                let is_open = leader.stalls < self.stalls || leader.is_lost();
                member.stalls < self.stalls
                    && (is_open || self.effort != Effort::Brief && is_behind)
            }
        }
    }
}
