//! Options files and command lines.

use std::fs;

use probe::process::{CommandLine, OptionList};
use probe::{Configuration, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{causes, probed};

fn names(options: &OptionList) -> Vec<String> {
    let names = options.space().names();
    (0..names.count()).map(|var| names.name(var).into()).collect()
}

fn quoted(template: &[&str], options: &OptionList, chosen: &[&str]) -> String {
    let command = CommandLine::new(template.iter().copied(), options.clone()).unwrap();
    command.quoted(&options.space().configuration(chosen).unwrap())
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "# flags\n-a\n\n  -j 4\t # threads\n--name='é #1'\nx: (none)\t<  -DX#1 # or\n@never -a & -DX#1 # no";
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
        assert_eq!(names(&options), ["-a", "-j 4", "--name='é #1'", "-DX#1"]);
        let line = quoted(&["cc", "{}"], &options, &["-j 4", "--name='é #1'", "-DX#1"]);
        assert_eq!(shlex::split(&line).unwrap(), ["cc", "-j", "4", "--name=é #1", "-DX#1"]);
        assert!(options.hint("-a -DX#1").is_err());
    }
}

#[test]
fn only_a_bare_mark_between_spaces_separates_values() {
    for plain in
        ["a|b", "a '|' b", "a \\< b", "\"a | b\"", "std: c99", "(none)", "@args.txt", "a <b"]
    {
        let options = OptionList::parse(plain).unwrap();
        assert_eq!(names(&options), [plain]);
        assert!(options.space().configuration([""; 0]).unwrap().chosen().is_empty());
    }
}

#[test]
fn a_constraint_needs_no_space_after_its_directive() {
    for never in [
        "@never(a & -b.c)",
        "@never(a&-b.c)",
        "@never!(!a|!-b.c)",
        "@never\"-b.c\"&a",
        "@never-b.c&a",
    ] {
        let options =
            OptionList::parse(&format!("a\n-b.c\n@never.txt\n@types/node\n{never}")).unwrap();
        assert_eq!(names(&options), ["a", "-b.c", "@never.txt", "@types/node"]);
        assert!(options.hint("a").is_ok() && options.hint("a -b.c").is_err(), "{never}");
    }
}

#[test]
fn named_options_can_share_values() {
    let options = OptionList::parse("w: 1 < 2 < 3\nh: 1 < 2 < 4\n4\n@never w=1 & h=2").unwrap();
    assert_eq!(names(&options), ["w=1", "w=2", "3", "h=1", "h=2", "h=4", "4"]);
    assert_eq!(options.hint("2 1").unwrap(), ["w=2", "h=1"]);
    assert_eq!(options.hint("3 2").unwrap(), ["3", "h=2"]);
    assert!(options.hint("1 2").is_err());
    assert_eq!(quoted(&["draw", "{}"], &options, &["w=2", "h=2"]), "draw 2 2");
    let fails = |chosen: &Configuration| chosen.value("w") >= "2" && chosen.value("h") == "1";
    assert_eq!(causes(&probed(options.space(), &Settings::default(), fails)), ["w >= 2 & h = 1"]);
}

#[test]
fn a_line_that_looks_like_something_else_gets_a_note() {
    for (line, cure) in [
        ("lto: -flto", "write lto: (none) | -flto"),
        ("-O0|-O2", "put spaces around"),
        ("O: -O2 > -O1", "from the lowest"),
        ("none | -c", "write (none)"),
        ("never a & b", "starts with @never"),
    ] {
        let options = OptionList::parse(&format!("-e 'a|b'\nx: none | 2\nlib<2\n{line}")).unwrap();
        let [note] = options.notes() else { panic!("{:?}", options.notes()) };
        assert!(note.starts_with("line 4 ") && note.contains(cure), "{note}");
    }
}

#[test]
fn values_are_called_by_their_option() {
    for (line, failing, words) in [
        ("--format=gnu | --format=v7 | --format=pax", "--format=v7", "--format = v7"),
        ("lib==1.9 < lib==2.0 < lib==2.1", "lib==2.0 lib==2.1", "lib >= 2.0"),
        ("opt: -O0 < -O1 < -O2", "-O1 -O2", "opt >= -O1"),
        ("std: (none) | -std=c99 | -std=c11", "-std=c99 -std=c11", "std != (none)"),
        ("-O0 < -O1 < -O2 < -O3", "-O1 -O2 -O3", "(-O1 to -O3)"),
        ("-j 1 < -j 2 < -j 4", "-j 4", "-j = 4"),
        ("-md5 | -sha1 | -sha256 | -sha512", "-md5 -sha1", "(-md5 | -sha1)"),
        ("-D\n-D a | -D b", "-D b", "-D b"),
    ] {
        let options = OptionList::parse(line).unwrap();
        let fails = |chosen: &Configuration| {
            chosen.chosen().iter().any(|name| name != "-D" && failing.contains(name))
        };
        assert_eq!(causes(&probed(options.space(), &Settings::default(), fails)), [words]);
    }
}

