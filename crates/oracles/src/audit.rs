//! A whole run of an exact learner, and the lies that its teacher told.

use std::slice;

use boolcore::{Formula, Point};
use rustc_hash::FxHashMap;

use crate::decorators::{Cancellable, Counts};
use crate::supervise::{FailedRun, supervise};
use crate::teaching::Counted;
use crate::{
    Answer, Control, EquivalenceOracle, Error, ExactLearner, ExactProblem, MembershipOracle,
    Outcome, Result, Rng, Status, Teacher,
};

/// All that is known after a run, however it ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The learner's outcome or, after an error, its best formula until then.
    pub outcome: Outcome,
    /// The error that ended the run, if one did.
    pub error: Option<Error>,
    /// The answers that were wrong or "don't know", in the order of the queries. They are known
    /// only once the outcome is exact.
    pub lies: Option<Vec<(Point, Answer)>>,
}

/// Runs `learner` within a `budget` of distinct queries, and names the teacher's lies. It reports
/// the [`Counts`] so far to `control` before each query.
///
/// The points that were asked about can take gigabytes, so only their fingerprints are kept. One
/// seed gives one run, and running the learner again on the stored answers brings them back.
pub fn audit(
    learner: &dyn ExactLearner,
    problem: &ExactProblem,
    teacher: &mut dyn Teacher,
    budget: u64,
    rng: &Rng,
    control: &Control,
) -> Audit {
    let learn = |teacher: &mut dyn Teacher, budget| {
        let mut teacher = Cancellable::new(Counted::new(teacher, budget), control);
        supervise(learner, problem, &mut teacher, &mut rng.clone())
    };
    let mut recording = Recording { teacher, control, transcript: Transcript::default() };
    let result = learn(&mut recording, budget);
    let transcript = recording.transcript;
    match result {
        Ok(outcome) => {
            let lies = (outcome.status == Status::Exact).then(|| {
                let mut replay = transcript.replay(&outcome.formula);
                let again = learn(&mut replay, budget);
                again.is_ok_and(|again| again.status == Status::Exact).then_some(replay.lies)
            });
            Audit { outcome, error: None, lies: lies.flatten() }
        }
        Err(FailedRun { error, best }) => {
            let nothing = Formula::Constant(false);
            // The learner itself failed, so its best is what it had before the last answer.
            let before_last = || {
                let Counts { membership, equivalence } = transcript.counts();
                let budget = (membership + equivalence).saturating_sub(1);
                Some(learn(&mut transcript.replay(&nothing), budget).ok()?.formula)
            };
            let best = best.or_else(before_last).unwrap_or(nothing);
            Audit {
                outcome: Outcome::new(best, Status::Incomplete),
                error: Some(error),
                lies: None,
            }
        }
    }
}

#[derive(Default)]
struct Transcript {
    answers: FxHashMap<u128, Answer>,
    verdicts: Vec<Option<Point>>,
}

impl Transcript {
    fn counts(&self) -> Counts {
        Counts { membership: self.answers.len() as u64, equivalence: self.verdicts.len() as u64 }
    }

    fn replay<'a>(&'a self, target: &'a Formula) -> Replay<'a> {
        Replay { answers: &self.answers, verdicts: self.verdicts.iter(), target, lies: Vec::new() }
    }
}

struct Recording<'a> {
    teacher: &'a mut dyn Teacher,
    control: &'a Control,
    transcript: Transcript,
}

impl MembershipOracle for Recording<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.control.report(&self.transcript.counts());
        let answer = self.teacher.membership(point)?;
        self.transcript.answers.insert(point.fingerprint(), answer);
        Ok(answer)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.control.report(&self.transcript.counts());
        let before = answers.len();
        let result = self.teacher.membership_batch(points, answers);
        let new = points.iter().map(Point::fingerprint).zip(answers[before..].iter().copied());
        self.transcript.answers.extend(new);
        result
    }
}

impl EquivalenceOracle for Recording<'_> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.control.report(&self.transcript.counts());
        let verdict = self.teacher.equivalence(hypothesis)?;
        self.transcript.verdicts.push(verdict.clone());
        Ok(verdict)
    }

    fn status_of_yes(&self) -> Status {
        self.teacher.status_of_yes()
    }
}

/// A teacher that repeats a transcript, and notes the answers that `target` does not bear out.
struct Replay<'a> {
    answers: &'a FxHashMap<u128, Answer>,
    verdicts: slice::Iter<'a, Option<Point>>,
    target: &'a Formula,
    lies: Vec<(Point, Answer)>,
}

fn not_repeatable() -> Error {
    Error::Oracle("the learner asks other questions with the same seed".into())
}

impl MembershipOracle for Replay<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        let answer = *self.answers.get(&point.fingerprint()).ok_or_else(not_repeatable)?;
        if answer != self.target.eval(point).into() {
            self.lies.push((point.clone(), answer));
        }
        Ok(answer)
    }
}

impl EquivalenceOracle for Replay<'_> {
    fn equivalence(&mut self, _: &Formula) -> Result<Option<Point>> {
        self.verdicts.next().cloned().ok_or_else(not_repeatable)
    }
}
