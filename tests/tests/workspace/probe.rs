//! `boollearn probe` on shell scripts.

#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{BOOLLEARN, boollearn, finish, json};

const TWO: &str = "-a\n-b\n";
const TWELVE: &str = "-a\n-b\n-c\n-d\n-e\n-f\n-g\n-h\n-i\n-j 4\n-k\n-l\n";
/// Lets a script ask `on -a`.
const PRELUDE: &str = r#"all=" $* "; on() { case $all in *" $1 "*) ;; *) false ;; esac; }"#;

/// A folder with an options file and a script.
struct Case(TempDir);

impl Case {
    fn new(options: &str, script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("options"), options).unwrap();
        fs::write(folder.path().join("script"), format!("{PRELUDE}\n{script}\n")).unwrap();
        Self(folder)
    }

    fn arguments<'a>(flags: &[&'a str]) -> Vec<&'a str> {
        [&["probe", "--options", "options"], flags, &["--", "sh", "script", "{}"]].concat()
    }

    fn probe(&self, flags: &[&str]) -> assert_cmd::Command {
        let mut command = boollearn(&Self::arguments(flags));
        command.current_dir(&self.0);
        command
    }

    fn lines(&self, file: &str) -> Vec<String> {
        let text = fs::read_to_string(self.0.path().join(file)).unwrap_or_default();
        text.lines().map(String::from).collect()
    }

    /// Waits until no process holds the named pipe `alive` open for writing.
    fn watch_pipe(&self) -> std::process::Child {
        let status = Command::new("mkfifo").arg("alive").current_dir(&self.0).status();
        assert!(status.unwrap().success());
        Command::new("cat").arg("alive").current_dir(&self.0).spawn().unwrap()
    }
}

