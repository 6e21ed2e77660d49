//! Times every feature, through the crates, the command and Python, on a small input, a usual one
//! and one of ten times the usual. `cargo xtask bench [WORD]` runs the cases whose name has WORD.
//!
//! Each measurement has a process of its own, so that its peak memory is its own.

mod boxes;
mod case;
mod commands;
mod files;
mod fitting;
mod formulas;
mod learners;
mod python;
mod samples;

use std::path::Path;
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};

use crate::case::{Case, Cost};

fn cases() -> Vec<Case> {
    [
        formulas::cases,
        learners::cases,
        boxes::cases,
        files::cases,
        fitting::cases,
        commands::cases,
        python::cases,
    ]
    .iter()
    .flat_map(|f| f())
    .collect()
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    match &arguments[..] {
        [flag, case, size] if flag == "--measure" => {
            let cost = cases()[case.parse::<usize>()?].measure(size.parse()?)?;
            Ok(serde_json::to_writer(io::stdout(), &(cost.seconds, cost.peak_bytes))?)
        }
        _ => print_table(arguments.first().map_or("", String::as_str)),
    }
}

fn print_table(word: &str) -> Result<()> {
    ensure!(cases().iter().any(|case| case.name.contains(word)), "no case has such a name");
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    println!("| Case | Small, usual | Small | Usual | Ten times | Growth | Peak MB |");
    println!("|---|---|---:|---:|---:|---:|---:|");
    let has_python = python::is_installed();
    for (number, case) in cases().iter().enumerate().filter(|(_, case)| case.name.contains(word)) {
        if case.name.starts_with("python:") && !has_python {
            eprintln!("skipped {}, as python3 lacks the package", case.name);
            continue;
        }
        let [small, usual, large] = case.sizes().map(|size| {
            (case.prepare)(size)?;
            measure_apart(&env::current_exe()?, number, size)
                .with_context(|| format!("{} at {size}", case.name))
        });
        let (small, usual, large) = (small?, usual?, large?);
        println!(
            "| {} | {}, {} {} | {} | {} | {} | {:.1} | {:.0} |",
            case.name,
            case.small,
            case.usual,
            case.unit,
            time(small.seconds),
            time(usual.seconds),
            time(large.seconds),
            large.seconds / usual.seconds,
            large.peak_bytes as f64 / 1e6,
        );
    }
    Ok(())
}

fn measure_apart(program: &Path, case: usize, size: usize) -> Result<Cost> {
    let output =
        Command::new(program).args(["--measure", &case.to_string(), &size.to_string()]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (seconds, peak_bytes) = serde_json::from_slice(&output.stdout)?;
    Ok(Cost { seconds, peak_bytes })
}

/// Two or three digits, in the unit that suits.
fn time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.digits$} {unit}", digits = usize::from(value < 10.0))
}
