//! The distributions, the liars and the learners.

use anyhow::{Ok, Result, ensure};
use boolcore::{Bits, Columns};
use kterm_learner::certificate::CertifiedSearch;
use kterm_learner::sakai::Learn;
use kterm_learner::search;
use oracles::sampling::{Examples, Family, OuterKind, Shape};
use oracles::teaching::{Counted, Counterexamples, Honest, Lying, Strategy};
use oracles::{ExactProblem, ExampleOracle, PacLearner, PacProblem, Status};
use probe::{Configuration, Outcome, Space, SpaceBuilder};
use rand::RngExt;

use crate::case::{Case, timed};
use crate::samples::{read_once, rng};

pub(crate) fn cases() -> Vec<Case> {
    let distributions = Family::ALL.map(|family| {
        let name = format!("POS of 200 variables, {}", family.name());
        Case::in_crate(&name, (100, 10_000, "examples"), move |count| draw(family, count))
    });
    let liars = Strategy::ALL.map(|liar| {
        let name = format!("adaptive, 16 lies, {}", liar.name());
        Case::in_crate(&name, (100, 10_000, "variables"), move |n| {
            exact("adaptive", n, 9, 16, liar)
        })
    });
    let learners = [("general", 4, 1000), ("angluin", 4, 300), ("warm-up", 0, 1000)];
    let learners = learners.map(|(learner, lies, usual)| {
        Case::in_crate(&format!("{learner}, {lies} lies"), (100, usual, "variables"), move |n| {
            exact(learner, n, 9, lies, Strategy::Random)
        })
    });
    let others = [
        // Most liars would leave so many lies untold.
        Case::in_crate("adaptive, many lies", (10, 1000, "lies"), |lies| {
            exact("adaptive", 100, 9, lies, Strategy::First)
        }),
        Case::in_crate("adaptive, many terms", (3, 100, "terms of 7"), |terms| {
            exact("adaptive", 10 * terms, terms, 4, Strategy::Random)
        }),
        Case::in_crate("search, certified, k = 4", (20, 200, "variables"), |vars| {
            pac(&CertifiedSearch::default(), vars, 4)
        }),
        Case::in_crate("sakai, k = 1", (4, 16, "variables"), |vars| {
            pac(&Learn::default(), vars, 1)
        }),
        Case::in_crate("search, 150 columns", (1000, 30_000, "rows"), |rows| {
            let (columns, labels) = planted_table(150, rows, 0.0)?;
            timed(|| Ok(search::fit(&search::Sample::new(&columns, &labels), &Default::default())))
        }),
        Case::in_crate("search, 8,000 rows", (20, 700, "columns"), |vars| {
            let (columns, labels) = planted_table(vars, 8000, 0.0)?;
            timed(|| Ok(search::fit(&search::Sample::new(&columns, &labels), &Default::default())))
        }),
        Case::in_crate("fit, 150 columns, 15% noise", (1000, 30_000, "rows"), |rows| {
            fit(rows, 0.15)
        }),
        Case::in_crate("fit, 150 columns, random labels", (1000, 30_000, "rows"), |rows| {
            fit(rows, 0.5)
        }),
        Case::in_crate("probe", (12, 150, "options"), |options| {
            let target = read_once(options, 3, 2)?;
            let switches = (0..options).map(|option| option.to_string());
            let space = switches.fold(Space::builder(), SpaceBuilder::switch).build()?;
            let fails = |chosen: &Configuration| anyhow::Ok(target.eval(&chosen.point()));
            timed(|| Ok(probe::probe(&space, fails, &Default::default(), &Default::default())?))
        }),
        Case::in_crate("probe, ordered values and a constraint", (6, 30, "options"), probe_values),
    ];
    distributions.into_iter().chain(liars).chain(learners).chain(others).collect()
}

/// Each option has five values. Two kinds of failure depend on two options each.
fn probe_values(options: usize) -> Result<f64> {
    let add = |builder: SpaceBuilder, option| builder.ordered(&format!("o{option}"), 0..5);
    let space = (0..options).fold(Space::builder(), add).never("o0=4 & o5=0").build()?;
    let run = |chosen: &Configuration| {
        anyhow::Ok(match ["o0", "o1", "o2", "o3"].map(|option| chosen.value(option)) {
            ["3" | "4", "0" | "1", ..] => Outcome::failure("too old"),
            [.., "2", "4"] => Outcome::failure("too large"),
            _ => Outcome::pass(),
        })
    };
    timed(|| Ok(probe::probe(&space, run, &Default::default(), &Default::default())?))
}

fn fit(rows: usize, noise: f64) -> Result<f64> {
    let (columns, labels) = planted_table(150, rows, noise)?;
    let columns = columns
        .iter()
        .chain([&labels])
        .enumerate()
        .map(|(place, bits)| tables::Column::flags(format!("c{place}"), bits.clone()));
    let (data, mut settings) = (
        rules::Dataset::new(&tables::Table::new(columns.collect())?, &Default::default())?,
        rules::Settings::default(),
    );
    settings.validates = false;
    timed(|| Ok(rules::fit(&data, &settings)?))
}

fn draw(family: Family, count: usize) -> Result<f64> {
    let target = Shape::new(200, [5; 4], OuterKind::Xor)?.plant(&mut rng("target"));
    let distribution = family.build(200, 0.4, &mut rng("distribution"))?;
    timed(|| Ok(Examples::new(&target, &*distribution, rng("examples"))?.columns(true, count)?))
}

fn exact(learner: &str, vars: usize, terms: usize, lies: usize, liar: Strategy) -> Result<f64> {
    let (learner, target) =
        (boollearn::registry().exact_learner(learner)?, read_once(vars, terms, 7)?);
    let problem = ExactProblem::new(vars)?.with_lie_bound(lies);
    timed(|| {
        let honest = Honest::new(&target, vars, Counterexamples::Random, rng("teacher"))?;
        let mut teacher =
            Counted::new(Lying::new(honest, lies, liar.liar(&target), rng("liar")), u64::MAX);
        ensure!(
            learner.learn(&problem, &mut teacher, &mut rng("learner"))?.status == Status::Exact
        );
        Ok(())
    })
}

fn pac(learner: &dyn PacLearner, vars: usize, k: usize) -> Result<f64> {
    let target = Shape::new(vars, vec![3; k], OuterKind::Random)?.plant(&mut rng("target"));
    let distribution = Family::Uniform.build(vars, 1.0, &mut rng("distribution"))?;
    let problem = PacProblem::new(vars, k, 0.05, 0.05)?;
    timed(|| {
        let mut examples = Examples::new(&target, &*distribution, rng("examples"))?;
        ensure!(
            learner.learn(&problem, &mut examples, &mut rng("learner"))?.status
                != Status::Incomplete
        );
        Ok(())
    })
}

fn planted_table(vars: usize, rows: usize, noise: f64) -> Result<(Columns, Bits)> {
    let rng = &mut rng("planted table");
    let target = Shape::new(vars, [2, 3, 3, 4, 2], OuterKind::Random)?.plant(rng);
    let columns = Columns::new((0..vars).map(|_| Bits::random(rows, rng)).collect(), rows);
    let labels =
        target.eval_columns(&columns).iter().map(|y| y != rng.random_bool(noise)).collect();
    Ok((columns, labels))
}
