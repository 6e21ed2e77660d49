//! A child process that leaves nothing behind.

use std::io;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A child with all that it starts. Dropping it kills them all.
pub struct ProcessGroup(Box<dyn ChildWrapper>);

/// Why a wait for a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The child ended by itself.
    Exited(ExitStatus),
    /// The deadline passed.
    TimedOut,
    /// The flag was raised.
    Interrupted,
}

impl ProcessGroup {
    /// Starts `command` as the leader of a new group.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(Self)
    }

    /// The child's standard input, if it is piped and not yet taken.
    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.0.stdin().take()
    }

    /// The child's standard output, if it is piped and not yet taken.
    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.0.stdout().take()
    }

    /// Waits for the child itself to exit, for the deadline or for the flag. It kills nothing.
    pub fn wait_until(
        &mut self,
        deadline: Option<Instant>,
        interrupted: &AtomicBool,
    ) -> io::Result<Ending> {
        let start = Instant::now();
        loop {
            if let Some(status) = self.0.try_wait()? {
                return Ok(Ending::Exited(status));
            }
            if interrupted.load(Ordering::Relaxed) {
                return Ok(Ending::Interrupted);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(Ending::TimedOut);
            }
            // The pause grows with the wait, so it adds about 1% to a run of any length.
            let pause = start.elapsed() / 64;
            thread::sleep(pause.clamp(Duration::from_micros(100), Duration::from_millis(20)));
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Killing fails only when the whole group has already gone.
        self.0.kill().ok();
    }
}
