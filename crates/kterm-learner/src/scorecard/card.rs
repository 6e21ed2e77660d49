//! From real weights to small whole numbers of points.

use boolcore::{Bits, Literal, Term};

use super::grid::{Grid, Mass};
use super::least;
use super::logistic::Cells;
use super::prices::Prices;

/// Points stay within one digit.
const MAX_POINTS: i32 = 9;
/// The share of a literal's toll that is charged for each step of the largest number of points.
const POINT_TOLL: f64 = 0.1;
/// The share that a literal must save to move within its field, and to another field.
const SWAP_TOLLS: [f64; 2] = [0.15, 0.75];
const SHARPENING_SWEEPS: usize = 2;

/// A row is positive when the points of the terms that hold reach the threshold.
pub(super) struct Card {
    pub(super) terms: Vec<Term>,
    pub(super) points: Vec<i32>,
    pub(super) threshold: i32,
}

impl Card {
    /// Rounds the weights to the smallest points that decide the rows about as well.
    pub(super) fn rounded(cells: &Cells, prices: &Prices) -> Self {
        let weights = &cells.model.weights[1..];
        let largest = weights.iter().fold(f64::MIN_POSITIVE, |top, weight| top.max(weight.abs()));
        let scaled = |top: i32| {
            let points = weights.iter().map(|weight| (weight / largest * f64::from(top)).round());
            let points = Vec::from_iter([0.0].into_iter().chain(points));
            let totals = cells.cells.iter().map(|cell| (cell.total(&points) as i32, cell.mass));
            let (threshold, cost) = best_threshold(&Vec::from_iter(totals), prices);
            (cost + POINT_TOLL * prices.toll * f64::from(top), points, threshold)
        };
        let best = least((1..=MAX_POINTS).map(scaled), |option| option.0);
        let (_, points, threshold) = best.expect("there are several scales");
        let lines = cells.model.terms.iter().cloned().zip(points[1..].iter().map(|&p| p as i32));
        let (terms, points) = lines.filter(|(_, points)| *points != 0).unzip();
        Self { terms, points, threshold }
    }

    /// Swaps literals for those that make fewer errors. The log loss, which chose them, also
    /// cares about rows that are far from the threshold.
    pub(super) fn sharpen(&mut self, grid: &Grid, prices: &Prices) {
        let gain = |mass: &Mass| mass[1] * prices.stakes[1] - mass[0] * prices.stakes[0];
        let gains = Vec::from_iter(grid.masses.iter().map(|mass| [gain(mass) as f32, 0.0]));
        for index in (0..SHARPENING_SWEEPS).flat_map(|_| 0..self.points.len()) {
            let pivotal = self.pivotal_rows(index, grid);
            for old in self.terms[index].clone().iter() {
                let rest = self.terms[index].without(old);
                let mut rows = grid.cover(&rest);
                rows &= &pivotal;
                let (inside, all) = grid.sums(&rows, &gains);
                let cost = |&new: &Literal| {
                    let inside = inside[new.var()][0];
                    let gain = f64::from(if new.value() { inside } else { all[0] - inside });
                    let moved = grid.field_of(new.var()) != grid.field_of(old.var());
                    let toll = if new == old { 0.0 } else { SWAP_TOLLS[usize::from(moved)] };
                    toll * prices.toll - gain * f64::from(self.points[index].signum())
                };
                let literals = (0..2 * inside.len()).map(Literal::from_index);
                let best = least(literals.filter(|&new| !rest.contains(!new)), cost);
                self.terms[index] = rest.with(best.unwrap_or(old));
            }
        }
    }

    /// The rows whose outcome depends on term number `index`.
    fn pivotal_rows(&self, index: usize, grid: &Grid) -> Bits {
        let mut totals = vec![-self.threshold; grid.rows()];
        for other in (0..self.terms.len()).filter(|&other| other != index) {
            let cover = grid.cover(&self.terms[other]);
            cover.iter_ones().for_each(|row| totals[row] += self.points[other]);
        }
        totals.iter().map(|total| (*total >= 0) != (total + self.points[index] >= 0)).collect()
    }
}

/// The threshold at which errors cost least, and that cost, for cells with these totals.
fn best_threshold(cells: &[(i32, Mass)], prices: &Prices) -> (i32, f64) {
    let totals = cells.iter().map(|cell| cell.0);
    let (lowest, highest) = (totals.clone().min().unwrap_or(0), totals.max().unwrap_or(0));
    // What it adds to the cost to call the rows of each total negative.
    let mut changes = vec![0.0; (highest - lowest) as usize + 1];
    let mut cost = 0.0;
    for (total, mass) in cells {
        changes[(total - lowest) as usize] += prices.of_errors([-mass[0], mass[1]]);
        cost += prices.of_errors([mass[0], 0.0]);
    }
    let mut best = (lowest, cost);
    for (threshold, change) in (lowest + 1..).zip(changes) {
        cost += change;
        if cost < best.1 {
            best = (threshold, cost);
        }
    }
    best
}
