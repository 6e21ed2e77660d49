//! `boollearn teach`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::anyhow;
use boolcore::Formula;
use boolcore::formats::{InputFormat, Netlist, read_file};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use harness::Registry;
use oracles::process::protocol::{self, ServeError};
use oracles::teaching::{CircuitBox, Counterexamples, Honest, Lying, Noisy};
use oracles::{ExactProblem, stream};

use super::shared::DEFAULT_SEED;
use crate::failure::{CommandResult, Failure};
use crate::output;

/// Answer queries about a formula or a circuit: the reference teacher for `exact` and `infer`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo 'mq 101' | boollearn teach 'x1 & !x2 | x3'
  boollearn infer --vars 16 -- boollearn teach adder.aag --noise 0.05")]
pub(crate) struct Args {
    /// A formula over x1 to xN, or a file in AIGER or DIMACS
    #[arg(value_name = "FORMULA | FILE")]
    target: OsString,
    /// Teach only this output of the file, counted from 1; `exact` needs a single one
    #[arg(long, value_name = "K")]
    pick: Option<usize>,
    /// The number of variables [default: the highest in the formula, or the file's inputs]
    #[arg(long, value_name = "N", env = "BOOLLEARN_VARS")]
    vars: Option<usize>,
    /// The most points to lie about
    #[arg(long, value_name = "L", default_value_t = 0)]
    lies: usize,
    /// Where to lie: first, random, rare, hide, invent, near, after-eq, neighbours, decoy, short,
    /// boundary or shrug
    #[arg(long, value_name = "NAME", default_value = "random")]
    liar: String,
    /// The chance that an answer about a point is flipped, anew each time that it is asked for
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    noise: f64,
    /// Which counterexample to give
    #[arg(long, value_name = "NAME", default_value = "random", value_parser = policy())]
    counterexamples: Counterexamples,
    /// The seed of the teacher's choices
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn policy() -> impl TypedValueParser<Value = Counterexamples> {
    PossibleValuesParser::new(Counterexamples::ALL.map(Counterexamples::name)).map(|name| {
        Counterexamples::ALL.into_iter().find(|policy| policy.name() == name).unwrap_or_default()
    })
}

pub(super) fn run(args: Args, registry: &Registry) -> CommandResult {
    let (target, vars) = target(&args)?;
    let vars = ExactProblem::new(vars)?.vars();
    let [for_teacher, for_liar, for_noise] =
        ["teacher", "liar", "noise"].map(|purpose| stream(args.seed, &[purpose]));
    let liar = |target| registry.liar_for(&args.liar, target).map_err(Failure::bad_input);
    let input = io::stdin().lock();
    match target {
        Target::Formula(formula) => {
            let honest = Honest::new(&formula, vars, args.counterexamples, for_teacher)?;
            let lying = Lying::new(honest, args.lies, liar(&formula)?, for_liar);
            let mut teacher = Noisy::new(lying, args.noise, for_noise)?;
            serve(|out| protocol::serve(&mut teacher, vars, input, out))
        }
        Target::Outputs(netlist) => {
            let first = netlist.formula(0);
            let honest = CircuitBox::new(netlist.circuit, vars)?;
            let lying = honest.lying(args.lies, liar(&first)?, for_liar);
            let mut oracle = Noisy::new(lying, args.noise, for_noise)?;
            serve(|out| protocol::serve_box(&mut oracle, vars, input, out)).inspect_err(|_| {
                output::note("the circuit has many outputs; for `exact`, choose one with --pick K");
            })
        }
    }
}

enum Target {
    Formula(Formula),
    /// A circuit with more than one.
    Outputs(Netlist),
}

/// The target, and its number of variables.
fn target(args: &Args) -> CommandResult<(Target, usize)> {
    let path = Path::new(&args.target);
    let (mut netlist, name) = match args.target.to_string_lossy().parse::<Formula>() {
        Ok(formula) if args.pick.is_none_or(|number| number == 1) => {
            let vars = args.vars.unwrap_or(formula.vars().max(1));
            return Ok((Target::Formula(formula), vars));
        }
        Ok(_) => return Err(Failure::bad_input(anyhow!("--pick: a formula has one output"))),
        Err(error) if !path.exists() && InputFormat::of_path(path).is_none() => {
            return Err(Failure::bad_input(error));
        }
        Err(_) => (read_file(path).map_err(Failure::bad_input)?, path.display()),
    };
    let (inputs, outputs) = (netlist.vars, netlist.circuit.outputs.len());
    let vars = args.vars.unwrap_or(inputs.max(1));
    if vars < inputs {
        return Err(Failure::bad_input(anyhow!(
            "{name} has {inputs} inputs, and --vars is {vars}"
        )));
    }
    if let Some(number) = args.pick {
        let picked = number.checked_sub(1).and_then(|place| netlist.circuit.outputs.get(place));
        let beyond = || anyhow!("--pick: the outputs of {name} are 1 to {outputs}, not {number}");
        netlist.circuit.outputs = vec![*picked.ok_or_else(beyond).map_err(Failure::bad_input)?];
    }
    Ok(match netlist.circuit.outputs.len() {
        1 => (Target::Formula(netlist.formula(0)), vars),
        _ => (Target::Outputs(netlist), vars),
    })
}

fn serve(answer: impl FnOnce(&mut dyn Write) -> Result<(), ServeError>) -> CommandResult {
    let mut served = Ok(());
    output::print(|out| {
        match answer(out) {
            Err(ServeError::Write(error)) => return Err(error),
            other => served = other,
        }
        Ok(())
    })?;
    served.map_err(Failure::bad_input)?;
    Ok(ExitCode::SUCCESS)
}
