//! Parquet files, and the same columns in memory.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Decimal128Array, DictionaryArray, DurationSecondArray,
    Float32Array, Int64Array, RecordBatch, StringArray, TimestampSecondArray,
};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use tables::{ArrowColumn, Error, Note, RawTable, Strings, Table};

use crate::support::{assert_refused, read, read_like, shown};

fn file(columns: Vec<(&str, ArrayRef)>, compression: Compression) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder()
        .set_compression(compression)
        .set_max_row_group_row_count(Some(2))
        .build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn typed(compression: Compression) -> Vec<u8> {
    file(typed_columns(), compression)
}

fn typed_columns() -> Vec<(&'static str, ArrayRef)> {
    vec![
        ("ratio", Arc::new(Float32Array::from(vec![Some(0.25), None, Some(7.5)]))),
        (
            "price",
            Arc::new(
                Decimal128Array::from(vec![450, 1200, -5]).with_precision_and_scale(9, 2).unwrap(),
            ),
        ),
        ("day", Arc::new(Date32Array::from(vec![Some(19753), Some(0), None]))),
        (
            "city",
            Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("Oslo"), None, Some("Rome")])),
        ),
        ("card", Arc::new(Int64Array::from(vec![8901260123456789011, 8901260123456789012, 5]))),
        ("on", Arc::new(BooleanArray::from(vec![true, false, true]))),
    ]
}

/// Reads columns of three rows, each cut in two at another place.
fn in_memory(columns: Vec<(&str, ArrayRef)>, strings: Strings) -> Result<Table, Error> {
    let column = |(place, (name, cells)): (usize, (&str, ArrayRef))| ArrowColumn {
        name: name.into(),
        kind: cells.data_type().clone(),
        chunks: vec![cells.slice(0, place % 3), cells.slice(place % 3, cells.len() - place % 3)],
        strings,
    };
    let columns = columns.into_iter().enumerate().map(column).collect();
    RawTable::from_columns(columns, 3, &Default::default(), &Default::default())?.inferred()
}

const CSV: &str = "ratio,price,day,city,card,on\n0.25,4.50,2024-01-31,Oslo,8901260123456789011,True\n\
    ,12,1970-01-01,,8901260123456789012,False\n7.5,-0.05,,Rome,5,True\n";

#[test]
fn it_reads_as_its_csv_would() {
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::ZSTD(Default::default()),
        Compression::GZIP(Default::default()),
    ];
    for compression in codecs {
        assert_eq!(shown(read(typed(compression))), shown(read(CSV)));
    }
    assert_eq!(shown(read_like(&read(CSV).unwrap(), typed(Compression::SNAPPY))), shown(read(CSV)));
    assert_eq!(shown(read_like(&read(typed(Compression::SNAPPY)).unwrap(), CSV)), shown(read(CSV)));
}

#[test]
fn columns_in_memory_read_as_their_csv_would() {
    assert_eq!(shown(in_memory(typed_columns(), Strings::ByType)), shown(read(CSV)));
    let text =
        |cells: &[&str]| vec![("a", Arc::new(StringArray::from(cells.to_vec())) as ArrayRef)];
    assert_eq!(shown(in_memory(text(&["20", "?", "3"]), Strings::ByType)), "a: <20> ? <3>");
    assert_eq!(shown(in_memory(text(&["20", "?", "3"]), Strings::Untyped)), "a: 20 ? 3");
    assert_refused(in_memory(text(&["20", "3"]), Strings::ByType), &["\"a\" has 2 rows, not 3"]);
}

#[test]
fn durations_are_refused() {
    let ages = || vec![("age", Arc::new(DurationSecondArray::from(vec![1, 60, 7])) as ArrayRef)];
    let (words, earlier) = (["\"age\" holds durations", "divide"], read("age\n5\n9\n").unwrap());
    assert_refused(in_memory(ages(), Strings::ByType), &words);
    assert_refused(read(file(ages(), Compression::SNAPPY)), &words);
    assert_refused(read_like(&earlier, file(ages(), Compression::SNAPPY)), &words);
}

