//! The uniform points of a run's samples, and the box's first answers there.

use boolcore::{Formula, Point};
use rustc_hash::FxHashMap;

use super::certificate::Sample;
use crate::decorators::batch_after;
use crate::inference::{Obstacle, Settings};
use crate::{Answer, MembershipOracle, Result, stream};

/// The uniform point that has this `number` in a run. No learner may look at it before its test.
pub fn draw(settings: &Settings, number: u64) -> Point {
    let rng = &mut stream(settings.seed, &["infer", "certificate", &number.to_string()]);
    Point::random(settings.vars, rng)
}

/// Where a sample has stopped.
pub(super) enum Verdict {
    Passed,
    FailsAt(Point),
    Blocked(Obstacle),
}

/// One reply for each draw, which serves all outputs.
pub(super) struct Draws<'a> {
    settings: &'a Settings,
    replies: FxHashMap<u64, Vec<Answer>>,
    /// No draw from this one on has been asked about.
    end: u64,
}

impl<'a> Draws<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self { settings, replies: FxHashMap::default(), end: 0 }
    }

    /// The first of the draws that the box has never seen.
    pub(super) fn unseen(&self) -> u64 {
        self.end
    }

    /// Goes on with the `sample` that tests `formula` as one `output` of the box.
    pub(super) fn test(
        &mut self,
        sample: &mut Sample,
        formula: &Formula,
        output: usize,
        oracle: &mut dyn MembershipOracle<Vec<Answer>>,
    ) -> Result<Verdict> {
        loop {
            let missing = match sample.missing() {
                Ok(0) => return Ok(Verdict::Passed),
                Ok(missing) => missing,
                Err(obstacle) => return Ok(Verdict::Blocked(obstacle)),
            };
            let drawn = sample.test().draws;
            let next = drawn.end;
            if !self.replies.contains_key(&next) {
                let batch = next..next + batch_after(next - drawn.start).min(missing);
                self.ask(
                    batch.filter(|number| !self.replies.contains_key(number)).collect(),
                    oracle,
                )?;
            }
            let point = draw(self.settings, next);
            let ask_again = || Ok(oracle.membership(&point)?[output]);
            if sample.fails(&point, formula.eval(&point), self.replies[&next][output], ask_again)? {
                return Ok(Verdict::FailsAt(point));
            }
        }
    }

    fn ask(
        &mut self,
        numbers: Vec<u64>,
        oracle: &mut dyn MembershipOracle<Vec<Answer>>,
    ) -> Result<()> {
        let points = Vec::from_iter(numbers.iter().map(|&number| draw(self.settings, number)));
        self.end = numbers.iter().fold(self.end, |end, number| end.max(number + 1));
        let mut replies = Vec::new();
        oracle.membership_batch(&points, &mut replies)?;
        self.replies.extend(numbers.into_iter().zip(replies));
        Ok(())
    }
}
