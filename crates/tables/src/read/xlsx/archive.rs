//! A workbook as a zip archive: its size, and the markup that calamine does not report.

use std::fmt::Display;
use std::io::{self, BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::limits::MAX_WORKBOOK_BYTES;

/// The limit of the file and of its parts other than sheets, which are held in memory.
const MAX_HELD_BYTES: u64 = MAX_WORKBOOK_BYTES / 8;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The whole file, unless it is too large packed or unpacked.
pub(super) fn load(input: impl Read) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    if input.take(MAX_HELD_BYTES + 1).read_to_end(&mut file)? as u64 > MAX_HELD_BYTES {
        return Err(too_large());
    }
    check_unpacked_size(&file).map(|()| file)
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::malformed(format!(
        "this is a zip archive, but no xlsx workbook that can be read: {cause}"
    ))
}

fn too_large() -> Error {
    Error::too_large("the workbook is too large; save the table as CSV")
}

/// A small archive can unpack to any size, and can understate that size.
fn check_unpacked_size(file: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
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

/// What a sheet says about its cells, beside their values.
#[derive(Default)]
pub(super) struct Markup {
    /// Whether the writer asks for formulas to be calculated, as it has not done so itself.
    pub(super) needs_calculation: bool,
    /// The first and last of each run of hidden columns, from 1.
    pub(super) hidden_columns: Vec<(usize, usize)>,
    pub(super) hidden_rows: usize,
    /// The lines that are rows of totals.
    pub(super) totals: Vec<usize>,
}

impl Markup {
    pub(super) fn read(file: &[u8], sheet: &str) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
        let (mut markup, mut id) = (Self::default(), None);
        each_element(&mut archive, "xl/workbook.xml", |name, element| match name {
            "calcPr" => markup.needs_calculation = is_set(element, "fullCalcOnLoad"),
            "sheet" if attribute(element, "name").as_deref() == Some(sheet) => {
                id = attribute(element, "id")
            }
            _ => {}
        })?;
        let sheets = related(&mut archive, "xl/workbook.xml", |link| attribute(link, "Id") == id)?;
        let Some(path) = sheets.first() else { return Ok(markup) };
        let number = |element: &BytesStart, name| attribute(element, name)?.parse::<usize>().ok();
        each_element(&mut archive, path, |name, element| match name {
            "col" if is_set(element, "hidden") => {
                markup.hidden_columns.extend(number(element, "min").zip(number(element, "max")));
            }
            "row" => markup.hidden_rows += usize::from(is_set(element, "hidden")),
            _ => {}
        })?;
        let is_table = |link: &BytesStart| {
            attribute(link, "Type").is_some_and(|kind| kind.ends_with("/table"))
        };
        for table in related(&mut archive, path, is_table)? {
            each_element(&mut archive, &table, |name, element| {
                if name == "table" && number(element, "totalsRowCount").is_some_and(|rows| rows > 0)
                {
                    let range = attribute(element, "ref").unwrap_or_default();
                    let last_line = range.rsplit(|c: char| !c.is_ascii_digit()).next();
                    markup.totals.extend(last_line.and_then(|line| line.parse::<usize>().ok()));
                }
            })?;
        }
        Ok(markup)
    }
}

/// The paths of the parts that `part` links to, of the links that are `wanted`.
fn related(
    archive: &mut Archive,
    part: &str,
    wanted: impl Fn(&BytesStart) -> bool,
) -> Result<Vec<String>> {
    let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
    let mut paths = Vec::new();
    each_element(archive, &format!("{folder}/_rels/{name}.rels"), |_, link| {
        let Some(target) = attribute(link, "Target").filter(|_| wanted(link)) else { return };
        let mut steps = Vec::from_iter(folder.split('/').filter(|_| !target.starts_with('/')));
        for step in target.split('/').filter(|step| !step.is_empty()) {
            if step == ".." {
                steps.truncate(steps.len().saturating_sub(1))
            } else {
                steps.push(step)
            }
        }
        paths.push(steps.join("/"));
    })?;
    Ok(paths)
}

/// Visits each element of a part with its local name. A part that is absent has none.
fn each_element(
    archive: &mut Archive,
    path: &str,
    mut visit: impl FnMut(&str, &BytesStart),
) -> Result<()> {
    let Ok(part) = archive.by_name(path) else { return Ok(()) };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) => {
                visit(element.local_name().as_ref(), &element)
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found =
        element.attributes().flatten().find(|found| found.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn is_set(element: &BytesStart, name: &str) -> bool {
    matches!(attribute(element, name).as_deref(), Some("1" | "true"))
}
