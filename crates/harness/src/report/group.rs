//! The figures of some cells taken together.

use super::format::{self, show};
use crate::plan::Cell;
use crate::record::Measure;
use crate::results::Trials;
use crate::statistics::Estimate;

/// The level of the intervals of success rates and ratios.
pub(super) const LEVEL: f64 = 0.95;

/// Some cells with their trials.
#[derive(Clone, Default)]
pub(super) struct Group<'a>(pub(super) Vec<(&'a Cell, &'a Trials)>);

impl<'a> Group<'a> {
    /// The finished trials for which `holds` is true.
    pub(super) fn count(&self, holds: impl Fn(&Trials, usize) -> bool) -> usize {
        self.0
            .iter()
            .map(|(_, trials)| trials.finished().filter(|&at| holds(trials, at)).count())
            .sum()
    }

    pub(super) fn finished(&self) -> usize {
        self.count(|_, _| true)
    }

    pub(super) fn successes(&self) -> usize {
        self.count(Trials::succeeded)
    }

    pub(super) fn failures(&self) -> usize {
        self.count(|trials, at| !trials.succeeded(at))
    }

    /// The successes whose formula is not equivalent to the target.
    pub(super) fn inexact(&self) -> usize {
        self.count(Trials::is_inexact)
    }

    pub(super) fn has_only_failures(&self) -> bool {
        self.successes() == 0 && self.failures() > 0
    }

    /// The time of all trials, whether or not they succeeded.
    pub(super) fn seconds(&self) -> f64 {
        self.0.iter().map(|(_, trials)| trials.seconds()).sum()
    }

    pub(super) fn success_rate(&self) -> Option<Estimate> {
        Estimate::rate(self.successes(), self.finished(), LEVEL)
    }

    /// The median cost of the trials that succeeded.
    pub(super) fn median(&self, measure: Measure) -> Option<Estimate> {
        let costs = |&(_, trials): &(_, &'a Trials)| {
            trials.finished().filter_map(move |at| trials.cost(measure, at))
        };
        Estimate::median(self.0.iter().flat_map(costs))
    }

    /// From the least median of a cell to the greatest.
    pub(super) fn span(&self, measure: Measure) -> Option<String> {
        let medians = self.0.iter().filter_map(|&one| Group(vec![one]).median(measure));
        format::span(medians.map(|median| median.value), show(measure))
    }
}
