//! CSV and TSV. Threads take turns to read a block, parse it, and join the results in order.

mod part;
mod records;
mod run;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::blocks::{BLOCK_BYTES, Blocks, as_text, split_line, whole_lines};
use super::sheet::{Header, Request, Sheet};
use super::{EMPTY_FILE, Notation};
use crate::error::{Error, Result};
use crate::limits::{self, MAX_COLUMNS, MAX_ROW_BYTES};
use part::{Layout, Part};
use records::{Cursor, whole_rows};

/// The delimiters that are looked for. Of two that fit equally well the later wins, since commas
/// are the likelier to stand in cells.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// The rows that are looked at to find the delimiter.
const SAMPLE_ROWS: usize = 12;
/// A block has room for this many rows of flags, so that a wide table fills its words.
const ROWS_IN_A_BLOCK: usize = 128;

pub(super) fn read(mut blocks: Blocks, request: &Request) -> Result<Sheet> {
    let options = request.options;
    let mut lines = options.skip_rows;
    blocks.skip_lines(lines)?;
    // Excel reads the delimiter from a first line like `sep=;`.
    let declared = match split_line(blocks.peek(BLOCK_BYTES)?).0 {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] if delimiter.is_ascii() => {
            Some(*delimiter)
        }
        _ => None,
    };
    if declared.is_some() {
        blocks.skip_lines(1)?;
        lines += 1;
    }
    let mut block = Vec::new();
    let delimiter = match options.delimiter.or(declared) {
        Some(delimiter) if delimiter.is_ascii() && !b"\"\r\n".contains(&delimiter) => delimiter,
        Some(_) => return Err(Error::new("the delimiter must be ASCII, and no quote or line end")),
        None => {
            blocks
                .next(&mut block, BLOCK_BYTES, whole_lines)
                .map_err(|error| error.below(lines))?;
            blocks.unread(&block);
            find_delimiter(&String::from_utf8_lossy(&block))
        }
    };

    let (header, start) = loop {
        let next = blocks.next(&mut block, BLOCK_BYTES, |bytes| whole_rows(bytes, delimiter));
        let text = next.and_then(|()| as_text(&block)).map_err(|error| error.below(lines))?;
        let mut cursor = Cursor::new(text, delimiter);
        cursor.lines = lines;
        match cursor.row(MAX_COLUMNS + 1)? {
            Some((line, cells)) => {
                let cells = Vec::from_iter(cells.iter().map(|cell| &**cell));
                let header = Header::of_first_row(&cells, line, request)?;
                if options.header == Some(false) {
                    break (header, 0);
                }
                lines = cursor.lines;
                break (header, cursor.at);
            }
            None if blocks.is_done() && request.options.skip_rows > 0 => {
                return Err(Error::new("there is no table after the lines that --skip-rows skips"));
            }
            None if blocks.is_done() => return Err(Error::new(EMPTY_FILE)),
            None => lines = cursor.lines,
        }
    };
    let layout = Layout {
        delimiter,
        keeps: request.keeps(&header.names),
        fewest_cells: if options.pad_rows { 0 } else { header.named_width() },
        notation: Notation::new(options),
    };
    let mut whole = Part { lines, ..Part::new(&layout) };
    whole.read(&block[start..], &layout)?;
    if !blocks.is_done() {
        whole = read_rest(whole, blocks, &layout)?;
    }
    let blank_line =
        whole.blank_line.filter(|&line| Some(line) > header.line && line < whole.last_line);
    Ok(Sheet { blank_line, ..Sheet::new(header, whole.columns, whole.rows, layout.notation) })
}

/// The delimiter that splits most of the first rows as it does the first, into most cells.
fn find_delimiter(text: &str) -> u8 {
    let fit = |&delimiter: &u8| {
        if !text.as_bytes().contains(&delimiter) {
            return (0, 0);
        }
        let mut cursor = Cursor::new(text, delimiter);
        let rows = std::iter::from_fn(|| cursor.row(MAX_COLUMNS + 1).ok().flatten());
        let widths = Vec::from_iter(rows.take(SAMPLE_ROWS).map(|(_, cells)| cells.len()));
        let agreeing = widths.iter().filter(|&&width| width > 1 && width == widths[0]).count();
        (agreeing, widths.iter().map(|width| width - 1).sum::<usize>())
    };
    let fits = DELIMITERS.map(|delimiter| (fit(&delimiter), delimiter));
    let best = fits.into_iter().max_by_key(|candidate| candidate.0);
    best.filter(|best| best.0 > (0, 0)).map_or(b',', |best| best.1)
}

/// The rows so far, and the blocks that were parsed before their turn.
struct Joiner {
    whole: Result<Part>,
    joined: usize,
    waiting: BTreeMap<usize, Result<Part>>,
    spare: Vec<Part>,
}

impl Joiner {
    fn add(&mut self, number: usize, part: Result<Part>, notation: &Notation) {
        self.waiting.insert(number, part);
        while let Ok(whole) = &mut self.whole
            && let Some(part) = self.waiting.remove(&self.joined)
        {
            self.joined += 1;
            let joined = part.map_err(|error| error.below(whole.lines)).and_then(|mut part| {
                let rows = whole.rows + part.rows;
                limits::check_size(
                    rows,
                    whole.columns.iter().map(|cells| cells.bytes_at(rows)).sum(),
                )?;
                whole.append(&mut part, notation);
                self.spare.push(part);
                Ok(())
            });
            if let Err(error) = joined {
                self.whole = Err(error);
            }
        }
    }
}

fn read_rest(first: Part, blocks: Blocks, layout: &Layout) -> Result<Part> {
    const POISONED: &str = "another thread panicked";
    let size = (2 * layout.keeps.len() * ROWS_IN_A_BLOCK).clamp(BLOCK_BYTES, MAX_ROW_BYTES);
    let reader = Mutex::new((blocks, 0));
    let joiner = Mutex::new(Joiner {
        whole: Ok(first),
        joined: 0,
        waiting: BTreeMap::new(),
        spare: Vec::new(),
    });
    let failed = AtomicBool::new(false);
    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        let (mut block, mut spare) = (Vec::new(), None);
        while !failed.load(Ordering::Relaxed) {
            let (number, read) = {
                let (blocks, count) = &mut *reader.lock().expect(POISONED);
                if blocks.is_done() {
                    return;
                }
                *count += 1;
                (
                    *count - 1,
                    blocks.next(&mut block, size, |bytes| whole_rows(bytes, layout.delimiter)),
                )
            };
            let mut part = spare.take().unwrap_or_else(|| Part::new(layout));
            let part = read.and_then(|()| part.read(&block, layout)).map(|()| part);
            let unreadable = part.is_err();
            let mut joiner = joiner.lock().expect(POISONED);
            joiner.add(number, part, &layout.notation);
            spare = joiner.spare.pop();
            failed.fetch_or(unreadable || joiner.whole.is_err(), Ordering::Relaxed);
        }
    });
    joiner.into_inner().expect(POISONED).whole
}
