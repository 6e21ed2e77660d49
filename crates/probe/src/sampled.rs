//! The loop for more options than can be tried in every combination: follow leads, work off the
//! checklist, refit.

use boolcore::{KTerm, Point};
use oracles::{Result, Rng};
use rand::RngExt;

use crate::check::{Check, Region, TRIES};
use crate::checklist::{Checklist, MIXED};
use crate::guess::{Effort, MIN_SAVING};
use crate::history::{Batch, Noise, Purpose, Run};
use crate::report::Share;
use crate::session::{Session, Settings};
use crate::ways::ways_to_fail;

/// The runs before the first fit.
const OPENING: usize = 32;
/// The fewest and the most runs in a batch. Batches grow while the guess stands. They never depend
/// on the number of jobs, so neither does the result.
const BATCH: (usize, usize) = (8, 32);
/// How often a configuration that should fail is run before its passing is believed.
const PATIENCE: usize = 6;

/// How many neighbours stand in for a hint that gives no answer.
const STAND_INS: usize = 4;
/// One draw in this many does not avoid the blind spots, which may be smaller than they seem.
const BLIND_DRAWS: u32 = 8;

impl Session<'_> {
    /// Runs the program until the guess has had all its checks and no lead is open.
    pub(crate) fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        self.open(rng)?;
        if self.history.runs().iter().all(|run| run.failed.is_none()) {
            return Ok(());
        }
        while !self.is_hopeless() {
            self.blind_spots.update(&self.history, self.vars, rng);
            let (batch, suggested) = self.next_batch(rng);
            if batch.is_empty() {
                if !self.refit(None, Effort::Thorough, rng) {
                    return Ok(());
                }
                continue;
            }
            let first = self.history.runs().len();
            self.run(batch)?;
            if self.history.runs()[first..].iter().any(Run::disagrees) {
                self.refit(suggested, Effort::Quick, rng);
            }
        }
        self.gave_up = true;
        Ok(())
    }

    /// Whether a good part of the budget has gone on following leads, and next to nothing is
    /// explained.
    fn is_hopeless(&self) -> bool {
        let runs = self.history.runs();
        let inquiring: Share = runs.iter().map(|run| run.check().is_none()).collect();
        runs.len() > self.settings.max_runs.max(Settings::default().max_runs) / 4
            && (inquiring.rate() > 0.5 || self.guess.formula.k() > 1)
            && self.guess.saving(&self.history) < MIN_SAVING
    }

    fn open(&mut self, rng: &mut Rng) -> Result<()> {
        let densities = [0, 100].into_iter().chain(MIXED.into_iter().cycle()).take(OPENING);
        let checks = densities.map(|density| Check { region: Region::Anywhere, density });
        let mut batch = self.unconfirmed(&self.settings.hints, &Purpose::Hint);
        batch.extend(checks.map(|check| self.draw(check, rng)));
        self.run(batch)?;
        // A hint without an answer may have neighbours with one.
        let unanswered =
            self.settings.hints.iter().filter(|hint| self.history.failures_at(hint).of == 0);
        let stand_ins = unanswered
            .flat_map(|hint| [hint; STAND_INS])
            .map(|hint| (hint.flipped([rng.random_range(0..self.vars)]), Purpose::Hint));
        self.run(stand_ins.collect())?;
        self.refit(None, Effort::Quick, rng);
        self.guess.fresh_from = self.history.runs().len();
        Ok(())
    }

    /// The next runs, and a formula that the next fit should try.
    fn next_batch(&mut self, rng: &mut Rng) -> (Batch, Option<KTerm>) {
        let noise = Noise::of(self.history.flakiness());
        let standing = self.history.runs().len() - self.guess.worded_at;
        let size = 1usize << standing.clamp(BATCH.0, BATCH.1).ilog2();

        let mut batch = self.unconfirmed(&self.settings.hints, &Purpose::Hint);
        batch.extend(self.refine_terms(size * 3 / 4, rng));
        let (near, suggested) =
            self.follow_leads((size * 7 / 8).saturating_sub(batch.len()), noise, rng);
        batch.extend(near);

        let (guess, history, vars) = (&self.guess, &self.history, self.vars);
        let due = Checklist { guess, history, noise, vars, checks: self.settings.checks }.due(rng);
        if due.is_empty() && batch.is_empty() {
            let ways = ways_to_fail(&guess.formula, history, vars);
            return (self.unconfirmed(&ways, &Purpose::Confirmation), None);
        }
        let room = size.saturating_sub(batch.len());
        batch.extend(due.into_iter().take(room).map(|check| self.draw(check, rng)));
        (batch, suggested)
    }

    /// Those of `points` that should fail, but have not done so yet.
    fn unconfirmed(&self, points: &[Point], purpose: &Purpose) -> Batch {
        let unconfirmed = points.iter().filter(|point| {
            let (failures, runs) =
                (self.history.failures_at(point), self.history.runs_at(point).count());
            let unanswered = runs - failures.of;
            failures.count == 0 && runs + 2 * unanswered < PATIENCE
        });
        unconfirmed.map(|point| (point.clone(), purpose.clone())).collect()
    }

    /// A configuration for `check`, which is new unless its region is used up.
    fn draw(&mut self, check: Check, rng: &mut Rng) -> (Point, Purpose) {
        let formula = &self.guess.formula;
        let mut point = check.draw(formula, self.vars, rng);
        let missed = !check.region.contains(&point, formula);
        let allowed = |point: &Point| missed || check.region.contains(point, formula);
        if !rng.random_ratio(1, BLIND_DRAWS) {
            self.blind_spots.avoid(&mut point, allowed, rng);
        }
        for _ in 0..TRIES {
            if self.history.claim(&point) {
                break;
            }
            let nudged = point.flipped([rng.random_range(0..self.vars)]);
            if allowed(&nudged) {
                point = nudged;
            }
        }
        (point, Purpose::Check(check))
    }

    /// Returns whether the guess changed.
    fn refit(&mut self, suggested: Option<KTerm>, effort: Effort, rng: &mut Rng) -> bool {
        let changed = self.guess.refit(&mut self.history, suggested, effort, rng);
        self.program.on_guess(&self.guess.formula);
        changed
    }
}
