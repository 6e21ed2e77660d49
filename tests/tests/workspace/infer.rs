//! `boollearn infer`, and the library call behind it.

use std::fs;
use std::path::Path;

use boolcore::{Formula, Point};
use oracles::blackbox::{self, Settings};
use oracles::teaching::{from_fn, try_from_outputs_fn};
use oracles::{Control, Status, StopReason};
use serde_json::{Value, json};

use crate::circuits::{folder_with, run_in};
use crate::support::{self, finish, root};

const TARGET: &str = "x4 & !x9 | x2 & x11 & x20";
/// One with a method of its own for a box, and one without.
const LEARNERS: [&str; 2] = ["diagram", "general"];

fn infer(folder: &Path, arguments: &str) -> Value {
    support::json(&mut run_in(folder, &format!("infer --json {arguments}")))
}

fn assert_is(result: &Value, target: &str) {
    let found: Formula = result["formula"].as_str().unwrap().parse().unwrap();
    assert_eq!(found.difference(&target.parse().unwrap(), 64), None, "{result}");
    assert_eq!(result["status"], "certified");
}

fn queries(result: &Value) -> u64 {
    result["membership_queries"].as_u64().unwrap()
}

#[test]
fn every_learner_certifies_a_box_and_asks_it_only_about_points() {
    let folder = folder_with(&[]);
    for learner in ["diagram", "cdnf", "adaptive", "general", "angluin", "warm-up"] {
        let line =
            format!("--vars 20 --learner {learner} -- sh -c \"tee asked | TEACH '{TARGET}'\"");
        let result = infer(folder.path(), &line);
        assert_is(&result, TARGET);
        assert_eq!(result["outputs"][0]["support"], json!(["x2", "x4", "x9", "x11", "x20"]));
        let asked = fs::read_to_string(folder.path().join("asked")).unwrap();
        assert!(asked.lines().all(|line| line.starts_with("mq ")));
        assert_eq!(asked.lines().count() as u64, queries(&result));
    }
}

#[test]
fn noise_needs_no_flag_and_lies_need_their_bound() {
    for learner in LEARNERS {
        let run = |ours: &str, its: &str| {
            let line = format!("--vars 24 --learner {learner} {ours} -- TEACH '{TARGET}' {its}");
            let result = infer(root(), &line);
            assert_is(&result, TARGET);
            result
        };
        let noise = run("", "--noise 0.05")["noise_rate"].as_f64().unwrap();
        assert!((0.025..0.1).contains(&noise), "{learner}: {noise}");
        assert_eq!(run("--lie-bound 4", "--lies 4 --liar hide")["noise_rate"], 0.0);
        assert!(run("", "--lies 9 --liar shrug")["unanswered"].as_u64().unwrap() >= 9);
    }
}

#[test]
fn the_command_at_any_number_of_jobs_gives_what_the_library_gives_for_a_closure() {
    let target: Formula = TARGET.parse().unwrap();
    for name in LEARNERS {
        let learner = boollearn::registry().exact_learner(name).unwrap();
        let mut oracle = from_fn(|x| target.eval(x));
        let report =
            blackbox::infer(&*learner, &Settings::new(20), &mut oracle, &Control::default());
        for jobs in [1, 3] {
            let line = format!("--vars 20 --learner {name} --jobs {jobs} -- TEACH '{TARGET}'");
            assert_eq!(infer(root(), &line), json!(report.as_ref().unwrap()));
        }
    }
}

#[test]
fn outputs_share_their_queries() {
    let formulas = ["x1 & x2", "x2 | !x3", "x7", "false"].map(|f| f.parse::<Formula>().unwrap());
    for name in LEARNERS {
        let learner = boollearn::registry().exact_learner(name).unwrap();
        let run = |formulas: &[Formula]| {
            let outputs = |x: &Point| anyhow::Ok(formulas.iter().map(|f| f.eval(x)).collect());
            let mut oracle = try_from_outputs_fn(outputs);
            blackbox::infer(&*learner, &Settings::new(30), &mut oracle, &Control::default())
                .unwrap()
        };
        let report = run(&formulas);
        assert_eq!((report.status, &report.formula), (Status::Certified, &None));
        assert!(
            report.formulas().iter().zip(&formulas).all(|(a, b)| a.difference(b, 30).is_none())
        );
        assert_eq!(report.notes(), [blackbox::Note::OneValueOnly(vec![3])]);
        let together = run(&formulas[..3]).membership_queries;
        let apart: u64 = formulas[..3].chunks(1).map(|one| run(one).membership_queries).sum();
        assert!(4 * together < 3 * apart, "{name}: {together} against {apart}");
    }
}

