//! More rows for a small table.
//!
//! Which cut is best on a few hundred rows is largely luck. A rule that imitates an ensemble, on
//! many rows like the real ones, errs less on new rows than one fitted to the labels alone.

use oracles::Rng;
use rand::RngExt;

use super::forest;
use super::grid::{Grid, Mass};
use super::logistic::{Logistic, sigmoid};

/// A table is filled up to this many rows...
const FILLED_ROWS: usize = 6000;
/// ...unless that takes more than this many for each real one.
const MAX_COPIES: usize = 24;
/// A row is blended with the nearest of this many random rows.
const CANDIDATE_NEIGHBOURS: usize = 16;
/// The model's share in the label of a blend. The forest has the rest.
const MODEL_SHARE: f64 = 0.3;

/// The real rows, then blends of each with its neighbours, labelled by `model` and a forest.
/// Together they weigh as much as the real rows did. A large table needs none.
pub(super) fn smoothed(
    real: &Grid,
    weights: Mass,
    model: &Logistic,
    rng: &mut Rng,
) -> Option<Grid> {
    let copies = FILLED_ROWS.div_ceil(real.rows()).min(MAX_COPIES);
    if copies == 1 {
        return None;
    }
    let mut grid = real.with_bins(blends(real, copies, rng));
    let chances = forest::chances(real, weights, &grid, rng);
    let mut margins = vec![model.weights[0]; grid.rows()];
    for (term, weight) in model.terms.iter().zip(&model.weights[1..]) {
        grid.cover(term).iter_ones().for_each(|row| margins[row] += weight);
    }
    for (row, mass) in grid.masses.iter_mut().enumerate() {
        *mass = real.masses[row % real.rows()].map(|mass| mass / copies as f64);
        if row >= real.rows() {
            let chance = MODEL_SHARE * sigmoid(margins[row]) + (1.0 - MODEL_SHARE) * chances[row];
            *mass = [1.0 - chance, chance].map(|share| share * (mass[0] + mass[1]));
        }
    }
    Some(grid)
}

/// The bins of the real rows, and of further copies that take half their fields from a neighbour.
fn blends(real: &Grid, copies: usize, rng: &mut Rng) -> Vec<u8> {
    // Over thresholds, the Hamming distance is the difference in rank.
    let points = real.columns.to_points();
    let mut bins = Vec::from_iter((0..real.rows()).flat_map(|row| real.bins(row)).copied());
    for row in (1..copies).flat_map(|_| 0..real.rows()) {
        let others = (0..CANDIDATE_NEIGHBOURS).map(|_| rng.random_range(0..real.rows()));
        let distance = |&other: &usize| points[row].distance(&points[other]);
        let neighbour = others.filter(|&other| other != row).min_by_key(distance).unwrap_or(row);
        let choices = real.bins(row).iter().zip(real.bins(neighbour));
        bins.extend(choices.map(|(&own, &other)| [own, other][usize::from(rng.random::<bool>())]));
    }
    bins
}
