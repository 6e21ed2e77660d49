//! A study along one of its axes: what a figure draws.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::analysis::Analysis;
use super::format::axis_names;
use super::group::Group;
use crate::plan::{Cell, distinct};

/// Axes that leave the size of the problem alone. A slice along another axis pools them.
const POOLED: [&str; 4] = ["liar", "counterexamples", "distribution", "outer"];
/// The longest axis is drawn at up to this many settings of the others, and the rest at one.
const MAX_SLICES: usize = 4;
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
    fn plotted_axes(&self) -> Vec<usize> {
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
    fn spread_settings(&self, axis: usize, most: usize) -> Vec<String> {
        let mut all = distinct(self.study.cells.iter().map(|cell| self.held(axis, cell)));
        let dearest = self.dearest().map(|cell| self.held(axis, cell));
        let first = all.iter().position(|held| Some(held) == dearest.as_ref()).unwrap_or(0);
        let first = (first < all.len()).then(|| all.remove(first));
        let steps = all.len().min(most - 1);
        let spread = (0..steps).map(|step| &all[step * (all.len() - 1) / (steps - 1).max(1)]);
        first.into_iter().chain(spread.cloned()).collect()
    }

    /// Of the settings of the other axes with most cells, the last with most exact successes.
    fn fullest_setting(&self, axis: usize) -> Option<String> {
        let mut groups = HashMap::<_, Group>::new();
        for &one in &self.all.0 {
            groups.entry(self.held(axis, one.0)).or_default().0.push(one);
        }
        let settings = distinct(self.study.cells.iter().map(|cell| self.held(axis, cell)));
        settings.into_iter().max_by_key(|setting| {
            let group = &groups[setting];
            (group.0.len(), group.successes() - group.inexact())
        })
    }

    /// A sentence on the size of the problem, for a study that is cut to one slice.
    pub(super) fn setting_in_words(&self, along: usize) -> Option<String> {
        let cell = self.all.0.first()?.0;
        // An axis that stays at 0 is a feature that the study leaves out.
        let is_told = |&axis: &usize| {
            let is_size = !self.is_pooled(axis) && self.study.axes[axis] != "checksum";
            let is_used = cell.settings[axis] != "0" || self.varied.contains(&axis);
            axis != along && is_size && is_used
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

    /// The slices that get a figure, for each axis to plot against.
    pub(super) fn slices(&'a self) -> Vec<Vec<Slice<'a>>> {
        let along = |(rank, axis)| {
            let settings = match rank {
                0 => self.spread_settings(axis, MAX_SLICES),
                _ => Vec::from_iter(self.fullest_setting(axis)),
            };
            settings.iter().map(|held| self.slice(axis, held)).collect()
        };
        self.plotted_axes().into_iter().enumerate().map(along).collect()
    }

    /// The study along `axis`, at one setting of the other axes.
    fn slice(&'a self, axis: usize, held: &str) -> Slice<'a> {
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

impl<'a> Slice<'a> {
    /// The study with only the cells that the slice draws.
    pub(super) fn shown(&self) -> Analysis<'a> {
        let Analysis { study, learners, varied, .. } = self.analysis;
        let cut = |((label, _), groups): (&(String, _), &Vec<Group<'a>>)| {
            (label.clone(), Group(groups.iter().flat_map(|group| group.0.clone()).collect()))
        };
        let learners = Vec::from_iter(learners.iter().zip(&self.groups).map(cut));
        let all = Group(learners.iter().flat_map(|(_, cells)| cells.0.clone()).collect());
        Analysis { study, all, learners, varied: varied.clone() }
    }

    /// The values of the axis, if all are numbers.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        self.x_values.iter().map(|text| text.parse().ok()).collect()
    }
}
