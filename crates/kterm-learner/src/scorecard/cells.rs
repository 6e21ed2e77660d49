//! Rows grouped by the terms that hold on them. The loss needs only the mass of each class in each
//! such cell, so fitting the weights never looks at a row.

use boolcore::Bits;
use rustc_hash::FxHashMap;

use super::kernels::{add_scaled, product};
use super::rows::{Rows, each_row};
use crate::binned::TOLERANCE;

/// For each class, then each cell, a mass of rows.
pub(super) type Masses = Vec<Vec<f32>>;

#[derive(Clone)]
pub(super) struct Cells {
    /// By term, then cell: 1 where it holds, else 0. The first term is the intercept.
    pub(super) holds: Vec<Vec<f32>>,
    pub(super) masses: Masses,
    /// The factor on the weights of each cell's rows.
    pub(super) focus: Vec<f32>,
}

impl Cells {
    /// One cell with every row.
    pub(super) fn whole(rows: &Rows) -> Self {
        let mut totals = vec![0.0; rows.classes];
        for layer in &rows.layers {
            let masses = layer.classes.iter().zip(&layer.masses);
            masses.for_each(|(&class, &mass)| totals[usize::from(class)] += f64::from(mass));
        }
        let masses = totals.into_iter().map(|total| vec![total as f32]).collect();
        Self { holds: vec![vec![1.0]], masses, focus: vec![1.0] }
    }

    pub(super) fn len(&self) -> usize {
        self.focus.len()
    }

    /// The mass of all classes in each cell, times its focus.
    pub(super) fn focused(&self, masses: &Masses) -> Vec<f32> {
        product(&summed(masses), &self.focus)
    }

    /// The masses of the rows in `cover`, where row `i` is in the cell `cell_of[i]`.
    pub(super) fn inside(&self, rows: &Rows, cell_of: &[u32], cover: &Bits) -> Masses {
        // The smaller side is added up, and the other is what remains.
        let is_larger = 2 * cover.count_ones() > rows.len();
        let side = if is_larger { &!cover.clone() } else { cover };
        let (cells, mut sums) = (self.len(), vec![0.0f32; rows.classes * self.len()]);
        for layer in &rows.layers {
            let (classes, masses) =
                (&layer.classes[..cell_of.len()], &layer.masses[..cell_of.len()]);
            each_row(side.words().iter().copied(), |row| {
                sums[usize::from(classes[row]) * cells + cell_of[row] as usize] += masses[row];
            });
        }
        let of_class = |(side, all): (&[f32], &Vec<f32>)| match is_larger {
            true => all.iter().zip(side).map(|(all, outside)| (all - outside).max(0.0)).collect(),
            false => side.to_vec(),
        };
        sums.chunks_exact(cells).zip(&self.masses).map(of_class).collect()
    }

    /// The cells with one more term, which holds on the masses `inside`. It also gives, for each old
    /// cell, where the rows go on which the term holds.
    pub(super) fn split(&self, inside: &Masses) -> (Self, Vec<u32>) {
        let (mut holding, mut parents) = (vec![0.0; self.len()], Vec::new());
        let mut place = |(cell, (part, all)): (usize, (f32, f32))| {
            let negligible = TOLERANCE as f32 * all;
            if part > negligible && all - part > negligible {
                parents.push(cell);
                return (self.len() + parents.len() - 1) as u32;
            }
            holding[cell] = f32::from(2.0 * part > all);
            cell as u32
        };
        let parts = summed(inside).into_iter().zip(summed(&self.masses));
        let moves = parts.enumerate().map(&mut place).collect();
        let extended = |old: &Vec<f32>, new: &Vec<f32>| {
            let mut all = Vec::with_capacity(old.len() + parents.len());
            all.extend_from_slice(old);
            all.extend(parents.iter().map(|&cell| new[cell]));
            all
        };
        let masses = |(all, inside): (&Vec<f32>, &Vec<f32>)| {
            let mut masses = extended(all, inside);
            parents.iter().for_each(|&cell| masses[cell] = (all[cell] - inside[cell]).max(0.0));
            masses
        };
        holding.resize(self.len() + parents.len(), 1.0);
        let cells = Self {
            holds: self.holds.iter().map(|holds| extended(holds, holds)).chain([holding]).collect(),
            masses: self.masses.iter().zip(inside).map(masses).collect(),
            focus: extended(&self.focus, &self.focus),
        };
        (cells, moves)
    }

    /// Joins the cells that no term tells apart any more. It gives each old cell's new place, and an
    /// old cell for each new one. Their focus is lost.
    pub(super) fn merge(&mut self) -> (Vec<u32>, Vec<usize>) {
        let mut patterns = vec![0u128; self.len()];
        for (term, holds) in self.holds.iter().enumerate() {
            let bits = patterns.iter_mut().zip(holds);
            bits.for_each(|(pattern, &holds)| *pattern |= u128::from(holds > 0.0) << term);
        }
        let mut places = FxHashMap::with_capacity_and_hasher(self.len(), Default::default());
        let mut firsts = Vec::new();
        let place = |(cell, pattern)| {
            *places.entry(pattern).or_insert_with(|| {
                firsts.push(cell);
                firsts.len() as u32 - 1
            })
        };
        let moves = Vec::from_iter(patterns.into_iter().enumerate().map(place));
        for holds in &mut self.holds {
            *holds = firsts.iter().map(|&cell| holds[cell]).collect();
        }
        for masses in &mut self.masses {
            let old = std::mem::replace(masses, vec![0.0; firsts.len()]);
            old.iter().zip(&moves).for_each(|(mass, &cell)| masses[cell as usize] += mass);
        }
        self.focus = vec![1.0; firsts.len()];
        (moves, firsts)
    }
}

/// The mass of all classes in each cell.
pub(super) fn summed(masses: &Masses) -> Vec<f32> {
    let mut sum = masses[0].clone();
    masses[1..].iter().for_each(|masses| add_scaled(&mut sum, 1.0, masses));
    sum
}
