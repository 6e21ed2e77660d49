//! `boollearn exact`.

mod result;
mod transcript;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use boolcore::ReadOnceDnf;
use harness::Registry;
use oracles::process::{ProcessTeacher, TeacherSettings};
use oracles::teaching::Counted;
use oracles::{ExactProblem, Outcome, Status, Teacher, stream};

use self::result::ExactResult;
use self::transcript::{Recording, Transcript};
use super::shared::{DEFAULT_SEED, seconds};
use crate::failure::{CommandResult, Failure, exit_code};
use crate::{interrupt, output};

/// Learn a formula exactly from a program that answers queries, and may lie
#[derive(clap::Args)]
#[command(after_help = "The teacher reads `mq 0110` and writes `0`, `1` or `?`; it reads \
`eq FORMULA` and writes `yes` or `no 0110`.

Example:
  boollearn exact --vars 20 -- boollearn teach 'x1 & !x2 | x7 & x8 & x9' --lies 3")]
pub(crate) struct Args {
    /// The number of variables
    #[arg(long, value_name = "N")]
    vars: usize,
    /// adaptive (read-once DNF), general (any DNF), or the paper's angluin or warm-up
    #[arg(long, value_name = "NAME", default_value = "adaptive")]
    learner: String,
    /// The most points that the teacher lies about; only angluin needs it
    #[arg(long, value_name = "L")]
    lie_bound: Option<u32>,
    /// The target may be inverted at a few points: list them apart from its terms
    #[arg(long)]
    exceptions: bool,
    /// Stop after this many queries of both kinds [default: 1,000,000 + 100 for each variable]
    #[arg(long, value_name = "N")]
    max_queries: Option<u64>,
    /// How long to wait for one answer [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Keep every answer here, and ask nothing that is here already
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// The seed of the learner's choices
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The teacher and its arguments
    #[arg(last = true, required = true, value_name = "TEACHER")]
    teacher: Vec<OsString>,
}

pub(super) fn run(args: Args, registry: &Registry) -> CommandResult {
    let learner = registry.exact_learner(&args.learner).map_err(Failure::bad_input)?;
    let mut problem = ExactProblem::new(args.vars)?.with_exceptions(args.exceptions);
    if let Some(bound) = args.lie_bound {
        problem = problem.with_lie_bound(bound as usize);
    }
    learner.check(&problem).map_err(|error| match args.lie_bound {
        None if learner.check(&problem.with_lie_bound(0)).is_ok() => {
            Failure::bad_input(anyhow::anyhow!("{error}: add --lie-bound L"))
        }
        _ => error.into(),
    })?;
    let budget = args.max_queries.unwrap_or(problem.default_budget());
    let learn = |teacher: &mut dyn Teacher| {
        let mut rng = stream(args.seed, &["exact"]);
        learner.learn(&problem, &mut Counted::new(teacher, budget), &mut rng)
    };

    let (timeout, journal) = (args.timeout, args.journal.clone());
    let settings = TeacherSettings { timeout, journal };
    let mut teacher =
        ProcessTeacher::start(&args.teacher, args.vars, settings, &interrupt::control()?)?;
    let mut transcript = Transcript::default();
    let outcome = learn(&mut Recording::new(&mut teacher, &mut transcript));
    let sent = teacher.sent();
    // A teacher that has failed is not waited for.
    if matches!(outcome, Err(oracles::Error::Oracle(_))) {
        drop(teacher)
    } else {
        teacher.finish()
    }

    let result = match &outcome {
        Ok(outcome) => {
            let exact = outcome.status == Status::Exact;
            let lies = exact.then(|| transcript.lies(&outcome.formula, learn));
            ExactResult::new(&outcome.formula, outcome.status, &problem, sent).with_lies(lies)
        }
        Err(error) => {
            let best = transcript.best_so_far(learn);
            ExactResult::new(&best, Status::Incomplete, &problem, sent).with_error(error)
        }
    };
    if args.json { output::print_json(&result) } else { output::print(|out| result.write(out)) }?;
    let Outcome { formula, status, .. } = outcome?;
    if status == Status::Incomplete {
        output::note(advice(&args, transcript.queries() >= budget));
    } else if args.learner == "adaptive"
        && !args.exceptions
        && ReadOnceDnf::from_formula(&formula).is_none()
    {
        output::note(
            "the target is not a read-once DNF; --learner general or --exceptions may find a \
             shorter form of it, with fewer queries",
        );
    } else if args.learner == "general" && args.exceptions {
        output::note("general folds exceptions into its terms; adaptive lists them apart");
    }
    Ok(exit_code(status))
}

fn advice(args: &Args, out_of_queries: bool) -> String {
    let mut advice = String::from(match out_of_queries {
        true => "the budget of queries is spent; --max-queries raises it",
        false => {
            "the learner gave up, as the answers fit no formula that it could find; if lies \
                  may be the cause, --lie-bound L makes it outlast L of them"
        }
    });
    if args.learner == "adaptive" {
        advice += ". If the target's terms may share variables, try --learner general";
    }
    advice
}
