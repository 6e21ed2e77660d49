//! Reading one block of rows into columns.

use super::records::{Cell, Cursor, Form};
use super::run::Run;
use crate::error::{Error, Remedy, Result};
use crate::read::blocks::as_text;
use crate::read::request::Plan;
use crate::typing::Cells;
use crate::wording::counted;

/// What every row of a file has in common.
pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) plans: Vec<Plan>,
    /// The fewest cells that a row may have. The rest are missing.
    pub(super) fewest_cells: usize,
}

/// Rows that follow one another. Lines count from the first of them.
#[derive(Default)]
pub(super) struct Part {
    pub(super) columns: Vec<Cells>,
    pub(super) rows: usize,
    pub(super) lines: usize,
    /// The first line with nothing on it, and the first with only separators.
    pub(super) empty_line: Option<usize>,
    pub(super) line_of_separators: Option<usize>,
    /// The last row, and its line.
    pub(super) last_row: Vec<String>,
    pub(super) last_line: usize,
}

impl Part {
    pub(super) fn new(layout: &Layout) -> Self {
        Self { columns: layout.plans.iter().map(Plan::cells).collect(), ..Self::default() }
    }

    /// Moves the rows of `next` here, and leaves it ready for another block.
    pub(super) fn append(&mut self, next: &mut Self) {
        for (column, more) in self.columns.iter_mut().zip(&mut next.columns) {
            column.append(more, self.lines);
        }
        let later = |line: &mut Option<usize>| line.take().map(|line| self.lines + line);
        self.empty_line = self.empty_line.or(later(&mut next.empty_line));
        self.line_of_separators = self.line_of_separators.or(later(&mut next.line_of_separators));
        if next.rows > 0 {
            self.last_line = self.lines + next.last_line;
            self.last_row = std::mem::take(&mut next.last_row);
        }
        self.rows += std::mem::take(&mut next.rows);
        self.lines += std::mem::take(&mut next.lines);
    }

    /// Adds the rows of `block`.
    pub(super) fn read(&mut self, block: &[u8], layout: &Layout) -> Result<()> {
        let text = as_text(block).map_err(|error| error.below(self.lines))?;
        let mut cursor = Cursor::new(text, layout.delimiter);
        cursor.lines = self.lines;
        let mut run = Run::new(&self.columns, layout.delimiter);
        let (mut cells, mut last_start) = (Vec::new(), None);
        let width = self.columns.len();
        while !cursor.rest().is_empty() {
            let (line, start) = (cursor.lines + 1, cursor.at);
            let (mut count, mut flags, mut goes_on) = (0, None, true);
            let mut overflows = false;
            cells.clear();
            while goes_on {
                if count == run.columns.start
                    && let Some(matching) = run.matching(cursor.rest())
                {
                    flags = Some(matching);
                    cursor.at += 2 * matching.len();
                    count += matching.len();
                }
                let cell;
                (cell, goes_on) = cursor.cell()?;
                count += 1;
                if count <= width {
                    cells.push(cell);
                } else {
                    overflows |= !cell.text.is_empty();
                }
            }
            // `""` is how a table of one column writes a missing value.
            let is_blank =
                |cell: &Cell| cell.text.is_empty() && !(cell.form == Form::Quoted && width == 1);
            if flags.is_none() && !overflows && cells.iter().all(is_blank) {
                if count == 1 { &mut self.empty_line } else { &mut self.line_of_separators }
                    .get_or_insert(line);
                continue;
            }
            if overflows || count < layout.fewest_cells {
                return Err(ragged(line, count, width, self.rows));
            }
            cells.extend((count..width).map(|_| Cell { text: "", form: Form::Bare }));
            if let Some(flags) = flags {
                run.push(flags, &mut self.columns);
                let (before, after) = cells.split_at(run.columns.start);
                push(&mut self.columns, before, line);
                push(&mut self.columns[run.columns.end..], after, line);
            } else {
                run.flush(&mut self.columns);
                push(&mut self.columns, &cells, line);
                if !run.columns.is_empty() {
                    run.choose(&self.columns);
                }
            }
            (self.rows, self.last_line, last_start) = (self.rows + 1, line, Some(start));
        }
        run.flush(&mut self.columns);
        self.lines = cursor.lines;
        if let Some(start) = last_start.filter(|&start| !starts_with_digit(&text[start..])) {
            let row = Cursor::new(&text[start..], layout.delimiter).row(width)?.unwrap_or_default();
            self.last_row = row.1.iter().map(|cell| cell.unescaped().into_owned()).collect();
        } else if last_start.is_some() {
            self.last_row.clear();
        }
        Ok(())
    }
}

#[inline]
fn push(columns: &mut [Cells], cells: &[Cell], line: usize) {
    for (column, cell) in columns.iter_mut().zip(cells) {
        if cell.form == Form::Quoted {
            column.push_literal(&cell.unescaped(), line);
        } else {
            column.push(cell.text, line);
        }
    }
}

/// Whether a row starts with a digit, and so with no word like `Total`.
fn starts_with_digit(row: &str) -> bool {
    row.starts_with(|first: char| first.is_ascii_digit())
}

fn ragged(line: usize, cells: usize, width: usize, rows_above: usize) -> Error {
    /// More lines than this above a table are hardly its title.
    const LONGEST_TITLE: usize = 10;
    let (advice, remedy) = match (cells < width, rows_above < LONGEST_TITLE) {
        (true, _) => ("complete it", Remedy::PadRows),
        (false, is_near_top) => (
            "put quotes around a cell that holds the separator",
            if is_near_top && width > 1 { Remedy::SkipRows(line - 1) } else { Remedy::Delimiter },
        ),
    };
    let cells = counted(cells, "cell");
    let cause = format!("the row has {cells}, but the first row has {width}; {advice}");
    Error::malformed(cause).at(line).with([remedy])
}
