//! Which plots a study gets: for each axis that varies, a panel for each cost.

use std::collections::HashMap;

use super::analysis::{Analysis, Group, heading, show};
use super::document::{Figure, Panel};
use super::format::{axis_names, slug};
use super::plot::{Plot, Point, Series, Style};
use super::slice::{MAX_LEARNERS, Slice};
use crate::plan::Kind;
use crate::record::Measure;
use crate::statistics::Estimate;

/// The longest axis is drawn at up to this many settings of the others, and the rest at one.
const MAX_SLICES: usize = 4;

/// Draws the figures of one report, so that a learner keeps its colour and figures are numbered.
#[derive(Default)]
pub(super) struct Figures {
    /// For exact learners, and for PAC learners.
    styles: [HashMap<String, Style>; 2],
    numbered: usize,
}

impl Figures {
    pub(super) fn of(&mut self, analysis: &Analysis) -> Vec<Figure> {
        let mut figures = Vec::new();
        for (rank, axis) in analysis.plotted_axes().into_iter().enumerate() {
            let slices = analysis.slices(axis, if rank == 0 { MAX_SLICES } else { 1 });
            figures.extend(slices.iter().filter_map(|slice| self.figure(slice)));
        }
        figures
    }

    fn figure(&mut self, slice: &Slice) -> Option<Figure> {
        let Analysis { study, learners, .. } = slice.analysis;
        // A figure with nothing to show yet keeps its number, so that a later report replaces every
        // plot file of a partial one.
        self.numbered += 1;
        let number = self.numbered;
        let (symbol, x_title) = axis_names(&study.axes[slice.axis]);
        let context = format!("{}{}", slice.held, slice.pooled);
        let failing =
            || slice.groups.iter().flatten().filter(|group| group.successes() < group.finished());
        let some_failed = failing().next().is_some();
        let measures =
            slice.analysis.costs().iter().copied().chain(some_failed.then_some(Measure::Success));

        let mut panels = Vec::new();
        for measure in measures {
            let mut series = Vec::new();
            for ((label, _), groups) in learners.iter().zip(&slice.groups).take(MAX_LEARNERS) {
                let styles = &mut self.styles[usize::from(study.kind == Kind::Pac)];
                let unused = Style::of_learner(styles.len());
                let style = *styles.entry(label.clone()).or_insert(unused);
                series.push(Series {
                    label: label.clone(),
                    style,
                    points: points(groups, measure),
                });
            }
            if measure == slice.analysis.costs()[0] {
                series.extend(slice.bounds());
            }
            let plot = Plot {
                description: format!(
                    "{}: {} against {symbol}{context}",
                    study.name,
                    heading(measure)
                ),
                x_title,
                x_values: &slice.x_values,
                x_numbers: slice.numbers(),
                y_title: heading(measure),
                y_label: show(measure),
                of_rates: measure == Measure::Success,
                series,
            };
            // A study's name may be in any script, so the file is named for what it shows.
            let file = format!("{} against {}", heading(measure), study.axes[slice.axis]);
            let file = format!("{number:02}-{}.svg", slug(&file, "-"));
            panels.extend(plot.svg().map(|svg| Panel { file, description: plot.description, svg }));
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
        if failing().any(|group| group.successes() > 0) {
            caption += " A hollow marker says that some trials failed.";
        }
        if failing().any(|group| group.successes() == 0) {
            caption += " Where every trial failed, no cost is drawn.";
        }
        if some_failed {
            caption += " Success rates have 95% intervals.";
        }
        if learners.len() > MAX_LEARNERS {
            caption += &format!(" Only the first {MAX_LEARNERS} learners are drawn.");
        }
        Some(Figure { caption, panels })
    }
}

impl Slice<'_> {
    /// The theoretical bounds, which are the same for every learner at a value of the axis.
    fn bounds(&self) -> Vec<Series> {
        let cell_at = |x: usize| self.groups.iter().find_map(|groups| Some(groups[x].0.first()?.0));
        let labels = self.analysis.study.cells.first().into_iter().flat_map(|cell| &cell.bounds);
        let series = |(number, (label, _)): (usize, &(String, f64))| {
            let point = |x| {
                let bound = cell_at(x)?.bounds.get(number)?.1;
                bound.is_finite().then_some(Point { x, y: Estimate::exactly(bound), hollow: false })
            };
            let points = (0..self.x_values.len()).filter_map(point).collect();
            Series { label: label.clone(), style: Style::of_bound(number), points }
        };
        labels.enumerate().map(series).collect()
    }
}

fn points(groups: &[Group], measure: Measure) -> Vec<Point> {
    let point = |(x, group): (usize, &Group)| {
        Some(match measure {
            Measure::Success => Point { x, y: group.success_rate()?, hollow: false },
            _ => {
                Point { x, y: group.median(measure)?, hollow: group.successes() < group.finished() }
            }
        })
    };
    groups.iter().enumerate().filter_map(point).collect()
}
