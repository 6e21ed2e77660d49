//! Excel workbooks, read cell by cell. A line is a row of the sheet.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::cells::Keep;
use super::grid::Grid;
use super::names::folded;
use super::sheet::{Header, Request, Sheet};
use super::{Decimal, Notation};
use crate::error::{Error, Result, listed, quoted};
use crate::limits::{self, MAX_WORKBOOK_BYTES};

/// The limit of the file and of its parts other than sheets, which are held in memory.
const MAX_HELD_BYTES: u64 = MAX_WORKBOOK_BYTES / 8;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(input: impl Read, request: &Request) -> Result<Sheet> {
    let mut file = Vec::new();
    if input.take(MAX_HELD_BYTES + 1).read_to_end(&mut file)? as u64 > MAX_HELD_BYTES {
        return Err(too_large());
    }
    check_unpacked_size(&file)?;
    let mut workbook = Xlsx::new(Cursor::new(&file[..])).map_err(damaged)?;
    let name = choose_sheet(&mut workbook, request.options.sheet.as_deref())?;
    let merges = workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?;
    let merged_to_row =
        HashMap::<_, _>::from_iter(merges.iter().map(|area| (area.start, area.end.0)));
    // By column, a cell that is merged with those below it, and the last row that it stands for.
    let mut carried = BTreeMap::<usize, (String, u32)>::new();
    let mut reader = workbook.worksheet_cells_reader(&name).map_err(damaged)?;

    let mut grid = Grid::new(Notation::new(request.options));
    let (mut first_row, mut first_line) = (Vec::new(), None);
    let (mut last, mut blank_line) = ((0, 0), None);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let (line, column) = (row as usize + 1, column as usize);
        let text = text(cell.get_value(), request.options.decimal);
        let text = text.trim();
        if text.is_empty() || line <= request.options.skip_rows {
            continue;
        }
        if (line, column) <= last {
            return Err(damaged("its cells are out of order"));
        }
        limits::check_columns(column + 1)?;
        while grid.width() <= column {
            // The names are known only at the end, when no column can be added any more.
            grid.add_column(Keep::Spellings, "");
            first_row.push(String::new());
        }
        let is_first = *first_line.get_or_insert(line) == line;
        if is_first {
            first_row[column] = text.to_owned();
        }
        if !is_first || request.options.header == Some(false) {
            if line > last.0 {
                grid.add_row()?;
                blank_line = blank_line.or((!is_first && line > last.0 + 1).then_some(last.0 + 1));
                carried.retain(|_, (_, last_row)| row <= *last_row);
                carried.iter().try_for_each(|(&column, (text, _))| grid.set(column, text, line))?;
            }
            if let Entry::Vacant(place) = carried.entry(column) {
                grid.set(column, text, line)?;
                if let Some(&last_row) = merged_to_row.get(&cell.get_position()) {
                    place.insert((text.to_owned(), last_row));
                }
            }
        }
        last = (line, column);
    }
    let line =
        first_line.ok_or_else(|| Error::new(format!("the sheet {} is empty", quoted(&name))))?;
    let header =
        Header::of_first_row(&Vec::from_iter(first_row.iter().map(|cell| &**cell)), line, request)?;
    let rows = grid.rows();
    let (columns, notation) = grid.finish()?;
    Ok(Sheet { blank_line, ..Sheet::new(header, columns, rows, notation) })
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("this is not an xlsx workbook that can be read: {cause}"))
}

fn too_large() -> Error {
    Error::new("the workbook is too large; save the table as CSV")
}

/// A small archive can unpack to any size, and can understate that size.
fn check_unpacked_size(file: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let (mut sheets_room, mut others_room) = (MAX_WORKBOOK_BYTES, MAX_HELD_BYTES);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let is_sheet = part.name_raw().starts_with(b"xl/worksheets/");
        let room = if is_sheet { &mut sheets_room } else { &mut others_room };
        let size = part.size();
        *room = room.checked_sub(size).ok_or_else(too_large)?;
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

fn choose_sheet(workbook: &mut Workbook, wanted: Option<&str>) -> Result<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let found = sheets.iter().find(|sheet| folded(&sheet.name) == folded(wanted));
        return found.map(|sheet| sheet.name.clone()).ok_or_else(|| {
            let names = listed(sheets.iter().map(|sheet| &*sheet.name));
            Error::new(format!("no sheet is named {}; there are {names}", quoted(wanted)))
        });
    }
    let mut filled = Vec::new();
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            if *cell.get_value() != DataRef::Empty {
                filled.push(sheet.name);
                break;
            }
        }
    }
    match &filled[..] {
        [] => Err(Error::new("the workbook is empty")),
        [only] => Ok(only.clone()),
        several => Err(Error::new(format!(
            "the workbook has the sheets {}; pick one with --sheet",
            listed(several.iter().map(|name| &**name))
        ))),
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
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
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
