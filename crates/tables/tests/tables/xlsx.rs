//! Workbooks.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Formula, TableColumn, TableFunction, Workbook, XlsxError};
use tables::Column;
use zip::write::SimpleFileOptions;

use crate::support::{assert_refused, notes, read, read_with, shown};

/// Written by openpyxl, with the sheets `Visits`, `Titled` and an empty one.
const WORKBOOK: &[u8] = include_bytes!("../fixtures/visits.xlsx");
const READ: &str = "code: <B07> <A1> <B07>; dose: 1.5 ? 20; day: 2024-01-31 2024-02-01 2024-01-31; ill: <TRUE> <FALSE> <FALSE>";

/// A workbook with the columns `dose` and `y`, of two rows, after `change` has had it.
fn workbook(change: impl FnOnce(&mut Workbook) -> Result<(), XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["dose", "y"])
        .unwrap()
        .write_row_matrix(1, 0, [[4.5, 1.0], [7.0, 0.0]])
        .unwrap();
    change(&mut workbook).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_sheet_reads_as_its_csv_would() {
    assert_refused(read(WORKBOOK), &["\"Visits\", \"Titled\"", "Sheet"]);
    for sheet in ["visits", "Titled"] {
        assert_eq!(shown(read_with(WORKBOOK, |options| options.sheet = Some(sheet.into()))), READ);
    }
}

#[test]
fn a_sheet_of_notes_and_a_row_of_totals_are_not_data() {
    let noted = workbook(|workbook| {
        workbook.add_worksheet().write_column(0, 0, ["Read me", "Doses are in mg."]).map(drop)
    });
    let totalled = workbook(|workbook| {
        let columns = [
            TableColumn::new().set_header("dose").set_total_function(TableFunction::Sum),
            TableColumn::new().set_header("y"),
        ];
        let table = rust_xlsxwriter::Table::new().set_columns(&columns).set_total_row(true);
        workbook.worksheet_from_index(0)?.add_table(0, 0, 3, 1, &table).map(drop)
    });
    for (file, note) in [(noted, "look like notes"), (totalled, "totals on line 4")] {
        assert_eq!(shown(read(&file)), "dose: 4.5 7; y: 1 0");
        assert!(notes(read(&file)).contains(note));
    }
}

#[test]
fn a_formula_needs_a_value_that_was_worked_out() {
    let with = |formula: Formula| {
        workbook(|workbook| {
            workbook.worksheet_from_index(0)?.write_formula(2, 0, formula).map(drop)
        })
    };
    assert_refused(read(with(Formula::new("=3+4"))), &["line 3", "formula"]);
    assert_eq!(shown(read(with(Formula::new("=3+4").set_result("7")))), "dose: 4.5 7; y: 1 0");
    let failed = with(Formula::new("=1/0").set_result("#DIV/0!"));
    assert_eq!(shown(read(&failed)), "dose: 4.5 ?; y: 1 0");
    assert!(notes(read(&failed)).contains("#DIV/0!"));
}

#[test]
fn what_is_hidden_is_read_and_marked() {
    let file = workbook(|workbook| {
        workbook.worksheet_from_index(0)?.set_column_hidden(1)?.set_row_hidden(2).map(drop)
    });
    assert!(read(&file).unwrap().columns().iter().map(Column::is_hidden).eq([false, true]));
    assert!(notes(read(&file)).contains("1 hidden row"));
}

#[test]
fn a_cell_merged_downwards_stands_in_each_of_its_rows() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["plan", "y"]).unwrap().write_column(1, 1, [1, 0, 1, 0, 1]).unwrap();
    sheet
        .merge_range(1, 0, 3, 0, "basic", &Default::default())
        .unwrap()
        .write(5, 0, "pro")
        .unwrap();
    let read = shown(read(workbook.save_to_buffer().unwrap()));
    assert_eq!(read, "plan: <basic> <basic> <basic> ? <pro>; y: 1 0 1 0 1");
}

#[test]
fn damaged_and_swollen_workbooks_are_refused() {
    assert_refused(read(&WORKBOOK[..2000]), &["xlsx"]);
    assert_refused(read(b"\xd0\xcf\x11\xe0 old"), &["save it as xlsx"]);

    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", SimpleFileOptions::default()).unwrap();
    archive.write_all(&[b' '; 5000]).unwrap();
    let file = archive.finish().unwrap().into_inner();
    let directory = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (stated_size, cause) in [(1u32 << 30, "too large"), (10, "xlsx")] {
        let mut file = file.clone();
        file[directory + 24..][..4].copy_from_slice(&stated_size.to_le_bytes());
        assert_refused(read(file), &[cause]);
    }
}
