//! Programs that do not always end in the same way.

use oracles::{Status, stream};
use probe::simulation::Program;
use probe::{Configuration, Outcome, Settings, Verdict};
use rand::RngExt;

use crate::support::{causes, exact, probed, settings, switches, written};

#[test]
fn the_rate_of_a_flaky_failure_is_found() {
    for (name, rate, most) in [("pair, 70%", 0.7, 150), ("pair, 25%", 0.25, 350)] {
        let report = exact(&Program::generate(name, 1).unwrap(), &Settings::default());
        assert!((report.kinds[0].rate - rate).abs() < 0.15, "{}", report.kinds[0].rate);
        assert!(report.status == Status::Tested && report.runs <= most, "{}", report.runs);
    }
}

#[test]
fn stray_failures_are_counted_and_get_no_cause() {
    let mut program = written(30, "x1 & x2 | x3 & !x4");
    program.strays = 0.05;
    let report = exact(&program, &Settings::default());
    assert_eq!((report.verdict, report.stubborn.count), (Verdict::Fits, 0));
    assert!(report.flakiness.stray_failures.count > 0 && !report.exceptions.is_empty());
}

#[test]
fn isolated_configurations_are_exceptions_and_not_causes() {
    let mut program = written(60, "x1 & x2 | x3 & !x4");
    program.lies = 0.04;
    let report = exact(&program, &settings(|s| s.max_runs = 500));
    assert!(report.verdict == Verdict::Fits && !report.exceptions.is_empty(), "{report:?}");
}

#[test]
fn many_flaky_causes_are_not_taken_for_chance() {
    let mut program = written(100, "x1 | x2 & x3 | x4 & x5 | x6 & x7");
    program.rate = 0.7;
    assert_eq!(exact(&program, &Settings::default()).verdict, Verdict::Fits);
}

#[test]
fn configurations_without_an_answer_may_follow_no_pattern() {
    let report = probed(&switches(40).build().unwrap(), &Settings::default(), |chosen| {
        let answers = !stream(1, &[&chosen.to_string()]).random_ratio(1, 10);
        answers
            .then(|| chosen.has("x1") && chosen.has("x2") || chosen.has("x3") && !chosen.has("x4"))
    });
    assert_eq!(
        (report.verdict, causes(&report)),
        (Verdict::Fits, vec!["x1 & x2", "x3, unless x4"])
    );
    assert!(report.unanswered_when.is_none() && report.runs < 500, "{}", report.runs);
}

#[test]
fn a_failure_at_random_is_a_kind_without_a_cause() {
    let mut luck = stream(1, &[]);
    let report = probed(&switches(20).build().unwrap(), &Settings::default(), |chosen| {
        match (luck.random_bool(0.06), chosen.has("x1") && chosen.has("x2")) {
            (true, _) => Outcome::failure("the network is down"),
            (false, true) => Outcome::failure("a conflict"),
            (false, false) => Outcome::pass(),
        }
    });
    assert_eq!((report.verdict, causes(&report)), (Verdict::Fits, vec!["x1 & x2"]));
    assert!(report.kinds[1].causes.is_empty() && report.kinds[1].rate < 0.15);
}

#[test]
fn a_coin_gets_no_cause_and_is_not_called_false() {
    for (count, chance) in [(2, 0.5), (20, 0.5), (20, 0.03)] {
        let mut luck = stream(1, &[]);
        let toss = |_: &Configuration| luck.random_bool(chance);
        let report =
            probed(&switches(count).build().unwrap(), &settings(|s| s.max_runs = 1500), toss);
        assert_eq!((report.verdict, report.formula.to_string().as_str()), (Verdict::NoFit, "true"));
    }
}
