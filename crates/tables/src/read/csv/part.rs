//! Reading one block of rows into columns.

use super::records::{Cell, Cursor, Form};
use super::run::Run;
use crate::error::{Error, Result, counted};
use crate::read::Notation;
use crate::read::blocks::as_text;
use crate::read::cells::{Cells, Keep};

/// What every row of a file has in common.
pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) keeps: Vec<Keep>,
    /// The fewest cells that a row may have. Gaps stand for the rest.
    pub(super) fewest_cells: usize,
    pub(super) notation: Notation,
}

/// Rows that follow one another. Lines count from the first of them.
pub(super) struct Part {
    pub(super) columns: Vec<Cells>,
    pub(super) rows: usize,
    pub(super) lines: usize,
    /// The first blank line.
    pub(super) blank_line: Option<usize>,
    /// The line of the last row.
    pub(super) last_line: usize,
}

impl Part {
    pub(super) fn new(layout: &Layout) -> Self {
        let columns = layout.keeps.iter().map(|&keep| Cells::new(keep)).collect();
        Self { columns, rows: 0, lines: 0, blank_line: None, last_line: 0 }
    }

    /// Moves the rows of `next` here, and leaves it ready for another block.
    pub(super) fn append(&mut self, next: &mut Self, notation: &Notation) {
        for (column, more) in self.columns.iter_mut().zip(&mut next.columns) {
            column.append(more, self.lines, notation);
        }
        self.blank_line = self.blank_line.or(next.blank_line.take().map(|line| self.lines + line));
        if next.rows > 0 {
            self.last_line = self.lines + next.last_line;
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
        let mut cells = Vec::new();
        let width = self.columns.len();
        while !cursor.rest().is_empty() {
            let line = cursor.lines + 1;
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
            // `""` is how a table of one column writes a gap.
            let is_blank =
                |cell: &Cell| cell.text.is_empty() && !(cell.form == Form::Quoted && width == 1);
            if flags.is_none() && !overflows && cells.iter().all(is_blank) {
                self.blank_line.get_or_insert(line);
                continue;
            }
            if overflows || count < layout.fewest_cells {
                return Err(ragged(line, count, width, self.rows));
            }
            cells.extend((count..width).map(|_| Cell { text: "", form: Form::Bare }));
            if let Some(flags) = flags {
                run.push(flags, &mut self.columns);
                let (before, after) = cells.split_at(run.columns.start);
                push(&mut self.columns, before, line, &layout.notation);
                push(&mut self.columns[run.columns.end..], after, line, &layout.notation);
            } else {
                run.flush(&mut self.columns);
                push(&mut self.columns, &cells, line, &layout.notation);
                if !run.columns.is_empty() {
                    run.choose(&self.columns);
                }
            }
            (self.rows, self.last_line) = (self.rows + 1, line);
        }
        run.flush(&mut self.columns);
        self.lines = cursor.lines;
        Ok(())
    }
}

#[inline]
fn push(columns: &mut [Cells], cells: &[Cell], line: usize, notation: &Notation) {
    for (column, cell) in columns.iter_mut().zip(cells) {
        if cell.form == Form::Quoted {
            column.push(&cell.unescaped(), line, notation);
        } else {
            column.push(cell.text, line, notation);
        }
    }
}

fn ragged(line: usize, cells: usize, width: usize, rows_above: usize) -> Error {
    /// More lines than this above a table are hardly its title.
    const LONGEST_TITLE: usize = 10;
    let advice = if cells < width {
        "complete it, or use --pad-rows to read the rest as gaps".into()
    } else if rows_above < LONGEST_TITLE {
        format!(
            "use --skip-rows {} if the table starts here, or put quotes around a cell that holds \
             the separator",
            line - 1
        )
    } else {
        "put quotes around a cell that holds the separator, or name another with --delimiter".into()
    };
    let cells = counted(cells, "cell");
    Error::at(line, format!("the row has {cells}, but the first row has {width}; {advice}"))
}
