//! The effect of an edit, from the second-order expansion of the loss at the present weights.
//!
//! With many terms nearly every row has a cell of its own, and Newton's method is then too dear
//! to run for each edit that is merely tried.

use std::f64::consts::LN_2;

use boolcore::{Term, kernels};

use super::logistic::{Cells, Expansion, Logistic, RIDGE, dot, solve_linear};

/// What all estimates for one model share.
pub(super) struct Basis {
    expansion: Expansion,
    /// The chance that a row of each cell is positive.
    chances: Vec<f64>,
}

impl Cells<'_> {
    /// Call this before estimating on several threads. It uses them too, and a thread that took up
    /// an estimate while it waited here would wait for itself.
    pub(super) fn basis(&self) -> &Basis {
        self.basis.get_or_init(|| Basis {
            expansion: Expansion::at(&self.cells, &self.model.weights, self.line),
            chances: self.chances(&self.model.weights),
        })
    }

    /// About what [`refit`](Self::refit) gives, but with the errors of the present model.
    pub(super) fn estimate(&self, removed: Option<usize>, added: Option<&Term>) -> Logistic {
        let Logistic { terms, weights, loss, missed, .. } = &self.model;
        let Basis { expansion, chances } = self.basis();
        let new = weights.len();
        let (new_slope, new_row) = added.map(|term| self.derivatives(term, chances)).unzip();
        let curvature = |i: usize, j: usize| match &new_row {
            Some(row) if i.max(j) == new => row[i.min(j)],
            _ => expansion.curvature[i.max(j) * new + i.min(j)],
        };
        let slopes = Vec::from_iter(expansion.slope.iter().copied().chain(new_slope));

        // The removed weight goes to 0, and the others take one step of Newton's method.
        let gone = removed.map(|index| index + 1);
        let rise =
            gone.map_or(0.0, |i| weights[i] * (slopes[i] + weights[i] * curvature(i, i) / 2.0));
        let free = Vec::from_iter((0..slopes.len()).filter(|&i| Some(i) != gone));
        let pull = |&i: &usize| slopes[i] + gone.map_or(0.0, |j| weights[j] * curvature(i, j));
        let pulls = Vec::from_iter(free.iter().map(pull));
        let matrix = free.iter().flat_map(|&i| free.iter().map(move |&j| (i, j)));
        let mut step = pulls.clone();
        let weight_bits = 1.0
            + solve_linear(&mut Vec::from_iter(matrix.map(|(i, j)| curvature(i, j))), &mut step);

        let kept = terms.iter().enumerate().filter(|(index, _)| Some(*index) != removed);
        let moved = |(&i, step): (&usize, &f64)| weights.get(i).unwrap_or(&0.0) + step;
        Logistic {
            terms: kept.map(|(_, term)| term).chain(added).cloned().collect(),
            weights: free.iter().zip(&step).map(moved).collect(),
            loss: loss + (rise - dot(&step, &pulls) / 2.0) / LN_2,
            weight_bits,
            missed: *missed,
        }
    }

    /// For a new term of weight 0: the slope, and the curvature with each weight, its own last.
    fn derivatives(&self, term: &Term, chances: &[f64]) -> (f64, Vec<f64>) {
        let new = self.model.weights.len();
        let (mut slope, mut row) = (0.0, vec![0.0; new + 1]);
        row[new] = RIDGE;
        let masses = self.masses_within(&self.grid.cover(term));
        for ((cell, chance), mass) in self.cells.iter().zip(chances).zip(masses) {
            let weight = mass[0] + mass[1];
            if weight > 0.0 {
                slope += mass[1] - weight * chance;
                let bend = weight * chance * (1.0 - chance);
                kernels::ones_of([cell.holding | 1 << new]).for_each(|i| row[i] += bend);
            }
        }
        (slope, row)
    }
}

#[cfg(test)]
mod tests {
    use boolcore::{Bits, Columns, Literal};
    use rand::RngExt;

    use super::super::grid::Grid;
    use super::super::logistic::sigmoid;
    use super::*;
    use crate::fit::Field;

    #[test]
    fn estimates_are_near_the_refitted_models() {
        let (rows, mut rng) = (4000, oracles::stream(1, &["estimate"]));
        let columns = Columns::new((0..4).map(|_| Bits::random(rows, &mut rng)).collect(), rows);
        let mass = |point: &boolcore::Point| {
            let positive = rng.random_bool(sigmoid(0.5 * point.count_ones() as f64 - 1.0));
            [f64::from(!positive), f64::from(positive)]
        };
        let masses = columns.to_points().iter().map(mass).collect();
        let fields = (0..4).map(|var| Field { columns: var..var + 1, measured: false });
        let grid = Grid::new(columns, fields.collect(), masses);
        let term = |var| Term::from(vec![Literal::new(var, true)]);
        let cells = Cells::fitted(&grid, (0..3).map(term).collect(), 0.0);
        for (removed, added) in [(Some(1), None), (None, Some(term(3))), (Some(0), Some(term(3)))] {
            let near = cells.estimate(removed, added.as_ref());
            let exact = cells.refit(removed, added.as_ref());
            assert_eq!(near.terms, exact.terms);
            assert!((near.loss - exact.loss).abs() < 2.0, "{} {}", near.loss, exact.loss);
            assert!(near.weights.iter().zip(&exact.weights).all(|(a, b)| (a - b).abs() < 0.05));
        }
    }
}
