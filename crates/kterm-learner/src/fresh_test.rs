//! The sequential test of one hypothesis on fresh examples.

use boolcore::{Columns, KTerm, Point};
use oracles::{Error, ExampleOracle, PacProblem, Result};
use tracing::debug;

/// Guesses at the hypothesis's error, as shares of ε, each with the stake that it gets. The stakes
/// add up to 1. The last guess is the most that LEARN allows itself.
const BETS: [(f64, f64); 4] = [(0.0, 0.4), (0.15, 0.3), (0.4, 0.2), (0.75, 0.1)];
/// The fewest and the most examples drawn between two looks at the evidence.
const BATCH: (u64, u64) = (16, 1 << 14);
/// The most bits in the examples of one class that are held at once: 64 MB, in a few copies.
pub(crate) const MAX_SAMPLE_BITS: usize = 1 << 29;

/// A test that a hypothesis with an error of ε or more on a class passes with probability at most
/// `risk`, under any distribution.
///
/// It draws examples until the [evidence](Self::evidence) of both classes reaches 1/`risk`. On a
/// class with error ε or more, the evidence starts at 1 and does not grow in expectation, so by
/// Ville's inequality it ever gets that far with probability at most `risk`. The last two fields
/// only decide when to give up, and the bound holds whatever they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreshTest {
    /// n, which each example is checked against.
    pub vars: usize,
    /// ε, above 0 and below 1.
    pub epsilon: f64,
    /// The probability allowed of passing a bad hypothesis.
    pub risk: f64,
    /// It gives up when a class's evidence falls below this.
    pub least_evidence: f64,
    /// It gives up when it has drawn this many examples of a class.
    pub most_examples: u64,
}

impl FreshTest {
    /// The test with risk δ that all but never gives up on an error of 3ε/4 or less.
    pub fn patient(problem: &PacProblem) -> Self {
        let (vars, epsilon, risk) = (problem.vars(), problem.epsilon(), problem.delta());
        // At 3ε/4, the evidence takes about 30/ε examples to grow by a factor e.
        let most_examples = (100.0 * (20.0 - risk.ln()) / epsilon) as u64;
        Self { vars, epsilon, risk, least_evidence: 1e-7, most_examples }
    }

    /// Refuses an ε so small that its examples do not fit in memory.
    pub(crate) fn check(problem: &PacProblem) -> Result<()> {
        let first_test = Self { risk: problem.delta() / 4.0, ..Self::patient(problem) };
        let examples = first_test.examples_needed(0) as f64;
        if examples * row_bits(problem.vars()) as f64 <= MAX_SAMPLE_BITS as f64 {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "epsilon = {:e} is too small: a certificate needs {examples:.1e} examples of {} variables, \
             and they do not fit in {} MB",
            problem.epsilon(),
            problem.vars(),
            MAX_SAMPLE_BITS >> 23
        )))
    }

    /// How much likelier `errors` among `examples` are under a mixture of errors below ε than
    /// under ε itself.
    pub fn evidence(&self, examples: u64, errors: u64) -> f64 {
        let ratio = |&(share, stake): &(f64, f64)| {
            let if_right = (-share * self.epsilon).ln_1p() - (-self.epsilon).ln_1p();
            let of_errors = if errors == 0 { 0.0 } else { errors as f64 * share.ln() };
            stake * (of_errors + (examples - errors) as f64 * if_right).exp()
        };
        BETS.iter().map(ratio).sum()
    }

    /// The fewest examples of a class that pass with this many errors among them.
    pub fn examples_needed(&self, errors: u64) -> u64 {
        let (mut low, mut high) = (errors, u64::MAX);
        while low < high {
            let middle = low.midpoint(high);
            if self.evidence(middle, errors) * self.risk >= 1.0 {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }

    /// Whether `hypothesis`, which must be chosen before the call, passes.
    pub fn run(&self, hypothesis: &KTerm, examples: &mut dyn ExampleOracle) -> Result<bool> {
        self.run_keeping(hypothesis, examples, |_, _| ())
    }

    /// The same, handing each batch and its label to `keep`.
    pub(crate) fn run_keeping(
        &self,
        hypothesis: &KTerm,
        examples: &mut dyn ExampleOracle,
        mut keep: impl FnMut(bool, &Columns),
    ) -> Result<bool> {
        let (mut drawn, mut errors) = ([0; 2], [0; 2]);
        let passed = loop {
            let missing = [0, 1].map(|z| self.examples_needed(errors[z]).saturating_sub(drawn[z]));
            // The classes take turns, so that a bad one is met early.
            let Some(z) = (0..2).filter(|&z| missing[z] > 0).min_by_key(|&z| drawn[z]) else {
                break true;
            };
            if drawn[z] >= self.most_examples {
                break false;
            }
            let count = (drawn[z] / 2).clamp(BATCH.0, BATCH.1).min(missing[z]);
            let batch = draw(examples, z == 1, count as usize, self.vars)?;
            let affirmed = hypothesis.eval_columns(&batch).count_ones() as u64;
            drawn[z] += count;
            errors[z] += if z == 1 { count - affirmed } else { affirmed };
            keep(z == 1, &batch);
            if self.evidence(drawn[z], errors[z]) < self.least_evidence {
                break false;
            }
        };
        debug!("fresh test: {errors:?} errors in {drawn:?} (NEG, POS), passed: {passed}");
        Ok(passed)
    }
}

/// The bits that one point takes in a list.
pub(crate) fn row_bits(vars: usize) -> usize {
    vars + 8 * size_of::<Point>()
}

/// Draws a batch, and holds the oracle to its size.
pub(crate) fn draw(
    examples: &mut dyn ExampleOracle,
    label: bool,
    count: usize,
    vars: usize,
) -> Result<Columns> {
    let batch = examples.columns(label, count)?;
    if (batch.rows(), batch.vars()) == (count, vars) {
        return Ok(batch);
    }
    Err(Error::Oracle(format!(
        "the oracle gave {} examples of {} bits, not {count} of {vars}",
        batch.rows(),
        batch.vars()
    )))
}
