#![no_main]

use oracles::process::{Log, LogHeader};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = LogHeader { format: "fuzz".into(), version: 1, subject: json!({ "vars": 3 }) };
    let read = |bytes: &[u8]| {
        let mut records = Vec::<Value>::new();
        let sound = Log::read(bytes, &header, |record| Ok(records.push(record)));
        sound.ok().map(|sound| (sound as usize, records))
    };
    // Cutting a journal to its sound part loses no record.
    if let Some((sound, records)) = read(bytes) {
        assert_eq!(read(&bytes[..sound]), Some((sound, records)));
    }
});
