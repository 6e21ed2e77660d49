//! The certificate as a claim that a study can measure.

use boolcore::Point;
use oracles::blackbox::{Settings, infer};
use oracles::teaching::from_fn;
use oracles::{Bound, Claim, Control, Result, Rng, Status};
use rand::RngExt;
use rustc_hash::FxHashMap;

use crate::diagram::DiagramLearner;

const VARS: usize = 12;
const EPSILON: f64 = 0.05;
const DELTA: f64 = 0.2;
const NOISE: f64 = 0.05;
const LIES: usize = 2;

/// The claim that a certificate is seldom wrong, under noise and lies together.
pub fn claims() -> Vec<Claim> {
    let statement = format!(
        "`infer` certifies an error below {EPSILON} wrongly. The box has {VARS} inputs, is 1 at just \
         over that share of points, flips {NOISE} of its answers, and hides {LIES} of those points."
    );
    let claim = Claim::rate("infer-certificate", Bound::AtMost(DELTA), is_certified_wrongly);
    vec![claim.source("The certificate of bdd-learner").statement(statement)]
}

/// The hardest case for a certificate: the learner has no queries to learn with, so its constant
/// hypothesis errs on just over ε, and the liar hides the first errors of the sample.
fn is_certified_wrongly(rng: &mut Rng) -> Result<Option<bool>> {
    let points = Vec::from_iter(Point::all(VARS));
    let count = (EPSILON * points.len() as f64).ceil() as usize;
    let ones = rand::seq::index::sample(rng, points.len(), count);
    let mut is_one = FxHashMap::from_iter(points.iter().map(|point| (point, false)));
    is_one.extend(ones.iter().map(|place| (&points[place], true)));

    let mut settings = Settings::new(VARS);
    (settings.epsilon, settings.delta, settings.lie_bound) = (EPSILON, DELTA, LIES);
    (settings.max_queries, settings.seed) = (300, rng.random());
    let mut hidden = Vec::new();
    let mut black_box = from_fn(|point| {
        if is_one[point] && hidden.len() < LIES && !hidden.contains(point) {
            hidden.push(point.clone());
        }
        (is_one[point] && !hidden.contains(point)) != rng.random_bool(NOISE)
    });
    let found = infer(&DiagramLearner::default(), &settings, &mut black_box, &Control::default())?;
    let is_wrong = |point: &&Point| found.outputs[0].formula.eval(point) != is_one[point];
    Ok(Some(found.status == Status::Certified && points.iter().filter(is_wrong).count() >= count))
}
