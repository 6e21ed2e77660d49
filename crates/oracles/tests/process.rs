//! The journal, child processes, and the parsers of the teacher protocol.

use std::fs;
use std::path::Path;

use oracles::process::{Log, LogHeader, protocol};
use oracles::stream;
use oracles::teaching::{Counterexamples, Honest};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn header(command: &str) -> LogHeader {
    LogHeader { format: "test".into(), version: 1, subject: json!({ "command": command }) }
}

fn open(path: &Path, header: &LogHeader) -> Result<(Log, Vec<Value>), String> {
    let mut records = Vec::new();
    let log = Log::open(path, header, |record| {
        records.push(record);
        Ok(())
    });
    Ok((log.map_err(|error| error.to_string())?, records))
}

#[test]
fn a_journal_cut_at_any_byte_keeps_every_whole_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let records = [json!({"a": "é\n"}), json!({"b": [1, 2]}), json!({"c": 3})];
    let (mut log, _) = open(&path, &header("x")).unwrap();
    records.iter().for_each(|record| log.append(record).unwrap());
    drop(log);
    let whole = fs::read(&path).unwrap();
    for cut in 0..=whole.len() {
        fs::write(&path, &whole[..cut]).unwrap();
        let finished = whole.iter().take(cut + 1).filter(|&&byte| byte == b'\n').count();
        let (mut log, kept) = open(&path, &header("x")).unwrap();
        assert_eq!(kept, records[..finished.saturating_sub(1)], "cut at {cut}");
        records[kept.len()..].iter().for_each(|record| log.append(record).unwrap());
        assert_eq!(fs::read(&path).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn a_refused_file_is_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let line = |header: LogHeader| serde_json::to_string(&header).unwrap();
    for (text, cause) in [
        ("my thesis".into(), "not a test journal"),
        (line(header("y")), "differs in its command"),
        (line(LogHeader { version: 2, ..header("x") }), "version 2"),
        (line(header("x")) + "\n{\"a\n{}\n", "line 2 is damaged"),
    ] {
        fs::write(&path, &text).unwrap();
        let error = open(&path, &header("x")).err().unwrap();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn blank_lines_at_the_end_are_not_part_of_a_journal() {
    let text = serde_json::to_string(&header("x")).unwrap() + "\n\n{}";
    let padded = format!("{text}\r\n\n \n");
    let sound = Log::read(padded.as_bytes(), &header("x"), |_: Value| Ok(()));
    assert_eq!(sound.unwrap(), text.len() as u64);
}

#[test]
fn two_runs_cannot_share_a_journal() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let _first = open(&path, &header("x")).unwrap();
    assert!(open(&path, &header("x")).err().unwrap().contains("another run is using it"));
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_journal() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let mode_once_opened = |header| {
        open(&path, &header).ok();
        let mode = fs::metadata(&path).unwrap().permissions().mode() & 0o777;
        fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
        mode
    };
    // A new journal, one that an earlier release left open to all, and a file that is refused.
    assert_eq!(["x", "x", "y"].map(header).map(mode_once_opened), [0o600, 0o600, 0o644]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_daemon_lives_as_long_as_a_child_that_may_use_it() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use oracles::process::ProcessGroup;

    let shell = |script| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).stdout(Stdio::piped());
        ProcessGroup::spawn(shell).unwrap()
    };
    let (client, mut starter) =
        (shell("sleep 60"), shell("setsid sh -c 'echo $$; exec sleep 60' &"));
    let daemon = BufReader::new(starter.take_stdout().unwrap()).lines().next().unwrap().unwrap();
    let is_alive =
        || fs::read_to_string(format!("/proc/{daemon}/stat")).is_ok_and(|s| !s.contains(") Z"));
    starter.wait(None, &oracles::Control::default()).unwrap();
    drop(starter);
    assert!(is_alive());
    drop(client);
    assert!(!is_alive());
}

#[test]
fn a_byte_order_mark_is_no_part_of_a_line() {
    assert_eq!(protocol::parse_membership("\u{feff}1\r\n"), Ok(true.into()));
    assert_eq!(protocol::parse_equivalence("\u{feff}no 01\r\n", 2), Ok("01".parse().ok()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_line_is_refused_or_gets_a_readable_answer(
        line in "(mq|eq|é)?[ \t]{0,2}([01]{2,4}|(x[0-4]|[&|^!() ]|true){0,5})\r?"
    ) {
        let target = "x1 & !x3".parse().unwrap();
        let mut teacher = Honest::new(&target, 3, Counterexamples::Random, stream(1, &[])).unwrap();
        match protocol::respond(&mut teacher, 3, &line) {
            Ok(answer) if line.starts_with("mq") => {
                let truth = target.eval(&line[2..].trim().parse().unwrap());
                prop_assert_eq!(protocol::parse_membership(&answer), Ok(truth.into()));
            }
            Ok(answer) => prop_assert!(protocol::parse_equivalence(&answer, 3).is_ok()),
            Err(error) => prop_assert!(matches!(error, oracles::Error::Invalid(_))),
        }
    }

    #[test]
    fn an_accepted_answer_means_what_it_says(line in " ?(yes|no|NO|é)?[ \t]{0,2}[012é]{0,4}\r?") {
        if let Ok(verdict) = protocol::parse_equivalence(&line, 3) {
            let meant = verdict.map_or("yes".into(), |point| format!("no {point}"));
            prop_assert!(line.split_whitespace().eq(meant.split(' ')));
        }
    }
}
