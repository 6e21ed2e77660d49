//! Text, read a block of whole rows at a time.

use std::io::Read;

use memchr::{memchr_iter, memchr2, memrchr2};

use crate::error::{Error, Remedy, Result};
use crate::limits::MAX_ROW_BYTES;

/// Small enough to stay in a core's cache between reading and parsing.
pub(super) const BLOCK_BYTES: usize = 1 << 18;

pub(super) struct Blocks<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// What was read but not handed out.
    pending: Vec<u8>,
    ended: bool,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(input: impl Read + Send + 'a) -> Self {
        Self { input: Box::new(input), pending: Vec::new(), ended: false }
    }

    pub(super) fn is_done(&self) -> bool {
        self.ended && self.pending.is_empty()
    }

    /// The next bytes, which stay to be read: `size` of them, if there are so many.
    pub(super) fn peek(&mut self, size: usize) -> Result<&[u8]> {
        let mut pending = std::mem::take(&mut self.pending);
        let filled = pending.len();
        self.fill(&mut pending, filled, size)?;
        self.pending = pending;
        Ok(&self.pending)
    }

    /// Puts bytes back, to be read next.
    pub(super) fn unread(&mut self, bytes: &[u8]) {
        self.pending.splice(..0, bytes.iter().copied());
    }

    /// Replaces `block` with about `size` bytes. `whole_rows` says how much of some bytes is whole
    /// rows. An error's line counts from the start of the block.
    pub(super) fn next(
        &mut self,
        block: &mut Vec<u8>,
        mut size: usize,
        whole_rows: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<()> {
        // The old bytes are overwritten in place, which spares zeroing the block each time.
        let mut filled = self.pending.len();
        block.resize(block.len().max(filled), 0);
        block[..filled].copy_from_slice(&self.pending);
        self.pending.clear();
        loop {
            self.fill(block, filled, size)?;
            if self.ended {
                return Ok(());
            }
            if let Some(end) = whole_rows(block) {
                self.pending.extend(block.drain(end..));
                return Ok(());
            }
            if block.len() > MAX_ROW_BYTES {
                let limit = MAX_ROW_BYTES >> 20;
                let cause =
                    format!("the row is longer than {limit} MiB, or a quote is never closed");
                return Err(Error::too_large(cause).at(1));
            }
            filled = block.len();
            size = (2 * filled).min(MAX_ROW_BYTES + 1);
        }
    }

    /// Reads on after the first `filled` bytes of `block`, until it has `size` or the input ends.
    fn fill(&mut self, block: &mut Vec<u8>, mut filled: usize, size: usize) -> Result<()> {
        /// A small file should not pay for the pages of a large block.
        const FIRST_READ: usize = 1 << 14;
        while filled < size && !self.ended {
            if filled == block.len() {
                block.resize((2 * filled).max(FIRST_READ).min(size), 0);
            }
            let end = block.len().min(size);
            match self.input.read(&mut block[filled..end]) {
                Ok(0) => self.ended = true,
                Ok(count) => filled += count,
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        block.truncate(filled);
        Ok(())
    }

    /// Passes over `count` lines, whatever they hold.
    pub(super) fn skip_lines(&mut self, mut count: usize) -> Result<()> {
        let mut block = Vec::new();
        while count > 0 && !self.is_done() {
            self.next(&mut block, BLOCK_BYTES, whole_lines)?;
            let mut rest = &block[..];
            while count > 0 && !rest.is_empty() {
                (rest, count) = (split_line(rest).1, count - 1);
            }
            self.unread(rest);
        }
        Ok(())
    }

    /// Calls `visit` with each line, trimmed, and its number, which any error gets.
    pub(super) fn each_line(
        mut self,
        mut visit: impl FnMut(&str, usize) -> Result<()>,
    ) -> Result<()> {
        let (mut block, mut number) = (Vec::new(), 0);
        while !self.is_done() {
            self.next(&mut block, BLOCK_BYTES, whole_lines).map_err(|error| error.below(number))?;
            let mut rest = as_text(&block).map_err(|error| error.below(number))?;
            while !rest.is_empty() {
                let (line, after) = split_line(rest.as_bytes());
                number += 1;
                visit(rest[..line.len()].trim(), number).map_err(|error| error.at(number))?;
                rest = &rest[rest.len() - after.len()..];
            }
        }
        Ok(())
    }
}

/// The first line without its end, and what follows it.
pub(super) fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = bytes.split_at(memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()));
    (line, rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default())
}

/// The length of the whole lines at the start of `bytes`.
pub(super) fn whole_lines(bytes: &[u8]) -> Option<usize> {
    // The other half of a final CR LF may be still to come.
    memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes)).map(|end| end + 1)
}

pub(super) fn count_lines(bytes: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

pub(super) fn as_text(block: &[u8]) -> Result<&str> {
    str::from_utf8(block).map_err(|error| {
        Error::malformed("this is not UTF-8 text; save the file as UTF-8")
            .at(1 + count_lines(&block[..error.valid_up_to()]))
            .with([Remedy::Encoding])
    })
}
