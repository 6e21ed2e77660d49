//! One pass over labelled rows that scores every literal as the next of a term.
//!
//! The arithmetic is plain IEEE single precision, in a fixed order and without fused
//! multiplication, so every instruction set gives the same bits.

#![allow(clippy::needless_range_loop, reason = "loops over lanes become single instructions")]

use super::tiles::{Piece, Selection, Tile, Tiles};

/// The number of columns that are scored together. Their counts stay in registers.
pub(crate) const STRIP: usize = 32;

type Lanes = [f32; STRIP];

/// A set of rows that the other terms cannot tell apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScanCell {
    /// Its numbers of positive and of negative rows.
    pub(crate) rows: [usize; 2],
    /// The cell whose rows come to this one where the new term holds.
    pub(crate) source: Option<usize>,
}

/// What to scan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scan<'a> {
    /// The table.
    pub(crate) tiles: &'a Tiles,
    /// The cells.
    pub(crate) cells: &'a [ScanCell],
    /// The rows on which the term so far holds: for each cell a run of positive rows, then one
    /// of negative rows.
    pub(crate) inside: &'a Selection,
    /// 1 if a term must lean positive, -1 if it must lean negative, 0 if it may do either. One
    /// that leans the wrong way has its free gain negated.
    pub(crate) lean: f32,
    /// For each strip, what is added to the gains of its columns.
    pub(crate) bonuses: &'a [[f32; STRIP]],
}

/// The bits of label entropy that the literals of a strip of columns save. Index 0 is for the
/// columns and 1 for their negations. A literal that does not split the rows gains minus infinity.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gains {
    /// If the term splits each cell in two; against the cells unsplit.
    pub(crate) free: [Lanes; 2],
    /// If the term moves its rows from each cell's source into that cell; against one cell of
    /// all rows. It is minus infinity if no cell has a source.
    pub(crate) tied: [Lanes; 2],
}

impl Scan<'_> {
    /// The gains of each strip that has bonuses.
    pub(crate) fn gains(&self) -> Vec<Gains> {
        let mut gains = vec![Gains::default(); self.bonuses.len()];
        scan(self, &mut gains);
        gains
    }
}

boolcore::dispatched! {
    fn scan(input: &Scan, gains: &mut [Gains]) {
        let Scan { tiles, cells, inside, lean, bonuses } = *input;
        let is_tied = cells.iter().any(|cell| cell.source.is_some());
        let inside_of = |cell: usize| [0, 1].map(|label| inside.count(2 * cell + label));
        let all_inside: usize = (0..2 * cells.len()).map(|run| inside.count(run)).sum();
        let all_rows = [0, 1].map(|label| cells.iter().map(|cell| cell.rows[label]).sum());
        // For each cell, sign and label, the rows that the term holds on.
        let mut held = vec![[[[0.0; STRIP]; 2]; 2]; if is_tied { cells.len() } else { 1 }];
        for (strip, (gains, bonus)) in gains.iter_mut().zip(bonuses).enumerate() {
            let (band, half) = (tiles.band_of(strip * STRIP), strip % 2);
            let mut ones = [0; STRIP];
            *gains = Gains { free: [*bonus; 2], tied: [*bonus; 2] };
            for (index, cell) in cells.iter().enumerate() {
                let rows = inside_of(index);
                if rows == [0, 0] {
                    continue;
                }
                let held = &mut held[if is_tied { index } else { 0 }];
                for label in 0..2 {
                    let counts = count_strip(band, half, inside.pieces(2 * index + label));
                    held[0][label] = to_floats(&counts, 0, 1);
                    held[1][label] = to_floats(&counts, rows[label] as i32, -1);
                    for lane in 0..STRIP {
                        ones[lane] += counts[lane];
                    }
                }
                for (gains, held) in gains.free.iter_mut().zip(&*held) {
                    add_free(gains, held, cell.rows, lean);
                }
            }
            for (index, cell) in cells.iter().enumerate().filter(|_| is_tied) {
                for sign in 0..2 {
                    let coming = cell.source.map_or(&[[0.0; STRIP]; 2], |from| &held[from][sign]);
                    add_tied(&mut gains.tied[sign], &held[index][sign], coming, cell.rows, all_rows);
                }
            }
            for sign in 0..2 {
                keep_splits(&mut gains.free[sign], &ones, all_inside);
                keep_splits(&mut gains.tied[sign], &ones, if is_tied { all_inside } else { 0 });
            }
        }
    }
}

