//! Spaces and their constraints.

use std::collections::HashSet;

use boolcore::{Formula, Point};
use oracles::stream;
use probe::{Settings, Space, SpaceError};
use rand::RngExt;

use crate::support::{causes, probed, settings, switches};

#[test]
fn a_small_space_is_run_whole_and_no_constraint_is_broken() {
    for seed in 0..15 {
        let rng = &mut stream(seed, &[]);
        let mut literal =
            || format!("{}x{}", ["", "!"][rng.random_range(0..2)], rng.random_range(1..=6));
        let operator = ["&", "^", "& !"][seed as usize % 3];
        let never = Vec::from_iter(
            (0..3).map(|_| format!("{} & ({} {operator} {})", literal(), literal(), literal())),
        );
        let excluded: Formula = never.join(" | ").parse().unwrap();
        let valid = HashSet::from_iter(Point::all(6).filter(|point| !excluded.eval(point)));
        let Ok(space) =
            never.iter().fold(switches(6), |builder, never| builder.never(never)).build()
        else {
            assert!(valid.is_empty());
            continue;
        };
        let mut seen = HashSet::new();
        let report = probed(&space, &settings(|s| s.steady = true), |chosen| {
            seen.insert(chosen.point());
            chosen.has("x1") && !chosen.has("x2")
        });
        assert_eq!((&seen, report.runs, report.exhaustive), (&valid, valid.len(), true));
        assert!(
            valid.iter().all(|x| report.formula.as_formula().eval(x) == (x.get(0) && !x.get(1)))
        );
    }
}

#[test]
fn tight_constraints_are_kept() {
    // One configuration in 50,000 is valid: one of twelve, and eight switches that go together.
    let group = Vec::from_iter((1..=12).map(|n| format!("x{n}"))).join(", ");
    let mut never = vec![format!("!atleast(1, {group}) | atleast(2, {group})")];
    never.extend((13..20).map(|n| format!("x{n} ^ x{}", n + 1)));
    let excluded: Formula = never.join(" | ").parse().unwrap();
    let space =
        never.iter().fold(switches(26), |builder, never| builder.never(never)).build().unwrap();
    let cause: Formula = "x5 & x16 & !x23".parse().unwrap();
    for jobs in [1, 8] {
        let report = probed(&space, &settings(|s| s.jobs = jobs), |chosen| {
            assert!(!excluded.eval(&chosen.point()), "{chosen}");
            cause.eval(&chosen.point())
        });
        assert_eq!(
            space.difference(report.formula.as_formula(), &cause),
            None,
            "{}",
            report.formula
        );
        assert_eq!((report.reproducers[0].options.len(), report.coverage.pairs), (9, 1.0));
    }
}

#[test]
fn a_constraint_names_values_with_or_without_quotes() {
    let space = Space::builder().switch("-a").switch("1").choice("std", ["c 89", "c11"]);
    let space =
        space.never(r#"-a & "std=c 89""#).never("atleast(3, 2*1, std=c11)").build().unwrap();
    let is_valid = |chosen: &[&str]| space.configuration(chosen).is_ok();
    assert!(is_valid(&["-a", "std=c11"]) && is_valid(&["1"]));
    assert!(!is_valid(&["-a"]) && !is_valid(&["1", "std=c11"]));
    let report = probed(&space, &Settings::default(), |chosen| chosen.has("1"));
    assert_eq!(causes(&report), ["1"]);
}

#[test]
fn a_bad_space_is_refused() {
    for (builder, error) in [
        (Space::builder(), SpaceError::NoOptions),
        (switches(10_001), SpaceError::TooManyOptions),
        (switches(2).switch("x1"), SpaceError::Repeated("x1".into())),
        (switches(1).choice("x1", [1, 2]), SpaceError::Repeated("x1".into())),
        (switches(1).choice("v", [1, 1]), SpaceError::Repeated("v=1".into())),
        (switches(1).choice("v", [1]), SpaceError::ValueCount("v".into())),
        (switches(1).ordered("v", 0..65), SpaceError::ValueCount("v".into())),
        (switches(2).never("x1").never("!x1").never("x2"), SpaceError::Empty(1)),
        (switches(2).never(["x1"; 20_001].join("&")), SpaceError::LongConstraints),
    ] {
        assert_eq!(builder.build().unwrap_err(), error);
    }
    let unknown = switches(2).never("x1 & -y").build().unwrap_err().to_string();
    assert!(unknown.contains("-y"), "{unknown}");
}

#[test]
fn an_option_may_have_64_values() {
    let space = switches(1).ordered("v", 0..64).build().unwrap();
    let fails =
        |chosen: &probe::Configuration| chosen.has("x1") && chosen.indices().last() >= Some(41);
    assert_eq!(causes(&probed(&space, &Settings::default(), fails)), ["x1 & v >= 41"]);
}
