//! The loop, against closures whose formulas are known.

use boolcore::{Formula, Point};
use oracles::{Error, Status, stream};
use probe::{Report, Settings, Verdict, probe};
use rand::RngExt;

use crate::simulated::{Flaw, TARGETS, Target, hash_fails};

/// Probes `target`, which must be found exactly.
fn found(target: &Target, flaw: Flaw, settings: &Settings, seed: u64) -> Report {
    let report = target.probe(flaw, settings, seed);
    let formula = report.formula.to_formula();
    assert!(target.is_found_by(&report), "{flaw:?}, seed {seed}: {formula} for {}", target.formula);
    assert_eq!(report.verdict.status(), Status::Tested);
    report
}

fn written(options: usize, text: &str) -> Target {
    Target { options, formula: text.parse().unwrap() }
}

fn probe_closure(options: usize, mut fails: impl FnMut(&Point) -> Option<bool>) -> Report {
    probe(options, &mut fails, &Settings::default(), &mut stream(1, &[])).unwrap()
}

#[test]
fn steady_programs_take_at_most_500_runs() {
    for (kind, seed) in TARGETS[..5].iter().zip(1..) {
        let report = found(&Target::new(kind, seed), Flaw::Steady, &Settings::default(), seed);
        assert!(report.runs <= 500, "{kind}: {} runs", report.runs);
        assert!(report.fresh.runs >= 64 && report.fresh.agreed == report.fresh.runs);
        assert_eq!(report.exceptions, []);
    }
}

#[test]
fn every_kind_of_flakiness_is_survived_and_measured() {
    for (flaw, seed) in Flaw::ALL.into_iter().zip(1..) {
        let target = Target::new("overlapping DNF", seed);
        let report = found(&target, flaw, &Settings::default(), seed);
        let (failures, passes) = (report.flakiness.stray_failures, report.flakiness.stray_passes);
        match flaw {
            Flaw::Steady => assert_eq!(report.disagreeing, 0),
            Flaw::Lies => assert!(report.stubborn.of > 0 && report.stubborn.rate() == 1.0),
            Flaw::StrayFailures => {
                assert!((failures.rate() - 0.05).abs() < 0.04 && passes.count == 0)
            }
            Flaw::HiddenFailures => {
                assert!((passes.rate() - 0.3).abs() < 0.12 && failures.count == 0)
            }
            Flaw::Skips => {
                assert!(report.failures.of < report.runs && report.unanswered_when.is_none())
            }
        }
    }
}

#[test]
fn the_counts_are_those_of_the_runs() {
    let target = Target::new("shared options", 1);
    let mut program = Flaw::StrayFailures.applied_to(|point| target.formula.eval(point), 1);
    let mut log = Vec::new();
    let report = probe_closure(target.options, |point| {
        log.push((point.clone(), program(point).unwrap()));
        log.last().map(|run| run.1)
    });
    assert_eq!(report.runs, log.len());
    assert_eq!(report.failures.count, log.iter().filter(|run| run.1).count());
    log.retain(|(point, failed)| report.formula.eval(point) != *failed);
    assert_eq!(report.disagreeing, log.len());
    assert!(log.iter().all(|run| report.exceptions.contains(&run.0)));
    assert!(report.exceptions.iter().all(|point| log.iter().any(|run| run.0 == *point)));
}

/// Remembers which guess stood before each run.
struct Witness {
    target: Target,
    guess: Formula,
    guesses: Vec<Formula>,
}

impl probe::Program for Witness {
    fn run(&mut self, batch: &[Point]) -> oracles::Result<Vec<oracles::Answer>> {
        self.guesses.extend(batch.iter().map(|_| self.guess.clone()));
        Ok(batch.iter().map(|point| self.target.formula.eval(point).into()).collect())
    }

    fn on_guess(&mut self, guess: &boolcore::KTerm) {
        self.guess = guess.to_formula();
    }
}

