//! A choice among a few ways to make a test, which favours those that have lately found errors.

use oracles::Rng;
use rand::RngExt;

use crate::tuning::TUNING;

struct Arm<T> {
    way: T,
    /// Its weight until it has a record.
    prior: f64,
    /// Its record, which fades with each error.
    errors: f64,
    tests: f64,
}

pub(super) struct Bandit<T>(Vec<Arm<T>>);

impl<T: Copy + PartialEq> Bandit<T> {
    /// A choice among ways that begin with these weights.
    pub(super) fn new(ways: impl IntoIterator<Item = (T, f64)>) -> Self {
        Self(
            ways.into_iter()
                .map(|(way, prior)| Arm { way, prior, errors: 0.0, tests: 0.0 })
                .collect(),
        )
    }

    /// A choice among ways that begin alike.
    pub(super) fn even(ways: impl IntoIterator<Item = T>) -> Self {
        Self::new(ways.into_iter().map(|way| (way, 1.0)))
    }

    pub(super) fn choose(&self, rng: &mut Rng) -> T {
        let total = |count: fn(&Arm<T>) -> f64| 1.0 + self.0.iter().map(count).sum::<f64>();
        let mean_rate = total(|arm| arm.errors) / total(|arm| arm.tests);
        let weight = |arm: &Arm<T>| {
            let lift =
                (arm.errors + TUNING.bandit_prior) / (arm.tests * mean_rate + TUNING.bandit_prior);
            arm.prior * lift.powi(TUNING.bandit_greed)
        };
        let mut left = rng.random::<f64>() * self.0.iter().map(weight).sum::<f64>();
        let is_chosen = |arm: &&Arm<T>| {
            left -= weight(arm);
            left < 0.0
        };
        self.0.iter().find(is_chosen).unwrap_or(&self.0[0]).way
    }

    pub(super) fn record(&mut self, way: T, is_error: bool) {
        let fading = if is_error { TUNING.bandit_memory } else { 1.0 };
        for arm in &mut self.0 {
            arm.tests = (arm.tests + f64::from(arm.way == way)) * fading;
            arm.errors = (arm.errors + f64::from(arm.way == way && is_error)) * fading;
        }
    }
}
