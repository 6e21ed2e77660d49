//! `boollearn exact` and `boollearn teach`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use boolcore::{Formula, Point};
use oracles::stream;
use oracles::teaching::Shape;
use serde_json::Value;

use crate::support::{BOOLLEARN, boollearn, finish, json, root};

const TARGET: &str = "x1 & !x2 | x7 & x8 & x9";

fn exact(options: &str, teacher: &[&str]) -> Command {
    let mut command = boollearn(&["exact", "--json"]);
    command.args(options.split(' ')).arg("--").args(teacher).timeout(Duration::from_secs(120));
    command
}

fn formula(result: &Value) -> Formula {
    result["formula"].as_str().unwrap().parse().unwrap()
}

/// Runs a faulty teacher, and returns the error.
fn fault(options: &str, script: &str) -> String {
    let (result, error) = finish(&mut exact(options, &["sh", "-c", script, BOOLLEARN]), 1);
    let result: Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result["status"], "incomplete");
    assert!(error.contains(result["error"].as_str().unwrap()), "{error}");
    error
}

#[test]
fn every_learner_returns_the_target_and_names_each_lie() {
    let target = Shape::new(40, [4, 3, 6]).unwrap().plant(&mut stream(1, &[])).to_formula();
    for (learner, lies) in [("adaptive", 5), ("general", 5), ("angluin", 5), ("warm-up", 0)] {
        let (text, count) = (target.to_string(), lies.to_string());
        let teacher = [BOOLLEARN, "teach", &text, "--lies", &count, "--liar", "first"];
        let result =
            json(&mut exact(&format!("--vars 40 --learner {learner} --lie-bound 5"), &teacher));
        assert_eq!(
            (&result["status"], formula(&result).difference(&target, 40)),
            (&"exact".into(), None)
        );
        let named = result["lies"].as_array().unwrap();
        assert_eq!(named.len(), lies, "{learner}");
        for lie in named {
            let point: Point = lie["point"].as_str().unwrap().parse().unwrap();
            assert_eq!(lie["answer"] == "0", target.eval(&point));
        }
    }
}

#[test]
fn exceptions_are_listed_apart_from_the_terms() {
    let target = Shape::new(30, [3, 4]).unwrap().plant_with_exceptions(3, &mut stream(2, &[]));
    let text = target.to_formula().to_string();
    let result = json(&mut exact("--vars 30 --exceptions", &[BOOLLEARN, "teach", &text]));
    assert_eq!(formula(&result).difference(&target.to_formula(), 30), None);
    let count = |key: &str| result[key].as_array().unwrap().len();
    assert_eq!((count("terms"), count("exceptions")), (2, 3));
}

#[test]
fn a_spent_budget_is_incomplete_and_suggests_general() {
    let mut command = exact("--vars 12 --max-queries 9", &[BOOLLEARN, "teach", TARGET]);
    let (result, note) = finish(&mut command, 1);
    let result: Value = serde_json::from_str(&result).unwrap();
    let count = |key: &str| result[key].as_u64().unwrap();
    assert_eq!(count("membership_queries") + count("equivalence_queries"), 9);
    assert!(result["status"] == "incomplete" && result["stop"] == "budget");
    assert!(note.contains("--learner general"), "{note}");
}

#[test]
fn a_target_that_is_not_read_once_gets_a_hint() {
    let notes = |target| finish(&mut exact("--vars 4", &[BOOLLEARN, "teach", target]), 0).1;
    assert!(notes("x1 & x2 | x1 & x3").contains("--learner general"));
    assert_eq!(notes("x1 & x2 | x3"), "");
}

#[cfg(unix)]
#[test]
fn interrupting_a_teacher_that_never_answered_gives_a_hint() {
    let mut command = exact("--vars 4", &["sh", "-c", "read question; kill -INT $PPID; sleep 60"]);
    let notes = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(notes.contains("does it flush its output?"), "{notes}");
}

