//! Sharing the work among the heads.

use boolcore::Term;
use oracles::{Control, StopReason, stream};

use super::climber::{Candidate, Climber, Part};
use super::code::TOLERANCE;
use super::pace::{Effort, Pace};
use super::runner::Runner;
use super::stage::Stage;
use super::{Head, Options, Progress, threads};

/// The leader gets this many times the work of each other runner.
const LEADER_SHARE: u64 = 4;

/// A leader of this many terms is rebuilt whenever the work has doubled, stalled or not.
const MANY_TERMS: usize = 6;

/// The work that a screen for parities may always take: about 0.1 ms.
const PETTY_SCREEN: u64 = 1_250_000;

/// The work of the beam over parities is this many times the square of the rows, up to a limit.
/// Few rows cannot show a faint parity, and all of the work is wasted on random labels.
const BEAM_WORK_PER_SQUARE: u64 = 16;
const MOST_BEAM_ROWS: u64 = 20_000;

/// The beam runs first on this fraction of its work, which finds most parities.
const FIRST_BEAM_ONE_IN: u64 = 16;

/// A formula has found nothing if its description is over this share of a constant's.
const NOTHING_SAVED: f64 = 0.99;

/// One runner for each head, on one stage.
pub(super) struct Race<'a> {
    pub(super) runners: Vec<Runner<'a>>,
    stage: &'a Stage<'a>,
    options: &'a Options,
    control: &'a Control,
    /// The work of the earlier stages.
    earlier_work: u64,
    /// The work of climbers that are not runners.
    side_work: u64,
    /// The leader's bits, and the work of this stage, when it was last rebuilt.
    rebuilt: (f64, u64),
}

impl<'a> Race<'a> {
    /// A race in which each head starts from no terms.
    pub(super) fn new(
        stage: &'a Stage<'a>,
        options: &'a Options,
        control: &'a Control,
        earlier_work: u64,
    ) -> Self {
        let runner = |head: Head| {
            let climber = Climber::new(stage, options, control, head);
            let rng = stream(options.seed, &["search", &format!("{head:?} {}", stage.rows())]);
            let start = climber.score(Vec::new());
            Runner::new(climber, start, rng)
        };
        let runners = Head::ALL.map(runner).into();
        Self {
            runners,
            stage,
            options,
            control,
            earlier_work,
            side_work: 0,
            rebuilt: (f64::MAX, 0),
        }
    }

    /// The work of this stage.
    fn own_work(&self) -> u64 {
        self.side_work + self.runners.iter().map(|runner| runner.climber.work()).sum::<u64>()
    }

    pub(super) fn work(&self) -> u64 {
        self.earlier_work + self.own_work()
    }

    fn lead(&self) -> usize {
        let bits = |index: usize| self.runners[index].best.bits;
        (0..self.runners.len()).fold(0, |a, b| if bits(b) < bits(a) - TOLERANCE { b } else { a })
    }

