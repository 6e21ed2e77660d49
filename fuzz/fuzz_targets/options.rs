#![no_main]

use probe::process::{CommandLine, OptionList};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // That directive would read any file that the input names.
    if text.contains("@lines") {
        return;
    }
    let Ok(options) = OptionList::parse(text) else { return };
    let command = CommandLine::new(["run", "{}"], options.clone()).unwrap();
    let names = options.space().names();
    for name in (0..names.count().min(8)).map(|var| names.name(var)) {
        let Ok(configuration) = options.space().configuration([&name]) else { continue };
        assert!(configuration.has(&name));
        // A value that options share is named NAME=TEXT, and its bare text goes to the first of them.
        match options.hint(&name) {
            Ok(hinted) => assert_eq!(hinted.len(), 1),
            Err(error) => assert!(name.contains('='), "{error}"),
        }
        assert!(!command.quoted(&configuration).contains('\x1b'));
    }
});