#[test]
fn long_lies_do_not_bury_the_formula() {
    let mut command = boollearn(&["exact", "--vars", "5000", "--", BOOLLEARN, "teach", TARGET]);
    let text = finish(command.args(["--lies", "30", "--liar", "first"]), 0).0;
    assert!(
        text.starts_with(TARGET) && text.contains("lies:    30") && text.len() < 2000,
        "{text}"
    );
}

#[test]
fn too_small_a_bound_is_an_error_and_not_a_wrong_formula() {
    let script = format!("exec \"$0\" teach '{TARGET}' --lies 500 --liar first");
    assert!(
        fault("--vars 30 --learner angluin --lie-bound 1", &script).contains("more than 1 lies")
    );
}

#[test]
fn the_best_formula_after_a_failure_is_that_of_a_budget_that_ended_there() {
    // The teacher's input ends after 150 questions.
    let script = format!(
        "i=0; while [ $i != 150 ] && read -r q; do echo \"$q\"; i=$((i+1)); done | \"$0\" teach '{TARGET}'"
    );
    let incomplete = |options: &str, teacher: &[&str]| {
        let mut command =
            exact(&format!("--vars 30 --learner angluin --lie-bound 1{options}"), teacher);
        formula(&serde_json::from_str(&finish(&mut command, 1).0).unwrap())
    };
    let best = incomplete("", &["sh", "-c", &script, BOOLLEARN]);
    assert_eq!(best, incomplete(" --max-queries 150", &[BOOLLEARN, "teach", TARGET]));
    assert!(TARGET.split(" | ").any(|term| term == best.to_string()), "{best}");
}

#[test]
fn a_faulty_teacher_is_quoted() {
    for (script, expected) in [
        ("read q; exit 3", "ended (exit status: 3) without answering\n  asked:    eq "),
        ("sleep 60 & read q; exit 4", "ended (exit status: 4)"),
        ("yes hello", "answered: hello"),
        ("cat /dev/zero", "more bytes"),
        ("read q; echo no 0101; sleep 60", "the point has 4 bits, not 3"),
        ("read q; echo no 0x1; sleep 60", "character 2 is 'x'"),
        ("while read k q; do [ $k = mq ] && echo 0 || echo no 010; done", "contradicts its own"),
        (
            "read q; echo no 010; while read k q; do [ $k = mq ] && echo 2 || echo no 111; done",
            "expected `0`",
        ),
    ] {
        let error = fault("--vars 3", script);
        assert!(error.contains(expected), "{script}: {error}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_teacher_that_hangs_leaves_no_process_behind() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pid");
    let script = format!("sleep 600 & echo $! > '{}'; wait", file.display());
    assert!(fault("--vars 3 --timeout 1", &script).contains("gave no answer in 1s"));
    let status = Path::new("/proc").join(fs::read_to_string(file).unwrap().trim()).join("stat");
    let gone = || fs::read_to_string(&status).map_or(true, |status| status.contains(") Z"));
    assert!((0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        gone()
    }));
}

#[test]
fn an_interrupted_run_resumes_without_asking_anything_twice() {
    let folder = tempfile::tempdir().unwrap();
    // On its first run, the teacher presses Ctrl-C in place of its twentieth answer.
    let script = format!(
        "i=0; while read -r q; do i=$((i+1)); \
         if [ $i = 20 ] && [ ! -e stopped ]; then touch stopped; kill -INT $PPID; sleep 60; fi; \
         echo \"$q\" >> asked; echo \"$q\" | \"$0\" teach '{TARGET}'; done"
    );
    let run = || {
        let mut command = exact("--vars 12 --journal answers", &["sh", "-c", &script, BOOLLEARN]);
        command.current_dir(folder.path());
        command
    };
    assert!(finish(&mut run(), 1).1.contains("interrupt"));
    assert_eq!(formula(&json(&mut run())), TARGET.parse().unwrap());
    let asked = fs::read_to_string(folder.path().join("asked")).unwrap();
    let distinct: std::collections::HashSet<_> = asked.lines().collect();
    assert!(distinct.len() > 20 && distinct.len() == asked.lines().count());

    let finished = json(&mut run());
    assert!(finished["membership_queries"] == 0 && finished["equivalence_queries"] == 1);

    let mut other = exact("--vars 12 --journal answers", &[BOOLLEARN, "teach", TARGET]);
    assert!(finish(other.current_dir(folder.path()), 2).1.contains("differs in its teacher"));
}

