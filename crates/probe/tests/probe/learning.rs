//! Steady programs.

use std::collections::HashSet;
use std::sync::mpsc;

use boolcore::{Formula, Names, Point};
use oracles::{Control, Error, MembershipOracle, Status, StopReason, stream};
use probe::simulation::{PROGRAMS, Program};
use probe::{Configuration, Event, Outcome, Settings, Verdict, probe, probe_oracle};
use rand::RngExt;

use crate::support::{causes, exact, probed, settings, switches, written};

/// Of 16 switches, one configuration in 16,384 passes.
const RARE_PASSES: &str =
    "!(x1 & x2 & x3 & x4 & x5 & x6) | x7 | x8 | x9 | x10 | x11 | x12 | x13 | x14";

#[test]
fn generated_programs_are_learned_in_few_runs() {
    for (name, most) in [
        ("limits", 180),
        ("staircase", 300),
        ("versions, constrained", 150),
        ("versions, unanswered", 170),
        ("one value of 33", 200),
        ("polluter", 150),
        ("parity", 170),
        ("all on", 120),
        ("hinted", 220),
        ("back end", 200),
    ] {
        let report = exact(&Program::generate(name, 1).unwrap(), &Settings::default());
        assert_eq!((report.verdict, report.status), (Verdict::Fits, Status::Tested), "{name}");
        assert!(report.runs <= most, "{name}: {} runs", report.runs);
        assert_eq!((report.coverage.values, report.coverage.pairs), (1.0, 1.0), "{name}");
    }
    assert!(PROGRAMS.iter().all(|(_, name)| Program::generate(name, 2).is_some()));
}

#[test]
fn every_function_of_three_switches_takes_one_run_a_configuration_if_steady() {
    let (space, steady) = (switches(3).build().unwrap(), settings(|s| s.steady = true));
    for table in (0..256).step_by(3) {
        let fails =
            |point: &Point| table >> point.iter_ones().map(|var| 1 << var).sum::<usize>() & 1 == 1;
        let report = probed(&space, &steady, |chosen| fails(&chosen.point()));
        assert!(
            Point::all(3).all(|point| report.formula.as_formula().eval(&point) == fails(&point))
        );
        assert_eq!((report.runs, report.exhaustive, report.status), (8, true, Status::Tested));
    }
}

#[test]
fn a_steady_program_gets_no_repeat() {
    let (program, mut seen) = (written(20, "x1 & !x2 | x3 & x4 & x5"), HashSet::new());
    let report = probed(&program.space, &settings(|s| s.steady = true), |chosen| {
        assert!(seen.insert(chosen.point()));
        program.kinds[0].1.eval(&chosen.point())
    });
    assert_eq!(causes(&report), ["x1, unless x2", "x3 & x4 & x5"]);
}

#[test]
fn groups_that_exclude_each_other_are_two_counts() {
    let program =
        written(14, "atleast(2, x1, x2, x3, x4, x5, x6) | atleast(2, x7, x8, x9, x10, x11, x12)");
    let report = exact(&program, &Settings::default());
    assert_eq!(
        causes(&report),
        ["at least 2 of (x1, x2, x3, x4, x5, x6)", "at least 2 of (x7, x8, x9, x10, x11, x12)"]
    );
}

#[test]
fn the_report_counts_the_runs_and_its_terms_make_its_formula() {
    let program = written(12, "x1 & !x2 & (x3 | x4) | atleast(2, x5, x6, x7)");
    let (mut runs, mut failures) = (0, 0);
    let report = probed(&program.space, &Settings::default(), |chosen| {
        let fails = program.kinds[0].1.eval(&chosen.point());
        (runs, failures) = (runs + 1, failures + usize::from(fails));
        fails
    });
    assert_eq!(
        (report.runs, report.failures.count, report.kinds[0].runs),
        (runs, failures, failures)
    );
    let fresh = report.fresh;
    assert!(fresh.runs > 20 && fresh.agreed == fresh.runs && report.exceptions.is_empty());
    assert_eq!(fresh.runs, fresh.inside + fresh.edge + fresh.outside + fresh.pair + fresh.anywhere);

    let outer =
        Formula::parse(&report.outer.to_string(), &Names::numbered('t', report.terms.len()));
    let whole = outer.unwrap().substitute(&|term| report.terms[term].as_formula().clone());
    assert_eq!(whole.difference(&program.kinds[0].1, 12), None);
}

