//! What a plot shows.

use crate::format;

/// Some series on two axes.
#[derive(Clone, Debug)]
pub struct Plot {
    pub(crate) description: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) series: Vec<Series>,
    pub(crate) is_dodged: bool,
    pub(crate) cross_label: String,
    pub(crate) ring_label: String,
}

impl Plot {
    /// An empty plot. Its description is for screen readers and tooltips.
    pub fn new(description: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self {
            description: description.into(),
            x,
            y,
            series: Vec::new(),
            is_dodged: false,
            cross_label: String::new(),
            ring_label: String::new(),
        }
    }

    /// The same plot with one more series, which lies under the earlier ones.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The same plot with its series set slightly apart sideways, so that equal ones all show.
    pub fn dodged(self) -> Self {
        Self { is_dodged: true, ..self }
    }

    /// The same plot with a label beside its row of [crosses](Series::crossed), if it has one.
    pub fn crosses_mean(self, label: impl Into<String>) -> Self {
        Self { cross_label: label.into(), ..self }
    }

    /// The same plot with an entry in the legend for its [rings](Mark::ringed), if it has any.
    pub fn rings_mean(self, label: impl Into<String>) -> Self {
        Self { ring_label: label.into(), ..self }
    }
}

/// A title, a scale, and the way that ticks are labelled.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) title: String,
    pub(crate) scale: Scale,
    pub(crate) label: fn(f64) -> String,
}

impl Axis {
    /// An axis whose ticks are plain [numbers](format::number).
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        Self { title: title.into(), scale, label: format::number }
    }

    /// The same axis with other labels for its ticks.
    pub fn labelled(self, label: fn(f64) -> String) -> Self {
        Self { label, ..self }
    }
}

/// How values are placed along an axis. One beyond its ends is drawn at the end.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Logarithmic if the values are positive and far apart, and otherwise linear.
    Auto,
    /// Linear, over the values and 0.
    Linear,
    /// Linear, over this range.
    Between(f64, f64),
    /// A tick at each of these values, on a logarithmic scale if they are far apart.
    Grid(Vec<f64>),
    /// The values 0, 1, 2... stand for these names, and marks are not joined.
    Categories(Vec<String>),
}

/// One point, with an interval for its height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) is_hollow: bool,
    pub(crate) is_ringed: bool,
}

impl Mark {
    /// A point with no interval. One that is not finite is left out.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y, is_hollow: false, is_ringed: false }
    }

    /// The same point with an interval.
    pub fn within(self, low: f64, high: f64) -> Self {
        Self { low, high, ..self }
    }

    /// The same point, with a hollow marker if `is_hollow`.
    pub fn hollow(self, is_hollow: bool) -> Self {
        Self { is_hollow, ..self }
    }

    /// The same point, with a ring around its marker if `is_ringed`.
    pub fn ringed(self, is_ringed: bool) -> Self {
        Self { is_ringed, ..self }
    }
}

/// How a series is drawn. A number picks the colour and marker, or the dashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Markers on a line, in a band of their intervals.
    Band(usize),
    /// Markers on a line, with a whisker for each interval.
    Whiskers(usize),
    /// A line in its band, without markers, for many points.
    Curve(usize),
    /// Markers and their whiskers, without a line.
    Points(usize),
    /// A broad grey line, which shows on both sides of a series that meets it.
    Bound(usize),
    /// A thin grey line, such as a diagonal.
    Guide,
}

impl Style {
    pub(crate) fn is_reference(self) -> bool {
        matches!(self, Self::Bound(_) | Self::Guide)
    }
}

/// Marks that belong together. They are joined from left to right.
#[derive(Clone, Debug)]
pub struct Series {
    pub(crate) label: String,
    pub(crate) style: Style,
    pub(crate) marks: Vec<Mark>,
    pub(crate) crosses: Vec<f64>,
}

impl Series {
    /// A series, which the legend lists unless its label is empty.
    pub fn new(
        label: impl Into<String>,
        style: Style,
        marks: impl IntoIterator<Item = Mark>,
    ) -> Self {
        let marks = marks.into_iter().filter(|mark| mark.x.is_finite() && mark.y.is_finite());
        Self { label: label.into(), style, marks: marks.collect(), crosses: Vec::new() }
    }

    /// The same series with a cross above the plot at each of `xs`, where it has no height to show.
    pub fn crossed(self, xs: impl IntoIterator<Item = f64>) -> Self {
        Self { crosses: xs.into_iter().filter(|x| x.is_finite()).collect(), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.crosses.is_empty()
    }
}
