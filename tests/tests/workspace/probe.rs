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

    /// The exit status of the first command line that `text` shows after `label`, run in a shell.
    fn shown(&self, text: &str, label: &str) -> i32 {
        let line = text.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
        let mut shell = Command::new("sh");
        let shell = shell.args(["-c", line]).current_dir(&self.0).env("TMPDIR", self.0.path());
        shell.output().unwrap().status.code().unwrap()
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
    let at_once = json(&mut case.probe(&["--json", "--jobs", "5"]));
    assert_eq!((&result["formula"], &result["terms"]), (&at_once["formula"], &at_once["terms"]));
    assert_eq!(at_once, json(&mut case.probe(&["--json", "--jobs", "5"])));

    let fields = "formula terms outer status verdict interrupted runs failures unanswered tries unmatched \
                  unanswered_when exhaustive fresh flakiness exceptions stubborn reproducers typical_run";
    assert!(fields.split(' ').all(|field| result.get(field).is_some()));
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
fn a_slow_run_does_not_hold_up_the_other_jobs_or_change_the_result() {
    // With `slow`, the run without options lasts until more runs have started than there are jobs.
    let script = "echo >>started; echo + >>going
        while [ -e slow ] && [ $# = 0 ] && [ $(wc -l <started) -lt 9 ]; do sleep 0.05; done
        echo - >>going; ! { on -a && on -b; }";
    let results = ["fast", "slow"].map(|pace| {
        let case = Case::new(TWELVE, script);
        fs::write(case.0.path().join(pace), "").unwrap();
        let result = json(&mut case.probe(&["--json", "--jobs", "4", "--timeout", "60"]));
        let mut going = 0;
        for sign in case.lines("going") {
            going += if sign == "+" { 1 } else { -1 };
            assert!(going <= 4);
        }
        assert_eq!(result["runs"], case.lines("started").len());
        assert_eq!(
            (&result["formula"], &result["unanswered"]),
            (&json!(r#""-a" & "-b""#), &json!(0))
        );
        result
    });
    assert_eq!(results[0], results[1]);
    let cut = ["--json", "--jobs", "4", "--max-runs", "21"];
    let output = finish(&mut Case::new(TWELVE, "on -a").probe(&cut), 1).0;
    assert!(output.contains(r#""runs":21,"resumed""#), "{output}");
}

#[test]
fn runs_without_an_answer_are_shown_even_if_nothing_fails() {
    for (ending, message) in [("exit 125", "exit status 125"), ("sleep 99", "time-out")] {
        let case = Case::new(TWO, &format!("on -a && on -b && {ending}; exit 0"));
        let text = finish(&mut case.probe(&["--steady", "--timeout", "2"]), 0).0;
        assert!(text.contains(&format!("No answer: {message}")), "{text}");
        assert!(text.contains("-a & -b\n   as in   sh script -a -b\n"), "{text}");
    }
}

#[test]
fn a_mistake_in_the_command_is_shown_early() {
    let case = Case::new(TWELVE, "echo cannot open typo >&2; exit 2");
    let notes = finish(&mut case.probe(&["--max-runs", "12"]), 1).1;
    assert_eq!(notes, "note: the first 10 runs all failed with: cannot open typo\n");
}

#[test]
fn a_false_promise_of_steadiness_is_questioned() {
    let script = "echo >>runs; [ $(($(wc -l <runs) * $(wc -l <runs) % 23 % 5)) != 1 ]";
    let case = Case::new(&TWELVE[..21], script);
    let output = case.probe(&["--steady"]).output().unwrap().stdout;
    let text = String::from_utf8(output).unwrap();
    assert!(text.contains("If it may be flaky, leave that out."), "{text}");
}

#[test]
fn plain_messages_on_standard_output_are_kinds() {
    let script =
        "echo checking; on -a && { echo no room; exit 1; }; on -b && { echo bad sum; exit 1; }; :";
    let result = json(&mut Case::new(TWO, script).probe(&["--json"]));
    assert_eq!([0, 1].map(|kind| &result["kinds"][kind]["message"]), ["no room", "bad sum"]);
}

#[test]
fn control_characters_do_not_reach_the_terminal_in_errors_or_notes() {
    for (options, flags) in [
        ("a\x1b[2J\na\x1b[2J", &[][..]),
        ("a\n@never b\x1b[2J", &[]),
        ("a\n@lines \x1b[2J", &[]),
        ("a: \x1b[2J", &["--hint", "x\x1b[2J"]),
    ] {
        let errors = finish(&mut Case::new(options, "").probe(flags), 2).1;
        assert!(errors.contains("[2J") && !errors.contains('\x1b'), "{errors:?}");
    }
}

#[test]
fn a_printed_command_line_fails_in_a_shell_and_options_stay_text() {
    let options = "\"it's $(touch x) *\"\n;touch\\ x\n";
    let case = Case::new(options, r#"[ "$#:$1:$2" != "2:it's \$(touch x) *:;touch x" ]"#);
    let text = finish(&mut case.probe(&[]), 0).0;
    assert_eq!((case.shown(&text, "fails"), case.shown(&text, "passes")), (1, 0));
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
    assert!(always.starts_with("All of ") && always.contains("no licence"), "{always}");
    // The script fails if it can read a line.
    let case = Case::new(TWO, "echo fine >&2; ! read line");
    let never = finish(case.probe(&[]).write_stdin("line\n".repeat(99)), 0).0;
    assert!(never.starts_with("None of ") && never.contains("fine"), "{never}");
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
    let script = "if [ ! -e hung ] && [ $(wc -l <runs) = 30 ]; then exec 3>alive; :>hung; sleep 999 & wait; fi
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
    assert_eq!(resumed["runs"], case.lines("runs").len());
    assert_eq!(resumed["formula"], r#""-a" & "-b""#);

    let journal = case.lines("journal");
    let other = finish(&mut case.probe(&["--journal", "journal", "--fails-with", "x"]), 2).1;
    assert!(other.contains("another run") && case.lines("journal") == journal, "{other}");
}

#[test]
fn a_journal_does_not_answer_for_a_fixed_program() {
    let case = Case::new(TWO, "[ -e fixed ] || ! on -a");
    finish(&mut case.probe(&["--journal", "journal", "--check"]), 1);
    fs::write(case.0.path().join("fixed"), "").unwrap();
    let (text, notes) = finish(&mut case.probe(&["--journal", "journal", "--check"]), 0);
    assert!(text.starts_with("None of ") && notes.contains("has changed"), "{text}{notes}");
}

#[test]
fn kinds_are_told_apart_by_what_passing_runs_do_not_print() {
    let options = "std: (none) | -std=c99\nopt: -O0 < -O1 < -O2\n-x\n--typo\n@never -x & -O0";
    let script = r#"echo "building with $*" >&2; echo 'error: no cache' >&2
        on -x && on -O0 && :>excluded
        on --typo && { echo 'unknown option --typo' >&2; exit 2; }
        on -std=c99 && ! on -O0 && { echo "/tmp/$$.c:$$: fatal: no memory"; exit 1; }
        exit 0"#;
    let case = Case::new(options, script);
    let (output, notes) = finish(&mut case.probe(&["--json"]), 0);
    let kinds = &serde_json::from_str::<serde_json::Value>(&output).unwrap()["kinds"];
    assert_eq!(
        (kinds.as_array().unwrap().len(), &kinds[0]["message"]),
        (2, &json!("unknown option --typo"))
    );
    assert_eq!(kinds[1]["formula"], r#""-std=c99" & !"-O0""#);
    assert_eq!((&kinds[1]["rate"], &kinds[1]["settled"]), (&json!(1.0), &json!(true)));
    assert_eq!(
        (&kinds[0]["fails"], &kinds[0]["passes"]),
        (&json!("sh script -O0 --typo"), &json!("sh script -O0"))
    );
    assert!(
        notes.contains("when    --typo\n") && !case.0.path().join("excluded").exists(),
        "{notes}"
    );
}

#[test]
fn a_file_of_options_is_made_for_each_run_and_by_the_reproducer() {
    let case = Case::new(
        "a = 1 | a = 2\n\"it's\"\n",
        r#"! { grep -qx "it's" "${1#@}" && grep -qx 'a = 2' "${1#@}"; }"#,
    );
    fs::create_dir(case.0.path().join("tmp")).unwrap();
    let mut command =
        boollearn(&["probe", "--options", "options", "--", "sh", "script", "@{file}"]);
    let text = finish(command.current_dir(&case.0).env("TMPDIR", case.0.path().join("tmp")), 0).0;
    assert!(text.contains("when    a = 2 & \"it's\""), "{text}");
    assert_eq!(fs::read_dir(case.0.path().join("tmp")).unwrap().count(), 0);
    assert_eq!((case.shown(&text, "fails"), case.shown(&text, "passes")), (1, 0));
}

#[test]
fn control_characters_in_an_option_do_not_reach_the_terminal() {
    let case = Case::new("a\x1b[2Jb\n", r#"echo "$1" >&2; [ "$1" != "$(printf 'a\033[2Jb')" ]"#);
    let (text, notes) = finish(&mut case.probe(&[]), 0);
    assert!(!text.contains('\x1b') && !notes.contains('\x1b'), "{text:?} {notes:?}");
    assert_eq!(case.shown(&text, "fails"), 1);
}

#[test]
fn a_spent_budget_is_incomplete() {
    let text = finish(&mut Case::new(TWELVE, "on -a").probe(&["--max-runs", "20"]), 1).0;
    assert!(text.contains("20 runs (the budget)") && text.contains("-a is off"), "{text}");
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
    assert!(errors.ends_with("from: sh script -a -b\n\u{fffd}[2Jgone\n"), "{errors:?}");
    assert_eq!(errors, finish(&mut case.probe(&["--jobs", "4"]), 1).1);
}

#[test]
fn a_constant_command_without_error_output_is_shown_to_run_by_hand() {
    let text = finish(&mut Case::new(TWO, "echo FAILED; exit 1").probe(&[]), 0).0;
    assert!(
        text.contains("   sh script  # exit status 1\n") && text.contains("Run it to see"),
        "{text}"
    );
}

#[test]
fn failures_that_the_pattern_leaves_out_are_counted() {
    let case = Case::new(TWO, "! on -a || on -b");
    let text = finish(&mut case.probe(&["--steady", "--fails-with", "typo"]), 0).0;
    assert!(
        text.starts_with("The command fails, but never with") && text.contains("passes, 1 failed"),
        "{text}"
    );
    assert_eq!(
        json(&mut case.probe(&["--json", "--steady", "--fails-with", "typo"]))["unmatched"],
        1
    );
    assert_eq!(json(&mut case.probe(&["--json"]))["unmatched"], 0);
}

#[test]
fn more_tries_trace_a_failure_that_seldom_shows() {
    // With both options, every fourth try fails.
    let case =
        Case::new(TWO, "on -a && on -b || exit 0; echo >>tries; [ $(($(wc -l <tries) % 4)) != 0 ]");
    let result =
        json(&mut case.probe(&["--json", "--steady", "--tries", "5", "--journal", "journal"]));
    assert_eq!((&result["formula"], &result["runs"]), (&json!(r#""-a" & "-b""#), &json!(4)));
    assert_eq!(case.lines("tries").len(), 4);
    assert!(
        finish(&mut case.probe(&["--tries", "4", "--journal", "journal"]), 2).1.contains("tries")
    );

    let case = Case::new(TWO, "echo >>tries; [ $(($(wc -l <tries) % 2)) = 1 ]");
    let text = finish(&mut case.probe(&["--tries", "2"]), 0).0;
    assert!(text.starts_with("All of ") && text.contains("up to 2 tries"), "{text}");

    let case = Case::new(TWO, "[ -e failed ] || { :>failed; exit 1; }");
    let text = finish(&mut case.probe(&[]), 1).0;
    assert!(text.starts_with("No formula fits") && text.contains("at random"), "{text}");
}
