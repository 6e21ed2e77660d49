//! `boollearn export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use rules::{Dialect, Model, SqlOptions};

use super::reading::one_of;
use crate::failure::{CommandResult, Failure};
use crate::output;

const SQL: &str = "For SQL";
const DIALECTS: &[(&str, Dialect)] = &[
    ("sqlite", Dialect::Sqlite),
    ("postgres", Dialect::Postgres),
    ("mysql", Dialect::Mysql),
    ("duckdb", Dialect::Duckdb),
];

/// Prints a saved rule as an SQL query, a Python module or a PLA
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boollearn export model.json --to sql --table patients | sqlite3 clinic.db
  boollearn export model.json --to sql --dialect postgres --table crm.customers --id key --proba")]
pub(crate) struct Args {
    /// A model that `fit --output` wrote, or - for standard input
    model: PathBuf,

    /// The language to write
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    to: Language,

    /// The table that the query reads, perhaps after its schema and a dot [default: data]
    #[arg(long, help_heading = SQL, value_name = "NAME")]
    table: Option<String>,

    /// The database; mysql is for MariaDB too [default: sqlite]
    #[arg(long, help_heading = SQL, value_parser = one_of(DIALECTS))]
    dialect: Option<Dialect>,

    /// Give this column beside each prediction
    #[arg(long, help_heading = SQL, value_name = "COLUMN")]
    id: Option<String>,

    /// Give the probability of each class
    #[arg(long, help_heading = SQL)]
    proba: bool,

    /// Write the columns' names in lower case, as PostgreSQL has those that were not quoted
    #[arg(long, help_heading = SQL)]
    lowercase: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A query that gives each row's class
    Sql,
    /// A module with predict(row) and predict_proba(row), which also runs as a program
    Python,
    /// Espresso's format, with an input for each condition
    Pla,
}

pub(super) fn run(args: Args) -> CommandResult {
    let model = Model::load(&args.model)?;
    let text = match args.to {
        Language::Sql => {
            let mut options = SqlOptions::default();
            options.table = args.table.unwrap_or(options.table);
            options.dialect = args.dialect.unwrap_or(options.dialect);
            (options.id, options.probabilities, options.lowercase) =
                (args.id, args.proba, args.lowercase);
            model.to_sql(&options)?
        }
        _ if args.dialect.is_some() || args.id.is_some() || args.lowercase => {
            return Err(Failure::bad_input(anyhow!(
                "--dialect, --id and --lowercase are for --to sql"
            )));
        }
        Language::Pla if args.proba => {
            return Err(Failure::bad_input(anyhow!("a PLA has no probabilities")));
        }
        Language::Python => model.to_python(),
        Language::Pla => model.to_pla()?,
    };
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
