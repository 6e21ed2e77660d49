//! Small symmetric matrices.

use std::ops::Index;

/// A square matrix, by rows.
#[derive(Clone)]
pub(super) struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

impl Matrix {
    /// The symmetric matrix whose row `i`, up to the diagonal, is `start_of_row(i)`.
    pub(super) fn symmetric(size: usize, mut start_of_row: impl FnMut(usize) -> Vec<f64>) -> Self {
        let mut entries = vec![0.0; size * size];
        for row in 0..size {
            for (column, entry) in start_of_row(row).into_iter().enumerate() {
                (entries[row * size + column], entries[column * size + row]) = (entry, entry);
            }
        }
        Self { size, entries }
    }

    pub(super) fn times(&self, vector: &[f64]) -> Vec<f64> {
        // By columns, which are the rows, so that the loop vectorises.
        let mut product = vec![0.0; self.size];
        for (column, factor) in self.entries.chunks_exact(self.size).zip(vector) {
            product.iter_mut().zip(column).for_each(|(sum, entry)| *sum += factor * entry);
        }
        product
    }

    /// The inverse of a positive definite matrix.
    pub(super) fn inverse(mut self) -> Self {
        (0..self.size).for_each(|pivot| self.sweep(pivot));
        self.entries.iter_mut().for_each(|entry| *entry = -*entry);
        self
    }

    /// The sweep operator of regression. Sweeping a covariance matrix leaves, in the other rows and
    /// columns, their covariance given this variable. Sweeping all gives the negated inverse.
    pub(super) fn sweep(&mut self, pivot: usize) {
        let scale = 1.0 / self[pivot][pivot].max(1e-12);
        let pivot_row = self[pivot].to_vec();
        for (index, row) in self.entries.chunks_exact_mut(self.size).enumerate() {
            let factor = pivot_row[index] * scale;
            if index == pivot {
                row.iter_mut().for_each(|entry| *entry *= scale);
                row[pivot] = -scale;
            } else {
                row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
                row[pivot] = factor;
            }
        }
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }
}

pub(super) fn inner(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_undoes_the_matrix() {
        let matrix = Matrix::symmetric(5, |i| {
            (0..=i).map(|j| 1.0 / (1 + i + j) as f64 + f64::from(i == j)).collect()
        });
        let vector = [1.0, -2.0, 0.5, 3.0, 0.0];
        let back = matrix.clone().inverse().times(&matrix.times(&vector));
        assert!(back.iter().zip(vector).all(|(back, first)| (back - first).abs() < 1e-12));
    }
}
