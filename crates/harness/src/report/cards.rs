//! The opening plots, each with words that count only the trials that it shows.

use super::analysis::Analysis;
use super::document::{Block, Card, Figure};
use super::findings::{self, MAX_NAMED};
use super::format::{axis_names, count, listed, paragraph};
use super::key::Signs;
use super::slice::Slice;
use crate::plan::Kind;

/// The cards so far, and what their key has to explain.
#[derive(Default)]
pub(super) struct Cards {
    cards: Vec<Card>,
    signs: Signs,
    kinds: Vec<Kind>,
}

impl Cards {
    /// Adds a study's cards: one for each slice, with the first panel of its figure.
    pub(super) fn add(&mut self, drawn: &[(&Slice, Option<&Figure>)], mut note: Option<&str>) {
        for &(slice, figure) in drawn {
            let (study, shown) = (slice.analysis.study, slice.shown());
            let title = match drawn.len() {
                1 => study.name.clone(),
                _ => format!("{}, by {}", study.name, axis_names(&study.axes[slice.axis]).0),
            };
            let remarks = [
                shown.setting_in_words(slice.axis),
                findings::equivalence_queries(&shown),
                Some(findings::failures(&shown)),
                whole_study(slice.analysis, &shown),
            ];
            self.cards.push(Card {
                title,
                sentence: paragraph([
                    Some(findings::sentence(&shown)),
                    sole_learner(slice),
                    findings::inexact(&shown),
                ]),
                panel: figure.and_then(|figure| figure.panels.first().cloned()),
                note: note.take().unwrap_or_default().into(),
                caption: paragraph(remarks),
            });
            self.kinds.push(study.kind);
            if let Some(figure) = figure {
                self.signs.add(&figure.signs);
            }
        }
    }

    /// The key and then the cards, or nothing if there are none.
    pub(super) fn blocks(self) -> Vec<Block> {
        if self.cards.is_empty() {
            return Vec::new();
        }
        vec![Block::Text(self.signs.key(&self.kinds)), Block::Cards(self.cards)]
    }
}

/// The study's failures if the plot leaves some out, and its inexact results if the plot has none.
fn whole_study(whole: &Analysis, shown: &Analysis) -> Option<String> {
    let failures = (whole.all.failures() > shown.all.failures()).then(|| findings::failures(whole));
    let text = paragraph([failures, findings::inexact(whole).filter(|_| shown.all.inexact() == 0)]);
    (!text.is_empty()).then(|| format!("In the whole study: {text}"))
}

/// The targets that the first learner learned and every other failed on, which no ratio tells.
fn sole_learner(slice: &Slice) -> Option<String> {
    let Analysis { study, learners, .. } = slice.analysis;
    let (first, others) = slice.groups.split_first().filter(|(_, others)| !others.is_empty())?;
    let is_alone = |&at: &usize| {
        first[at].successes() > 0 && others.iter().all(|groups| groups[at].has_only_failures())
    };
    let targets = Vec::from_iter((0..first.len()).filter(is_alone).map(|at| slice.x_values[at]));
    let which = match targets.len() {
        0 => return None,
        1..=MAX_NAMED => listed(&targets),
        many => format!("{} of the targets", count(many)),
    };
    (study.axes[slice.axis] == "target").then(|| format!("Only {} learned {which}.", learners[0].0))
}
