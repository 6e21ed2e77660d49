//! The rows that are being searched, in the three layouts that the moves need.

use boolcore::{Bits, Term, kernels};

use super::code::Tally;
use super::kernels::{STRIP, Tile, Tiles};
use super::sample::{Sample, cover};
use crate::threads;

/// The work of gathering 64 rows of 64 columns and transposing them.
pub(super) const TILE_WORK: usize = 900;

/// Some rows of a sample: the positive ones, padded to whole words, then the negative ones.
pub(super) struct Stage<'a> {
    pub(super) sample: Sample<'a>,
    /// The rows that are not padding.
    pub(super) all: Vec<u64>,
    /// The labels of all rows.
    pub(super) total: Tally,
    /// By tile, for scans.
    pub(super) tiles: Tiles,
    /// Minus the extra bits of each column, by strip.
    pub(super) bonuses: Vec<[f32; STRIP]>,
    /// By column, for covers.
    columns: Vec<Vec<u64>>,
    /// By row, one word for each band of 64 columns, for regrouping.
    bands: Vec<Vec<u64>>,
    /// By the length of a term.
    length_bits: Vec<f64>,
}

impl<'a> Stage<'a> {
    /// Copies the rows that are in `chosen`.
    pub(super) fn new(sample: Sample<'a>, chosen: &Bits) -> Self {
        let positives = kernels::count_and(chosen.words(), sample.labels().words());
        let total = Tally { positives, negatives: chosen.count_ones() - positives };
        let all = [Bits::ones(positives).words(), Bits::ones(total.negatives).words()].concat();
        let (vars, words) = (sample.columns().vars(), all.len());
        let work = vars.div_ceil(64) * words * TILE_WORK;
        let bands = threads::map(vars.div_ceil(64), work, |band| {
            sorted_rows(&sample, band, chosen, positives.div_ceil(64), words)
        });
        let tiles = tiles_of(&bands, words, |rows, block| {
            Tile::from_rows(rows[64 * block..][..64].iter().copied())
        });
        let columns = threads::map(vars, work, |var| {
            tiles.band_of(var).iter().map(|tile| tile.0[var % 64]).collect()
        });
        let length_bits = sample.length_bits().take(2 * vars + 2).collect();
        let bonus = |var: usize| -sample.extra_bits(var) as f32;
        let strip = |first: usize| std::array::from_fn(|lane| bonus(first + lane));
        let bonuses = (0..vars).step_by(STRIP).map(strip).collect();
        Self { sample, all, total, tiles, bonuses, columns, bands, length_bits }
    }

    pub(super) fn vars(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.total.rows()
    }

    /// The number of words in a set of rows.
    pub(super) fn words(&self) -> usize {
        self.all.len()
    }

    pub(super) fn column(&self, var: usize) -> &[u64] {
        &self.columns[var]
    }

    pub(super) fn cover(&self, term: &Term) -> Vec<u64> {
        cover(term.literals(), &self.all, |var| self.column(var))
    }

    /// The positive and the negative words of a set of rows.
    pub(super) fn by_label<'r>(&self, rows: &'r [u64]) -> (&'r [u64], &'r [u64]) {
        rows.split_at(self.total.positives.div_ceil(64))
    }

    pub(super) fn tally(&self, rows: &[u64]) -> Tally {
        let (positives, negatives) = self.by_label(rows);
        Tally {
            positives: kernels::count_ones(positives),
            negatives: kernels::count_ones(negatives),
        }
    }

    /// The same as [`Sample::term_bits`], but faster.
    pub(super) fn term_bits(&self, term: &Term) -> f64 {
        let extra: f64 = term.iter().map(|literal| self.sample.extra_bits(literal.var())).sum();
        self.length_bits(term.len()) + extra
    }

    pub(super) fn length_bits(&self, len: usize) -> f64 {
        self.length_bits[len]
    }

    /// A table with one block for each list of up to 64 rows.
    pub(super) fn regrouped(&self, blocks: &[&[u32]]) -> Tiles {
        tiles_of(&self.bands, blocks.len(), |rows, block| {
            Tile::from_rows(blocks[block].iter().map(|&row| rows[row as usize]))
        })
    }
}

fn tiles_of(
    bands: &[Vec<u64>],
    blocks: usize,
    tile: impl Fn(&[u64], usize) -> Tile + Sync,
) -> Tiles {
    let count = bands.len() * blocks;
    let tiles = threads::map(count, count * TILE_WORK, |i| tile(&bands[i / blocks], i % blocks));
    Tiles::new(tiles, blocks)
}

/// One band of the chosen rows, with the positive rows first.
fn sorted_rows(
    sample: &Sample,
    band: usize,
    chosen: &Bits,
    positive_words: usize,
    words: usize,
) -> Vec<u64> {
    let columns = sample.columns().iter().skip(64 * band).take(64);
    let columns = Vec::from_iter(columns.map(Bits::words));
    let (mut rows, mut next) = (vec![0; 64 * words], [64 * positive_words, 0]);
    for (word, &chosen) in chosen.words().iter().enumerate().filter(|(_, chosen)| **chosen != 0) {
        // Transposing columns gives rows, as transposing rows gives columns.
        let block = Tile::from_rows(columns.iter().map(|column| column[word]));
        let labels = sample.labels().words()[word];
        for (next, members) in next.iter_mut().zip([chosen & !labels, chosen & labels]) {
            for row in kernels::ones_of([members]) {
                rows[*next] = block.0[row % 64];
                *next += 1;
            }
        }
    }
    rows
}
