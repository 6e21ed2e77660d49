//! Columns that are filled cell by cell, for the formats that leave cells out.

use crate::error::Result;
use crate::limits;
use crate::typing::Cells;

/// A check visits every column, so it is not made for each row.
const ROWS_BETWEEN_CHECKS: usize = 4096;

/// A few cells can stand for a vast table here, so memory is counted before it is taken.
#[derive(Default)]
pub(super) struct Grid {
    columns: Vec<Cells>,
    /// For each column, the cell that is meant where none is given.
    fillers: Vec<Cell<String>>,
    /// The memory of the rows that are stored so far.
    bytes: u64,
    rows: usize,
}

/// A cell's text, and whether the file marks it as a value whatever it spells.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell<T> {
    pub(super) text: T,
    pub(super) is_literal: bool,
}

impl<T: AsRef<str>> Cell<T> {
    pub(super) fn bare(text: T) -> Self {
        Self { text, is_literal: false }
    }

    fn push(&self, cells: &mut Cells, count: usize, line: usize) {
        match self.is_literal {
            true => (0..count).for_each(|_| cells.push_literal(self.text.as_ref(), line)),
            false => cells.push_copies(self.text.as_ref(), count, line),
        }
    }
}

impl Grid {
    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn add_column(&mut self, cells: Cells, filler: Cell<String>) {
        self.columns.push(cells);
        self.fillers.push(filler);
    }

    pub(super) fn add_row(&mut self) -> Result<()> {
        self.rows += 1;
        if self.rows.is_multiple_of(ROWS_BETWEEN_CHECKS) {
            self.check_when_filled()
        } else {
            Ok(())
        }
    }

    /// Refuses a table that will be too large once the absent cells are filled in.
    fn check_when_filled(&self) -> Result<()> {
        limits::check_size(
            self.rows,
            self.columns.iter().map(|cells| cells.bytes_at(self.rows)).sum(),
        )
    }

    /// Sets a cell of the last row, which must not be set yet.
    pub(super) fn set(&mut self, column: usize, cell: Cell<&str>, line: usize) -> Result<()> {
        let cells = &mut self.columns[column];
        let Some(stored) = cells.rows() else { return Ok(()) };
        let others = self.bytes - cells.bytes_at(stored);
        if stored + 1 < self.rows {
            limits::check_size(self.rows, others + cells.bytes_at(self.rows))?;
            self.fillers[column].push(cells, self.rows - 1 - stored, line);
        }
        cell.push(cells, 1, line);
        self.bytes = others + cells.bytes_at(self.rows);
        limits::check_size(self.rows, self.bytes)
    }

    pub(super) fn finish(mut self) -> Result<Vec<Cells>> {
        let absent = |cells: &Cells| self.rows - cells.rows().unwrap_or(self.rows);
        // The first filler may widen its column, so the size is known only after it.
        for (cells, filler) in self.columns.iter_mut().zip(&self.fillers) {
            filler.push(cells, absent(cells).min(1), 0);
        }
        self.check_when_filled()?;
        for (cells, filler) in self.columns.iter_mut().zip(&self.fillers) {
            filler.push(cells, absent(cells), 0);
        }
        Ok(self.columns)
    }
}
