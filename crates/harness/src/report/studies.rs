//! The section of a study of learners.

use super::analysis::Analysis;
use super::certificates;
use super::document::{Block, Figure, Section, Table};
use super::findings;
use super::format::{
    NONE, axis_names, count, counted, heading, number, paragraph, percent, setting, show,
    with_interval,
};
use super::group::Group;
use super::pairs::Pairs;
use crate::plan::{Kind, distinct};
use crate::record::Measure;
use crate::statistics::Estimate;

/// The most rows of a table. `trials.csv` has everything.
pub(super) const MAX_ROWS: usize = 300;
/// Up to this many learners, each is compared with each; past it, each with the first.
const MAX_ALL_PAIRS: usize = 6;
/// The most learners that get a table of their own figures.
const MAX_OWN_TABLES: usize = 6;
const ONLY_ALIKE: &str = " A ratio leaves out the trials in which only one of the two results is \
                          equivalent to the target.";

pub(super) fn section(analysis: &Analysis, figures: impl Iterator<Item = Figure>) -> Section {
    let mut blocks = vec![Block::Text(setup(analysis))];
    blocks.extend(figures.map(Block::Figure));
    let metrics = analysis.learners.iter().take(MAX_OWN_TABLES);
    let metrics = metrics.filter_map(|(learner, cells)| own_figures(analysis, learner, cells));
    let tables = [certificates::table(analysis), comparisons(analysis), cells(analysis)]
        .into_iter()
        .chain(metrics);
    blocks.extend(tables.filter(|table| !table.rows.is_empty()).map(Block::Table));
    let (sentence, failures) = (findings::sentence(analysis), findings::failures(analysis));
    let gist = paragraph([
        Some(sentence),
        findings::dearest_cell(analysis),
        Some(failures),
        findings::inexact(analysis),
    ]);
    Section::new(&analysis.study.name, gist, blocks)
}

fn setup(analysis: &Analysis) -> String {
    let Analysis { study, varied, .. } = analysis;
    let Some(cell) = study.cells.first() else { return String::new() };
    let what = match study.kind {
        Kind::Infer => {
            "Learning a black box from membership queries alone, with its inputs shuffled; a trial \
             succeeds if its result is certified, and is wrong on less than a share ε of all points."
        }
        Kind::Exact if study.axes.iter().any(|axis| axis == "target") => {
            "Exact learning from a teacher, with the target's inputs shuffled; a trial succeeds if \
             its result is equivalent to the target."
        }
        Kind::Exact => {
            "Exact learning of random read-once DNF; a trial succeeds if its result is equivalent \
             to the target. The counting bound is log₂ of the number of such DNFs; a learner may \
             pass under it, as counterexamples inform it too."
        }
        _ => {
            "PAC learning of random functions of k terms; a trial succeeds if its error on each \
             class is under ε."
        }
    };
    let fixed =
        analysis.describe(cell, (0..study.axes.len()).filter(|axis| !varied.contains(axis)));
    let fixed = if fixed.is_empty() { fixed } else { format!(" Throughout, {fixed}.") };
    format!("{what} Each cell has {}.{fixed}", counted(cell.trials as usize, "trial"))
}

fn ratio_text(ratio: Option<Estimate>) -> String {
    ratio.map_or(NONE.into(), |ratio| with_interval(ratio, super::format::ratio))
}

fn comparisons(analysis: &Analysis) -> Table {
    let mut caption =
        "Learners in pairs, on the same targets. A ratio is the geometric mean of A ÷ B \
                   where both succeeded, over all shared cells, with its 95% interval. Single \
                   cells may lie far outside that."
            .to_owned();
    if analysis.all.inexact() > 0 {
        caption += ONLY_ALIKE;
    }
    let ratios = analysis.costs().iter().map(|&cost| format!("{}, A ÷ B", heading(cost)));
    let counts = ["both succeed", "A alone", "B alone", "neither"].map(String::from);
    let mut table = Table::new(caption, ["A", "B"], ratios.chain(counts));
    let learners = &analysis.learners;
    let baselines = if learners.len() <= MAX_ALL_PAIRS { learners.len() } else { 1 };
    for (place, (baseline, its_cells)) in learners.iter().enumerate().take(baselines) {
        for (learner, cells) in learners[place + 1..].iter().take(MAX_ROWS) {
            let pairs = Pairs::new(cells, its_cells);
            let mut row = vec![learner.clone(), baseline.clone()];
            row.extend(analysis.costs().iter().map(|&cost| ratio_text(pairs.ratio(cost))));
            let outcomes = [(true, true), (true, false), (false, true), (false, false)];
            row.extend(outcomes.map(|successes| count(pairs.count(successes))));
            table.rows.push(row);
        }
    }
    table
}

