//! Columns that are filled cell by cell, for the formats that leave cells out.

use super::Notation;
use super::cells::{Cells, Keep};
use crate::error::Result;
use crate::limits;

/// A few cells can stand for a vast table here, so memory is counted before it is taken.
pub(super) struct Grid {
    columns: Vec<Cells>,
    /// For each column, the cell that is meant where none is given.
    fillers: Vec<String>,
    /// The memory of the rows that are stored so far.
    bytes: u64,
    rows: usize,
    notation: Notation,
}

impl Grid {
    pub(super) fn new(notation: Notation) -> Self {
        Self { columns: Vec::new(), fillers: Vec::new(), bytes: 0, rows: 0, notation }
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn add_column(&mut self, keep: Keep, filler: &str) {
        self.columns.push(Cells::new(keep));
        self.fillers.push(filler.to_owned());
    }

    pub(super) fn add_row(&mut self) -> Result<()> {
        self.rows += 1;
        limits::check_size(self.rows, self.rows as u64 * self.width() as u64 / 8)
    }

    /// Sets a cell of the last row, which must not be set yet.
    pub(super) fn set(&mut self, column: usize, cell: &str, line: usize) -> Result<()> {
        let cells = &mut self.columns[column];
        let Some(stored) = cells.rows() else { return Ok(()) };
        let others = self.bytes - cells.bytes_at(stored);
        if stored + 1 < self.rows {
            limits::check_size(self.rows, others + cells.bytes_at(self.rows))?;
            cells.push_copies(&self.fillers[column], self.rows - 1 - stored, line, &self.notation);
        }
        cells.push(cell, line, &self.notation);
        self.bytes = others + cells.bytes_at(self.rows);
        limits::check_size(self.rows, self.bytes)
    }

    pub(super) fn finish(mut self) -> Result<(Vec<Cells>, Notation)> {
        let absent = |cells: &Cells| self.rows - cells.rows().unwrap_or(self.rows);
        // The first filler may widen its column, so the size is known only after it.
        for (cells, filler) in self.columns.iter_mut().zip(&self.fillers) {
            cells.push_copies(filler, absent(cells).min(1), 0, &self.notation);
        }
        let bytes = self.columns.iter().map(|cells| cells.bytes_at(self.rows)).sum();
        limits::check_size(self.rows, bytes)?;
        for (cells, filler) in self.columns.iter_mut().zip(&self.fillers) {
            cells.push_copies(filler, absent(cells), 0, &self.notation);
        }
        Ok((self.columns, self.notation))
    }
}
