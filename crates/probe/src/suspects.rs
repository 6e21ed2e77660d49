//! Which options of one configuration cause its outcome: bisection that tolerates wrong answers.
//!
//! Each option has a chance of being needed. A neighbour flips as many as leaves a chosen chance of
//! keeping them all, and its outcome updates the chances by Bayes' rule, as if independent.

use boolcore::{Bits, Point};
use oracles::Rng;
use rand::RngExt;

/// Numbers of needed options that are entertained, each with its prior chance.
const SIZES: [(f64, f64); 3] = [(2.5, 0.55), (6.0, 0.33), (16.0, 0.12)];
/// No option starts as more than an even bet.
const MAX_PRIOR: f64 = 0.5;
/// An option this likely to be needed is not tested again.
const CERTAIN: f64 = 0.9;
/// A neighbour this sure to keep the cause would tell nothing.
const POINTLESS: f64 = 0.97;

/// The chances under one number of needed options.
struct Belief {
    weight: f64,
    needed: Vec<f64>,
}

pub(crate) struct Suspects(Vec<Belief>);

impl Suspects {
    /// Suspicion is shared equally among the options that are on, those that are off and those
    /// already `mentioned`, so a member of a small group is the likelier cause.
    pub(crate) fn new(point: &Point, mentioned: &Bits) -> Self {
        let group = |var| if mentioned.get(var) { 2 } else { usize::from(point.get(var)) };
        let mut members = [0.0; 3];
        (0..point.len()).for_each(|var| members[group(var)] += 1.0);
        let groups = members.iter().filter(|&&count| count > 0.0).count() as f64;
        let belief = |(size, weight): (f64, f64)| {
            let prior = members.map(|count| (size / groups / (count + 2.0)).min(MAX_PRIOR));
            Belief { weight, needed: (0..point.len()).map(|var| prior[group(var)]).collect() }
        };
        Self(SIZES.map(belief).into())
    }

    /// Takes in a run with these options flipped, whose outcome has the chance `kept` if none of
    /// them is needed and `lost` otherwise. Returns the chance that the outcome had.
    pub(crate) fn observe(&mut self, flipped: &[usize], kept: f64, lost: f64) -> f64 {
        for belief in &mut self.0 {
            let intact: f64 = flipped.iter().map(|&var| 1.0 - belief.needed[var]).product();
            let chance = intact * kept + (1.0 - intact) * lost;
            flipped.iter().for_each(|&var| belief.needed[var] *= lost / chance);
            belief.weight *= chance;
        }
        let chance: f64 = self.0.iter().map(|belief| belief.weight).sum();
        self.0.iter_mut().for_each(|belief| belief.weight /= chance);
        chance
    }

    fn chance_needed(&self, var: usize) -> f64 {
        self.0.iter().map(|belief| belief.weight * belief.needed[var]).sum()
    }

    fn vars(&self) -> std::ops::Range<usize> {
        0..self.0[0].needed.len()
    }

    /// The options that are more likely needed than not.
    pub(crate) fn likely(&self) -> impl Iterator<Item = usize> {
        self.vars().filter(|&var| self.chance_needed(var) > 0.5)
    }

    /// A neighbour of `root` that keeps the cause with a chance of about `keep`, if any would tell
    /// something. `allowed` is asked after each flip.
    pub(crate) fn neighbour(
        &self,
        root: &Point,
        keep: f64,
        allowed: impl Fn(&Point, usize) -> bool,
        rng: &mut Rng,
    ) -> Option<Point> {
        // Half of the options stay, so that the neighbours differ in those that are cleared.
        let mut order: Vec<(f64, usize)> = self.vars().map(|var| (rng.random(), var)).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut point, mut intact) = (root.clone(), 1.0);
        for (place, var) in order {
            let needed = self.chance_needed(var);
            let cleared = needed < 0.1 / root.len() as f64;
            // The first telling flip may overshoot: that is how a likely option is tested alone.
            let affordable = intact * (1.0 - needed) >= keep * 0.85 || intact > POINTLESS;
            if needed > CERTAIN || !affordable || if cleared { place > 0.5 } else { intact < keep }
            {
                continue;
            }
            point.flip(var);
            if allowed(&point, var) {
                intact *= 1.0 - needed;
            } else {
                point.flip(var);
            }
        }
        (intact < POINTLESS).then_some(point)
    }
}
