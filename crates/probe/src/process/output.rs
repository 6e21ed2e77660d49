//! Reading a child's output in bounded memory.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use oracles::Error;
use regex::bytes::{Regex, RegexBuilder};

use super::messages::{self, Clues};

/// How many bytes of the end are kept.
const TAIL: usize = 1000;
/// Output is searched in windows of this many bytes, cut at the same places however it arrives.
const WINDOW: usize = 1 << 20;
/// Windows overlap by this much, so a match of half this length is never missed.
const OVERLAP: usize = 1 << 17;
/// What we write into the pipe once the child has gone. Waiting for the end of the file would wait
/// for every daemon that the child has left holding the pipe.
const END_MARK: &[u8] = b"\0\xff\x01boollearn: end of output\x01\xff\0";

/// A regular expression to look for in output. `^` and `$` match at the ends of each line.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let regex = RegexBuilder::new(text).multi_line(true).crlf(true).build();
        regex.map(Self).map_err(|error| Error::Invalid(error.to_string()))
    }
}

impl Pattern {
    pub(super) fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// What is remembered of a stream.
#[derive(Default)]
pub(super) struct Seen {
    /// The line in which the pattern first matched.
    pub(super) matched: Option<String>,
    pub(super) clues: Clues,
    pub(super) tail: String,
}

/// A pipe and the thread that empties it.
pub(super) struct Capture {
    writer: PipeWriter,
    ending: Arc<AtomicBool>,
    reader: JoinHandle<io::Result<Seen>>,
}

impl Capture {
    /// Returns the capture and the end of the pipe that is for the child.
    pub(super) fn start(pattern: Option<&Pattern>) -> io::Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let ending = Arc::new(AtomicBool::new(false));
        let (scanner, flag) = (Scanner::new(pattern.cloned()), ending.clone());
        let reader = thread::Builder::new().spawn(move || drain(pipe, scanner, &flag))?;
        let for_child = writer.try_clone()?;
        Ok((Self { writer, ending, reader }, for_child))
    }

    /// Reads all that has been written so far, and no more.
    pub(super) fn finish(mut self) -> io::Result<Seen> {
        self.ending.store(true, Ordering::SeqCst);
        // The child may have made the pipe non-blocking, which our end shares.
        while let Err(error) = self.writer.write_all(END_MARK) {
            if error.kind() != io::ErrorKind::WouldBlock {
                break;
            }
            thread::yield_now();
        }
        drop(self.writer);
        self.reader.join().map_err(|_| io::Error::other("the reader of its output died"))?
    }
}

fn drain(mut pipe: PipeReader, mut scanner: Scanner, ending: &AtomicBool) -> io::Result<Seen> {
    let (mut chunk, mut last) = (vec![0; 1 << 16], Vec::new());
    loop {
        let read = match pipe.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => &chunk[..read?],
        };
        if !read.is_empty() && !ending.load(Ordering::SeqCst) {
            scanner.feed(read);
            continue;
        }
        last.extend_from_slice(read);
        let mark = last.windows(END_MARK.len()).position(|bytes| bytes == END_MARK);
        if mark.is_some() || read.is_empty() {
            scanner.feed(&last[..mark.unwrap_or(last.len())]);
            return Ok(scanner.finish());
        }
        // Only the last few bytes can be the start of the mark.
        scanner.feed(last.drain(..last.len().saturating_sub(END_MARK.len())).as_slice());
    }
}

struct Scanner {
    /// `None` once there is nothing more to look for.
    pattern: Option<Pattern>,
    seen: Seen,
    window: Vec<u8>,
    /// Whether the window's first byte is there only to tell `^` and `\b` what went before.
    continued: bool,
}

impl Scanner {
    fn new(pattern: Option<Pattern>) -> Self {
        Self { pattern, seen: Seen::default(), window: Vec::new(), continued: false }
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.window.extend_from_slice(bytes);
        while self.window.len() >= WINDOW {
            self.search(WINDOW - OVERLAP / 4);
            self.window.drain(..WINDOW - OVERLAP);
            self.continued = true;
        }
    }

    /// Looks for a match that ends by `limit`. A later one may owe its `$` to the cut, and is left
    /// to the next window.
    fn search(&mut self, limit: usize) {
        let window = &self.window[..self.window.len().min(WINDOW)];
        let start = if self.continued { OVERLAP - OVERLAP / 4 } else { 0 };
        self.seen.clues.gather(window, start..limit.min(window.len()));
        let Some(Pattern(regex)) = &self.pattern else { return };
        let end =
            regex.shortest_match_at(window, self.continued.into()).filter(|&end| end <= limit);
        if let Some(end) = end {
            self.seen.matched = Some(messages::line_at(window, end.saturating_sub(1)));
            self.pattern = None;
        }
    }

    fn finish(mut self) -> Seen {
        self.search(WINDOW);
        let mut tail = &self.window[self.window.len().saturating_sub(TAIL)..];
        if tail.len() < self.window.len() {
            let line_end = tail.trim_ascii_end().iter().position(|&byte| byte == b'\n');
            tail = &tail[line_end.map_or(0, |at| at + 1)..];
        }
        Seen { tail: String::from_utf8_lossy(tail.trim_ascii_end()).into(), ..self.seen }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan(pattern: &str, text: &[u8], chunk: usize) -> Seen {
        let mut scanner = Scanner::new(Some(pattern.parse().unwrap()));
        text.chunks(chunk).for_each(|bytes| scanner.feed(bytes));
        assert!(scanner.window.len() < WINDOW);
        scanner.finish()
    }

    #[test]
    fn a_cut_neither_hides_nor_makes_a_match() {
        for cut in [WINDOW - OVERLAP, WINDOW - OVERLAP / 4, WINDOW] {
            for before in cut - 7..=cut + 1 {
                let text = [&vec![b'.'; before][..], b"needle", &vec![b'.'; WINDOW]].concat();
                assert!(scan("needle", &text, 50_000).matched.is_some());
                assert!(scan("^needle", &text, 50_000).matched.is_none());
                assert!(scan("needle$", &text, 50_000).matched.is_none());
            }
        }
    }

    #[test]
    fn the_tail_is_whole_lines() {
        let text = "a line of output\r\n".repeat(1000) + "the end\n";
        let seen = scan("^a line of output$", text.as_bytes(), 7);
        assert!(seen.matched.is_some() && seen.tail.len() <= TAIL);
        assert!(seen.tail.starts_with("a line of") && seen.tail.ends_with("\nthe end"));
    }
}