#[test]
fn the_formula_is_the_same_at_any_number_of_jobs() {
    let case = Case::new(TWELVE, r#"! { on -a && on "-j 4" || { on -c && ! on -d; }; }"#);
    let result = json(&mut case.probe(&["--json"]));
    assert_eq!(result["formula"], r#""-a" & "-j 4" | "-c" & !"-d""#);
    assert_eq!((&result["status"], &result["exceptions"]), (&json!("tested"), &json!([])));
    assert_eq!(result["reproducers"][0]["command"], "sh script -a -j 4");
    assert_eq!(result, json(&mut case.probe(&["--json", "--jobs", "5"])));
}

#[test]
fn jobs_run_at_the_same_time() {
    // Each run waits until four have started.
    let case =
        Case::new(TWO, "echo >>started; while [ $(wc -l <started) -lt 4 ]; do :; done; on -a");
    let result = json(&mut case.probe(&["--json", "--jobs", "4", "--timeout", "60"]));
    assert_eq!((&result["formula"], &result["unanswered"]), (&json!(r#"!"-a""#), &json!(0)));
}

#[test]
fn a_printed_command_line_fails_in_a_shell_and_options_stay_text() {
    let options = "\"it's $(touch x) *\"\n;touch\\ x\n";
    let case = Case::new(options, r#"[ "$#:$1:$2" != "2:it's \$(touch x) *:;touch x" ]"#);
    let text = finish(&mut case.probe(&[]), 0).0;
    let line = text.lines().find(|line| line.trim().starts_with("sh script")).unwrap();
    let status = Command::new("sh").args(["-c", line]).current_dir(&case.0).status().unwrap();
    assert_eq!(status.code(), Some(1), "{line}");
    assert!(!case.0.path().join("x").exists());
}

#[test]
fn exits_count_as_documented() {
    let signal = json(&mut Case::new(TWO, "on -a && kill -KILL $$; exit 0").probe(&["--json"]));
    assert_eq!(signal["reproducers"][0]["exit"], json!({"signal": 9}));
    let skip = json(&mut Case::new(TWO, "on -b && exit 125; ! on -a").probe(&["--json"]));
    assert_eq!(skip["formula"], r#""-a""#);
    assert!(
        finish(&mut Case::new(TWO, "exit 125").probe(&[]), 1).0.contains("No run gave an answer")
    );
    let (output, errors) = finish(&mut Case::new(TWO, "no-such-program").probe(&[]), 1);
    assert!(output.is_empty() && errors.contains("127") && errors.contains("no-such-program"));
}

#[test]
fn constant_commands_are_called_that_with_their_error_output() {
    let always = finish(&mut Case::new(TWO, "echo 'no licence' >&2; exit 3").probe(&[]), 0).0;
    assert!(always.contains("always fails") && always.contains("no licence"), "{always}");
    // The script fails if it can read a line.
    let case = Case::new(TWO, "echo fine >&2; ! read line");
    let never = finish(case.probe(&[]).write_stdin("line\n".repeat(99)), 0).0;
    assert!(never.contains("never fails") && never.contains("fine"), "{never}");
}

#[test]
fn a_pattern_picks_one_failure_from_much_output() {
    let script = "on -a && echo 'error: E1'; on -b && echo 'error: E2' >&2
                  on -a && on -b && head -c 5000000 /dev/zero; [ $# = 0 ]";
    let case = Case::new(TWO, script);
    for (pattern, formula) in [("^error: E1$", r#""-a""#), ("E[2-9]", r#""-b""#), ("E3", "false")] {
        assert_eq!(json(&mut case.probe(&["--json", "--fails-with", pattern]))["formula"], formula);
    }
}

#[test]
fn a_time_out_kills_the_whole_group() {
    let case =
        Case::new("-a\n", "on -a || exit 0; [ -e once ] || exec 3>alive; :>once; sleep 999 & wait");
    let mut watcher = case.watch_pipe();
    let result = json(&mut case.probe(&["--json", "--timeout", "0.7", "--timeout-fails"]));
    assert_eq!(result["reproducers"][0]["exit"], "timeout");
    assert!(watcher.wait().unwrap().success());
}

#[test]
fn a_daemon_that_keeps_the_pipe_does_not_block() {
    // With job control the loop gets a group of its own. It ends when the folder is removed.
    let script =
        r#"bash -c 'set -m; while [ -e "$PWD/script" ]; do sleep 0.2; done &'; echo boom; ! on -a"#;
    let case = Case::new("-a\n", script);
    assert_eq!(json(&mut case.probe(&["--json", "--fails-with", "boom"]))["formula"], r#""-a""#);
}

#[test]
fn an_interrupted_probe_resumes() {
    let script = "if [ ! -e hung ] && [ $(wc -l <runs) = 50 ]; then exec 3>alive; :>hung; sleep 999 & wait; fi
                  echo \"$*\" >>runs; ! { on -a && on -b; }";
    let case = Case::new(TWELVE, script);
    fs::write(case.0.path().join("runs"), "").unwrap();
    let mut watcher = case.watch_pipe();
    let flags = ["--json", "--journal", "journal"];
    let mut first = Command::new(BOOLLEARN);
    let first = first.args(Case::arguments(&flags)).current_dir(&case.0).stdout(Stdio::piped());
    let mut first = first.spawn().unwrap();
    while !case.0.path().join("hung").exists() {
        assert!(first.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", first.id())]).status().unwrap();
    let output = first.wait_with_output().unwrap();
    let partial: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &partial["status"]), (Some(1), &json!("incomplete")));
    assert!(watcher.wait().unwrap().success());

    let torn = case.lines("journal").join("\n") + "\n{\"options\":\"01";
    fs::write(case.0.path().join("journal"), torn).unwrap();
    let resumed = json(&mut case.probe(&flags));
    let rechecks = case.lines("runs").len() as u64 - resumed["runs"].as_u64().unwrap();
    assert!((1..=10).contains(&rechecks), "{rechecks}");
    assert_eq!(resumed, json(&mut case.probe(&["--json", "--jobs", "2"])));

    let journal = case.lines("journal");
    let other = finish(&mut case.probe(&["--journal", "journal", "--fails-with", "x"]), 2).1;
    assert!(other.contains("another run") && case.lines("journal") == journal, "{other}");
}

#[test]
fn a_journal_does_not_answer_for_a_changed_program() {
    let (bug, fixed) = ("! { on -a && on -b; }", "true");
    for (then, now, change) in [(bug, fixed, "no longer fails"), (fixed, bug, "no longer passes")] {
        let case = Case::new(TWELVE, ". ./body");
        fs::write(case.0.path().join("body"), then).unwrap();
        finish(&mut case.probe(&["--journal", "journal"]), 0);
        fs::write(case.0.path().join("body"), now).unwrap();
        let (output, errors) = finish(&mut case.probe(&["--journal", "journal"]), 2);
        assert!(output.is_empty() && errors.contains(change), "{output}{errors}");
    }
}

#[test]
fn control_characters_in_an_option_do_not_reach_the_terminal() {
    let case = Case::new("a\x1b[2Jb\n", r#"[ "$1" != "$(printf 'a\033[2Jb')" ]"#);
    let text = finish(&mut case.probe(&[]), 0).0;
    assert!(!text.contains('\x1b'), "{text:?}");
    let line = text.lines().find(|line| line.contains("sh script")).unwrap();
    let status = Command::new("sh").args(["-c", line]).current_dir(&case.0).status().unwrap();
    assert_eq!(status.code(), Some(1), "{line}");
}

#[test]
fn a_spent_budget_is_incomplete() {
    let text = finish(&mut Case::new(TWELVE, "on -a").probe(&["--max-runs", "40"]), 1).0;
    assert!(text.contains("reached --max-runs") && text.contains(r#"!"-a""#), "{text}");
}

#[test]
fn bad_usage_names_its_cause() {
    let case = Case::new(TWO, "");
    for (arguments, cause) in [
        ("--options options -- sh script", "no place for the options"),
        ("--options options -- ./missing {}", "cannot start ./missing"),
        ("--options missing -- sh script {}", "missing: "),
        ("--options options --hint -z -- sh script {}", "-z is not in the options file"),
        ("--options options --fails-with ( -- sh script {}", "unclosed group"),
        ("--options options --journal options -- sh script {}", "not a boollearn probe journal"),
    ] {
        let mut command = boollearn(&["probe"]);
        let errors = finish(command.args(arguments.split(' ')).current_dir(&case.0), 2).1;
        assert!(errors.contains(cause), "{errors}");
    }
    assert_eq!(case.lines("options"), ["-a", "-b"]);
}

#[test]
fn a_run_that_ends_the_probe_is_named_alike_at_any_number_of_jobs() {
    let case = Case::new(
        TWO,
        r"on -a && sleep 0.1; [ $# = 0 ] && exit; printf '\033[2Jgone' >&2; exit 127",
    );
    let errors = finish(&mut case.probe(&[]), 1).1;
    assert!(errors.ends_with("from: sh script -a\n\u{fffd}[2Jgone\n"), "{errors:?}");
    assert_eq!(errors, finish(&mut case.probe(&["--jobs", "4"]), 1).1);
}

#[test]
fn a_constant_command_without_error_output_is_shown_to_run_by_hand() {
    let text = finish(&mut Case::new(TWO, "echo FAILED; exit 1").probe(&[]), 0).0;
    assert!(text.contains("To see its standard output, run:\n\n    sh script\n"), "{text}");
}

#[test]
fn failures_that_the_pattern_leaves_out_are_counted() {
    let case = Case::new(TWO, "! on -a || on -b");
    let text = finish(&mut case.probe(&["--fails-with", "typo"]), 0).0;
    assert!(
        text.starts_with("The command fails, but never with") && text.contains("3 others"),
        "{text}"
    );
    assert_eq!(json(&mut case.probe(&["--json", "--fails-with", "typo"]))["unmatched"], 3);
    assert_eq!(json(&mut case.probe(&["--json"]))["unmatched"], 0);
}

#[test]
fn more_tries_trace_a_failure_that_seldom_shows() {
    // With both options, every fourth try fails.
    let case =
        Case::new(TWO, "on -a && on -b || exit 0; echo >>tries; [ $(($(wc -l <tries) % 4)) != 0 ]");
    let result = json(&mut case.probe(&["--json", "--tries", "5", "--journal", "journal"]));
    assert_eq!((&result["formula"], &result["runs"]), (&json!(r#""-a" & "-b""#), &json!(12)));
    assert_eq!(case.lines("tries").len(), 3 * 4);
    assert!(
        finish(&mut case.probe(&["--tries", "4", "--journal", "journal"]), 2).1.contains("tries")
    );

    let case = Case::new(TWO, "echo >>tries; [ $(($(wc -l <tries) % 2)) = 1 ]");
    let text = finish(&mut case.probe(&["--tries", "2"]), 0).0;
    assert!(text.starts_with("The command fails within 2 tries"), "{text}");

    let case = Case::new(TWO, "[ -e failed ] || { :>failed; exit 1; }");
    let text = finish(&mut case.probe(&[]), 1).0;
    assert!(text.starts_with("No formula fits") && text.contains("--tries 8"), "{text}");
}
