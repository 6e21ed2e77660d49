//! A file's cells under their names, whatever its format, before they have kinds.

use std::borrow::Cow;

use rayon::prelude::*;

use super::header::Header;
use super::request::{Plan, Request};
use crate::column::{Column, TextSet, Texts};
use crate::error::{Cause, Error, Remedy, Result};
use crate::field::Field;
use crate::names::Finder;
use crate::note::Note;
use crate::table::Table;
use crate::typing::{self, Cells, Convention, Declared, Style};
use crate::wording::quoted;

/// A table whose columns have no kinds yet. Rows can be dropped before those are decided, so that
/// a footnote does not turn a column of numbers into text.
pub struct RawTable {
    pub(super) columns: Vec<RawColumn>,
    pub(super) rows: usize,
    pub(super) style: Style,
    /// The line of the first row, in the formats where that row may or may not hold names.
    pub(super) header_line: Option<usize>,
    pub(super) exhaustive: bool,
    pub(super) notes: Vec<Note>,
    unheaded_width: Option<usize>,
    expects_no_header: bool,
}

pub(super) struct RawColumn {
    pub(super) name: String,
    pub(super) content: Content,
    pub(super) declared: Declared,
    pub(super) unnamed: bool,
    pub(super) hidden: bool,
    /// Whether its type has a time zone other than UTC.
    pub(super) zoned: bool,
}

#[derive(Clone)]
pub(super) enum Content {
    Cells(Cells),
    /// From a format that has types, with the user's words for a missing value.
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Typed(Column, Plan),
    /// It is an error to use the column.
    Unreadable(Error),
}

impl RawColumn {
    pub(super) fn new(name: String, content: Content, declared: Declared) -> Self {
        Self { name, content, declared, unnamed: false, hidden: false, zoned: false }
    }

    fn note_on_zone(&self) -> Option<Note> {
        self.zoned.then(|| Note::MovedToUtc { column: self.name.clone() })
    }

    fn cells(&self) -> Result<Cow<'_, Cells>> {
        match &self.content {
            Content::Cells(cells) => Ok(Cow::Borrowed(cells)),
            Content::Typed(column, plan) => Ok(Cow::Owned(column.to_cells(plan.plain.clone()))),
            Content::Unreadable(error) => Err(error.clone()),
        }
    }

    /// Whether it has no name and no cell, as a separator at the end of each line makes.
    fn is_empty(&self) -> bool {
        let Content::Cells(cells) = &self.content else { return false };
        let are_blank = |spellings: &Texts| spellings.iter().all(str::is_empty);
        self.unnamed && cells.spellings().map_or(cells.rows().unwrap_or(0) == 0, are_blank)
    }

    fn inferred(self, style: &Style, notes: &mut Vec<Note>) -> Result<Column> {
        let column = match self.content {
            Content::Typed(column, plan) if self.declared == Declared::Nothing => column
                .aligned(&Field { missing: plan.plain.missing.clone(), ..column.field().clone() }),
            Content::Cells(cells) => {
                typing::inferred(&self.name, cells, self.declared, style, notes)
            }
            _ => typing::inferred(
                &self.name,
                self.cells()?.into_owned(),
                self.declared,
                style,
                notes,
            ),
        };
        Ok(Column { unnamed: self.unnamed, hidden: self.hidden, ..column? })
    }
}

impl RawTable {
    /// With fewer rows, columns in memory are read and aligned on the calling thread alone.
    pub const FEW_ROWS: usize = 1 << 12;

    pub(super) fn new(
        columns: Vec<RawColumn>,
        rows: usize,
        convention: Convention,
        notes: Vec<Note>,
    ) -> Self {
        let style = Style { convention, ..Style::default() };
        let (header_line, unheaded_width) = (None, None);
        Self {
            columns,
            rows,
            style,
            header_line,
            exhaustive: false,
            notes,
            unheaded_width,
            expects_no_header: false,
        }
    }

    /// The cells below a header.
    pub(super) fn headed(
        header: &Header,
        cells: Vec<Cells>,
        rows: usize,
        convention: Convention,
        mut notes: Vec<Note>,
    ) -> Self {
        let names = header.spelt_out().into_iter().zip(&header.names);
        let column = |((name, given), cells): ((String, &Option<String>), Cells)| RawColumn {
            unnamed: given.is_none(),
            ..RawColumn::new(name, Content::Cells(cells), Declared::Nothing)
        };
        if header.title_lines > 0 {
            notes.insert(0, Note::TitleSkipped { lines: header.title_lines });
        }
        notes.extend(header.has_row_names.then_some(Note::RowNames));
        let columns = names.zip(cells).map(column).collect();
        Self { header_line: Some(header.line), ..Self::new(columns, rows, convention, notes) }
    }

