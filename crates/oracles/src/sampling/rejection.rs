//! Exact examples of a target whose diagram is too large.

use boolcore::{Columns, KTerm, Outer, Point};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::SliceRandom;

use super::Distribution;
use super::sampler::Sampler;
use super::weighted::{MAX_NODES, WeightedDiagram};
use crate::{Error, Result, Rng};

/// The most points drawn at once.
pub(super) const BATCH: usize = 4096;
/// The points drawn to see how many are kept.
const PILOT: usize = 1024;
/// Rejection is quick if it keeps this many of them.
const ENOUGH_KEPT: usize = PILOT / 32;
/// Rejection gives up after this many draws in a row outside the class.
const MAX_MISSES: usize = 1 << 20;

/// Draws from a cover of the class, and keeps what is in the class.
///
/// The cover is the whole space, or the target's terms. A point counts only when it comes from the
/// first part that holds it, so overlaps are not favoured (Karp and Luby's method).
pub(super) struct Rejection {
    label: bool,
    /// Each part's place among the target's terms, and the distribution given the part.
    parts: Vec<(usize, Sampler)>,
    masses: WeightedIndex<f64>,
    /// The points kept of a pilot.
    pilot_kept: usize,
}

impl Rejection {
    /// The better of the two covers.
    pub(super) fn best(
        target: &KTerm,
        distribution: &dyn Distribution,
        label: bool,
        rng: &mut Rng,
    ) -> Result<Self> {
        let whole = Self::over(distribution, label, [KTerm::constant(true)].into_iter())?;
        let whole = whole.ok_or_else(|| {
            Error::Invalid(format!("the distribution has over {MAX_NODES} states in all"))
        })?;
        let mut piloted =
            |cover: Self| Self { pilot_kept: cover.batch(target, PILOT, rng).len(), ..cover };
        let whole = piloted(whole);
        if whole.is_quick() || target.outer().eval(vec![false; target.k()]) == label {
            return Ok(whole);
        }
        let alone = |term| KTerm::new(vec![term], Outer::AnyOf).expect("OR takes any k");
        let inside = Self::over(distribution, label, target.terms().iter().cloned().map(alone))?;
        Ok(inside
            .map(piloted)
            .filter(|inside| inside.pilot_kept >= whole.pilot_kept)
            .unwrap_or(whole))
    }

    pub(super) fn is_quick(&self) -> bool {
        self.pilot_kept >= ENOUGH_KEPT
    }

    /// Nothing if the parts are all empty, or too large together.
    fn over(
        distribution: &dyn Distribution,
        label: bool,
        cover: impl ExactSizeIterator<Item = KTerm>,
    ) -> Result<Option<Self>> {
        let max_nodes = MAX_NODES / cover.len().max(1);
        if cover.len() > 1 && distribution.vars() > max_nodes {
            return Ok(None);
        }
        let (mut parts, mut ln_masses) = (Vec::new(), Vec::new());
        for (place, part) in cover.enumerate() {
            let Some(diagram) = WeightedDiagram::new(distribution, [&part], max_nodes)? else {
                return Ok(None);
            };
            if let Some(sampler) = Sampler::new(&diagram, [true]) {
                parts.push((place, sampler));
                ln_masses.push(diagram.ln_chance(|[holds]| holds, |_| true));
            }
        }
        let heaviest = ln_masses.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let masses = WeightedIndex::new(ln_masses.iter().map(|ln_mass| (ln_mass - heaviest).exp()));
        Ok(masses.ok().map(|masses| Self { label, parts, masses, pilot_kept: 0 }))
    }

    /// What is kept of `draws` points, in random order.
    fn batch(&self, target: &KTerm, draws: usize, rng: &mut Rng) -> Vec<Point> {
        let mut shares = vec![0; self.parts.len()];
        (0..draws).for_each(|_| shares[rng.sample(&self.masses)] += 1);
        let mut kept = Vec::new();
        for ((place, sampler), rows) in self.parts.iter().zip(shares).filter(|part| part.1 > 0) {
            let drawn = sampler.columns(rows, rng);
            let values = target.eval_columns(&drawn);
            let mut wanted = if self.label { values } else { !values };
            target.terms()[..*place]
                .iter()
                .for_each(|earlier| wanted &= &!earlier.eval_columns(&drawn));
            if wanted.count_ones() > 0 {
                let points = drawn.to_points().into_iter().zip(wanted.iter());
                kept.extend(points.filter_map(|(point, wanted)| wanted.then_some(point)));
            }
        }
        kept.shuffle(rng);
        kept
    }

    pub(super) fn columns(&self, target: &KTerm, count: usize, rng: &mut Rng) -> Result<Columns> {
        let (mut kept, mut misses) = (Vec::with_capacity(count), 0);
        let mut draws = (2 * count).next_multiple_of(64).min(BATCH);
        while kept.len() < count {
            let batch = self.batch(target, draws, rng);
            misses = if batch.is_empty() { misses + draws } else { 0 };
            if misses >= MAX_MISSES {
                let class = if self.label { "positive" } else { "negative" };
                return Err(Error::Oracle(format!(
                    "the target has too many overlapping terms to condition on, and {misses} \
                     draws in a row gave no {class} example"
                )));
            }
            kept.extend(batch.into_iter().take(count - kept.len()));
            draws = (2 * draws).min(BATCH);
        }
        Ok(Columns::from_points(&kept, kept.first().map_or(0, Point::len)))
    }
}
