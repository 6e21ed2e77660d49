//! A table of bits in squares of 64 rows by 64 columns, and sets of its rows.

use std::ops::Range;

use boolcore::{Literal, kernels};

/// 64 rows of 64 columns: one word for each column. It is aligned for the widest loads.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Tile(pub(crate) [u64; 64]);

impl Tile {
    /// The tile of up to 64 rows, each given as one word.
    #[inline]
    pub(crate) fn from_rows(rows: impl IntoIterator<Item = u64>) -> Self {
        let mut tile = Self([0; 64]);
        tile.0.iter_mut().zip(rows).for_each(|(slot, row)| *slot = row);
        kernels::transpose(&mut tile.0);
        tile
    }
}

/// A table cut into blocks of 64 rows and bands of 64 columns.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    tiles: Vec<Tile>,
    blocks: usize,
}

impl Tiles {
    /// A table from the `blocks` tiles of the first band, then those of the second, and so on.
    pub(crate) fn new(tiles: Vec<Tile>, blocks: usize) -> Self {
        Self { tiles, blocks }
    }

    /// The tiles that hold `column`, one for each block.
    #[inline]
    pub(crate) fn band_of(&self, column: usize) -> &[Tile] {
        &self.tiles[column / 64 * self.blocks..][..self.blocks]
    }
}

/// Some rows of one block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub(super) block: usize,
    pub(super) rows: u64,
}

#[derive(Clone, Debug)]
struct Run {
    pieces: Range<usize>,
    rows: usize,
}

/// A list of sets of rows, called runs. It stores only the blocks in which a run has rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pieces: Vec<Piece>,
    runs: Vec<Run>,
}

impl Selection {
    /// Appends a run, given as one word for each block from `first_block` on.
    pub(crate) fn push(&mut self, first_block: usize, words: &[u64]) {
        let start = self.pieces.len();
        let pieces = words.iter().zip(first_block..).map(|(&rows, block)| Piece { block, rows });
        self.pieces.extend(pieces.filter(|piece| piece.rows != 0));
        self.runs.push(Run { pieces: start..self.pieces.len(), rows: kernels::count_ones(words) });
    }

    /// The number of rows in a run.
    #[inline]
    pub(crate) fn count(&self, run: usize) -> usize {
        self.runs[run].rows
    }

    /// The rows of a run, in order.
    pub(crate) fn rows(&self, run: usize) -> impl Iterator<Item = usize> + '_ {
        let rows = |piece: Piece| kernels::ones_of([piece.rows]).map(move |r| 64 * piece.block + r);
        self.pieces(run).iter().copied().flat_map(rows)
    }

    /// The number of blocks with rows, summed over the runs: what a pass over it costs.
    #[inline]
    pub(crate) fn blocks(&self) -> usize {
        self.pieces.len()
    }

    /// The same runs, with only the rows on which `literal` holds.
    pub(crate) fn narrowed(&self, tiles: &Tiles, literal: Literal) -> Self {
        narrow(self, tiles.band_of(literal.var()), literal.var() % 64, literal.word_mask())
    }

    #[inline]
    pub(super) fn pieces(&self, run: usize) -> &[Piece] {
        &self.pieces[self.runs[run].pieces.clone()]
    }
}

boolcore::dispatched! {
    fn narrow(selection: &Selection, band: &[Tile], lane: usize, flip: u64) -> Selection {
        let mut narrowed = selection.clone();
        let mut kept = 0;
        for run in &mut narrowed.runs {
            let (start, mut count) = (kept, 0);
            for piece in &selection.pieces[run.pieces.clone()] {
                let rows = piece.rows & (band[piece.block].0[lane % 64] ^ flip);
                // An empty piece is overwritten by the next, as a branch would be mispredicted.
                narrowed.pieces[kept] = Piece { block: piece.block, rows };
                kept += usize::from(rows != 0);
                count += rows.count_ones() as usize;
            }
            *run = Run { pieces: start..kept, rows: count };
        }
        narrowed.pieces.truncate(kept);
        narrowed
    }
}
