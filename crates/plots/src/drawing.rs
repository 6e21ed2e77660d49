//! One plot, laid out for the SVG template.

use askama::Template;

use crate::pen::{CROSS, Pen, RING};
use crate::plot::{Axis, Mark, Plot, Scale, Series, Style};
use crate::ruler::Ruler;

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
/// How far apart dodged series stand, in all, at one value of a numeric axis.
const MAX_SPREAD: f64 = 12.0;
/// The row of crosses lies above the scale, so that none is read as a value.
const CROSS_Y: f64 = -14.0;
const MAX_LEGEND_CHARS: usize = 42;
const MAX_TICK_CHARS: usize = 18;

#[derive(Template)]
#[template(path = "plot.svg")]
struct Drawing {
    description: String,
    height: f64,
    top: f64,
    legend: Vec<LegendEntry>,
    x_title: String,
    y_title: String,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    /// Where the horizontal axis is broken.
    gap: Option<f64>,
    slanted: bool,
    /// The label of the row of crosses, if there is one.
    cross_label: Option<String>,
    curves: Vec<Curve>,
}

struct LegendEntry {
    x: f64,
    y: f64,
    label: String,
    pen: Pen,
}

/// The path data of one series.
struct Curve {
    pen: Pen,
    line: String,
    band: String,
    whiskers: String,
    full_markers: String,
    hollow_markers: String,
    rings: String,
    crosses: String,
}

impl Plot {
    /// The plot as an SVG document, or `None` if it has nothing but references to show.
    pub fn svg(&self) -> Option<String> {
        self.series.iter().find(|series| !series.style.is_reference() && !series.is_empty())?;
        let marks = || self.series.iter().flat_map(|series| &series.marks);
        let crosses = || self.series.iter().flat_map(|series| series.crosses.iter().copied());
        let across =
            Ruler::new(&self.x, &Vec::from_iter(marks().map(|mark| mark.x).chain(crosses())));
        let heights = Vec::from_iter(marks().flat_map(|mark| [mark.low, mark.y, mark.high]));
        let up = Ruler::new(&self.y, &heights);
        let ticks = |ruler: &Ruler, position: fn(&Ruler, f64) -> f64| {
            let placed = |(value, label): &(f64, String)| {
                (position(ruler, *value), shortened(label, MAX_TICK_CHARS))
            };
            Vec::from_iter(ruler.ticks.iter().map(placed))
        };
        let x_ticks = ticks(&across, left_of);
        let widest = x_ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let slanted = self.slot_width().is_some_and(|slot| widest > slot);

        // The first series is drawn over the others, and the references under all.
        let mut order = Vec::from_iter((0..self.series.len()).rev());
        order.sort_by_key(|&number| !self.series[number].style.is_reference());

        let legend = self.legend();
        let cross_label = crosses().next().map(|_| shortened(&self.cross_label, MAX_TICK_CHARS));
        let cross_row = if cross_label.is_some() { LINE_HEIGHT } else { 0.0 };
        let top = legend.last().map_or(0.0, |entry| entry.y) + LINE_HEIGHT + cross_row;
        let below = 2.6 * LINE_HEIGHT + if slanted { 0.6 * widest } else { 0.0 };
        let title = |axis: &Axis, ruler: &Ruler| {
            xml_safe(&axis.title) + if ruler.is_log() { " (log scale)" } else { "" }
        };
        let drawing = Drawing {
            description: xml_safe(&self.description),
            height: (top + AREA_HEIGHT + below).ceil(),
            top,
            legend,
            x_title: title(&self.x, &across),
            y_title: title(&self.y, &up),
            x_ticks: uncrowded(x_ticks, slanted),
            y_ticks: if heights.is_empty() { Vec::new() } else { ticks(&up, top_of) },
            gap: across.gap().map(|place| place * AREA_WIDTH),
            slanted,
            cross_label,
            curves: order.into_iter().map(|number| self.curve(number, &across, &up)).collect(),
        };
        Some(drawing.to_string())
    }

    /// The width of each category, if the horizontal axis is one of names.
    fn slot_width(&self) -> Option<f64> {
        let Scale::Categories(names) = &self.x.scale else { return None };
        Some(AREA_WIDTH / names.len().max(1) as f64)
    }

