//! The result of `probe`, for people.

use std::io::{Result, Write};

use boolcore::{Names, Outer};
use oracles::Answer;
use probe::{Fresh, Report, Share, Verdict, Way};

use super::{Findings, plain};

/// How many disagreeing runs are shown. `--json` has them all.
const MAX_EXCEPTIONS: usize = 5;
/// So many tries show a failure of one try in five in over 80% of the runs.
const SUGGESTED_TRIES: usize = 8;

const NO_PATTERN: &str = "\
No formula fits: some runs failed and some passed, and no option was found to make the difference.
The command may fail at random, or its failure may show too seldom to be traced.";

pub(super) fn write(out: &mut dyn Write, findings: &Findings) -> Result<()> {
    let report = findings.report;
    let guess = findings.show(&plain(&report.formula));
    match report.verdict {
        Verdict::Fits => formula(out, findings)?,
        Verdict::AlwaysFails if findings.tries > 1 => writeln!(
            out,
            "The command fails within {} tries, whatever the options.",
            findings.tries
        )?,
        Verdict::AlwaysFails => writeln!(out, "The command always fails, whatever the options.")?,
        Verdict::NeverFails if findings.runner.unmatched() > 0 => {
            writeln!(out, "The command fails, but never with output that matches --fails-with.")?
        }
        Verdict::NeverFails => writeln!(out, "The command never fails, whatever the options.")?,
        Verdict::NoFit if report.formula.k() == 0 => writeln!(out, "{NO_PATTERN}")?,
        Verdict::NoAnswers => {
            writeln!(out, "No run gave an answer: they exited 125 or timed out.")?
        }
        Verdict::NoFit => {
            writeln!(out, "No formula fits. The closest is not an answer:\n\n  {guess}")?
        }
        Verdict::Unfinished => {
            let cause = if findings.interrupted { "was interrupted" } else { "reached --max-runs" };
            writeln!(
                out,
                "No result yet: the probe {cause}. Its guess is not fully checked:\n\n  {guess}"
            )?;
        }
    }
    if report.verdict == Verdict::NoFit && report.stubborn.rate() < 1.0 {
        let more = SUGGESTED_TRIES * findings.tries;
        writeln!(
            out,
            "\nIf the failure shows only in some runs, probe again with --tries {more}."
        )?;
    }
    typical_run(out, findings)?;
    writeln!(out)?;
    evidence(out, findings)?;
    exceptions(out, findings)
}

fn formula(out: &mut dyn Write, findings: &Findings) -> Result<()> {
    let Report { formula, ways, .. } = findings.report;
    let terms = formula.terms().iter();
    match formula.outer() {
        Outer::AnyOf => {
            let lead = if formula.k() == 1 { "" } else { " any of these holds" };
            writeln!(out, "The command fails when{lead}:")?;
            return terms.zip(ways).try_for_each(|(term, way)| {
                writeln!(out, "\n  {}", findings.show(&term.to_formula()))?;
                reproducer(out, findings, way)
            });
        }
        Outer::NoneOf => {
            writeln!(out, "The command fails when all of these hold:\n")?;
            for term in terms {
                writeln!(
                    out,
                    "  {}",
                    findings.show(&boolcore::simplify::negation_normal_form(&!term.to_formula()))
                )?;
            }
        }
        _ => {
            let (outer, names) = (formula.outer_formula(), Names::numbered('t', formula.k()));
            writeln!(out, "The command fails when:\n\n  {}\n", findings.show(&plain(formula)))?;
            writeln!(out, "That is {}, where:\n", outer.display(&names))?;
            for (number, term) in (1..).zip(terms) {
                writeln!(out, "  t{number} = {}", findings.show(&term.to_formula()))?;
            }
        }
    }
    writeln!(out, "\nSome ways to fail, with no option to spare:\n")?;
    ways.iter().try_for_each(|way| reproducer(out, findings, way))
}

fn reproducer(out: &mut dyn Write, findings: &Findings, way: &Way) -> Result<()> {
    let Share { count, of } = way.failures;
    let remark = match findings.runner.outcome(&way.point, Answer::True) {
        Some(outcome) if count == of => outcome.exit.to_string(),
        Some(outcome) => format!("{} in {count} of {of} runs", outcome.exit),
        None if of == 0 => "this line gave no answer".into(),
        None => format!("but this line passed all {of} times"),
    };
    writeln!(out, "    {}  # {remark}", findings.command.quoted(&way.point))
}

