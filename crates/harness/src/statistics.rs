//! Quantiles and confidence intervals.

use statrs::function::beta::beta_reg;

/// A figure, and a range around it: a confidence interval or a band of quantiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Estimate {
    /// The median, within the 10% and 90% quantiles, interpolated between order statistics.
    pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        let [low, value, high] = [0.1, 0.5, 0.9].map(|share| {
            let place = share * last as f64;
            let (below, above) = (values[place as usize], values[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        Some(Self { value, low, high })
    }

    /// A rate with its Clopper–Pearson interval, which keeps its level for rare events too.
    pub(crate) fn rate(events: usize, trials: usize, level: f64) -> Option<Self> {
        let tail = (1.0 - level) / 2.0;
        let lower_end = |events: usize| match events {
            0 => 0.0,
            _ => beta_quantile(events as f64, (trials - events + 1) as f64, tail),
        };
        (trials > 0).then(|| Self {
            value: events as f64 / trials as f64,
            low: lower_end(events),
            high: 1.0 - lower_end(trials - events),
        })
    }

    /// A mean with Student's interval, which is unbounded for one value.
    pub(crate) fn mean(values: &[f64], level: f64) -> Option<Self> {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let freedom = values.len().checked_sub(1)? as f64;
        let margin = if freedom == 0.0 {
            f64::INFINITY
        } else {
            let variance = values.iter().map(|x| (x - value).powi(2)).sum::<f64>() / freedom;
            // t² / (freedom + t²) has a beta distribution.
            let share = beta_quantile(0.5, freedom / 2.0, level);
            (freedom * share / (1.0 - share) * variance / count).sqrt()
        };
        Some(Self { value, low: value - margin, high: value + margin })
    }

    pub(crate) fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(increasing);
        Self { value, low, high }
    }
}

/// By bisection, which ends whatever the parameters; statrs's own inverse does not.
fn beta_quantile(a: f64, b: f64, probability: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = (low + high) / 2.0;
        if beta_reg(a, b, middle) < probability { low = middle } else { high = middle }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: Option<Estimate>, expected: [f64; 3]) {
        let Estimate { value, low, high } = found.unwrap();
        for (found, expected) in [value, low, high].into_iter().zip(expected) {
            assert!((found - expected).abs() <= 1e-5 * expected.abs(), "{found}, not {expected}");
        }
    }

    /// The expected values are those of SciPy's `beta.ppf` and `t.interval` and NumPy's `quantile`.
    #[test]
    fn agrees_with_scipy() {
        assert_near(Estimate::rate(0, 20, 0.95), [0.0, 0.0, 0.1684335]);
        assert_near(Estimate::rate(17, 20, 0.95), [0.85, 0.6210732, 0.9679291]);
        assert_near(Estimate::rate(20, 20, 0.95), [1.0, 0.8315665, 1.0]);
        assert_near(Estimate::rate(1, 200, 0.99), [0.005, 2.50624e-05, 0.03655913]);
        assert_near(Estimate::rate(3, 10_000_000, 0.99), [3e-07, 3.378634e-08, 1.097747e-06]);
        assert_near(Estimate::rate(5_000_000, 10_000_000, 0.99), [0.5, 0.4995927, 0.5004073]);
        assert_near(Estimate::mean(&[1.0, 3.0], 0.95), [2.0, -10.706205, 14.706205]);
        assert_near(Estimate::mean(&[1.0, 2.0, 4.0, 8.0, 16.0], 0.99), [6.2, -6.358296, 18.758296]);
        assert_near(Estimate::median([8.0, 1.0, 4.0, 2.0]), [3.0, 1.3, 6.8]);
        assert_eq!(Estimate::rate(0, 0, 0.95), None);
        assert_eq!(Estimate::mean(&[2.0], 0.95).unwrap().high, f64::INFINITY);
    }
}
