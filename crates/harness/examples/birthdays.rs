//! Measures a claim of one's own, and writes its report to `results/birthdays`.

use std::collections::HashSet;
use std::path::Path;

use harness::{Bound, Claim, Experiment, Registry, Shard};
use rand::RngExt;

fn claims() -> Vec<Claim> {
    let shared = Claim::rate("birthdays", Bound::AtLeast(0.5), |rng| {
        let days: HashSet<u32> = (0..23).map(|_| rng.random_range(0..365)).collect();
        Ok(Some(days.len() < 23))
    });
    vec![shared.statement("Two of 23 people share a birthday.")]
}

fn main() -> harness::Result<()> {
    let registry = Registry::default().claims(claims);
    let experiment = Experiment::from_spec("[[claims]]\ntrials = 100_000", &registry)?;
    let directory = Path::new("results/birthdays");
    experiment.start(directory, Shard::WHOLE)?.finish(|| ())?;
    let report = harness::report(directory)?;
    println!("{}\n{}", report.summary, report.page.display());
    Ok(())
}