#[test]
fn under_nohup_a_hang_up_ends_nothing() {
    let script = format!("kill -HUP $PPID; exec \"$0\" teach '{TARGET}'");
    let mut command = Command::new("nohup");
    command
        .args([BOOLLEARN, "exact", "--json", "--vars", "9", "--", "sh", "-c", &script, BOOLLEARN]);
    assert_eq!(json(&mut command)["formula"], TARGET);
}

#[test]
fn a_journal_of_version_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(root().join("tests/fixtures/exact-v1.jsonl"), folder.path().join("answers")).unwrap();
    // The journal's teacher is `true`, which here is a script that can only repeat its last "yes".
    let mut script = Command::new("sh");
    script.args(["-c", "printf '#!/bin/sh\nread q; echo yes' >true; chmod +x true"]);
    finish(script.current_dir(folder.path()), 0);
    let mut command = exact("--vars 3 --learner warm-up --journal answers", &["true"]);
    let result = json(command.current_dir(folder.path()).env("PATH", folder.path()));
    assert!(result["formula"] == "x1 & !x3" && result["membership_queries"] == 0);
}

#[test]
fn a_journal_does_not_answer_for_a_changed_target() {
    for first_budget in [1000, 12] {
        let folder = tempfile::tempdir().unwrap();
        let run = |target: &str, budget: u32, status| {
            fs::write(folder.path().join("target"), target).unwrap();
            let script = r#"tee -a "asked-$(cat target)" | "$0" teach "$(cat target)""#;
            let options = format!("--vars 8 --journal j --max-queries {budget}");
            let mut command = exact(&options, &["sh", "-c", script, BOOLLEARN]);
            let (result, note) = finish(command.current_dir(folder.path()), status);
            (serde_json::from_str::<Value>(&result).unwrap(), note)
        };
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        run("x1 & x2", first_budget, i32::from(first_budget < 1000));
        let journal = read("j");

        let (result, note) = run("!x1 | x3 & !x4", 1000, 0);
        assert_eq!(result["formula"], "!x1 | x3 & !x4");
        assert!(result["lies"] == serde_json::json!([]) && note.contains("j.old-1"), "{note}");
        assert!(read("j.old-1").starts_with(&journal));
        let (asked, mut points) = (read("asked-!x1 | x3 & !x4"), std::collections::HashSet::new());
        assert!(
            asked.lines().filter(|line| line.starts_with("mq")).all(|line| points.insert(line))
        );
        assert_eq!(run("!x1 | x3 & !x4", 1000, 0).1, "");
    }
}

#[test]
fn bad_usage_names_its_cause() {
    for (options, teacher, cause) in [
        ("--vars 0", "true", "from 1 to"),
        ("--vars 99999999999", "true", "from 1 to"),
        ("--vars 3 --learner angluin", "true", "--lie-bound"),
        ("--vars 3 --learner warm-up --exceptions", "true", "cannot learn exceptions"),
        ("--vars 3 --learner best", "true", "the choices are adaptive"),
        ("--vars 3 --timeout nan", "true", "seconds"),
        ("--vars 3", "no-such-teacher", "cannot start the teacher"),
    ] {
        let error = finish(&mut exact(options, &[teacher]), 2).1;
        assert!(error.contains(cause), "{options}: {error}");
    }
}

#[test]
fn the_reference_teacher_answers_lines_and_names_a_bad_one() {
    let questions = "mq 10\r\n\nmq 11\neq !(!x1 | x2)\neq x1\nmq 1\n";
    let (answers, error) = finish(boollearn(&["teach", "x1 & !x2"]).write_stdin(questions), 2);
    assert_eq!(answers, "1\n0\nyes\nno 11\n");
    assert!(error.contains("line 6") && error.contains("1 bits, not 2"), "{error}");
}
