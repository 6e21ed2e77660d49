//! The rows on which a literal is chosen, and their masses by bin.

use std::cell::OnceCell;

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
    heavy_count: usize,
    /// They are listed only if a feature has too many bins for counting.
    heavy_rows: OnceCell<Vec<usize>>,
    /// The other rows, with their weights.
    light: Vec<(usize, f64)>,
}

impl Sample {
    /// About `size` of `all`, whose weights add up to `mass`.
    pub(super) fn new(judge: &Judge, all: &Bits, mass: f64, size: usize) -> Self {
        let (examples, mut rows) = (judge.examples, all.clone());
        if let Some(halvings) =
            (3 * all.count_ones() / (2 * size)).checked_ilog2().filter(|&halvings| halvings > 0)
        {
            rows &= judge.thinned(halvings);
        }
        let scale = mass / examples.masses(&rows).iter().sum::<f64>();
        let (heavy, greatest) = examples.heaviest(&rows);
        rows ^= &heavy;
        let weighed = |row| (row, f64::from(examples.weight(row)) * scale);
        Self {
            heavy_weight: f64::from(greatest) * scale,
            heavy_count: heavy.count_ones(),
            heavy_rows: OnceCell::new(),
            heavy,
            light: rows.iter_ones().map(weighed).collect(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.heavy_count + self.light.len()
    }

    /// Hands its masses in the bins of one feature to `add`, perhaps several for a bin.
    pub(super) fn add_masses(&self, judge: &Judge, index: usize, mut add: impl FnMut(u8, f64)) {
        let (feature, words) = (&judge.examples.features()[index], self.heavy.words());
        let bins = usize::from(feature.last);
        if bins <= FEW_BINS && bins * words.len() < WORDS_PER_ROW * self.heavy_count {
            let mut left = self.heavy_count;
            for (bin, rows) in judge.rows_by_bin(index) {
                let count = kernels::count_and(words, rows.words());
                add(*bin, self.heavy_weight * count as f64);
                left -= count;
            }
            add(feature.last, self.heavy_weight * left as f64);
        } else {
            let rows = self.heavy_rows.get_or_init(|| self.heavy.iter_ones().collect());
            add_rows(&feature.bins, rows.iter().map(|&row| (row, self.heavy_weight)), &mut add);
        }
        add_rows(&feature.bins, self.light.iter().copied(), add);
    }
}

fn add_rows(bins: &Bins, rows: impl Iterator<Item = (usize, f64)>, mut add: impl FnMut(u8, f64)) {
    match bins {
        Bins::Flags(flags) => {
            rows.for_each(|(row, weight)| add(1 + u8::from(flags.get(row)), weight));
        }
        Bins::Bytes(bins) => rows.for_each(|(row, weight)| add(bins[row], weight)),
    }
}
