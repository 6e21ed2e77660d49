//! A black box that is another program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use boolcore::Point;

use super::box_journal::BoxJournal;
use super::copies::Copies;
use super::exchange::Exchange;
use crate::blackbox::{self, Report, Settings};
use crate::queries::batch_of_one;
use crate::{Answer, Control, ExactLearner, MembershipOracle, Result, require_vars};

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
    /// The answers that the journal gave, unless it was set aside.
    pub replayed: u64,
    /// Where the journal was moved to, if it turned out to be of another function.
    pub stale_journal: Option<PathBuf>,
}

/// A program that answers the `mq` lines of the [protocol](super::protocol) with a character for each of its
/// outputs. Dropping this kills it, with all that it started.
pub struct ProcessBox {
    copies: Copies,
    control: Control,
    journal: Option<BoxJournal>,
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
        Ok(Self { copies, control: control.clone(), journal })
    }

    /// Runs [`blackbox::infer`], and then ends the program. A test that had answers from the
    /// journal is repeated on the program. If it fails there, the journal is set aside and the
    /// learner starts again. The program never gets more queries than the budget.
    pub fn infer(mut self, learner: &dyn ExactLearner, settings: &Settings) -> Result<BoxRun> {
        blackbox::check(learner, settings)?;
        let control = self.control.clone();
        let mut report = blackbox::infer(learner, settings, &mut self, &control)?;
        let (mut replayed, mut stale_journal) =
            (report.membership_queries.saturating_sub(self.copies.answered()), None);
        if let Some(journal) = &mut self.journal {
            let (rest, is_replayed) =
                (rest_of(settings, &self.copies), |x: &Point| journal.has_replayed(x));
            match blackbox::passes_again(&report, &rest, is_replayed, &mut self.copies, &control) {
                Ok(true) => {}
                Ok(false) => {
                    (replayed, stale_journal) = (0, Some(journal.set_aside()?));
                    let rest = rest_of(settings, &self.copies);
                    report = blackbox::infer(learner, &rest, &mut self, &control)?;
                }
                Err(error) => report.withdraw(error),
            }
        }
        report.membership_queries = self.copies.answered();
        // A program that has failed is not waited for.
        if report.error.is_none() {
            self.copies.finish();
        }
        Ok(BoxRun { report, replayed, stale_journal })
    }
}

/// The same settings, with what is left of the budget after the program's answers so far.
fn rest_of(settings: &Settings, copies: &Copies) -> Settings {
    Settings { max_queries: settings.max_queries - copies.answered(), ..settings.clone() }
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
        replies.extend(earlier.into_iter().map_while(|reply| reply.or_else(|| new.next())));
        result
    }
}
