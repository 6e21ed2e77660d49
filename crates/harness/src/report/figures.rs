//! Which plots a study gets: for each axis that varies, a panel for each cost.

use std::collections::HashMap;

use super::analysis::{Analysis, Group, heading, show};
use super::document::{Figure, Panel};
use super::format::{axis_names, slug};
use super::plot::{Plot, Point, Series, Style};
use crate::plan::{Cell, Kind, distinct};
use crate::record::Measure;
use crate::statistics::Estimate;

/// Axes that leave the size of the problem alone. A plot against another axis pools them.
const POOLED: [&str; 4] = ["liar", "counterexamples", "distribution", "outer"];
/// The longest axis is drawn at up to this many settings of the others, and the rest at one.
const MAX_SLICES: usize = 4;
/// More curves than this cannot be read.
const MAX_LEARNERS: usize = 12;

/// Draws the figures of one report, so that a learner keeps its colour and figures are numbered.
#[derive(Default)]
pub(super) struct Figures {
    /// For exact learners, and for PAC learners.
    styles: [HashMap<String, Style>; 2],
    numbered: usize,
}

/// The cells that one figure shows.
struct Slice<'a> {
    analysis: &'a Analysis<'a>,
    axis: usize,
    x_values: Vec<&'a str>,
    /// For each learner, its cells at each value of the axis.
    groups: Vec<Vec<Group<'a>>>,
}

impl Figures {
    pub(super) fn of(&mut self, analysis: &Analysis) -> Vec<Figure> {
        let study = analysis.study;
        let is_pooled = |axis: &usize| POOLED.contains(&study.axes[*axis].as_str());
        let mut axes = analysis.varied.clone();
        axes.sort_by_key(|axis| (is_pooled(axis), std::cmp::Reverse(study.values(*axis).len())));
        if axes.is_empty() && !study.axes.is_empty() {
            axes.push(0);
        }
        let mut figures = Vec::new();
        for (rank, &axis) in axes.iter().enumerate() {
            let others = analysis.varied.iter().copied().filter(|&other| other != axis);
            let (pooled, held): (Vec<_>, Vec<_>) = others.partition(is_pooled);
            let setting = |cell: &Cell| analysis.describe(cell, held.iter().copied());
            for chosen in representative(
                study.cells.iter().map(setting),
                if rank == 0 { MAX_SLICES } else { 1 },
            ) {
                let slice = Slice::new(analysis, axis, |cell| setting(cell) == chosen);
                let mut context = if chosen.is_empty() { chosen } else { format!(", at {chosen}") };
                if !pooled.is_empty() {
                    let names: Vec<_> =
                        pooled.iter().map(|&axis| axis_names(&study.axes[axis]).0).collect();
                    context += &format!(", pooled over every {}", names.join(" and "));
                }
                figures.extend(self.figure(&slice, &context));
            }
        }
        figures
    }

    fn figure(&mut self, slice: &Slice, context: &str) -> Option<Figure> {
        let Analysis { study, learners, .. } = slice.analysis;
        // A figure with nothing to show yet keeps its number, so that a later report replaces every
        // plot file of a partial one.
        self.numbered += 1;
        let number = self.numbered;
        let (symbol, x_title) = axis_names(&study.axes[slice.axis]);
        let some_failed =
            slice.groups.iter().flatten().any(|group| group.successes() < group.finished());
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
                y_title: heading(measure),
                y_label: show(measure),
                of_rates: measure == Measure::Success,
                series,
            };
            let file = slug(&study.name, "-") + "-" + &slug(&heading(measure), "-");
            let file = format!("{number:02}-{}.svg", file.trim_start_matches('-'));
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
        if some_failed {
            caption +=
                " A hollow marker says that some trials failed. Success rates have 95% intervals.";
        }
        if learners.len() > MAX_LEARNERS {
            caption += &format!(" Only the first {MAX_LEARNERS} learners are drawn.");
        }
        Some(Figure { caption, panels })
    }
}

impl<'a> Slice<'a> {
    fn new(analysis: &'a Analysis, axis: usize, shown: impl Fn(&Cell) -> bool) -> Self {
        let x_values = analysis.study.values(axis);
        let places: HashMap<_, _> = x_values.iter().copied().zip(0..).collect();
        let by_value = |(_, all): &'a (String, Group)| {
            let mut groups = vec![Group::default(); x_values.len()];
            for &one in all.0.iter().filter(|(cell, _)| shown(cell)) {
                let place: usize = places[one.0.settings[axis].as_str()];
                groups[place].0.push(one);
            }
            groups
        };
        let groups = analysis.learners.iter().take(MAX_LEARNERS).map(by_value).collect();
        Self { analysis, axis, x_values, groups }
    }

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
