//! Runs any exact learner so that its outcome tells the truth about how the run ended.

use boolcore::{Formula, Point};

use crate::{
    Answer, EquivalenceOracle, Error, ExactLearner, ExactProblem, MembershipOracle, Outcome,
    Result, Rng, Status, Teacher,
};

/// A run that an error ended.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedRun {
    /// The teacher's error, or else the learner's.
    pub error: Error,
    /// The learner's best formula, if it was the teacher that failed.
    pub best: Option<Formula>,
}

impl From<FailedRun> for Error {
    fn from(run: FailedRun) -> Self {
        run.error
    }
}

/// Calls [`learn`](ExactLearner::learn), as the harness and the command do.
///
/// All that a learner must know is to return its best formula when its budget ends. So when the
/// teacher is cancelled or fails, the learner's budget is cut to nothing, and the real cause goes
/// into the result. A formula is never called more than the teacher's "yes"
/// [proves](EquivalenceOracle::status_of_yes).
pub fn supervise(
    learner: &dyn ExactLearner,
    problem: &ExactProblem,
    teacher: &mut dyn Teacher,
    rng: &mut Rng,
) -> Result<Outcome, FailedRun> {
    let mut watched = Watched { teacher, refusal: None };
    let result = learner.learn(problem, &mut watched, rng);
    let Watched { teacher, refusal } = watched;
    let mut outcome = match result {
        Ok(outcome) => outcome,
        Err(error) => return Err(FailedRun { error: refusal.unwrap_or(error), best: None }),
    };
    match refusal.map(Error::into_stop_reason) {
        Some(Err(error)) => return Err(FailedRun { error, best: Some(outcome.formula) }),
        Some(Ok(reason)) if outcome.status == Status::Incomplete => outcome.stop = reason,
        _ => {}
    }
    if outcome.status == Status::Exact {
        outcome.status = teacher.status_of_yes();
    }
    Ok(outcome)
}

struct Watched<'a> {
    teacher: &'a mut dyn Teacher,
    refusal: Option<Error>,
}

impl Watched<'_> {
    fn ask<T>(&mut self, query: impl FnOnce(&mut dyn Teacher) -> Result<T>) -> Result<T> {
        // Past a real budget a cache may still answer.
        if !matches!(self.refusal, None | Some(Error::BudgetSpent)) {
            return Err(Error::BudgetSpent);
        }
        query(self.teacher).map_err(|error| {
            self.refusal = Some(error);
            Error::BudgetSpent
        })
    }
}

impl MembershipOracle for Watched<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.ask(|teacher| teacher.membership(point))
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.ask(|teacher| teacher.membership_batch(points, answers))
    }
}

impl EquivalenceOracle for Watched<'_> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.ask(|teacher| teacher.equivalence(hypothesis))
    }

    fn status_of_yes(&self) -> Status {
        self.teacher.status_of_yes()
    }
}
