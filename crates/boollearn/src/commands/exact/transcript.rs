//! What the teacher said, kept to name its lies or, if it fails, to find the best formula so far.

use std::collections::HashMap;
use std::slice;

use boolcore::{Formula, Point};
use indicatif::ProgressBar;
use oracles::teaching::Counted;
use oracles::{Answer, EquivalenceOracle, Error, MembershipOracle, Outcome, Result, Teacher};

use crate::progress;

/// The answers without the points, which could take gigabytes. The learner is deterministic, so
/// running it again on these answers brings the points back.
#[derive(Default)]
pub(super) struct Transcript {
    answers: HashMap<u128, Answer>,
    verdicts: Vec<Option<Point>>,
}

impl Transcript {
    pub(super) fn queries(&self) -> u64 {
        (self.answers.len() + self.verdicts.len()) as u64
    }

    /// What `learn` returns when the answers run out as a budget would. If it was the last answer
    /// that made it fail, that one is left out.
    pub(super) fn best_so_far(
        &self,
        learn: impl Fn(&mut dyn Teacher) -> Result<Outcome>,
    ) -> Formula {
        let within = |queries| learn(&mut Counted::new(self.replay(|_, _| ()), queries));
        let outcome = within(self.queries()).or_else(|_| within(self.queries().saturating_sub(1)));
        outcome.map_or(Formula::Constant(false), |outcome| outcome.formula)
    }

    /// The answers that `target` does not bear out, in the order in which `learn` asks for them.
    pub(super) fn lies<T>(
        &self,
        target: &Formula,
        learn: impl FnOnce(&mut dyn Teacher) -> T,
    ) -> Vec<(Point, Answer)> {
        let mut lies = Vec::new();
        learn(&mut self.replay(|point, answer| {
            if answer != target.eval(point).into() {
                lies.push((point.clone(), answer));
            }
        }));
        lies
    }

    fn replay<F: FnMut(&Point, Answer)>(&self, listener: F) -> Replay<'_, F> {
        Replay { answers: &self.answers, verdicts: self.verdicts.iter(), listener }
    }
}

/// Fills a transcript, and shows progress.
pub(super) struct Recording<'a> {
    teacher: &'a mut dyn Teacher,
    transcript: &'a mut Transcript,
    progress: ProgressBar,
}

impl<'a> Recording<'a> {
    pub(super) fn new(teacher: &'a mut dyn Teacher, transcript: &'a mut Transcript) -> Self {
        Self { teacher, transcript, progress: progress::line() }
    }

    fn show_progress(&self) {
        if !self.progress.is_hidden() {
            let Transcript { answers, verdicts, .. } = &self.transcript;
            let (points, formulas) = (answers.len(), verdicts.len());
            self.progress.set_message(format!("{points} points and {formulas} formulas answered"));
        }
    }
}

impl MembershipOracle for Recording<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.show_progress();
        let answer = self.teacher.membership(point)?;
        self.transcript.answers.insert(point.fingerprint(), answer);
        Ok(answer)
    }
}

impl EquivalenceOracle for Recording<'_> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.show_progress();
        let verdict = self.teacher.equivalence(hypothesis)?;
        self.transcript.verdicts.push(verdict.clone());
        Ok(verdict)
    }
}

/// A teacher that repeats a transcript, and shows `listener` each point with its answer.
struct Replay<'a, F> {
    answers: &'a HashMap<u128, Answer>,
    verdicts: slice::Iter<'a, Option<Point>>,
    listener: F,
}

impl<F: FnMut(&Point, Answer)> MembershipOracle for Replay<'_, F> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        let answer = *self.answers.get(&point.fingerprint()).ok_or(Error::BudgetSpent)?;
        (self.listener)(point, answer);
        Ok(answer)
    }
}

impl<F> EquivalenceOracle for Replay<'_, F> {
    fn equivalence(&mut self, _: &Formula) -> Result<Option<Point>> {
        self.verdicts.next().cloned().ok_or(Error::BudgetSpent)
    }
}