#[test]
fn fresh_runs_were_predicted_by_the_final_function() {
    let target = Target::new("five terms", 2);
    let mut witness = Witness { target, guess: Formula::Constant(false), guesses: Vec::new() };
    let report = probe(200, &mut witness, &Settings::default(), &mut stream(2, &[])).unwrap();
    let last = report.formula.to_formula();
    let same = |guess: &&Formula| guess.difference(&last, 200).is_none();
    assert!(report.fresh.runs <= witness.guesses.iter().rev().take_while(same).count());
}

/// Terms that are never on together look like an OR, and options that never meet like one group.
#[test]
fn terms_and_options_are_tried_in_pairs() {
    for seed in 1..=4 {
        found(&Target::new("parity", seed), Flaw::Steady, &Settings::default(), seed);
        found(&Target::new("two of five", seed), Flaw::Steady, &Settings::default(), seed);
    }
    found(
        &written(40, "x1&x2&x3&x4&x5 ^ x6&x7&x8&!x9&!x10&x11"),
        Flaw::Steady,
        &Settings::default(),
        1,
    );
}

/// Most neighbours of a pass leave the wide clause, so only repeats tell it from a flake.
#[test]
fn a_wide_clause_is_found_under_heavy_noise() {
    for seed in 1..=3 {
        found(&Target::new("wide clause", seed), Flaw::HiddenFailures, &Settings::default(), seed);
    }
}

/// The first guess is one term, and the checks that it had say nothing of the clauses that follow.
#[test]
fn a_reworded_guess_is_checked_by_its_own_terms() {
    let target = written(60, "x1 & x2 & (x3 | x4 | x5 | x6) & (x7 | x8 | !x9 | !x10)");
    for seed in 1..=3 {
        found(&target, Flaw::Steady, &Settings::default(), seed);
    }
}

#[test]
fn a_rare_pass_inside_a_term_is_found() {
    let target = written(50, "x1 & x2 & !(x3 & x4 & !x5 & !x6)");
    for seed in 1..=3 {
        found(&target, Flaw::Steady, &Settings::default(), seed);
    }
}

#[test]
fn many_options_that_fail_alone_are_listed_one_by_one() {
    let alone: Vec<String> = (1..=40).map(|i| format!("x{i}")).collect();
    let target = written(70, &(alone.join(" | ") + " | x50 & x51"));
    let report = found(&target, Flaw::Steady, &Settings::default(), 1);
    assert_eq!(report.formula.k(), 41);
}

#[test]
fn a_hint_leads_to_a_term_that_chance_would_miss() {
    for (flaw, seed) in [(Flaw::Steady, 1), (Flaw::HiddenFailures, 2)] {
        let target = Target::new("6 on, 6 off", seed);
        found(
            &target,
            flaw,
            &Settings { hints: vec![target.hint(seed)], ..Settings::default() },
            seed,
        );
    }
}

#[test]
fn a_hint_without_an_answer_is_replaced_by_its_neighbours() {
    let target = Target::new("5 on, 5 off", 1);
    let settings = Settings { hints: vec![target.hint(1)], ..Settings::default() };
    let mut program =
        |point: &Point| (*point != settings.hints[0]).then(|| target.formula.eval(point));
    assert!(target.is_found_by(&probe(200, &mut program, &settings, &mut stream(1, &[])).unwrap()));
}

#[test]
fn a_hint_that_passes_is_reported_and_does_no_harm() {
    let settings = Settings { hints: vec![Point::zeros(20)], ..Settings::default() };
    let report = found(&written(20, "x3 & x4"), Flaw::Steady, &settings, 1);
    assert_eq!(report.unconfirmed_hints, settings.hints);
}

#[test]
fn every_function_of_three_options_takes_three_runs_a_combination() {
    for table in 0..=255u8 {
        let fails = |point: &Point| table >> point.as_bits().words()[0] & 1 == 1;
        let report = probe_closure(3, |point| Some(fails(point)));
        assert!(Point::all(3).all(|point| report.formula.eval(&point) == fails(&point)));
        assert_eq!((report.runs, report.fresh.agreed, report.exhaustive), (24, 16, true));
    }
}