    /// Applies the options that every format shares.
    pub(super) fn finished(mut self, request: &Request) -> Result<Self> {
        let options = request.options;
        (self.style.named, self.style.date_order) = (options.decimal, options.date_order);
        self.expects_no_header = options.header.is_none() && request.selection.unheaded.is_some();
        let selects_all = request.selection.fields.is_none();
        if selects_all && options.header == Some(false) && self.header_line.is_some() {
            let is_blank = |column: &RawColumn| match &column.content {
                Content::Cells(cells) => {
                    cells.spellings().is_some_and(|all| all.iter().all(str::is_empty))
                }
                _ => false,
            };
            // Only the last ones go, so that the places of the others stay.
            while self.columns.pop_if(|column| is_blank(column)).is_some() {}
            self.unheaded_width = Some(self.columns.len());
        }
        if selects_all {
            let mut ignored = vec![false; self.columns.len()];
            for name in &options.ignore {
                self.finder().each_of(name)?.into_iter().for_each(|at| ignored[at] = true);
            }
            for name in &options.text {
                for at in self.finder().each_of(name)? {
                    self.columns[at].declared = Declared::Categories;
                }
            }
            let mut ignored = ignored.into_iter();
            self.columns.retain(|column| ignored.next() == Some(false) && !column.is_empty());
        }
        if selects_all && options.header.is_none() {
            self.check_names()?;
        }
        self.drop_twins(selects_all)?;
        let cells = self.columns.iter().filter_map(|column| match &column.content {
            Content::Cells(cells) if column.declared != Declared::Categories => Some(cells),
            _ => None,
        });
        self.style = self.style.seeing(cells);
        Ok(self)
    }

    /// Refuses a column without a name. The first may be a saved row index, which has none.
    fn check_names(&self) -> Result<()> {
        match (self.columns.iter().skip(1).find(|column| column.unnamed), self.header_line) {
            (Some(column), Some(line)) => {
                Err(Error::ambiguous(format!("{} has no name", column.name)).at(line).with([
                    Remedy::SkipRows(line),
                    Remedy::NoHeader,
                    Remedy::Header,
                ]))
            }
            _ => Ok(()),
        }
    }

    /// Drops each column that repeats an earlier one, name and cells.
    fn drop_twins(&mut self, refuses_others: bool) -> Result<()> {
        let (mut names, mut firsts, mut twins) = (TextSet::default(), Vec::new(), Vec::new());
        for (second, column) in self.columns.iter().enumerate() {
            let Some(&first) = firsts.get(names.insert(&column.name)) else {
                firsts.push(second);
                continue;
            };
            let texts = |at: usize| self.columns[at].cells().map(|cells| cells.to_texts()).ok();
            if texts(first) == texts(second) {
                twins.push(second);
            } else if refuses_others {
                let error =
                    Error::from(Cause::NamedTwice { name: column.name.clone(), first, second });
                return Err(error.at(self.header_line).with([Remedy::Ignore(column.name.clone())]));
            }
        }
        let mut places = 0..;
        for twin in self
            .columns
            .extract_if(.., |_| places.next().is_some_and(|at| twins.binary_search(&at).is_ok()))
        {
            self.notes.extend(refuses_others.then_some(Note::TwinDropped { column: twin.name }));
        }
        Ok(())
    }

