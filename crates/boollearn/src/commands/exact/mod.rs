//! `boollearn exact`.

mod result;

use std::ffi::OsString;
use std::slice;

use harness::Registry;
use oracles::decorators::Counts;
use oracles::process::{ProcessRun, ProcessTeacher, TeacherSettings};
use oracles::{Error, ExactProblem, Note, StopReason, stream};

use self::result::ExactResult;
use super::shared::{Querying, note_stale_journal, watched};
use crate::failure::{CommandResult, Failure, exit_code};
use crate::output;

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
    /// adaptive (read-once DNF), general (any DNF), diagram or cdnf (any function), or the
    /// paper's angluin or warm-up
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
    #[command(flatten)]
    querying: Querying,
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
    args.querying.check_output()?;
    let budget = args.max_queries.unwrap_or(problem.default_budget());

    let (line, control) = watched(|&Counts { membership, equivalence }| {
        format!("{membership} points and {equivalence} formulas answered")
    })?;
    let settings =
        TeacherSettings { timeout: args.querying.timeout, journal: args.querying.journal.clone() };
    let teacher = ProcessTeacher::start(&args.teacher, args.vars, settings, &control)?;
    let run = teacher.teach(&*learner, &problem, budget, &stream(args.querying.seed, &["exact"]));
    line.finish_and_clear();
    let ProcessRun { mut audit, sent, stale_journal, .. } = run?;

    stale_journal.inspect(|path| note_stale_journal("teacher", path));
    if audit.outcome.stop == StopReason::Cancelled {
        if sent.membership + sent.equivalence == 1 {
            output::note("the teacher has not answered yet; does it flush its output?");
        }
        audit.error = Some(Error::Cancelled);
    }
    let result = ExactResult::new(&audit, &problem, sent);
    if args.querying.json {
        output::print_json(&result)
    } else {
        output::print(|out| result.write(out))
    }?;
    args.querying.require_success(audit.error)?;
    let formulas = slice::from_ref(&audit.outcome.formula);
    args.querying.write_output(formulas, args.vars, audit.outcome.status)?;
    let notes = audit.outcome.notes.iter().filter_map(advice);
    cure(audit.outcome.stop).into_iter().chain(notes).for_each(output::note);
    Ok(exit_code(audit.outcome.status))
}

fn cure(stop: StopReason) -> Option<&'static str> {
    match stop {
        StopReason::Budget => Some("the budget of queries is spent; --max-queries raises it"),
        StopReason::GaveUp => Some(
            "the learner gave up, as the answers fit no formula that it could find; if lies may be \
             the cause, --lie-bound L makes it go on through L of them",
        ),
        StopReason::Done | StopReason::Deadline | StopReason::Cancelled => None,
    }
}

fn advice(note: &Note) -> Option<&'static str> {
    Some(match note {
        Note::AssumedReadOnce => "if the target's terms may share variables, try --learner general",
        Note::NotReadOnce => {
            "the target is not a read-once DNF; --learner general or --exceptions may find a \
             shorter form of it, with fewer queries"
        }
        Note::ExceptionsInTerms => {
            "this learner folds exceptions into its terms; --learner adaptive lists them apart"
        }
        _ => return None,
    })
}
