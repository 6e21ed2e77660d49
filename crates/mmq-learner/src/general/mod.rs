//! Learns any DNF from a teacher that lies, one prime implicant at a time.

mod implicants;

use boolcore::{DnfWithExceptions, simplify};
use oracles::{ExactLearner, ExactProblem, Note, Outcome, Result, Rng, Status, Teacher};
use serde::Deserialize;

use crate::rounds;
use implicants::Implicants;

/// The learner for targets whose terms share variables. It need not be told the number of lies.
///
/// A result that it calls exact is exact. Its number of queries has a polynomial bound only on
/// read-once targets, where [`Adaptive`](crate::adaptive::Adaptive) needs fewer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct General {
    /// As [`Adaptive::max_setbacks`](crate::adaptive::Adaptive::max_setbacks).
    pub max_setbacks: usize,
    /// It also gives up when it needs more terms than this. The default is 2,048.
    pub max_terms: usize,
}

impl Default for General {
    fn default() -> Self {
        Self { max_setbacks: rounds::DEFAULT_MAX_SETBACKS, max_terms: 2048 }
    }
}

impl General {
    /// As [`learn`](ExactLearner::learn), with the terms and the exception points apart.
    pub fn learn_terms(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome<DnfWithExceptions>> {
        let mut heuristic = Implicants::new(problem.vars(), self.max_terms, teacher, rng);
        let mut outcome = rounds::run(&mut heuristic, problem, self.max_setbacks)?;
        if outcome.status != Status::Incomplete {
            outcome.formula.dnf = simplify::irredundant(outcome.formula.dnf, problem.vars());
        }
        Ok(outcome)
    }
}

impl ExactLearner for General {
    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome> {
        let mut outcome = self.learn_terms(problem, teacher, rng)?.map(|terms| terms.to_formula());
        outcome.notes.extend(problem.exceptions().then_some(Note::ExceptionsInTerms));
        Ok(outcome)
    }
}
