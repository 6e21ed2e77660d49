//! What each study found: one sentence, and a line for each learner.

use super::analysis::Analysis;
use super::document::Table;
use super::format::{NONE, brief, count, counted, rough, seconds, span};
use super::group::Group;
use super::pairs::Pairs;
use crate::record::Measure;
use crate::statistics::Estimate;

/// The most learners or targets that a sentence lists.
pub(super) const MAX_NAMED: usize = 4;

/// A learner's cost over the leader's, in the trials that both solved.
struct Comparison<'a> {
    learner: &'a str,
    overall: Estimate,
    /// Cells may differ a hundredfold, so no one figure can stand for them.
    by_cell: Vec<Estimate>,
    /// Whether the leader solved trials that this learner did not.
    is_partial: bool,
    has_failed: bool,
}

impl<'a> Comparison<'a> {
    fn new(analysis: &Analysis, (learner, cells): &'a (String, Group)) -> Option<Self> {
        let (_, leaders_cells) = analysis.leader().filter(|(leader, _)| leader != learner)?;
        let (pairs, cost) = (Pairs::new(cells, leaders_cells), analysis.costs()[0]);
        Some(Self {
            learner,
            overall: pairs.ratio(cost)?,
            by_cell: pairs.ratios(cost),
            is_partial: pairs.count((true, true)) < leaders_cells.successes(),
            has_failed: pairs.count((false, true)) > 0,
        })
    }

    fn span(&self, show: fn(f64) -> String) -> String {
        span(self.by_cell.iter().map(|times| times.value), show).unwrap_or_default()
    }

    /// Whether some interval leaves out 1.
    fn is_clear(&self) -> bool {
        self.by_cell.iter().chain([&self.overall]).any(|times| times.low > 1.0 || times.high < 1.0)
    }

    fn doubt(&self) -> &'static str {
        match () {
            _ if self.is_clear() => "",
            _ if self.overall.high.is_finite() => " (no clear difference)",
            _ => " (too few trials to be sure)",
        }
    }
}

/// A sentence on the successes that are only approximations, if there are any.
pub(super) fn inexact(analysis: &Analysis) -> Option<String> {
    let share =
        |cells: &Group| format!("{} of {}", count(cells.inexact()), count(cells.successes()));
    let learners = analysis.learners.iter().filter(|(_, cells)| cells.inexact() > 0);
    let shares =
        Vec::from_iter(learners.map(|(learner, cells)| format!("{} by {learner}", share(cells))));
    let shares = match shares.len() {
        0 => return None,
        1..=MAX_NAMED => shares.join(", "),
        _ => share(&analysis.all),
    };
    Some(format!("Certified but not equivalent to the target: {shares}."))
}

/// What the first learner cost, and how the cheapest and the dearest of the others compare.
pub(super) fn sentence(analysis: &Analysis) -> String {
    let cost = analysis.costs()[0];
    let Some((first, its_cells)) = analysis.leader() else { return "No trial succeeded.".into() };
    let mut text =
        format!("{first} used {} {}", its_cells.span(cost).unwrap_or_default(), cost.words());
    let others = analysis.learners.iter().filter_map(|other| Comparison::new(analysis, other));
    let mut others = Vec::from_iter(others);
    others.sort_by(|one, other| one.overall.value.total_cmp(&other.overall.value));
    let Some((cheapest, rest)) = others.split_first() else { return text + "." };
    let named = || [cheapest].into_iter().chain(rest.last());
    text += "; ";
    if named().any(|other| other.is_partial) {
        let subject = if rest.is_empty() { "it" } else { "they" };
        let verb = if named().any(|other| other.has_failed) { "succeeded" } else { "ran" };
        text += &format!("where {subject} {verb}, ");
    }
    text += &format!(
        "{} used {} times as many{}",
        cheapest.learner,
        cheapest.span(rough),
        cheapest.doubt()
    );
    if let Some(dearest) = rest.last() {
        text +=
            &format!(", and {} {} times{}", dearest.learner, dearest.span(rough), dearest.doubt());
    }
    text + "."
}

/// Where the first learner cost most, for a reader who has no plot to show it.
pub(super) fn dearest_cell(analysis: &Analysis) -> Option<String> {
    let (first, its_cells) = analysis.leader()?;
    let cell = analysis.describe(analysis.dearest()?, analysis.varied.clone());
    let varies = its_cells.span(analysis.costs()[0])?.contains(" to ");
    varies.then(|| format!("{first} used most at {cell}."))
}

/// Each learner's equivalence queries, which the sentence and the plot leave out.
pub(super) fn equivalence_queries(analysis: &Analysis) -> Option<String> {
    let asked = |(learner, cells): &(String, Group)| {
        Some(format!("{learner} {}", cells.span(Measure::EquivalenceQueries)?))
    };
    let mut asked = analysis.learners.iter().filter_map(asked);
    let named = Vec::from_iter(asked.by_ref().take(MAX_NAMED)).join(", ");
    let others = if asked.next().is_some() { ", and others" } else { "" };
    (!named.is_empty()).then(|| format!("Equivalence queries besides: {named}{others}."))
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
                   to the greatest. The ratio is to the first learner with a success, in the \
                   trials that both solved, and also runs from the least of a cell to the \
                   greatest. It has a “?” if every 95% interval holds 1. A cost has a “~” if some \
                   results were certified but not equivalent to the target. The time is that of \
                   all trials, failed ones too.";
    let mut table = Table::new(caption, ["study", "learner"], ["failed", "cost", "ratio", "time"]);
    // The terminal shows this table, in 80 columns.
    let tight = |span: String| span.replace(" to ", "–");
    for analysis in analyses {
        let (cost, mut name) = (analysis.costs()[0], analysis.study.name.clone());
        for one @ (learner, cells) in analysis.learners.iter().take(most) {
            table.rows.push(vec![
                std::mem::take(&mut name),
                learner.clone(),
                format!("{}/{}", count(cells.failures()), count(cells.finished())),
                cells.span(cost).map_or(NONE.into(), tight)
                    + if cells.inexact() > 0 { "~" } else { "" },
                match Comparison::new(analysis, one) {
                    Some(times) if times.is_clear() => tight(times.span(brief)),
                    Some(times) => tight(times.span(brief)) + "?",
                    None => NONE.into(),
                },
                seconds(cells.seconds()),
            ]);
        }
    }
    table.compact()
}
