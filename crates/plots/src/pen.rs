//! The colour, marker and stroke of each style.

use crate::plot::Style;

/// Okabe and Ito's colours, without the yellow that vanishes on white.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
/// Paths around the pen: a circle, a square, two triangles and a diamond. They tell series apart
/// in grey too.
const MARKERS: [&str; 5] = [
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0z",
    "m-2.9-2.9h5.8v5.8h-5.8z",
    "m0-3.9l3.7 6.5h-7.4z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 3.9l3.7-6.5h-7.4z",
];
/// Two circles that wind opposite ways, so that only the space between them is filled.
pub(crate) const RING: &str = "m-7.4 0a7.4 7.4 0 1 0 14.8 0a7.4 7.4 0 1 0-14.8 0z\
                               m1.2 0a6.2 6.2 0 1 1 12.4 0a6.2 6.2 0 1 1-12.4 0z";
pub(crate) const CROSS: &str = "m-3.2-3.2l6.4 6.4m0-6.4l-6.4 6.4";
const BOUND_DASHES: [&str; 3] = ["5 3", "2 2", "9 2 2 2"];
const LINE_WIDTH: f64 = 1.6;
const BOUND_WIDTH: f64 = 6.0;

#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) colour: &'static str,
    pub(crate) marker: &'static str,
    pub(crate) dashes: &'static str,
    pub(crate) width: f64,
}

impl Pen {
    /// A ring of no series, for the legend.
    pub(crate) const RING: Self =
        Self { colour: "#1a1a1a", marker: RING, dashes: "none", width: 0.0 };
}

impl From<Style> for Pen {
    fn from(style: Style) -> Self {
        let pick = |choices: &[&'static str], number: usize| choices[number % choices.len()];
        let coloured = |number, marker| Self {
            colour: pick(&COLOURS, number),
            marker,
            dashes: "none",
            width: LINE_WIDTH,
        };
        let grey = |number, width| Self {
            colour: "#a6a6a6",
            marker: "",
            dashes: pick(&BOUND_DASHES, number),
            width,
        };
        match style {
            Style::Band(number) | Style::Whiskers(number) | Style::Points(number) => {
                coloured(number, pick(&MARKERS, number))
            }
            Style::Curve(number) => coloured(number, ""),
            Style::Bound(number) => grey(number, BOUND_WIDTH),
            Style::Guide => grey(0, LINE_WIDTH),
        }
    }
}
