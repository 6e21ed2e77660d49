//! On Windows a pipe cannot be polled, so a thread reads it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::process::ChildStdout;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::TimedRead;

pub(in crate::process) struct Output {
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl From<ChildStdout> for Output {
    fn from(pipe: ChildStdout) -> Self {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut pipe = BufReader::new(pipe);
            while let Ok(chunk @ [_, ..]) = pipe.fill_buf()
                && sender.send(chunk.to_vec()).is_ok()
            {
                pipe.consume(pipe.buffer().len());
            }
        });
        Self { chunks, unread: VecDeque::new() }
    }
}

impl TimedRead for Output {
    fn read_within(&mut self, bytes: &mut [u8], patience: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.chunks.recv_timeout(patience) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(bytes)
    }
}

/// Nothing is sure to fit, so a thread writes it all.
#[cfg(windows)]
pub(super) fn write_what_fits(_: &mut std::process::ChildStdin, _: &[u8]) -> io::Result<usize> {
    Ok(0)
}
