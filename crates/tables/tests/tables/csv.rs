//! Delimited text.

use proptest::prelude::*;
use tables::{Decimal, Values, limits};

use crate::support::{assert_refused, cells, quoted, read, read_with, seeded, shown};

const CLEAN: &str = "on,age,city,y\n1,31.5,Oslo,yes\n0,?,Rome,no\n1,40,Oslo,no\n0,2,Oslo,no\n";
const READ: &str = "on: 1 0 1 0; age: 31.5 ? 40 2; city: <Oslo> <Rome> <Oslo> <Oslo>; y=yes: 1000";

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t").replace('\n', "\r\n"));
    assert_eq!(shown(read(Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)))), READ);
    for variant in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("\n \n{CLEAN},,,\n\n"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("no\n", "no,\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect(),
        CLEAN.replace("2,Oslo,no", "2,OSLO\u{a0},No"),
        CLEAN.replace('?', "N/A").replace("1,40", "1.0,4e1"),
    ] {
        assert_eq!(shown(read(&variant)), READ, "{variant:?}");
    }
}

#[test]
fn what_is_ambiguous_names_its_line_and_the_option_that_settles_it() {
    for (title, lines) in [("Survey\n\n", 2), ("Survey,,,\n", 1), ("By:,me\nOn:,Monday\n", 2)] {
        let titled = format!("{title}{CLEAN}");
        assert_refused(read(&titled), &["line ", &format!("--skip-rows {lines}")]);
        assert_eq!(shown(read_with(&titled, |options| options.skip_rows = lines)), READ);
    }

    let bare = CLEAN.split_once('\n').unwrap().1;
    assert_refused(read(bare), &["line 1", "--no-header"]);
    assert_refused(read("0,1,1\n1,1,0\n0,0,1\n"), &["line 1", "--no-header"]);
    let unheaded = shown(read_with(bare, |options| options.header = Some(false)));
    assert_eq!(
        unheaded,
        READ.replace("on:", "x1:").replace("age", "x2").replace("city", "x3").replace("y=", "x4=")
    );

    let commas = CLEAN.replace(',', ";").replace("31.5", "31,5");
    assert_refused(read(&commas), &["line 2", "\"31,5\"", "--decimal comma"]);
    assert_eq!(shown(read_with(&commas, |options| options.decimal = Some(Decimal::Comma))), READ);
    assert_refused(
        read_with(CLEAN, |options| options.decimal = Some(Decimal::Comma)),
        &["\"31.5\""],
    );

    let stray = CLEAN.replace('?', "unknown");
    assert_refused(read(&stray), &["line 3", "--missing \"unknown\"", "--text \"age\""]);
    assert_eq!(shown(read_with(&stray, |options| options.missing = vec!["unknown".into()])), READ);
    let as_text = shown(read_with(&stray, |options| options.text = vec!["AGE".into()]));
    assert!(as_text.contains("age: <31.5> <unknown> <40> <2>"));

    let short = "y,a,b\n1,1,2\n0,1\n1,0,3\n";
    assert_refused(read(short), &["line 3", "2 cells", "--pad-rows"]);

    assert_eq!(
        shown(read_with(short, |options| options.pad_rows = true)),
        "y: 1 1; a: 1 0; b=3: 01"
    );

    let latin = b"city,y\nOslo,1\nK\xf6ln,0\n";
    assert_refused(read(latin), &["line 3", "--encoding"]);
    assert!(
        shown(read_with(latin, |options| options.encoding = Some("latin1".into())))
            .contains("Köln")
    );

    assert_refused(read("a,b,a,y\n1,0,1,1\n"), &["line 1", "columns 1 and 3", "--ignore"]);
    assert_refused(read(CLEAN.replace("Rome", "\"Rome")), &["line 3", "never closed"]);
    assert_refused(read(CLEAN.replace("Oslo", "\"Oslo")), &["line 2", "never closed"]);
    assert_refused(read(CLEAN.replace(',', " ")), &["--delimiter"]);
    assert_refused(read(""), &["empty"]);
    assert_refused(read("a,y\n"), &["no rows"]);
}

#[test]
fn thousands_are_read_once_the_decimal_mark_is_named() {
    for (file, decimal) in [
        ("n;y\n1,234.5;1\n-12,000;0\n", Decimal::Point),
        ("n;y\n1.234,5;1\n-12\u{a0}000;0\n", Decimal::Comma),
    ] {
        assert_refused(read(file), &["line 2", "--decimal"]);
        assert_eq!(
            shown(read_with(file, |options| options.decimal = Some(decimal))),
            "n: 1234.5 -12000; y=1: 10"
        );
    }
}

#[test]
fn numbered_names_and_a_saved_index_are_a_header() {
    assert_eq!(shown(read("0,1,2,y\n1,0,1,1\n0,0,1,0\n")), "0: 1 0; 1: 0 0; 2: 1 1; y=1: 10");
    assert!(read(",a,y\n0,1,1\n1,0,0\n").unwrap().inputs.columns()[0].is_unnamed());
}