#[test]
fn few_options_are_repeated_until_flakes_are_outvoted() {
    for seed in 1..=50 {
        for flaw in [Flaw::StrayFailures, Flaw::HiddenFailures] {
            let report = found(&written(4, "x1 & !x2 | x3 & x4"), flaw, &Settings::default(), seed);
            assert!(report.runs < 16 * 12, "{} runs", report.runs);
        }
    }
}

#[test]
fn ways_to_fail_do_fail_and_have_no_option_to_spare() {
    for kind in &TARGETS[..5] {
        let target = Target::new(kind, 7);
        let report = found(&target, Flaw::Steady, &Settings::default(), 7);
        assert!(!report.ways.is_empty());
        for way in &report.ways {
            assert!(target.formula.eval(&way.point) && way.failures.count > 0);
            assert!(way.point.iter_ones().all(|on| !target.formula.eval(&way.point.flipped([on]))));
        }
    }
}

#[test]
fn no_formula_fits_a_random_function() {
    for (options, share) in [(8, 2), (20, 2), (20, 5), (20, 25)] {
        let report = probe_closure(options, |point| Some(hash_fails(point, share, 1)));
        assert_eq!(
            report.verdict,
            Verdict::NoFit,
            "{options} options, 1 in {share}: {:?}",
            report.formula
        );
    }
}

#[test]
fn a_coin_gets_no_formula() {
    for options in [3, 30] {
        let mut rng = stream(1, &["coin"]);
        let report = probe_closure(options, |_| Some(rng.random()));
        assert_eq!(report.verdict, Verdict::NoFit, "{report:?}");
    }
}

#[test]
fn constant_programs_are_called_that() {
    for options in [1, 6, 7, 100] {
        assert_eq!(probe_closure(options, |_| Some(true)).verdict, Verdict::AlwaysFails);
        assert_eq!(probe_closure(options, |_| Some(false)).verdict, Verdict::NeverFails);
        let silent = probe_closure(options, |_| None);
        assert!(silent.verdict == Verdict::NoAnswers && silent.runs <= 128);
    }
}

#[test]
fn a_region_without_answers_is_named_and_avoided() {
    let (target, blind) =
        (written(50, "x1 & x2 | x3 & !x4"), "x9 | x10 & x11".parse::<Formula>().unwrap());
    let report =
        probe_closure(50, |point| (!blind.eval(point)).then(|| target.formula.eval(point)));
    assert!(target.is_found_by(&report));
    assert_eq!(report.unanswered_when.unwrap().to_formula(), blind);
    assert!(report.failures.of * 4 > report.runs * 3, "{:?} of {}", report.failures, report.runs);
}

#[test]
fn the_budget_is_kept_to_the_run() {
    for (options, max_runs) in [(200, 0), (200, 1), (200, 100), (5, 40)] {
        let settings = Settings { max_runs, ..Settings::default() };
        let report = written(options, "x1 & x2").probe(Flaw::Steady, &settings, 1);
        assert_eq!((report.verdict, report.runs), (Verdict::Unfinished, max_runs));
        assert_eq!(report.ways, []);
    }
}

#[test]
fn senseless_sizes_are_refused() {
    let hinted = Settings { hints: vec![Point::zeros(3)], ..Settings::default() };
    for (options, settings) in
        [(0, &Settings::default()), (10_001, &Settings::default()), (4, &hinted)]
    {
        let result = probe(options, &mut |_: &Point| true, settings, &mut stream(1, &[]));
        assert!(matches!(result, Err(Error::Invalid(_))));
    }
}

#[test]
fn a_failure_that_seldom_shows_is_not_called_never() {
    for (options, shows) in [(4, 0.15), (12, 0.15), (12, 0.4), (50, 0.4)] {
        let target = written(options, "x1 & x2 | x3 & !x4");
        let mut rng = stream(1, &["seldom"]);
        let report =
            probe_closure(options, |on| Some(target.formula.eval(on) && rng.random_bool(shows)));
        assert!(report.failures.count > 0);
        assert!(report.verdict.status() == Status::Incomplete || target.is_found_by(&report));
    }
}
