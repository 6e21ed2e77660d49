//! The rows on which a literal is chosen, and their masses by bin.

use boolcore::{Bits, kernels};

use super::draft::Judge;
use crate::binned::Bins;

/// Counting the bits of so many words takes as long as adding one row to a histogram.
const WORDS_PER_ROW: usize = 4;
/// The bits of this many bins take as much memory as the feature does.
const FEW_BINS: usize = 8;

/// Some rows, evenly spread, with weights that add up to those of all.
pub(super) struct Sample {
    /// The rows of the greatest weight, which most have. Their bits can be counted.
    heavy: Bits,
    heavy_weight: f64,
    /// All rows with their weights, the heavy ones first.
    rows: Vec<(usize, f64)>,
    heavy_rows: usize,
}

impl Sample {
    /// About `size` of `all`, whose weights add up to `mass`.
    pub(super) fn new(judge: &Judge, all: &Bits, mass: f64, size: usize) -> Self {
        let mut heavy = all.clone();
        if let Some(halvings) =
            (3 * all.count_ones() / (2 * size)).checked_ilog2().filter(|&halvings| halvings > 0)
        {
            heavy &= judge.thinned(halvings);
        }
        let weighed = |row| (row, f64::from(judge.examples.weight(row)));
        let mut rows = Vec::from_iter(heavy.iter_ones().map(weighed));
        let (total, greatest) =
            rows.iter().fold((0.0, 0.0), |(total, top), row| (total + row.1, row.1.max(top)));
        let light = Vec::from_iter(rows.extract_if(.., |row| row.1 < greatest));
        light.iter().for_each(|&(row, _)| heavy.set(row, false));
        let (heavy_rows, scale) = (rows.len(), mass / total);
        rows.extend(light);
        rows.iter_mut().for_each(|row| row.1 *= scale);
        Self { heavy, heavy_weight: greatest * scale, rows, heavy_rows }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Hands its masses in the bins of one feature to `add`, perhaps several for a bin.
    pub(super) fn add_masses(&self, judge: &Judge, index: usize, mut add: impl FnMut(u8, f64)) {
        let (feature, mut rows) = (&judge.examples.features()[index], &self.rows[..]);
        let words = self.heavy.words();
        let bins = usize::from(feature.last);
        if bins <= FEW_BINS && bins * words.len() < WORDS_PER_ROW * self.heavy_rows {
            let mut left = self.heavy_rows;
            for (bin, rows) in judge.rows_by_bin(index) {
                let count = kernels::count_and(words, rows.words());
                add(*bin, self.heavy_weight * count as f64);
                left -= count;
            }
            add(feature.last, self.heavy_weight * left as f64);
            rows = &rows[self.heavy_rows..];
        }
        match &feature.bins {
            Bins::Flags(flags) => {
                rows.iter().for_each(|&(row, weight)| add(1 + u8::from(flags.get(row)), weight));
            }
            Bins::Bytes(bins) => rows.iter().for_each(|&(row, weight)| add(bins[row], weight)),
        }
    }
}
