//! The first rows of delimited text, which show its delimiter and its header.

use super::records::{Cursor, Form};
use crate::error::Result;
use crate::limits::MAX_COLUMNS;
use crate::read::header::{Row, TOP_ROWS};

/// The delimiters that are looked for. Of two that fit equally well the later wins, since commas
/// are the likelier to stand in cells.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// Of a wide table, fewer rows are looked at, down to two.
const MOST_CELLS: usize = 1 << 13;

/// The first rows that are not blank.
#[derive(Default)]
pub(super) struct Top {
    pub(super) rows: Vec<Row>,
    /// For each, where the text after it starts, and the lines above that.
    pub(super) ends: Vec<(usize, usize)>,
    /// For each, whether a cell has no quotes.
    pub(super) has_bare_cell: Vec<bool>,
}

impl Top {
    /// Reads from `cursor`. A fault below the first row is left for the full reading to report.
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self> {
        let (mut top, mut cells_read) = (Self::default(), 0);
        while top.rows.len() < TOP_ROWS && (cells_read < MOST_CELLS || top.rows.len() < 3) {
            let (line, cells) = match cursor.row(MAX_COLUMNS + 1) {
                Ok(Some(row)) => row,
                Err(error) if top.rows.is_empty() => return Err(error),
                _ => break,
            };
            cells_read += cells.len();
            top.has_bare_cell
                .push(cells.iter().any(|cell| cell.form == Form::Bare && !cell.text.is_empty()));
            let cells = cells.iter().map(|cell| cell.unescaped().trim().to_owned()).collect();
            top.rows.push(Row { line, cells });
            top.ends.push((cursor.at, cursor.lines));
        }
        Ok(top)
    }
}

/// The delimiter that splits most of the first rows into one number of cells, and into most.
pub(super) fn find_delimiter(text: &str) -> u8 {
    let fit = |delimiter: u8| {
        if !text.as_bytes().contains(&delimiter) {
            return (0, 0);
        }
        let mut cursor = Cursor::new(text, delimiter);
        let rows = std::iter::from_fn(|| cursor.row(MAX_COLUMNS + 1).ok().flatten());
        let widths = Vec::from_iter(rows.take(TOP_ROWS).map(|(_, cells)| cells.len()));
        let agreeing = |&width: &usize| widths.iter().filter(|&&other| other == width).count();
        let most = widths.iter().filter(|&&width| width > 1).map(agreeing).max();
        (most.unwrap_or(0), widths.iter().map(|width| width - 1).sum::<usize>())
    };
    let best = DELIMITERS
        .map(|delimiter| (fit(delimiter), delimiter))
        .into_iter()
        .max_by_key(|best| best.0);
    best.filter(|best| best.0 > (0, 0)).map_or(b',', |best| best.1)
}
