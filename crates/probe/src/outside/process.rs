//! One run of the command, and what it counts as.

use std::fmt;
use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use boolcore::Point;
use oracles::process::{Ending, ProcessGroup};
use oracles::{Answer, Control, Error, Result};
use serde::{Deserialize, Serialize};

use super::output::Capture;
use super::{CommandLine, Pattern};

/// The exit status for "this configuration cannot be tested", as in `git bisect`.
const SKIP: i32 = 125;
/// The exit statuses with which shells say that they could not run a program.
const NOT_RUN: [i32; 2] = [126, 127];

/// What counts as a failure.
#[derive(Clone, Debug)]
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

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// With this exit status.
    Status(i32),
    /// By this signal.
    Signal(i32),
    /// It was killed at the time limit.
    Timeout,
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Status(status.code().unwrap_or(-1))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exit status {status}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::Timeout => write!(f, "time-out"),
        }
    }
}

/// What is remembered of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// How it ended.
    pub exit: Exit,
    /// Whether it printed what a failure must. True if there is no such rule.
    pub matched: bool,
    /// The last lines of its standard error, at most 1,000 bytes.
    pub error_output: String,
}

impl Outcome {
    /// The error output without the control characters that would act on a terminal.
    pub fn printable_error_output(&self) -> String {
        let printable =
            |line: &str| line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        self.error_output.lines().map(printable).collect::<Vec<_>>().join("\n")
    }
}

impl Rules {
    /// What `outcome` counts as.
    pub fn judge(&self, outcome: &Outcome) -> Answer {
        match outcome.exit {
            Exit::Status(0) => Answer::False,
            Exit::Status(SKIP) => Answer::DontKnow,
            Exit::Timeout if !self.timeout_fails => Answer::DontKnow,
            _ => outcome.matched.into(),
        }
    }

    /// Tries one configuration until it does not pass, or the tries are used up. The outcome is
    /// that of the last try that did not exit 0, if there is one.
    pub(crate) fn run(
        &self,
        line: &CommandLine,
        point: &Point,
        interrupted: &Control,
    ) -> Result<Outcome> {
        let mut outcome = self.try_once(line, point, interrupted)?;
        for _ in 1..self.tries {
            if self.judge(&outcome) != Answer::False {
                break;
            }
            let next = self.try_once(line, point, interrupted)?;
            if next.exit != Exit::Status(0) {
                outcome = next;
            }
        }
        Ok(outcome)
    }

    /// Runs the command to its end, and then kills whatever it has left in its process group.
    fn try_once(
        &self,
        line: &CommandLine,
        point: &Point,
        interrupted: &Control,
    ) -> Result<Outcome> {
        if interrupted.should_stop() {
            return Err(Error::BudgetSpent);
        }
        let arguments = line.arguments(point);
        let program = &arguments[0];
        let broken = |error: io::Error| Error::Oracle(format!("while running {program}: {error}"));
        let pattern = self.fails_with.as_ref();
        let mut command = Command::new(program);
        let (errors, pipe) = Capture::start(pattern).map_err(broken)?;
        command.args(&arguments[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(pipe);
        let mut output = None;
        if pattern.is_some() {
            let (capture, pipe) = Capture::start(pattern).map_err(broken)?;
            output = Some(capture);
            command.stdout(pipe);
        }

        let mut group = ProcessGroup::spawn(command)
            .map_err(|error| Error::Invalid(format!("cannot start {program}: {error}")))?;
        let ending = group.wait(self.timeout, interrupted);
        drop(group);
        let errors = errors.finish().map_err(broken)?;
        let output = output.map(Capture::finish).transpose().map_err(broken)?.unwrap_or_default();

        // What interrupted us may have hit the child too, and that is no failure of its own.
        let exit = match ending.map_err(broken)? {
            Ending::Exited(status) if status.success() || !interrupted.should_stop() => {
                status.into()
            }
            Ending::TimedOut => Exit::Timeout,
            _ => return Err(Error::BudgetSpent),
        };
        let matched = pattern.is_none() || errors.matched || output.matched;
        let outcome = Outcome { exit, matched, error_output: errors.tail };
        if NOT_RUN.map(Exit::Status).contains(&exit) {
            let (line, errors) = (line.quoted(point), outcome.printable_error_output());
            let cause = format!(
                "{exit}, which means that a program could not be run, from: {line}\n{errors}"
            );
            return Err(Error::Oracle(cause.trim_end().into()));
        }
        Ok(outcome)
    }
}
