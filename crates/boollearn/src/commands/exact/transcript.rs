//! What the teacher said, kept to name its lies once the target is known.

use std::collections::HashMap;

use boolcore::{DnfWithExceptions, Formula, Point};
use indicatif::ProgressBar;
use oracles::{Answer, EquivalenceOracle, Error, MembershipOracle, Result, Teacher};

use crate::progress;

/// The answers without the points, which could take gigabytes. The learner is deterministic, so
/// running it again on these answers brings the points back.
#[derive(Default)]
pub(super) struct Transcript {
    answers: HashMap<u128, Answer>,
    verdicts: Vec<Option<Point>>,
    last_hypothesis: Option<Formula>,
}

impl Transcript {
    pub(super) fn queries(&self) -> u64 {
        (self.answers.len() + self.verdicts.len()) as u64
    }

    /// The last formula proposed, less the points that the learner had yet to explain.
    pub(super) fn best_so_far(&self, vars: usize) -> Formula {
        let last = self.last_hypothesis.clone().unwrap_or(Formula::Constant(false));
        DnfWithExceptions::from_formula(&last, vars).map_or(last, |last| last.dnf.to_formula())
    }

    /// The answers that `target` does not bear out, in the order in which `learn` asks for them.
    pub(super) fn lies<T>(
        &self,
        target: &Formula,
        learn: impl FnOnce(&mut dyn Teacher) -> T,
    ) -> Vec<(Point, Answer)> {
        let mut replay = Replay { transcript: self, target, verdicts_given: 0, lies: Vec::new() };
        learn(&mut replay);
        replay.lies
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
        self.transcript.last_hypothesis = Some(hypothesis.clone());
        let verdict = self.teacher.equivalence(hypothesis)?;
        self.transcript.verdicts.push(verdict.clone());
        Ok(verdict)
    }
}

struct Replay<'a> {
    transcript: &'a Transcript,
    target: &'a Formula,
    verdicts_given: usize,
    lies: Vec<(Point, Answer)>,
}

impl MembershipOracle for Replay<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        let answer =
            *self.transcript.answers.get(&point.fingerprint()).ok_or(Error::BudgetSpent)?;
        if answer != self.target.eval(point).into() {
            self.lies.push((point.clone(), answer));
        }
        Ok(answer)
    }
}

impl EquivalenceOracle for Replay<'_> {
    fn equivalence(&mut self, _: &Formula) -> Result<Option<Point>> {
        self.verdicts_given += 1;
        self.transcript.verdicts.get(self.verdicts_given - 1).cloned().ok_or(Error::BudgetSpent)
    }
}
