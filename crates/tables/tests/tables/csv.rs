//! Delimited text.

use std::io::Write;

use proptest::prelude::*;
use tables::{Values, limits};

use crate::support::{
    assert_refused, cells, notes, quoted, read, read_like, read_like_with, read_with, seeded, shown,
};

const CLEAN: &str = "on,age,city,y\n1,31.5,Oslo,yes\n0,?,Rome,no\n1,40,Oslo,no\n0,2,Oslo,no\n";
const READ: &str =
    "on: 1 0 1 0; age: 31.5 ? 40 2; city: <Oslo> <Rome> <Oslo> <Oslo>; y: <yes> <no> <no> <no>";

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
        format!("Survey\n\n{CLEAN}"),
        format!("Survey,,,\n{CLEAN}"),
        format!("By:,me\nOn:,Monday\n{CLEAN}"),
        CLEAN.replace(',', ";").replace("31.5", "31,5"),
        CLEAN.lines().map(|line| format!("{line},{}\n", line.split(',').next().unwrap())).collect(),
        format!("{CLEAN}Total,73.5,,\n"),
    ] {
        assert_eq!(shown(read(&variant)), READ, "{variant:?}");
    }
}

#[test]
fn gzip_makes_no_difference() {
    let zipped = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    assert_eq!(shown(read(zipped(CLEAN))), READ);
    assert_eq!(shown(read([zipped(&CLEAN[..20]), zipped(&CLEAN[20..])].concat())), READ);
    assert!(read(&zipped(CLEAN)[..50]).is_err());
    // Past its two magic bytes, damage either shows or does no harm.
    for at in 2..zipped(CLEAN).len() {
        let mut damaged = zipped(CLEAN);
        damaged[at] ^= 0x55;
        assert!(read(damaged).map_or(true, |table| shown(Ok(table)) == READ), "byte {at}");
    }
}

