//! Telling a flaky program from a wrong guess, by repeating runs.
//!
//! A kind may be called flaky only once one configuration has ended in two ways. Until then each
//! exception to its rules is repeated, and each repeat that ends as before makes exceptions dearer.

use oracles::Rng;

use crate::inference::{Evidence, Fit, Penalty, Purpose, Run, RunSet};
use crate::tuning::Tuning;

/// What has been learned of one sort of exception, for one kind.
#[derive(Clone, Copy, Default)]
struct Exceptions {
    /// What each costs, in nats.
    penalty: f64,
    /// Some come back every time, yet no short rule explains them. They are left as they are.
    are_accepted: bool,
}

#[derive(Clone, Copy, Default)]
struct Steadiness {
    misses: Exceptions,
    strays: Exceptions,
}

#[derive(Clone, Default)]
pub(super) struct Repeats {
    kinds: Vec<Steadiness>,
    audits: usize,
    /// The number of runs at the last audit.
    last_audit: usize,
}

impl Repeats {
    /// Takes note of the latest run.
    pub(super) fn observe(&mut self, evidence: &Evidence, tuning: &Tuning) {
        let Some(Run { assignment, shown, purpose, .. }) = evidence.runs.last() else { return };
        self.kinds.resize(evidence.kinds(), Steadiness::default());
        // An audit in a batch was counted only by the planner that imagined it.
        if *purpose == Purpose::Audit && self.is_audit_due(evidence.len() - 1, tuning) {
            self.count_audit(evidence.len());
        }
        let twins = evidence.runs_at(assignment).iter().map(|&twin| evidence.runs[twin].shown);
        if twins.clone().all(|twin| twin == *shown) {
            self.confirm(*purpose, tuning);
        } else {
            for kind in twins.flatten() {
                (self.kinds[kind].misses.penalty, self.kinds[kind].strays.penalty) = (0.0, 0.0);
            }
        }
    }

    fn exceptions(&mut self, purpose: Purpose) -> Option<&mut Exceptions> {
        match purpose {
            Purpose::RepeatInside(kind) => self.kinds.get_mut(kind).map(|kind| &mut kind.misses),
            Purpose::RepeatStray(kind) => self.kinds.get_mut(kind).map(|kind| &mut kind.strays),
            _ => None,
        }
    }

    /// Takes note that a repeat for this purpose ended as before, or is sure to.
    pub(super) fn confirm(&mut self, purpose: Purpose, tuning: &Tuning) {
        if let Some(exceptions) = self.exceptions(purpose) {
            exceptions.penalty += tuning.repeat_penalty;
        }
    }

    /// Accepts the exceptions that this purpose is about, if the guess would rather pay more than
    /// `limit` for `runs` of them than explain them.
    pub(super) fn accept_over(&mut self, purpose: Purpose, runs: usize, limit: f64) {
        if let Some(exceptions) =
            self.exceptions(purpose).filter(|e| e.penalty * runs as f64 > limit)
        {
            *exceptions = Exceptions { penalty: 0.0, are_accepted: true };
        }
    }

    pub(super) fn penalties(&self) -> Vec<Penalty> {
        let penalty =
            |kind: &Steadiness| Penalty { miss: kind.misses.penalty, stray: kind.strays.penalty };
        self.kinds.iter().map(penalty).collect()
    }

    /// A run inside rules that seem flaky and are not yet known to be. It is one with the rarer
    /// outcome, which a flaky rule would seldom give again.
    pub(super) fn inside(&self, fit: &Fit, rng: &mut Rng) -> Option<(usize, Purpose)> {
        let evidence = fit.evidence;
        (0..self.kinds.len()).filter(|&kind| !self.kinds[kind].misses.are_accepted).find_map(
            |kind| {
                let covered = fit.covered(kind, None);
                let (hits, misses) =
                    (covered.and(&evidence.failed[kind]), covered.and(fit.absent(kind)));
                let is_known_flaky = hits.common(&evidence.mixed) > 0;
                let rarer = if hits.count_ones() <= misses.count_ones() { hits } else { misses };
                Some((rarer.pick(rng).filter(|_| !is_known_flaky)?, Purpose::RepeatInside(kind)))
            },
        )
    }

    /// A failure that no rule explains, and whose configuration has never ended otherwise.
    pub(super) fn stray(&self, fit: &Fit) -> Option<(usize, Purpose)> {
        (0..self.kinds.len()).filter(|&kind| !self.kinds[kind].strays.are_accepted).find_map(
            |kind| {
                let latest = fit.strays(kind).minus(&fit.evidence.mixed).iter_ones().last()?;
                Some((latest, Purpose::RepeatStray(kind)))
            },
        )
    }

    /// Whether an audit is due: now and then, while exceptions are dear.
    pub(super) fn is_audit_due(&self, runs: usize, tuning: &Tuning) -> bool {
        let is_strict = |kind: &Steadiness| kind.misses.penalty + kind.strays.penalty > 0.0;
        runs >= self.last_audit + tuning.audit_interval * (self.audits + 1)
            && self.kinds.iter().any(is_strict)
    }

    pub(super) fn count_audit(&mut self, runs: usize) {
        (self.audits, self.last_audit) = (self.audits + 1, runs);
    }

    /// Accepts the exceptions of each kind that has any under `fit`. The program is still steady, so
    /// misses keep a cost, which rules out a rule that seldom holds true.
    pub(super) fn accept_all(&mut self, fit: &Fit, tuning: &Tuning) {
        let accepted = |penalty| Exceptions { penalty, are_accepted: true };
        for (kind, steadiness) in self.kinds.iter_mut().enumerate() {
            let tally = fit.tally(kind);
            if tally.misses + tally.strays > 0 {
                *steadiness =
                    Steadiness { misses: accepted(tuning.accepted_miss), strays: accepted(0.0) };
            }
        }
    }
}