    fn finder(&self) -> Finder<'_> {
        Finder::new(self.names())
    }

    /// The names of its columns, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| &*column.name)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Whether the format says that the only rows left out are those that do not matter.
    pub fn is_exhaustive(&self) -> bool {
        self.exhaustive
    }

    /// The number of columns in the file, if it has no header.
    pub fn unheaded_width(&self) -> Option<usize> {
        self.unheaded_width
    }

    /// The same table, as if it were from a file without a header that has this many columns.
    pub fn with_unheaded_width(self, unheaded_width: Option<usize>) -> Self {
        Self { unheaded_width, ..self }
    }

    /// Whether a workbook hides this column.
    pub fn is_hidden(&self, index: usize) -> bool {
        self.columns[index].hidden
    }

    /// The place of the column with this name, in any letter case.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.finder().one(name).map_err(|error| self.explained(error))
    }

    /// Adds the likely reason why a column is not there.
    fn explained(&self, error: Error) -> Error {
        match self.header_line {
            Some(line) if self.expects_no_header => error.at(line).with([Remedy::NoHeader]),
            Some(line) if self.columns.len() == 1 => {
                error.at(line).with([Remedy::Delimiter, Remedy::SkipRows(line)])
            }
            _ => error,
        }
    }

    /// A column's cells, as they are written.
    pub fn texts(&self, index: usize) -> Result<Texts> {
        Ok(self.columns[index].cells()?.to_texts())
    }

    /// Removes a column, and reads it as categories whatever its cells look like.
    pub fn take_categories(&mut self, index: usize) -> Result<Column> {
        let column = self.columns.remove(index);
        let cells = column.cells()?.into_owned();
        typing::inferred_categories(
            &column.name,
            cells,
            column.declared,
            &self.style,
            &mut self.notes,
        )
    }

    /// Keeps the columns with these names alone.
    pub fn select<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let (finder, mut kept) = (self.finder(), vec![false; self.columns.len()]);
        for name in names {
            finder.each_of(name)?.into_iter().for_each(|at| kept[at] = true);
        }
        let mut kept = kept.into_iter();
        self.columns.retain(|_| kept.next() == Some(true));
        Ok(())
    }

    /// Keeps these rows alone, which are in rising order.
    pub fn retain(&mut self, rows: &[usize]) {
        self.rows = rows.len();
        self.columns.par_iter_mut().for_each(|column| match &mut column.content {
            Content::Cells(cells) => cells.retain(rows),
            Content::Typed(typed, _) => *typed = typed.subset(rows),
            Content::Unreadable(_) => {}
        });
    }

    /// Drops the last row, which stands on `line` and holds totals.
    pub(super) fn drop_totals(&mut self, line: usize) {
        self.retain(&Vec::from_iter(0..self.rows - 1));
        self.notes.push(Note::TotalsSkipped { line });
    }

    /// The table in which each column has the kind that its cells suggest.
    pub fn inferred(mut self) -> Result<Table> {
        self.notes.retain(|note| !matches!(note, Note::BlankRowsSkipped { .. } | Note::RowNames));
        let typed = |column: RawColumn| {
            let mut notes = Vec::from_iter(column.note_on_zone());
            column.inferred(&self.style, &mut notes).map(|column| (column, notes))
        };
        let typed = self.columns.into_par_iter().map(typed).collect();
        assembled(typed, self.rows, self.notes)
    }

    /// The table of these fields, which must be among those that were selected.
    pub fn aligned(self, fields: &[&Field]) -> Result<Table> {
        let (finder, mut wanted) = (self.finder(), vec![None; self.columns.len()]);
        for (order, &field) in fields.iter().enumerate() {
            let at = finder.one(&field.name).map_err(|error| self.explained(error))?;
            if wanted[at].replace((order, field)).is_some() {
                let (name, found) = (quoted(&field.name), quoted(&self.columns[at].name));
                return Err(Error::ambiguous(format!(
                    "{name} and another column both match {found}"
                )));
            }
        }
        let needed = self.columns.into_iter().zip(wanted);
        let mut needed =
            Vec::from_iter(needed.filter_map(|(column, wanted)| Some((wanted?, column))));
        needed.sort_by_key(|((order, _), _)| *order);
        let typed = |((_, field), column): ((usize, &Field), RawColumn)| {
            let mut notes = Vec::from_iter(column.note_on_zone());
            let column = match column.content {
                Content::Cells(cells) => {
                    // A format's own decimal point says nothing of its strings.
                    let is_text = matches!(column.declared, Declared::Strings | Declared::Nominal);
                    let convention =
                        if is_text { Convention::Commas } else { self.style.convention };
                    typing::aligned(field, cells, &Style { convention, ..self.style }, &mut notes)
                }
                Content::Typed(typed, plan) => typed
                    .aligned(&Field { missing: plan.plain.missing.clone(), ..field.clone() })
                    .map(|column| Column { field: field.clone(), ..column }),
                Content::Unreadable(error) => Err(error),
            };
            Ok((column?, notes))
        };
        assembled(map_columns(needed, self.rows, typed), self.rows, self.notes)
    }
}

/// What `work` makes of each column. For a few rows, waking other threads would take longer.
pub(super) fn map_columns<T: Send, U: Send>(
    columns: Vec<T>,
    rows: usize,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    match rows < RawTable::FEW_ROWS {
        true => columns.into_iter().map(work).collect(),
        false => columns.into_par_iter().map(work).collect(),
    }
}

/// The table of these columns, or the error of the first that has one.
fn assembled(
    typed: Vec<Result<(Column, Vec<Note>)>>,
    rows: usize,
    mut notes: Vec<Note>,
) -> Result<Table> {
    let mut columns = Vec::with_capacity(typed.len());
    for result in typed {
        let (column, more) = result?;
        columns.push(column);
        notes.extend(more);
    }
    Ok(Table::with_rows(columns, rows)?.with_notes(notes))
}
