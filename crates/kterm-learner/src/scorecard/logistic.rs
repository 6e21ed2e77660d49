//! Logistic regression on terms, by Newton's method over cells of rows.

use std::f64::consts::LN_2;
use std::sync::OnceLock;

use boolcore::{Bits, Term, kernels};

use super::estimate::Basis;
use super::grid::{Grid, Mass, sum};
use super::threads::pieces;

/// The precision of the normal prior on a term's weight.
pub(super) const RIDGE: f64 = 1.0;
/// The intercept is all but free.
const INTERCEPT_RIDGE: f64 = 0.01;
/// Newton's method ends when its next step promises less than half of this, in nats.
const CONVERGED: f64 = 0.05;
const MAX_STEPS: usize = 40;

/// Rows that agree on every term.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// Bit 0 is the intercept, and bit `i + 1` says that term `i` holds.
    pub(super) holding: u64,
    pub(super) mass: Mass,
}

impl Cell {
    /// The sum of the weights of what holds.
    pub(super) fn total(&self, weights: &[f64]) -> f64 {
        kernels::ones_of([self.holding]).map(|i| weights[i]).sum()
    }
}

/// Terms with the weights that fit best.
#[derive(Clone, Default)]
pub(super) struct Logistic {
    pub(super) terms: Vec<Term>,
    /// The intercept, then a weight for each term.
    pub(super) weights: Vec<f64>,
    /// The log loss and the prior's penalty, in bits.
    pub(super) loss: f64,
    /// The bits that state the weights as precisely as the rows determine them.
    pub(super) weight_bits: f64,
    /// The mass on the wrong side of the line, by class.
    pub(super) missed: Mass,
}

pub(super) fn sigmoid(margin: f64) -> f64 {
    1.0 / (1.0 + (-margin).exp())
}

/// A model, with the rows sorted into its cells so that a change of one term is cheap to refit.
pub(super) struct Cells<'a> {
    pub(super) grid: &'a Grid,
    pub(super) model: Logistic,
    pub(super) cells: Vec<Cell>,
    cell_of_row: Vec<u32>,
    /// The margin above which a row is called positive.
    pub(super) line: f64,
    pub(super) basis: OnceLock<Basis>,
}

impl<'a> Cells<'a> {
    /// Fits the weights of `terms`.
    pub(super) fn fitted(grid: &'a Grid, terms: Vec<Term>, line: f64) -> Self {
        let weights = vec![0.0; terms.len() + 1];
        Self::fitted_from(grid, Logistic { terms, weights, ..Logistic::default() }, line)
    }

    /// The same, starting from the weights of `model`.
    pub(super) fn fitted_from(grid: &'a Grid, model: Logistic, line: f64) -> Self {
        let mut cells = Self::new(grid, model, line);
        cells.model = cells.refit(None, None);
        cells
    }

    pub(super) fn new(grid: &'a Grid, model: Logistic, line: f64) -> Self {
        let mut cell_of_row = vec![0; grid.rows()];
        let mut cells = vec![Cell { holding: 1, mass: [0.0; 2] }];
        for (index, term) in model.terms.iter().enumerate() {
            let mut children = vec![0; cells.len()];
            grid.cover(term).iter_ones().for_each(|row| {
                let parent = cell_of_row[row] as usize;
                if children[parent] == 0 {
                    children[parent] = cells.len() as u32;
                    let holding = cells[parent].holding | 2 << index;
                    cells.push(Cell { holding, mass: [0.0; 2] });
                }
                cell_of_row[row] = children[parent];
            });
        }
        for (&cell, mass) in cell_of_row.iter().zip(&grid.masses) {
            let own = &mut cells[cell as usize].mass;
            *own = sum([*own, *mass]);
        }
        Self { grid, model, cells, cell_of_row, line, basis: OnceLock::new() }
    }

    /// The best model without terms.
    pub(super) fn constant(&self) -> Logistic {
        Self::fitted(self.grid, Vec::new(), self.line).model
    }

    /// The mass of each cell that lies in `rows`.
    pub(super) fn masses_within(&self, rows: &Bits) -> Vec<Mass> {
        let mut masses = vec![[0.0; 2]; self.cells.len()];
        rows.iter_ones().for_each(|row| {
            let own = &mut masses[self.cell_of_row[row] as usize];
            *own = sum([*own, self.grid.masses[row]]);
        });
        masses
    }

    /// The best model without term number `removed`, and with `added` as its last term.
    pub(super) fn refit(&self, removed: Option<usize>, added: Option<&Term>) -> Logistic {
        let mut cells = self.cells.clone();
        let (mut terms, mut weights) = (self.model.terms.clone(), self.model.weights.clone());
        let old = removed.map(|index| {
            let lower = (2 << index) - 1;
            cells.iter_mut().for_each(|c| c.holding = c.holding & lower | c.holding >> 1 & !lower);
            (self.grid.cover(&terms.remove(index)), weights.remove(index + 1))
        });
        if let Some(term) = added {
            let cover = self.grid.cover(term);
            for (index, mass) in self.masses_within(&cover).into_iter().enumerate() {
                let outside = &mut cells[index];
                outside.mass = [outside.mass[0] - mass[0], outside.mass[1] - mass[1]];
                let holding = outside.holding | 2 << terms.len();
                cells.push(Cell { holding, mass });
            }
            // A replacement starts from the old term's weight, as far as they overlap.
            weights.push(old.map_or(0.0, |(old_cover, weight)| {
                let shared = kernels::count_and(old_cover.words(), cover.words());
                weight * shared as f64 / cover.count_ones().max(1) as f64
            }));
            terms.push(term.clone());
        }
        cells.retain(|cell| cell.mass[0] + cell.mass[1] > 1e-6);
        solve(&cells, Logistic { terms, weights, ..Logistic::default() }, self.line)
    }