#[test]
fn a_reproducer_has_nothing_to_spare_and_a_pass_beside_it() {
    let program = Program::generate("limits", 3).unwrap();
    let report = exact(&program, &Settings::default());
    let point = |line: &str| program.space.configuration(line.split(' ')).unwrap().point();
    let run = |point: &Point| program.run(point, &mut stream(0, &[]));
    for kind in &report.kinds {
        let (fails, passes) = (point(&kind.fails), point(kind.passes.as_ref().unwrap()));
        assert_eq!((run(&fails), run(&passes)), (Outcome::failure(&kind.message), Outcome::pass()));
        assert!(fails.distance(&passes) <= 2, "they differ in one option");
        for spare in kind.fails.split(' ').filter(|name| !name.ends_with("=0")) {
            let rest = kind.fails.split(' ').filter(|name| *name != spare);
            let leaner = program.space.configuration(rest).unwrap().point();
            assert_ne!(run(&leaner), Outcome::failure(&kind.message));
        }
    }
}

#[test]
fn a_budget_is_kept_and_never_gives_false_beside_a_failure() {
    let program = Program::generate("five terms", 1).unwrap();
    for (max_runs, jobs) in [(2, 1), (3, 1), (7, 4), (30, 1), (60, 8)] {
        let report = program.trial(&settings(|s| (s.max_runs, s.jobs) = (max_runs, jobs))).report;
        assert_eq!((report.runs, report.stop), (max_runs, StopReason::Budget));
        assert_eq!((report.verdict, report.status), (Verdict::Unfinished, Status::Incomplete));
        assert!(report.failures.count > 0 && !report.reproducers.is_empty());
        for reproducer in &report.reproducers {
            let point = program.space.configuration(&reproducer.options).unwrap().point();
            assert!(report.formula.as_formula().eval(&point) && program.kinds[0].1.eval(&point));
        }
    }
}

#[test]
fn a_cause_is_announced_early_and_cancelling_keeps_it() {
    let (program, (sender, events)) = (written(100, "x7 & x50"), mpsc::channel());
    let remote = Control::default();
    let control = remote.clone().on_progress(move |event: &Event| {
        if let Event::Reduced { when, command, .. } = event {
            sender.send((when.clone(), command.clone())).unwrap();
            remote.cancel();
        }
    });
    let run = |chosen: &Configuration| Ok::<_, Error>(program.kinds[0].1.eval(&chosen.point()));
    let report = probe(&program.space, run, &Settings::default(), &control).unwrap();
    assert_eq!(Vec::from_iter(events.try_iter()), [("x7 & x50".into(), "x7 x50".into())]);
    assert!(report.interrupted && report.runs < 40, "{}", report.runs);
    assert_eq!(report.kinds[0].fails, "x7 x50");
}

#[test]
fn batches_are_full_and_few() {
    struct Batched(Formula, Vec<usize>);
    impl MembershipOracle<Outcome> for Batched {
        fn membership(&mut self, _: &Point) -> oracles::Result<Outcome> {
            unreachable!("it is asked in batches")
        }
        fn membership_batch(
            &mut self,
            points: &[Point],
            all: &mut Vec<Outcome>,
        ) -> oracles::Result<()> {
            self.1.push(points.len());
            all.extend(points.iter().map(|point| Outcome::from(self.0.eval(point))));
            Ok(())
        }
    }
    let program = written(40, "x1 & x2 | x3 & !x4");
    let mut oracle = Batched(program.kinds[0].1.clone(), Vec::new());
    let report =
        probe_oracle(&program.space, &mut oracle, &settings(|s| s.jobs = 32), &Control::default());
    assert_eq!(causes(&report.unwrap()), ["x1 & x2", "x3, unless x4"]);
    assert!(oracle.1[..3] == [32; 3] && oracle.1.len() <= 12, "{:?}", oracle.1);
}

