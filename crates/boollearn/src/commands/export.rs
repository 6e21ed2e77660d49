//! `boollearn export`.

use std::path::PathBuf;
use std::process::ExitCode;

use tables::Model;

use crate::failure::{CommandResult, Failure};
use crate::output;

/// Prints a saved rule as an SQL query, a Python module or a PLA
#[derive(clap::Args)]
#[command(after_help = "Example:
  boollearn export model.json --to sql --table patients | sqlite3 clinic.db")]
pub(crate) struct Args {
    /// A model that `fit --output` wrote, or - for standard input
    model: PathBuf,

    /// The language to write
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    to: Language,

    /// The table that the SQL query reads
    #[arg(long, value_name = "NAME", default_value = "data")]
    table: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A query that gives each row's class
    Sql,
    /// A module with a function predict(row), which also runs as a program
    Python,
    /// Espresso's format, with an input for each condition
    Pla,
}

pub(super) fn run(args: Args) -> CommandResult {
    let model = Model::load(&args.model).map_err(Failure::bad_input)?;
    let text = match args.to {
        Language::Sql => model.to_sql(&args.table),
        Language::Python => Ok(model.to_python()),
        Language::Pla => model.to_pla(),
    };
    let text = text.map_err(Failure::bad_input)?;
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
