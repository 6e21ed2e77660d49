//! `cargo xtask quality`: errors, sizes, queries and runs on seeded problems, against a baseline.

mod ablate;
mod baseline;
mod case;
mod exact;
mod fitting;
mod generated;
mod infer;
mod planted;
mod probing;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::baseline::Baseline;
use crate::case::{Case, Run};

/// Measures errors, sizes, queries and runs, and compares them with the committed baseline
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask quality",
    after_help = "Examples:
  cargo xtask quality planted
  cargo xtask quality --tables my-tables --max-literals 10"
)]
struct Args {
    /// Run only the cases whose name has one of these texts
    words: Vec<String>,
    /// Measure each CSV file of this folder in five folds, in place of the generated problems
    #[arg(long, value_name = "FOLDER")]
    tables: Vec<PathBuf>,
    /// Give `fit` this limit
    #[arg(long, value_name = "N")]
    max_literals: Option<usize>,
    /// Give `fit` this form
    #[arg(long, value_parser = |name: &str| serde_json::from_value::<rules::FormChoice>(name.into()), conflicts_with = "update")]
    form: Option<rules::FormChoice>,
    /// Another seed gives other problems, which have no baseline
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Change a constant of `fit`, such as scorecard.ridge=0.1
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Halve and double each constant of `fit`, or each whose name has one of these texts. A text like
    /// bins=32,list.lookahead=1 is tried as it stands
    #[arg(long, value_name = "TEXT", num_args = 0.., default_missing_value = "")]
    ablate: Option<Vec<String>>,
    /// Make these figures the baseline
    #[arg(long, conflicts_with_all = ["set", "ablate", "seed"])]
    update: bool,
    /// Write each generated table as train.csv and test.csv under this folder, for other tools
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// Log how each form was chosen
    #[arg(long)]
    trace: bool,
}

fn main() -> ExitCode {
    run(&Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(args: &Args) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    if args.trace {
        tracing_subscriber::fmt()
            .with_max_level(tracing_subscriber::filter::LevelFilter::DEBUG)
            .without_time()
            .init();
    }
    let mut cases: Vec<Case> = match &args.tables[..] {
        [] => {
            [planted::cases(), generated::cases(), exact::cases(), infer::cases(), probing::cases()]
                .into_iter()
                .flatten()
                .collect()
        }
        folders => fitting::folders(folders)?,
    };
    cases.retain(|case| {
        args.words.is_empty() || args.words.iter().any(|word| case.name().contains(word))
    });
    anyhow::ensure!(!cases.is_empty(), "no case has such a name");
    let mut run =
        Run { seed: args.seed, settings: rules::Settings::default(), write: args.write.clone() };
    (run.settings.max_literals, run.settings.validates) = (args.max_literals, false);
    run.settings.form = args.form.unwrap_or_default();
    for assignment in &args.set {
        ablate::set(&mut run.settings.tuning, assignment)?;
    }
    if let Some(words) = &args.ablate {
        return ablate::ablate(&cases, &run, words).map(|()| ExitCode::SUCCESS);
    }
    let mut baseline = Baseline::load()?;
    let worse = baseline.measure(&cases, &run)?;
    if args.update {
        baseline.save()?;
    }
    Ok(if worse > 0 && !args.update { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
