//! Which plots a study gets: for each axis that varies, a panel for each cost.

use std::collections::HashMap;

use plots::{Axis, Mark, Plot, Scale, Series, Style};

use super::analysis::Analysis;
use super::document::{Figure, Panel};
use super::format::{axis_names, heading, show, slug, value_of};
use super::group::Group;
use super::key::Signs;
use super::slice::{MAX_LEARNERS, Slice};
use crate::plan::Kind;
use crate::record::Measure;

/// A bound at over this many times every cost would squeeze the learners flat, and is not drawn.
const MAX_BOUND_RATIO: f64 = 100.0;

/// Draws the figures of one report, so that a learner keeps its colour and figures are numbered.
#[derive(Default)]
pub(super) struct Figures {
    /// The number of each exact learner's colour, and of each PAC learner's.
    colours: [HashMap<String, usize>; 2],
    numbered: usize,
}

impl Figures {
    pub(super) fn draw(&mut self, slice: &Slice) -> Option<Figure> {
        let Analysis { study, learners, .. } = slice.analysis;
        // A figure with nothing to show yet keeps its number, so that a later report replaces every
        // plot file of a partial one.
        self.numbered += 1;
        let number = self.numbered;
        let (symbol, x_title) = axis_names(&study.axes[slice.axis]);
        let (x_scale, xs) = slice.scale();
        let context = format!("{}{}", slice.held, slice.pooled);
        let some_failed = slice.groups.iter().flatten().any(|group| group.failures() > 0);
        let mut signs = Signs::of(slice.groups.iter().flatten());
        let measures =
            slice.analysis.costs().iter().copied().chain(some_failed.then_some(Measure::Success));

        let mut panels = Vec::new();
        for measure in measures {
            let (y_scale, style): (_, fn(usize) -> Style) = match measure {
                Measure::Success => (Scale::Between(0.0, 1.0), Style::Whiskers),
                _ => (Scale::Auto, Style::Band),
            };
            let description =
                format!("{}: {} against {symbol}{context}", study.name, heading(measure));
            let y = Axis::new(heading(measure), y_scale).labelled(show(measure));
            let mut plot = Plot::new(&description, Axis::new(x_title, x_scale.clone()), y)
                .dodged()
                .crosses_mean("all failed")
                .rings_mean("not equivalent");
            for ((label, _), groups) in learners.iter().zip(&slice.groups).take(MAX_LEARNERS) {
                let colours = &mut self.colours[usize::from(study.kind == Kind::Pac)];
                let unused = colours.len();
                let colour = *colours.entry(label.clone()).or_insert(unused);
                let marks = xs.iter().zip(groups).filter_map(|(&x, group)| mark(x, group, measure));
                let failed = xs.iter().zip(groups).filter(|(_, group)| group.has_only_failures());
                let crosses = failed.map(|(&x, _)| x).filter(|_| measure != Measure::Success);
                plot = plot.with(Series::new(label, style(colour), marks).crossed(crosses));
            }
            if measure == slice.analysis.costs()[0] {
                for (label, bound) in slice.bounds(&xs, measure) {
                    signs.bounds.push(label);
                    plot = plot.with(bound);
                }
            }
            // A study's name may be in any script, so the file is named for what it shows.
            let file = format!("{} against {}", heading(measure), study.axes[slice.axis]);
            let file = format!("{number:02}-{}.svg", slug(&file, "-"));
            panels.extend(plot.svg().map(|svg| Panel { file, description, svg }));
        }
        panels.first()?;

        let mut caption = format!(
            "Figure {number}. Cost against {symbol}{context}: medians of the trials that \
             succeeded, within their 10% and 90% quantiles."
        );
        if learners.len() > 1 {
            caption += " Learners are set slightly apart sideways.";
        }
        if Some(slice.axis) == slice.analysis.lies_axis() {
            caption += " ℓ is the lies allowed. The lies told may be fewer and differ between \
                        learners: they are in the table of cells.";
        }
        signs.markers().for_each(|meaning| caption += &format!(" {meaning}"));
        if some_failed {
            caption += " Success rates have 95% intervals.";
        }
        if learners.len() > MAX_LEARNERS {
            caption += &format!(" Only the first {MAX_LEARNERS} learners are drawn.");
        }
        Some(Figure { caption, panels, signs })
    }
}

impl Slice<'_> {
    /// The horizontal scale, and the place on it of each of the axis's values.
    fn scale(&self) -> (Scale, Vec<f64>) {
        let names = || {
            self.x_values
                .iter()
                .map(|name| value_of(&self.analysis.study.axes[self.axis], name))
                .collect()
        };
        match self.numbers() {
            Some(numbers) => (Scale::Grid(numbers.clone()), numbers),
            None => (
                Scale::Categories(names()),
                (0..).map(f64::from).take(self.x_values.len()).collect(),
            ),
        }
    }

    /// The theoretical bounds, which are the same for every learner at a value of the axis.
    fn bounds(&self, xs: &[f64], cost: Measure) -> Vec<(String, Series)> {
        let cell_at = |x: usize| self.groups.iter().find_map(|groups| Some(groups[x].0.first()?.0));
        let labels = self.analysis.study.cells.first().into_iter().flat_map(|cell| &cell.bounds);
        let highs = self.groups.iter().flatten().filter_map(|group| Some(group.median(cost)?.high));
        let ceiling = highs.reduce(f64::max).map_or(f64::INFINITY, |high| MAX_BOUND_RATIO * high);
        let series = |(number, (label, _)): (usize, &(String, f64))| {
            let point = |at: usize| Some((xs[at], cell_at(at)?.bounds.get(number)?.1));
            let points = || (0..xs.len()).filter_map(point);
            let marks = points().map(|(x, y)| Mark::new(x, y));
            points()
                .any(|(_, y)| y <= ceiling)
                .then(|| (label.clone(), Series::new(label, Style::Bound(number), marks)))
        };
        labels.enumerate().filter_map(series).collect()
    }
}

fn mark(x: f64, group: &Group, measure: Measure) -> Option<Mark> {
    let (y, is_hollow) = match measure {
        Measure::Success => (group.success_rate()?, false),
        _ => (group.median(measure)?, group.failures() > 0),
    };
    Some(Mark::new(x, y.value).within(y.low, y.high).hollow(is_hollow).ringed(group.inexact() > 0))
}
