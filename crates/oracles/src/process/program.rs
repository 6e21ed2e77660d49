//! A running program that answers each line with a line.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::clock::Stopwatch;
use super::exchange::abridged;
use super::{Ending, ProcessGroup};
use crate::{Control, Error, Result};

/// How soon a time-out, Ctrl-C or the program's death is noticed.
const TICK: Duration = Duration::from_millis(20);

/// How long a program that has closed its output, or whose input has been closed, may take to exit.
const GRACE: Duration = Duration::from_secs(2);

/// The most lines that are read before the caller takes them.
const LINES_AHEAD: usize = 256;

/// Threads do the writing and the reading, so a program that does neither cannot block the caller.
pub(super) struct Program {
    /// What messages call it.
    role: &'static str,
    group: ProcessGroup,
    questions: Sender<String>,
    lines: Receiver<String>,
    timeout: Option<Duration>,
    control: Control,
}

impl Program {
    /// Starts a program with its arguments, and with `BOOLLEARN_VARS` in its environment. A line of
    /// over `longest` bytes arrives cut to that length.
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
        let (mut input, output) = pipes.expect("both were just piped");

        let (questions, unsent) = mpsc::channel::<String>();
        thread::spawn(move || unsent.iter().try_for_each(|line| input.write_all(line.as_bytes())));

        let (sender, lines) = mpsc::sync_channel(LINES_AHEAD);
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while matches!(output.by_ref().take(longest).read_until(b'\n', &mut line), Ok(1..))
                && sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { role, group, questions, lines, timeout, control })
    }

    /// Queues whole lines. If the program has stopped reading, its silence or its death will show.
    pub(super) fn send(&mut self, lines: String) {
        self.questions.send(lines).ok();
    }

    /// Refuses a line that has come although every question has been answered.
    pub(super) fn require_silence(&mut self) -> Result<()> {
        let Ok(line) = self.lines.try_recv() else { return Ok(()) };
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
            let closed = match self.lines.recv_timeout(TICK) {
                Ok(line) => return Ok(line),
                Err(error) => error == RecvTimeoutError::Disconnected,
            };
            let patience = if closed { GRACE } else { Duration::ZERO };
            match self.group.wait(Some(patience), &self.control) {
                // A last answer may still be on its way through the pipe.
                Ok(Ending::Exited(status)) => {
                    let last = self.lines.recv_timeout(10 * TICK);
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
        let closed = |program: Self| (program.group, program.timeout, program.control);
        let stopwatch = Stopwatch::start();
        for (mut group, timeout, control) in Vec::from_iter(programs.into_iter().map(closed)) {
            let patience = timeout.unwrap_or(5 * GRACE).saturating_sub(stopwatch.elapsed());
            group.wait(Some(patience), &control).ok();
        }
    }
}
