//! One probe from start to verdict.

use boolcore::Point;
use oracles::{Error, Result, Rng, Status};
use rustc_hash::FxHashSet;

use crate::blind::BlindSpots;
use crate::check::Region;
use crate::guess::{Guess, MIN_SAVING};
use crate::history::{Batch, History, Purpose, Run};
use crate::report::{Fresh, Report, Share, Verdict, Way};
use crate::ways::ways_to_fail;
use crate::{MAX_OPTIONS, Program, exhaustive};

/// How many disagreeing runs are repeated at the end, and how often each.
const FINAL_REPEATS: (usize, usize) = (16, 2);
/// No formula fits if a larger share of its fresh runs disagree.
const MAX_DISAGREEING: f64 = 0.4;
/// Nor does it if a larger share disagree every time.
const MAX_STUBBORN: f64 = 0.1;

/// A formula of up to this many literals is worth reading, however few answers it stands for.
const SHORT_FORMULA: usize = 30;

/// What a caller can choose.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Configurations that are known to fail.
    pub hints: Vec<Point>,
    /// The most runs to make.
    pub max_runs: usize,
    /// How many runs look for a missing term. Fewer are made for under 32 options, and more for a
    /// flaky program.
    pub checks: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { hints: Vec::new(), max_runs: 3000, checks: 210 }
    }
}

/// Learns under which of its `options` options `program` fails.
///
/// The runs that it asks for depend only on `rng` and on the answers so far.
pub fn probe(
    options: usize,
    program: &mut dyn Program,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Report> {
    if !(1..=MAX_OPTIONS).contains(&options) {
        return Err(Error::Invalid(format!("a probe takes 1 to {MAX_OPTIONS} options")));
    }
    if settings.hints.iter().any(|hint| hint.len() != options) {
        return Err(Error::Invalid(format!(
            "a hint must have {options} bits, one for each option"
        )));
    }
    let (history, guess) = (History::new(settings.max_runs), Guess::new(options));
    let mut session = Session {
        vars: options,
        program,
        settings,
        history,
        guess,
        blind_spots: BlindSpots::default(),
        gave_up: false,
    };
    let ending = if session.is_exhaustive() {
        session.enumerate()
    } else {
        session.sample(rng).and_then(|()| session.repeat_exceptions())
    };
    match ending {
        Ok(()) | Err(Error::BudgetSpent) => Ok(session.report(ending.is_ok())),
        Err(error) => Err(error),
    }
}

pub(crate) struct Session<'a> {
    pub(crate) vars: usize,
    pub(crate) program: &'a mut dyn Program,
    pub(crate) settings: &'a Settings,
    pub(crate) history: History,
    pub(crate) guess: Guess,
    pub(crate) blind_spots: BlindSpots,
    /// Whether more runs were judged unlikely to settle anything.
    pub(crate) gave_up: bool,
}

