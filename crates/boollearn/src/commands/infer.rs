//! `boollearn infer`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use boolcore::Point;
use harness::Registry;
use oracles::blackbox::{self, Note, Report, Settings};
use oracles::process::{BoxRun, BoxSettings, ProcessBox};
use oracles::{Error, StopReason};

use super::shared::{Querying, note_stale_journal, read_text, watched};
use crate::failure::{CommandResult, Failure, exit_code};
use crate::learners::DEFAULT_BOX_LEARNER;
use crate::output;

const MAX_EXAMPLES_MEBIBYTES: u64 = 64;
/// The most outputs that a note names.
const OUTPUTS_NAMED: usize = 8;

/// Learn the function of a black box from its answers alone, through noise and lies
#[derive(clap::Args)]
#[command(
    after_help = "The box reads `mq 0110` and writes a line with `0`, `1` or `?` for each of \
its outputs.

Examples:
  boollearn infer --vars 40 -- boollearn teach 'x4 ^ x8 & !x21' --noise 0.05
  boollearn infer --vars 16 --jobs 4 --journal answers.jsonl --output found.v -- python3 box.py"
)]
pub(crate) struct Args {
    /// The number of inputs
    #[arg(long, value_name = "N")]
    vars: usize,
    /// diagram (any function), or another learner of `exact`
    #[arg(long, value_name = "NAME", default_value = DEFAULT_BOX_LEARNER)]
    learner: String,
    /// A certified result is wrong on less than this share of the points
    #[arg(long, value_name = "E", default_value_t = Settings::DEFAULT_EPSILON)]
    epsilon: f64,
    /// The chance allowed that the certificate is wrong
    #[arg(long, value_name = "D", default_value_t = Settings::DEFAULT_DELTA)]
    delta: f64,
    /// The most points at which the box always answers wrongly; noise needs no flag
    #[arg(long, value_name = "L", default_value_t = 0)]
    lie_bound: u32,
    /// Points to start from, one a line, such as known members of a rare class
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
    /// Stop after this many queries
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_MAX_QUERIES)]
    max_queries: u64,
    /// Copies of the box to run at once; without noise or lies, any number gives the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    #[command(flatten)]
    querying: Querying,
    /// The box and its arguments
    #[arg(last = true, required = true, value_name = "BOX")]
    command: Vec<OsString>,
}

impl Args {
    fn settings(&self) -> CommandResult<Settings> {
        let mut settings = Settings::new(self.vars);
        (settings.epsilon, settings.delta) = (self.epsilon, self.delta);
        (settings.lie_bound, settings.max_queries) = (self.lie_bound as usize, self.max_queries);
        settings.seed = self.querying.seed;
        if let Some(path) = &self.examples {
            settings.examples = read_examples(path, self.vars)?;
        }
        Ok(settings)
    }

    fn box_settings(&self) -> BoxSettings {
        let mut settings = BoxSettings::default();
        (settings.jobs, settings.timeout) = (self.jobs.into(), self.querying.timeout);
        settings.journal = self.querying.journal.clone();
        settings
    }
}

fn read_examples(path: &Path, vars: usize) -> CommandResult<Vec<Point>> {
    let text = read_text(path, "examples", MAX_EXAMPLES_MEBIBYTES)?;
    let points = blackbox::parse_examples(&text, vars);
    points.map_err(|error| Failure::bad_input(anyhow!("{}, {error}", path.display())))
}

