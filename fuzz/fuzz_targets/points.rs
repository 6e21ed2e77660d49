#![no_main]

use oracles::blackbox::parse_examples;

const VARS: usize = 4;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(points) = parse_examples(text, VARS) {
        let written = String::from_iter(points.iter().map(|point| format!("{point}\n")));
        assert_eq!(parse_examples(&written, VARS), Ok(points));
    }
});
