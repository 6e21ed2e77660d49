//! Fit, test, and grow the sample.

use boolcore::{Bits, Columns, KTerm, Point};
use oracles::{Error, ExampleOracle, Outcome, PacProblem, Result, Status, StopReason};
use tracing::debug;

use crate::fresh_test::{FreshTest, MAX_SAMPLE_BITS, draw, row_bits};

// These trade examples for time. The certificate holds whatever they are.

/// The first sample of each class has an example for each bit that names k terms of this length.
const USUAL_TERM_LEN: f64 = 3.0;
/// Each sample is at least this many times the one before.
const GROWTH: f64 = 1.5;
/// A formula that errs on more than this share of ε on its own sample is not worth a test.
const WORTH_A_TEST: f64 = 0.25;
/// A test ends below this evidence, since a better fit is then nearer than a pass.
const LEAST_EVIDENCE: f64 = 0.2;
/// It also ends when it is longer than the sample, and this many times a flawless formula's test.
const PATIENCE: u64 = 3;

/// Certifies the formulas of any way to fit a table, with risk δ/2 in all.
///
/// `fit` gets a growing sample and its labels, and returns a formula, or nothing when it has no
/// more to offer. The i-th formula that is tested gets the risk δ/(2i(i+1)), and the examples of a
/// failed test join the sample. If none passes, the one that fitted best is
/// [incomplete](Status::Incomplete). The metrics are `rounds`, `tests` and `fitted_examples`.
pub fn certify(
    problem: &PacProblem,
    examples: &mut dyn ExampleOracle,
    fit: impl FnMut(&Columns, &Bits) -> Option<KTerm>,
) -> Result<Outcome<KTerm>> {
    FreshTest::check(problem)?;
    let mut rounds = Rounds {
        problem,
        sample: Default::default(),
        best: KTerm::constant(false),
        count: 0,
        tests: 0,
        fitted_examples: 0,
    };
    let outcome = match rounds.run(examples, fit) {
        Ok(Some(formula)) => Outcome::new(formula, Status::Certified),
        Err(Error::EmptyClass { label }) => {
            Outcome::new(KTerm::constant(!label), Status::Certified)
        }
        Ok(None) => Outcome::stopped(rounds.best, StopReason::GaveUp),
        Err(error) => Outcome::stopped(rounds.best, error.into_stop_reason()?),
    };
    Ok(outcome
        .with_metric("rounds", f64::from(rounds.count))
        .with_metric("tests", f64::from(rounds.tests))
        .with_metric("fitted_examples", rounds.fitted_examples as f64))
}

struct Rounds<'a> {
    problem: &'a PacProblem,
    /// Every example so far: the negative ones, then the positive.
    sample: [Vec<Point>; 2],
    best: KTerm,
    count: u32,
    tests: u32,
    fitted_examples: usize,
}

impl Rounds<'_> {
    fn run(
        &mut self,
        examples: &mut dyn ExampleOracle,
        mut fit: impl FnMut(&Columns, &Bits) -> Option<KTerm>,
    ) -> Result<Option<KTerm>> {
        let (vars, epsilon) = (self.problem.vars(), self.problem.epsilon());
        let first = USUAL_TERM_LEN * self.problem.k().min(vars) as f64 * (2.0 * vars as f64).log2();
        let most = MAX_SAMPLE_BITS / row_bits(vars);
        let mut size = (first.ceil() as usize).min(most);
        while size <= most {
            let (columns, labels) = self.grow(examples, size)?;
            let Some(formula) = fit(&columns, &labels) else { break };
            self.count += 1;
            self.fitted_examples = labels.len();

            let error = worst_error(&formula, &columns, &labels);
            debug!("round {}: error {error:.4} on {} examples", self.count, labels.len());
            if error <= worst_error(&self.best, &columns, &labels) {
                self.best = formula.clone();
            }
            if error <= WORTH_A_TEST * epsilon && self.test(&formula, examples, size)? {
                return Ok(Some(formula));
            }
            let held = self.sample[0].len().max(self.sample[1].len());
            size = held.max((GROWTH * size as f64).ceil() as usize);
        }
        Ok(None)
    }

    /// The sample, with `size` examples of each class in turn.
    fn grow(&mut self, examples: &mut dyn ExampleOracle, size: usize) -> Result<(Columns, Bits)> {
        let vars = self.problem.vars();
        for (label, points) in [false, true].into_iter().zip(&mut self.sample) {
            if points.len() < size {
                points.extend(draw(examples, label, size - points.len(), vars)?.to_points());
            }
        }
        let pairs = self.sample[0].iter().zip(&self.sample[1]);
        let rows =
            Vec::from_iter(pairs.flat_map(|(negative, positive)| [negative, positive]).cloned());
        Ok((Columns::from_points(&rows, vars), (0..rows.len()).map(|row| row % 2 == 1).collect()))
    }

    fn test(
        &mut self,
        formula: &KTerm,
        examples: &mut dyn ExampleOracle,
        size: usize,
    ) -> Result<bool> {
        self.tests += 1;
        let i = f64::from(self.tests);
        let mut test = FreshTest {
            risk: self.problem.delta() / (2.0 * i * (i + 1.0)),
            least_evidence: LEAST_EVIDENCE,
            ..FreshTest::patient(self.problem)
        };
        test.most_examples = (size as u64).max(test.examples_needed(0).saturating_mul(PATIENCE));
        let keep =
            |label, batch: &Columns| self.sample[usize::from(label)].extend(batch.to_points());
        test.run_keeping(formula, examples, keep)
    }
}

/// The larger of the two classes' errors on a sample that has as many of each.
fn worst_error(formula: &KTerm, columns: &Columns, labels: &Bits) -> f64 {
    let mut wrong = formula.eval_columns(columns);
    wrong ^= labels;
    let errors = wrong.count_ones();
    wrong &= labels;
    let denied = wrong.count_ones();
    denied.max(errors - denied) as f64 / (labels.len() / 2) as f64
}
