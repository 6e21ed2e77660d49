//! `boollearn show`.

use std::path::PathBuf;
use std::process::ExitCode;

use rules::{Model, Report, Review};

use super::advice::print_notes;
use super::reading::Reading;
use super::shared::{check_one_pipe, output_path};
use crate::commands::shared::Threads;
use crate::failure::CommandResult;
use crate::output;

/// Prints a saved rule, and judges it on a labelled table
///
/// With a table, it also names the rule's columns that have drifted since training.
#[derive(clap::Args)]
#[command(after_help = "Example:
  boollearn show model.json next-month.csv --report next-month.html")]
pub(crate) struct Args {
    /// A model that `fit --output` wrote, or - for standard input
    model: PathBuf,

    /// A table with the label: CSV, TSV, xlsx, Parquet, ARFF or PLA, or - for standard input
    data: Option<PathBuf>,

    /// Write a page on the rule for a reviewer
    #[arg(long, value_name = "FILE.html", value_parser = output_path)]
    report: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: Args, command_line: String) -> CommandResult {
    check_one_pipe(&args.model, args.data.as_deref())?;
    args.report
        .iter()
        .try_for_each(|path| Report::OUTPUT.check(path))
        .map_err(rules::Error::from)?;
    args.threads.apply()?;
    let model = Model::load(&args.model)?;
    let review = match &args.data {
        Some(path) => Review::on(model, path, &args.reading.options())?,
        None => Review::of(model),
    };
    print_notes(&review.notes);
    let reported = args.report.map(|path| review.report().reproduced_by(command_line).save(path));
    match args.json {
        true => output::print_json(&review.to_json())?,
        false => output::print(|out| write!(out, "{review}"))?,
    }
    reported.transpose()?;
    Ok(ExitCode::SUCCESS)
}