    fn legend(&self) -> Vec<LegendEntry> {
        const INDENT: f64 = LEFT / 2.0;
        let (mut x, mut y) = (INDENT, LINE_HEIGHT / 2.0 + 2.0);
        let entry = |(label, pen): (&String, Pen)| {
            let label = shortened(label, MAX_LEGEND_CHARS);
            let width = LEGEND_SAMPLE_WIDTH + text_width(&label);
            if x > INDENT && x + width > WIDTH {
                (x, y) = (INDENT, y + LINE_HEIGHT);
            }
            x += width;
            LegendEntry { x: x - width, y, label, pen }
        };
        let drawn = self.series.iter().filter(|series| !series.is_empty());
        let has_rings = drawn.clone().flat_map(|series| &series.marks).any(|mark| mark.is_ringed);
        drawn
            .map(|series| (&series.label, series.style.into()))
            .chain(has_rings.then_some((&self.ring_label, Pen::RING)))
            .filter(|(label, _)| !label.is_empty())
            .map(entry)
            .collect()
    }

    /// How far a series is moved sideways.
    fn shift(&self, number: usize) -> f64 {
        if !self.is_dodged || self.series[number].style.is_reference() {
            return 0.0;
        }
        let count = |series: &[Series]| {
            series.iter().filter(|series| !series.style.is_reference()).count() as f64
        };
        let (place, all) = (count(&self.series[..number]), count(&self.series));
        let (room, most) = self.slot_width().map_or((MAX_SPREAD, 3.0), |slot| (0.6 * slot, 9.0));
        (room / all).min(most) * (place - (all - 1.0) / 2.0)
    }

    fn curve(&self, number: usize, across: &Ruler, up: &Ruler) -> Curve {
        let (Series { style, marks, crosses, .. }, shift) =
            (&self.series[number], self.shift(number));
        let place = |mark: &Mark| {
            let [y, low, high] = [mark.y, mark.low, mark.high].map(|y| top_of(up, y));
            Mark { x: left_of(across, mark.x) + shift, y, low, high, ..*mark }
        };
        let mut placed = Vec::from_iter(marks.iter().map(place));
        placed.sort_by(|one, other| one.x.total_cmp(&other.x));

        let (pen, slot) = (Pen::from(*style), self.slot_width());
        let has_band =
            matches!(style, Style::Band(_) | Style::Curve(_)) && slot.is_none() && marks.len() != 1;
        let has_whiskers = !has_band && !style.is_reference();
        let each = |is_drawn: &dyn Fn(&Mark) -> bool, draw: &dyn Fn(&Mark) -> String| {
            placed.iter().filter(|mark| is_drawn(mark)).map(draw).collect::<String>()
        };
        let markers = |hollow| {
            each(&|mark| mark.is_hollow == hollow, &|Mark { x, y, .. }| {
                format!("M{x:.1} {y:.1}{}", pen.marker)
            })
        };
        let edges = placed.iter().map(|mark| (mark.x, mark.low));
        let edges = edges.chain(placed.iter().rev().map(|mark| (mark.x, mark.high)));
        // Crosses all have one height, so they need more room sideways than markers do.
        let cross_shift = if slot.is_none() { 2.0 * shift } else { shift };
        let cross = |&x: &f64| format!("M{:.1} {CROSS_Y}{CROSS}", left_of(across, x) + cross_shift);
        Curve {
            pen,
            line: match slot {
                None if matches!(style, Style::Points(_)) => String::new(),
                None => through(placed.iter().map(|mark| (mark.x, mark.y))),
                Some(slot) => each(&|_| style.is_reference(), &|Mark { x, y, .. }| {
                    format!("M{:.1} {y:.1}h{:.1}", x - 0.4 * slot, 0.8 * slot)
                }),
            },
            band: if has_band { through(edges) } else { String::new() },
            whiskers: each(&|_| has_whiskers, &|Mark { x, low, high, .. }| {
                format!("M{x:.1} {low:.1}V{high:.1}")
            }),
            full_markers: markers(false),
            hollow_markers: markers(true),
            rings: each(&|mark| mark.is_ringed, &|Mark { x, y, .. }| {
                format!("M{x:.1} {y:.1}{RING}")
            }),
            crosses: crosses.iter().map(cross).collect(),
        }
    }
}

fn left_of(ruler: &Ruler, value: f64) -> f64 {
    ruler.place(value) * AREA_WIDTH
}

fn top_of(ruler: &Ruler, value: f64) -> f64 {
    (1.0 - ruler.place(value)) * AREA_HEIGHT
}

fn through(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("L{x:.1} {y:.1}")).collect::<String>().replacen('L', "M", 1)
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

/// XML has no way to write most control characters.
fn xml_safe(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn shortened(text: &str, most: usize) -> String {
    let text = xml_safe(text);
    if text.chars().count() <= most {
        text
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
