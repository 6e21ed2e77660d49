//! Learns a read-once DNF in close to the fewest queries possible, from a teacher that lies.
//!
//! A positive counterexample leads to one literal of a new term, and group tests find the rest.
//! Answers are believed until a run of them looks suspicious or a counterexample contradicts
//! them, and what they got wrong is then mended in place. A slow learner that cannot fail runs
//! alongside if that goes on for too long.

mod asking;
mod drafts;
mod growing;
mod learner;
mod reference;
mod repair;
mod scan;
mod seeding;
mod sizes;
mod tidy;

use boolcore::{DnfWithExceptions, ReadOnceDnf};
use oracles::{Error, ExactLearner, ExactProblem, Note, Outcome, Result, Rng, Status, Teacher};
use serde::Deserialize;

use crate::rounds::{self, Heuristic};

use learner::Learner;

/// The fast learner of read-once DNF. It need not be told the number of lies, and a result that
/// it calls exact is exact.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adaptive {
    /// It gives up, with an incomplete outcome, after this many wrong guesses that add no term and
    /// during which it catches the teacher in no lie, as happens when the target is not read-once.
    /// Each exception takes a guess, and a bound on the lies is added. The default is 1,000.
    pub max_setbacks: usize,
}

impl Default for Adaptive {
    fn default() -> Self {
        Self { max_setbacks: rounds::DEFAULT_MAX_SETBACKS }
    }
}

impl Adaptive {
    /// As [`learn`](ExactLearner::learn), with the terms and the exception points apart.
    ///
    /// If the problem has no exceptions, an exact result is the target's read-once DNF, or what
    /// the teacher accepted if there is none.
    pub fn learn_terms(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome<DnfWithExceptions>> {
        let mut heuristic = Learner::new(problem, teacher, rng);
        let mut outcome = rounds::run(&mut heuristic, problem, self.max_setbacks)?;
        if outcome.status != Status::Incomplete {
            outcome.formula =
                tidy::tidied(outcome.formula, heuristic.terms(), problem, self.max_setbacks);
        }
        Ok(outcome)
    }

    /// As [`learn`](ExactLearner::learn), for a target known to be a read-once DNF. It is an
    /// error if the teacher accepts something else.
    pub fn learn_read_once(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome<ReadOnceDnf>> {
        let outcome = self.learn_terms(problem, teacher, rng)?;
        let may_drop_exceptions =
            outcome.formula.exceptions.is_empty() || outcome.status == Status::Incomplete;
        match outcome.formula.dnf.clone().try_into() {
            Ok(read_once) if may_drop_exceptions => Ok(outcome.map(|_| read_once)),
            _ => Err(Error::Invalid("the target is not a read-once DNF".into())),
        }
    }
}

impl ExactLearner for Adaptive {
    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome> {
        let mut outcome = self.learn_terms(problem, teacher, rng)?.map(|terms| terms.to_formula());
        if outcome.status == Status::Incomplete {
            outcome.notes.push(Note::AssumedReadOnce);
        } else if !problem.exceptions() && ReadOnceDnf::from_formula(&outcome.formula).is_none() {
            outcome.notes.push(Note::NotReadOnce);
        }
        Ok(outcome)
    }
}
