//! The loop for so few options that every combination is run.

use boolcore::{Bits, KTerm, Outer, Point, simplify};
use oracles::Result;

use crate::check::{Check, Region};
use crate::history::Purpose;
use crate::report::Share;
use crate::session::Session;

/// With up to this many options, every combination costs fewer runs than a checklist.
pub(crate) const MAX_VARS: usize = 6;
/// The runs of each combination for a program that seems steady.
const MIN_ROUNDS: usize = 3;
/// The most for one that is not.
const MAX_ROUNDS: usize = 24;
/// The log of the odds at which a combination of a flaky program is settled.
const SETTLED: f64 = 8.0;

impl Session<'_> {
    /// Runs each combination until it is clear whether it fails, and at least once more after the
    /// formula last changed.
    pub(crate) fn enumerate(&mut self) -> Result<()> {
        let points: Vec<Point> = Point::all(self.vars).collect();
        let mut due = points.clone();
        for round in 1..=MAX_ROUNDS {
            let check = Purpose::Check(Check { region: Region::Anywhere, density: 50 });
            self.run(due.into_iter().map(|point| (point, check.clone())).collect())?;

            let votes: Vec<Share> = points.iter().map(|p| self.history.failures_at(p)).collect();
            let odds = log_odds_of_failing(&votes);
            let formula = formula_of(&votes, &odds);
            let changed = round == 1 || formula != self.guess.formula;
            if changed {
                self.guess.adopt(formula, &mut self.history);
                self.guess.fresh_from = self.history.runs().len();
                self.program.on_guess(&self.guess.formula);
            }
            let steady = votes.iter().all(|vote| vote.count == 0 || vote.count == vote.of);
            let open = |i: &usize| {
                let doubtful = !steady && odds[*i].abs() < SETTLED;
                // Asking again where there was no answer may cost a whole time-out, so it is done once.
                if votes[*i].of == 0 {
                    round == 1
                } else {
                    changed || round < MIN_ROUNDS || doubtful
                }
            };
            due = (0..points.len()).filter(open).map(|i| points[i].clone()).collect();
            if due.is_empty() {
                return Ok(());
            }
        }
        self.gave_up = true;
        Ok(())
    }
}

/// For each combination, the log of the odds that it is one that fails. Flakiness is often
/// one-sided, so a majority would mislead: the failure rates of the two kinds of combination are
/// estimated along with the odds, by expectation-maximisation.
fn log_odds_of_failing(votes: &[Share]) -> Vec<f64> {
    const STEPS: usize = 20;
    let mut rates = [0.05f64, 0.9];
    let mut odds = Vec::new();
    for _ in 0..STEPS {
        let per_failure = (rates[1] / rates[0]).ln();
        let per_pass = ((1.0 - rates[1]) / (1.0 - rates[0])).ln();
        let weigh = |v: &Share| v.count as f64 * per_failure + (v.of - v.count) as f64 * per_pass;
        odds = votes.iter().map(weigh).collect();
        // Imagined runs keep the rates apart when all combinations are of one kind.
        let mut tallies = [(0.2, 6.0), (5.0, 6.0)];
        for (vote, odds) in votes.iter().zip(&odds) {
            let failing = 1.0 / (1.0 + (-odds).exp());
            for (tally, weight) in tallies.iter_mut().zip([1.0 - failing, failing]) {
                tally.0 += weight * vote.count as f64;
                tally.1 += weight * vote.of as f64;
            }
        }
        rates = tallies.map(|(failures, runs)| failures / runs);
    }
    odds
}

/// A short list of ways to fail. A combination without an answer may go either way.
fn formula_of(votes: &[Share], odds: &[f64]) -> KTerm {
    let must: Bits = odds.iter().map(|&odds| odds > 0.0).collect();
    let may: Bits =
        votes.iter().zip(must.iter()).map(|(vote, must)| must || vote.of == 0).collect();
    let mut terms = simplify::cover(&must, &may).terms;
    if terms.iter().any(|term| term.is_empty()) {
        return KTerm::constant(true);
    }
    terms.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    KTerm::new(terms, Outer::AnyOf).expect("an OR takes any number of terms")
}