fn typical_run(out: &mut dyn Write, findings: &Findings) -> Result<()> {
    let Some((point, outcome)) = findings.typical_run() else { return Ok(()) };
    let which = if point.count_ones() == 0 { "no" } else { "every" };
    write!(out, "\nWith {which} option: {}", outcome.exit)?;
    if !outcome.matched {
        write!(out, ", without a match for --fails-with")?;
    }
    if outcome.error_output.is_empty() {
        writeln!(out, ", and no error output. To see its standard output, run:\n")?;
        return writeln!(out, "    {}", findings.command.quoted(&point));
    }
    writeln!(out, ". Its error output ends:\n")?;
    outcome.printable_error_output().lines().try_for_each(|line| writeln!(out, "  {line}"))
}

fn evidence(out: &mut dyn Write, findings: &Findings) -> Result<()> {
    let report = findings.report;
    let Share { count: failed, of: answered } = report.failures;
    write!(out, "Runs:      {}, of which {failed} failed", report.runs)?;
    if answered < report.runs {
        write!(out, " and {} gave no answer", report.runs - answered)?;
    }
    writeln!(out, ".")?;
    if let tries @ 2.. = findings.tries {
        writeln!(
            out,
            "Tries:     up to {tries} in each run, so a command line may need as many to fail."
        )?;
    }
    if let unmatched @ 1.. = findings.runner.unmatched() {
        writeln!(
            out,
            "Unmatched: {unmatched} others failed without a match for --fails-with, and count as passes."
        )?;
    }
    if let Some(when) = &report.unanswered_when {
        writeln!(out, "Unknown:   there is no answer when {}", findings.show(&plain(when)))?;
    }
    if answered == 0 {
        return Ok(());
    }

    let Fresh { runs, agreed, inside, edge, outside, pair, anywhere } = report.fresh;
    write!(out, "Checked:   agrees with {agreed} of {runs} fresh runs")?;
    let kinds = [
        (inside, "inside"),
        (edge, "edge"),
        (outside, "outside"),
        (pair, "pair"),
        (anywhere, "anywhere"),
    ];
    let kinds: Vec<_> =
        kinds.iter().filter(|k| k.0 > 0).map(|(n, kind)| format!("{n} {kind}")).collect();
    if !report.exhaustive && !kinds.is_empty() {
        write!(out, " ({})", kinds.join(", "))?;
    }
    let all = Share { count: answered - report.disagreeing, of: answered };
    writeln!(out, ", and {} of {} in all.", all.count, all.of)?;
    if report.verdict.status() != oracles::Status::Tested {
        return Ok(());
    }

    let (failures, passes) = (report.flakiness.stray_failures, report.flakiness.stray_passes);
    let sides = [(failures, "pass", "failed"), (passes, "fail", "passed")];
    let mut label = "Flakiness:";
    for (share, should, did) in sides.into_iter().filter(|side| side.0.count > 0) {
        let (percent, Share { count, of }) = (100.0 * share.rate(), share);
        writeln!(
            out,
            "{label:10} {percent:.1}% of the checks that should {should} {did} ({count} of {of})."
        )?;
        label = "";
    }
    if !label.is_empty() {
        writeln!(out, "{label} none seen in {} checks.", failures.of + passes.of)?;
    }
    if report.exhaustive {
        return writeln!(
            out,
            "Limits:    every combination was run, but always in the order of the options file."
        );
    }
    writeln!(
        out,
        "Limits:    this is evidence, not proof. It can miss a failure that needs three or more options\n           \
         on and as many off. If you know of one, give it as a --hint; or raise --checks."
    )
}

fn exceptions(out: &mut dyn Write, findings: &Findings) -> Result<()> {
    let Report { exceptions, stubborn, formula, .. } = findings.report;
    if exceptions.is_empty() {
        return Ok(());
    }
    write!(out, "\nConfigurations with a run that disagrees: {}.", exceptions.len())?;
    if stubborn.of > 0 {
        write!(
            out,
            " Of {} that were repeated, {} disagreed every time.",
            stubborn.of, stubborn.count
        )?;
    }
    writeln!(out, "\n")?;
    let mut shortest: Vec<_> = exceptions.iter().collect();
    shortest.sort_by_key(|point| point.count_ones());
    for point in shortest.into_iter().take(MAX_EXCEPTIONS) {
        let did = if formula.eval(point) { "passed" } else { "failed" };
        writeln!(out, "    {}  # {did}", findings.command.quoted(point))?;
    }
    if exceptions.len() > MAX_EXCEPTIONS {
        writeln!(
            out,
            "    ... and {} more, which --json lists",
            exceptions.len() - MAX_EXCEPTIONS
        )?;
    }
    Ok(())
}
