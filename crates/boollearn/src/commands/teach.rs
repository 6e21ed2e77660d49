//! `boollearn teach`.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use boolcore::Formula;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use harness::Registry;
use oracles::process::protocol;
use oracles::teaching::{Counterexamples, Honest, Lying};
use oracles::{ExactProblem, stream};

use super::shared::DEFAULT_SEED;
use crate::failure::{CommandResult, Failure};

/// The longest question, in bytes.
const LONGEST_LINE: u64 = 1 << 28;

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

    let (mut input, mut out, mut line) = (io::stdin().lock(), io::stdout().lock(), String::new());
    for number in 1u64.. {
        line.clear();
        let answer = match input.by_ref().take(LONGEST_LINE).read_line(&mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == LONGEST_LINE => Err(anyhow!("it is 256 MiB or longer")),
            Ok(_) if line.trim().is_empty() => continue,
            Ok(_) => protocol::respond(&mut teacher, vars, &line).map_err(Into::into),
            Err(error) => Err(error.into()),
        };
        let answer = answer.with_context(|| format!("line {number} of the input"));
        out.write_all((answer.map_err(Failure::bad_input)? + "\n").as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}
