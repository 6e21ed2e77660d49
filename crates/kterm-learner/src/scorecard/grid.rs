//! Weighted rows as one byte for each field, from which one pass scores every literal.

use std::ops::Range;

use boolcore::{Bits, Columns, Term};

use super::threads::pieces;
use crate::fit::Field;

/// The weight of a row, or of several, as a negative and as a positive example.
pub(super) type Mass = [f64; 2];

pub(super) fn sum(masses: impl IntoIterator<Item = Mass>) -> Mass {
    masses.into_iter().fold([0.0; 2], |sum, mass| [sum[0] + mass[0], sum[1] + mass[1]])
}

#[derive(Clone)]
pub(super) struct Grid {
    pub(super) columns: Columns,
    pub(super) fields: Vec<Field>,
    pub(super) masses: Vec<Mass>,
    /// The bin of each field, row after row.
    bins: Vec<u8>,
    /// For each column, its field and the bins on which it holds.
    spans: Vec<(usize, Range<usize>)>,
}

impl Grid {
    pub(super) fn new(columns: Columns, fields: Vec<Field>, masses: Vec<Mass>) -> Self {
        let mut bins = vec![0; columns.rows() * fields.len()];
        let mut spans = Vec::with_capacity(columns.vars());
        for (index, field) in fields.iter().enumerate() {
            let mut left = Bits::ones(columns.rows());
            let mut examples = Vec::new();
            for bin in 0..=field.columns.len() {
                let mut rows = left.clone();
                if let Some(var) = field.columns.clone().nth(bin) {
                    rows &= columns.column(var);
                }
                left ^= &rows;
                rows.iter_ones().for_each(|row| bins[row * fields.len() + index] = bin as u8);
                examples.extend(rows.iter_ones().next().map(|row| (bin, row)));
            }
            spans.extend(field.columns.clone().map(|var| {
                let mut inside = examples.iter().filter(|(_, row)| columns.column(var).get(*row));
                let first = inside.next();
                let last = inside.next_back().or(first);
                (index, first.map_or(0, |first| first.0)..last.map_or(0, |last| last.0 + 1))
            }));
        }
        Self { columns, fields, masses, bins, spans }
    }

    /// Other rows of the same fields, given by their bins. They have no weight yet.
    pub(super) fn with_bins(&self, bins: Vec<u8>) -> Self {
        let rows = bins.len() / self.fields.len();
        let mut columns = Vec::with_capacity(self.spans.len());
        for (index, field) in self.fields.iter().enumerate() {
            let mut below = vec![Bits::zeros(rows); field.columns.len() + 2];
            for (row, bins) in bins.chunks_exact(self.fields.len()).enumerate() {
                below[usize::from(bins[index]) + 1].flip(row);
            }
            for bin in 1..below.len() {
                let (lower, upper) = below.split_at_mut(bin);
                upper[0] |= &lower[bin - 1];
            }
            columns.extend(self.spans[field.columns.clone()].iter().map(|(_, span)| {
                let mut rows = below[span.end].clone();
                rows ^= &below[span.start];
                rows
            }));
        }
        let (columns, masses) = (Columns::new(columns, rows), vec![[0.0; 2]; rows]);
        Self { columns, masses, bins, fields: self.fields.clone(), spans: self.spans.clone() }
    }

    /// One row in `stride`, standing for them all.
    pub(super) fn thinned(&self, stride: usize) -> Self {
        let rows = (0..self.rows()).step_by(stride);
        let bins = rows.clone().flat_map(|row| self.bins(row)).copied().collect();
        let masses = rows.map(|row| self.masses[row].map(|mass| mass * stride as f64)).collect();
        Self { masses, ..self.with_bins(bins) }
    }

    pub(super) fn rows(&self) -> usize {
        self.columns.rows()
    }

    pub(super) fn bins(&self, row: usize) -> &[u8] {
        &self.bins[row * self.fields.len()..][..self.fields.len()]
    }

    pub(super) fn field_of(&self, var: usize) -> usize {
        self.spans[var].0
    }

    pub(super) fn cover(&self, term: &Term) -> Bits {
        term.eval_columns(&self.columns)
    }

    /// Adds up a pair of numbers over `rows`: for each column, the sums where it holds, and
    /// then the sums over all of them.
    pub(super) fn sums(&self, rows: &Bits, values: &[[f32; 2]]) -> (Vec<[f32; 2]>, [f32; 2]) {
        let add = |a: [f32; 2], b: [f32; 2]| [a[0] + b[0], a[1] + b[1]];
        // A field has a slot for each bin, after one that stays zero.
        let first_slots = self.fields.iter().enumerate().map(|(i, f)| f.columns.start + 2 * i);
        let first_slots = Vec::from_iter(first_slots);
        let rows = Vec::from_iter(rows.iter_ones());
        let mut parts = pieces(rows.len(), |piece| {
            let mut slots = vec![[0.0; 2]; self.spans.len() + 2 * self.fields.len()];
            let mut total = [0.0; 2];
            for &row in &rows[piece] {
                let value = values[row];
                total = add(total, value);
                for (&bin, first) in self.bins(row).iter().zip(&first_slots) {
                    let slot = &mut slots[first + 1 + usize::from(bin)];
                    *slot = add(*slot, value);
                }
            }
            (slots, total)
        });
        let (mut slots, mut total) = parts.swap_remove(0);
        for (own_slots, own_total) in parts {
            slots.iter_mut().zip(own_slots).for_each(|(slot, own)| *slot = add(*slot, own));
            total = add(total, own_total);
        }
        for (field, &first) in self.fields.iter().zip(&first_slots) {
            let mut running = [0.0; 2];
            for slot in &mut slots[first..first + field.columns.len() + 2] {
                running = add(running, *slot);
                *slot = running;
            }
        }
        let inside = self.spans.iter().map(|(field, span)| {
            let [from, to] = [span.start, span.end].map(|bin| slots[first_slots[*field] + bin]);
            [to[0] - from[0], to[1] - from[1]]
        });
        (inside.collect(), total)
    }
}
