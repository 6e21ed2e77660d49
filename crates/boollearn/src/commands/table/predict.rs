//! `boollearn predict`.

use std::path::PathBuf;
use std::process::ExitCode;

use rules::{Listing, Model};

use super::advice::print_notes;
use super::reading::Reading;
use super::shared::check_one_pipe;
use crate::commands::shared::Threads;
use crate::failure::CommandResult;
use crate::output;

/// Applies a saved rule to a table, and prints one label for each row
///
/// Columns are found by name, in any order and letter case. The table needs no label column.
/// With --id, --proba or --explain, the output is CSV with a header.
#[derive(clap::Args)]
#[command(after_help = "Example:
  boollearn fit patients.csv --output model.json
  boollearn predict model.json new-patients.csv --id patient --proba > risks.csv")]
pub(crate) struct Args {
    /// A model that `fit --output` wrote
    model: PathBuf,

    /// The table: CSV, TSV, xlsx, Parquet, ARFF or PLA, or - for standard input
    data: PathBuf,

    /// Copy this column beside each prediction
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,

    /// Give the probability of each class
    #[arg(long)]
    proba: bool,

    /// Give the reasons for each prediction
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: Args) -> CommandResult {
    check_one_pipe(&args.model, Some(&args.data))?;
    args.threads.apply()?;
    let model = Model::load(&args.model)?;
    let (table, ids) = model.read(&args.data, &args.reading.options(), args.id.as_deref())?;
    print_notes(&model.notes_on(&table)?);
    let listing = Listing::new(&model, &table, args.proba, args.explain)?;
    output::print(|out| listing.write(args.id.as_deref().zip(ids.as_ref()), out))?;
    Ok(ExitCode::SUCCESS)
}
