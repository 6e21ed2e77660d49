//! The findings, for people.

use std::io::{self, Write};

use boolcore::Outer;
use oracles::Status;
use tables::Table;

use super::confusion::Confusion;
use super::findings::{Findings, Size, Unseen, formula};
use super::wording::{self, printable};

pub(super) fn write(out: &mut dyn Write, findings: &Findings, table: &Table) -> io::Result<()> {
    rule(out, findings, table)?;
    confusion(out, findings)?;
    errors(out, findings)?;
    if let Some(sizes) = &findings.frontier {
        frontier(out, findings, sizes)?;
    }
    let rule = findings.model.rule();
    let size = format!("{}, {}", plural(rule.k(), "term"), plural(rule.literal_count(), "literal"));
    let meaning = match findings.status {
        Status::Incomplete if findings.timed_out => {
            "the time limit ended the search, and this is the best rule so far"
        }
        Status::Incomplete => "no rule met the error bound, and this is the best so far",
        _ => "the best rule found for this table",
    };
    writeln!(out, "\n{}: {meaning} ({size})", findings.status)
}

fn rule(out: &mut dyn Write, findings: &Findings, table: &Table) -> io::Result<()> {
    let (model, rule) = (&findings.model, findings.model.rule());
    let (column, [negative, positive]) = (printable(&model.label().column), classes(findings));
    if rule.k() == 0 {
        let answer = if rule.outer().eval([]) { positive } else { negative };
        let reason = match findings.status {
            _ if findings.train.error() == 0.0 => "every row has the same label",
            Status::Incomplete => "no structure found so far",
            _ if findings.limited => "no structure found within the limit on size",
            _ => "no structure found: no rule beats a constant by more than chance would",
        };
        return writeln!(out, "{column} = {answer} always ({reason})");
    }
    writeln!(out, "{column} = {positive} {}, otherwise {negative}:\n", wording::outer(rule))?;
    let mut lines =
        vec![vec![String::new(), "rows".into(), format!("{column} = {positive}"), String::new()]];
    for (index, (term, cover)) in rule.terms().iter().zip(&findings.covers).enumerate() {
        let mark = match rule.outer() {
            Outer::Scorecard { points, .. } => format!("{:+}", points[index]),
            _ => format!("t{}", index + 1),
        };
        let share = percent(cover.positives as f64 / cover.rows.max(1) as f64);
        lines.push(vec![
            mark,
            cover.rows.to_string(),
            share,
            wording::term(term, model.conditions(), table),
        ]);
    }
    columns(out, &lines, Text::Last)
}

fn confusion(out: &mut dyn Write, findings: &Findings) -> io::Result<()> {
    let (title, counts) = match findings.unseen {
        Unseen::TestFile(counts) => ("Test rows", counts),
        _ => ("Fitted rows", findings.train),
    };
    let [negative, positive] = classes(findings);
    let line = |class: &str, counts: [usize; 2]| {
        vec![format!("is {class}"), counts[0].to_string(), counts[1].to_string()]
    };
    let lines = [
        vec![title.into(), format!("predicted {positive}"), format!("predicted {negative}")],
        line(&positive, [counts.true_positives, counts.false_negatives]),
        line(&negative, [counts.false_positives, counts.true_negatives]),
    ];
    writeln!(out)?;
    columns(out, &lines, Text::First)
}

fn errors(out: &mut dyn Write, findings: &Findings) -> io::Result<()> {
    let title = if findings.balanced { "Balanced error" } else { "Error" };
    let constant = format!("always {}", classes(findings)[usize::from(findings.commoner())]);
    let line = |name: String, counts: Confusion| {
        let errors =
            [counts, counts.of_constant(findings.commoner())].map(|own| error(findings, own));
        [vec![name, counts.rows().to_string()], errors.to_vec()].concat()
    };
    let mut lines = vec![vec![title.into(), "rows".into(), "rule".into(), constant]];
    lines.push(line("fitted rows".into(), findings.train));
    lines.extend(match findings.unseen {
        Unseen::TestFile(counts) => Some(line("test rows".into(), counts)),
        Unseen::HeldOut(counts, folds) => {
            Some(line(format!("unseen rows ({})", plural(folds, "fold")), counts))
        }
        Unseen::NoSuchRows | Unseen::Unknown => None,
    });
    writeln!(out)?;
    columns(out, &lines, Text::First)?;
    match findings.unseen {
        Unseen::NoSuchRows => {
            writeln!(out, "  The table lists every combination, so no row is unseen.")
        }
        Unseen::Unknown => writeln!(out, "  The error on unseen rows was not estimated."),
        _ => Ok(()),
    }
}

fn frontier(out: &mut dyn Write, findings: &Findings, sizes: &[Size]) -> io::Result<()> {
    let header = ["Literals", "terms", "fitted rows", "unseen rows", "rule"];
    let line = |size: &Size| {
        let rule = size.model.rule();
        vec![
            rule.literal_count().to_string(),
            rule.k().to_string(),
            error(findings, size.train),
            size.unseen.map_or("-".into(), |counts| error(findings, counts)),
            printable(&formula(&size.model)),
        ]
    };
    let lines = [header.map(String::from).to_vec()].into_iter().chain(sizes.iter().map(line));
    writeln!(out)?;
    columns(out, &Vec::from_iter(lines), Text::Last)
}

fn classes(findings: &Findings) -> [String; 2] {
    let label = findings.model.label();
    [&label.negative, &label.positive].map(|class| printable(class))
}

fn error(findings: &Findings, counts: Confusion) -> String {
    percent(if findings.balanced { counts.balanced_error() } else { counts.error() })
}

/// A share that is not quite none or all is never rounded to it.
fn percent(share: f64) -> String {
    match format!("{:.1}%", 100.0 * share) {
        text if text == "0.0%" && share > 0.0 => "<0.1%".into(),
        text if text == "100.0%" && share < 1.0 => ">99.9%".into(),
        text => text,
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Which column holds text, and so is aligned to the left.
#[derive(Clone, Copy)]
enum Text {
    First,
    Last,
}

fn columns(out: &mut dyn Write, lines: &[Vec<String>], text: Text) -> io::Result<()> {
    let width =
        |index: usize| lines.iter().map(|line| line[index].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..lines[0].len()).map(width));
    for line in lines {
        let cells =
            line.iter().zip(&widths).enumerate().map(|(index, (cell, &width))| match text {
                Text::First if index == 0 => format!("  {cell:<width$}"),
                Text::Last if index + 1 == line.len() => format!("  {cell}"),
                _ => format!("  {cell:>width$}"),
            });
        writeln!(out, "{}", String::from_iter(cells).trim_end())?;
    }
    Ok(())
}
