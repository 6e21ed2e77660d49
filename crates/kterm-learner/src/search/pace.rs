//! When each runner of a race stops.

use super::Head;
use super::code::TOLERANCE;
use super::runner::{DOUBLINGS_WHEN_LOST, ROWS_TO_TELL_NOISE, Runner};

/// Work that is too little to save: about half a millisecond.
const PETTY_WORK: u64 = 5_000_000;

/// The work up to which a persistent runner goes on.
const PERSISTENT_WORK: u64 = 8 * PETTY_WORK;

/// A formula that may not grow has many more local optima, so it gets this many times the stalls.
const STALLS_AT_LIMIT: usize = 3;

/// A formula may have learned the rows by heart unless it shortens them this many times.
const TRUSTED_COMPRESSION: f64 = 4.0;

/// How long a race goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// To the leader's first stall: the formula will be judged on more rows.
    Brief,
    /// For as long as the leader's formula leaves hope of a better one.
    Thorough,
    /// Thorough, and every head restarts until it has done a few milliseconds' work. Among
    /// related columns an exact formula has many forms, and only restarts find the short ones.
    Persistent,
}

/// What the leader's formula leaves to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prospect {
    /// It has no errors, is short, and uses no column twice.
    Nothing,
    /// Its errors, if any, look like noise. It may have a shorter form.
    ShorterForm,
    /// It has no terms, though there are many rows.
    FirstTerm,
    /// It has errors that more terms may explain.
    MoreTerms,
}

/// The rules for going on behind one leader.
pub(super) struct Pace<'r, 'a> {
    leader: &'r Runner<'a>,
    effort: Effort,
    prospect: Prospect,
    is_trusted: bool,
    /// The stalls at which a runner gives up.
    stalls: usize,
}

impl<'r, 'a> Pace<'r, 'a> {
    pub(super) fn new(leader: &'r Runner<'a>, effort: Effort) -> Self {
        let (best, stage) = (&leader.best, leader.climber.stage);
        let is_trusted = TRUSTED_COMPRESSION * best.bits <= stage.total.bits();
        let most = leader.climber.options.stalls;
        let (prospect, stalls) = if best.errors == 0 && is_trusted && best.is_read_once() {
            (Prospect::Nothing, 1)
        } else if leader.is_explained() {
            (Prospect::ShorterForm, most / 4)
        } else if best.parts.is_empty() && stage.rows() >= ROWS_TO_TELL_NOISE {
            (Prospect::FirstTerm, most.min(DOUBLINGS_WHEN_LOST + 2))
        } else if best.parts.len() == leader.climber.options.max_terms {
            (Prospect::MoreTerms, most.saturating_mul(STALLS_AT_LIMIT))
        } else {
            (Prospect::MoreTerms, most)
        };
        let stalls = if effort == Effort::Brief { 1 } else { stalls.max(1) };
        Self { leader, effort, prospect, is_trusted, stalls }
    }

    /// Whether a runner should go on.
    pub(super) fn lets_run(&self, runner: &Runner) -> bool {
        let (leader, head) = (self.leader, runner.climber.head);
        let has_spare = runner.climber.work() < PERSISTENT_WORK
            && runner.stalls < runner.climber.options.stalls;
        if self.effort == Effort::Persistent && has_spare {
            return true;
        }
        if head == leader.climber.head {
            return runner.stalls < self.stalls;
        }
        if runner.best.errors > 0 && runner.best.term_bits() >= leader.best.bits - TOLERANCE {
            return false;
        }
        // Only a table sees every use of one more term, so the others' stalls say little.
        let has_room = leader.best.parts.len() < runner.climber.max_terms();
        if head == Head::Table
            && has_room
            && leader.best.errors > 0
            && runner.stalls < self.stalls.min(2)
        {
            return true;
        }
        let is_thorough = self.effort != Effort::Brief;
        let is_behind = |spare| runner.climber.work() < leader.climber.work() / 2 + spare;
        match self.prospect {
            Prospect::Nothing => false,
            Prospect::ShorterForm => {
                runner.stalls == 0
                    && is_behind(if is_thorough && !self.is_trusted { PETTY_WORK } else { 0 })
            }
            // Without terms, the heads differ only in their searches for parities.
            Prospect::FirstTerm => head == Head::Parity && runner.stalls < self.stalls,
            Prospect::MoreTerms => {
                let is_open = leader.stalls < self.stalls || leader.is_lost();
                runner.stalls < self.stalls && (is_open || is_thorough && is_behind(0))
            }
        }
    }
}
