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
        assert_eq!(options.hint(&name).unwrap(), [&*name]);
        assert!(!command.quoted(&configuration).contains('\x1b'));
    }
});
