//! The pipes to and from a program, which never block the caller for longer than it allows.
//!
//! Waking a thread takes longer than a quick program takes to answer. So where a pipe can be
//! polled, the caller reads it, and writes the questions that fit into it.

#[cfg(unix)]
mod polled;
#[cfg(any(windows, test))]
mod threaded;

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

#[cfg(unix)]
use polled::{Output, write_what_fits};
#[cfg(windows)]
use threaded::{Output, write_what_fits};

/// A program's input. It is closed once this is dropped and all is written.
pub(super) struct Questions {
    pipe: Arc<ChildStdin>,
    /// What a thread has yet to write. Each batch holds a clone of `pipe`, so `Arc::get_mut`
    /// succeeds only when all are written. That keeps the questions in order.
    queue: Sender<(Arc<ChildStdin>, Vec<u8>)>,
}

impl Questions {
    pub(super) fn new(pipe: ChildStdin) -> Self {
        let (queue, unsent) = mpsc::channel::<(Arc<ChildStdin>, Vec<u8>)>();
        thread::spawn(move || {
            unsent.iter().try_for_each(|(pipe, bytes)| pipe.as_ref().write_all(&bytes))
        });
        Self { pipe: Arc::new(pipe), queue }
    }

    /// Sends whole lines, now or later. If the program has stopped reading, its silence or its
    /// death will show.
    pub(super) fn send(&mut self, lines: String) {
        let mut unsent = lines.into_bytes();
        if let Some(pipe) = Arc::get_mut(&mut self.pipe) {
            unsent.drain(..write_what_fits(pipe, &unsent).unwrap_or(0));
        }
        if !unsent.is_empty() {
            self.queue.send((self.pipe.clone(), unsent)).ok();
        }
    }
}

/// Why there is no line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoLine {
    NotYet,
    Closed,
}

/// A pipe whose reads can give up.
pub(super) trait TimedRead: From<ChildStdout> {
    /// Fails with [`ErrorKind::TimedOut`] if nothing comes within `patience`.
    fn read_within(&mut self, bytes: &mut [u8], patience: Duration) -> io::Result<usize>;
}

/// A program's output.
pub(super) struct Lines<P = Output> {
    pipe: BufReader<Until<P>>,
    /// What has come of the next line.
    line: Vec<u8>,
    longest: u64,
}

impl<P: TimedRead> Lines<P> {
    /// A line of over `longest` bytes arrives in pieces of that length.
    pub(super) fn new(pipe: ChildStdout, longest: u64) -> Self {
        let pipe = BufReader::new(Until { pipe: pipe.into(), deadline: Instant::now() });
        Self { pipe, line: Vec::new(), longest }
    }

    /// The next line, without the space around it.
    pub(super) fn next_within(&mut self, patience: Duration) -> Result<String, NoLine> {
        self.pipe.get_mut().deadline = Instant::now() + patience;
        let room = self.longest - self.line.len() as u64;
        match self.pipe.by_ref().take(room).read_until(b'\n', &mut self.line) {
            Err(error) if error.kind() == ErrorKind::TimedOut => Err(NoLine::NotYet),
            _ if self.line.is_empty() => Err(NoLine::Closed),
            _ => Ok(String::from_utf8_lossy(&mem::take(&mut self.line)).trim().to_owned()),
        }
    }
}

/// A pipe that is read until a deadline, so that a line which trickles in cannot hold the caller.
struct Until<P> {
    pipe: P,
    deadline: Instant,
}

impl<P: TimedRead> Read for Until<P> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.pipe.read_within(bytes, self.deadline.saturating_duration_since(Instant::now()))
    }
}

#[cfg(all(test, unix))]
mod tests;
