#![no_main]

// The format is told from the bytes, which may be gzip or a workbook.
libfuzzer_sys::fuzz_target!(|file: &[u8]| boollearn_fuzz::read_twice(file, &Default::default()));
