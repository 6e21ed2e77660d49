//! Espresso's format.

use proptest::prelude::*;
use tables::{Output, ReadOptions};

use crate::support::{assert_refused, cells, notes, raw, read, seeded, shown};

fn is_exhaustive(file: &str) -> bool {
    raw(file, &ReadOptions::default(), Output::Last).unwrap().is_exhaustive()
}

#[test]
fn constants_are_whole_truth_tables() {
    for (cubes, labels) in [("-- 1\n", "1 1 1 1"), ("", "0 0 0 0")] {
        let file = format!(".i 2\n.o 1\n{cubes}.e\n");
        assert!(is_exhaustive(&file));
        assert_eq!(shown(read(file)), format!("x1: 0 0 1 1; x2: 0 1 0 1; y: {labels}"));
    }
}

#[test]
fn one_output_is_read() {
    let file = "# half adder\n\n.i 2\n.o 2\n.ilb a\nb\n.ob sum carry\n01 1~\n10|10\n11\n01 # on two lines\n.e\nany text";
    let named = |name| raw(file, &ReadOptions::default(), Output::Named(name))?.inferred();
    assert_eq!(shown(named("sum")), "a: 0 0 1 1; b: 0 1 0 1; sum: 0 1 1 0");
    assert_eq!(shown(read(file)), "a: 0 0 1 1; b: 0 1 0 1; carry: 0 0 0 1");
    assert!(notes(read(file)).contains("the last of the outputs"));
    assert_refused(named("a"), &["\"sum\", \"carry\""]);
}

#[test]
fn what_espresso_writes_for_the_off_set_is_the_same_function() {
    for kind in [".type r\n0- 0\n-0 0\n", "#.phase 0\n0- 1\n-0 1\n"] {
        assert_eq!(
            shown(read(format!(".i 2\n.o 1\n{kind}.e\n"))),
            "x1: 0 0 1 1; x2: 0 1 0 1; y: 0 0 0 1"
        );
    }
}

#[test]
fn a_sample_keeps_its_rows_and_their_order() {
    let contradictory = ".i 2\n.o 1\n.type fr\n11 1\n00 0\n11 0\n01 -\n";
    assert!(!is_exhaustive(contradictory));
    assert_eq!(shown(read(contradictory)), "x1: 1 0 1; x2: 1 0 1; y: 1 0 0");
    let wide = format!(".i 30\n.o 1\n.type fr\n-1-{0} 1\n000{0} 0\n", "0".repeat(27));
    assert!(!is_exhaustive(&wide));
    assert!(shown(read(wide)).starts_with("x1: 0 0 1 1 0; x2: 1 1 1 1 0; x3: 0 1 0 1 0;"));
}

#[test]
fn the_rows_that_a_specification_leaves_out_do_not_matter() {
    let digits = String::from_iter(
        (0..10).map(|digit| format!("{digit:04b} {}\n", u8::from(digit % 3 == 0))),
    );
    assert!(is_exhaustive(&format!(".i 4\n.o 1\n.type fr\n{digits}")));
}

#[test]
fn faults_and_vast_tables_are_refused() {
    let dashes = "-".repeat(64);
    for (file, parts) in [
        (".i 2\n.o 1\n1 1\n01 1\n".into(), &["line 3", "2 inputs"][..]),
        (".i 2\n.o 1\n1x 1\n".into(), &["line 3", "'x'"]),
        (".i 2\n.o 1\n.ilb a\n".into(), &["line 3", "2 names"]),
        (".i 2\n.o 1\n.p 3\n11 1\n".into(), &["1 of the 3"]),
        (".i 2\n.o 1\n.type fr\n1- 1\n-1 0\n".into(), &["row 11"]),
        (".i 2\n11 1\n".into(), &["line 2", ".o"]),
        (".mv 3 1 2 2\n".into(), &["line 1", ".mv"]),
        (format!(".i 100\n.o 1\n.type fr\n{:0<100} 1\n", &dashes[..24]), &["cells"]),
        (".i 4000000000\n".into(), &["columns"]),
        (".i 64\n.o 1\n.e\n".into(), &["2^64", ".type fr"]),
        (format!(".i 64\n.o 1\n.type fr\n{dashes} 1\n"), &["rows"]),
        (format!(".i 24\n.o 1\n{}", format!("{} 1\n", &dashes[..24]).repeat(5000)), &["overlap"]),
    ] {
        assert_refused(read(&file as &String), parts);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn cubes_mean_what_their_type_says(
        inputs in 1..=9usize,
        kind in prop::sample::select(&["f", "fd", "fr", "fdr"][..]),
        cubes in prop::collection::vec((prop::array::uniform9(prop::sample::select(&['0', '1', '-'][..])), prop::sample::select(&['0', '1', '1', '-', '~'][..])), 0..6),
    ) {
        let cubes = Vec::from_iter(cubes.iter().map(|(cube, value)| (String::from_iter(&cube[..inputs]), *value)));
        let lines = String::from_iter(cubes.iter().map(|(cube, value)| format!("{cube} {value}\n")));
        // The cube that says nothing has dashes, so that the file is a function and not a sample.
        let file = format!(".i {inputs}\n.o 1\n.type {kind}\n{lines}{} ~\n.e\n", "-".repeat(inputs));
        let says = |row: &str, value| {
            let covers = |cube: &str| cube.chars().zip(row.chars()).all(|(own, bit)| own == '-' || own == bit);
            cubes.iter().any(|cube| cube.1 == value && covers(&cube.0))
        };
        let (mut expected, mut contradictory, mut exhaustive) = (Vec::new(), false, true);
        for row in (0..1 << inputs).map(|row| format!("{row:0inputs$b}")) {
            let on = says(&row, '1');
            let off = if kind.contains('r') { says(&row, '0') } else { !on };
            let dont_care = kind.contains('d') && says(&row, '-');
            contradictory |= on && off;
            exhaustive &= on || off || dont_care;
            expected.extend(((on || off) && !dont_care).then_some((row, on)));
        }
        let result = read(&file);
        prop_assert_eq!(result.is_err(), contradictory);
        if let Ok(data) = result {
            let columns = cells(&data);
            let row = |row: usize| (String::from_iter(columns[..inputs].iter().map(|cells| &*cells[row])), columns[inputs][row] == "1");
            prop_assert_eq!(Vec::from_iter((0..data.rows()).map(row)), expected);
            prop_assert!(!exhaustive || is_exhaustive(&file));
        }
    }
}
