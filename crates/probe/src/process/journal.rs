//! The journal: how each run ended, so that a later probe can go on from there.
//!
//! Version 2 added options with values, the candidates for each run's message, and the line that
//! sets stale runs aside.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use boolcore::Point;
use oracles::Result;
use oracles::process::{Log, LogHeader};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::command::CommandLine;
use super::messages::{self, Clues};
use super::output::Pattern;
use super::rules::{Ended, Rules};
use crate::outcome::Exit;
use crate::rule::Assignment;

const FORMAT: &str = "boollearn probe";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "it is not a run")]
enum Record {
    Run {
        /// One digit for each switch and value.
        options: Point,
        #[serde(flatten)]
        ended: Ended,
    },
    /// So many runs, from the first in the file, are those of a program that has changed since.
    Stale { stale: usize },
}

pub(super) struct Journal {
    log: Log,
    version: u32,
    /// How many runs the file had when it was opened, stale ones included.
    found: usize,
}

impl Journal {
    /// Opens or creates a journal, and returns its runs that are not stale.
    pub(super) fn open(
        path: &Path,
        command: &CommandLine,
        rules: &Rules,
    ) -> Result<(Self, Vec<(Assignment, Ended)>)> {
        let version = if is_version_1(path) { 1 } else { VERSION };
        let header = LogHeader { format: FORMAT.into(), version, subject: subject(command, rules) };
        let (space, mut runs, mut first_sound) = (command.options().space(), Vec::new(), 0);
        let accept = |record| {
            match record {
                Record::Run { options, ended } => {
                    runs.push((
                        space
                            .assignment(&options)
                            .ok_or("its options are not those of the options file")?,
                        ended,
                    ));
                }
                Record::Stale { stale } => first_sound = stale.min(runs.len()),
            }
            Ok(())
        };
        let log = Log::open(path, &header, accept)?;
        let journal = Self { log, version, found: runs.len() };
        let sound =
            runs.into_iter().skip(first_sound).map(|(run, ended)| (run, journal.as_kept(ended)));
        let sound = sound.collect();
        Ok((journal, sound))
    }

    /// Adds a run, and returns it as it will be read.
    pub(super) fn record(&mut self, options: &Point, ended: Ended) -> Result<Ended> {
        self.append(&Record::Run { options: options.clone(), ended: ended.clone() })?;
        Ok(self.as_kept(ended))
    }

    /// Sets aside the runs that the file had when it was opened.
    pub(super) fn mark_stale(&mut self) -> Result<()> {
        self.append(&Record::Stale { stale: self.found })
    }

    fn append(&mut self, record: &Record) -> Result<()> {
        self.log.append(record)
    }

    /// Version 1 has only the end of the error output. Old and new runs must be sorted into kinds
    /// alike, so the messages of both come from there.
    fn as_kept(&self, mut ended: Ended) -> Ended {
        if self.version == 1 {
            let (errors, has_exited) =
                (Clues::of(&ended.error_output), matches!(ended.exit, Exit::Status(_)));
            ended.messages = messages::candidates(errors, Clues::default(), has_exited);
        }
        ended
    }
}

fn is_version_1(path: &Path) -> bool {
    let start = format!(r#"{{"format":"{FORMAT}","version":1"#);
    let mut found = vec![0; start.len()];
    let read = |file| BufReader::new(file).read_exact(&mut found);
    path.is_file() && File::open(path).and_then(read).is_ok() && found == start.as_bytes()
}

/// All that decides how a run ends. The constraints, the seed and the budget only decide which
/// runs are wanted.
fn subject(command: &CommandLine, rules: &Rules) -> serde_json::Value {
    let mut subject = json!({
        "command": command.template(),
        "options": command.options().words(),
        "timeout": rules.timeout.map(|limit| limit.as_secs_f64()),
        "fails-with": rules.fails_with.as_ref().map(Pattern::as_str),
    });
    if rules.tries > 1 {
        subject["tries"] = json!(rules.tries);
    }
    let valued = command.options().space().factors.iter().filter(|factor| !factor.is_switch());
    let values = Vec::from_iter(
        valued.map(|factor| Vec::from_iter(factor.values.iter().map(|value| value.variable))),
    );
    if !values.is_empty() {
        subject["values"] = json!(values);
    }
    subject
}
