//! The order of business: repeats, reproducers, the committee, coverage, and checks.

use oracles::Rng;
use rand::RngExt;

use super::guess::Guess;
use super::repeats::Repeats;
use super::{cells, checks, committee, coverage, neighbourhood};
use crate::inference::{Member, Purpose};
use crate::rule::Assignment;
use crate::settings::Settings;
use crate::space::Region;

/// A run to make.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) assignment: Assignment,
    pub(crate) purpose: Purpose,
}

fn to(purpose: Purpose) -> impl Fn(Assignment) -> Request {
    move |assignment| Request { assignment, purpose }
}

/// What the next run is chosen from.
pub(super) struct Agenda<'a> {
    pub(super) settings: &'a Settings,
    pub(super) opening: &'a [Assignment],
    pub(super) all: Option<&'a [Assignment]>,
    pub(super) guess: Guess<'a>,
    pub(super) committee: &'a [Member],
    pub(super) repeats: &'a Repeats,
    /// The checks that the guess of their time got wrong.
    pub(super) upsets: &'a [usize],
}

impl Agenda<'_> {
    /// The next run that it takes to find the causes and to cover the space, if any.
    pub(super) fn next(&self, is_covered: bool, rng: &mut Rng) -> Option<Request> {
        let tuning = &self.guess.model.tuning;
        let repeat = |(run, purpose): (usize, _)| {
            to(purpose)(self.guess.evidence.runs[run].assignment.clone())
        };
        let localising = (self.untried(self.opening).map(to(Purpose::Opening)))
            .or_else(|| self.repeats.inside(&self.guess.whole, rng).map(repeat))
            .or_else(|| self.reproducer(tuning.agreement, rng).map(to(Purpose::Reproducer)))
            .or_else(|| self.disputed(rng).map(to(Purpose::Committee)))
            .or_else(|| self.halving(rng).map(to(Purpose::Halving)))
            .or_else(|| self.repeats.stray(&self.guess.whole).map(repeat))
            .or_else(|| self.reproducer(0.0, rng).map(to(Purpose::Reproducer)));
        if localising.is_some() || is_covered {
            return localising;
        }
        (self.check(tuning.early_gain, rng).map(to(Purpose::Check)))
            .or_else(|| self.coverage(rng).map(to(Purpose::Coverage)))
            .or_else(|| self.contrast(rng).map(to(Purpose::Contrast)))
            .or_else(|| self.confirmation().map(to(Purpose::Reproducer)))
    }

    /// After those, one more check, or `None` if the guess is settled.
    pub(super) fn last_check(&self, rng: &mut Rng) -> Option<Request> {
        let mut tries = 0..self.guess.model.tuning.check_tries;
        tries.find_map(|_| self.check(1.0, rng)).map(to(Purpose::Check))
    }

    fn untried(&self, list: &[Assignment]) -> Option<Assignment> {
        list.iter().find(|assignment| self.guess.evidence.runs_at(assignment).is_empty()).cloned()
    }

    fn may_run(&self, assignment: &[u8]) -> bool {
        !self.settings.steady || self.guess.evidence.live_runs_at(assignment).count() == 0
    }

    /// Whether a run that should end as the guess says may be tried once more.
    fn is_worth(&self, assignment: &[u8]) -> bool {
        let Guess { model, evidence, fit, .. } = &self.guess;
        let rate = fit.theory().predict(assignment).map_or(1.0, |kind| fit.rates(kind).inside);
        let tries = evidence.live_runs_at(assignment).count() as f64;
        self.may_run(assignment) && tries * rate < model.tuning.steady_repeats as f64
    }

    /// A better reproducer of a rule that at least this share of the committee has.
    fn reproducer(&self, agreement: f64, rng: &mut Rng) -> Option<Assignment> {
        let guess = &self.guess;
        let rules = (0..guess.rules().len())
            .filter(|&rule| guess.agreement(rule, self.committee) >= agreement);
        rules.filter_map(|rule| guess.better_reproducer(rule, rng)).find(|x| self.is_worth(x))
    }

    fn disputed(&self, rng: &mut Rng) -> Option<Assignment> {
        let Guess { model, evidence, .. } = self.guess;
        committee::most_disputed(model, evidence, self.committee, rng).filter(|x| self.may_run(x))
    }

    /// Half of the leanest failure of a kind that seems to come whatever the options, as in delta
    /// debugging. Many flaky causes look like that at first, and leave the committee no dispute.
    fn halving(&self, rng: &mut Rng) -> Option<Assignment> {
        let Guess { model, evidence, .. } = self.guess;
        let at_random =
            self.guess.whole.rules().iter().find(|rule| !self.guess.rules().contains(rule))?;
        let leanest = self.guess.leanest(&evidence.failed[at_random.kind])?;
        let tries = evidence.runs[leanest..].iter().filter(|run| run.purpose == Purpose::Halving);
        if evidence.runs[leanest].changes.0 == 0 || tries.count() >= model.tuning.halvings {
            return None;
        }
        let pairs = evidence.runs[leanest].assignment.iter().zip(model.space.usual());
        let half = pairs.map(|(&value, &usual)| if rng.random() { value } else { usual }).collect();
        Region::new(model.space, []).repair(half, rng).filter(|x| self.may_run(x))
    }

    fn coverage(&self, rng: &mut Rng) -> Option<Assignment> {
        let steps = [
            coverage::thresholds,
            cells::any,
            cells::passing,
            coverage::pairwise,
            coverage::cures,
            neighbourhood::alone,
            neighbourhood::exchange,
        ];
        let due = steps.iter().find_map(|step| step(&self.guess, rng).filter(|x| self.is_worth(x)));
        due.or_else(|| self.untried(self.all?)).or_else(|| self.unconfirmed())
    }

    /// In a small space, a configuration that has not ended as the guess says often enough to rule
    /// out a flake.
    fn unconfirmed(&self) -> Option<Assignment> {
        let Guess { model, evidence, fit, .. } = &self.guess;
        let miss = if fit.rules().is_empty() { 0.0 } else { self.miss() };
        let passes = (model.tuning.cell_risk.ln() / miss.ln()).max(2.0);
        let is_open = |assignment: &&Assignment| {
            let mut runs = evidence.runs_at(assignment).iter();
            match fit.theory().predict(assignment) {
                None => (runs.len() as f64) < passes && self.may_run(assignment),
                Some(_) => runs.all(|&run| evidence.passed.get(run)) && self.is_worth(assignment),
            }
        };
        self.all?.iter().find(is_open).cloned()
    }

    fn contrast(&self, rng: &mut Rng) -> Option<Assignment> {
        let guess = &self.guess;
        let failures =
            (0..guess.evidence.kinds()).filter_map(|kind| guess.reproducer_of_kind(kind));
        failures
            .filter_map(|failure| guess.better_contrast(failure, rng))
            .find(|x| self.is_worth(x))
    }

    /// The reproducer of a rule that has failed too seldom to tell its rate, as in a small space.
    fn confirmation(&self) -> Option<Assignment> {
        let Guess { model, evidence, fit, .. } = &self.guess;
        let is_thin = |&rule: &usize| fit.support(rule).count_ones() < model.tuning.least_support;
        let runs =
            (0..fit.rules().len()).filter(is_thin).filter_map(|rule| self.guess.reproducer(rule));
        runs.map(|run| &evidence.runs[run].assignment).find(|x| self.is_worth(x)).cloned()
    }

    /// A check that gains `scale` times what the last one must, or else one of those asked for.
    fn check(&self, scale: f64, rng: &mut Rng) -> Option<Assignment> {
        let (guess, Guess { model, evidence, .. }) = (&self.guess, &self.guess);
        let made = evidence.runs.iter().filter(|run| run.purpose == Purpose::Check).count();
        let check = match self.settings.checks {
            None => checks::next_check(
                guess,
                self.miss(),
                scale * model.tuning.least_gain / self.caution(),
                rng,
            ),
            Some(wanted) if made - self.upsets.len() >= wanted => None,
            Some(_) => checks::next_check(guess, self.miss(), 0.0, rng).or_else(|| {
                self.all.is_none().then(|| Region::sample(model.space, rng.random(), rng))
            }),
        };
        check.filter(|assignment| self.may_run(assignment))
    }

    /// The chance that a cause which is not yet known hides from a run. It is taken to show as
    /// seldom as the rarest known one.
    fn miss(&self) -> f64 {
        let (Guess { evidence, fit, .. }, tuning) = (&self.guess, &self.guess.model.tuning);
        let tallies = fit.rules().iter().map(|rule| fit.tally(rule.kind));
        let known =
            tallies.map(|t| t.misses as f64 / (t.hits + t.misses).max(1) as f64).reduce(f64::max);
        match known {
            _ if self.settings.steady => 0.0,
            Some(known) => known.min(tuning.elusive_miss),
            None if evidence.kinds() == 0 => tuning.unseen_miss,
            None if self.is_patternless() => 0.0,
            None => tuning.elusive_miss,
        }
    }

    /// Whether many runs have failed, the usual configuration among them.
    fn is_patternless(&self) -> bool {
        let Guess { model, evidence, .. } = self.guess;
        let failures = evidence.len() - evidence.passed.count_ones();
        let mut usual = evidence.runs_at(model.space.usual()).iter();
        failures >= model.tuning.patternless && usual.any(|&run| !evidence.passed.get(run))
    }

    /// A program whose runs have all ended alike, or that has often proved a guess wrong, is checked
    /// for longer.
    fn caution(&self) -> f64 {
        let (Guess { evidence, fit, .. }, tuning) = (&self.guess, &self.guess.model.tuning);
        if fit.rules().is_empty() {
            return tuning.caution_without_failure;
        } else if evidence.passed.count_ones() == 0 {
            return tuning.caution_without_pass;
        }
        let upsets = self.upsets.iter().map(|&run| &evidence.runs[run]);
        let explained = upsets.filter(|run| fit.theory().predict(&run.assignment) == run.shown);
        // A run that may miss a cause gains less.
        (1.0 - self.miss()).sqrt()
            * (1.0 + tuning.caution_per_upset * explained.count().min(tuning.max_upsets) as f64)
    }
}
