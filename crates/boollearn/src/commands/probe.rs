//! `boollearn probe`: which options make a command fail.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::ProgressBar;
use oracles::StopReason;
use probe::process::{CommandLine, OptionList, Pattern, Rules, probe_command};
use probe::{Event, MAX_JOBS, Report, Settings, printable};

use super::shared::{DEFAULT_SEED, seconds};
use crate::failure::{CommandResult, Failure, exit_code};
use crate::{interrupt, output, progress};

/// Find which options make a command fail, even if it is flaky
#[derive(clap::Args)]
#[command(after_help = "\
A run passes if it exits 0, and gives no answer if it exits 125 or times out. Exit status 126 or 127
ends the probe. Any other status, or a signal, is a failure.

The options file:
  --sparse                      a switch
  --format=gnu | --format=v7    exactly one of these
  std: (none) | -std=c99        with a name; (none) passes nothing
  opt: -O0 < -O1 < -O2          ordered values
  @never --sparse & -O0         never run such a configuration
  @lines tests.txt              a switch for each line of that file

Examples:
  boollearn probe --options flags.txt --jobs 8 -- gcc -Werror {} -S -o /dev/null main.c
  boollearn probe --options features.txt --journal runs.jsonl -- cargo check --features '{,}'")]
pub(crate) struct Args {
    /// The options to try, one a line, as shown below; # starts a comment
    #[arg(long, value_name = "FILE")]
    options: PathBuf,
    /// Options known to fail together, such as "-O2 -Wall", or known to pass; may be given several times
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// Count only the failures whose output matches; others count as passes
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    fails_with: Option<Pattern>,
    /// Make each run try the command up to N times, and fail if any try does
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    tries: u16,
    /// Promise that one run of a configuration is enough, so that none is repeated
    #[arg(long)]
    steady: bool,
    /// Exit with status 1 if anything fails
    #[arg(long)]
    check: bool,
    /// Runs at a time
    #[arg(long, short, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS as i64))]
    jobs: u16,
    /// Kill a run, with all that it started, after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Count a time-out as a failure, not as no answer
    #[arg(long, requires = "timeout")]
    timeout_fails: bool,
    /// Stop with what is known after this many runs
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_runs as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_runs: u32,
    /// Runs that look for a missing way to fail; more find rarer ones [default: while they pay]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    checks: Option<u32>,
    /// Record each run and the end of its error output in this file, and resume from the runs already there
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Seed of the choice of runs
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The command; {} becomes the chosen options as arguments, '{,}' joins them with commas, and {file} lists them in a file
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let command = CommandLine::new(args.command, OptionList::read(&args.options)?)?;
    for note in command.options().notes() {
        output::note(printable(&format!("{}: {note}", args.options.display())));
    }
    let hint = |text: &String| {
        let refuse = |cause| Failure::bad_input(anyhow::anyhow!("--hint {text:?}: {cause}"));
        command.options().hint(text).map_err(refuse)
    };
    let mut settings = Settings::default();
    settings.hints = args.hint.iter().map(hint).collect::<CommandResult<_>>()?;
    settings.max_runs = args.max_runs as usize;
    settings.checks = args.checks.map(|checks| checks as usize);
    (settings.steady, settings.jobs, settings.seed) = (args.steady, args.jobs.into(), args.seed);
    let mut rules = Rules::default();
    (rules.timeout, rules.timeout_fails) = (args.timeout, args.timeout_fails);
    (rules.fails_with, rules.tries) = (args.fails_with, args.tries.into());

    let line = progress::line();
    let listener = line.clone();
    let control = interrupt::control()?.on_progress(move |event| show(event, &listener));
    let report = probe_command(&command, &rules, args.journal.as_deref(), &settings, &control);
    line.finish_and_clear();
    let report = report?;

    for hint in &report.passing_hints {
        output::note(format_args!(
            "a hint did not fail, with its options in the order of the options file: {}",
            hint.command
        ));
    }
    if args.json {
        output::print_json(&report)?;
    } else {
        let advice = advice(&report, args.steady, args.journal.is_some());
        output::print(|out| write!(out, "{report}\n{advice}"))?;
    }
    let gate_closes = args.check && report.failures.count > 0;
    Ok(if gate_closes { ExitCode::FAILURE } else { exit_code(report.status) })
}

fn show(event: &Event, line: &ProgressBar) {
    match event {
        Event::Progress { .. } => line.set_message(event.to_string()),
        _ => line.suspend(|| output::note(event)),
    }
}

/// The flags that would take an unsettled probe further, a line for each.
fn advice(report: &Report, is_steady: bool, has_journal: bool) -> String {
    let mut advice = String::new();
    if is_steady && report.is_patchy() {
        advice += "A flaky command gives such a result under --steady. If it may be flaky, leave that out.\n";
    }
    if report.needs_passing_hint {
        advice += "If you know options that pass, give them as a --hint.\n";
        if report.failures.count < report.failures.of {
            advice += "If just one of several switches may be on, write them as a | b | c.\n";
        }
    }
    let more = (2 * report.runs).next_multiple_of(10);
    let rerun = format!("To go on, run the same command with --max-runs {more}.\n");
    advice += match (report.stop, has_journal) {
        (StopReason::Budget, true) => &rerun,
        (StopReason::Budget, false) => {
            "To settle more, raise --max-runs. With a --journal, a probe goes on where it stopped.\n"
        }
        (StopReason::Cancelled, true) => "To go on, run the same command again.\n",
        _ => "",
    };
    advice
}
