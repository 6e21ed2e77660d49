//! What each study found: one sentence, and a line for each learner.

use super::analysis::Analysis;
use super::document::Table;
use super::format::{NONE, count, counted, ratio, seconds};
use super::group::Group;
use super::pairs::Pairs;
use crate::record::Measure;
use crate::statistics::Estimate;

/// How to read the opening plots.
pub(super) const KEY: &str = "Each plot shows what it cost to learn a hidden formula, so lower is \
    better. A membership query asks for the formula's value at one point, an equivalence \
    query asks whether a guess is right, and an example is a random point with its value. Lines \
    are medians of the trials that succeeded. Ratios have a 95% interval in brackets.";

/// The most learners that a sentence lists.
const MAX_NAMED: usize = 3;

/// What the first learner cost, where it cost most, and how the cheapest of the others compares.
pub(super) fn sentence(analysis: &Analysis) -> String {
    let cost = analysis.costs()[0];
    let Some((first, its_cells)) = analysis.leader() else { return "No trial succeeded.".into() };
    let span = its_cells.span(cost).unwrap_or_default();
    let mut text = format!("{first} used {span} {}", cost.words());
    if let Some(dearest) = analysis.dearest().filter(|_| span.contains(" to ")) {
        text += &format!(", the most at {}", analysis.describe(dearest, analysis.varied.clone()));
    }
    let others = analysis.learners.iter().filter(|(other, _)| other != first);
    let others: Vec<_> = others
        .filter_map(|(other, cells)| Some((other, Pairs::new(cells, its_cells).ratio(cost)?)))
        .collect();
    let cheapest = others.iter().min_by(|one, other| one.1.value.total_cmp(&other.1.value));
    if let Some(&(other, times)) = cheapest {
        let which = if others.len() > 1 { ", the cheapest of the others," } else { "" };
        text += &format!("; {other}{which} {}", comparison(times));
    }
    text + "."
}

fn comparison(times: Estimate) -> String {
    let [value, low, high] = [times.value, times.low, times.high].map(ratio);
    match () {
        _ if !is_clear(times) => "did not clearly differ".into(),
        _ if low == high => format!("used {value} times as many"),
        _ => format!("used {value} times as many ({low} to {high})"),
    }
}

/// Whether a ratio's interval leaves out 1.
fn is_clear(times: Estimate) -> bool {
    times.low > 1.0 || times.high < 1.0
}

/// Each learner's equivalence queries, which the sentence and the plot leave out.
pub(super) fn equivalence_queries(analysis: &Analysis) -> Option<String> {
    let asked = |(learner, cells): &(String, Group)| {
        Some(format!("{learner} {}", cells.span(Measure::EquivalenceQueries)?))
    };
    let asked: Vec<_> = analysis.learners.iter().filter_map(asked).take(MAX_NAMED).collect();
    (!asked.is_empty()).then(|| format!("Equivalence queries besides: {}.", asked.join(", ")))
}

/// Who failed, since a cost says nothing of that.
pub(super) fn failures(analysis: &Analysis) -> String {
    let failure = |(learner, cells): &(String, Group)| {
        let failed = Some(cells.failures()).filter(|&trials| trials > 0)?;
        Some(format!(
            "{learner} failed in {} of {}",
            count(failed),
            counted(cells.finished(), "trial")
        ))
    };
    match &analysis.learners.iter().filter_map(failure).collect::<Vec<_>>()[..] {
        [] if analysis.all.finished() == 0 => "No trial is finished.".into(),
        [] => "Every trial succeeded.".into(),
        few if few.len() <= MAX_NAMED => few.join("; ") + ".",
        many => format!("{} learners failed at times.", many.len()),
    }
}

/// A line for each of the first `most` learners of each study.
pub(super) fn table(analyses: &[Analysis], most: usize) -> Table {
    let caption = "The cost is in membership queries or examples, from the least median of a cell \
                   to the greatest. The ratio is to the study's first learner, and is “alike” if \
                   its 95% interval holds 1. The time is that of all trials, failed ones too.";
    let mut table = Table::new(caption, ["study", "learner"], ["failed", "cost", "ratio", "time"]);
    for analysis in analyses {
        let (cost, mut name) = (analysis.costs()[0], analysis.study.name.clone());
        for (learner, cells) in analysis.learners.iter().take(most) {
            let first = analysis.leader().filter(|(first, _)| first != learner);
            let times = first.and_then(|(_, its_cells)| Pairs::new(cells, its_cells).ratio(cost));
            table.rows.push(vec![
                std::mem::take(&mut name),
                learner.clone(),
                format!("{}/{}", count(cells.failures()), count(cells.finished())),
                cells.span(cost).unwrap_or(NONE.into()),
                match times {
                    Some(times) if is_clear(times) => ratio(times.value),
                    Some(_) => "alike".into(),
                    None => NONE.into(),
                },
                seconds(cells.seconds()),
            ]);
        }
    }
    table.compact()
}