impl Session<'_> {
    pub(crate) fn run(&mut self, batch: Batch) -> Result<()> {
        self.history.run(batch, self.program, &self.guess.formula)
    }

    fn is_exhaustive(&self) -> bool {
        self.vars <= exhaustive::MAX_VARS
    }

    /// The configurations of those of the runs that disagree with the guess, each once.
    fn exceptions(&self, among: impl Fn(&Run) -> bool) -> Vec<Point> {
        let mut listed = FxHashSet::default();
        let runs = self.history.runs().iter().filter(|run| run.disagrees() && among(run));
        runs.map(|run| &run.point).filter(|&point| listed.insert(point)).cloned().collect()
    }

    /// The last few checks that disagreed. They stand for all in telling flakes from errors.
    fn sampled_exceptions(&self) -> Vec<Point> {
        let checks = self.exceptions(|run| run.check().is_some());
        checks.into_iter().rev().take(FINAL_REPEATS.0).collect()
    }

    fn is_stubborn(&self, point: &Point) -> bool {
        self.history.runs_at(point).all(|run| run.failed != Some(run.predicted))
    }

    fn repeat_exceptions(&mut self) -> Result<()> {
        for repeats in 1..=FINAL_REPEATS.1 {
            let mut due = self.sampled_exceptions();
            due.retain(|p| self.is_stubborn(p) && self.history.runs_at(p).count() <= repeats);
            self.run(due.into_iter().map(|point| (point, Purpose::Confirmation)).collect())?;
        }
        Ok(())
    }

    fn fresh(&self) -> Fresh {
        let mut fresh = Fresh::default();
        for run in self.history.runs()[self.guess.fresh_from..].iter() {
            let (Some(check), Some(_)) = (run.check(), run.failed) else { continue };
            fresh.runs += 1;
            fresh.agreed += usize::from(!run.disagrees());
            *match check.region {
                Region::Inside(_) => &mut fresh.inside,
                Region::Edge(..) => &mut fresh.edge,
                Region::Outside => &mut fresh.outside,
                Region::Both(..) | Region::Few(..) => &mut fresh.pair,
                Region::Anywhere => &mut fresh.anywhere,
            } += 1;
        }
        fresh
    }

    fn verdict(&self, fresh: &Fresh, stubborn: Share) -> Verdict {
        let formula = &self.guess.formula;
        let disagreeing = Share { count: fresh.runs - fresh.agreed, of: fresh.runs }.rate();
        let unexplained = |hint: &Point| {
            !formula.eval(hint)
                && self.history.failures_at(hint).count > 0
                && self.is_stubborn(hint)
        };
        // "Never" and "always" allow no exception: what looks like chance may be a rare failure
        // that does depend on the options.
        let false_constant = formula.k() == 0 && self.history.runs().iter().any(Run::disagrees);
        // A formula that saves nothing must at least be short and have no exception that always
        // comes back.
        let explains_nothing = !self.is_exhaustive()
            && self.guess.saving(&self.history) < MIN_SAVING
            && (stubborn.rate() > 0.5 || formula.to_formula().literal_count() > SHORT_FORMULA);
        if self.history.runs().iter().all(|run| run.failed.is_none()) {
            Verdict::NoAnswers
        } else if self.gave_up
            || fresh.runs == 0
            || disagreeing > MAX_DISAGREEING
            || disagreeing * stubborn.rate() > MAX_STUBBORN
            || false_constant
            || explains_nothing
            || self.settings.hints.iter().any(unexplained)
        {
            Verdict::NoFit
        } else if formula.k() > 0 {
            Verdict::Fits
        } else if formula.outer().eval([]) {
            Verdict::AlwaysFails
        } else {
            Verdict::NeverFails
        }
    }

    fn report(&self, finished: bool) -> Report {
        let (history, formula) = (&self.history, &self.guess.formula);
        let repeated = self.sampled_exceptions().into_iter();
        let repeated = repeated.filter(|point| history.failures_at(point).of > 1);
        let stubborn = repeated.map(|point| self.is_stubborn(&point)).collect();
        let fresh = self.fresh();
        let way = |point| Way { failures: history.failures_at(&point), point };
        let never_failed = |hint: &&Point| {
            history.runs_at(hint).count() > 0 && history.failures_at(hint).count == 0
        };
        let verdict = if finished { self.verdict(&fresh, stubborn) } else { Verdict::Unfinished };
        // Those of a mere guess may never have been run.
        let ways = match verdict.status() {
            Status::Tested => ways_to_fail(formula, history, self.vars),
            _ => Vec::new(),
        };
        Report {
            formula: formula.clone(),
            verdict,
            runs: history.runs().len(),
            failures: history.runs().iter().filter_map(|run| run.failed).collect(),
            disagreeing: history.runs().iter().filter(|run| run.disagrees()).count(),
            unanswered_when: self.blind_spots.formula.clone(),
            exhaustive: self.is_exhaustive(),
            fresh,
            flakiness: history.flakiness(),
            exceptions: self.exceptions(|_| true),
            stubborn,
            ways: ways.into_iter().map(way).collect(),
            unconfirmed_hints: self.settings.hints.iter().filter(never_failed).cloned().collect(),
        }
    }
}