#[inline(always)]
fn count_strip(band: &[Tile], half: usize, pieces: &[Piece]) -> [u64; STRIP] {
    let mut counts = [0u64; STRIP];
    for piece in pieces {
        let words = &band[piece.block].0[half * STRIP..][..STRIP];
        for lane in 0..STRIP {
            counts[lane] += u64::from((words[lane] & piece.rows).count_ones());
        }
    }
    counts
}

#[inline(always)]
fn to_floats(counts: &[u64; STRIP], offset: i32, sign: i32) -> Lanes {
    let mut floats = [0.0; STRIP];
    for lane in 0..STRIP {
        floats[lane] = (offset + sign * counts[lane] as i32) as f32;
    }
    floats
}

#[inline(always)]
fn add_free(gains: &mut Lanes, held: &[Lanes; 2], rows: [usize; 2], lean: f32) {
    let (rarity, positives, negatives) = (rarity(rows), rows[0] as f32, rows[1] as f32);
    for lane in 0..STRIP {
        let (p, q) = (held[0][lane], held[1][lane]);
        let gain = surprise(p, q, rarity) + surprise(positives - p, negatives - q, rarity);
        let wrong_way = lean * (p * negatives - q * positives) < 0.0;
        gains[lane] += if wrong_way { -gain } else { gain };
    }
}

#[inline(always)]
fn add_tied(
    gains: &mut Lanes,
    going: &[Lanes; 2],
    coming: &[Lanes; 2],
    rows: [usize; 2],
    all_rows: [usize; 2],
) {
    let rarity = rarity(all_rows);
    for lane in 0..STRIP {
        let p = rows[0] as f32 - going[0][lane] + coming[0][lane];
        let q = rows[1] as f32 - going[1][lane] + coming[1][lane];
        gains[lane] += surprise(p, q, rarity);
    }
}

/// Rules out the columns that are 1 on none or on all of `rows` rows.
#[inline(always)]
fn keep_splits(gains: &mut Lanes, ones: &[u64; STRIP], rows: usize) {
    for lane in 0..STRIP {
        let splits = (ones[lane] > 0) & (ones[lane] < rows as u64);
        gains[lane] = if splits { gains[lane] } else { f32::NEG_INFINITY };
    }
}

/// One over the share of each label.
#[inline(always)]
fn rarity([positives, negatives]: [usize; 2]) -> [f32; 2] {
    let rows = (positives + negatives) as f32;
    [rows / positives.max(1) as f32, rows / negatives.max(1) as f32]
}

/// The bits saved by coding `p` positive and `q` negative labels at their own rates and not at
/// the expected ones. A difference of entropies would be the same but for its rounding errors.
#[inline(always)]
fn surprise(p: f32, q: f32, rarity: [f32; 2]) -> f32 {
    let each = 1.0 / if p + q > 1.0 { p + q } else { 1.0 };
    p * log2(p * each * rarity[0]) + q * log2(q * each * rarity[1])
}

/// The logarithm to within 3e-5, and closer near 1. It is finite at 0.
#[inline(always)]
fn log2(x: f32) -> f32 {
    /// Interpolates log2(1 + t) / t for 1 + t between the square roots of 1/2 and 2.
    const SERIES: [f32; 5] =
        [1.442_610_5, -0.720_155_84, 0.486_461_43, -0.396_402_18, 0.254_861_15];
    let bits = x.to_bits().cast_signed();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let t = f32::from_bits((bits - (exponent << 23)).cast_unsigned()) - 1.0;
    let tail = SERIES[2] + t * (SERIES[3] + t * SERIES[4]);
    exponent as f32 + t * (SERIES[0] + t * (SERIES[1] + t * tail))
}
