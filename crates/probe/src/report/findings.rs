//! The state of a probe, as the report reads it.

use oracles::{Answer, stream};

use super::event::Event;
use super::fields::{Example, NamedFormula, Share};
use super::words;
use crate::history::History;
use crate::inference::{Member, RunSet, Theory};
use crate::planning::Guess;
use crate::rule::{Assignment, Rule};
use crate::space::{Configuration, Space};

pub(crate) struct Findings<'a> {
    pub(crate) guess: Guess<'a>,
    pub(crate) committee: &'a [Member],
    pub(crate) history: &'a History,
    /// Each guess, after the number of runs that it was made from.
    pub(crate) guesses: &'a [(usize, Theory)],
    pub(crate) hints: &'a [Assignment],
    pub(crate) is_exhaustive: bool,
    pub(crate) command: &'a dyn Fn(&Configuration) -> String,
}

impl Findings<'_> {
    pub(crate) fn progress(&self) -> Event {
        Event::Progress { runs: self.history.entries.len(), causes: self.guess.rules().len() }
    }

    /// The news that every run so far has failed in one way, if that is so.
    pub(crate) fn all_failing(&self) -> Option<Event> {
        let evidence = self.guess.evidence;
        (evidence.kinds() == 1 && !evidence.passed.any() && self.is_failure(0))
            .then(|| Event::AllFailing { runs: evidence.len(), message: self.history.message(0) })
    }

    /// The causes of failures that are reduced, each with its reproducer, but for the `known` ones.
    pub(crate) fn reduced(&self, known: &[(Rule, Assignment)]) -> Vec<((Rule, Assignment), Event)> {
        let event = |index: usize| {
            let (rule, run) = (&self.guess.rules()[index], self.guess.reproducer(index)?);
            // A rule that holds at a known reproducer of its kind only refines that cause.
            let is_known = known.iter().any(|(old, at)| {
                old.kind == rule.kind && (rule.holds(at) || old.holds(self.assignment(run)))
            });
            let is_news = !is_known && self.is_failure(rule.kind) && !rule.clauses.is_empty();
            (is_news && self.is_reduced(index)).then(|| {
                let (message, when) = (self.history.message(run), words::rule(self.space(), rule));
                let event = Event::Reduced { message, when, command: self.command(run) };
                ((rule.clone(), self.assignment(run).clone()), event)
            })
        };
        (0..self.guess.rules().len()).filter_map(event).collect()
    }

    /// Whether rule `index` has its reproducer, and the committee sees no part of it to spare.
    pub(super) fn is_reduced(&self, index: usize) -> bool {
        let tuning = &self.guess.model.tuning;
        self.guess.fit.support(index).count_ones() >= tuning.least_support
            && self.guess.agreement(index, self.committee) >= tuning.agreement
            && self.guess.better_reproducer(index, &mut stream(0, &[])).is_none()
    }

    pub(super) fn space(&self) -> &Space {
        self.guess.model.space
    }

    pub(super) fn named(&self, formula: boolcore::Formula) -> NamedFormula {
        NamedFormula::new(formula, self.space().names())
    }

    pub(super) fn assignment(&self, run: usize) -> &Assignment {
        &self.history.entries[run].assignment
    }

    /// Whether a run failed, unless it gave no answer.
    pub(super) fn failed(&self, run: usize) -> Option<bool> {
        self.history.entries[run].outcome.answer.value()
    }

    /// Whether `kind` is a kind of failure, and not a way of giving no answer.
    pub(super) fn is_failure(&self, kind: usize) -> bool {
        let first = self.guess.evidence.failed[kind].iter_ones().next();
        first.is_some_and(|run| self.history.entries[run].outcome.answer == Answer::True)
    }

    pub(super) fn command(&self, run: usize) -> String {
        (self.command)(&self.space().view(self.assignment(run)))
    }

    pub(super) fn failures_at(&self, assignment: &[u8]) -> Share {
        self.guess.evidence.runs_at(assignment).iter().filter_map(|&run| self.failed(run)).collect()
    }

    pub(super) fn example(&self, run: usize) -> Example {
        let (assignment, outcome) = (self.assignment(run), &self.history.entries[run].outcome);
        Example {
            options: self.space().view(assignment).chosen(),
            command: self.command(run),
            exit: outcome.exit,
            error_output: outcome.error_output.clone(),
            failures: self.failures_at(assignment),
        }
    }
}