pub(super) fn run(args: Args, registry: &Registry) -> CommandResult {
    let learner = registry.exact_learner(&args.learner).map_err(Failure::bad_input)?;
    let settings = args.settings()?;
    blackbox::check(&*learner, &settings)?;
    args.querying.check_output()?;

    let (line, control) = watched(|counts| match counts.membership {
        0 => "waiting for the first answer; the box must flush each line".into(),
        points => format!("{points} points answered"),
    })?;
    let program = ProcessBox::start(&args.command, args.vars, args.box_settings(), &control)?;
    let run = program.infer(&*learner, &settings);
    line.finish_and_clear();
    let BoxRun { mut report, replayed, stale_journal, .. } = run?;

    stale_journal.inspect(|path| note_stale_journal("box", path));
    if replayed > 0 {
        output::note(format_args!(
            "the journal gave {replayed} of the answers, which count towards the budget; if the \
             box has changed since, delete it"
        ));
    }
    if report.stop == Some(StopReason::Cancelled) {
        if report.membership_queries == 0 {
            output::note("the box has not answered yet; does it flush its output?");
        }
        report.error = Some(Error::Cancelled);
    }
    if args.querying.json {
        output::print_json(&report)
    } else {
        output::print(|out| write!(out, "{report}"))
    }?;
    args.querying.require_success(report.error.clone())?;
    report.notes().iter().for_each(|note| output::note(advice(note, &report, &args)));
    args.querying.write_output(&report.formulas(), args.vars, report.status)?;
    Ok(exit_code(report.status))
}

fn advice(note: &Note, report: &Report, args: &Args) -> String {
    let subject = |outputs: &[usize]| match (report.outputs.len(), outputs.len()) {
        (1, _) => "the box".into(),
        (_, ..=OUTPUTS_NAMED) => {
            Vec::from_iter(outputs.iter().map(|output| format!("y{}", output + 1))).join(", ")
        }
        (_, count) => format!("{count} outputs"),
    };
    match note {
        Note::OneValueOnly(outputs) => format!(
            "{} showed one value only, and the other may just be rare; if you know points that \
             have it, give them with --examples FILE",
            subject(outputs)
        ),
        Note::RareValueLeftOut(outputs) if args.lie_bound > 0 => format!(
            "{} showed both values, but the rare one was taken for lies or noise; if those \
             answers are true, lower --lie-bound",
            subject(outputs)
        ),
        Note::RareValueLeftOut(outputs) => format!(
            "{} showed both values, but the rare one may be noise and was left out; if you know \
             points that have it, give them with --examples FILE",
            subject(outputs)
        ),
        Note::LongWithoutLies => "the formula is long; if the box is always wrong at a few points, \
                                  --lie-bound L may give a short one"
            .into(),
        Note::LiesPastBound => "more answers look like lies than --lie-bound allows, and the \
                                certificate holds only within that bound; if they are lies, raise it"
            .into(),
        Note::LiesHideEpsilon => "the box has too few inputs to tell so many lies from an error \
                                  of --epsilon; lower --lie-bound or raise --epsilon"
            .into(),
        Note::CertificateNeeds(more) if args.lie_bound > 0 => format!(
            "a certificate needs at least {more} more queries, and several times that if its test \
             meets many lies; raise --max-queries or --epsilon"
        ),
        Note::CertificateNeeds(more) => format!(
            "a certificate needs at least {more} more queries, and the budget has fewer left; \
             raise --max-queries or --epsilon"
        ),
        Note::LooksRandom => "the answers look random: the box often gives both values for one \
                              point, so it may depend on more than its inputs"
            .into(),
        Note::NoShortRule => "the budget is spent on a long formula, which a larger --max-queries \
                              may only lengthen; if the box is always wrong at a few points, give \
                              --lie-bound L, and if at many, raise --epsilon above their share"
            .into(),
        Note::BudgetSpent if args.querying.journal.is_some() => {
            "the budget of queries is spent; --max-queries raises it".into()
        }
        Note::BudgetSpent => "the budget of queries is spent; --max-queries raises it, and with \
                              --journal FILE a later run goes on from this one"
            .into(),
        Note::MostlyUnanswered => "the box answered `?` too often to be learned".into(),
        Note::GaveUp if args.learner != DEFAULT_BOX_LEARNER => format!(
            "the learner gave up, as the answers fit no formula that it could find; --learner \
             {DEFAULT_BOX_LEARNER} takes any function"
        ),
        Note::GaveUp if args.lie_bound > 0 => {
            "the learner gave up; the box may lie more often than --lie-bound allows".into()
        }
        Note::GaveUp => "the learner gave up, as the answers fit no formula that it could find; \
                         if the box may lie, give --lie-bound L"
            .into(),
    }
}
