//! The result of `probe --json`.

use boolcore::{Names, Point};
use oracles::Answer;
use probe::Way;
use probe::outside::Outcome;
use serde_json::{Value, json};

use super::{Findings, plain};

pub(super) fn of(findings: &Findings) -> Value {
    let Findings { report, command, runner, tries, interrupted } = findings;
    let (formula, options) = (&report.formula, command.options());
    let run = |point: &Point, outcome: Option<&Outcome>| {
        json!({
            "options": options.chosen(point),
            "command": command.quoted(point),
            "exit": outcome.map(|outcome| outcome.exit),
            "error_output": outcome.map(|outcome| &outcome.error_output),
        })
    };
    let way = |way: &Way| {
        let mut run = run(&way.point, runner.outcome(&way.point, Answer::True));
        run["failures"] = json!(way.failures);
        run
    };
    let terms = formula.terms().iter().map(|term| findings.show(&term.to_formula()));
    json!({
        "formula": findings.show(&plain(formula)),
        "status": report.verdict.status(),
        "verdict": report.verdict,
        "interrupted": interrupted,
        "terms": Vec::from_iter(terms),
        "outer": formula.outer_formula().display(&Names::numbered('t', formula.k())).to_string(),
        "runs": report.runs,
        "tries": tries,
        "failures": report.failures,
        "unmatched": runner.unmatched(),
        "unanswered": report.runs - report.failures.of,
        "unanswered_when": report.unanswered_when.as_ref().map(|when| findings.show(&plain(when))),
        "exhaustive": report.exhaustive,
        "fresh": report.fresh,
        "flakiness": report.flakiness,
        "exceptions": Vec::from_iter(report.exceptions.iter().map(|point| options.chosen(point))),
        "stubborn": report.stubborn,
        "reproducers": Vec::from_iter(report.ways.iter().map(way)),
        "typical_run": findings.typical_run().map(|(point, outcome)| run(&point, Some(outcome))),
    })
}
