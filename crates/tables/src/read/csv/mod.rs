//! CSV and TSV.

mod parallel;
mod part;
mod records;
mod run;
mod sample;
mod top;

use self::part::{Layout, Part};
use self::records::{Cursor, whole_rows};
use self::top::{Top, find_delimiter};
use super::blocks::{BLOCK_BYTES, Blocks, as_text, split_line, whole_lines};
use super::header::Header;
use super::raw::RawTable;
use super::request::Request;
use super::totals::is_totals;
use crate::error::{Error, Remedy, Result};
use crate::note::Note;
use crate::typing::Convention;

pub(super) fn read(mut blocks: Blocks, request: &Request) -> Result<RawTable> {
    let options = request.options;
    let mut lines = options.skip_rows;
    blocks.skip_lines(lines)?;
    let delimiter = delimiter(&mut blocks, options.delimiter, &mut lines)?;
    let mut block = Vec::new();
    let top = loop {
        let next = blocks.next(&mut block, BLOCK_BYTES, |bytes| whole_rows(bytes, delimiter));
        let text = next.and_then(|()| as_text(&block)).map_err(|error| error.below(lines))?;
        let mut cursor = Cursor::new(text, delimiter);
        cursor.lines = lines;
        match Top::read(&mut cursor)? {
            top if !top.rows.is_empty() => break top,
            _ if blocks.is_done() && options.skip_rows > 0 => {
                return Err(Error::malformed("there is no table after the lines that are skipped"));
            }
            _ if blocks.is_done() => {
                return Err(Error::malformed("there is no table: the file is empty"));
            }
            _ => lines = cursor.lines,
        }
    };
    let header = Header::find(&top.rows, request)?;
    let convention = match delimiter {
        b',' => Convention::Commas,
        b';' => Convention::Semicolons,
        _ => Convention::Unknown,
    };
    let mut notes = Vec::new();
    header.check(&top.rows, request)?;
    let layout = Layout {
        delimiter,
        plans: request.plans(&header.spelt_out(), convention, &mut notes)?,
        fewest_cells: if options.pad_rows { 0 } else { header.named_width() },
    };
    let (start, lines) = header.first_data.checked_sub(1).map_or((0, lines), |last| top.ends[last]);
    let mut whole = Part { lines, ..Part::new(&layout) };
    whole.read(&block[start..], &layout)?;
    if !blocks.is_done() {
        let most_bytes = request.selection.sampled_past.unwrap_or(u64::MAX);
        let of;
        (whole, of) = parallel::read_rest(whole, blocks, &layout, most_bytes)?;
        notes.extend((whole.rows < of).then_some(Note::Sampled { rows: whole.rows, of }));
    }

    let inner_empty_line =
        whole.empty_line.filter(|&line| line > header.line && line < whole.last_line);
    let blank_lines = inner_empty_line.into_iter().chain(whole.line_of_separators);
    notes.extend(blank_lines.min().map(|first_line| Note::BlankRowsSkipped { first_line }));
    let ends_in_totals = whole.rows > 1 && is_totals(&whole.last_row, &whole.columns);
    let mut raw = RawTable::headed(&header, whole.columns, whole.rows, convention, notes);
    raw.style.quotes_all = !top.has_bare_cell[header.first_data..].contains(&true);
    if ends_in_totals {
        raw.drop_totals(whole.last_line);
    }
    Ok(raw)
}

/// The delimiter that is named, or declared by a first line like `sep=;`, or else found.
fn delimiter(blocks: &mut Blocks, named: Option<u8>, lines: &mut usize) -> Result<u8> {
    let declared = match split_line(blocks.peek(BLOCK_BYTES)?).0 {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] if delimiter.is_ascii() => {
            Some(*delimiter)
        }
        _ => None,
    };
    if declared.is_some() {
        blocks.skip_lines(1)?;
        *lines += 1;
    }
    match named.or(declared) {
        Some(delimiter) if delimiter.is_ascii() && !b"\"\r\n".contains(&delimiter) => Ok(delimiter),
        Some(_) => Err(Error::malformed("the delimiter must be ASCII, and no quote or line end")
            .with([Remedy::Delimiter])),
        None => {
            let mut block = Vec::new();
            blocks
                .next(&mut block, BLOCK_BYTES, whole_lines)
                .map_err(|error| error.below(*lines))?;
            blocks.unread(&block);
            Ok(find_delimiter(&String::from_utf8_lossy(&block)))
        }
    }
}
