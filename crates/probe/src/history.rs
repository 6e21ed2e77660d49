//! The runs made so far, and why each was made.

use boolcore::{KTerm, Point, Term};
use oracles::{Error, Result};
use rustc_hash::FxHashSet;

use crate::Program;
use crate::check::Check;
use crate::report::{Flakiness, Share};

/// Why a configuration is run.
#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    /// The user says that it fails.
    Hint,
    /// It is an item of the checklist.
    Check(Check),
    /// It is near the run with the index `root`, which disagreed with the guess, and had the chance
    /// `keep` of sharing its cause.
    Near { root: usize, keep: f64 },
    /// It tells which literals this term needs.
    Refine(Term),
    /// It shows a way of failing, or repeats a run that disagreed with the final formula.
    Confirmation,
}

/// Configurations to run at once.
pub(crate) type Batch = Vec<(Point, Purpose)>;

pub(crate) struct Run {
    pub(crate) point: Point,
    pub(crate) purpose: Purpose,
    /// `None` is "don't know".
    pub(crate) failed: Option<bool>,
    /// Whether the present guess says that it fails.
    pub(crate) predicted: bool,
}

impl Run {
    pub(crate) fn disagrees(&self) -> bool {
        self.failed == Some(!self.predicted)
    }

    pub(crate) fn check(&self) -> Option<&Check> {
        if let Purpose::Check(check) = &self.purpose { Some(check) } else { None }
    }
}

pub(crate) struct History {
    runs: Vec<Run>,
    max_runs: usize,
    /// The configurations that have been run or are about to be.
    claimed: FxHashSet<Point>,
}

impl History {
    pub(crate) fn new(max_runs: usize) -> Self {
        Self { runs: Vec::new(), max_runs, claimed: FxHashSet::default() }
    }

    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Notes that `point` is to be run, and returns whether it is new.
    pub(crate) fn claim(&mut self, point: &Point) -> bool {
        self.claimed.insert(point.clone())
    }

    pub(crate) fn is_claimed(&self, point: &Point) -> bool {
        self.claimed.contains(point)
    }

    /// Runs as much of `batch` as the budget allows. It is an error if that is not all.
    pub(crate) fn run(
        &mut self,
        mut batch: Batch,
        program: &mut dyn Program,
        guess: &KTerm,
    ) -> Result<()> {
        let wanted = batch.len();
        batch.truncate(self.max_runs - self.runs.len());
        let (points, purposes): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        let answers = program.run(&points)?;
        if answers.len() != points.len() {
            return Err(Error::Oracle("the program did not answer once for each run".into()));
        }
        let outcome = if points.len() < wanted { Err(Error::BudgetSpent) } else { Ok(()) };
        for ((point, purpose), answer) in points.into_iter().zip(purposes).zip(answers) {
            self.claim(&point);
            let predicted = guess.eval(&point);
            self.runs.push(Run { point, purpose, failed: answer.value(), predicted });
        }
        outcome
    }

    /// Compares every run with a new guess. Returns whether any prediction changed.
    pub(crate) fn predict_with(&mut self, guess: &KTerm) -> bool {
        let mut changed = false;
        for run in &mut self.runs {
            let predicted = guess.eval(&run.point);
            changed |= std::mem::replace(&mut run.predicted, predicted) != predicted;
        }
        changed
    }

    /// The runs of exactly this configuration.
    pub(crate) fn runs_at<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = &'a Run> {
        self.runs.iter().filter(move |run| run.point == *point)
    }

    /// How many of the answered runs of `point` failed.
    pub(crate) fn failures_at(&self, point: &Point) -> Share {
        self.runs_at(point).filter_map(|run| run.failed).collect()
    }

    /// How often the checks disagree with the guess. Other runs are drawn to disagreements, and
    /// so would overstate it.
    pub(crate) fn flakiness(&self) -> Flakiness {
        let side = |predicted: bool| {
            let checks = self.runs.iter().filter(|run| run.check().is_some());
            let answered = checks.filter(|run| run.predicted == predicted && run.failed.is_some());
            answered.map(Run::disagrees).collect()
        };
        Flakiness { stray_failures: side(false), stray_passes: side(true) }
    }
}

/// The chance that a run disagrees with the guess, for each value that the guess predicts.
#[derive(Clone, Copy)]
pub(crate) struct Noise([f64; 2]);

impl Noise {
    /// No number of agreeing runs proves a program steady.
    const FLOOR: f64 = 0.005;

    pub(crate) fn of(flakiness: Flakiness) -> Self {
        // Ten imagined runs at 2% keep the first few real ones from saying too much.
        let rate = |share: Share| (share.count as f64 + 0.2) / (share.of as f64 + 10.0);
        let sides = [flakiness.stray_failures, flakiness.stray_passes];
        Self(sides.map(|share| rate(share).max(Self::FLOOR)))
    }

    pub(crate) fn where_predicted(self, failure: bool) -> f64 {
        self.0[usize::from(failure)]
    }
}
