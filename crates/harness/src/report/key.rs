//! How to read the plots, in words that cover only what they draw.

use super::group::Group;
use crate::plan::{COUNTING_BOUND, Kind};

/// What some plots draw besides their medians and intervals.
#[derive(Default)]
pub(super) struct Signs {
    hollow: bool,
    cross: bool,
    ring: bool,
    /// The label of each grey line.
    pub(super) bounds: Vec<String>,
}

impl Signs {
    /// The markers of a plot with one mark for each of `groups`.
    pub(super) fn of<'a>(groups: impl Iterator<Item = &'a Group<'a>> + Clone) -> Self {
        let any = |holds: fn(&Group) -> bool| groups.clone().any(holds);
        Self {
            hollow: any(|group| group.failures() > 0 && group.successes() > 0),
            cross: any(|group| group.has_only_failures()),
            ring: any(|group| group.inexact() > 0),
            bounds: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.hollow |= other.hollow;
        self.cross |= other.cross;
        self.ring |= other.ring;
        self.bounds.extend_from_slice(&other.bounds);
    }

    /// A sentence for each kind of marker that is drawn.
    pub(super) fn markers(&self) -> impl Iterator<Item = &'static str> {
        those([
            (self.hollow, "A hollow marker means that some trials failed."),
            (self.cross, "A cross at the top means that every trial failed."),
            (
                self.ring,
                "A ring means that some results were certified but not equivalent to the \
                 target; no ratio sets those against exact ones.",
            ),
        ])
    }

    /// The paragraph above the opening plots, which are of studies of these kinds.
    pub(super) fn key(&self, kinds: &[Kind]) -> String {
        let has = |kind| kinds.contains(&kind);
        let costs = those([
            (true, "Each plot shows what it cost to learn a hidden formula, so lower is better."),
            (
                has(Kind::Exact) || has(Kind::Infer),
                "A membership query asks for its value at one point.",
            ),
            (has(Kind::Exact), "An equivalence query asks whether a guess is right."),
            (has(Kind::Pac), "An example is a random point with its value."),
            (
                true,
                "Markers are medians of the trials that succeeded, and bands or bars hold 80% of them.",
            ),
        ]);
        let bounds = those([
            (!self.bounds.is_empty(), "Grey lines come from theory."),
            (
                self.bounds.iter().any(|label| label == COUNTING_BOUND),
                "The counting bound is the number of yes-or-no answers that it takes to tell all \
                 targets apart; a counterexample tells more, so a learner can pass under it.",
            ),
        ]);
        Vec::from_iter(costs.chain(self.markers()).chain(bounds)).join(" ")
    }
}

fn those<const N: usize>(sentences: [(bool, &str); N]) -> impl Iterator<Item = &str> {
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence))
}
