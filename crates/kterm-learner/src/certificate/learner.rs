//! The search as a learner from POS and NEG.

use boolcore::{Bits, Columns, KTerm};
use oracles::{ExampleOracle, Outcome, PacLearner, PacProblem, Result, Rng, Status, StopReason};
use rand::RngExt;
use serde::Deserialize;
use tracing::debug;

use super::certify;
use crate::fresh_test::FreshTest;
use crate::sakai::Learn;
use crate::search::{self, Options, Sample};

/// The work that a round may do for each bit of its sample. A sample that is too small cannot be
/// fitted at any cost, so most of the budget must be left for the later rounds.
const WORK_PER_BIT: u64 = 2000;

/// The search under [`certify`], and [LEARN](Learn) when the search's budget ends. Its fields are
/// the `params` of the learner `search` in a spec.
///
/// Each of the two has the risk δ/2, so a formula with an error of ε or more on a class is
/// certified with probability below δ. Its metrics are those of [`certify`], the search's `work`,
/// and `fallback`, which is 1 if LEARN ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CertifiedSearch {
    /// The search's work in all rounds together, in the units of [`Options::budget`].
    pub budget: u64,
    /// LEARN's [budget](Learn::budget). LEARN does not start at a size that is hopeless within it.
    pub fallback_budget: u64,
}

impl Default for CertifiedSearch {
    fn default() -> Self {
        Self { budget: Options::default().budget, fallback_budget: Learn::default().budget }
    }
}

impl PacLearner for CertifiedSearch {
    fn check(&self, problem: &PacProblem) -> Result<()> {
        FreshTest::check(problem)
    }

    fn learn(
        &self,
        problem: &PacProblem,
        examples: &mut dyn ExampleOracle,
        rng: &mut Rng,
    ) -> Result<Outcome<KTerm>> {
        let mut work = 0;
        let fit = |columns: &Columns, labels: &Bits| {
            let left = self.budget.checked_sub(work).filter(|&left| left > 0)?;
            let bits = (columns.rows() * columns.vars().next_multiple_of(64)) as u64;
            let options = Options {
                max_terms: problem.k(),
                max_term_len: problem.vars(),
                budget: left.min(WORK_PER_BIT * bits),
                seed: rng.random(),
                ..Options::default()
            };
            let found = search::fit(&Sample::new(columns, labels), &options);
            work += found.work;
            Some(found.formula)
        };
        let mut outcome = certify(problem, examples, fit)?;
        if outcome.stop == StopReason::GaveUp && work >= self.budget {
            outcome.stop = StopReason::Budget;
        }

        let learn = Learn { budget: self.fallback_budget, ..Learn::default() };
        let halved =
            PacProblem::new(problem.vars(), problem.k(), problem.epsilon(), problem.delta() / 2.0)?;
        let halved = halved.with_smoothness(problem.p())?;
        let falls_back = matches!(outcome.stop, StopReason::Budget | StopReason::GaveUp)
            && learn.check(&halved).inspect_err(|refusal| debug!("no fallback: {refusal}")).is_ok();
        if falls_back {
            let mut fallback = learn.learn(&halved, examples, rng)?;
            if fallback.status == Status::Certified {
                fallback.metrics = outcome.metrics;
                outcome = fallback;
            }
        }
        Ok(outcome.with_metric("work", work as f64).with_metric("fallback", f64::from(falls_back)))
    }
}
