//! What the report opens on: each study in a few sentences, and one table of them all.

use super::analysis::{Analysis, Group, Pairs};
use super::document::{Finding, Table};
use super::format::{NONE, axis_names, count, counted, number, ratio};
use super::slice::Slice;
use super::studies::MAX_ROWS;
use crate::record::Measure;

/// The most learners that a finding names.
const MAX_NAMED: usize = 6;
/// The longest axis is described at the first and the last setting of the others.
const MAX_SLICES: usize = 2;

/// How to read the findings on learners.
pub(super) const KEY: &str = "A cost counts only the trials that succeeded, and is given at each \
    learner's first and last point. A ratio of two learners is a geometric mean over the same targets.";

/// Who failed, and how each learner's cost changes along the study's longest axis.
pub(super) fn finding(analysis: &Analysis) -> Option<Finding> {
    let finished = Some(analysis.all.finished()).filter(|&trials| trials > 0)?;
    let failing =
        analysis.learners.iter().filter(|(_, cells)| cells.successes() < cells.finished());
    let failures = failing.map(|(learner, cells)| {
        let (successes, trials) = (count(cells.successes()), counted(cells.finished(), "trial"));
        format!("{learner} succeeded in {successes} of {trials}.")
    });
    let mut sentences: Vec<_> = failures.take(MAX_NAMED).collect();
    if analysis.all.successes() == finished {
        sentences.push("Every trial succeeded.".into());
    }

    let slices = analysis.slices(*analysis.plotted_axes().first()?, MAX_SLICES);
    let details: Vec<_> = slices.iter().flat_map(courses).collect();
    if let Some(slice) = slices.first().filter(|_| !details.is_empty()) {
        let symbol = axis_names(&analysis.study.axes[slice.axis]).0;
        let places = match slice.numbers() {
            _ if slice.x_values.len() == 1 => String::new(),
            Some(_) => format!(" against {symbol}"),
            None => format!(", least and greatest by {symbol}"),
        };
        let cost = analysis.costs()[0].words();
        sentences.push(format!("Median {cost}{places}{}:", slice.pooled));
    }
    let (subject, text) = (analysis.study.name.clone(), sentences.join(" "));
    Some(Finding { subject, text, details, alarming: false })
}

/// For each learner with a success in `slice`, its cost at the two ends.
fn courses(slice: &Slice) -> Vec<String> {
    let analysis = slice.analysis;
    let cost = analysis.costs()[0];
    let verb = if cost == Measure::Examples { "drew" } else { "used" };
    let learners = analysis.learners.iter().map(|(label, _)| label).zip(&slice.groups);
    let able: Vec<_> = learners
        .filter_map(|(label, groups)| Some((label, groups, ends(slice, groups)?)))
        .collect();

    let mut lines = Vec::new();
    for (rank, (learner, groups, [first, last])) in able.iter().enumerate().take(MAX_NAMED) {
        let (baseline, its_groups, _) = &able[0];
        let describe = |&End { x, median }: &End| {
            let cell = groups[x].0[0].0;
            let (times, what) = match rank {
                0 => {
                    let bound = cell.bounds.first().filter(|_| cost == Measure::MembershipQueries);
                    (bound.map(|(_, bound)| median / bound), "the counting bound".into())
                }
                _ => {
                    let paired = Pairs::new(&groups[x], &its_groups[x]).ratio(cost);
                    (paired.map(|paired| paired.value), format!("{baseline}'s"))
                }
            };
            let times = times.filter(|times| times.is_normal());
            let beside =
                times.map_or(String::new(), |times| format!(" ({} × {what})", ratio(times)));
            format!("{} at {}{beside}", number(median), analysis.describe(cell, [slice.axis]))
        };
        let comma = if slice.held.is_empty() { "" } else { "," };
        let mut line = format!("{learner}{}{comma} {verb} {}", slice.held, describe(first));
        if first.x != last.x {
            line += &format!(" and {}", describe(last));
            line.extend(slice.numbers().map(|_| growth(last.median / first.median)));
        }
        line += ".";
        let most_lies = [last, first].into_iter().find_map(|end| lie_cost(slice, &groups[end.x]));
        lines.push(line + &most_lies.unwrap_or_default());
    }
    lines
}

/// A learner's median cost at one value of an axis.
#[derive(Clone, Copy)]
struct End {
    x: usize,
    median: f64,
}

/// Of the values with a success, the outermost two, in the spec's order. An axis of names has no
/// ends, so it gives the cheapest and the dearest.
fn ends(slice: &Slice, groups: &[Group]) -> Option<[End; 2]> {
    let cost = slice.analysis.costs()[0];
    let end = |(x, group): (usize, &Group)| Some(End { x, median: group.median(cost)?.value });
    let mut all: Vec<_> = groups.iter().enumerate().filter_map(end).collect();
    let numbers = slice.numbers();
    let key = |end: &End| numbers.as_ref().map_or(end.median, |numbers| numbers[end.x]);
    all.sort_by(|one, other| key(one).total_cmp(&key(other)));
    let mut ends = [*all.first()?, *all.last()?];
    if numbers.is_some() {
        ends.sort_by_key(|end| end.x);
    }
    Some(ends)
}

fn growth(factor: f64) -> String {
    let (size, direction) = if factor < 1.0 { (1.0 / factor, "down") } else { (factor, "up") };
    match ratio(size) {
        size if size == "1" || !factor.is_normal() => String::new(),
        size => format!(": {direction} {size}-fold"),
    }
}

/// A sentence on what the lies of `group` cost, if the study has the same trials without lies.
fn lie_cost(slice: &Slice, group: &Group) -> Option<String> {
    let analysis = slice.analysis;
    let extra = number(analysis.queries_per_lie(group)?);
    let told = number(group.median(Measure::LiesTold)?.value);
    let place = analysis.describe(group.0[0].0, [slice.axis]);
    Some(format!(" At {place}, the lies told were {told}, at {extra} extra queries each."))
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
