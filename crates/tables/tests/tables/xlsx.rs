//! Workbooks.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{assert_refused, read, read_with, shown};

/// Written by openpyxl, with the sheets `Visits`, `Titled` and an empty one.
const WORKBOOK: &[u8] = include_bytes!("../fixtures/visits.xlsx");
const READ: &str = "code: <B07> <A1> <B07>; dose: 1.5 ? 20; day: <2024-01-31> <2024-02-01> <2024-01-31>; ill=TRUE: 100";

#[test]
fn a_sheet_reads_as_its_csv_would() {
    assert_refused(read(WORKBOOK), &["\"Visits\", \"Titled\";", "--sheet"]);
    assert_eq!(shown(read_with(WORKBOOK, |options| options.sheet = Some("visits".into()))), READ);
    assert_refused(
        read_with(WORKBOOK, |options| options.sheet = Some("Titled".into())),
        &["line 1", "--skip-rows 1"],
    );
    let below_title = read_with(WORKBOOK, |options| {
        (options.sheet, options.skip_rows) = (Some("Titled".into()), 1)
    });
    assert_eq!(shown(below_title), READ);
}

#[test]
fn a_cell_merged_downwards_stands_in_each_of_its_rows() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["plan", "y"]).unwrap().write_column(1, 1, [1, 0, 1, 0, 1]).unwrap();
    sheet
        .merge_range(1, 0, 3, 0, "basic", &Default::default())
        .unwrap()
        .write(5, 0, "pro")
        .unwrap();
    let read = shown(read(workbook.save_to_buffer().unwrap()));
    assert_eq!(read, "plan: <basic> <basic> <basic> ? <pro>; y=1: 10101");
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
