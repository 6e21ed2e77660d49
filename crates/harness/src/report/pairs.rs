//! Two learners on the same targets.

use std::collections::HashMap;

use super::group::{Group, LEVEL};
use crate::record::Measure;
use crate::results::Trials;
use crate::statistics::Estimate;

/// The trials that two learners ran on the same target in the same setting.
pub(super) struct Pairs<'a>(pub(super) Vec<(&'a Trials, &'a Trials)>);

impl<'a> Pairs<'a> {
    pub(super) fn new(one: &Group<'a>, other: &Group<'a>) -> Self {
        let others: HashMap<_, _> =
            other.0.iter().map(|&(cell, trials)| (&cell.settings, trials)).collect();
        Self(
            one.0
                .iter()
                .filter_map(|&(cell, trials)| Some((trials, *others.get(&cell.settings)?)))
                .collect(),
        )
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (&Trials, &Trials, usize)> {
        self.0.iter().flat_map(|&(one, other)| {
            let shared =
                one.finished().filter(|&at| matches!(other.endings.get(at), Some(Some(_))));
            shared.map(move |at| (one, other, at))
        })
    }

    /// The pairs in which the two succeeded or failed as given.
    pub(super) fn count(&self, successes: (bool, bool)) -> usize {
        self.each()
            .filter(|&(one, other, at)| (one.succeeded(at), other.succeeded(at)) == successes)
            .count()
    }

    /// The geometric mean of the first one's cost over the other's, where both succeeded at some
    /// cost. Cells share their targets, so the independent unit is the trial's number.
    pub(super) fn ratio(&self, measure: Measure) -> Option<Estimate> {
        let mut by_number = Vec::<(f64, f64)>::new();
        // An approximation may be had for far less than the function, so the two are not compared.
        let alike =
            self.each().filter(|&(one, other, at)| one.is_inexact(at) == other.is_inexact(at));
        for (one, other, at) in alike {
            let costs = one.cost(measure, at).zip(other.cost(measure, at));
            if let Some(log) =
                costs.map(|(one, other)| (one / other).ln()).filter(|log| log.is_finite())
            {
                by_number.resize(by_number.len().max(at + 1), (0.0, 0.0));
                by_number[at] = (by_number[at].0 + log, by_number[at].1 + 1.0);
            }
        }
        let filled = by_number.iter().filter(|(_, count)| *count > 0.0);
        let means: Vec<_> = filled.map(|(sum, count)| sum / count).collect();
        Some(Estimate::mean(&means, LEVEL)?.map(f64::exp))
    }

    /// The same in each cell by itself.
    pub(super) fn ratios(&self, measure: Measure) -> Vec<Estimate> {
        self.0.iter().filter_map(|&pair| Self(vec![pair]).ratio(measure)).collect()
    }
}
