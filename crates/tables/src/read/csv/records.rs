//! Splitting delimited text into rows and cells.
//!
//! This is RFC 4180 as people write it: any line end, and spaces around cells and quotes. The `csv`
//! crate would read an unclosed quote as one long cell and a quote after a space as text.

use std::borrow::Cow;

use memchr::{memchr, memrchr2};

use crate::error::{Error, Result};
use crate::read::blocks::count_lines;

pub(super) const UNCLOSED_QUOTE: &str = "a quote opens a cell and is never closed; close it, or write a quote in a cell as \"\" \
     and put the cell in quotes";

/// A place in delimited text.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    delimiter: u8,
    pub(super) at: usize,
    /// The number of line ends that have been passed.
    pub(super) lines: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Self {
        Self { text, delimiter, at: 0, lines: 0 }
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next cell without the spaces and quotes around it, and whether its row goes on.
    #[inline(always)]
    pub(super) fn cell(&mut self) -> Result<(Cell<'a>, bool)> {
        let bytes = self.text.as_bytes();
        let start = self.at;
        let end = self.end_of_cell(start);
        let mut cell = Cell { text: &self.text[start..end], form: Form::Bare };
        self.at = end;
        if start < end && (bytes[start] <= b'"' || bytes[end - 1] <= b' ') {
            cell = self.padded_cell(start, end)?;
        }
        match bytes.get(self.at) {
            Some(&byte) if byte == self.delimiter => {
                self.at += 1;
                return Ok((cell, true));
            }
            Some(_) => {
                self.at += if self.rest().starts_with(b"\r\n") { 2 } else { 1 };
                self.lines += 1;
            }
            None => {}
        }
        Ok((cell, false))
    }

    /// Looks at eight bytes at once, so that cells of mixed lengths cost no mispredicted branch.
    #[inline]
    fn end_of_cell(&self, mut from: usize) -> usize {
        const EACH_BYTE: u64 = u64::MAX / 255;
        let bytes = self.text.as_bytes();
        while let Some(&eight) = bytes[from..].first_chunk() {
            // The lowest bit that this sets is in the first byte that equals `wanted`.
            let equal = |wanted: u8| {
                let differences = u64::from_le_bytes(eight) ^ (EACH_BYTE * u64::from(wanted));
                differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE << 7)
            };
            let ends = equal(self.delimiter) | equal(b'\n') | equal(b'\r');
            if ends != 0 {
                return from + ends.trailing_zeros() as usize / 8;
            }
            from += 8;
        }
        from + bytes[from..].iter().take_while(|&&byte| !ends_cell(byte, self.delimiter)).count()
    }

    #[inline(never)]
    fn padded_cell(&mut self, start: usize, end: usize) -> Result<Cell<'a>> {
        let bytes = self.text.as_bytes();
        let open = start + bytes[start..end].iter().take_while(|&&byte| is_padding(byte)).count();
        let plain = Cell { text: self.text[start..end].trim_ascii(), form: Form::Bare };
        if open == end || bytes[open] != b'"' {
            return Ok(plain);
        }
        let line = self.lines + 1;
        let close =
            closing_quote(bytes, open).ok_or_else(|| Error::malformed(UNCLOSED_QUOTE).at(line))?;
        self.at = self.end_of_cell(close + 1);
        if bytes[close + 1..self.at].iter().all(|&byte| is_padding(byte)) {
            if close > end {
                self.lines += count_lines(&bytes[end..close]);
            }
            Ok(Cell { text: self.text[open + 1..close].trim_ascii(), form: Form::Quoted })
        } else if close < end {
            // `"Hi" she said`, from a writer that quotes nothing.
            Ok(plain)
        } else {
            Err(Error::malformed(UNCLOSED_QUOTE).at(line))
        }
    }

    /// The next row that is not blank, with its line. It is cut off after `most` cells.
    pub(super) fn row(&mut self, most: usize) -> Result<Option<(usize, Vec<Cell<'a>>)>> {
        while !self.rest().is_empty() {
            let (line, mut cells, mut goes_on) = (self.lines + 1, Vec::new(), true);
            while goes_on {
                let cell;
                (cell, goes_on) = self.cell()?;
                if cells.len() < most {
                    cells.push(cell);
                }
            }
            if cells.iter().any(|cell| !cell.text.is_empty()) {
                return Ok(Some((line, cells)));
            }
        }
        Ok(None)
    }
}

/// A cell's text, in which quotes are still doubled if it was in quotes.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) text: &'a str,
    pub(super) form: Form,
}

/// A whole word, since copying the padding after a `bool` in a [`Cell`] triples the time to read.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub(super) enum Form {
    Bare,
    Quoted,
}

impl<'a> Cell<'a> {
    #[inline]
    pub(super) fn unescaped(self) -> Cow<'a, str> {
        if self.form == Form::Quoted && self.text.contains('"') {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        }
    }
}

#[inline]
fn ends_cell(byte: u8, delimiter: u8) -> bool {
    byte == delimiter || byte == b'\n' || byte == b'\r'
}

fn is_padding(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// The length of the whole rows at the start of `bytes`, which starts with a row and is followed
/// by more.
pub(super) fn whole_rows(bytes: &[u8], delimiter: u8) -> Option<usize> {
    // The other half of a final CR LF may be still to come.
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let (mut from, mut whole) = (0, None);
    loop {
        let quote = memchr(b'"', &bytes[from..]).map(|offset| from + offset);
        let unquoted = &bytes[from..quote.unwrap_or(bytes.len())];
        whole = memrchr2(b'\n', b'\r', unquoted).map(|end| from + end + 1).or(whole);
        let Some(quote) = quote else { return whole };
        let before = bytes[..quote].iter().rfind(|&&byte| byte == delimiter || !is_padding(byte));
        from = match before.is_none_or(|&byte| ends_cell(byte, delimiter)) {
            true if let Some(close) = closing_quote(bytes, quote) => close + 1,
            true => return whole,
            false => quote + 1,
        };
    }
}
