//! Equivalence queries, simulated by random membership queries.

use boolcore::{Formula, Point};
use rustc_hash::FxHashSet;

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
/// change its mind. Its lies become exceptions of the target, unless the test
/// [allows for them](Self::through_lies).
pub struct SampledEquivalence<T> {
    oracle: T,
    vars: usize,
    epsilon: f64,
    delta: f64,
    draw: Box<dyn FnMut(&mut Rng) -> Point + Send>,
    rng: Rng,
    tests: u64,
    examples: Vec<Point>,
    lie_bound: usize,
}

impl<T> SampledEquivalence<T> {
    /// Tests on uniform points of `vars` variables.
    pub fn new(oracle: T, vars: usize, epsilon: f64, delta: f64, rng: Rng) -> Result<Self> {
        require_vars(vars)?;
        require_open_unit("epsilon", epsilon)?;
        require_open_unit("delta", delta)?;
        let draw = Box::new(move |rng: &mut Rng| Point::random(vars, rng));
        Ok(Self {
            oracle,
            vars,
            epsilon,
            delta,
            draw,
            rng,
            tests: 0,
            examples: Vec::new(),
            lie_bound: 0,
        })
    }

    /// The same teacher, which measures the error under the distribution of `draw`.
    pub fn drawing(self, draw: impl FnMut(&mut Rng) -> Point + Send + 'static) -> Self {
        Self { draw: Box::new(draw), ..self }
    }

    /// The same teacher, which first tries each formula on `examples`. It takes the oracle's
    /// answers about those for the truth.
    pub fn starting_from(self, examples: Vec<Point>) -> Self {
        Self { examples, ..self }
    }

    /// The same teacher of uniform points, for an oracle that lies about at most `bound` of them. A
    /// formula may disagree with so many answers, and the test grows so that lies cannot cover an
    /// error of ε.
    pub fn through_lies(self, bound: usize) -> Result<Self> {
        let this = Self { lie_bound: bound, ..self };
        if this.share_of_new_errors() > 0.0 {
            return Ok(this);
        }
        let Self { vars, epsilon, .. } = this;
        Err(Error::Invalid(format!(
            "with {vars} variables, sampling cannot tell a lie bound of {bound} from an error of \
             {epsilon}; lower the bound or raise epsilon"
        )))
    }

    /// A formula that passes is wrong at no more than 2ℓ of the points drawn: ℓ that the oracle
    /// showed, and ℓ that it covered. One with an error of ε is wrong on this share besides.
    fn share_of_new_errors(&self) -> f64 {
        self.epsilon - 2.0 * self.lie_bound as f64 * (-(self.vars as f64)).exp2()
    }

    /// The answers that the next formula must agree with.
    pub fn next_sample_size(&self) -> u64 {
        let i = (self.tests + 1) as f64;
        let risk = self.delta / (i * (i + 1.0));
        sample_size(self.share_of_new_errors(), risk, self.lie_bound.saturating_mul(2))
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

/// The draws after which an event of this `chance` has come more than `times` times, except with
/// probability `risk`.
pub(crate) fn sample_size(chance: f64, risk: f64, times: usize) -> u64 {
    let (nats, times) = (-risk.ln(), times as f64);
    let draws = match times {
        0.0 => nats / -(-chance).ln_1p(),
        // Chernoff's bound on the lower tail, solved for the mean.
        _ => (times + nats + (nats * nats + 2.0 * times * nats).sqrt()) / chance,
    };
    draws.ceil() as u64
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
        let mut labels = Vec::new();
        if !self.examples.is_empty() {
            self.oracle.membership_batch(&self.examples, &mut labels)?;
        }
        let is_wrong = |point, answer: Answer| answer.value() == Some(!hypothesis.eval(point));
        if let Some((point, _)) = self.examples.iter().zip(labels).find(|&(p, a)| is_wrong(p, a)) {
            return Ok(Some(point.clone()));
        }
        let needed = self.next_sample_size();
        let mut excused = FxHashSet::default();
        self.tests += 1;
        let (mut agreed, mut drawn) = (0, 0);
        while agreed < needed {
            if (drawn - agreed) / UNANSWERED_PER_POINT > needed {
                return Err(Error::GaveUp);
            }
            let count = (drawn / BATCH_ONE_IN).clamp(1, LARGEST_BATCH).min(needed - agreed);
            let points = (0..count).map(|_| self.draw_point()).collect::<Result<Vec<_>>>()?;
            let mut answers = Vec::new();
            self.oracle.membership_batch(&points, &mut answers)?;
            drawn += count;
            for (point, answer) in points.into_iter().zip(answers) {
                let Some(value) = answer.value() else { continue };
                if value != hypothesis.eval(&point)
                    && excused.insert(point.fingerprint())
                    && excused.len() > self.lie_bound
                {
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
