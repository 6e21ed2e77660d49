//! Named, typed columns of one length.

use std::sync::Arc;

use crate::column::{Column, TextSet};
use crate::error::{Cause, Error, Result};
use crate::field::Field;
use crate::names::Finder;
use crate::note::Note;
use crate::wording::{counted, quoted};

/// Columns of one length, with distinct names. Its clones share their cells.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    rows: usize,
    names: Arc<TextSet>,
    notes: Vec<Note>,
}

impl Table {
    /// A table of these columns.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        let rows = columns.first().map_or(0, |column| column.values().rows());
        Self::with_rows(columns, rows)
    }

    /// A table that has this many rows, even if it has no column.
    pub fn with_rows(columns: Vec<Column>, rows: usize) -> Result<Self> {
        crate::limits::check_columns(columns.len())?;
        crate::limits::check_size(rows, 0)?;
        let mut names = TextSet::default();
        for (second, column) in columns.iter().enumerate() {
            let (name, first) = (column.name(), names.insert(column.name()));
            if first < second {
                return Err(Cause::NamedTwice { name: name.to_owned(), first, second }.into());
            }
            if column.values().rows() != rows {
                let (name, own_rows) = (quoted(name), counted(column.values().rows(), "row"));
                return Err(Error::malformed(format!("column {name} has {own_rows}, not {rows}")));
            }
        }
        Ok(Self { columns, rows, names: Arc::new(names), notes: Vec::new() })
    }

    pub(crate) fn with_notes(self, notes: Vec<Note>) -> Self {
        Self { notes, ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Every column, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column with exactly this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.names.find(name).map(|index| &self.columns[index])
    }

    /// The place of the column with this name, in any letter case.
    pub fn find(&self, name: &str) -> Result<usize> {
        let in_any_case = || Finder::new(self.columns.iter().map(Column::name)).one(name);
        self.names.find(name).map_or_else(in_any_case, Ok)
    }

    /// What a user should be told about how the file was read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A table of these rows, in this order. Levels keep their codes.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| column.subset(rows)).collect();
        Self { columns, rows: rows.len(), names: self.names.clone(), notes: Vec::new() }
    }

    /// A column for each field, found by its name and read as its kind.
    pub fn aligned<'a>(&self, fields: impl IntoIterator<Item = &'a Field>) -> Result<Self> {
        let column = |field: &Field| self.columns[self.find(&field.name)?].aligned(field);
        let columns = fields.into_iter().map(column).collect::<Result<_>>()?;
        Ok(Self::with_rows(columns, self.rows)?.with_notes(self.notes.clone()))
    }
}
