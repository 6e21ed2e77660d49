//! A black box that is another program.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use boolcore::Point;
use rustc_hash::FxHashSet;

use super::box_journal::BoxJournal;
use super::copies::Copies;
use super::exchange::Exchange;
use crate::blackbox::{self, Certifier, Report, Settings};
use crate::queries::batch_of_one;
use crate::{Answer, Control, ExactLearner, MembershipOracle, Result, Status, require_vars};

/// The lead in votes by which a box overturns an answer in its journal. Noise seldom gets so far.
const LEAD_OVER_JOURNAL: u64 = 10;

/// How to run a [`ProcessBox`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoxSettings {
    /// The copies of the program, among which each batch of points is shared.
    pub jobs: usize,
    /// How long to wait for one answer.
    pub timeout: Option<Duration>,
    /// A file that keeps every answer, so that a later run need not ask for it again.
    pub journal: Option<PathBuf>,
}

impl Default for BoxSettings {
    fn default() -> Self {
        Self { jobs: 1, timeout: None, journal: None }
    }
}

/// The result of [`ProcessBox::infer`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoxRun {
    /// What was learned. Its queries are those that the program answered, and not its journal.
    pub report: Report,
    /// Where the journal was moved to, if it turned out to be of another function.
    pub stale_journal: Option<PathBuf>,
}

/// A program that answers the `mq` lines of the [protocol](super::protocol) with a character for each of its
/// outputs. Dropping this kills it, with all that it started.
pub struct ProcessBox {
    copies: Copies,
    control: Control,
    journal: Option<BoxJournal>,
    latest: Latest,
}

impl ProcessBox {
    /// Starts `command`, a program and its arguments, with `BOOLLEARN_VARS` in its environment.
    pub fn start(
        command: &[OsString],
        vars: usize,
        settings: BoxSettings,
        control: &Control,
    ) -> Result<Self> {
        require_vars(vars)?;
        let journal = settings.journal.map(|path| BoxJournal::open(&path, command, vars));
        let journal = journal.transpose()?;
        let copies = Copies::start(command, vars, settings.jobs, settings.timeout, control)?;
        Ok(Self { copies, control: control.clone(), journal, latest: Latest::default() })
    }

    /// Runs [`blackbox::infer`], and then ends the program. A certificate never rests on the
    /// journal alone: if the program contradicts it, it is set aside and the learner starts again.
    pub fn infer(mut self, learner: &dyn ExactLearner, settings: &Settings) -> Result<BoxRun> {
        blackbox::check(learner, settings)?;
        let test_size = Certifier::new(settings, 1).smallest_sample().unwrap_or(0);
        self.latest.capacity = test_size as usize;
        let control = self.control.clone();
        let mut report = blackbox::infer(learner, settings, &mut self, &control)?;
        let mut stale_journal = None;
        match self.has_changed(&report, settings.lie_bound) {
            Ok(false) => {}
            Ok(true) => {
                stale_journal = self.journal.as_mut().map(BoxJournal::set_aside).transpose()?;
                report = blackbox::infer(learner, settings, &mut self, &control)?;
            }
            Err(error) => report.withdraw(error),
        }
        report.membership_queries = self.copies.answered();
        // A program that has failed is not waited for.
        if report.error.is_none() {
            self.copies.finish();
        }
        Ok(BoxRun { report, stale_journal })
    }

    /// Asks again for those answers of the last test that came from the journal.
    fn has_changed(&mut self, report: &Report, lie_bound: usize) -> Result<bool> {
        if report.outputs.iter().all(|output| output.status != Status::Certified) {
            return Ok(false);
        }
        let latest = std::mem::take(&mut self.latest).points.into_iter();
        let (points, old): (Vec<_>, Vec<_>) =
            latest.filter_map(|(point, reply)| Some((point, reply?))).unzip();
        let mut new = Vec::new();
        self.copies.membership_batch(&points, &mut new)?;
        let mut changes = 0;
        for ((point, old), new) in points.iter().zip(old).zip(new) {
            if new.len() != old.len() {
                return Ok(true);
            }
            // Where the journal differs from the result, it holds noise or a lie.
            let is_disputed = |&(output, value): &(usize, bool)| {
                old[output] == value.into() && new[output] == (!value).into()
            };
            let learned = report.outputs.iter().map(|output| output.formula.eval(point));
            if let Some((output, value)) = learned.enumerate().find(is_disputed) {
                changes += usize::from(self.insists(point, output, !value)?);
            }
            if changes > lie_bound {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `value`, which the program has just given for `output`, goes on to win a vote.
    fn insists(&mut self, point: &Point, output: usize, value: bool) -> Result<bool> {
        let mut lead = 1;
        while (1..LEAD_OVER_JOURNAL).contains(&lead) {
            let agrees = self.copies.membership(point)?.get(output) == Some(&value.into());
            lead = if agrees { lead + 1 } else { lead - 1 };
        }
        Ok(lead > 0)
    }
}

/// The last distinct points of a run with a journal, as many as a test has.
#[derive(Default)]
struct Latest {
    capacity: usize,
    /// Each with its reply, if that came from the journal.
    points: VecDeque<(Point, Option<Vec<Answer>>)>,
    fingerprints: FxHashSet<u128>,
}

impl Latest {
    fn add(&mut self, point: &Point, reply: &[Answer], is_replayed: bool) {
        // With many outputs, fresh answers may all be for the test of another.
        if (is_replayed || reply.len() == 1) && self.fingerprints.insert(point.fingerprint()) {
            self.points.push_back((point.clone(), is_replayed.then(|| reply.into())));
        }
        if self.points.len() > self.capacity
            && let Some((oldest, _)) = self.points.pop_front()
        {
            self.fingerprints.remove(&oldest.fingerprint());
        }
    }
}

impl MembershipOracle<Vec<Answer>> for ProcessBox {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        batch_of_one(self, point)
    }

    fn membership_batch(&mut self, points: &[Point], replies: &mut Vec<Vec<Answer>>) -> Result<()> {
        let Some(journal) = &mut self.journal else {
            return self.copies.membership_batch(points, replies);
        };
        let earlier = Vec::from_iter(points.iter().map(|point| journal.take(point)));
        let unknown = points.iter().zip(&earlier).filter(|(_, reply)| reply.is_none());
        let (unknown, mut new) = (Vec::from_iter(unknown.map(|(point, _)| point)), Vec::new());
        let result = self.copies.ask(&unknown, |point, answer, reply| {
            new.push(reply);
            journal.append(&Exchange { question: format!("mq {point}"), answer })
        });
        let mut new = new.into_iter();
        for (point, earlier) in points.iter().zip(earlier) {
            let is_replayed = earlier.is_some();
            let Some(reply) = earlier.or_else(|| new.next()) else { break };
            self.latest.add(point, &reply, is_replayed);
            replies.push(reply);
        }
        result
    }
}
