//! Looks for a point at which the hypothesis is wrong, in the log and by new queries.

use boolcore::Point;
use oracles::Result;

use super::drawing::{Scope, TestDrawer};
use super::replay::{Traffic, wrong_rows};
use super::state::{Learner, Mode};
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// An error among the answers in the last `words` words of the log.
    pub(super) fn logged_error(&mut self, scope: Scope, words: usize) -> Result<Option<Point>> {
        // A point that proves to be no error is no longer believed to be one, so this ends.
        loop {
            let (hypothesis, log) = (self.hypothesis(), &*self.asker.log);
            let wrong = wrong_rows(hypothesis, log, self.sheet(), words)
                .filter(|&row| !self.state.is_set_aside(row))
                .map(|row| log.point(row))
                .find(|point| scope == Scope::Outer || hypothesis.is_inner(point));
            let Some(point) = wrong.cloned() else { return Ok(None) };
            if self.is_error(&point, false)? {
                return Ok(Some(point));
            }
        }
    }

    /// An error among at most `tests` new points, and the number of those before it.
    pub(super) fn test(&mut self, scope: Scope, tests: usize) -> Result<Option<(Point, usize)>> {
        if let Some(rest) = self.last_points(tests) {
            self.asker.ask(&rest)?;
            return Ok(self.logged_error(scope, usize::MAX)?.map(|point| (point, 0)));
        }
        if tests == 0 {
            return Ok(None);
        }
        let words = TUNING.replay_words(self.hypothesis().size());
        let drawer = TestDrawer::new(
            self.hypothesis(),
            Traffic::new(self.hypothesis(), self.asker.log, self.sheet(), words),
            scope,
        );
        // A lone answer under noise may hide an error, so a point that comes up again is asked again.
        let lead = self.asker.lead(self.state.output, TUNING.answer_risk);
        // Where there are few points, most draws are in the log already.
        let mut draws_left = tests * TUNING.draws_per_test[scope as usize];
        let mut passed = 0;
        while passed < tests && draws_left > 0 {
            let count =
                (TUNING.batch_after(passed as u64) as usize).min(tests - passed).min(draws_left);
            draws_left -= count;
            let state = &mut *self.state;
            let draw = |_| {
                drawer.draw(
                    &state.hypothesis,
                    &state.leads,
                    &state.recipes[scope as usize],
                    self.asker.log,
                    &mut state.rng,
                )
            };
            let (points, recipes): (Vec<_>, Vec<_>) = (0..count).map(draw).unzip();
            let asked = self.asker.ask_unsure(&points, self.state.output, lead)?;
            for (point, recipe) in points.into_iter().zip(recipes) {
                let is_error = self.is_error(&point, passed >= TUNING.rare_after)?;
                self.state.recipes[scope as usize].record(recipe, is_error);
                if is_error {
                    return Ok(Some((point, passed)));
                }
            }
            passed += asked;
        }
        Ok(None)
    }

    /// All the points that are not in the log, if there are at most `most`. Drawing would seldom
    /// hit them. Under noise the other points are still worth asking about.
    fn last_points(&self, most: usize) -> Option<Vec<Point>> {
        let (vars, log) = (self.hypothesis().vars(), &*self.asker.log);
        let left = 1usize.checked_shl(vars as u32)? - log.len();
        let rest =
            || Point::all(vars).filter(|point| log.find(point).is_none()).take(left).collect();
        (left <= most && !self.sheet().is_noisy()).then(rest)
    }

    /// Whether the hypothesis is wrong at `point`, and this is neither noise nor a likely lie.
    fn is_error(&mut self, point: &Point, is_rare: bool) -> Result<bool> {
        let guess = self.hypothesis().eval(point);
        if !self.refutes(point, guess, TUNING.verdict_risk)? {
            return Ok(false);
        }
        // Noise shows first among the surprises.
        self.state.surprises += 1;
        let is_repeated = is_rare || self.state.surprises <= TUNING.surprises_repeated;
        let lead = if self.state.mode == Mode::Alone && is_repeated { 2 } else { 1 };
        let row = self.asker.vote(point, self.state.output, lead)?;
        Ok(self.refutes(point, guess, TUNING.verdict_risk)?
            && !self.state.is_set_aside(row)
            && !self.is_lie(point)?)
    }
}
