//! Equivalence queries, simulated by random membership queries.

use boolcore::{Formula, Point};

use crate::problem::{require_open_unit, require_vars, require_within};
use crate::{Answer, EquivalenceOracle, Error, MembershipOracle, Result, Rng, Status};

/// A batch is at most this share of the points before it, which bounds the queries that are asked
/// after the first counterexample.
const BATCH_ONE_IN: u64 = 4;
const LARGEST_BATCH: u64 = 1024;

/// A test gives up after this many times its size in "don't know".
const UNANSWERED_PER_POINT: u64 = 100;

/// A teacher made of a membership oracle alone. It says "yes" to a formula that agrees with the
/// oracle on enough fresh random points, and such a formula is [certified](Status::Certified).
///
/// Test i has the risk δ/(i(i+1)), and those add up to δ. So however many formulas are proposed,
/// the chance that one with an error of ε or more is accepted stays below δ.
///
/// The error is that against the oracle's answers, among the points that it does answer. Learners
/// take a counterexample for the truth, so put a [cache](super::Cached) around an oracle that may
/// change its mind. Its lies become exceptions of the target. For a box with noise or lies, use
/// [`infer`](crate::blackbox::infer).
pub struct SampledEquivalence<T> {
    oracle: T,
    vars: usize,
    epsilon: f64,
    delta: f64,
    draw: Box<dyn FnMut(&mut Rng) -> Point + Send>,
    rng: Rng,
    tests: u64,
}

impl<T> SampledEquivalence<T> {
    /// Tests on uniform points of `vars` variables.
    pub fn new(oracle: T, vars: usize, epsilon: f64, delta: f64, rng: Rng) -> Result<Self> {
        require_vars(vars)?;
        require_open_unit("epsilon", epsilon)?;
        require_open_unit("delta", delta)?;
        let draw = Box::new(move |rng: &mut Rng| Point::random(vars, rng));
        Ok(Self { oracle, vars, epsilon, delta, draw, rng, tests: 0 })
    }

    /// The same teacher, which measures the error under the distribution of `draw`.
    pub fn drawing(self, draw: impl FnMut(&mut Rng) -> Point + Send + 'static) -> Self {
        Self { draw: Box::new(draw), ..self }
    }

    /// The answers that the next formula must agree with.
    fn next_sample_size(&self) -> u64 {
        let i = (self.tests + 1) as f64;
        let risk = self.delta / (i * (i + 1.0));
        (risk.ln() / (-self.epsilon).ln_1p()).ceil() as u64
    }

    /// The oracle inside.
    pub fn inner(&self) -> &T {
        &self.oracle
    }

    fn draw_point(&mut self) -> Result<Point> {
        let point = (self.draw)(&mut self.rng);
        let (bits, vars) = (point.len(), self.vars);
        let misfit = || Error::Invalid(format!("a drawn point has {bits} bits, not {vars}"));
        (bits == vars).then_some(point).ok_or_else(misfit)
    }
}

/// The size of the next batch of a test that has drawn so many points.
pub(crate) fn batch_after(drawn: u64) -> u64 {
    (drawn / BATCH_ONE_IN).clamp(1, LARGEST_BATCH)
}

impl<T: MembershipOracle> MembershipOracle for SampledEquivalence<T> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.oracle.membership(point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.oracle.membership_batch(points, answers)
    }
}

impl<T: MembershipOracle> EquivalenceOracle for SampledEquivalence<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        require_within(hypothesis, self.vars)?;
        let needed = self.next_sample_size();
        self.tests += 1;
        let (mut agreed, mut drawn) = (0, 0);
        while agreed < needed {
            if (drawn - agreed) / UNANSWERED_PER_POINT > needed {
                return Err(Error::GaveUp);
            }
            let count = batch_after(drawn).min(needed - agreed);
            let points = (0..count).map(|_| self.draw_point()).collect::<Result<Vec<_>>>()?;
            let mut answers = Vec::new();
            self.oracle.membership_batch(&points, &mut answers)?;
            drawn += count;
            for (point, answer) in points.into_iter().zip(answers) {
                let Some(value) = answer.value() else { continue };
                if value != hypothesis.eval(&point) {
                    return Ok(Some(point));
                }
                agreed += 1;
            }
        }
        Ok(None)
    }

    fn status_of_yes(&self) -> Status {
        Status::Certified
    }
}
