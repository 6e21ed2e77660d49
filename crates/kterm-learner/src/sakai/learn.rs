//! Algorithm LEARN (Figure 1), from oracles or from a table.

use boolcore::{Bits, Columns, KTerm};
use oracles::{
    Control, Error, ExampleOracle, Outcome, PacLearner, PacProblem, Result, Rng, Status, StopReason,
};
use serde::Deserialize;
use tracing::debug;

use super::hypotheses::require_few_terms;
use super::work::Estimate;
use super::{Candidates, Samples, Work, lemma_7_log10};
use crate::fresh_test::FreshTest;

/// The largest m. Up to here an `f64` holds every count exactly.
const MAX_M: f64 = (1u64 << 53) as f64;

/// Algorithm LEARN. Its fields are the `params` of the learner `sakai` in a spec.
///
/// Its metrics are `m`, `u_terms` (|U|), `u_hat_terms` (|Û|), `tuples` and `work`, and beside them
/// Lemma 7's bound as `lemma_7_log10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learn {
    /// The examples of each class, in place of the printed [`m`](super::m).
    pub m: Option<u64>,
    /// The most [`Work`]. The default, 2·10^10, is about 20 seconds and at most 700 MB.
    pub budget: u64,
}

impl Default for Learn {
    fn default() -> Self {
        Self { m: None, budget: 20_000_000_000 }
    }
}

impl Learn {
    /// Runs LEARN with a table as its sample, and each class's rows as its m.
    ///
    /// The result is [fitted](Status::Fitted) if it errs on less than 3ε/4 of each class, and
    /// otherwise [incomplete](Status::Incomplete). A hopeless size is [`Error::Invalid`].
    pub fn fit(
        &self,
        problem: &PacProblem,
        columns: &Columns,
        labels: &Bits,
    ) -> Result<Outcome<KTerm>> {
        self.fit_with(problem, columns, labels, &Control::default())
    }

    /// As [`fit`](Self::fit), until `control` stops it.
    pub fn fit_with(
        &self,
        problem: &PacProblem,
        columns: &Columns,
        labels: &Bits,
        control: &Control,
    ) -> Result<Outcome<KTerm>> {
        if columns.vars() != problem.vars() {
            let (has, wants) = (columns.vars(), problem.vars());
            return Err(Error::Invalid(format!("the table has {has} columns, not {wants}")));
        }
        self.require_hope(problem, columns.rows().max(1) as f64)?;
        match Samples::of_table(columns, labels) {
            Err(Error::EmptyClass { label }) => {
                Ok(Outcome::new(KTerm::constant(!label), Status::Fitted))
            }
            samples => self.figure_1(problem, &samples?, control),
        }
    }

    fn sample_size(&self, problem: &PacProblem) -> f64 {
        self.m.map_or_else(|| super::m(problem), |m| m as f64)
    }

    /// Everything after the samples are drawn.
    fn figure_1(
        &self,
        problem: &PacProblem,
        samples: &Samples,
        control: &Control,
    ) -> Result<Outcome<KTerm>> {
        let mut work = Work::new(self.budget).under(control);
        let outcome = match Candidates::new(problem, samples, &mut work) {
            Err(error) => Outcome::stopped(KTerm::constant(false), error.into_stop_reason()?),
            Ok(candidates) => {
                let (u, u_hat) = candidates.sizes();
                let selection = candidates.first_h(problem, samples, &mut work)?;
                debug!("after {} tuples, h passed: {}", selection.tuples, selection.passed);
                let outcome = match selection.passed {
                    true => Outcome::new(selection.h, Status::Fitted),
                    false => Outcome::stopped(selection.h, selection.stop),
                };
                outcome
                    .with_metric("u_terms", u as f64)
                    .with_metric("u_hat_terms", u_hat as f64)
                    .with_metric("tuples", selection.tuples as f64)
            }
        };
        Ok(outcome
            .with_metric("work", work.spent() as f64)
            .with_metric("lemma_7_log10", lemma_7_log10(problem)))
    }

    fn require_hope(&self, problem: &PacProblem, rows: f64) -> Result<()> {
        require_few_terms(problem)?;
        let Estimate { terms, work } = Estimate::new(problem, rows);
        if work <= self.budget as f64 {
            return Ok(());
        }
        let (vars, k, budget) = (problem.vars(), problem.k(), self.budget as f64);
        Err(Error::Invalid(format!(
            "LEARN is hopeless at n = {vars} and k = {k}: listing about {terms:.1e} terms on \
             {rows:.1e} examples takes about {work:.1e} steps, and its budget is {budget:.1e}. \
             The learner \"search\" goes further"
        )))
    }
}

impl PacLearner for Learn {
    fn check(&self, problem: &PacProblem) -> Result<()> {
        require_few_terms(problem)?;
        let m = self.sample_size(problem);
        if !(1.0..=MAX_M).contains(&m) {
            return Err(Error::Invalid(format!(
                "LEARN's m must be from 1 to {MAX_M:.0e}, not {m:.1e}"
            )));
        }
        self.require_hope(problem, 2.0 * m)?;
        FreshTest::check(problem)
    }

    /// Runs Figure 1, then tests its output on fresh examples: H was built from the sample that
    /// chose h, so that sample is no independent test of it.
    fn learn(
        &self,
        problem: &PacProblem,
        examples: &mut dyn ExampleOracle,
        _rng: &mut Rng,
    ) -> Result<Outcome<KTerm>> {
        self.check(problem)?;
        let m = self.sample_size(problem);
        let mut outcome = match Samples::draw(examples, problem.vars(), m as u64) {
            Err(Error::EmptyClass { label }) => {
                Outcome::new(KTerm::constant(!label), Status::Certified)
            }
            Err(error) => Outcome::stopped(KTerm::constant(false), error.into_stop_reason()?),
            Ok(samples) => self.figure_1(problem, &samples, &Control::default())?,
        };
        if outcome.status == Status::Fitted {
            let passed = FreshTest::patient(problem).run(&outcome.formula, examples);
            (outcome.status, outcome.stop) = match passed {
                Ok(true) => (Status::Certified, StopReason::Done),
                Ok(false) => (Status::Incomplete, StopReason::GaveUp),
                Err(error) => (Status::Incomplete, error.into_stop_reason()?),
            };
        }
        Ok(outcome.with_metric("m", m))
    }
}
