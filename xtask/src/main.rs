//! Project automation behind `cargo xtask`.

mod bench;
mod new_learner;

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
    NewLearner(new_learner::Args),
}

fn main() -> ExitCode {
    // These two are boollearn's own, arguments and help included.
    if std::env::args_os().nth(1).is_some_and(|task| task == "experiment" || task == "report") {
        return boollearn::run(std::env::args_os());
    }
    let result = match Task::parse() {
        Task::Experiment | Task::Report => unreachable!("they were passed on above"),
        Task::Bench(args) => bench::run(&args),
        Task::NewLearner(args) => new_learner::run(&args),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
