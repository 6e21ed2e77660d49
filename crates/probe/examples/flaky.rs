//! Probes a closure that fails under two combinations of 60 options, and now and then for no reason.

use boolcore::Point;
use oracles::stream;
use probe::{Settings, probe};
use rand::RngExt;

fn main() -> oracles::Result<()> {
    let mut luck = stream(7, &["flakes"]);
    let mut fails =
        |on: &Point| on.get(3) && on.get(17) || on.get(8) && !on.get(41) || luck.random_bool(0.05);
    let report = probe(60, &mut fails, &Settings::default(), &mut stream(1, &["probe"]))?;

    println!(
        "{} ({}, after {} runs)",
        report.formula.to_formula(),
        report.verdict.status(),
        report.runs
    );
    println!("agrees with {} of {} fresh runs", report.fresh.agreed, report.fresh.runs);
    println!(
        "{:.1}% of the checks fail for no reason",
        100.0 * report.flakiness.stray_failures.rate()
    );
    Ok(())
}
