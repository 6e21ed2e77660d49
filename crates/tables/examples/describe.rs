//! Shows how a table is read: `cargo run -p tables --example describe -- FILE`.

use std::process::ExitCode;

use tables::{Column, Kind, ReadOptions, Table, Values};

fn main() -> ExitCode {
    let sample = || Table::from_text("age,smoker,ward,risk\n61,1,east,high\n?,0,west,low\n");
    match std::env::args_os()
        .nth(1)
        .map_or_else(sample, |path| Table::read(path, &ReadOptions::default()))
    {
        Ok(table) => {
            println!("{} rows", table.rows());
            table.columns().iter().for_each(describe);
            table.notes().iter().for_each(|note| eprintln!("note: {note}"));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn describe(column: &Column) {
    let (values, kind) = (column.values(), &column.field().kind);
    let numbers = || (0..values.rows()).map(|row| values.number(row));
    let summary = match (values, kind) {
        (Values::Categories(categories), _) => format!("{} categories", categories.level_count()),
        (_, Kind::Flag) => {
            format!("1 in {} rows", numbers().filter(|&number| number == 1.0).count())
        }
        _ => {
            [f64::min, f64::max].map(|pick| kind.show(numbers().fold(f64::NAN, pick))).join(" to ")
        }
    };
    println!("  {}: {summary}, {} missing", column.name(), values.missing().count_ones());
}
