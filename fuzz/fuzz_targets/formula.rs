#![no_main]

use boolcore::{Formula, Names, Point};

const VARS: usize = 5;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = Names::new(["x1", "x2", "x3", "a=\"b\"", "true"]).unwrap();
    let Ok(formula) = Formula::parse(text, &names) else { return };
    let again = Formula::parse(&formula.display(&names).to_string(), &names).unwrap();
    assert!(Point::all(VARS).all(|point| again.eval(&point) == formula.eval(&point)));
});
