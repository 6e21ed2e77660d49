//! One plot, laid out for the SVG template.

use askama::Template;

use super::format::extremes;
use super::scale::{Scale, grid_places};
use crate::statistics::Estimate;

// Sizes in pixels. A plot fits one column of a paper at about its own size.
const WIDTH: f64 = 380.0;
const LEFT: f64 = 74.0;
const AREA_WIDTH: f64 = 292.0;
const AREA_HEIGHT: f64 = 200.0;
const FONT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 16.0;
/// A generous mean, since the reader's font is unknown.
const LETTER_WIDTH: f64 = 6.6;
const LEGEND_SAMPLE_WIDTH: f64 = 43.0;
/// How far apart the learners stand, in all, at one value of a numeric axis.
const MAX_SPREAD: f64 = 12.0;
const MAX_LEGEND_CHARS: usize = 42;
const MAX_TICK_CHARS: usize = 18;

/// Okabe and Ito's colours, without the yellow that vanishes on white.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
/// Paths around the pen: a circle, a square, two triangles and a diamond. They tell learners apart
/// in grey too.
const MARKERS: [&str; 5] = [
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z",
    "m-2.9-2.9h5.8v5.8h-5.8z",
    "m0-3.9l3.7 6.5h-7.4z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 3.9l3.7-6.5h-7.4z",
];
const BOUND_DASHES: [&str; 3] = ["5 3", "2 2", "9 2 2 2"];
const LINE_WIDTH: f64 = 1.6;
/// A bound lies under the learners, and shows on both sides of one that meets it.
const BOUND_WIDTH: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Style {
    colour: &'static str,
    marker: &'static str,
    dashes: &'static str,
    width: f64,
}

impl Style {
    pub(super) fn of_learner(number: usize) -> Self {
        let (colour, marker) = (COLOURS[number % COLOURS.len()], MARKERS[number % MARKERS.len()]);
        Self { colour, marker, dashes: "none", width: LINE_WIDTH }
    }

    pub(super) fn of_bound(number: usize) -> Self {
        let dashes = BOUND_DASHES[number % BOUND_DASHES.len()];
        Self { colour: "#a6a6a6", marker: "", dashes, width: BOUND_WIDTH }
    }

    fn is_bound(self) -> bool {
        self.marker.is_empty()
    }
}

pub(super) struct Point {
    /// Which value of the horizontal axis.
    pub(super) x: usize,
    pub(super) y: Estimate,
    pub(super) hollow: bool,
}

pub(super) struct Series {
    pub(super) label: String,
    pub(super) style: Style,
    pub(super) points: Vec<Point>,
}

pub(super) struct Plot<'a> {
    pub(super) description: String,
    pub(super) x_title: &'a str,
    pub(super) x_values: &'a [&'a str],
    /// The same values, if the horizontal axis is one of numbers.
    pub(super) x_numbers: Option<Vec<f64>>,
    pub(super) y_title: String,
    pub(super) y_label: fn(f64) -> String,
    /// Whether it shows rates with confidence intervals, and not medians with bands.
    pub(super) of_rates: bool,
    pub(super) series: Vec<Series>,
}

#[derive(Template)]
#[template(path = "plot.svg")]
struct Drawing<'a> {
    plot: &'a Plot<'a>,
    height: f64,
    top: f64,
    legend: Vec<LegendEntry>,
    x_title: String,
    y_title: String,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    slanted: bool,
    curves: Vec<Curve>,
}

struct LegendEntry {
    x: f64,
    y: f64,
    label: String,
    style: Style,
}

/// The path data of one series.
struct Curve {
    style: Style,
    line: String,
    band: String,
    whiskers: String,
    full_markers: String,
    hollow_markers: String,
}

