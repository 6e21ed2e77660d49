//! `boollearn predict`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use tables::Model;

use super::reading::Reading;
use super::shared::Threads;
use crate::failure::{CommandResult, Failure};
use crate::output;

/// Applies a saved rule to a table, and prints one label for each row
///
/// Columns are found by name, in any order and letter case. The table needs no label column.
#[derive(clap::Args)]
#[command(after_help = "Example:
  boollearn fit patients.csv --output model.json
  boollearn predict model.json new-patients.csv > labels.txt")]
pub(crate) struct Args {
    /// A model that `fit --output` wrote
    model: PathBuf,

    /// The table: CSV, TSV, xlsx, ARFF or PLA, or - for standard input
    data: PathBuf,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: Args) -> CommandResult {
    if args.model == Path::new("-") && args.data == args.model {
        return Err(Failure::bad_input(anyhow!("the model and the table cannot both be -")));
    }
    args.threads.apply()?;
    let model = Model::load(&args.model).map_err(Failure::bad_input)?;
    let table = model.read(&args.data, &args.reading.options()).map_err(Failure::bad_input)?;
    table.notes().iter().for_each(output::note);
    let predictions = model.predict(&table).map_err(Failure::bad_input)?;
    // A row gets one line even if its label has several.
    let lines =
        [false, true].map(|holds| model.label().class(holds).replace(['\r', '\n'], " ") + "\n");
    output::print(|out| {
        predictions.iter().try_for_each(|holds| out.write_all(lines[usize::from(holds)].as_bytes()))
    })?;
    Ok(ExitCode::SUCCESS)
}
