//! The rows of one sheet, with each cell as a CSV file would have it. A line is a row of the sheet.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::ops::ControlFlow;

use calamine::{DataRef, ExcelDateTime, Xlsx};

use super::archive::damaged;
use crate::error::Result;
use crate::limits;
use crate::notation::{Decimal, iso_seconds};

pub(super) type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell that has a value or a formula.
#[derive(Clone)]
pub(super) struct SheetCell {
    pub(super) text: String,
    pub(super) is_formula: bool,
    /// Whether it is a formula whose value the file does not hold.
    pub(super) is_uncalculated: bool,
}

/// The cells of a row, by their columns.
pub(super) type SheetRow = BTreeMap<usize, SheetCell>;

/// Visits each row that is not blank, with its line, until `visit` breaks. A cell that is merged
/// downwards stands in each of its rows, if `fills_merged` is set.
pub(super) fn each_row(
    workbook: &mut Workbook,
    sheet: &str,
    decimal: Option<Decimal>,
    fills_merged: bool,
    mut visit: impl FnMut(usize, &SheetRow) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let merges = match fills_merged {
        true => workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
        false => Vec::new(),
    };
    let last_rows = HashMap::<_, _>::from_iter(merges.iter().map(|area| (area.start, area.end.0)));
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut carried, mut cells, mut last) =
        (Vec::<(usize, SheetCell, u32)>::new(), SheetRow::new(), None);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let ((row, column), is_formula) = (cell.pos, cell.formula.is_some());
        let text = text(&cell.value, decimal).trim().to_owned();
        if text.is_empty() && !is_formula {
            continue;
        }
        if Some(cell.pos) <= last {
            return Err(damaged("its cells are out of order"));
        }
        limits::check_columns(column as usize + 1)?;
        if let Some((earlier, _)) = last.replace(cell.pos).filter(|earlier| earlier.0 < row) {
            if finish_row(earlier, &cells, &mut visit)?.is_break() {
                return Ok(());
            }
            carried.retain(|merged| row <= merged.2);
            cells = carried.iter().map(|(column, cell, _)| (*column, cell.clone())).collect();
        }
        let found = SheetCell {
            text,
            is_formula,
            is_uncalculated: is_formula && cell.value == DataRef::Empty,
        };
        carried
            .extend(last_rows.get(&cell.pos).map(|&last| (column as usize, found.clone(), last)));
        cells.entry(column as usize).or_insert(found);
    }
    last.map_or(Ok(()), |(row, _)| finish_row(row, &cells, &mut visit).map(drop))
}

fn finish_row(
    row: u32,
    cells: &SheetRow,
    visit: &mut impl FnMut(usize, &SheetRow) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    match cells.values().any(|cell| !cell.text.is_empty() || cell.is_uncalculated) {
        true => visit(row as usize + 1, cells),
        false => Ok(ControlFlow::Continue(())),
    }
}

/// The cell as a CSV file would have it.
fn text<'a>(cell: &'a DataRef, decimal: Option<Decimal>) -> Cow<'a, str> {
    let number = |number: f64| match decimal {
        Some(Decimal::Comma) => number.to_string().replace('.', ","),
        _ => number.to_string(),
    };
    match cell {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::DateTimeIso(text) => {
            iso_seconds(text).map_or(text.into(), |(seconds, format)| format.show(seconds).into())
        }
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::Int(value) => value.to_string().into(),
        DataRef::Float(value) => number(*value).into(),
        DataRef::DateTime(time) => date(time).unwrap_or_else(|| number(time.as_f64())).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

/// A date as ISO 8601 has it. A length of time stays a number of days.
fn date(time: &ExcelDateTime) -> Option<String> {
    /// The first day of the year 10000, which Excel cannot show.
    const END_OF_DATES: f64 = 2_958_466.0;
    if time.is_duration() || !(0.0..END_OF_DATES).contains(&time.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let (day, clock) =
        (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    Some(match time.as_f64() {
        days if days < 1.0 => clock,
        days if days.fract() == 0.0 => day,
        _ => format!("{day} {clock}"),
    })
}
