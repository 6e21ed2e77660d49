//! The fast path, for neighbouring columns whose cells are all `0` or `1`.
//!
//! Such a cell and its delimiter are a 16-bit lane. A row's lanes are checked and added to those
//! of 15 other rows in plain loops, which the compiler turns into vector instructions.

use std::ops::Range;

use crate::typing::Cells;

const LANE_BITS: usize = u16::BITS as usize;
/// Shorter runs are read as fast one cell at a time.
const SHORTEST_RUN: usize = 4;

/// Up to 64 rows of a run of columns, not yet stored in them.
pub(super) struct Run {
    pub(super) columns: Range<usize>,
    /// The lane of the cell `0`.
    zero: u16,
    /// For each 16 rows, a lane for each column.
    lanes: Vec<u16>,
    rows: usize,
}

impl Run {
    pub(super) fn new(columns: &[Cells], delimiter: u8) -> Self {
        let zero = u16::from_le_bytes([b'0', delimiter]);
        let mut run = Self { columns: 0..0, zero, lanes: Vec::new(), rows: 0 };
        run.choose(columns);
        run
    }

    /// Moves to the longest run of `columns` that are still flags. No delimiter follows the last.
    pub(super) fn choose(&mut self, columns: &[Cells]) {
        let (mut start, mut longest) = (0, 0..0);
        for group in columns[..columns.len() - 1].split(|cells| !cells.is_flags()) {
            if group.len() >= SHORTEST_RUN.max(longest.len()) {
                longest = start..start + group.len();
            }
            start += group.len() + 1;
        }
        self.lanes.resize(64 / LANE_BITS * longest.len(), 0);
        self.columns = longest;
    }

    /// The start of `text`, if that is one row of the run.
    #[inline]
    pub(super) fn matching<'a>(&self, text: &'a [u8]) -> Option<&'a [[u8; 2]]> {
        let cells = text.as_chunks().0.get(..self.columns.len())?;
        let differing =
            cells.iter().fold(0, |bits, &cell| bits | u16::from_le_bytes(cell) ^ self.zero);
        (differing <= 1 && !cells.is_empty()).then_some(cells)
    }

    #[inline]
    pub(super) fn push(&mut self, cells: &[[u8; 2]], columns: &mut [Cells]) {
        let lanes = &mut self.lanes[self.rows / LANE_BITS * cells.len()..];
        let place = self.rows % LANE_BITS;
        for (lane, &cell) in lanes.iter_mut().zip(cells) {
            *lane |= (u16::from_le_bytes(cell) & 1) << place;
        }
        self.rows += 1;
        if self.rows == 64 {
            self.flush(columns);
        }
    }

    /// Stores the rows that are held.
    pub(super) fn flush(&mut self, columns: &mut [Cells]) {
        if self.rows == 0 {
            return;
        }
        let width = self.columns.len();
        for (index, column) in columns[self.columns.clone()].iter_mut().enumerate() {
            let lanes = (0..64 / LANE_BITS).map(|group| self.lanes[group * width + index]);
            column.push_flags(
                lanes.rfold(0, |word, lane| word << LANE_BITS | u64::from(lane)),
                self.rows,
            );
        }
        self.lanes.fill(0);
        self.rows = 0;
    }
}