#[test]
fn a_box_that_shows_one_value_is_reported_so_and_an_example_finds_the_other() {
    let needle = Vec::from_iter((1..=30).map(|var| format!("{}x{var}", ["", "!"][var % 2])));
    let (needle, example) = (needle.join(" & "), format!("\u{feff}{}\r\n", "01".repeat(20)));
    let folder = folder_with(&[("known.txt", &example)]);
    for learner in LEARNERS {
        let line = format!("--vars 40 --learner {learner} -- TEACH '{needle}'");
        let (text, notes) = finish(&mut run_in(folder.path(), &format!("infer {line}")), 0);
        assert!(text.contains("only ever showed 0") && notes.contains("--examples"), "{text}");
        assert_eq!(infer(folder.path(), &line)["outputs"][0]["only_value"], false);
        assert_is(&infer(folder.path(), &format!("--examples known.txt {line}")), &needle);
    }
}

#[test]
fn a_journal_resumes_a_noisy_run_and_the_budget_is_never_passed() {
    for learner in LEARNERS {
        let folder = folder_with(&[]);
        let line = format!("--vars 20 --learner {learner} -- TEACH '{TARGET}' --noise 0.05");
        let mut short =
            run_in(folder.path(), &format!("infer --json --journal j --max-queries 300 {line}"));
        let (printed, notes) = finish(&mut short, 1);
        let result: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!((&result["status"], &result["stop"]), (&json!("incomplete"), &json!("budget")));
        assert!((200..=300).contains(&queries(&result)) && notes.contains("--max-queries"));

        let notes = finish(&mut short, 1).1;
        assert!(notes.contains(&format!("the journal gave {} of", queries(&result))), "{notes}");

        let resumed = infer(folder.path(), &format!("--journal j {line}"));
        assert_is(&resumed, TARGET);
        let journal = fs::read_to_string(folder.path().join("j")).unwrap();
        let again = infer(folder.path(), &format!("--journal j {line}"));
        assert_eq!(again["outputs"], resumed["outputs"]);
        // Only the last test is asked for again: under noise, up to three times the usual 321 points.
        assert!((321..1200).contains(&queries(&again)), "{again}");
        assert_eq!(fs::read_to_string(folder.path().join("j")).unwrap(), journal);
    }
}

#[test]
fn a_journal_of_a_box_that_has_changed_is_set_aside() {
    for learner in LEARNERS {
        let folder = folder_with(&[("f.cnf", "p cnf 20 1\n1 2 0\n")]);
        let line = format!("--vars 20 --learner {learner} --journal j -- TEACH f.cnf");
        assert_is(&infer(folder.path(), &line), "x1 | x2");
        fs::write(folder.path().join("f.cnf"), "p cnf 20 2\n1 2 0\n3 4 5 6 0\n").unwrap();
        assert_is(&infer(folder.path(), &line), "(x1 | x2) & (x3 | x4 | x5 | x6)");
        assert!(folder.path().join("j.old-1").exists());
    }
}

#[test]
fn an_incomplete_output_does_not_spare_the_others_the_check_of_the_journal() {
    let folder = folder_with(&[]);
    for (value, formula) in [(0, "y1 (it only ever showed 0)"), (1, "y1 (it only ever showed 1)")] {
        let script = format!("while read line; do echo '{value}?'; done");
        fs::write(folder.path().join("box.sh"), script).unwrap();
        let line = "infer --vars 20 --max-queries 2000 --journal j -- sh box.sh";
        let text = finish(&mut run_in(folder.path(), line), 1).0;
        assert!(text.contains(formula), "{text}");
    }
}

#[test]
fn a_certificate_is_of_the_box_and_not_of_what_it_once_declined() {
    for learner in LEARNERS {
        let folder = folder_with(&[]);
        let line = format!("--vars 20 --learner {learner} --journal j -- sh box.sh");
        for (answer, formula) in [('?', "false"), ('1', "x1")] {
            let script = format!(
                "while read _ x; do case $x in 1*) echo '{answer}';; *) echo 0;; esac; done"
            );
            fs::write(folder.path().join("box.sh"), script).unwrap();
            assert_is(&infer(folder.path(), &line), formula);
        }
    }
}

#[test]
fn the_check_of_a_journal_and_the_new_start_share_the_budget() {
    let folder = folder_with(&[("f.cnf", "p cnf 20 1\n1 2 0\n")]);
    let line = "--vars 20 --max-queries 900 --journal j -- TEACH f.cnf";
    assert_is(&infer(folder.path(), line), "x1 | x2");
    fs::write(folder.path().join("f.cnf"), "p cnf 20 2\n1 2 0\n3 4 5 6 7 0\n").unwrap();
    let printed = run_in(folder.path(), &format!("infer --json {line}")).output().unwrap().stdout;
    assert!(queries(&serde_json::from_slice(&printed).unwrap()) <= 900);
    assert!(folder.path().join("j.old-1").exists());
}

