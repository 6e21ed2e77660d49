//! The report, for people.

use std::fmt::{Display, Formatter, Result};

use oracles::StopReason;

use super::fields::{Coverage, Example, Report, Share, Verdict};
use super::kind_text::{self, counted, row};
use crate::outcome::printable;

/// How many failures without a cause are shown.
const MAX_UNEXPLAINED: usize = 3;
/// How many kinds are shown when no formula fits.
const MAX_MISFITS: usize = 3;

/// Each kind with its cause and reproducers, and then what was tried. It does not say how to give a
/// hint or a larger budget, as that depends on the caller.
impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(&headline(self))?;
        // A closure's run has no output to show.
        let typical = self.typical_run.as_ref().filter(|run| run.exit.is_some());
        if let Some(run) = typical {
            typical_run(out, run)?;
        }
        if self.stop == StopReason::GaveUp {
            misfits(out, self)?;
        } else if typical.is_none() || !is_alike(self) {
            kinds(out, self)?;
        }
        if !self.unexplained.is_empty() && !self.reproducers.is_empty() {
            let count = counted(self.unexplained.len(), "other configuration");
            write!(out, "\n\nNo short cause was found for {count} that failed:")?;
            for example in self.unexplained.iter().take(MAX_UNEXPLAINED) {
                row(out, "fails", &example.command)?;
            }
        }
        writeln!(out)?;
        evidence(out, self)?;
        caveats(out, self)
    }
}

/// Whether all the runs ended in one way.
fn is_alike(report: &Report) -> bool {
    let has_passes = report.failures.count < report.failures.of;
    usize::from(has_passes) + report.kinds.len() + report.unanswered_kinds.len() < 2
}

fn kinds(out: &mut Formatter, report: &Report) -> Result {
    for (number, kind) in (1..).zip(&report.kinds) {
        kind_text::write(out, Some(number), kind)?;
    }
    let mut unanswered = report.unanswered_kinds.iter();
    unanswered.try_for_each(|kind| kind_text::write(out, None, kind))
}

/// The kinds without their causes, which are too long to be of use.
fn misfits(out: &mut Formatter, report: &Report) -> Result {
    for (label, kinds, verb) in
        [("", &report.kinds, "fails"), ("No answer: ", &report.unanswered_kinds, "as in")]
    {
        for kind in kinds.iter().take(MAX_MISFITS) {
            write!(out, "\n\n{label}{}", kind_text::headline(&kind.message))?;
            row(out, verb, &kind.fails)?;
        }
    }
    Ok(())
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
            format!("The command fails, but never with the required output, in {runs}{ending}.")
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

fn typical_run(out: &mut Formatter, run: &Example) -> Result {
    let exit = run.exit.map_or(String::new(), |exit| format!("  # {exit}"));
    if run.failures == (Share { count: 0, of: run.failures.of.max(1) })
        && run.error_output.is_empty()
    {
        return Ok(());
    }
    write!(out, "\n\n   {}{exit}", run.command)?;
    if run.error_output.is_empty() {
        return write!(out, "\n\nIt has no error output. Run it to see its standard output.");
    }
    write!(out, "\n\nIts error output ends:\n")?;
    printable(&run.error_output).lines().try_for_each(|line| write!(out, "\n   {line}"))
}

fn evidence(out: &mut Formatter, report: &Report) -> Result {
    let Coverage { values, pairs, triples } = report.coverage;
    let share = |share: f64, noun| match share {
        1.0 => format!("every {noun}"),
        _ => format!("{}% of the {noun}s", (100.0 * share).floor()),
    };
    if report.exhaustive {
        write!(out, "\nTried: every configuration that is allowed.")?;
    } else if report.failures.count < report.failures.of {
        let mut kinds = report.kinds.iter().chain(&report.unanswered_kinds);
        let place =
            if kinds.all(|kind| kind.causes.is_empty()) { "" } else { ", where no cause holds" };
        let [values, pairs] = [share(values, "value"), share(pairs, "pair")];
        write!(
            out,
            "\nTried: {values}, {pairs} and {}{place}.",
            share(triples.min(0.99), "triple")
        )?;
    } else {
        write!(out, "\nTried: {}, of which none passed.", counted(report.runs, "run"))?;
    }
    if report.constrained && !report.exhaustive {
        write!(out, "\nNot run: what the constraints exclude.")?;
    }
    if let resumed @ 1.. = report.resumed {
        let runs = counted(report.runs, "run");
        write!(
            out,
            "\nThe journal gave {resumed} of the {runs}. If the program has changed since, start a new one."
        )?;
    }
    if let tries @ 2.. = report.tries {
        write!(out, "\nEach run had up to {tries} tries, so a command may need as many to fail.")?;
    }
    if let unmatched @ 1.. = report.unmatched {
        write!(
            out,
            "\nOf the runs that count as passes, {unmatched} failed without the required output."
        )?;
    }
    let Share { count, of } = report.flakiness.stray_failures;
    if count > 0 && !report.reproducers.is_empty() {
        write!(out, "\nOf {of} runs in which no cause holds, {count} failed.")?;
    }
    Ok(())
}

fn caveats(out: &mut Formatter, report: &Report) -> Result {
    if report.needs_passing_hint && report.failures.count == report.failures.of {
        write!(out, "\nUnsettled: passes may be too rare to find.")?;
    } else if report.needs_passing_hint {
        write!(out, "\nUnsettled: passes are rare, and some may lie where no run has looked.")?;
    }
    if report.verdict == Verdict::Unfinished && report.kinds.iter().any(|kind| kind.settled) {
        write!(
            out,
            "\nThe search for further causes is not finished, even of a kind that is settled."
        )?;
    }
    Ok(())
}
