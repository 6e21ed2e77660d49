//! A child process that leaves nothing behind.

use std::io;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;

use super::clock::{Stopwatch, pause_after};
#[cfg(unix)]
use super::unix::Tree;
#[cfg(windows)]
use super::windows::Tree;
use crate::Control;

/// A child with all that it starts. Dropping it ends them all: they get `SIGTERM`, a second to
/// clean up, and then `SIGKILL`. The same happens if this process is killed outright.
///
/// On Linux that includes the descendants that leave the process group, as those of `timeout` and
/// `setsid` do. They are known by a variable `BOOLLEARN_RUN_...` that is added to the environment.
/// A daemon whose starter has exited by itself, such as a compiler's server, may be serving other
/// children, so it is ended with the last of them.
pub struct ProcessGroup(Tree);

/// Why a wait for a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The child ended by itself.
    Exited(ExitStatus),
    /// The time-out passed.
    TimedOut,
    /// The control said to stop.
    Interrupted,
}

impl ProcessGroup {
    /// Starts `command` as the leader of a new group.
    pub fn spawn(command: Command) -> io::Result<Self> {
        Tree::spawn(command).map(Self)
    }

    /// The child's standard input, if it is piped and not yet taken.
    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.0.take_stdin()
    }

    /// The child's standard output, if it is piped and not yet taken.
    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.0.take_stdout()
    }

    /// Waits for the child itself to exit, for the time-out or for `control`. It kills nothing.
    /// Time for which the children were suspended does not count.
    pub fn wait(&mut self, timeout: Option<Duration>, control: &Control) -> io::Result<Ending> {
        let stopwatch = Stopwatch::start();
        loop {
            if let Some(status) = self.0.try_wait()? {
                return Ok(Ending::Exited(status));
            }
            if control.should_stop() {
                return Ok(Ending::Interrupted);
            }
            let waited = stopwatch.elapsed();
            if timeout.is_some_and(|timeout| waited >= timeout) {
                return Ok(Ending::TimedOut);
            }
            pause_after(waited);
        }
    }
}
