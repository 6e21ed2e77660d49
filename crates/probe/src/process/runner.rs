//! A command as the oracle of a probe.

use std::path::Path;
use std::sync::Mutex;
use std::thread;

use boolcore::Point;
use oracles::{Control, Result};

use super::command::CommandLine;
use super::journal::Journal;
use super::pool::Pool;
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
    let run = |point: &Point| runner.run(point);
    let report = thread::scope(|scope| {
        let pool = &mut Pool::new(scope, settings.jobs, &run);
        session::run(command.options().space(), pool, subject, settings, control)
    })?;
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
