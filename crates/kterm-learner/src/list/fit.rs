//! The whole method.

use oracles::Control;

use super::cover::cover;
use super::draft::{DecisionList, Judge, Rule};
use super::polish::Polisher;
use super::settings::Settings;
use crate::binned::{Examples, Limits};

/// The most literals of a list before it is polished. More are not read.
const MOST_LITERALS: usize = 1024;

/// A rough list from subsamples, in a small part of the time of [`fit`]. It shows whether a list
/// suits the examples at all. Its last rule may go past the limit on literals.
pub fn sketch(examples: &Examples, settings: &Settings, control: &Control) -> DecisionList {
    let spared = settings.only_causes.then_some(0);
    let (judge, most_literals) =
        (Judge::new(examples, settings), settings.limits.literals.min(MOST_LITERALS));
    cover(&judge, spared, settings.tuning.sketch_rows, most_literals, control).to_list()
}

/// The list with the shortest description that the search finds.
pub fn fit(examples: &Examples, settings: &Settings, control: &Control) -> DecisionList {
    let judge = Judge::new(examples, settings);
    let most_literals = settings.limits.literals.saturating_mul(2).min(MOST_LITERALS);
    let polished = |spared| {
        let start = cover(&judge, spared, settings.tuning.search_rows, most_literals, control);
        let mut polisher = Polisher::new(&judge, start, control);
        polisher.polish(settings.limits);
        polisher.best
    };
    let first = polished(settings.only_causes.then_some(0));
    // Another order can only save literals, which matters little beside many errors.
    let is_worthwhile = (3..=settings.tuning.few_classes).contains(&examples.classes())
        && first.label_nats < 2.0 * (first.nats - first.label_nats);
    let others = (0..examples.classes()).filter(|_| is_worthwhile).map(Some).map(polished);
    others.fold(first, |best, other| if other.nats < best.nats { other } else { best }).to_list()
}

/// Ever shorter lists that are made from these rules, down to a constant.
pub fn shortenings(
    examples: &Examples,
    rules: &[Rule],
    settings: &Settings,
    control: &Control,
) -> Vec<DecisionList> {
    let judge = Judge::new(examples, settings);
    let entries = rules.iter().map(|rule| judge.entry(rule.term.clone(), rule.class));
    let mut polisher = Polisher::new(&judge, judge.draft(entries.collect()), control);
    let next = || {
        let size = polisher.best.size();
        polisher.polish(Limits { literals: size.checked_sub(1 + size / 10)?, ..settings.limits });
        Some(polisher.best.to_list())
    };
    std::iter::from_fn(next).collect()
}
