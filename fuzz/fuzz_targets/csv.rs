#![no_main]

use tables::{Decimal, Format, ReadOptions};

// The first byte chooses the options.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, file)) = input.split_first() else { return };
    let choice = usize::from(choice);
    let options = ReadOptions {
        format: Some(Format::Csv),
        header: [None, Some(true), Some(false)][choice % 3],
        decimal: [None, Some(Decimal::Point), Some(Decimal::Comma)][choice / 3 % 3],
        delimiter: [None, Some(b' '), Some(b'0')][choice / 9 % 3],
        pad_rows: choice / 27 % 2 == 1,
        skip_rows: choice / 108,
        ..ReadOptions::default()
    };
    boollearn_fuzz::read_twice(file, &options);
});
