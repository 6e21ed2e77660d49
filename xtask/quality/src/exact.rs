//! The queries that the adaptive learner takes for a planted read-once DNF.

use anyhow::{Result, ensure};
use boolcore::{Formula, Literal};
use mmq_learner::adaptive::Adaptive;
use oracles::teaching::{Counted, Counterexamples, Honest, Lying, Strategy};
use oracles::{ExactLearner, ExactProblem, stream};
use rand::RngExt;

use crate::case::{Case, Figures, Trial, figures};

const TRIALS: usize = 20;

pub(crate) fn cases() -> Vec<Case> {
    let case = |(vars, terms, length, lies): (usize, usize, usize, usize)| {
        Case::new("exact", &format!("{vars}:{terms}x{length},{lies}-lies"), move |run| {
            let seeded = |seed: u64| {
                Box::new(move |_: &_| trial([vars, terms, length, lies], seed)) as Trial
            };
            Ok((run.seed * 1000..).take(TRIALS).map(seeded).collect())
        })
    };
    [(256, 16, 8, 0), (256, 16, 8, 16), (10_000, 8, 8, 4), (60, 30, 2, 4)].map(case).into()
}

fn trial([vars, terms, length, lies]: [usize; 4], seed: u64) -> Result<Figures> {
    let mut rng = stream(seed, &["target"]);
    let chosen = rand::seq::index::sample(&mut rng, vars, terms * length).into_vec();
    let mut term = |vars: &[usize]| {
        Formula::and(Vec::from_iter(
            vars.iter().map(|&var| Formula::Literal(Literal::new(var, rng.random()))),
        ))
    };
    let target = Formula::or(Vec::from_iter(chosen.chunks(length).map(&mut term)));
    let honest = Honest::new(&target, vars, Counterexamples::Random, stream(seed, &["teacher"]))?;
    let mut teacher = Counted::new(
        Lying::new(honest, lies, Strategy::Hide.liar(&target), stream(seed, &["liar"])),
        u64::MAX,
    );
    let outcome = Adaptive::default().learn(
        &ExactProblem::new(vars)?,
        &mut teacher,
        &mut stream(seed, &["learner"]),
    )?;
    ensure!(outcome.formula.difference(&target, vars).is_none(), "the formula is wrong");
    Ok(figures([
        ("membership", teacher.counts().membership as f64),
        ("equivalence", teacher.counts().equivalence as f64),
    ]))
}
