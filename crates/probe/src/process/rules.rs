//! One run of the command, and what it counts as.

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use boolcore::Point;
use oracles::process::{Ending, ProcessGroup};
use oracles::{Answer, Control, Error, Result};
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::command::CommandLine;
use super::messages;
use super::output::{Capture, Pattern};
use crate::outcome::{Exit, Outcome, printable};

/// The exit status for "this configuration cannot be tested", as in `git bisect`.
const SKIP: i32 = 125;
/// The exit statuses with which shells say that they could not run a program.
const NOT_RUN: [i32; 2] = [126, 127];

/// What counts as a failure. Change the fields of the default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// How long a try may take before it is killed.
    pub timeout: Option<Duration>,
    /// Whether a time-out is a failure, and not "don't know".
    pub timeout_fails: bool,
    /// What a failure must print, on either stream. One that does not counts as a pass.
    pub fails_with: Option<Pattern>,
    /// How many times a run tries the command. It passes only if every try does.
    pub tries: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self { timeout: None, timeout_fails: false, fails_with: None, tries: 1 }
    }
}

/// What is remembered of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ended {
    pub(super) exit: Exit,
    /// Whether it printed what a failure must. True if there is no such rule.
    matched: bool,
    /// The last lines of its standard error.
    pub(super) error_output: String,
    /// The lines that may be its message. A journal of version 1 has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) messages: Vec<String>,
}

impl Rules {
    pub(super) fn outcome(&self, ended: Ended) -> Outcome {
        let (answer, Ended { exit, error_output, messages, .. }) = (self.judge(&ended), ended);
        Outcome { answer, messages, exit: Some(exit), error_output }
    }

    fn judge(&self, ended: &Ended) -> Answer {
        match ended.exit {
            Exit::Status(0) => Answer::False,
            Exit::Status(SKIP) => Answer::DontKnow,
            Exit::Timeout if !self.timeout_fails => Answer::DontKnow,
            _ => ended.matched.into(),
        }
    }

    /// Tries one configuration until it does not pass, or the tries are used up. The result is
    /// that of the last try that did not exit 0, if there is one.
    pub(super) fn run(
        &self,
        line: &CommandLine,
        point: &Point,
        control: &Control,
    ) -> Result<Ended> {
        let mut ended = self.try_once(line, point, control)?;
        for _ in 1..self.tries {
            if self.judge(&ended) != Answer::False {
                break;
            }
            let next = self.try_once(line, point, control)?;
            if next.exit != Exit::Status(0) {
                ended = next;
            }
        }
        Ok(ended)
    }

    /// Runs the command to its end, and then ends whatever it has left behind.
    fn try_once(&self, line: &CommandLine, point: &Point, control: &Control) -> Result<Ended> {
        control.check()?;
        let program = &line.template()[0];
        let broken = |error: io::Error| Error::Oracle(format!("while running {program}: {error}"));
        let file = line
            .takes_file()
            .then(|| write_lines(line.lines(point)))
            .transpose()
            .map_err(broken)?;
        let path = file.as_ref().map(|file| file.to_string_lossy()).unwrap_or_default();
        let pattern = self.fails_with.as_ref();
        let (errors, error_pipe) = Capture::start(pattern).map_err(broken)?;
        let (output, output_pipe) = Capture::start(pattern).map_err(broken)?;
        let mut command = Command::new(program);
        command.args(&line.arguments(point, &path)[1..]);
        command.stdin(Stdio::null()).stdout(output_pipe).stderr(error_pipe);

        let mut group = ProcessGroup::spawn(command).map_err(|error| {
            let is_long = error.kind() == io::ErrorKind::ArgumentListTooLong;
            let cure = if is_long { "; pass the options in a {file}" } else { "" };
            Error::Invalid(format!("cannot start {program}: {error}{cure}"))
        })?;
        let ending = group.wait(self.timeout, control);
        drop(group);
        let (errors, output) = (errors.finish().map_err(broken)?, output.finish().map_err(broken)?);

        // What interrupted us may have hit the child too, and that is no failure of its own.
        let exit = match (ending.map_err(broken)?, control.check()) {
            (Ending::Exited(status), check) if status.success() || check.is_ok() => exit_of(status),
            (Ending::TimedOut, _) => Exit::Timeout,
            (_, check) => return Err(check.err().unwrap_or(Error::Cancelled)),
        };
        if NOT_RUN.map(Exit::Status).contains(&exit) {
            let (line, errors) = (line.quoted_at(point), printable(&errors.tail));
            let cause = format!(
                "{exit}, which means that a program could not be run, from: {line}\n{errors}"
            );
            return Err(Error::Oracle(cause.trim_end().into()));
        }
        let matching = errors.matched.or(output.matched);
        let matched = pattern.is_none() || matching.is_some();
        let messages = match matching.filter(|line| !line.is_empty()) {
            Some(line) => vec![line],
            None => {
                messages::candidates(errors.clues, output.clues, matches!(exit, Exit::Status(_)))
            }
        };
        Ok(Ended { exit, matched, error_output: errors.tail, messages })
    }
}

/// A temporary file, which is removed when the path is dropped.
fn write_lines(lines: impl Iterator<Item = String>) -> io::Result<TempPath> {
    let mut file = NamedTempFile::with_prefix("boollearn-")?;
    file.write_all(String::from_iter(lines.map(|line| line + "\n")).as_bytes())?;
    Ok(file.into_temp_path())
}

fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::Status(status.code().unwrap_or(-1))
}
