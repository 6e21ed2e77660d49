//! The operating point: the probability from which a row is positive.

use super::tally::{CurvePoint, Tally};
use crate::error::{Error, Result};
use crate::settings::Goal;

/// A share that misses its goal by less than this does so by rounding.
const ROUNDING: f64 = 1e-9;

/// The threshold that meets a goal on unseen rows. The folds' models differ a little from the one
/// that is kept, so that one must meet the goal on its own rows too.
pub(crate) fn threshold(goal: Goal, fitted: &Tally, unseen: Option<&Tally>) -> Result<f64> {
    let curves = || {
        let unseen = unseen.map(|tally| tally.curve(1)).filter(|curve| !curve.is_empty());
        Ok::<_, Error>([unseen.ok_or(Error::TooFewRows)?, fitted.curve(1)])
    };
    match goal {
        Goal::Threshold(threshold) => Ok(threshold),
        Goal::MinRecall(wanted) => {
            let highest = |curve: Vec<CurvePoint>| {
                curve
                    .iter()
                    .find(|point| point.recall + ROUNDING >= wanted)
                    .map_or(0.0, |point| point.threshold)
            };
            Ok(curves()?.into_iter().map(highest).fold(1.0, f64::min))
        }
        Goal::MinPrecision(wanted) => {
            let curves = curves()?;
            let at = |curve: &[CurvePoint], threshold: f64| {
                curve[..curve.partition_point(|point| point.threshold >= threshold)].last().copied()
            };
            let of_both = |point: &CurvePoint| {
                let [unseen, fitted] =
                    [at(&curves[0], point.threshold)?, at(&curves[1], point.threshold)?];
                Some(CurvePoint {
                    threshold: point.threshold,
                    precision: unseen.precision.min(fitted.precision),
                    recall: unseen.recall,
                })
            };
            let mut points = Vec::from_iter(curves.iter().flatten().filter_map(of_both));
            points.sort_by(|left, right| left.threshold.total_cmp(&right.threshold));
            let lowest = points.iter().find(|point| point.precision + ROUNDING >= wanted);
            lowest.map(|point| point.threshold).ok_or_else(|| {
                let best = points
                    .iter()
                    .rev()
                    .max_by(|left, right| left.precision.total_cmp(&right.precision));
                let (precision, recall) =
                    best.map_or((0.0, 0.0), |best| (best.precision, best.recall));
                // Rounded down, so that asking for it succeeds.
                Error::PrecisionOutOfReach {
                    wanted,
                    precision: (precision * 1e3).floor() / 1e3,
                    recall,
                }
            })
        }
    }
}