fn cells(analysis: &Analysis) -> Table {
    let Analysis { study, all, varied, learners } = analysis;
    let costs = analysis.costs();
    let Some((first, firsts_cells)) = analysis.leader().or(learners.first()) else {
        return Table::default();
    };
    let words = varied.iter().map(|&axis| axis_names(&study.axes[axis]).0).chain(["learner"]);
    let bounds = study.cells[0].bounds.iter().map(|(label, _)| label.clone());
    let figures = ["trials", "success (95% interval)", "certified, not equivalent"]
        .map(String::from)
        .into_iter();
    let figures = figures.chain(costs.iter().map(|&cost| heading(cost))).chain(bounds);
    let figures = figures.chain([format!("{} ÷ {first}'s", heading(costs[0]))]);
    let figures = figures.chain(["lies told", "extra queries per lie told"].map(String::from));
    let which = match all.0.len() {
        ..=MAX_ROWS => "Each cell".into(),
        cells => format!("The first {MAX_ROWS} of {} cells", count(cells)),
    };
    let mut table =
        Table::new(format!("{which}, with the median costs of its successes."), words, figures);

    for &(cell, trials) in all.0.iter().take(MAX_ROWS) {
        let group = Group(vec![(cell, trials)]);
        let mut row: Vec<_> = varied.iter().map(|&axis| setting(study, cell, axis)).collect();
        row.extend([cell.label(), count(group.finished())]);
        row.push(group.success_rate().map_or(NONE.into(), |rate| with_interval(rate, percent)));
        row.push(Some(group.inexact()).filter(|&trials| trials > 0).map_or(NONE.into(), count));
        row.extend(costs.iter().map(|&cost| {
            group.median(cost).map_or(NONE.into(), |median| show(cost)(median.value))
        }));
        let bound =
            |at| cell.bounds.get(at).map_or(NONE.into(), |(_, bound): &(_, f64)| number(*bound));
        row.extend((0..study.cells[0].bounds.len()).map(bound));
        let twin = firsts_cells.0.iter().find(|(other, _)| other.settings == cell.settings);
        let twin = twin.filter(|_| cell.label() != *first).map(|&twin| Group(vec![twin]));
        row.push(ratio_text(twin.and_then(|twin| Pairs::new(&group, &twin).ratio(costs[0]))));
        let told = analysis.lies_axis().and_then(|_| group.median(Measure::LiesTold));
        let per_lie = analysis.queries_per_lie(&group);
        row.push(told.map_or(NONE.into(), |told| number(told.value)));
        row.push(per_lie.map_or(NONE.into(), |extra| with_interval(extra, number)));
        table.rows.push(row);
    }
    if table.rows.iter().any(|row| row.last().is_some_and(|per_lie| per_lie != NONE)) {
        table.caption += " Extra queries are membership queries beyond those for the same target \
                          at ℓ = 0, as a mean with its 95% interval.";
    }
    if all.inexact() > 0 && learners.len() > 1 {
        table.caption += ONLY_ALIKE;
    }
    Table { folded: table.rows.len() > 8, ..table.compact() }
}

/// The figures that a learner reports itself, such as its work beside a paper's bound.
fn own_figures(analysis: &Analysis, learner: &str, cells: &Group) -> Option<Table> {
    let Analysis { study, varied, .. } = analysis;
    let names = distinct(cells.0.iter().flat_map(|(_, trials)| trials.metrics.keys()));
    names.first()?;
    let caption = format!("The figures that {learner} reports itself: medians over its trials.");
    let words = varied.iter().map(|&axis| axis_names(&study.axes[axis]).0);
    let mut table = Table::new(caption, words, names.iter().copied());
    for (cell, trials) in cells.0.iter().take(MAX_ROWS) {
        let median = |name: &&String| {
            let values = trials.metrics.get(*name).into_iter().flatten().copied();
            let median = Estimate::median(values.filter(|value| value.is_finite()));
            median.map_or(NONE.into(), |median| number(median.value))
        };
        let settings = varied.iter().map(|&axis| setting(study, cell, axis));
        table.rows.push(settings.chain(names.iter().map(median)).collect());
    }
    let mut figures = table.rows.iter().flat_map(|row| &row[varied.len()..]);
    figures.any(|figure| figure != "0" && figure != NONE).then_some(Table { folded: true, ..table })
}
