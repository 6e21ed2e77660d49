#![no_main]

use oracles::process::protocol::{parse_equivalence, parse_membership, respond};
use oracles::teaching::{Counterexamples, Honest};

const VARS: usize = 4;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let is_answer = |line| parse_membership(line).is_ok() || parse_equivalence(line, VARS).is_ok();
    let target = "x1 & !x3 | x4".parse().unwrap();
    let rng = oracles::stream(1, &[]);
    let mut teacher = Honest::new(&target, VARS, Counterexamples::Random, rng).unwrap();
    let answer = respond(&mut teacher, VARS, line);
    assert!(!is_answer(line) || answer.is_err());
    assert!(answer.as_deref().map_or(true, is_answer));
});
