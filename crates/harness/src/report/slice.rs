//! A study along one of its axes: what a figure draws.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::analysis::Analysis;
use super::format::axis_names;
use super::group::Group;
use crate::plan::{Cell, distinct};

/// Axes that leave the size of the problem alone. A slice along another axis pools them.
const POOLED: [&str; 4] = ["liar", "counterexamples", "distribution", "outer"];
/// More curves than this cannot be read.
pub(super) const MAX_LEARNERS: usize = 12;

pub(super) struct Slice<'a> {
    pub(super) analysis: &'a Analysis<'a>,
    pub(super) axis: usize,
    pub(super) x_values: Vec<&'a str>,
    /// For each learner, its cells at each value of the axis.
    pub(super) groups: Vec<Vec<Group<'a>>>,
    /// The setting of the other axes, such as `, at ℓ = 4`; empty if none of them varies.
    pub(super) held: String,
    /// Such as `, pooled over every liar`; empty if nothing is pooled.
    pub(super) pooled: String,
}

impl<'a> Analysis<'a> {
    /// The axes to plot against, the longest first.
    pub(super) fn plotted_axes(&self) -> Vec<usize> {
        let mut axes = self.varied.clone();
        axes.sort_by_key(|&axis| (self.is_pooled(axis), Reverse(self.study.values(axis).len())));
        if axes.is_empty() && !self.study.axes.is_empty() {
            axes.push(0);
        }
        axes
    }

    /// The setting at `cell` of the axes that a slice along `axis` holds still.
    fn held(&self, axis: usize, cell: &Cell) -> String {
        let others = self.varied.iter().copied();
        self.describe(cell, others.filter(|&other| other != axis && !self.is_pooled(other)))
    }

    /// Up to `most` settings of the other axes: that of the dearest cell, and others evenly spread.
    pub(super) fn spread_settings(&self, axis: usize, most: usize) -> Vec<String> {
        let mut all = distinct(self.study.cells.iter().map(|cell| self.held(axis, cell)));
        let dearest = self.dearest().map(|cell| self.held(axis, cell));
        let first = all.iter().position(|held| Some(held) == dearest.as_ref()).unwrap_or(0);
        let first = (first < all.len()).then(|| all.remove(first));
        let steps = all.len().min(most - 1);
        let spread = (0..steps).map(|step| &all[step * (all.len() - 1) / (steps - 1).max(1)]);
        first.into_iter().chain(spread.cloned()).collect()
    }

    /// Of the settings of the other axes with most cells, the last.
    pub(super) fn fullest_setting(&self, axis: usize) -> Option<String> {
        let settings = self.study.cells.iter().map(|cell| self.held(axis, cell));
        let mut cells = HashMap::<_, usize>::new();
        settings.clone().for_each(|setting| *cells.entry(setting).or_default() += 1);
        distinct(settings).into_iter().max_by_key(|setting| cells[setting])
    }

    /// A sentence on the size of the problem in the study's first plot.
    pub(super) fn opening_setting(&self) -> Option<String> {
        let (along, cell) = (*self.plotted_axes().first()?, self.dearest()?);
        // An axis at 0 is a feature that the study leaves out.
        let is_told = |&axis: &usize| {
            let is_size = !self.is_pooled(axis) && self.study.axes[axis] != "checksum";
            axis != along && is_size && cell.settings[axis] != "0"
        };
        // A newcomer knows no symbol yet, so each stands after its meaning.
        let in_words = |axis: usize| {
            let setting = self.describe(cell, [axis]);
            match axis_names(&self.study.axes[axis]).1.split_once(", ") {
                Some((meaning, _)) => format!("{meaning} {setting}"),
                None => setting,
            }
        };
        let told = (0..self.study.axes.len()).filter(is_told);
        let setting = Vec::from_iter(told.map(in_words)).join(", ");
        (!setting.is_empty()).then(|| format!("At {setting}."))
    }

    /// The study along `axis`, at one setting of the other axes.
    pub(super) fn slice(&'a self, axis: usize, held: &str) -> Slice<'a> {
        let pooled = self.varied.iter().filter(|&&other| other != axis && self.is_pooled(other));
        let pooled: Vec<_> = pooled.map(|&at| axis_names(&self.study.axes[at]).0).collect();
        let clause = |opening: &str, text: &str| match text {
            "" => String::new(),
            _ => format!(", {opening} {text}"),
        };
        let x_values = self.study.values(axis);
        let places: HashMap<_, usize> = x_values.iter().copied().zip(0..).collect();
        let by_value = |(_, all): &(String, Group<'a>)| {
            let mut groups = vec![Group::default(); x_values.len()];
            for &one in all.0.iter().filter(|(cell, _)| self.held(axis, cell) == held) {
                groups[places[one.0.settings[axis].as_str()]].0.push(one);
            }
            groups
        };
        Slice {
            analysis: self,
            axis,
            groups: self.learners.iter().take(MAX_LEARNERS).map(by_value).collect(),
            x_values,
            held: clause("at", held),
            pooled: clause("pooled over every", &pooled.join(" and ")),
        }
    }

    fn is_pooled(&self, axis: usize) -> bool {
        POOLED.contains(&self.study.axes[axis].as_str())
    }
}

impl Slice<'_> {
    /// The values of the axis, if all are numbers.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        self.x_values.iter().map(|text| text.parse().ok()).collect()
    }
}