    /// The chance that a row of each cell is positive, under `weights`.
    pub(super) fn chances(&self, weights: &[f64]) -> Vec<f64> {
        let chance = |cell: &Cell| sigmoid(cell.total(weights));
        pieces(self.cells.len(), |piece| Vec::from_iter(self.cells[piece].iter().map(chance)))
            .concat()
    }

    /// For each row, the slope and the curvature of the log likelihood under `weights`.
    pub(super) fn slopes(&self, weights: &[f64]) -> Vec<[f32; 2]> {
        let chances = self.chances(weights);
        let slope = |(&cell, mass): (&u32, &Mass)| {
            let (chance, weight) = (chances[cell as usize], mass[0] + mass[1]);
            [(mass[1] - weight * chance) as f32, (weight * chance * (1.0 - chance)) as f32]
        };
        self.cell_of_row.iter().zip(&self.grid.masses).map(slope).collect()
    }
}

/// Newton's method from the model's weights, halving a step that raises the loss.
fn solve(cells: &[Cell], mut model: Logistic, line: f64) -> Logistic {
    let mut step = vec![0.0; model.weights.len()];
    model.loss = f64::INFINITY;
    for _ in 0..MAX_STEPS {
        let mut local = Expansion::at(cells, &model.weights, line);
        if local.nats / LN_2 > model.loss {
            step.iter_mut().for_each(|step| *step /= 2.0);
            model.weights.iter_mut().zip(&step).for_each(|(weight, step)| *weight -= step);
            continue;
        }
        step.copy_from_slice(&local.slope);
        model.weight_bits = 1.0 + solve_linear(&mut local.curvature, &mut step);
        (model.loss, model.missed) = (local.nats / LN_2, local.missed);
        if dot(&step, &local.slope) < CONVERGED {
            break;
        }
        model.weights.iter_mut().zip(&step).for_each(|(weight, step)| *weight += step);
    }
    model
}

/// The loss at some weights, with its first two derivatives.
pub(super) struct Expansion {
    nats: f64,
    /// The direction in which the loss falls.
    pub(super) slope: Vec<f64>,
    /// The lower triangle of a square matrix.
    pub(super) curvature: Vec<f64>,
    missed: Mass,
}

impl Expansion {
    pub(super) fn at(cells: &[Cell], weights: &[f64], line: f64) -> Self {
        let mut parts = pieces(cells.len(), |piece| Self::of_cells(&cells[piece], weights, line));
        let mut all = parts.swap_remove(0);
        for part in parts {
            all.nats += part.nats;
            all.missed = sum([all.missed, part.missed]);
            all.slope.iter_mut().zip(part.slope).for_each(|(all, own)| *all += own);
            all.curvature.iter_mut().zip(part.curvature).for_each(|(all, own)| *all += own);
        }
        for (i, weight) in weights.iter().enumerate() {
            let ridge = if i == 0 { INTERCEPT_RIDGE } else { RIDGE };
            all.slope[i] -= ridge * weight;
            all.curvature[i * weights.len() + i] += ridge;
            all.nats += 0.5 * ridge * weight * weight;
        }
        all
    }

    /// The share of some cells, without the prior's.
    fn of_cells(cells: &[Cell], weights: &[f64], line: f64) -> Self {
        let size = weights.len();
        let (mut slope, mut curvature) = (vec![0.0; size], vec![0.0; size * size]);
        let (mut nats, mut missed) = (0.0, [0.0; 2]);
        let mut holding = [0; 64];
        for cell in cells {
            let (mut count, mut margin, mut left) = (0, 0.0, cell.holding);
            while left != 0 {
                holding[count] = left.trailing_zeros() as usize;
                margin += weights[holding[count]];
                (count, left) = (count + 1, left & (left - 1));
            }
            // Written with the odds of the less likely class, which cannot overflow.
            let (odds, weight) = ((-margin.abs()).exp(), cell.mass[0] + cell.mass[1]);
            let chance = if margin > 0.0 { 1.0 } else { odds } / (1.0 + odds);
            nats +=
                weight * (1.0 + odds).ln() + margin.abs() * cell.mass[usize::from(margin < 0.0)];
            let wrong = usize::from(margin <= line);
            missed[wrong] += cell.mass[wrong];
            let bend = weight * chance * (1.0 - chance);
            for (seen, &i) in holding[..count].iter().enumerate() {
                slope[i] += cell.mass[1] - weight * chance;
                let row = &mut curvature[i * size..][..size];
                holding[..=seen].iter().for_each(|&j| row[j] += bend);
            }
        }
        Self { nats, slope, curvature, missed }
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Replaces `vector` by the x with `matrix` x = `vector`, by Cholesky's method on the lower
/// triangle. Returns half the binary logarithm of the determinant.
pub(super) fn solve_linear(matrix: &mut [f64], vector: &mut [f64]) -> f64 {
    let size = vector.len();
    for i in 0..size {
        for j in 0..=i {
            let rest =
                matrix[i * size + j] - dot(&matrix[i * size..][..j], &matrix[j * size..][..j]);
            matrix[i * size + j] =
                if i == j { rest.max(1e-12).sqrt() } else { rest / matrix[j * size + j] };
        }
        vector[i] = (vector[i] - dot(&matrix[i * size..][..i], vector)) / matrix[i * size + i];
    }
    for i in (0..size).rev() {
        let later: f64 = (i + 1..size).map(|j| matrix[j * size + i] * vector[j]).sum();
        vector[i] = (vector[i] - later) / matrix[i * size + i];
    }
    (0..size).map(|i| matrix[i * size + i].log2()).sum()
}
