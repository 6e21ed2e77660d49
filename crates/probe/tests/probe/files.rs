//! Options files, command lines and journals.

use std::fs;

use boolcore::Point;
use oracles::Answer;
use probe::Program;
use probe::outside::{CommandLine, OptionList, Rules, Runner};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const JOURNAL: &[u8] = include_bytes!("../fixtures/journal-v1.jsonl");

fn command(template: &[&str], options: &str) -> CommandLine {
    let template = template.iter().map(|&word| word.into()).collect();
    CommandLine::new(template, OptionList::parse(options).unwrap()).unwrap()
}

fn all_names(options: &OptionList) -> Vec<String> {
    options.chosen(&Point::ones(options.count()))
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "# flags\n-a\n\n  -j 4\t # threads\n--name='é #1'\n-DX#1";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let saved: [Vec<u8>; 6] = [
        text.into(),
        format!("\u{feff}{text}\n").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in saved {
        fs::write(&file, bytes).unwrap();
        let options = OptionList::read(file.path()).unwrap();
        assert_eq!(all_names(&options), ["-a", "-j 4", "--name='é #1'", "-DX#1"]);
        let command = CommandLine::new(vec!["cc".into(), "{}".into()], options).unwrap();
        assert_eq!(
            command.arguments(&Point::ones(4)),
            ["cc", "-a", "-j", "4", "--name=é #1", "-DX#1"]
        );
    }
}

#[test]
fn a_bad_file_is_refused_with_the_place() {
    let many: String = (0..10_001).map(|i| format!("-{i}\n")).collect();
    for (text, cause) in [
        ("-a\n-j 4\n-j  4", "line 3 repeats the option of line 2"),
        ("-a\nit's", "line 2 has an unclosed quote"),
        ("-\0a\0", "line 1 has a NUL"),
        ("# nothing\n\n", "no option"),
        (&many, "line 10001 is past the limit"),
    ] {
        let error = OptionList::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_is_read_whole_or_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        OptionList::read(file.path()).map_err(|error| error.to_string())
    };
    assert_eq!(all_names(&read(b"# caf\xe9\n-a # \xe9\n").unwrap()), ["-a"]);
    assert!(read(b"-a\n-Dcaf\xe9\n").unwrap_err().contains("line 2 is not valid UTF-8"));
    let long = format!("\u{feff}-a\n#{}\n-b\n", " ".repeat(2 << 20));
    let utf16 = Vec::from_iter(long.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(read(&utf16).unwrap_err().contains("over 4 MiB"));
}

#[test]
fn hints_are_written_as_on_a_command_line() {
    let options = OptionList::parse("-j\n-j 4\n-Wl,-z\nfast\nsmall").unwrap();
    for (hint, bits) in
        [("-j 4 fast", "01010"), ("-Wl,-z -j", "10100"), ("small,fast", "00011"), ("", "00000")]
    {
        assert_eq!(options.configuration(hint).unwrap().to_string(), bits);
    }
    assert!(options.configuration("fast -x").unwrap_err().to_string().contains("-x is not in"));
}

#[test]
fn options_fill_their_places_and_are_not_filled_in_turn() {
    let command = command(&["run", "--with={,}.", "{}", "x{}"], "a\n{}\n{,}\nb c");
    assert_eq!(command.arguments(&"0000".parse().unwrap()), ["run", "--with=.", "x{}"]);
    assert_eq!(
        command.arguments(&"0111".parse().unwrap()),
        ["run", "--with={},{,},b c.", "{}", "{,}", "b", "c", "x{}"]
    );
}

/// Opens `bytes` as a journal of the fixture's command, which cannot be run.
fn answers_from(bytes: &[u8], batch: &[&str]) -> oracles::Result<Vec<Answer>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let (command, flag) =
        (command(&["no-such-program", "{}"], "-a\n-j 4"), oracles::Control::default());
    let mut runner = Runner::new(&command, Rules::default(), &flag).with_journal(file.path())?;
    runner.run(&batch.iter().map(|bits| bits.parse().unwrap()).collect::<Vec<_>>())
}

#[test]
fn a_journal_of_version_1_opens() {
    let answers = answers_from(JOURNAL, &["11", "00", "11"]).unwrap();
    assert_eq!(answers, [Answer::True, Answer::False, Answer::DontKnow]);
}

#[test]
fn a_journal_opens_wherever_it_is_cut() {
    for length in (0..JOURNAL.len()).step_by(3) {
        assert_eq!(answers_from(&JOURNAL[..length], &[]), Ok(vec![]), "cut at {length}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_options_or_an_error(text in "[-a b#'\"\\\\,{}\\n\\r\\t\\x00é]{0,40}") {
        if let Ok(options) = OptionList::parse(&text) {
            let all = Point::ones(options.count());
            let command = CommandLine::new(vec!["run".into(), "{}".into()], options).unwrap();
            prop_assert_eq!(shlex::split(&command.quoted(&all)).unwrap(), command.arguments(&all));
        }
    }

    #[test]
    fn a_damaged_journal_never_panics(at in 0..JOURNAL.len(), byte: u8) {
        let mut bytes = JOURNAL.to_vec();
        bytes[at] = byte;
        if let Ok(answers) = answers_from(&bytes, &["00"]) {
            prop_assert_eq!(answers.len(), 1);
        }
    }
}