    /// The runner with the shortest description.
    pub(super) fn leader(&self) -> &Runner<'a> {
        &self.runners[self.lead()]
    }

    /// Offers terms to every head.
    pub(super) fn offer(&mut self, terms: &[Term]) {
        self.share(&self.leader().climber.parts(terms));
    }

    fn share(&mut self, parts: &[Part]) {
        let work = self.leader().climber.pass_work(8 * parts.len());
        threads::map_owned(self.runners.iter_mut().collect(), work, |runner| runner.offer(parts));
    }

    /// Runs until the search settles, or all stages together have done `budget` work.
    pub(super) fn run(&mut self, effort: Effort, budget: u64) -> StopReason {
        loop {
            if let Some(reason) = self.control.stop_reason() {
                return reason;
            }
            let Some(left @ 1..) = budget.checked_sub(self.work()) else {
                return StopReason::Budget;
            };
            if self.is_rebuild_due() {
                self.rebuild(left);
            } else if !(self.round(effort, left) || effort != Effort::Brief && self.rescue(left)) {
                // Moves that were cut short look as if they had failed.
                return self.control.stop_reason().unwrap_or(StopReason::Done);
            }
            let (best, rows) = (&self.leader().best, self.stage.rows());
            let (terms, errors) = (best.parts.len(), best.errors);
            self.control.report(&Progress { rows, terms, errors, work: self.work() });
        }
    }

    /// The work that a screen for parities may take: never much more than the search itself.
    fn allowance(&self, left: u64) -> u64 {
        (self.work() / 4).max(PETTY_SCREEN).min(left / 2)
    }

    /// Steps the runners that are furthest behind their share. Returns false if all are done.
    fn round(&mut self, effort: Effort, left: u64) -> bool {
        let (lead, allowance) = (self.lead(), self.allowance(left));
        let pace = Pace::new(&self.runners[lead], effort);
        let active =
            Vec::from_iter((0..self.runners.len()).filter(|&i| pace.lets_run(&self.runners[i])));
        let weight = |index: usize| if index == lead { 1 } else { LEADER_SHARE };
        let spent = |index: usize| weight(index) * self.runners[index].climber.work();
        let Some(&first) = active.iter().min_by_key(|&&index| spent(index)) else { return false };
        // Whoever would be next during this step runs beside it.
        let horizon = spent(first) + self.runners[first].step_work;
        let due = Vec::from_iter(active.into_iter().filter(|&i| i == first || spent(i) < horizon));
        let before = Vec::from_iter(due.iter().map(|&index| self.runners[index].best.bits));
        let work = due.iter().map(|&index| self.runners[index].step_work as usize).sum();
        let runners = self.runners.iter_mut().enumerate();
        let stepping = Vec::from_iter(runners.filter(|(index, _)| due.contains(index)));
        threads::map_owned(stepping, work, |(_, runner)| runner.step(allowance));
        for (index, bits) in due.into_iter().zip(before) {
            if self.runners[index].best.bits < bits {
                self.share(&self.runners[index].best.parts.clone());
            }
        }
        true
    }

    fn is_rebuild_due(&self) -> bool {
        let (leader, (bits, work)) = (self.leader(), self.rebuilt);
        let has_grown = leader.best.parts.len() >= MANY_TERMS && self.own_work() > 2 * work;
        (leader.best.errors == 0 || leader.stalls > 0 || has_grown)
            && leader.best.bits < bits - TOLERANCE
    }

    /// Descends from the leader's rebuilt terms, under the head that suits them best, for at most
    /// as much work as this stage has taken.
    fn rebuild(&mut self, left: u64) {
        let leader = self.leader();
        let (bits, head) = (leader.best.bits, leader.climber.head);
        let parts = leader.climber.parts(&leader.climber.rebuild(&leader.best.parts, 2));
        let start = |runner: &Runner| {
            let parts = &parts[..parts.len().min(runner.climber.max_terms())];
            let is_allowed = !parts.is_empty() && runner.climber.allows(parts);
            is_allowed.then(|| (runner.climber.head, runner.climber.adopt(parts.to_vec())))
        };
        let starts = threads::map(self.runners.len(), leader.step_work as usize, |i| {
            start(&self.runners[i])
        });
        let best = starts.into_iter().flatten().min_by(|a, b| a.1.bits.total_cmp(&b.1.bits));
        let is_new =
            |new: &(Head, Candidate)| new.0 != head || (new.1.bits - bits).abs() > TOLERANCE;
        if let Some((head, start)) = best.filter(is_new) {
            let climber = Climber::new(self.stage, self.options, self.control, head);
            let mut scout = Runner::new(climber, start, stream(self.options.seed, &["scout"]));
            let most = self.own_work().min(left);
            while scout.stalls == 0 && scout.climber.work() < most && !self.control.should_stop() {
                scout.step(0);
            }
            self.side_work += scout.climber.work();
            self.share(&scout.best.parts);
        }
        self.rebuilt = (bits, self.own_work());
    }

    /// The dear searches for parities, for when the race has ended with little explained.
    fn rescue(&mut self, left: u64) -> bool {
        let leader = self.leader();
        if !leader.is_lost() {
            return false;
        }
        let climber = Climber::new(self.stage, self.options, self.control, Head::Parity);
        let mut now = climber.score(Vec::new());
        let has_nothing = leader.best.bits > NOTHING_SAVED * now.bits;
        if !climber.add_parity(&mut now, left / 4) && has_nothing {
            let rows = (self.stage.rows() as u64).min(MOST_BEAM_ROWS);
            let most = (BEAM_WORK_PER_SQUARE * rows * rows).min(left / 2);
            let found = [most / FIRST_BEAM_ONE_IN, most]
                .into_iter()
                .find_map(|work| climber.parity_of_pairs(work));
            now = found.unwrap_or(now);
        }
        let is_better = now.beats(&leader.best);
        self.side_work += climber.work();
        self.share(&now.parts);
        is_better
    }
}
