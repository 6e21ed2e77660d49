//! `boollearn teach`.

use std::io;
use std::process::ExitCode;

use boolcore::Formula;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use harness::Registry;
use oracles::process::protocol::{self, ServeError};
use oracles::teaching::{Counterexamples, Honest, Lying};
use oracles::{ExactProblem, stream};

use super::shared::DEFAULT_SEED;
use crate::failure::{CommandResult, Failure};
use crate::output;

/// Answer queries about a formula on standard input: the reference teacher for `exact`
#[derive(clap::Args)]
#[command(after_help = "Example:
  echo 'mq 101' | boollearn teach 'x1 & !x2 | x3'")]
pub(crate) struct Args {
    /// The target, over x1 to xN
    formula: String,
    /// The number of variables [default: the highest in the formula]
    #[arg(long, value_name = "N", env = "BOOLLEARN_VARS")]
    vars: Option<usize>,
    /// The most points to lie about
    #[arg(long, value_name = "L", default_value_t = 0)]
    lies: usize,
    /// Where to lie: first, random, rare, hide, invent, near, after-eq, neighbours, decoy, short,
    /// boundary or shrug
    #[arg(long, value_name = "NAME", default_value = "random")]
    liar: String,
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
    let target: Formula = args.formula.parse().map_err(Failure::bad_input)?;
    let vars = ExactProblem::new(args.vars.unwrap_or(target.vars().max(1)))?.vars();
    let liar = registry.liar_for(&args.liar, &target).map_err(Failure::bad_input)?;
    let honest = Honest::new(&target, vars, args.counterexamples, stream(args.seed, &["teacher"]))?;
    let mut teacher = Lying::new(honest, args.lies, liar, stream(args.seed, &["liar"]));

    let mut served = Ok(());
    output::print(|out| {
        match protocol::serve(&mut teacher, vars, io::stdin().lock(), out) {
            Err(ServeError::Write(error)) => return Err(error),
            other => served = other,
        }
        Ok(())
    })?;
    served.map_err(Failure::bad_input)?;
    Ok(ExitCode::SUCCESS)
}
