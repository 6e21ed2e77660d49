//! `boollearn probe`: which options make a command fail.

mod json;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use boolcore::{Formula, KTerm, Point};
use oracles::{Answer, Status, stream};
use probe::outside::{CommandLine, OptionList, Outcome, Pattern, Rules, Runner};
use probe::{Report, Settings, Verdict};

use super::shared::{DEFAULT_SEED, seconds};
use crate::failure::{CommandResult, Failure, exit_code};
use crate::{interrupt, output, progress};

/// Find which options make a command fail, even if it is flaky
#[derive(clap::Args)]
#[command(after_help = "\
A run passes if it exits 0, and gives no answer if it exits 125 or times out. Exit status 126 or 127
ends the probe. Any other status, or a signal, is a failure.

Examples:
  boollearn probe --options flags.txt --jobs 8 -- gcc -Werror {} -S -o /dev/null main.c
  boollearn probe --options features.txt --journal runs.jsonl -- cargo check --features '{,}'")]
pub(crate) struct Args {
    /// The options to try, one a line; an option may be several words, and # starts a comment
    #[arg(long, value_name = "FILE")]
    options: PathBuf,
    /// Options known to fail together, such as "-O2 -Wall"; may be given several times
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// Count only the failures whose output matches; others count as passes
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    fails_with: Option<Pattern>,
    /// Make each run try the command up to N times, and fail if any try does
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    tries: u16,
    /// Runs at a time; the result is the same for any number
    #[arg(long, short, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Kill a run, with all that it started, after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Count a time-out as a failure, not as no answer
    #[arg(long, requires = "timeout")]
    timeout_fails: bool,
    /// Stop with the best guess after this many runs
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_runs as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_runs: u32,
    /// Runs that look for a missing way to fail; more find rarer ones
    #[arg(long, value_name = "N", default_value_t = Settings::default().checks as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    checks: u32,
    /// Record each run and the end of its error output in this file, and resume from the runs already there
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Seed of the choice of runs
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The command; {} becomes the chosen options as arguments, and '{,}' joins them with commas
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let command = CommandLine::new(args.command, OptionList::read(&args.options)?)?;
    let options = command.options();
    let hint = |text: &String| {
        let refuse = |cause| Failure::bad_input(anyhow::anyhow!("--hint {text:?}: {cause}"));
        options.configuration(text).map_err(refuse)
    };
    let settings = Settings {
        hints: args.hint.iter().map(hint).collect::<CommandResult<_>>()?,
        max_runs: args.max_runs as usize,
        checks: args.checks as usize,
    };
    let Args { timeout, timeout_fails, fails_with, .. } = args;
    let tries = args.tries.into();
    let interrupted = interrupt::control()?;
    let mut runner =
        Runner::new(&command, Rules { timeout, timeout_fails, fails_with, tries }, &interrupted);
    if let Some(path) = &args.journal {
        runner = runner.with_journal(path)?;
        if runner.recorded() > 0 {
            output::note(format_args!("{} runs are in the journal already", runner.recorded()));
        }
    }

    let resumed = runner.recorded() > 0;
    let line = progress::line();
    let watcher = |runs, guess: &KTerm| {
        if !line.is_hidden() {
            line.set_message(format!(
                "{runs} runs; guess: {}",
                plain(guess).display(options.names())
            ));
        }
    };
    let mut runner = runner.with_jobs(args.jobs.into()).with_watcher(&watcher);
    let report =
        probe::probe(options.count(), &mut runner, &settings, &mut stream(args.seed, &["probe"]));
    line.finish_and_clear();
    let report = report?;
    if resumed && report.verdict.status() == Status::Tested {
        runner.recheck(&report)?;
    }

    for hint in &report.unconfirmed_hints {
        output::note(format_args!("a hint did not fail: {}", command.quoted(hint)));
    }
    let interrupted = interrupted.should_stop();
    let findings =
        Findings { report: &report, command: &command, runner: &runner, tries, interrupted };
    if args.json {
        output::print_json(&json::of(&findings))?;
    } else {
        output::print(|out| text::write(out, &findings))?;
    }
    Ok(exit_code(report.verdict.status()))
}

/// All that is printed.
struct Findings<'a> {
    report: &'a Report,
    command: &'a CommandLine,
    runner: &'a Runner<'a>,
    tries: usize,
    interrupted: bool,
}

impl Findings<'_> {
    fn show(&self, formula: &Formula) -> String {
        formula.display(self.command.options().names()).to_string()
    }

    /// Where every run ends alike, one whose error output may tell why.
    fn typical_run(&self) -> Option<(Point, &Outcome)> {
        let count = self.command.options().count();
        let (none, all) = (Point::zeros(count), Point::ones(count));
        let (answer, points) = match self.report.verdict {
            Verdict::AlwaysFails => (Answer::True, [none, all]),
            Verdict::NeverFails => (Answer::False, [all, none]),
            Verdict::NoAnswers => (Answer::DontKnow, [none, all]),
            _ => return None,
        };
        points
            .into_iter()
            .find_map(|point| Some((point.clone(), self.runner.outcome(&point, answer)?)))
    }
}

/// The formula over the options alone, with its negations moved in to the options.
fn plain(formula: &KTerm) -> Formula {
    boolcore::simplify::negation_normal_form(&formula.to_formula())
}
