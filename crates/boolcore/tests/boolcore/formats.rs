//! What the readers accept, and what they say about the rest. ABC checks the writers, in the
//! workspace's tests.

use boolcore::formats::InputFormat::{self, Aiger, Dimacs};
use boolcore::formats::OutputFormat;
use boolcore::{Formula, Point};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

use crate::support::{formula, truth_table};

/// The half adder of the format's own description, with its gates out of order.
const HALF_ADDER: &str =
    "aag 7 2 0 2 3\n2\n4\n6\n12\n6 13 15\n12 2 4\n14 3 5\ni0 x\no0 s\nc\nhalf adder\n";
const CNF: &str = "c two clauses\np cnf 4 2\n1 -2\n 0 2 3 0\n";

fn outputs(format: InputFormat, bytes: &[u8]) -> (usize, Vec<Formula>) {
    let read = format.read(bytes).unwrap();
    (read.vars, read.circuit.outputs.iter().map(|&wire| read.circuit.to_formula(wire)).collect())
}

#[test]
fn files_are_read_however_they_were_saved() {
    for (format, text, vars, expected) in [
        (Aiger, HALF_ADDER, 2, &["x1 ^ x2", "x1 & x2"][..]),
        (Aiger, "aag 3 2 0 2 0\n6\n2\n3\n1\n", 2, &["!x2", "true"]),
        (Dimacs, CNF, 4, &["(x1 | !x2) & (x2 | x3)"]),
        (Dimacs, "p cnf 2 1\n-2 0\n%\n0\n", 2, &["!x2"]),
        (Dimacs, "p cnf 2 1\n0\n", 2, &["false"]),
    ] {
        let tables =
            |formulas: Vec<Formula>| Vec::from_iter(formulas.iter().map(|f| truth_table(f, vars)));
        let expected = tables(expected.iter().map(|text| text.parse().unwrap()).collect());
        let saved = [
            text.into(),
            text.trim_end().into(),
            format!("\u{feff}{}\r\n", text.replace('\n', " \r\n").replace(' ', " \t")),
        ];
        for saved in saved {
            let (found, formulas) = outputs(format, saved.as_bytes());
            assert_eq!((found, &tables(formulas)), (vars, &expected), "{saved:?}");
        }
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (format, text, line, cause) in [
        (Aiger, "", 1, "empty"),
        (Aiger, CNF, 1, "expected the header"),
        (Aiger, "aag 1 0 1 1 0\n2 3\n2\n", 1, "sequential"),
        (Aiger, "aag 1 1 0 0 0 1\n2\n2\n", 1, "properties"),
        (Aiger, "aag 1 1 0 0 0\n2\n", 1, "no output"),
        (Aiger, "aig 99999999 99999999 0 1 0\n2\n", 1, "the most is"),
        (Aiger, "aag 4000000000 1 0 4000000000 0\n2\n2\n", 3, "ends where an output is due"),
        (Aiger, "aag 2 1 0 1 1\n2\n4\n4 2\n", 4, "expected an AND gate"),
        (Aiger, "aag 2 1 0 1 1\n2\n4\n4 2 6\n", 4, "past the header's last"),
        (Aiger, "aag 3 1 0 1 1\n2\n4\n4 2 6\n", 4, "6 is never defined"),
        (Aiger, "aag 3 1 0 1 2\n2\n4\n4 2 7\n6 4 2\n", 4, "depends on itself"),
        (Aiger, "aag 2 1 0 1 1\n2\n2\n2 3 3\n", 4, "defined twice"),
        (Aiger, "aag 3 1 0 1 1\n2\n4\n4 2 2\n6 2 4\n", 5, "after the last gate"),
        (Aiger, "aig 3 2 0 1 1\n6\n\x02", 2, "gate 1 is damaged"),
        (Aiger, "aig 3 2 0 1 1\n6\n\x00\x02", 2, "depends on itself"),
        (Dimacs, "c nothing\n", 1, "ends before the header"),
        (Dimacs, "p wcnf 1 1\n1 1 0\n", 1, "expected the header"),
        (Dimacs, "p cnf 2 1\n1 x 0\n", 2, "found \"x\""),
        (Dimacs, "p cnf 2 1\n1 -3 0\n", 2, "variable 3 is past"),
        (Dimacs, "p cnf 2 2\n1 0\n2\n", 3, "cut short"),
        (Dimacs, "p cnf 2 2\n1 0\n", 2, "says 2 clauses, and there are 1"),
    ] {
        let error = format.read(text.as_bytes()).unwrap_err();
        assert!(error.line == line && error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn aiger_is_read_back_and_damage_never_panics() {
    let rng = &mut Rng::seed_from_u64(1);
    for round in 0..3000 {
        let formulas = [(); 2].map(|()| formula(6, 3, rng));
        let format = [OutputFormat::AsciiAiger, OutputFormat::BinaryAiger][round % 2];
        let mut bytes = format.write(&formulas, 70).unwrap();
        let (vars, read) = outputs(Aiger, &bytes);
        assert_eq!(vars, 70);
        assert!(
            read.iter().map(|f| truth_table(f, 6)).eq(formulas.iter().map(|f| truth_table(f, 6)))
        );

        for (format, bytes) in [(Aiger, &mut bytes), (Dimacs, &mut CNF.into())] {
            for _ in 0..3 {
                let at = rng.random_range(0..bytes.len());
                bytes[at] = b"0123456789 -\n\x80\xff"[rng.random_range(0..15)];
            }
            if let Ok(read) = format.read(&bytes[..rng.random_range(bytes.len() / 2..=bytes.len())])
            {
                assert!(!read.circuit.eval(&Point::zeros(read.vars)).is_empty());
            }
        }
    }
}

#[test]
fn a_random_cnf_holds_where_each_of_its_clauses_has_a_true_literal() {
    const VARS: i32 = 6;
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..500 {
        let (mut clauses, mut body) = (vec![Vec::new(); rng.random_range(0..8)], String::new());
        for clause in &mut clauses {
            let length = rng.random_range(1..5);
            let mut literal = || rng.random_range(1..=VARS) * [-1, 1][rng.random_range(0..2)];
            clause.extend((0..length).map(|_| literal()));
            for word in clause.iter().chain(&[0]) {
                body += &format!("{word}{}", [" ", "\n", "\r\nc 1 0\n"][rng.random_range(0..3)]);
            }
        }
        let text = format!("p cnf {VARS} {}\n{body}", clauses.len());
        let (_, read) = outputs(Dimacs, text.as_bytes());
        for point in Point::all(VARS as usize) {
            let holds =
                |literal: &i32| point.get(literal.unsigned_abs() as usize - 1) == (*literal > 0);
            let expected = clauses.iter().all(|clause| clause.iter().any(holds));
            assert_eq!(read[0].eval(&point), expected, "{text}");
        }
    }
}

#[test]
fn a_long_chain_of_gates_needs_no_deep_stack() {
    let count = 100_000;
    let gates = (0..count).rev().map(|i| format!("{} {} 2\n", 2 * i + 6, 2 * i + 5));
    let head = format!("aag {} 2 0 1 {count}\n2\n4\n{}\n", count + 2, 2 * count + 4);
    let (_, read) = outputs(Aiger, (head + &String::from_iter(gates)).as_bytes());
    assert_eq!(truth_table(&read[0], 2).to_string(), "0001");
}
