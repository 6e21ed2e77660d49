//! Whether the runs from a journal are still true of the program.
//!
//! They guide the search, but no part of the answer rests on them alone. Each reproducer is run
//! again, and so is an old run that a new rule contradicts or depends on. The pairwise covering
//! array is run afresh too, which finds a program that passed then and fails now.

use crate::inference::{Evidence, Purpose, RunSet, Theory};
use crate::planning::{Guess, Request};

/// The program has changed if its new runs had less than this chance under the old ones.
const SIGNIFICANCE: f64 = 0.002;
/// However steady the old runs were, it takes so many new ones to overrule one of them.
const LEAST_ATTEMPTS: usize = 4;
/// An old run whose outcome had less than this chance was a fluke, and is not expected again.
const FLUKE: f64 = 0.05;
/// The most old runs that are repeated because the guess has come to disagree with them.
const MAX_CONTRADICTED: usize = 8;

#[derive(Default)]
pub(crate) struct Recheck {
    /// The guess from the old runs alone.
    theory: Theory,
    /// For each old run, the chance of its outcome under that guess.
    chances: Vec<f64>,
    /// The old runs that stand for that guess.
    claims: Vec<usize>,
    contradicted: usize,
    is_steady: bool,
}

pub(crate) enum Finding {
    Changed,
    /// These runs must be made before any other.
    Due(Vec<Request>),
}

impl Recheck {
    /// `guess` rests on old runs alone.
    pub(crate) fn new(guess: &Guess, is_steady: bool) -> Self {
        let (evidence, theory) = (guess.evidence, guess.fit.theory().clone());
        let rate = |kind| {
            let tally = guess.fit.tally(kind);
            (tally.hits + 1) as f64 / (tally.hits + tally.misses + 2) as f64
        };
        let rates = Vec::from_iter((0..evidence.kinds()).map(rate));
        let chances = (evidence.runs.iter().enumerate()).map(|(index, run)| {
            match (theory.predict(&run.assignment), run.shown) {
                (Some(kind), shown) if shown == Some(kind) => rates[kind],
                (Some(kind), _) => 1.0 - rates[kind],
                (None, None) => 1.0,
                (None, Some(_)) if evidence.mixed.get(index) => 0.0,
                (None, Some(_)) => 0.5,
            }
        });
        let reproducers = (0..theory.rules.len()).filter_map(|rule| guess.reproducer(rule));
        let unreduced = guess.fit.unexplained().minus(&evidence.mixed);
        let others = [&unreduced, &evidence.passed].map(|runs| guess.leanest(runs));
        let claims = reproducers.chain(others.into_iter().flatten()).collect();
        Self { chances: chances.collect(), theory, claims, contradicted: 0, is_steady }
    }

    /// Compares the new runs with the old.
    pub(crate) fn examine(&mut self, guess: &Guess) -> Finding {
        let evidence = guess.evidence;
        let mut due =
            Vec::from_iter(self.claims.iter().copied().filter(|&run| !was_repeated(evidence, run)));
        for (run, &chance) in self.chances.iter().enumerate().filter(|(_, chance)| **chance > FLUKE)
        {
            let old = &evidence.runs[run];
            let new = || evidence.live_runs_at(&old.assignment);
            if new().count() == 0 {
                let is_contradicted = guess.fit.theory().predict(&old.assignment) != old.shown
                    && self.theory.predict(&old.assignment) == old.shown;
                if is_contradicted && due.is_empty() && self.contradicted < MAX_CONTRADICTED {
                    self.contradicted += 1;
                    due.push(run);
                }
            } else if new().all(|new| new.shown != old.shown) {
                let attempts = (SIGNIFICANCE.ln() / (1.0 - chance).ln()).max(LEAST_ATTEMPTS as f64);
                if self.is_steady || new().count() as f64 >= attempts {
                    return Finding::Changed;
                }
                due.push(run);
            }
        }
        Finding::Due(requests(evidence, due))
    }

    /// At the end: for each clause of a new rule that only old runs show to be needed, one of those.
    pub(crate) fn last_runs(&self, guess: &Guess) -> Vec<Request> {
        let (evidence, mut due) = (guess.evidence, Vec::new());
        for (index, rule) in guess.rules().iter().enumerate() {
            if self.chances.is_empty() || self.theory.rules.contains(rule) {
                continue;
            }
            let absent = guess.fit.absent(rule.kind).minus(&guess.fit.covered(rule.kind, None));
            for dropped in 0..rule.clauses.len() {
                let mut clauses = guess.rules()[index].clauses.clone();
                clauses.remove(dropped);
                let latest = evidence.cover(&clauses).and(&absent).iter_ones().last();
                due.extend(latest.filter(|&run| !was_repeated(evidence, run)));
            }
        }
        requests(evidence, due)
    }
}

fn was_repeated(evidence: &Evidence, run: usize) -> bool {
    evidence.live_runs_at(&evidence.runs[run].assignment).count() > 0
}

fn requests(evidence: &Evidence, runs: Vec<usize>) -> Vec<Request> {
    let mut assignments = Vec::from_iter(runs.iter().map(|&run| &evidence.runs[run].assignment));
    assignments.sort_unstable();
    assignments.dedup();
    assignments
        .into_iter()
        .map(|x| Request { assignment: x.clone(), purpose: Purpose::Recheck })
        .collect()
}
