//! The runs that `probe` takes on simulated programs, and how often its formula is wrong.

use anyhow::{Context, Result};
use probe::Settings;
use probe::simulation::{Group, PROGRAMS, Program};

use crate::case::{Case, Figures, Run, Trial, figures};

const TRIALS: usize = 2;

/// One case for each group, as the figures of a single program vary too much with the seed.
pub(crate) fn cases() -> Vec<Case> {
    let case = |group: Group| {
        Case::new("probe", &format!("{group:?}").to_lowercase(), move |run: &Run| {
            let names =
                PROGRAMS.iter().filter(|program| program.0 == group).map(|program| program.1);
            let seeds = (run.seed * 1000..).take(TRIALS);
            let seeded =
                |name: &'static str, seed| Box::new(move |_: &_| trial(name, seed)) as Trial;
            Ok(names.flat_map(|name| seeds.clone().map(move |seed| seeded(name, seed))).collect())
        })
    };
    [Group::Values, Group::Switches, Group::Hard, Group::Flaky].map(case).into()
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