impl Plot<'_> {
    /// The plot as an SVG document, or `None` if no learner has a point in it.
    pub(super) fn svg(&self) -> Option<String> {
        self.series.iter().find(|series| !series.style.is_bound() && !series.points.is_empty())?;
        let points = self.series.iter().flat_map(|series| &series.points);
        let (least, most) = extremes(points.flat_map(|point| [point.y.low, point.y.high]))?;
        let scale = if self.of_rates { Scale::linear(1.0) } else { Scale::fitting(least, most) };

        let numbers = &self.x_numbers;
        let slots = self.x_values.len() as f64;
        let in_slots =
            || (0..self.x_values.len()).map(|slot| (slot as f64 + 0.5) / slots).collect();
        let (places, x_log) = numbers.as_deref().map_or_else(|| (in_slots(), false), grid_places);
        let xs: Vec<_> = places.iter().map(|place| place * AREA_WIDTH).collect();
        let label = |at: usize| match numbers {
            Some(numbers) => super::format::number(numbers[at]),
            None => shortened(self.x_values[at], MAX_TICK_CHARS),
        };
        let x_ticks: Vec<_> = (0..xs.len()).map(|at| (xs[at], label(at))).collect();
        let widest = x_ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let slanted = numbers.is_none() && widest > AREA_WIDTH / slots;

        let curve = |at| self.curve(at, &xs, &scale, numbers.is_some());
        // The first learner is drawn over the others, and the bounds under all.
        let mut curves: Vec<_> = (0..self.series.len()).rev().map(curve).collect();
        curves.sort_by_key(|curve| !curve.style.is_bound());
        let y_label =
            if scale.log && most >= 1e6 { super::format::scientific } else { self.y_label };

        let legend = self.legend();
        let top = legend.last().map_or(0.0, |entry| entry.y) + LINE_HEIGHT;
        let below = 2.6 * LINE_HEIGHT + if slanted { 0.6 * widest } else { 0.0 };
        let titled =
            |title: &str, log| if log { format!("{title} (log scale)") } else { title.into() };
        let drawing = Drawing {
            plot: self,
            height: (top + AREA_HEIGHT + below).ceil(),
            top,
            legend,
            x_title: titled(self.x_title, x_log),
            y_title: titled(&self.y_title, scale.log),
            x_ticks: uncrowded(x_ticks, slanted),
            y_ticks: scale
                .ticks
                .iter()
                .map(|&tick| (height_of(&scale, tick), y_label(tick)))
                .collect(),
            slanted,
            curves,
        };
        Some(drawing.to_string())
    }

    fn legend(&self) -> Vec<LegendEntry> {
        const INDENT: f64 = LEFT / 2.0;
        let (mut x, mut y) = (INDENT, LINE_HEIGHT / 2.0 + 2.0);
        let entry = |series: &Series| {
            let label = shortened(&series.label, MAX_LEGEND_CHARS);
            let width = LEGEND_SAMPLE_WIDTH + text_width(&label);
            if x > INDENT && x + width > WIDTH {
                (x, y) = (INDENT, y + LINE_HEIGHT);
            }
            x += width;
            LegendEntry { x: x - width, y, label, style: series.style }
        };
        self.series.iter().filter(|series| !series.points.is_empty()).map(entry).collect()
    }

    /// `ordered` says whether the horizontal axis is one of numbers, so that points may be joined.
    fn curve(&self, number: usize, xs: &[f64], scale: &Scale, ordered: bool) -> Curve {
        let Series { style, points, .. } = &self.series[number];
        let whiskered = !style.is_bound() && (self.of_rates || !ordered || points.len() == 1);
        // Learners stand a little apart, so that equal curves don't hide each other.
        let learners = self.series.iter().filter(|series| !series.style.is_bound()).count() as f64;
        let slot = AREA_WIDTH / xs.len() as f64;
        let room = if ordered { MAX_SPREAD } else { 0.6 * slot };
        let spacing = if style.is_bound() {
            0.0
        } else {
            (room / learners).min(if ordered { 3.0 } else { 9.0 })
        };
        let shift = spacing * (number as f64 - (learners - 1.0) / 2.0);

        let place = |point: &Point| {
            (xs[point.x] + shift, point.y.map(|y| height_of(scale, y)), point.hollow)
        };
        let mut placed: Vec<_> = points.iter().map(place).collect();
        placed.sort_by(|one, other| one.0.total_cmp(&other.0));
        let each = |draw: &dyn Fn(f64, Estimate, bool) -> Option<String>| -> String {
            placed.iter().filter_map(|&(x, y, hollow)| draw(x, y, hollow)).collect()
        };
        let markers = |wanted| {
            each(&|x, y, hollow| {
                (hollow == wanted).then(|| format!("M{x:.1} {:.1}{}", y.value, style.marker))
            })
        };
        let edges = placed.iter().map(|(x, y, _)| (*x, y.low));
        let edges = edges.chain(placed.iter().rev().map(|(x, y, _)| (*x, y.high)));
        let level = |x: f64, y: Estimate, _| {
            style
                .is_bound()
                .then(|| format!("M{:.1} {:.1}h{:.1}", x - 0.4 * slot, y.value, 0.8 * slot))
        };
        Curve {
            style: *style,
            line: if ordered {
                through(placed.iter().map(|(x, y, _)| (*x, y.value)))
            } else {
                each(&level)
            },
            band: if whiskered || style.is_bound() { String::new() } else { through(edges) },
            whiskers: each(&|x, y, _| {
                whiskered.then(|| format!("M{x:.1} {:.1}V{:.1}", y.low, y.high))
            }),
            full_markers: markers(false),
            hollow_markers: markers(true),
        }
    }
}

fn height_of(scale: &Scale, value: f64) -> f64 {
    (1.0 - scale.place(value)) * AREA_HEIGHT
}

fn through(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("L{x:.1} {y:.1}")).collect::<String>().replacen('L', "M", 1)
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

/// Drops the ticks whose labels would touch the one before.
fn uncrowded(mut ticks: Vec<(f64, String)>, slanted: bool) -> Vec<(f64, String)> {
    ticks.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut free_from = f64::NEG_INFINITY;
    ticks.retain(|(x, label)| {
        let half = if slanted { FONT_SIZE } else { text_width(label) } / 2.0 + 2.0;
        let fits = x - half >= free_from;
        if fits {
            free_from = x + half;
        }
        fits
    });
    ticks
}
