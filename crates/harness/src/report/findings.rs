//! What the report opens on: each study in a few sentences, and one table of them all.

use super::analysis::{Analysis, Group, Pairs};
use super::document::{Finding, Table};
use super::format::{self, NONE, count, counted, span};
use super::studies::MAX_ROWS;
use crate::plan::Cell;
use crate::record::Measure;

/// The most learners that a sentence names.
const MAX_NAMED: usize = 6;

/// What the first learner needed, the others beside it, and who failed.
pub(super) fn finding(analysis: &Analysis) -> Option<Finding> {
    let cost = analysis.costs()[0];
    let mut sentences = Vec::new();
    let mut able = analysis.learners.iter().filter(|(_, cells)| cells.successes() > 0);
    if let Some((first, firsts_cells)) = able.next() {
        let (needed, beside) = (firsts_cells.span(cost)?, beside_bound(firsts_cells, cost));
        sentences.push(format!("{first} needed a median of {needed} {}{beside}.", cost.words()));
        let compared = |(learner, cells): &(String, Group)| {
            let ratios =
                Pairs::new(cells, firsts_cells).by_cell().filter_map(|one| one.ratio(cost));
            Some(match span(ratios.map(|ratio| ratio.value), format::ratio)?.as_str() {
                "1" => format!("{learner} needed as many"),
                ratios => format!("{learner} needed {ratios} times as many"),
            })
        };
        let others: Vec<_> = able.take(MAX_NAMED).filter_map(compared).collect();
        if !others.is_empty() {
            sentences.push(format!("On the same targets, {}.", others.join("; ")));
        }
    }
    let failing =
        analysis.learners.iter().filter(|(_, cells)| cells.successes() < cells.finished());
    let failures = failing.map(|(learner, cells)| {
        let (successes, trials) = (count(cells.successes()), counted(cells.finished(), "trial"));
        format!("{learner} succeeded in {successes} of {trials}.")
    });
    sentences.extend(failures.take(MAX_NAMED));
    match analysis.all.finished() {
        0 => return None,
        all if all == analysis.all.successes() => sentences.push("Every trial succeeded.".into()),
        _ => {}
    }
    let (subject, text) = (analysis.study.name.clone(), sentences.join(" "));
    Some(Finding { subject, text, alarming: false })
}

fn beside_bound(cells: &Group, cost: Measure) -> String {
    let over_bound = |(cell, median): (&Cell, f64)| Some(median / cell.bounds.first()?.1);
    let ratios = cells.medians(cost).filter_map(over_bound).filter(|ratio| ratio.is_normal());
    let ratios = span(ratios, format::ratio).filter(|_| cost == Measure::MembershipQueries);
    ratios.map_or(String::new(), |ratios| format!(", or {ratios} times the counting bound"))
}

/// A line for each learner of each study.
pub(super) fn summary(analyses: &[Analysis]) -> Table {
    use Measure::*;
    let caption =
        "Each learner in each study. A range runs from the least median of a cell to the greatest.";
    let figures = ["successes", "membership", "equivalence", "examples", "time"];
    let mut table = Table::new(caption, ["study", "learner"], figures);
    for Analysis { study, learners, .. } in analyses {
        for (learner, cells) in learners.iter().take(MAX_ROWS) {
            let successes = format!("{}/{}", count(cells.successes()), count(cells.finished()));
            let costs = [MembershipQueries, EquivalenceQueries, Examples, Seconds];
            let costs = costs.map(|cost| cells.span(cost).unwrap_or(NONE.into()));
            table.rows.push(
                [study.name.clone(), learner.clone(), successes].into_iter().chain(costs).collect(),
            );
        }
    }
    table.compact()
}
