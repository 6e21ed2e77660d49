//! The certificate as a claim that a study can measure.

use boolcore::Point;
use oracles::blackbox::Settings;
use oracles::teaching::from_fn;
use oracles::{Bound, Claim, Result, Rng};
use rand::RngExt;

use crate::infer::certifies_zero;

const VARS: usize = 12;
const EPSILON: f64 = 0.05;
const DELTA: f64 = 0.2;
const NOISE: f64 = 0.05;
const LIES: usize = 2;
/// The answers from which the noise is estimated.
const REPEATS: usize = 200;

/// The claim that a certificate is seldom wrong, under noise and lies together.
pub fn claims() -> Vec<Claim> {
    let statement = format!(
        "The diagram learner's test certifies 0 as wrong on under {EPSILON} of all points. The box \
         has {VARS} inputs and is 1 at just over that share of points. It hides {LIES} of those, \
         and flips {NOISE} of its answers."
    );
    let claim = Claim::rate("infer-certificate", Bound::AtMost(DELTA), is_certified_wrongly);
    vec![claim.source("The certificate of bdd-learner").statement(statement)]
}

/// The hardest case for a certificate: the hypothesis errs on just over ε, and the liar hides the
/// first errors of the sample.
fn is_certified_wrongly(rng: &mut Rng) -> Result<Option<bool>> {
    let points = 1 << VARS;
    let ones = rand::seq::index::sample(rng, points, (EPSILON * points as f64).ceil() as usize);
    let mut is_one = vec![false; points];
    ones.iter().for_each(|place| is_one[place] = true);

    let mut settings = Settings::new(VARS);
    (settings.epsilon, settings.delta) = (EPSILON, DELTA);
    (settings.lie_bound, settings.seed) = (LIES, rng.random());
    let mut hidden = 0;
    let black_box = from_fn(|point: &Point| {
        let value = &mut is_one[point.as_bits().words()[0] as usize];
        if *value && hidden < LIES {
            (*value, hidden) = (false, hidden + 1);
        }
        *value != rng.random_bool(NOISE)
    });
    certifies_zero(&settings, black_box, REPEATS).map(Some)
}
