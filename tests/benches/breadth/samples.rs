//! The inputs. No learner was tuned on this seed.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use boolcore::{Formula, Point};
use oracles::teaching::Shape;
use oracles::{Rng, stream};
use rand::RngExt;

pub(crate) fn rng(purpose: &str) -> Rng {
    stream(20_270_102, &["breadth", purpose])
}

pub(crate) fn read_once(vars: usize, terms: usize, size: usize) -> Result<Formula> {
    Ok(Shape::new(vars, vec![size; terms])?.plant(&mut rng("target")).to_formula())
}

const COLOURS: [&str; 5] = ["red", "green", "blue", "pale yellow", "black"];

/// The name of the table of `rows` rows in a format.
pub(crate) fn table_file(format: &str, rows: usize) -> String {
    format!("table-{rows}.{format}")
}

/// Seven columns each of flags, colours and numbers, and a label that is a rule with 5% of noise.
fn mixed_rows(count: usize) -> impl Iterator<Item = Vec<String>> {
    let mut rng = rng("table");
    (0..count).map(move |_| {
        let flags: [bool; 7] = std::array::from_fn(|_| rng.random());
        let colours: [_; 7] = std::array::from_fn(|_| COLOURS[rng.random_range(0..COLOURS.len())]);
        let numbers: [f64; 7] = std::array::from_fn(|_| rng.random_range(0.0..100.0));
        let rule = flags[0] && numbers[2] > 61.5 || colours[3] == "blue" && numbers[5] <= 40.0;
        let label = if rule != rng.random_bool(0.05) { "yes" } else { "no" };
        let flags = flags.map(|flag| u8::from(flag).to_string());
        let numbers = numbers.map(|number| format!("{number:.2}"));
        [&flags[..], &colours.map(String::from), &numbers, &[label.into()]].concat()
    })
}

/// Writes [`table_file`], unless it is there. The format `bits.csv` and PLA hold 0 and 1 alone.
pub(crate) fn write_table(format: &str, rows: usize) -> Result<()> {
    let path = table_file(format, rows);
    if Path::new(&path).exists() {
        return Ok(());
    }
    let names: Vec<String> = (1..=21).map(|i| format!("c{i}")).chain(["label".into()]).collect();
    let mut text = String::new();
    match format {
        "parquet" => return write_parquet(&path, names, rows),
        "csv.gz" => {
            write_table("csv", rows)?;
            let mut zipped = flate2::write::GzEncoder::new(File::create(path)?, Default::default());
            std::io::copy(&mut File::open(table_file("csv", rows))?, &mut zipped)?;
            return Ok(zipped.try_finish()?);
        }
        "xlsx" => return write_workbook(&path, names, rows),
        "csv" | "tsv" => {
            let separator = if format == "csv" { "," } else { "\t" };
            let mut lines = std::iter::once(names).chain(mixed_rows(rows));
            lines.try_for_each(|row| writeln!(text, "{}", row.join(separator)))?;
        }
        "arff" => {
            let colours = format!("{{'{}'}}", COLOURS.join("','"));
            let kinds = [["{0,1}"; 7], [colours.as_str(); 7], ["numeric"; 7]].concat();
            writeln!(text, "@relation bench")?;
            for (name, kind) in names.iter().zip(kinds.into_iter().chain(["{no,yes}"])) {
                writeln!(text, "@attribute {name} {kind}")?;
            }
            writeln!(text, "@data")?;
            for row in mixed_rows(rows) {
                writeln!(text, "{}", row.join(",").replace("pale yellow", "'pale yellow'"))?;
            }
        }
        _ => write_bits(&mut text, format == "pla", rows)?,
    }
    Ok(fs::write(path, text)?)
}

fn write_bits(text: &mut String, as_pla: bool, rows: usize) -> Result<()> {
    const VARS: usize = 60;
    let (target, mut rng) = (read_once(VARS, 4, 3)?, rng("bits"));
    match as_pla {
        true => writeln!(text, ".i {VARS}\n.o 1\n.type fr")?,
        false => (0..=VARS)
            .try_for_each(|i| write!(text, "c{i}{}", if i < VARS { ',' } else { '\n' }))?,
    }
    for point in (0..rows).map(|_| Point::random(VARS, &mut rng)) {
        match as_pla {
            true => write!(text, "{point} ")?,
            false => text.extend(point.iter().map(|bit| if bit { "1," } else { "0," })),
        }
        writeln!(text, "{}", u8::from(target.eval(&point)))?;
    }
    Ok(())
}

fn write_workbook(path: &str, names: Vec<String>, rows: usize) -> Result<()> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip(std::iter::once(names).chain(mixed_rows(rows))) {
        for (column, cell) in (0..).zip(cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number)?,
                Err(_) => sheet.write(row, column, cell)?,
            };
        }
    }
    Ok(workbook.save(path)?)
}

fn write_parquet(path: &str, names: Vec<String>, rows: usize) -> Result<()> {
    let rows = Vec::from_iter(mixed_rows(rows));
    let column = |place: usize| -> ArrayRef {
        let cells = rows.iter().map(|row| &row[place]);
        match cells.clone().map(|cell| cell.parse()).collect::<Result<Vec<f64>, _>>() {
            Ok(numbers) => Arc::new(Float64Array::from(numbers)),
            Err(_) => Arc::new(StringArray::from_iter_values(cells)),
        }
    };
    let batch = RecordBatch::try_from_iter(names.into_iter().zip((0..).map(column)))?;
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(File::create(path)?, batch.schema(), None)?;
    writer.write(&batch)?;
    Ok(writer.close().map(drop)?)
}

/// A spec of `trials` trials that cost almost nothing.
pub(crate) fn tiny_trials(trials: usize) -> String {
    let study = "name = 'tiny'\nlearners = 'warm-up'\nvars = 4\nterms = 1\nterm_size = 2";
    format!("trials = {trials}\n[[exact]]\n{study}\n")
}