#[test]
fn times_with_a_zone_are_moved_to_utc_with_a_note() {
    let typed = |zone: &str| {
        let noon = TimestampSecondArray::from(vec![1_704_801_600]).with_timezone(zone);
        file(vec![("d", Arc::new(noon))], Compression::SNAPPY)
    };
    let text = |clock: &str| format!("d\n2024-01-09 {clock}\n").into_bytes();
    let earlier = read(text("08:00:00")).unwrap();
    for (file, is_moved) in [
        (typed("America/New_York"), true),
        (text("07:00:00-05:00"), true),
        (text("17:30:00+0530"), true),
        (typed("UTC"), false),
        (text("12:00:00+00:00"), false),
        (text("12:00:00"), false),
    ] {
        let note = is_moved.then(|| Note::MovedToUtc { column: "d".into() });
        for table in [read(&file), read_like(&earlier, &file)] {
            assert_eq!(table.as_ref().unwrap().notes(), note.as_slice());
            assert_eq!(shown(table), "d: 2024-01-09 12:00:00");
        }
    }
}

#[test]
fn a_dictionary_of_dates_holds_dates() {
    let days = Arc::new(Date32Array::from(vec![19753, 0]));
    let days: ArrayRef = Arc::new(DictionaryArray::<Int8Type>::new(vec![0, 1, 0].into(), days));
    let table = in_memory(vec![("a", days)], Strings::ByType);
    assert_eq!(shown(table), "a: 2024-01-31 1970-01-01 2024-01-31");
}

#[test]
fn a_dictionary_holds_categories_unless_its_strings_are_plain() {
    let days = ["2024-01-31", "2024-02-01", "2024-01-31"];
    let dictionary: ArrayRef =
        Arc::new(arrow_array::DictionaryArray::<arrow_array::types::Int8Type>::from_iter(days));
    let is_time = |strings| {
        let table = in_memory(vec![("day", dictionary.clone())], strings).unwrap();
        matches!(table.columns()[0].field().kind, tables::Kind::Time(_))
    };
    assert!(is_time(Strings::Plain) && !is_time(Strings::ByType));
}

#[test]
fn whole_numbers_keep_their_values_in_any_range() {
    for least in [-300.0, 0.0, 2f64.powi(53), f64::NEG_INFINITY, f64::NAN] {
        for span in [0.0, 2.0, 254.0, 255.0, 256.0, f64::INFINITY] {
            let numbers = [least + span, f64::NAN, least, least + 2.0];
            let column = tables::Column::numbers("a", numbers.into());
            let kept = [0, 1, 2, 3].map(|row| column.values().number(row));
            assert_eq!(format!("{kept:?}"), format!("{numbers:?}"));
        }
    }
}

#[test]
fn an_index_of_pandas_stands_first() {
    let cells: ArrayRef = Arc::new(Int64Array::from(vec![7]));
    let batch = RecordBatch::try_from_iter(["y", "key"].map(|name| (name, cells.clone()))).unwrap();
    let metadata = std::collections::HashMap::from([(
        "pandas".to_owned(),
        r#"{"index_columns": ["key"]}"#.to_owned(),
    )]);
    let schema = Arc::new((*batch.schema()).clone().with_metadata(metadata));
    let mut writer = ArrowWriter::try_new(Vec::new(), schema, None).unwrap();
    writer.write(&batch).unwrap();
    assert_eq!(shown(read(writer.into_inner().unwrap())), "key: 7; y: 7");
}

#[test]
fn its_text_stays_text() {
    let codes: ArrayRef =
        Arc::new(StringArray::from(vec![Some("20"), Some("NA"), Some("3"), None]));
    assert_eq!(
        shown(read(file(vec![("code", codes)], Compression::SNAPPY))),
        "code: <20> <NA> <3> ?"
    );
}

#[test]
fn its_text_is_read_with_the_decimal_mark_of_an_earlier_table() {
    let earlier = read("price;y\n4,50 €;1\n1.234,50 €;0\n").unwrap();
    let columns: Vec<(_, ArrayRef)> = vec![
        ("price", Arc::new(StringArray::from(vec!["1.234 €"]))),
        ("y", Arc::new(Int64Array::from(vec![1]))),
    ];
    let later = file(columns, Compression::UNCOMPRESSED);
    assert_eq!(shown(read_like(&earlier, later)), "price: 1234; y: 1");
}

#[test]
fn a_damaged_file_is_refused_or_keeps_its_rows() {
    let sound = typed(Compression::UNCOMPRESSED);
    assert_refused(read(&sound[..sound.len() / 2]), &["Parquet"]);
    for at in 4..sound.len() {
        let mut damaged = sound.clone();
        damaged[at] ^= 0x55;
        assert!(read(damaged).map_or(true, |table| table.rows() <= 3), "byte {at}");
    }
}