#[test]
fn rare_passes_are_unsettled_until_a_hint_passes() {
    let modes = "!(x1 | x2 | x3 | x4) | atleast(2, x1, x2, x3, x4) | !(x5 | x6 | x7) | atleast(2, x5, x6, x7)";
    for (cause, hint) in [(RARE_PASSES, "x1 x2 x3 x4 x5 x6"), (modes, "x2 x7")] {
        let mut program = written(16, cause);
        let blind = program.trial(&settings(|s| s.seed = 2)).report;
        assert!(
            blind.needs_passing_hint
                && blind.status == Status::Incomplete
                && !blind.kinds[0].settled
        );
        program.hints.push(hint.split(' ').map(String::from).collect());
        let hinted = exact(&program, &Settings::default());
        assert_eq!((hinted.verdict, hinted.passing_hints.len()), (Verdict::Fits, 1));
    }
}

#[test]
fn the_first_pass_after_many_failures_is_explained() {
    let program = written(20, "!(x1 & x2 & x3 & x4) | x5 | x6 | x7");
    assert!(exact(&program, &Settings::default()).runs < 350);
}

#[test]
fn a_lone_pass_is_not_written_off_as_an_exception() {
    // A check meets a pass by luck: the passes are where 14 switches are as in the 100th run.
    let (space, mut runs, mut lucky) = (switches(16).build().unwrap(), 0, Vec::new());
    let report = probed(&space, &Settings::default(), |chosen| {
        let values = Vec::from_iter(chosen.indices().take(14));
        runs += 1;
        if runs == 100 {
            lucky.clone_from(&values);
        }
        values != lucky
    });
    let differs = |(index, &on)| format!("{}x{}", if on == 1 { "!" } else { "" }, index + 1);
    let truth = Vec::from_iter(lucky.iter().enumerate().map(differs)).join(" | ");
    assert_eq!(space.difference(report.formula.as_formula(), &truth.parse().unwrap()), None);
}

#[test]
fn constant_programs_are_called_that() {
    let space = switches(4).build().unwrap();
    for (answer, verdict, formula, status) in [
        (Some(false), Verdict::NeverFails, "false", Status::Tested),
        (Some(true), Verdict::AlwaysFails, "true", Status::Tested),
        (None, Verdict::NoAnswers, "false", Status::Incomplete),
    ] {
        let report = probed(&space, &Settings::default(), |_| answer);
        assert_eq!((report.verdict, report.status), (verdict, status));
        assert!(report.formula.to_string() == formula && report.typical_run.is_some());
    }
}

#[test]
fn every_pair_is_claimed_only_if_every_pair_was_run() {
    let space = switches(150).build().unwrap();
    let mut claims = HashSet::new();
    for max_runs in (14..44).step_by(3) {
        let mut pairs = HashSet::new();
        let report = probed(&space, &settings(|s| s.max_runs = max_runs), |chosen| {
            let values = Vec::from_iter(chosen.indices().enumerate());
            (0..150).for_each(|a| pairs.extend(values[..a].iter().map(|&b| (values[a], b))));
            false
        });
        assert_eq!(report.coverage.pairs == 1.0, pairs.len() == 4 * 150 * 149 / 2, "{max_runs}");
        claims.insert(report.coverage.pairs == 1.0);
    }
    assert_eq!(claims.len(), 2);
}

#[test]
fn a_number_of_checks_is_kept() {
    let runs = |checks| exact(&written(30, "false"), &settings(|s| s.checks = Some(checks))).runs;
    assert!(runs(1) < 60 && (300..360).contains(&runs(300)));
}

#[test]
fn a_random_function_is_not_called_tested() {
    let fails = |chosen: &Configuration| stream(1, &[&chosen.to_string()]).random_bool(0.5);
    let report = probed(&switches(20).build().unwrap(), &settings(|s| s.max_runs = 150), fails);
    assert_eq!(report.status, Status::Incomplete);
    assert!(report.kinds.iter().all(|kind| !kind.settled));
}

#[test]
fn errors_come_back_with_their_type_and_bad_settings_are_refused() {
    let space = switches(3).build().unwrap();
    let run = |settings: &Settings| {
        let broken = |_: &Configuration| "x".parse::<u8>().map(|number| number > 0);
        probe(&space, broken, settings, &Control::default()).unwrap_err()
    };
    assert!(
        matches!(run(&Settings::default()), Error::Caller(e) if e.is::<std::num::ParseIntError>())
    );
    assert!(run(&settings(|s| s.jobs = 0)).to_string().contains("1 to 1024 jobs"));
    assert!(
        run(&settings(|s| s.hints = vec![vec!["y".into()]])).to_string().contains("y is not among")
    );
}
