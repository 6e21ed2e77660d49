//! The portfolio: one local search for each family, and the sharing of work among them.

use boolcore::Term;
use oracles::{Control, StopReason, stream};

use super::climber::{Candidate, Climber, Part};
use super::local_search::LocalSearch;
use super::stage::Stage;
use super::stopping::{Effort, StoppingRule};
use super::{Options, OuterFamily, Progress};
use crate::binned::TOLERANCE;
use crate::threads;

/// One member for each family, on one stage.
pub(super) struct Portfolio<'a> {
    pub(super) members: Vec<LocalSearch<'a>>,
    stage: &'a Stage<'a>,
    options: &'a Options,
    control: &'a Control,
    /// The work of the earlier stages.
    earlier_work: u64,
    /// The work of climbers that are not members.
    side_work: u64,
    /// The leader's bits, and the work of this stage, when it was last rebuilt.
    rebuilt: (f64, u64),
}

impl<'a> Portfolio<'a> {
    /// A portfolio in which each family starts from no terms.
    pub(super) fn new(
        stage: &'a Stage<'a>,
        options: &'a Options,
        control: &'a Control,
        earlier_work: u64,
    ) -> Self {
        let member = |family: OuterFamily| {
            let climber = Climber::new(stage, options, control, family);
            let rng = stream(options.seed, &["search", &format!("{family:?} {}", stage.rows())]);
            let start = climber.score(Vec::new());
            LocalSearch::new(climber, start, rng)
        };
        let members = OuterFamily::ALL.map(member).into();
        Self {
            members,
            stage,
            options,
            control,
            earlier_work,
            side_work: 0,
            rebuilt: (f64::MAX, 0),
        }
    }

    /// The work of this stage.
    fn stage_work(&self) -> u64 {
        self.side_work + self.members.iter().map(|member| member.climber.work()).sum::<u64>()
    }

    pub(super) fn work(&self) -> u64 {
        self.earlier_work + self.stage_work()
    }

    fn lead(&self) -> usize {
        let bits = |index: usize| self.members[index].best.bits;
        (0..self.members.len()).fold(0, |a, b| if bits(b) < bits(a) - TOLERANCE { b } else { a })
    }

    /// The member with the shortest description.
    pub(super) fn leader(&self) -> &LocalSearch<'a> {
        &self.members[self.lead()]
    }

    /// Offers terms to every family.
    pub(super) fn offer(&mut self, terms: &[Term]) {
        self.share(&self.leader().climber.parts(terms));
    }

    fn share(&mut self, parts: &[Part]) {
        let work = self.leader().climber.pass_work(8 * parts.len());
        threads::map_owned(self.members.iter_mut().collect(), work, |member| member.offer(parts));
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
            } else if !(self.round(effort, left)
                || effort != Effort::Brief && self.search_parities(left))
            {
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
        (self.work() / 4).max(self.options.tuning.petty_screen_work).min(left / 2)
    }

    /// Steps the members that are furthest behind their share. Returns false if all are done.
    fn round(&mut self, effort: Effort, left: u64) -> bool {
        let (lead, allowance) = (self.lead(), self.allowance(left));
        let rule = StoppingRule::new(&self.members[lead], effort);
        let active =
            Vec::from_iter((0..self.members.len()).filter(|&i| rule.lets_run(&self.members[i])));
        let weight =
            |index: usize| if index == lead { 1 } else { self.options.tuning.leader_share };
        let spent = |index: usize| weight(index) * self.members[index].climber.work();
        let Some(&first) = active.iter().min_by_key(|&&index| spent(index)) else { return false };
        // Whoever would be next during this step runs beside it.
        let horizon = spent(first) + self.members[first].step_work;
        let due = Vec::from_iter(active.into_iter().filter(|&i| i == first || spent(i) < horizon));
        let before = Vec::from_iter(due.iter().map(|&index| self.members[index].best.bits));
        let work = due.iter().map(|&index| self.members[index].step_work as usize).sum();
        let members = self.members.iter_mut().enumerate();
        let stepping = Vec::from_iter(members.filter(|(index, _)| due.contains(index)));
        threads::map_owned(stepping, work, |(_, member)| member.step(allowance));
        for (index, bits) in due.into_iter().zip(before) {
            if self.members[index].best.bits < bits {
                self.share(&self.members[index].best.parts.clone());
            }
        }
        true
    }

    fn is_rebuild_due(&self) -> bool {
        let (leader, (bits, work)) = (self.leader(), self.rebuilt);
        let has_grown = self.stage_work() > 2 * work;
        (leader.best.errors == 0 || leader.stalls > 0 || has_grown)
            && leader.best.bits < bits - TOLERANCE
    }

    /// Descends from the leader's rebuilt terms, under the family that suits them best, for at most
    /// as much work as this stage has taken.
    fn rebuild(&mut self, left: u64) {
        let leader = self.leader();
        let (bits, family) = (leader.best.bits, leader.climber.family);
        let parts = leader.climber.parts(&leader.climber.rebuild(&leader.best.parts, 2));
        let start = |member: &LocalSearch| {
            let parts = &parts[..parts.len().min(member.climber.max_terms())];
            let is_allowed = !parts.is_empty() && member.climber.allows(parts);
            is_allowed.then(|| (member.climber.family, member.climber.adopt(parts.to_vec())))
        };
        let starts = threads::map(self.members.len(), leader.step_work as usize, |i| {
            start(&self.members[i])
        });
        let best = starts.into_iter().flatten().min_by(|a, b| a.1.bits.total_cmp(&b.1.bits));
        let is_new = |new: &(OuterFamily, Candidate)| {
            new.0 != family || (new.1.bits - bits).abs() > TOLERANCE
        };
        if let Some((family, start)) = best.filter(is_new) {
            let climber = Climber::new(self.stage, self.options, self.control, family);
            let mut descent =
                LocalSearch::new(climber, start, stream(self.options.seed, &["descent"]));
            let most = self.stage_work().min(left);
            while descent.stalls == 0
                && descent.climber.work() < most
                && !self.control.should_stop()
            {
                descent.step(0);
            }
            self.side_work += descent.climber.work();
            self.share(&descent.best.parts);
        }
        self.rebuilt = (bits, self.stage_work());
    }

    /// The dear searches for parities, for when the portfolio has ended with little explained.
    fn search_parities(&mut self, left: u64) -> bool {
        let leader = self.leader();
        if !leader.is_lost() {
            return false;
        }
        let climber = Climber::new(self.stage, self.options, self.control, OuterFamily::Parity);
        let mut now = climber.score(Vec::new());
        let has_nothing = leader.best.bits > self.options.tuning.nothing_saved * now.bits;
        if !climber.add_parity(&mut now, left / 4) && has_nothing {
            let rows = (self.stage.rows() as u64).min(self.options.tuning.pair_rows as u64);
            let most = (self.options.tuning.pair_work_per_square * rows * rows).min(left / 2);
            let found = [most / self.options.tuning.first_pair_beam_one_in, most]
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
