//! Where values fall on a plot's axis, and where its ticks go.

use super::format::extremes;

/// An axis is logarithmic once its values differ by this factor.
const LOG_RATIO: f64 = 8.0;
const MAX_TICKS: f64 = 6.0;
/// The share of an axis that is left empty at an end, so that markers are whole.
const PADDING: f64 = 0.05;

/// The places of a grid's values, from 0 to 1, and whether the scale is logarithmic. On a log
/// scale, 0 stands one usual step before the least other value.
pub(super) fn grid_places(values: &[f64]) -> (Vec<f64>, bool) {
    let positive = || values.iter().copied().filter(|&value| value > 0.0);
    let log = extremes(positive()).filter(|(least, most)| most / least >= LOG_RATIO);
    let place = |&value: &f64| match log {
        None => value,
        Some(_) if value > 0.0 => value.ln(),
        Some((least, most)) => {
            least.ln() - (most / least).ln() / (positive().count().min(6) - 1) as f64
        }
    };
    let places: Vec<_> = values.iter().map(place).collect();
    let (first, last) = extremes(places.iter().copied()).unwrap_or_default();
    let share = |place: f64| if first < last { (place - first) / (last - first) } else { 0.5 };
    (
        places.into_iter().map(|place| PADDING + (1.0 - 2.0 * PADDING) * share(place)).collect(),
        log.is_some(),
    )
}

/// An axis for measured values, which are never negative.
pub(super) struct Scale {
    pub(super) log: bool,
    /// The ends, as logarithms on a log scale.
    low: f64,
    high: f64,
    pub(super) ticks: Vec<f64>,
}

impl Scale {
    pub(super) fn fitting(least: f64, most: f64) -> Self {
        if least > 0.0 && most / least >= LOG_RATIO {
            Self::logarithmic(least, most)
        } else {
            Self::linear(most)
        }
    }

    /// From 0 to `most`.
    pub(super) fn linear(most: f64) -> Self {
        let most = if most > 0.0 { most } else { 1.0 };
        let decade = 10f64.powf((most / MAX_TICKS).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * decade);
        let step = steps.into_iter().find(|step| most / step <= MAX_TICKS).unwrap_or(most);
        let last = (most / step).ceil() as u32;
        let ticks = (0..=last).map(|tick| f64::from(tick) * step).collect();
        Self { log: false, low: 0.0, high: f64::from(last) * step, ticks }
    }

    fn logarithmic(least: f64, most: f64) -> Self {
        let decades = most.log10() - least.log10();
        let (low, high) = (least.log10() - PADDING * decades, most.log10() + PADDING * decades);
        let stride = (decades / MAX_TICKS).ceil() as i32;
        let multiples: &[f64] = if decades < 2.2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let exponents =
            (low.floor() as i32..=high as i32).filter(|exponent| exponent % stride == 0);
        let ticks =
            exponents.flat_map(|exponent| multiples.iter().map(move |m| m * 10f64.powi(exponent)));
        let ticks = ticks.filter(|tick| (low..=high).contains(&tick.log10())).collect();
        Self { log: true, low, high, ticks }
    }

    /// The place of `value`, from 0 to 1.
    pub(super) fn place(&self, value: f64) -> f64 {
        ((if self.log { value.log10() } else { value }) - self.low) / (self.high - self.low)
    }
}
