//! Hamming distances between all pairs of columns.

#![allow(clippy::needless_range_loop, reason = "loops over lanes become single instructions")]

/// The words of one cache line, which is also the widest load.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Line([u64; LINE]);

const LINE: usize = 8;

/// The columns that meet each other column together, so that it is loaded once for them all.
const GROUP: usize = 4;

/// Short columns of equal length, packed for comparing each with every other.
#[derive(Clone, Debug)]
pub struct PackedColumns {
    lines: Vec<Line>,
    lines_each: usize,
}

impl PackedColumns {
    /// The most words in a column. Four distances then fit in one word.
    pub const MAX_WORDS: usize = 1023;

    /// Packs columns of `words` words each.
    ///
    /// # Panics
    /// If `words` is 0 or over [`MAX_WORDS`](Self::MAX_WORDS).
    pub fn new<'a>(columns: impl IntoIterator<Item = &'a [u64]>, words: usize) -> Self {
        assert!((1..=Self::MAX_WORDS).contains(&words), "columns of {words} words");
        let lines = columns.into_iter().flat_map(|column| lines_of(&column[..words])).collect();
        Self { lines, lines_each: words.div_ceil(LINE) }
    }

    /// Calls `visit(i, distances)` for each column `i` from `first` on. `distances` has the
    /// number of ones in `offset ^ column i ^ column j`, for `j` from `i + 1` on.
    pub fn each_distance(
        &self,
        offset: &[u64],
        first: usize,
        mut visit: impl FnMut(usize, &[u16]),
    ) {
        let offset: Vec<Line> = lines_of(offset).collect();
        let columns = self.lines.len() / self.lines_each;
        let mut group = vec![[Line::default(); GROUP]; self.lines_each];
        let mut distances = vec![0; GROUP * columns];
        for start in (first..columns).step_by(GROUP) {
            let lines = &self.lines[start * self.lines_each..];
            compare_group(lines, &offset, &mut group, &mut distances);
            let rows = distances.chunks_exact(columns).take(columns - start);
            for (member, row) in rows.enumerate() {
                visit(start + member, &row[member + 1..columns - start]);
            }
        }
    }
}

fn lines_of(words: &[u64]) -> impl Iterator<Item = Line> {
    words.chunks(LINE).map(|words| {
        let mut line = Line::default();
        line.0[..words.len()].copy_from_slice(words);
        line
    })
}

dispatched! {
    /// Compares the first few columns of `lines` with all of them. `group` is working space.
    fn compare_group(lines: &[Line], offset: &[Line], group: &mut [[Line; GROUP]], out: &mut [u16]) {
        let (columns, stride) = (lines.chunks_exact(group.len()), out.len() / GROUP);
        for (member, column) in columns.clone().take(GROUP).enumerate() {
            for ((lines, line), offset) in group.iter_mut().zip(column).zip(offset) {
                for word in 0..LINE {
                    lines[member].0[word] = line.0[word] ^ offset.0[word];
                }
            }
        }
        for (index, column) in columns.enumerate() {
            let mut sums = [[0u64; LINE]; GROUP];
            for (lines, line) in group.iter().zip(column) {
                for member in 0..GROUP {
                    for word in 0..LINE {
                        let differing = lines[member].0[word] ^ line.0[word];
                        sums[member][word] += u64::from(differing.count_ones());
                    }
                }
            }
            // Adding across a vector is slow, so the four sums share one such addition.
            let mut packed = 0;
            for word in 0..LINE {
                packed += sums[0][word] | sums[1][word] << 16 | sums[2][word] << 32 | sums[3][word] << 48;
            }
            for member in 0..GROUP {
                out[member * stride + index] = (packed >> (16 * member)) as u16;
            }
        }
    }
}
