//! Excel workbooks.

mod archive;
mod rows;

use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};

use self::archive::{Markup, damaged};
use self::rows::{SheetRow, Workbook, each_row};
use super::grid::{Cell, Grid};
use super::header::{Header, Row, TOP_ROWS};
use super::raw::{Content, RawTable};
use super::request::{Plan, Request};
use super::totals::is_totals;
use crate::error::{Error, Remedy, Result};
use crate::names::folded;
use crate::note::Note;
use crate::typing::{Convention, Keep};
use crate::wording::{listed, quoted};

/// The names of sheets that explain a table, less their spaces.
const NOTES: [&str; 12] = [
    "readme",
    "notes",
    "note",
    "about",
    "info",
    "cover",
    "legend",
    "metadata",
    "instructions",
    "dictionary",
    "datadictionary",
    "codebook",
];

pub(super) fn read(input: impl Read, request: &Request) -> Result<RawTable> {
    let (file, mut notes) = (archive::load(input)?, Vec::new());
    let mut workbook = Xlsx::new(Cursor::new(&file[..])).map_err(damaged)?;
    let (sheet, top) = choose_sheet(&mut workbook, request, &mut notes)?;
    let markup = Markup::read(&file, &sheet)?;
    let mut header = Header::find(&top, request)?;
    header.check(&top, request)?;
    let first_line = if header.first_data == 0 { header.line } else { header.line + 1 };

    // Numbers are written with the mark that the user names, so that they agree with any in text.
    let decimal = request.options.decimal;
    let convention = decimal.map_or(Convention::Point, |_| Convention::Unknown);
    let plans = request.plans(&header.spelt_out(), convention, &mut notes)?;
    let mut body = Body { last_line: first_line - 1, ..Body::default() };
    plans.iter().for_each(|plan| body.add_column(plan));
    each_row(&mut workbook, &sheet, decimal, true, |line, row| {
        if markup.totals.contains(&line) {
            notes.push(Note::TotalsSkipped { line });
        } else if line >= first_line {
            body.add_row(line, row)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    notes.extend(body.blank_line.map(|first_line| Note::BlankRowsSkipped { first_line }));
    notes.extend(
        (markup.hidden_rows > 0).then_some(Note::HiddenRowsRead { rows: markup.hidden_rows }),
    );

    header.names.resize(body.grid.width(), None);
    let (rows, last_row) = (body.grid.rows(), spelt_out(&body.last_row, body.grid.width()));
    let cells = body.grid.finish()?;
    let ends_in_totals = rows > 1 && is_totals(&last_row, &cells);
    let mut raw = RawTable::headed(&header, cells, rows, convention, notes);
    if ends_in_totals {
        raw.drop_totals(body.last_line);
    }
    for ((column, formulas), number) in raw.columns.iter_mut().zip(body.formulas).zip(1..) {
        column.hidden = markup.hidden_columns.iter().any(|run| (run.0..=run.1).contains(&number));
        // A writer that calculates nothing saves no value, or 0 for every formula.
        let placeholder =
            formulas.first.filter(|_| markup.needs_calculation && !formulas.has_value);
        let is_data = |&line: &usize| !ends_in_totals || line < body.last_line;
        if let Some(line) = formulas.first_uncalculated.or(placeholder).filter(is_data) {
            let cause = format!(
                "column {} has a formula with no saved value; open the workbook in a spreadsheet \
                 program and save it",
                quoted(&column.name)
            );
            column.content = Content::Unreadable(Error::malformed(cause).at(line));
        }
    }
    Ok(raw)
}

/// The rows below the header.
#[derive(Default)]
struct Body {
    grid: Grid,
    formulas: Vec<Formulas>,
    blank_line: Option<usize>,
    last_line: usize,
    last_row: SheetRow,
}

/// The formulas of one column, by their lines.
#[derive(Clone, Copy, Default)]
struct Formulas {
    first: Option<usize>,
    first_uncalculated: Option<usize>,
    /// Whether any has a value other than 0.
    has_value: bool,
}

impl Body {
    fn add_column(&mut self, plan: &Plan) {
        self.grid.add_column(plan.cells(), Cell::default());
        self.formulas.push(Formulas::default());
    }

    fn add_row(&mut self, line: usize, row: &SheetRow) -> Result<()> {
        self.grid.add_row()?;
        if line > self.last_line + 1 {
            self.blank_line.get_or_insert(self.last_line + 1);
        }
        for (&column, cell) in row {
            while self.grid.width() <= column {
                self.add_column(&Plan { keep: Keep::Values, plain: Default::default() });
            }
            self.grid.set(column, Cell::bare(&cell.text), line)?;
            if cell.is_formula {
                let formulas = &mut self.formulas[column];
                formulas.first.get_or_insert(line);
                formulas.first_uncalculated =
                    formulas.first_uncalculated.or(cell.is_uncalculated.then_some(line));
                formulas.has_value |= cell.text != "0";
            }
        }
        let may_be_totals =
            row.values().next().is_some_and(|first| first.text.starts_with(char::is_alphabetic));
        (self.last_line, self.last_row) =
            (line, if may_be_totals { row.clone() } else { SheetRow::new() });
        Ok(())
    }
}

fn spelt_out(row: &SheetRow, width: usize) -> Vec<String> {
    (0..width)
        .map(|column| row.get(&column).map(|cell| cell.text.clone()).unwrap_or_default())
        .collect()
}

/// The sheet that is asked for, or the only visible one that holds a table, with its first rows.
fn choose_sheet(
    workbook: &mut Workbook,
    request: &Request,
    notes: &mut Vec<Note>,
) -> Result<(String, Vec<Row>)> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = listed(sheets.iter().map(|sheet| &sheet.name));
    match &request.options.sheet {
        Some(wanted) => sheets.retain(|sheet| folded(&sheet.name) == folded(wanted)),
        None => sheets.retain(|sheet| sheet.visible == SheetVisible::Visible),
    }
    if let (Some(wanted), []) = (&request.options.sheet, &sheets[..]) {
        return Err(Error::malformed(format!(
            "no sheet is named {}; there are {names}",
            quoted(wanted)
        )));
    }
    let with_top =
        |sheet: calamine::Sheet| Ok((top_rows(workbook, &sheet.name, request)?, sheet.name));
    let mut filled = sheets.into_iter().map(with_top).collect::<Result<Vec<_>>>()?;
    filled.retain(|(top, _)| !top.is_empty());
    let is_table = |(top, name): &(Vec<Row>, String)| {
        let is_wide = |row: &&Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let letters = folded(name).replace(|c: char| !c.is_alphabetic(), "");
        top.iter().filter(is_wide).count() > 1 && !NOTES.contains(&&*letters)
    };
    if filled.len() > 1 && filled.iter().any(is_table) {
        filled.retain(is_table);
        notes.push(Note::SheetChosen { name: filled[0].1.clone() });
    }
    if filled.len() > 1 {
        let names = listed(filled.iter().map(|sheet| &sheet.1));
        return Err(
            Error::ambiguous(format!("the workbook has the sheets {names}")).with([Remedy::Sheet])
        );
    }
    filled
        .pop()
        .map(|(top, name)| (name, top))
        .ok_or_else(|| Error::malformed("there is no table: the sheet is empty"))
}

fn top_rows(workbook: &mut Workbook, sheet: &str, request: &Request) -> Result<Vec<Row>> {
    let mut top = Vec::new();
    each_row(workbook, sheet, None, false, |line, row| {
        top.extend((line > request.options.skip_rows).then(|| (line, row.clone())));
        Ok(if top.len() < TOP_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let width =
        top.iter().filter_map(|(_, row)| row.keys().next_back()).max().map_or(0, |last| last + 1);
    Ok(top.iter().map(|(line, row)| Row { line: *line, cells: spelt_out(row, width) }).collect())
}
