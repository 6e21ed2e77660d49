//! The runs that `probe` takes on simulated programs, and how often its formula is wrong.

use anyhow::{Context, Result};
use probe::Settings;
use probe::simulation::{PROGRAMS, Program};

use crate::case::{Case, Figures, Run, figures, mean};

const TRIALS: u64 = 3;

pub(crate) fn cases() -> Vec<Case> {
    let case = |(group, name)| {
        Case::new(&format!("probe-{group:?}").to_lowercase(), name, move |run: &Run| {
            let trials = (0..TRIALS).map(|number| trial(name, run.seed * 1000 + number));
            Ok(mean(&trials.collect::<Result<Vec<_>>>()?))
        })
    };
    PROGRAMS.map(case).into()
}

/// `wrong` and `wrong_yet_tested` are percentages.
fn trial(name: &str, seed: u64) -> Result<Figures> {
    let mut settings = Settings::default();
    settings.seed = seed;
    let trial = Program::generate(name, seed).context("no such program")?.trial(&settings);
    let percent = |holds| if holds { 100.0 } else { 0.0 };
    Ok(figures([
        ("runs", trial.report.runs as f64),
        ("wrong", percent(!trial.is_exact)),
        ("wrong_yet_tested", percent(trial.is_misleading())),
    ]))
}
