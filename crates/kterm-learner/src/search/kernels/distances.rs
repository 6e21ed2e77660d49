//! Hamming distances between all pairs of columns.

/// The words of one cache line. Loads that straddle two lines take twice as long.
const LINE: usize = 8;

/// Columns are padded to a multiple of this many words, which is one turn of the vector loop.
const TURN: usize = 4 * LINE;

/// The columns that meet each other column together, so that it is loaded once for them all.
const GROUP: usize = 4;

/// Short columns of equal length, packed for comparing each with every other.
#[derive(Debug)]
pub(crate) struct PackedColumns {
    words: Vec<u64>,
    /// Where the first column starts, at the start of a cache line.
    start: usize,
    columns: usize,
    stride: usize,
}

impl PackedColumns {
    /// Packs columns of at most `words` words each. Missing words are zero.
    pub(crate) fn new<'a>(columns: impl ExactSizeIterator<Item = &'a [u64]>, words: usize) -> Self {
        let mut packed = Self::zeros(columns.len(), words);
        for (slot, column) in packed.columns_mut().zip(columns) {
            slot[..column.len()].copy_from_slice(column);
        }
        packed
    }

    /// Calls `visit(i, distances)` for each column `i` from `first` on. `distances` has the
    /// number of ones in `offset ^ column i ^ column j`, for `j` from `i + 1` on.
    pub(crate) fn each_distance(
        &self,
        offset: &[u64],
        first: usize,
        mut visit: impl FnMut(usize, &[u32]),
    ) {
        let mut group = Self::zeros(GROUP, self.stride);
        let mut distances = vec![0; GROUP * self.columns];
        for start in (first..self.columns).step_by(GROUP) {
            let columns = self.words_from(start);
            for (slot, column) in group.columns_mut().zip(columns.chunks_exact(self.stride)) {
                slot.iter_mut().zip(column).zip(offset).for_each(|((slot, a), b)| *slot = a ^ b);
            }
            compare(group.words_from(0), columns, &mut distances);
            let rows = distances.chunks_exact(self.columns).take(self.columns - start);
            for (member, row) in rows.enumerate() {
                visit(start + member, &row[member + 1..self.columns - start]);
            }
        }
    }

    /// Calls `visit(distances)` for each of `others`, with its distance to each column.
    pub(crate) fn each_distance_to(&self, others: &[Vec<u64>], mut visit: impl FnMut(&[u32])) {
        let mut group = Self::zeros(GROUP, self.stride);
        let mut distances = vec![0; GROUP * self.columns];
        for others in others.chunks(GROUP) {
            for (slot, other) in group.columns_mut().zip(others) {
                slot[..other.len()].copy_from_slice(other);
            }
            compare(group.words_from(0), self.words_from(0), &mut distances);
            distances.chunks_exact(self.columns).take(others.len()).for_each(&mut visit);
        }
    }

    fn zeros(columns: usize, words: usize) -> Self {
        let stride = words.max(1).next_multiple_of(TURN);
        let words = vec![0u64; columns * stride + LINE];
        Self { start: words.as_ptr().align_offset(8 * LINE).min(LINE), words, columns, stride }
    }

    fn words_from(&self, column: usize) -> &[u64] {
        &self.words[self.start..][column * self.stride..self.columns * self.stride]
    }

    fn columns_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words[self.start..].chunks_exact_mut(self.stride)
    }
}

boolcore::dispatched! {
    /// Writes a row of `out` for each column of `group`, with its distance to each of `columns`.
    fn compare(group: &[u64], columns: &[u64], out: &mut [u32]) {
        let (stride, row) = (group.len() / GROUP, out.len() / GROUP);
        let [a, b, c, d] = [0, 1, 2, 3].map(|member| &group[member * stride..][..stride]);
        for (index, column) in columns.chunks_exact(stride).enumerate() {
            let mut sums = [0u64; GROUP];
            for ((((word, a), b), c), d) in column.iter().zip(a).zip(b).zip(c).zip(d) {
                for (sum, other) in sums.iter_mut().zip([a, b, c, d]) {
                    *sum += u64::from((word ^ other).count_ones());
                }
            }
            for (member, sum) in sums.into_iter().enumerate() {
                out[member * row + index] = sum as u32;
            }
        }
    }
}