#[test]
fn what_is_ambiguous_names_its_line_and_the_option_that_settles_it() {
    let bare = CLEAN.split_once('\n').unwrap().1;
    for file in [bare, "0,1,1\n1,1,0\n0,0,1\n", "34,north,yes\n51,south,no\n29,east,yes\n"] {
        assert_refused(read(file), &["line 1", "NoHeader"]);
    }
    let numbered =
        READ.replace("on:", "x1:").replace("age", "x2").replace("city", "x3").replace("y:", "x4:");
    assert_eq!(shown(read_with(bare, |options| options.header = Some(false))), numbered);

    let stray = CLEAN.replace('?', "unknown");
    assert_refused(read(&stray), &["line 3", r#"Missing("unknown")"#, r#"Text("age")"#]);
    assert_eq!(shown(read_with(&stray, |options| options.missing = vec!["unknown".into()])), READ);
    let as_text = shown(read_with(&stray, |options| options.text = vec!["AGE".into()]));
    assert!(as_text.contains("age: <31.5> <unknown> <40> <2>"));

    let short = "y,a,b\n1,1,2\n0,1\n1,0,3\n";
    assert_refused(read(short), &["line 3", "2 cells", "PadRows"]);
    assert_eq!(
        shown(read_with(short, |options| options.pad_rows = true)),
        "y: 1 0 1; a: 1 1 0; b: 2 ? 3"
    );

    let latin = b"city,y\nOslo,1\nK\xf6ln,0\n";
    assert_refused(read(latin), &["line 3", "Encoding"]);
    assert!(
        shown(read_with(latin, |options| options.encoding = Some("latin1".into())))
            .contains("Köln")
    );

    assert_refused(read("a,b,a,y\n1,0,0,1\n"), &["line 1", "columns 1 and 3", "Ignore"]);
    assert_refused(read(CLEAN.replace("Rome", "\"Rome")), &["line 3", "never closed"]);
    assert_refused(read(CLEAN.replace("Oslo", "\"Oslo")), &["line 2", "never closed"]);
    assert_refused(read(""), &["empty"]);
    assert_refused(read(r#"[{"a": 1, "y": 0}]"#), &["JSON"]);
    assert!(read("[a],y\n0,1\n1,0\n").is_ok());
    assert_refused(read_with("a,y\n0,1\n", |options| options.skip_rows = 9), &["skip"]);
}

#[test]
fn numbered_names_and_a_saved_index_are_a_header() {
    assert_eq!(shown(read("0,1,2,y\n1,0,1,1\n0,0,1,0\n")), "0: 1 0; 1: 0 0; 2: 1 1; y: 1 0");
    for indexed in [",a,y\n1,7,1\n2,8,0\n", "\"a\",\"y\"\n\"1\",7,1\n\"2\",8,0\n"] {
        assert!(read(indexed).unwrap().columns()[0].is_unnamed());
        assert_eq!(shown(read(indexed)), "column 1: 1 2; a: 7 8; y: 1 0");
    }
}

#[test]
fn a_row_that_gets_no_prediction_gets_a_note() {
    let earlier = read("a,b\n1,2\n3,4\n").unwrap();
    for (file, line) in [
        ("a,b\n1,2\n,\n3,4\n", "line 3"),
        ("a,b\n1,2\n3,4\n,\n", "line 4"),
        ("a,b\n1,2\n3,4\nTotal,6\n", "line 4"),
    ] {
        assert_eq!(shown(read_like(&earlier, file)), "a: 1 3; b: 2 4");
        assert!(notes(read_like(&earlier, file)).contains(line), "{file}");
    }
    assert_eq!(notes(read_like(&earlier, "a,b\n1,2\n\n")), "");
}

/// Several blocks, in which columns change their kind late and quoted cells hold line ends.
#[test]
fn a_later_file_whose_rows_have_a_cell_too_many_gets_a_note() {
    let earlier = read("price,age\n900,30\n1500,50\n").unwrap();
    assert!(notes(read_like(&earlier, "price,age\n1,234,40\n")).contains("one cell more"));
}

#[test]
fn a_later_file_without_a_header_keeps_an_empty_last_column() {
    let earlier = read("x1,x2,x3\n4,5,6\n7,8,9\n").unwrap();
    let later = read_like_with(&earlier, "1,2,\n", |options| options.header = Some(false));
    assert_eq!(shown(later), "x1: 1; x2: 2; x3: ?");
}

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
        (0..21).map(|column| Vec::from_iter((0..ROWS).map(|row| cell(row, column)))),
    );
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let data = read(&file).unwrap();
            assert!(cells(&data) == expected);
            assert!(matches!(data.columns()[1].values(), Values::Flags(_)));
            assert_eq!(cells(&data.subset(&[29_999, 3]))[0], [cell(29_999, 0), cell(3, 0)]);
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
fn a_table_past_its_memory_gives_an_even_sample_of_whole_rows() {
    let line = |row: usize| format!("{row}.5,c{},{}\n", row % 4, row % 2);
    let file = format!("a,b,y\n{}", String::from_iter((0..400_000).map(line)));
    let selection = tables::Selection { sampled_past: Some(600_000), ..Default::default() };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            tables::RawTable::read(&mut file.as_bytes(), &Default::default(), &selection)?
                .inferred()
        })
        .unwrap()
    });
    assert!(cells(&one) == cells(&three) && (33_000..66_000).contains(&one.rows()));
    assert_eq!(one.notes(), [tables::Note::Sampled { rows: one.rows(), of: 400_000 }]);
    let mut by_quarter_and_kind = [0; 16];
    for row in 0..one.rows() {
        let place = one.columns()[0].values().number(row) as usize;
        assert_eq!(
            Vec::from_iter(one.columns().iter().filter_map(|column| column.text(row))).join(",")
                + "\n",
            line(place)
        );
        by_quarter_and_kind[place / 100_000 * 4 + place % 4] += 1;
    }
    assert!(
        by_quarter_and_kind.iter().all(|&rows| one.rows().abs_diff(16 * rows) < one.rows() / 20)
    );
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
        prop_assert_eq!(&cells(&data)[0], &Vec::from_iter(texts.iter().map(|text| format!("<{text}>"))));
    }
}
