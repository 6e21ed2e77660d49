//! A command as the oracle of a probe.

use std::path::Path;
use std::sync::Mutex;
use std::thread;

use boolcore::Point;
use oracles::{Control, Error, MembershipOracle, Result};

use super::command::CommandLine;
use super::journal::Journal;
use super::rules::Rules;
use crate::outcome::Outcome;
use crate::report::{Event, Report};
use crate::session::{self, Subject};
use crate::settings::Settings;
use crate::space::Configuration;

/// As [`probe`](crate::probe), for a command. Up to [`Settings::jobs`] runs go at a time, each in a
/// process group of its own and with no standard input. When `control` stops, they are ended.
///
/// Each run is added to the `journal` as it ends, and the runs that are there already count as
/// evidence unless the program proves to have changed. A journal of another command, other options
/// or other rules is refused.
pub fn probe_command(
    command: &CommandLine,
    rules: &Rules,
    journal: Option<&Path>,
    settings: &Settings,
    control: &Control,
) -> Result<Report> {
    let (journal, earlier) =
        journal.map(|path| Journal::open(path, command, rules)).transpose()?.unzip();
    let earlier = earlier.into_iter().flatten().map(|(run, ended)| (run, rules.outcome(ended)));
    let runner = Runner { command, rules, control, journal: Mutex::new(journal) };
    let subject = Subject {
        earlier: earlier.collect(),
        on_change: &|| runner.journal().as_mut().map_or(Ok(()), Journal::mark_stale),
        command: &|configuration: &Configuration| command.quoted(configuration),
    };
    if !subject.earlier.is_empty() {
        control.report(&Event::Resumed(subject.earlier.len()));
    }
    let report = session::run(command.options().space(), &mut &runner, subject, settings, control)?;
    Ok(Report { tries: rules.tries, ..report })
}

struct Runner<'a> {
    command: &'a CommandLine,
    rules: &'a Rules,
    control: &'a Control,
    journal: Mutex<Option<Journal>>,
}

impl Runner<'_> {
    fn journal(&self) -> std::sync::MutexGuard<'_, Option<Journal>> {
        self.journal.lock().expect("no job panics")
    }

    fn run(&self, point: &Point) -> Result<Outcome> {
        let mut ended = self.rules.run(self.command, point, self.control)?;
        if let Some(journal) = &mut *self.journal() {
            ended = journal.record(point, ended)?;
        }
        Ok(self.rules.outcome(ended))
    }
}

impl MembershipOracle<Outcome> for &Runner<'_> {
    fn membership(&mut self, point: &Point) -> Result<Outcome> {
        self.run(point)
    }

    /// Makes all the runs at once. The error is that of the earliest run that has one.
    fn membership_batch(&mut self, points: &[Point], outcomes: &mut Vec<Outcome>) -> Result<()> {
        let runner = *self;
        thread::scope(|scope| {
            let start =
                |point| thread::Builder::new().spawn_scoped(scope, move || runner.run(point));
            for job in Vec::from_iter(points.iter().map(start)) {
                let job =
                    job.map_err(|error| Error::Oracle(format!("cannot start a job: {error}")))?;
                outcomes.push(job.join().expect("no job panics")?);
            }
            Ok(())
        })
    }
}
