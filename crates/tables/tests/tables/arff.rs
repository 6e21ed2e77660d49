//! Weka's format.

use proptest::prelude::*;

use crate::support::{assert_refused, cells, read, seeded, shown};

const HEADER: &str = "% a comment\n@RELATION r\n@attribute 'the size' integer [1,10]\n\
    @Attribute colour{ red, 'dark blue', \"it\\'s\"}\n@attribute grade {1,2,3}\n\
    @attribute y {no,yes} % the label\n@data\n";

#[test]
fn dense_and_sparse_rows_mean_the_same() {
    let expected = "the size: 0 2.5 ?; colour: <red> <dark blue> <it's>; grade: <1> <3> <1>; y: <no> <yes> <no>";
    let dense = "0,red,1,no\n2.5, 'dark blue',\t3 ,yes % note\n\n?,'it\\'s',1,no,{1}\n";
    let sparse = "{}\n{0 2.5, 1 \"dark blue\", 2 3, 3 yes}\n{0 ?,1 \"it's\"}\n";
    for rows in [dense, sparse] {
        assert_eq!(shown(read(format!("{HEADER}{rows}").replace('\n', "\r\n"))), expected);
    }
}

#[test]
fn only_a_bare_question_mark_is_missing_and_declared_values_stay_apart() {
    let header =
        "@relation r\n@attribute mark {NA,'?',Mars,MARS,'\\101'}\n@attribute x real\n@data\n";
    let rows = "NA,1\n'?',,Infinity\n?,?\nMars,2\nMARS,3\nA,4\n";
    assert_eq!(
        shown(read(format!("{header}{rows}"))),
        "mark: <NA> <?> ? <Mars> <MARS> <A>; x: 1 inf ? 2 3 4"
    );
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    for (row, cause) in [
        ("1,red,1", "3 values"),
        ("1,red,1,no,2", "more than 4"),
        ("1,pink,1,no", "\"pink\""),
        ("big,red,1,no", "\"big\""),
        ("1,'red,1,no", "never closed"),
        ("1,red,1,no,{5}", "weight"),
        ("{2 1, 1 red}", "next index"),
        ("{4 1}", "next index"),
        ("{0 1", "never closed"),
    ] {
        assert_refused(read(format!("{HEADER}{row}\n")), &["line 8", cause]);
    }
    assert_refused(read("@relation r\n@attribute bag relational\n"), &["line 2", "\"bag\""]);
}

#[test]
fn sparse_rows_that_stand_for_too_much_are_refused() {
    let attributes =
        String::from_iter((0..50_000).map(|index| format!("@attribute a{index} {{p,q}}\n")));
    assert_refused(
        read(format!("@relation r\n{attributes}@data\n{}", "{}\n".repeat(100_000))),
        &["GiB"],
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_mix_of_dense_and_sparse_rows_comes_back(
        rows in prop::collection::vec((prop::array::uniform4(prop_oneof![9 => Just(0), 3 => Just(1), 1 => -400..400]), any::<bool>()), 1..200),
    ) {
        let mut file = String::from_iter((0..4).map(|index| format!("@attribute a{index} real\n")));
        file += "@attribute y {0,1}\n@data\n";
        for (values, sparse) in &rows {
            let given = values.iter().enumerate().filter(|value| *value.1 != 0);
            file += &match sparse {
                true => format!("{{{}}}\n", Vec::from_iter(given.map(|(at, x)| format!("{at} {x}"))).join(",")),
                false => format!("{},1\n", values.map(|value| value.to_string()).join(",")),
            };
        }
        let data = read(&file).unwrap();
        let column = |index: usize| Vec::from_iter(rows.iter().map(|row| row.0[index].to_string()));
        prop_assert_eq!(&cells(&data)[..4], Vec::from_iter((0..4).map(column)));
        prop_assert!(cells(&data)[4].iter().map(|cell| cell.contains('1')).eq(rows.iter().map(|row| !row.1)));
    }

    #[test]
    fn a_damaged_file_is_refused_or_keeps_its_rows(at in 0..40usize, byte in prop::sample::select(&b"{}',\\ ?9x\xff"[..])) {
        let mut rows = b"1,'dark blue',1,no\n{0 2, 2 3, 3 yes}\n3,red,2,no\n".to_vec();
        prop_assume!(rows[at] != b'\n');
        rows[at] = byte;
        match read([HEADER.as_bytes(), &rows].concat()) {
            Ok(data) => prop_assert_eq!(data.rows(), 3),
            Err(error) => prop_assert!(error.line() >= Some(8), "{}", error),
        }
    }
}
