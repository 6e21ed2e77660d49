//! Times reading and predicting: `cargo bench -p rules --bench files [-- PART]`.
//!
//! A part is the start of a case's name. `huge` writes 2 GB, and runs only if it is named.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use rules::{Dataset, Roles, Settings};
use tables::ReadOptions;

/// Rows repeat after this many, so that the file is quick to write.
const DISTINCT_ROWS: usize = 10_007;
const WORDS: [&str; 6] = ["red", "green", "dark blue", "Private", "Self-employed", "?"];

type Cell = fn(u64) -> String;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let part = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let flag: Cell = |random| (random % 2).to_string();
    let number: Cell = |random| format!("{:.3}", (random % 1_000_000) as f64 / 1000.0);
    let cases: [(&str, usize, usize, Cell); 10] = [
        ("0/1, small", 2_000, 100, flag),
        ("0/1, tall", 1_000_000, 100, flag),
        ("0/1, wide", 10_000, 5_000, flag),
        ("huge 0/1", 10_000_000, 100, flag),
        ("letters", 1_000_000, 20, |random| char::from(b'a' + (random % 9) as u8).to_string()),
        ("words", 1_000_000, 20, |random| WORDS[random as usize % WORDS.len()].to_owned()),
        ("small numbers", 1_000_000, 20, |random| (random % 100).to_string()),
        ("decimals", 1_000_000, 20, number),
        ("ARFF, decimals", 100_000, 20, number),
        ("PLA", 100_000, 100, flag),
    ];
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("table");
    println!("| Cells | Rows × columns | MB | Read, ms | Predict, ms |\n|---|---|---:|---:|---:|");
    for (name, rows, columns, cell) in cases {
        if !part.as_ref().map_or(!name.starts_with("huge"), |part| name.starts_with(part)) {
            continue;
        }
        write(&path, name, rows, columns, cell)?;
        let options = ReadOptions::default();
        let (data, reading) = best_of_three(|| Dataset::read(&path, &options, &Roles::default()));
        let model =
            rules::fit(&data?.subset(&Vec::from_iter(0..2000)), &Settings::default())?.model;
        assert!(!model.inputs().is_empty());
        let (labels, predicting) =
            best_of_three(|| model.predict(&model.read(&path, &options, None)?.0));
        assert_eq!(labels?.places.len(), rows);
        let megabytes = path.metadata()?.len() as f64 / 1e6;
        println!(
            "| {name} | {rows} × {columns} | {megabytes:.1} | {reading:.1} | {predicting:.1} |"
        );
    }
    Ok(())
}

/// The result of `work`, and the fewest milliseconds that it took.
fn best_of_three<T>(work: impl Fn() -> T) -> (T, f64) {
    let timed = || {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64() * 1e3)
    };
    let earlier = (0..2).map(|_| timed().1).fold(f64::INFINITY, f64::min);
    let (result, last) = timed();
    (result, last.min(earlier))
}

fn write(path: &Path, name: &str, rows: usize, columns: usize, cell: Cell) -> std::io::Result<()> {
    let mut state = 1u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state >> 33
    };
    let names = (1..=columns).map(|number| format!("x{number}")).chain(["y".into()]);
    let (header, separator) = if name.starts_with("PLA") {
        (format!(".i {columns}\n.o 1\n.type fr\n"), "")
    } else if name.starts_with("ARFF") {
        (String::from_iter(names.map(|name| format!("@attribute {name} real\n"))) + "@data\n", ",")
    } else {
        (Vec::from_iter(names).join(",") + "\n", ",")
    };
    let lines = Vec::from_iter((0..rows.min(DISTINCT_ROWS)).map(|_| {
        let cells = Vec::from_iter((0..columns).map(|_| cell(random()) + separator));
        // The label depends on five columns, so that the model has those to read.
        let votes = cells[..5].iter().filter(|&own| *own >= cell(500_041)).count();
        format!("{}{}\n", cells.concat(), u8::from(votes >= 3))
    }));
    let mut file = BufWriter::new(File::create(path)?);
    file.write_all(header.as_bytes())?;
    lines.iter().cycle().take(rows).try_for_each(|line| file.write_all(line.as_bytes()))?;
    file.flush()
}
