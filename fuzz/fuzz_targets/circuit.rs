#![no_main]

use boolcore::Point;
use boolcore::formats::{InputFormat, OutputFormat};

/// A binary file can declare millions of inputs in a few bytes, and each is written with its name.
const MOST_VARS: usize = 1000;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let read = [InputFormat::Aiger, InputFormat::Dimacs].map(|format| format.read(file));
    for read in read.into_iter().flatten().filter(|read| read.vars <= MOST_VARS) {
        let outputs = Vec::from_iter((0..read.circuit.outputs.len()).map(|at| read.formula(at)));
        let rng = &mut oracles::stream(1, &[]);
        for format in [OutputFormat::AsciiAiger, OutputFormat::BinaryAiger] {
            let again =
                InputFormat::Aiger.read(&format.write(&outputs, read.vars).unwrap()).unwrap();
            assert_eq!(again.vars, read.vars);
            for point in [(); 8].map(|()| Point::random(read.vars, rng)) {
                assert_eq!(again.circuit.eval(&point), read.circuit.eval(&point));
            }
        }
    }
});