#[test]
fn codes_that_differ_in_case_and_scales_that_end_in_a_word_are_categories() {
    let file = "gene,doors,y\nAA,2,1\nAa,more,0\naa,4,0\nAa,more,1\n";
    assert_eq!(
        shown(read(file)),
        "gene: <AA> <Aa> <aa> <Aa>; doors: <2> <more> <4> <more>; y=1: 1001"
    );
    assert_eq!(
        shown(read("a,y\ncaf\u{e9},1\ncafe\u{301},0\n")),
        "a: <caf\u{e9}> <caf\u{e9}>; y=1: 10"
    );
}

#[test]
fn a_reading_that_may_surprise_gets_a_note() {
    for (file, note) in [
        ("a,y\n12%,1\n7.5%,0\n", "read as categories"),
        ("a,y\n007,1\n7,0\n", "007 is read as 7"),
        ("a,y\nyes,1\nYes,0\n", "\"Yes\" is read as \"yes\""),
        ("a,remark\n1,fine\n0,fine\n", "--label"),
    ] {
        assert!(read(file).unwrap().inputs.notes()[0].contains(note), "{file}");
    }
    assert!(read(CLEAN).unwrap().inputs.notes().is_empty());
}

#[test]
fn a_word_for_a_gap_holds_in_every_kind_of_column() {
    let file = "a,b,y\n0,0,no\n1,2,yes\n";
    let data = read_with(file, |options| options.missing = vec!["0".into()]);
    assert_eq!(shown(data), "a: ? 1; b: ? 2; y=yes: 01");
}

/// Several blocks, in which columns change their kind late and quoted cells hold line ends.
#[test]
fn a_long_file_reads_the_same_on_any_number_of_threads() {
    const ROWS: usize = 30_000;
    let cell = |row: usize, column: usize| match column {
        0 => format!("<id\n{row}>"),
        5 if row == 20_001 => "?".into(),
        11 if row > 25_000 => (row % 3).to_string(),
        12 if row > 15_000 => (row as f64 / 8.0).to_string(),
        13 if row < 9_000 => row.to_string(),
        _ => ((row * 2_654_435_761) >> (column + 7) & 1).to_string(),
    };
    let written = |cell: String| match cell.strip_prefix('<') {
        Some(text) => quoted(&text[..text.len() - 1]),
        None => cell,
    };
    let line =
        |row| Vec::from_iter((0..21).map(|column| written(cell(row, column)))).join(",") + "\r\n";
    let header = Vec::from_iter((0..21).map(|column| format!("c{column}"))).join(",");
    let file = format!("{header}\r\n{}", String::from_iter((0..ROWS).map(line)));
    let expected = Vec::from_iter(
        (0..20).map(|column| Vec::from_iter((0..ROWS).map(|row| cell(row, column)))),
    );
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let data = read(&file).unwrap();
            assert!(cells(&data.inputs) == expected);
            assert!(matches!(data.inputs.columns()[1].values(), Values::Flags(_)));
            assert!(data.labels.iter().eq((0..ROWS).map(|row| cell(row, 20) == "1")));
            assert_eq!(cells(&data.subset(&[29_999, 3]).inputs)[0], [cell(29_999, 0), cell(3, 0)]);
            // Each row takes two lines.
            assert_refused(
                read(file.replace(",3500.125,", ",oops,")),
                &["line 56004:", "\"oops\""],
            );
            assert_refused(read(file.replace(",3500.125,", ",")), &["line 56004:", "20 cells"]);
        });
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_refused(read("a,".repeat(limits::MAX_COLUMNS + 1)), &["columns"]);
    assert_refused(
        read(format!("a,y\n1,1\n\"{}", "x".repeat(limits::MAX_ROW_BYTES + 9))),
        &["line 3", "MiB"],
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_in_quotes_comes_back(
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(&["a", ",", ";", "\"", "\n", "\r", " ", "é"][..]), 0..6), 1..9),
        delimiter in prop::sample::select(&[",", ";", "\t"][..]),
        end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let texts = Vec::from_iter(texts.iter().map(|pieces| format!("<{}>", pieces.concat())));
        let rows = String::from_iter(texts.iter().map(|text| format!("{}{delimiter}1{end}", quoted(text))));
        let data = read(format!("text{delimiter}y{end}{rows}")).unwrap();
        prop_assert_eq!(&cells(&data.inputs)[0], &Vec::from_iter(texts.iter().map(|text| format!("<{text}>"))));
    }
}

#[test]
fn json_is_called_json() {
    assert_refused(read(r#"[{"a": 1, "y": 0}]"#), &["JSON"]);
    assert!(read("[a],y\n0,1\n1,0\n").is_ok());
}

#[test]
fn skipping_every_line_names_the_flag() {
    assert_refused(read_with("a,y\n0,1\n", |options| options.skip_rows = 9), &["--skip-rows"]);
}
