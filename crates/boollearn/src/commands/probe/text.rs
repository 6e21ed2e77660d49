//! The result of `probe`, for people.

use std::io::{Result, Write};

use oracles::StopReason;
use probe::{Coverage, Example, Report, Share, Verdict, printable};

use super::kind::{self, counted};

/// How many failures without a cause are shown. `--json` has them all.
const MAX_UNEXPLAINED: usize = 3;
/// How many kinds are shown when no formula fits.
const MAX_MISFITS: usize = 3;

pub(super) fn write(out: &mut dyn Write, report: &Report, has_journal: bool) -> Result<()> {
    writeln!(out, "{}", headline(report))?;
    if let Some(run) = &report.typical_run {
        typical_run(out, run)?;
    }
    let is_alike =
        report.typical_run.is_some() && report.kinds.len() + report.unanswered_kinds.len() < 2;
    if !is_alike && report.stop != StopReason::GaveUp {
        for (number, kind) in (1..).zip(&report.kinds) {
            kind::write(out, &format!("{number}. "), kind, "fails")?;
        }
        for kind in &report.unanswered_kinds {
            kind::write(out, "No answer: ", kind, "as in")?;
        }
    } else if report.stop == StopReason::GaveUp {
        for kind in report.kinds.iter().take(MAX_MISFITS) {
            writeln!(out, "\n{}\n   fails   {}", kind::headline(&kind.message), kind.fails)?;
        }
    }
    if !report.unexplained.is_empty() && !report.reproducers.is_empty() {
        let count = counted(report.unexplained.len(), "other configuration");
        writeln!(out, "\nNo short cause was found for {count} that failed:")?;
        for example in report.unexplained.iter().take(MAX_UNEXPLAINED) {
            writeln!(out, "   fails   {}", example.command)?;
        }
    }
    writeln!(out)?;
    evidence(out, report)?;
    advice(out, report, has_journal)
}

fn headline(report: &Report) -> String {
    let (Share { count: failed, of: answered }, kinds) = (report.failures, &report.kinds);
    let runs = counted(report.runs, "run");
    let ending = match report.stop {
        StopReason::Budget => " (the budget)",
        StopReason::Cancelled | StopReason::Deadline => " (interrupted)",
        _ => "",
    };
    let answering = if answered < report.runs { " that gave an answer" } else { "" };
    let settled = match kinds.iter().filter(|kind| kind.settled).count() {
        _ if report.verdict == Verdict::Fits => String::new(),
        0 if kinds.len() == 1 => " It is not settled.".into(),
        0 => " None is settled.".into(),
        1 => " 1 is settled.".into(),
        count => format!(" {count} are settled."),
    };
    match report.verdict {
        _ if answered == 0 => format!("No run gave an answer in {runs}{ending}."),
        _ if failed == 0 && report.unmatched > 0 => {
            format!(
                "The command fails, but never with output that matches --fails-with in {runs}{ending}."
            )
        }
        _ if failed == 0 => {
            format!("None of {}{answering} failed{ending}.", counted(answered, "run"))
        }
        Verdict::AlwaysFails => format!("All of {}{answering} failed.", counted(answered, "run")),
        Verdict::NoFit => format!(
            "No formula fits: {failed} of {runs} failed, and no short cause explains them all."
        ),
        _ => format!("{} of failure in {runs}{ending}.{settled}", counted(kinds.len(), "kind")),
    }
}

fn typical_run(out: &mut dyn Write, run: &Example) -> Result<()> {
    let exit = run.exit.map_or(String::new(), |exit| format!("  # {exit}"));
    if run.failures == (Share { count: 0, of: run.failures.of.max(1) })
        && run.error_output.is_empty()
    {
        return Ok(());
    }
    writeln!(out, "\n   {}{exit}", run.command)?;
    if run.error_output.is_empty() {
        return writeln!(out, "\nIt has no error output. Run it to see its standard output.");
    }
    writeln!(out, "\nIts error output ends:\n")?;
    printable(&run.error_output).lines().try_for_each(|line| writeln!(out, "   {line}"))
}

fn evidence(out: &mut dyn Write, report: &Report) -> Result<()> {
    let Coverage { values, pairs, triples } = report.coverage;
    let share = |share: f64, noun| match share {
        1.0 => format!("every {noun}"),
        _ => format!("{}% of the {noun}s", (100.0 * share).floor()),
    };
    if report.exhaustive {
        writeln!(out, "Tried: every configuration that is allowed.")?;
    } else if report.failures.count < report.failures.of {
        let place = if report.reproducers.is_empty() { "" } else { ", where no cause holds" };
        let [values, pairs] = [share(values, "value"), share(pairs, "pair")];
        writeln!(
            out,
            "Tried: {values}, {pairs} and {}{place}.",
            share(triples.min(0.99), "triple")
        )?;
    } else {
        writeln!(out, "Tried: {}, of which none passed.", counted(report.runs, "run"))?;
    }
    if report.constrained && !report.exhaustive {
        writeln!(out, "Not run: what @never excludes.")?;
    }
    if let tries @ 2.. = report.tries {
        writeln!(out, "Each run had up to {tries} tries, so a command may need as many to fail.")?;
    }
    if let unmatched @ 1.. = report.unmatched {
        writeln!(
            out,
            "{} failed without a match for --fails-with, which counts as a pass.",
            counted(unmatched, "other run")
        )?;
    }
    let Share { count, of } = report.flakiness.stray_failures;
    if count > 0 && !report.reproducers.is_empty() {
        writeln!(out, "Of {of} runs in which no cause holds, {count} failed.")?;
    }
    Ok(())
}

fn advice(out: &mut dyn Write, report: &Report, has_journal: bool) -> Result<()> {
    if report.needs_passing_hint && report.failures.count == report.failures.of {
        writeln!(
            out,
            "Unsettled: passes may be too rare to find. If you know options that pass, give a --hint."
        )?;
    } else if report.needs_passing_hint {
        writeln!(
            out,
            "Unsettled: passes are rare, and some may lie where no run has looked. Give options that\n\
             pass as a --hint. If just one of several switches may be on, write them as a | b | c."
        )?;
    }
    if report.verdict == Verdict::Unfinished && report.kinds.iter().any(|kind| kind.settled) {
        writeln!(
            out,
            "The search for further causes is not finished, even of a kind that is settled."
        )?;
    }
    let more = (2 * report.runs).next_multiple_of(10);
    match (report.stop, has_journal) {
        (StopReason::Budget, true) => {
            writeln!(out, "To go on, run the same command with --max-runs {more}.")
        }
        (StopReason::Budget, false) => {
            writeln!(
                out,
                "To settle more, raise --max-runs. With a --journal, a probe goes on where it stopped."
            )
        }
        (StopReason::Cancelled, true) => writeln!(out, "To go on, run the same command again."),
        _ => Ok(()),
    }
}
