#![no_main]

use tables::{Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let options = ReadOptions { format: Some(Format::Parquet), ..ReadOptions::default() };
    boollearn_fuzz::read_twice(file, &options);
});
