//! The queries that the diagram learner takes for a black box, and how often its result is not exact.

use anyhow::Result;
use bdd_learner::DiagramLearner;
use boolcore::Formula;
use oracles::blackbox::{self, Settings};
use oracles::teaching::{Lying, Noisy, Strategy, TargetFamily, from_fn};
use oracles::{Control, stream};

use crate::case::{Case, Figures, Trial, figures};

const TRIALS: usize = 5;
const INPUTS: usize = 24;
const VARS: usize = 64;

pub(crate) fn cases() -> Vec<Case> {
    let case = |family: TargetFamily, (title, lies, noise): (&str, usize, f64)| {
        Case::new("infer", &format!("{},{title}", family.name()), move |run| {
            let seeded =
                |seed: u64| Box::new(move |_: &_| trial(family, lies, noise, seed)) as Trial;
            Ok((run.seed * 1000..).take(TRIALS).map(seeded).collect())
        })
    };
    let boxes = [("honest", 0, 0.0), ("noise", 0, 0.05), ("8-lies", 8, 0.0)];
    TargetFamily::ALL.into_iter().flat_map(|family| boxes.map(|kind| case(family, kind))).collect()
}

fn trial(family: TargetFamily, lies: usize, noise: f64, seed: u64) -> Result<Figures> {
    let mut rng = stream(seed, &["target"]);
    let places = rand::seq::index::sample(&mut rng, VARS, INPUTS);
    let target =
        family.target(INPUTS, &mut rng)?.substitute(&|var| Formula::var(places.index(var)));
    let (honest, liar) = (from_fn(|point| target.eval(point)), Strategy::Random.liar(&target));
    let lying = Lying::new(honest, lies, liar, stream(seed, &["liar"]));
    let mut oracle = Noisy::new(lying, noise, stream(seed, &["noise"]))?;

    let mut settings = Settings::new(VARS);
    (settings.lie_bound, settings.seed) = (lies, seed);
    let learner = DiagramLearner::default();
    let report = blackbox::infer(&learner, &settings, &mut oracle, &Control::default())?;
    let formula = &report.outputs[0].formula;
    Ok(figures([
        ("membership", report.membership_queries as f64),
        ("inexact", formula.difference(&target, VARS).is_some().into()),
        ("literals", formula.literal_count() as f64),
    ]))
}
