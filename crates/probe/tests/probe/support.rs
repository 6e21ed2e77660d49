//! What the tests share.

use std::convert::Infallible;

use boolcore::Formula;
use oracles::Control;
use probe::simulation::{Program, Trial};
use probe::{Configuration, Outcome, Report, Settings, Space, SpaceBuilder, probe};

/// Switches that are named as the variables of a formula are by default: `x1`, `x2`, ...
pub(crate) fn switches(count: usize) -> SpaceBuilder {
    (1..=count).fold(Space::builder(), |builder, number| builder.switch(format!("x{number}")))
}

pub(crate) fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

pub(crate) fn probed<O: Into<Outcome>>(
    space: &Space,
    settings: &Settings,
    mut program: impl FnMut(&Configuration) -> O,
) -> Report {
    let run = |chosen: &Configuration| Ok::<_, Infallible>(program(chosen));
    probe(space, run, settings, &Control::default()).unwrap()
}

/// A program of `count` switches that fails by `cause`.
pub(crate) fn written(count: usize, cause: &str) -> Program {
    let cause: Formula = cause.parse().unwrap();
    Program::new(switches(count).build().unwrap(), vec![("it failed".into(), cause)])
}

/// A trial that must be exact.
#[track_caller]
pub(crate) fn exact(program: &Program, settings: &Settings) -> Report {
    let Trial { report, is_exact, wrongly_settled, .. } = program.trial(settings);
    assert!(is_exact && wrongly_settled == 0, "{} after {} runs", report.formula, report.runs);
    report
}

pub(crate) fn causes(report: &Report) -> Vec<&str> {
    report.kinds.iter().flat_map(|kind| &kind.causes).map(|cause| cause.when.as_str()).collect()
}
