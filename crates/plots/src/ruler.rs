//! Where values fall on a plot's axis, and where its ticks go.

use crate::format;
use crate::plot::{Axis, Scale};

/// An axis is logarithmic once its values differ by this factor.
const LOG_RATIO: f64 = 8.0;
const MAX_TICKS: f64 = 6.0;
/// The share of an axis that is left empty at an end, so that markers are whole.
const PADDING: f64 = 0.05;

/// Values are held within this size, so that their differences are finite.
const LARGEST: f64 = 1e300;

/// An axis, fitted to its values.
pub(crate) struct Ruler {
    /// The ends, as logarithms on a log scale.
    low: f64,
    high: f64,
    /// On a log scale, the logarithm that stands for 0 and below.
    log_of_zero: Option<f64>,
    /// Whether the ends leave room for half a marker.
    is_padded: bool,
    /// The value and the label of each tick.
    pub(crate) ticks: Vec<(f64, String)>,
}

impl Ruler {
    pub(crate) fn new(axis: &Axis, values: &[f64]) -> Self {
        let (least, most) = extremes(values.iter().copied()).unwrap_or_default();
        match &axis.scale {
            Scale::Auto if least > 0.0 && most / least >= LOG_RATIO => {
                Self::logarithmic(axis, least, most)
            }
            Scale::Auto | Scale::Linear => Self::linear(axis, least.min(0.0), most.max(0.0)),
            Scale::Between(low, high) => Self::linear(axis, *low, *high),
            Scale::Grid(values) => Self::grid(axis, values),
            Scale::Categories(names) => Self {
                low: -0.5,
                high: names.len() as f64 - 0.5,
                log_of_zero: None,
                is_padded: false,
                ticks: (0..).map(f64::from).zip(names.iter().cloned()).collect(),
            },
        }
    }

    fn linear(axis: &Axis, least: f64, most: f64) -> Self {
        let span = if most > least { (most - least).max(1.0 / LARGEST) } else { 1.0 };
        let decade = 10f64.powf((span / MAX_TICKS).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * decade);
        let step = steps.into_iter().find(|step| span / step <= MAX_TICKS).unwrap_or(span);
        let (first, last) = ((least / step).floor(), ((least + span) / step).ceil());
        let ticks = (0..=(last - first) as u32).map(|tick| (first + f64::from(tick)) * step);
        let ticks = labelled(ticks, axis.label);
        Self { low: first * step, high: last * step, log_of_zero: None, is_padded: false, ticks }
    }

    fn logarithmic(axis: &Axis, least: f64, most: f64) -> Self {
        let decades = most.log10() - least.log10();
        let stride = (decades / MAX_TICKS).ceil() as i32;
        let multiples: &[f64] = if decades < 2.2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let high = most.log10() + PADDING * decades;
        let exponents = least.log10().floor() as i32 - stride..=high as i32;
        let exponents = exponents.filter(|exponent| exponent % stride == 0);
        let ticks =
            exponents.flat_map(|exponent| multiples.iter().map(move |m| m * 10f64.powi(exponent)));
        // The axis starts at a tick, so that the lowest line can be read off it too.
        let first = ticks.clone().filter(|&tick| tick <= least).fold(f64::MIN_POSITIVE, f64::max);
        let low = first.log10().min(least.log10() - PADDING * decades);
        let ticks = ticks.filter(|&tick| tick >= first && tick.log10() <= high);
        let ticks = labelled(ticks, if most >= 1e6 { format::scientific } else { axis.label });
        Self { low, high, log_of_zero: Some(low), is_padded: false, ticks }
    }

    /// On a log scale, 0 stands one usual step before the least other value.
    fn grid(axis: &Axis, values: &[f64]) -> Self {
        let steps = values.iter().filter(|&&value| value > 0.0).count().clamp(2, 6) - 1;
        let wide = positive_extremes(values).filter(|(least, most)| most / least >= LOG_RATIO);
        let log_of_zero =
            wide.map(|(least, most)| least.log10() - (most / least).log10() / steps as f64);
        let (low, high) =
            extremes(values.iter().map(|&value| along(value, log_of_zero))).unwrap_or_default();
        let ticks = labelled(values.iter().copied(), axis.label);
        Self { low, high, log_of_zero, is_padded: true, ticks }
    }

    pub(crate) fn is_log(&self) -> bool {
        self.log_of_zero.is_some()
    }

    /// The place of the break between 0 and the next tick, on a log scale that has a tick at 0.
    pub(crate) fn gap(&self) -> Option<f64> {
        let ticks = Vec::from_iter(self.ticks.iter().map(|&(value, _)| value));
        let (least, _) =
            positive_extremes(&ticks).filter(|_| self.is_log() && ticks.contains(&0.0))?;
        Some((self.place(0.0) + self.place(least)) / 2.0)
    }

    /// The place of `value`, from 0 to 1.
    pub(crate) fn place(&self, value: f64) -> f64 {
        let share = (along(value, self.log_of_zero) - self.low) / (self.high - self.low);
        let share = if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) };
        if self.is_padded { PADDING + (1.0 - 2.0 * PADDING) * share } else { share }
    }
}

fn along(value: f64, log_of_zero: Option<f64>) -> f64 {
    log_of_zero.map_or(value, |zero| if value > 0.0 { value.log10() } else { zero })
}

fn labelled(ticks: impl Iterator<Item = f64>, label: fn(f64) -> String) -> Vec<(f64, String)> {
    ticks.map(|tick| (tick, label(tick))).collect()
}

fn positive_extremes(values: &[f64]) -> Option<(f64, f64)> {
    extremes(values.iter().copied().filter(|&value| value > 0.0))
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite =
        values.filter(|value| value.is_finite()).map(|value| value.clamp(-LARGEST, LARGEST));
    let (least, most) =
        finite.fold((f64::MAX, f64::MIN), |(a, b), value| (a.min(value), b.max(value)));
    (least <= most).then_some((least, most))
}