#[test]
fn a_bad_file_is_refused_with_the_place() {
    let many: String = (0..10_001).map(|i| format!("-{i}\n")).collect();
    let values = Vec::from_iter((0..65).map(|value| value.to_string())).join(" | ");
    for (text, cause) in [
        ("-a\n-j 4\n-j  4", "line 3 repeats the option of line 2"),
        ("-a\n-b | -a", "line 2 repeats the option of line 1"),
        ("x: a | b\nx: c | d", "line 2 repeats the name of line 1"),
        ("-a\nit's", "line 2 has an unclosed quote"),
        ("-\0a\0", "line 1 has a NUL"),
        ("\na | b < c", "line 2 has both | and <"),
        ("a | | b", "line 1 lacks a value"),
        ("x: < b", "line 1 lacks a value"),
        ("a |", "line 1 lacks a value"),
        ("(none) | (none)", "line 1 must have (none) at most once"),
        (&values, "line 1 has over 64 values"),
        ("a\n@nevr a & b", "line 2 starts with @nevr"),
        ("a\n@Never(a&b)", "line 2 starts with @Never"),
        ("a\n@nevr!a", "line 2 starts with @nevr"),
        ("a\n@nevera&b", "line 2 starts with @nevera"),
        ("a\n@nevr: a & b", "line 2 starts with @nevr"),
        ("a\n@never: a", "line 2: in the constraint"),
        ("1 | 2\n1 | 3", "to share a value, name the option"),
        ("w: 1 | 1", "line 1 has the value 1 twice"),
        ("a\n@never", "line 2 needs a formula"),
        ("a\n@never a &", "line 2: in the constraint a &"),
        ("a\n\n@never a & --typo", "line 3: in the constraint a & --typo: read as a & \"--typo\""),
        ("a | b\n@never a\n@never b\nc", "line 3: the constraints leave no configuration"),
        ("@lines a b", "line 1 needs one path"),
        ("a\n@lines no-such-file", "line 2 reads no-such-file"),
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
    assert_eq!(names(&read(b"# caf\xe9\n-a # \xe9\n").unwrap()), ["-a"]);
    assert!(read(b"-a\n-Dcaf\xe9\n").unwrap_err().contains("line 2 is not valid UTF-8"));
    let long = format!("\u{feff}-a\n#{}\n-b\n", " ".repeat(2 << 20));
    let utf16 = Vec::from_iter(long.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(read(&utf16).unwrap_err().contains("over 4 MiB"));
}

#[test]
fn listed_lines_are_taken_literally_from_beside_the_options_file() {
    let folder = tempfile::tempdir().unwrap();
    let tests = ["test_p[a b]", r"test_p[c\n]", "# it's | not < syntax"];
    fs::write(folder.path().join("my tests"), tests.join("\r\n\r\n")).unwrap();
    fs::write(folder.path().join("options"), "@lines 'my tests'").unwrap();
    let options = OptionList::read(&folder.path().join("options")).unwrap();
    assert_eq!(names(&options), tests);
    assert_eq!(shlex::split(&quoted(&["t", "{}"], &options, &tests)).unwrap()[1..], tests);
}

#[test]
fn hints_are_written_as_on_a_command_line() {
    let options = OptionList::parse("-j\n-j 4\n-Wl,-z\nfast\nsmall\n-O0 < -O2").unwrap();
    for (hint, chosen) in [
        ("-j 4 fast", &["-j 4", "fast"][..]),
        ("-Wl,-z -j", &["-Wl,-z", "-j"]),
        ("small,-O2", &["small", "-O2"]),
        ("", &[]),
    ] {
        assert_eq!(options.hint(hint).unwrap(), chosen);
    }
    for (hint, cause) in [("fast -x", "-x is not in"), ("-O0 -O2", "values of one option")] {
        assert!(options.hint(hint).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn options_fill_their_places_and_are_not_filled_in_turn() {
    let options = OptionList::parse("a\n{}\n{,}\n{file}\nb c").unwrap();
    let arguments = |chosen| {
        shlex::split(&quoted(&["run", "--with={,}.", "{}", "x{}"], &options, chosen)).unwrap()
    };
    assert_eq!(arguments(&[]), ["run", "--with=.", "x{}"]);
    assert_eq!(
        arguments(&["{}", "{,}", "{file}", "b c"]),
        ["run", "--with={},{,},{file},b c.", "{}", "{,}", "{file}", "b", "c", "x{}"]
    );
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_options_or_an_error(
        text in r#"([-ab#'"\\,:=&!é\x00]|[ \n\r\t]| \| | < |\(none\)|@never ){0,20}"#,
    ) {
        if let Ok(options) = OptionList::parse(&text) {
            for name in names(&options) {
                let Ok(configuration) = options.space().configuration([&name]) else { continue };
                let words = configuration.chosen().iter().flat_map(|text| shlex::split(text).unwrap()).collect::<Vec<_>>();
                prop_assert_eq!(&shlex::split(&quoted(&["run", "{}"], &options, &[&name])).unwrap()[1..], words);
            }
        }
    }

    #[test]
    fn quoted_values_come_back_as_they_were(values in prop::collection::hash_set("[ -~]{0,6}", 2..6)) {
        let texts = Vec::from_iter(values.iter().map(|value| format!("'{}'", value.replace('\'', r"'\''"))));
        let options = OptionList::parse(&format!("name: {} # note", texts.join(" | "))).unwrap();
        for (value, text) in values.iter().zip(&texts) {
            prop_assert_eq!(shlex::split(&quoted(&["run", "{}"], &options, &[text])).unwrap(), ["run", value]);
        }
    }
}
