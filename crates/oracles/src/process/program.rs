//! A running program that answers each line with a line.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use super::clock::Stopwatch;
use super::exchange::abridged;
use super::pipes::{Lines, NoLine, Questions};
use super::{Ending, ProcessGroup};
use crate::{Control, Error, Result};

/// How soon a time-out, Ctrl-C or the program's death is noticed.
const TICK: Duration = Duration::from_millis(20);

/// How long a program that has closed its output, or whose input has been closed, may take to exit.
const GRACE: Duration = Duration::from_secs(2);

/// A program that neither reads nor writes cannot block the caller.
pub(super) struct Program {
    /// What messages call it.
    role: &'static str,
    group: ProcessGroup,
    questions: Questions,
    lines: Lines,
    timeout: Option<Duration>,
    control: Control,
}

impl Program {
    /// Starts a program with its arguments, and with `BOOLLEARN_VARS` in its environment. A line of
    /// over `longest` bytes arrives in pieces of that length.
    pub(super) fn start(
        role: &'static str,
        command: &[OsString],
        vars: usize,
        longest: u64,
        timeout: Option<Duration>,
        control: Control,
    ) -> Result<Self> {
        let (name, arguments) =
            command.split_first().ok_or_else(|| Error::Invalid(format!("no {role} is named")))?;
        let mut command = Command::new(name);
        command.args(arguments).env("BOOLLEARN_VARS", vars.to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut group = ProcessGroup::spawn(command).map_err(|error| {
            Error::Invalid(format!("cannot start the {role} {name:?}: {error}"))
        })?;
        let pipes = group.take_stdin().zip(group.take_stdout());
        let (input, output) = pipes.expect("both were just piped");
        let (questions, lines) = (Questions::new(input), Lines::new(output, longest));
        Ok(Self { role, group, questions, lines, timeout, control })
    }

    /// Sends whole lines without waiting for their answers.
    pub(super) fn send(&mut self, lines: String) {
        self.questions.send(lines);
    }

    /// Refuses a line that has come although every question has been answered.
    pub(super) fn require_silence(&mut self) -> Result<()> {
        let Ok(line) = self.lines.next_within(Duration::ZERO) else { return Ok(()) };
        let (role, line) = (self.role, abridged(&line));
        Err(Error::Oracle(format!(
            "the {role} wrote more lines than it was asked for\n  extra:    {line}"
        )))
    }

    /// The program's answer to its oldest open `question`.
    pub(super) fn receive(&mut self, question: impl FnOnce() -> String) -> Result<String> {
        self.next_line().map_err(|fault| {
            let fault = format!("the {} {fault}\n  asked:    {}", self.role, abridged(&question()));
            // What interrupted us may have hit the program too.
            self.control.check().err().unwrap_or(Error::Oracle(fault))
        })
    }

    /// The program's next line, or what it did in place of answering.
    fn next_line(&mut self) -> Result<String, String> {
        let stopwatch = Stopwatch::start();
        loop {
            let closed = match self.lines.next_within(TICK) {
                Ok(line) => return Ok(line),
                Err(cause) => cause == NoLine::Closed,
            };
            let patience = if closed { GRACE } else { Duration::ZERO };
            match self.group.wait(Some(patience), &self.control) {
                // A last answer may still be on its way through the pipe.
                Ok(Ending::Exited(status)) => {
                    let last = self.lines.next_within(10 * TICK);
                    return last.map_err(|_| format!("ended ({status}) without answering"));
                }
                Ok(Ending::Interrupted) => return Err("was interrupted".into()),
                Ok(Ending::TimedOut) if closed => return Err("closed its output".into()),
                Ok(Ending::TimedOut) => {}
                Err(error) => return Err(format!("was lost: {error}")),
            }
            if let Some(timeout) = self.timeout.filter(|&timeout| stopwatch.elapsed() >= timeout) {
                return Err(format!("gave no answer in {timeout:?}; does it flush its output?"));
            }
        }
    }

    /// Closes the inputs of all `programs` and then waits for them, but not for ever.
    pub(super) fn finish(programs: impl IntoIterator<Item = Self>) {
        let closed = |Self { group, mut lines, timeout, control, .. }| {
            // Last lines must not meet a broken pipe, or a full one.
            thread::spawn(move || while lines.next_within(GRACE) != Err(NoLine::Closed) {});
            (group, timeout, control)
        };
        let stopwatch = Stopwatch::start();
        for (mut group, timeout, control) in Vec::from_iter(programs.into_iter().map(closed)) {
            let patience = timeout.unwrap_or(5 * GRACE).saturating_sub(stopwatch.elapsed());
            group.wait(Some(patience), &control).ok();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_can_save_its_work_after_any_number_of_last_lines() {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("saved");
        let script = r#"cat; echo bye; sleep 0.05; seq 100000 && touch "$0""#;
        let command = ["sh".into(), "-c".into(), script.into(), saved.clone().into()];
        Program::finish(
            [Program::start("box", &command, 1, 80, None, Control::default()).unwrap()],
        );
        assert!(saved.exists());
    }
}
