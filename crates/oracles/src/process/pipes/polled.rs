//! On Unix, `poll` says whether a pipe would block.

use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::TimedRead;

/// A pipe that is ready for writing takes this many bytes at once. POSIX promises 512.
const PIPE_BUF: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

pub(in crate::process) struct Output(ChildStdout);

impl From<ChildStdout> for Output {
    fn from(pipe: ChildStdout) -> Self {
        Self(pipe)
    }
}

impl TimedRead for Output {
    fn read_within(&mut self, bytes: &mut [u8], patience: Duration) -> io::Result<usize> {
        match is_ready(&self.0, PollFlags::POLLIN, patience)? {
            true => self.0.read(bytes),
            false => Err(ErrorKind::TimedOut.into()),
        }
    }
}

/// Whether so many bytes can be written without waiting.
pub(super) fn has_room(pipe: &ChildStdin, bytes: usize) -> bool {
    bytes <= PIPE_BUF && is_ready(pipe, PollFlags::POLLOUT, Duration::ZERO).unwrap_or(false)
}

fn is_ready(pipe: &impl AsFd, event: PollFlags, patience: Duration) -> io::Result<bool> {
    let patience = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
    Ok(poll(&mut [PollFd::new(pipe.as_fd(), event)], patience)? > 0)
}
