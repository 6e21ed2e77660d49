//! A study along one of its axes: what a figure draws and a finding describes.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::analysis::{Analysis, Group};
use super::format::axis_names;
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

    /// The study along `axis`, at up to `most` settings of the other axes.
    pub(super) fn slices(&'a self, axis: usize, most: usize) -> Vec<Slice<'a>> {
        let others = self.varied.iter().copied().filter(|&other| other != axis);
        let (pooled, held): (Vec<_>, Vec<_>) = others.partition(|&other| self.is_pooled(other));
        let pooled: Vec<_> = pooled.iter().map(|&at| axis_names(&self.study.axes[at]).0).collect();
        let setting = |cell: &Cell| self.describe(cell, held.iter().copied());
        let clause = |opening: &str, text: &str| match text {
            "" => String::new(),
            _ => format!(", {opening} {text}"),
        };
        let x_values = self.study.values(axis);
        let places: HashMap<_, usize> = x_values.iter().copied().zip(0..).collect();
        let slice = |chosen: String| {
            let by_value = |(_, all): &(String, Group<'a>)| {
                let mut groups = vec![Group::default(); x_values.len()];
                for &one in all.0.iter().filter(|(cell, _)| setting(cell) == chosen) {
                    groups[places[one.0.settings[axis].as_str()]].0.push(one);
                }
                groups
            };
            Slice {
                analysis: self,
                axis,
                x_values: x_values.clone(),
                groups: self.learners.iter().take(MAX_LEARNERS).map(by_value).collect(),
                held: clause("at", &chosen),
                pooled: clause("pooled over every", &pooled.join(" and ")),
            }
        };
        representative(self.study.cells.iter().map(setting), most).into_iter().map(slice).collect()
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

/// Up to `most` of the settings, evenly spread; or, for one, the last of those with most cells.
fn representative(settings: impl Iterator<Item = String> + Clone, most: usize) -> Vec<String> {
    let mut all = distinct(settings.clone());
    if most == 1 {
        let mut cells = HashMap::<_, usize>::new();
        settings.for_each(|setting| *cells.entry(setting).or_default() += 1);
        all = all.into_iter().max_by_key(|setting| cells[setting]).into_iter().collect();
    }
    if all.len() <= most {
        return all;
    }
    (0..most).map(|step| all[step * (all.len() - 1) / (most - 1)].clone()).collect()
}
