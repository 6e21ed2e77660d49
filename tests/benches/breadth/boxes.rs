//! Black boxes and circuit files, through the crates and through the command.

use std::fs;

use anyhow::{Ok, Result, ensure};
use boolcore::Formula;
use boolcore::formats::{InputFormat, OutputFormat};
use oracles::blackbox::{self, Settings};
use oracles::teaching::{Noisy, TargetFamily, from_fn};
use oracles::{Control, Status};

use crate::case::{BOOLLEARN, Case, Sizes, timed};
use crate::samples::rng;

/// All but [`USED`] of them are idle.
const VARS: Sizes = (40, 1000, "inputs");
const USED: usize = 24;

pub(crate) fn cases() -> Vec<Case> {
    let learners = [
        ("diagram", TargetFamily::Adder, 0.0),
        ("diagram", TargetFamily::Adder, 0.05),
        ("general", TargetFamily::Multiplexer, 0.0),
    ];
    let in_crate = learners.map(|(learner, family, noise)| {
        let name = format!("infer, {learner}, {}, noise {noise}", family.name());
        Case::in_crate(&name, VARS, move |vars| infer(learner, &target(family, USED)?, vars, noise))
    });
    let commands = [("infer", ""), ("infer with a journal", "--journal SCRATCH")];
    let commands = commands.map(|(name, options)| {
        let line =
            move |vars| format!("infer --vars {vars} {options} -- '{BOOLLEARN}' teach adder.aig");
        Case::command(name, VARS, line).after(|_| Ok(fs::write("adder.aig", adder(USED)?)?))
    });
    let others = [
        Case::in_crate("infer, diagram, wider adders", (8, 16, "inputs"), |inputs| {
            infer("diagram", &target(TargetFamily::Adder, inputs)?, inputs, 0.0)
        }),
        Case::in_crate("infer, cdnf, a tree", (8, 12, "inputs"), |vars| {
            infer("cdnf", &target(TargetFamily::Tree, 8)?, vars, 0.0)
        }),
        Case::in_crate("write and read AIGER", (10, 1000, "inputs"), |inputs| {
            timed(|| Ok(InputFormat::Aiger.read(&adder(inputs)?)?))
        }),
    ];
    in_crate.into_iter().chain(others).chain(commands).collect()
}

fn target(family: TargetFamily, inputs: usize) -> Result<Formula> {
    Ok(family.target(inputs, &mut rng("target"))?)
}

fn adder(inputs: usize) -> Result<Vec<u8>> {
    Ok(OutputFormat::BinaryAiger.write(&[target(TargetFamily::Adder, inputs)?], inputs)?)
}

fn infer(learner: &str, target: &Formula, vars: usize, noise: f64) -> Result<f64> {
    let (learner, settings) = (boollearn::registry().exact_learner(learner)?, Settings::new(vars));
    timed(|| {
        let mut oracle = Noisy::new(from_fn(|point| target.eval(point)), noise, rng("noise"))?;
        let report = blackbox::infer(&*learner, &settings, &mut oracle, &Control::default())?;
        ensure!(report.status == Status::Certified);
        Ok(())
    })
}
