//! Project automation behind `cargo xtask`.

mod bench;
mod new_learner;
mod quality;

use std::process::ExitCode;

use clap::Parser;

/// Project automation.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs a study of learners and writes its report, as `boollearn experiment` does
    Experiment,
    /// Merges the journals of an experiment into a report, as `boollearn report` does
    Report,
    Bench(bench::Args),
    /// Measures errors, sizes, queries and runs, and compares them with the baseline
    Quality,
    NewLearner(new_learner::Args),
}

fn main() -> ExitCode {
    // These pass on their arguments, `--help` included.
    let result = match std::env::args_os().nth(1).as_ref().and_then(|task| task.to_str()) {
        Some("experiment" | "report") => Ok(boollearn::run(std::env::args_os())),
        Some("quality") => quality::run(),
        _ => match Task::parse() {
            Task::Bench(args) => bench::run(&args),
            Task::NewLearner(args) => new_learner::run(&args),
            Task::Experiment | Task::Report | Task::Quality => unreachable!("they are passed on"),
        }
        .map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
