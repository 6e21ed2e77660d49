#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Some(results)) = harness::Results::from_journal(bytes) {
        results.missing();
    }
});
