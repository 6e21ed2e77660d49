//! Shows how a table is read: `cargo run -p tables --example describe -- FILE`.

use std::path::PathBuf;
use std::process::ExitCode;

use tables::{Dataset, LabelOptions, ReadOptions, Values};

fn main() -> ExitCode {
    let read =
        |path: PathBuf| Dataset::read(&path, &ReadOptions::default(), &LabelOptions::default());
    let sample = || Dataset::from_text("age,smoker,ward,risk\n61,1,east,high\n?,0,west,low\n");
    match std::env::args_os().nth(1).map(PathBuf::from).map_or_else(sample, read) {
        Ok(data) => {
            describe(&data);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn describe(data: &Dataset) {
    let (label, positives) = (&data.label, data.labels.count_ones());
    println!(
        "{} is {} in {positives} of {} rows",
        label.column,
        label.positive,
        data.inputs.rows()
    );
    for column in data.inputs.columns() {
        let summary = match column.values() {
            Values::Flags(bits) => format!("1 in {} rows, else 0", bits.count_ones()),
            Values::Numbers(numbers) => {
                let least = numbers.iter().fold(f64::NAN, f64::min);
                let most = numbers.iter().fold(f64::NAN, f64::max);
                format!("{least} to {most}, {} missing", numbers.select(f64::is_nan).count_ones())
            }
            Values::Categories(categories) => format!("{} categories", categories.level_count()),
        };
        println!("  {}: {summary}", column.name());
    }
    data.inputs.notes().iter().for_each(|note| eprintln!("note: {note}"));
}