#[test]
fn a_circuit_says_its_status_and_can_be_written_again() {
    let folder = folder_with(&[]);
    for file in ["f.aig", "f.v"] {
        for (budget, status, code) in [(9, "incomplete", 1), (9000, "certified", 0)] {
            let line = format!("infer --vars 9 --max-queries {budget} --output {file} -- TEACH x1");
            finish(&mut run_in(folder.path(), &line), code);
            let written = fs::read(folder.path().join(file)).unwrap();
            assert!(String::from_utf8_lossy(&written).contains(&format!("Status: {status}\n")));
        }
    }
}

#[test]
fn a_journal_of_format_1_opens() {
    let folder = folder_with(&[("j", include_str!("../../fixtures/infer-v1.jsonl"))]);
    // The box never answers, so all that is known comes from the journal.
    let line = "infer --vars 1 --journal j --max-queries 4 --learner general --json -- false";
    let printed = finish(&mut run_in(folder.path(), line), 1).0;
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((&result["stop"], queries(&result)), (&json!("budget"), 0));
}

#[test]
fn a_box_that_fails_is_quoted_and_the_best_so_far_is_printed() {
    let line = |script: &str| format!("infer --vars 20 --timeout 2 -- sh -c \"{script}\"");
    for (script, complaint) in [
        ("while read line; do echo 1 0; done", "answered: 1 0"),
        ("read line; echo 1; while read line; do echo 10; done", "outputs changed from 1 to 2"),
        ("read line; echo 1", "without answering"),
        ("while read line; do echo 1; echo 1; done", "more lines than it was asked for"),
        ("sleep 60", "does it flush"),
    ] {
        let (text, error) = finish(&mut run_in(root(), &line(script)), 1);
        assert!(text.contains("incomplete") && error.contains(complaint), "{script}: {error}");
    }
}

#[test]
fn a_run_that_gives_up_says_why() {
    for (arguments, advice) in [
        ("-- sh -c 'set -f; while read line; do echo ?; done'", "answered `?` too often"),
        ("--lie-bound 1 -- TEACH 'x1 ^ x2 & x3' --lies 1 --liar first", "too few inputs"),
        ("--lie-bound 1 -- TEACH 'x1 & x2 & x3'", "lower --lie-bound"),
        ("--epsilon 0.00001 -- TEACH x1", "needs at least 321886 more queries"),
        ("--epsilon 0.00001 --output f.v -- TEACH x1", "f.v is incomplete"),
        ("--output g.v -- true", "g.v was not written"),
    ] {
        let line = format!("infer --vars 3 --max-queries 2000 {arguments}");
        let (text, notes) = finish(&mut run_in(folder_with(&[]).path(), &line), 1);
        assert!(text.contains("incomplete") && notes.contains(advice), "{notes}");
    }
}

#[test]
fn a_closure_that_fails_or_is_cancelled_leaves_its_best_formula() {
    for name in LEARNERS {
        let learner = boollearn::registry().exact_learner(name).unwrap();
        let run = |at_last: &dyn Fn(&Control) -> Result<(), std::fmt::Error>| {
            let (control, mut asked) = (Control::default(), 0);
            let mut oracle = try_from_outputs_fn(|x: &Point| {
                asked += 1;
                if asked > 300 { at_last(&control) } else { Ok(()) }.map(|()| vec![x.get(2)])
            });
            let report = blackbox::infer(&*learner, &Settings::new(20), &mut oracle, &control);
            let report = report.unwrap();
            assert_eq!(
                (report.status, report.formulas()),
                (Status::Incomplete, vec![Formula::var(2)])
            );
            report
        };
        let error = run(&|_| Err(std::fmt::Error)).error.unwrap();
        assert!(std::error::Error::source(&error).unwrap().is::<std::fmt::Error>());
        let cancelled = run(&|control| {
            control.cancel();
            Ok(())
        });
        assert_eq!(cancelled.stop, Some(StopReason::Cancelled));
    }
}

#[test]
fn bad_settings_are_refused_before_the_box_is_started() {
    let folder = folder_with(&[("short.txt", "01\n")]);
    for (arguments, complaint) in [
        ("--vars 100001", "at most"),
        ("--vars 0", "number of variables"),
        ("--vars 9 --epsilon 1", "epsilon"),
        ("--vars 9 --delta 0", "delta"),
        ("--vars 9 --learner oracle", "the choices are"),
        ("--vars 9 --learner general --lie-bound 16", "lower the bound"),
        ("--vars 9 --examples short.txt", "short.txt, line 1"),
        ("--vars 9 --journal short.txt", "not a boollearn infer journal"),
    ] {
        let error =
            finish(&mut run_in(folder.path(), &format!("infer {arguments} -- touch ran")), 2).1;
        assert!(error.contains(complaint), "{arguments}: {error}");
    }
    assert!(!folder.path().join("ran").exists());
}
