//! The learner's loop: settle the known variables, sift, and only then look further.

use boolcore::Point;
use oracles::Result;
use tracing::debug;

use super::drawing::Scope;
use super::state::{Learner, Mode};
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// Works for about `turn` queries, and says whether it has done all that it can.
    pub(crate) fn improve(&mut self, turn: u64) -> Result<bool> {
        if self.asker.log.sheets.len() > 1 {
            self.state.foreign_rows += self.asker.log.len() - self.state.rows_seen;
        }
        let is_done = self.work(turn);
        self.state.rows_seen = self.asker.log.len();
        is_done
    }

    fn work(&mut self, turn: u64) -> Result<bool> {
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
    fn learn_from(&mut self, error: &Point) -> Result<()> {
        self.state.is_settled = false;
        let row = self.asker.log.row(error);
        *self.state.repairs.entry(row).or_default() += 1;
        self.repair(error)?;
        if TUNING.has_burst(self.state.sifted_size, self.hypothesis().size()) {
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
        let is_doubtful = self.state.lie_bound > 0 || self.sheet().is_noisy();
        let is_due =
            self.asker.log.queries >= self.state.pruned_at + TUNING.queries_between_prunings(size);
        if is_doubtful && is_due && self.prune(Scope::Inner)? {
            return Ok(None);
        }
        let words = TUNING.replay_words(size);
        let error = self.inner_error(words)?;
        if error.is_some() {
            return Ok(error);
        }
        self.state.sifted_size = self.state.sifted_size.min(size);
        if TUNING.has_grown(self.state.sifted_size, size) {
            self.sift();
        }
        if let Some(error) = self.logged_error(Scope::Outer, usize::MAX)? {
            return Ok(Some(error));
        }
        // The doubts are settled once errors have become rare, and again after the last tests.
        let first = TUNING.first_tests * self.parts();
        for tests in [first, self.final_tests().saturating_sub(first)] {
            let found = self.test(Scope::Outer, tests.saturating_sub(self.shared_tests()))?;
            if let Some((error, passed)) = found {
                let before = if tests == first { 0 } else { first };
                self.state.longest_wait = self.state.longest_wait.max(before + passed);
                return Ok(Some(error));
            }
            if tests > 0 {
                self.sift();
                let changed = self.prune(Scope::Outer)? || self.reinstate()?;
                if changed {
                    return Ok(None);
                }
            }
        }
        self.state.is_settled = true;
        Ok(None)
    }

    /// Tests for as long as errors have lately taken to show.
    fn inner_error(&mut self, words: usize) -> Result<Option<Point>> {
        if let Some(error) = self.logged_error(Scope::Inner, words)? {
            return Ok(Some(error));
        }
        let most = self.hypothesis().size() as f64 * TUNING.patience_per_node;
        let tests = TUNING.least_patience + self.state.patience.min(most) as usize;
        let found = self.test(Scope::Inner, tests)?;
        self.state.patience = match found {
            Some((_, passed)) => self.state.patience.max(TUNING.patience_per_wait * passed as f64),
            None => self.state.patience * TUNING.patience_memory,
        };
        Ok(found.map(|(error, _)| error))
    }

    /// The tests that the other outputs' queries stand in for. Such a query is not aimed at this
    /// diagram, so it takes a given path only by chance.
    fn shared_tests(&self) -> usize {
        self.state.foreign_rows.unbounded_shr(self.hypothesis().diagram.order().len() as u32)
    }

    /// The nodes and the variables, with some more for the search among the unknown ones.
    fn parts(&self) -> usize {
        let hypothesis = self.hypothesis();
        hypothesis.size()
            + hypothesis.diagram.order().len()
            + 4 * (hypothesis.vars().ilog2() as usize + 1)
    }

    /// The tests that end the search. They are more if errors have been hard to find.
    fn final_tests(&self) -> usize {
        let hypothesis = self.hypothesis();
        if self.state.mode == Mode::Taught {
            return 0;
        }
        let shares = hypothesis.diagram.shares()[hypothesis.root.index()];
        let needles =
            if shares[0].min(shares[1]) < TUNING.needle_share { TUNING.needle_tests } else { 0 };
        (TUNING.final_tests * self.parts() + TUNING.final_tests_per_wait * self.state.longest_wait)
            .max(needles)
    }

    /// Improves the order, as far as the queries so far pay for the time.
    fn sift(&mut self) {
        let state = &mut *self.state;
        let earned =
            TUNING.sifting_allowed(self.asker.log.queries) / self.asker.log.sheets.len() as u64;
        let allowed = earned.saturating_sub(state.sifting_work);
        state.sifting_work += state.hypothesis.reorder(allowed, &mut state.rng, self.asker.control);
        if state.hypothesis.size() > state.largest_size {
            state.largest_size = state.hypothesis.size();
            state.repairs.clear();
        }
        state.sifted_size = state.hypothesis.size();
    }
}
