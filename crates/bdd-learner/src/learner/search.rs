//! The learner's loop: settle the known variables, sift, and only then look further.

use boolcore::Point;
use oracles::Result;
use tracing::debug;

use super::state::{Learner, Mode};
use super::testing::Scope;
use crate::tuning::TUNING;

/// The errors around which tests are drawn.
const ERRORS_KEPT: usize = 8;

impl Learner<'_, '_> {
    /// Works for about `turn` queries, and says whether it has done all that it can.
    pub(crate) fn improve(&mut self, turn: u64) -> Result<bool> {
        let until = self.asker.log.queries.saturating_add(turn);
        while self.asker.log.queries < until {
            self.asker.control.check()?;
            if self.state.is_stuck() {
                return Ok(true);
            }
            let before = self.asker.log.queries;
            match self.next_error()? {
                Some(error) => self.learn_from(&error)?,
                None if self.state.is_settled => return Ok(true),
                None => {}
            }
            let is_idle = self.asker.log.queries == before;
            self.state.idle_repairs = if is_idle { self.state.idle_repairs + 1 } else { 0 };
        }
        Ok(false)
    }

    /// Repairs the hypothesis, which is wrong at `error`.
    pub(crate) fn learn_from(&mut self, error: &Point) -> Result<()> {
        self.state.is_settled = false;
        self.state.errors.truncate(ERRORS_KEPT - 1);
        self.state.errors.push_front(error.clone());
        self.repair(error)?;
        self.state.unsifted.extend(&self.state.touched);
        if self.hypothesis().size() as f64 > self.state.sifted_size as f64 * 1.5 + 16. {
            self.sift();
        }
        let (output, vars) = (self.state.output + 1, self.hypothesis().diagram.order().len());
        debug!("output {output} has {} nodes over {vars} variables", self.hypothesis().size());
        Ok(())
    }

    /// The cheapest error to find. Without one, the hypothesis is settled or has been simplified.
    fn next_error(&mut self) -> Result<Option<Point>> {
        if self.state.is_settled {
            return self.logged_error(Scope::Outer, usize::MAX);
        }
        let size = self.hypothesis().size();
        if self.asker.log.queries >= self.state.pruned_at + size as u64 + 16 && self.prune(false)? {
            return Ok(None);
        }
        let words = TUNING.replay_work / (size + 1) + 1;
        let error = self.inner_error(words)?;
        if error.is_some() {
            return Ok(error);
        }
        self.state.sifted_size = self.state.sifted_size.min(size);
        if size as f64 > self.state.sifted_size as f64 * 1.05 {
            self.sift();
        }
        let error = self.outer_error()?;
        if error.is_some() {
            return Ok(error);
        }
        self.polish();
        self.state.is_settled = !self.prune(true)? && !self.reinstate()?;
        Ok(None)
    }

    /// Tests for as long as errors have lately taken to show.
    fn inner_error(&mut self, words: usize) -> Result<Option<Point>> {
        if let Some(error) = self.logged_error(Scope::Inner, words)? {
            return Ok(Some(error));
        }
        let most = self.hypothesis().size() as f64;
        let tests = TUNING.least_patience + self.state.patience.min(most) as usize;
        let found = self.test(Scope::Inner, tests)?;
        self.state.patience = match found {
            Some((_, passed)) => self.state.patience.max(4.0 * passed as f64),
            None => self.state.patience * 0.9,
        };
        Ok(found.map(|(error, _)| error))
    }

    fn outer_error(&mut self) -> Result<Option<Point>> {
        if let Some(error) = self.logged_error(Scope::Outer, usize::MAX)? {
            return Ok(Some(error));
        }
        let Some((error, passed)) = self.test(Scope::Outer, self.final_tests())? else {
            return Ok(None);
        };
        self.state.longest_wait = self.state.longest_wait.max(passed);
        Ok(Some(error))
    }

    /// The tests that end the search. They are more if errors have been hard to find.
    fn final_tests(&self) -> usize {
        let hypothesis = self.hypothesis();
        let parts = hypothesis.size()
            + hypothesis.diagram.order().len()
            + 4 * hypothesis.vars().ilog2() as usize
            + 1;
        if self.state.mode == Mode::Taught {
            return TUNING.tests_before_asking * parts;
        }
        let shares = hypothesis.diagram.shares()[hypothesis.root.index()];
        let needles = if shares[0].min(shares[1]) < 1e-9 { TUNING.needle_tests } else { 0 };
        (TUNING.final_tests * parts + 6 * self.state.longest_wait).max(needles)
    }

    /// Sifts the variables that repairs have touched, as far as the queries so far pay for it.
    fn sift(&mut self) {
        let state = &mut *self.state;
        let mut vars = std::mem::take(&mut state.unsifted);
        vars.sort_unstable();
        vars.dedup();
        let earned = (self.asker.log.queries + 1000) * TUNING.sifting_per_query;
        state.sifting_work +=
            state.hypothesis.sift(&vars, 3, earned.saturating_sub(state.sifting_work));
        state.sifted_size = state.hypothesis.size();
    }

    /// Sifts every variable.
    fn polish(&mut self) {
        self.state.unsifted = self.hypothesis().diagram.order().to_vec();
        self.sift();
    }
}
