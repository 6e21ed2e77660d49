//! On Unix, a pipe can be read and written without blocking.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::TimedRead;

pub(in crate::process) struct Output(ChildStdout);

impl From<ChildStdout> for Output {
    fn from(pipe: ChildStdout) -> Self {
        Self(pipe)
    }
}

impl TimedRead for Output {
    fn read_within(&mut self, bytes: &mut [u8], patience: Duration) -> io::Result<usize> {
        let patience = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
        match poll(&mut [PollFd::new(self.0.as_fd(), PollFlags::POLLIN)], patience)? {
            0 => Err(ErrorKind::TimedOut.into()),
            _ => self.0.read(bytes),
        }
    }
}

/// Writes what the pipe takes without waiting, and says how many bytes that was.
pub(super) fn write_what_fits(pipe: &mut ChildStdin, bytes: &[u8]) -> io::Result<usize> {
    fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    let written = pipe.write(bytes);
    fcntl(&pipe, FcntlArg::F_SETFL(OFlag::empty()))?;
    written
}
