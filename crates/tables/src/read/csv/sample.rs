//! Keeping a sample of the rows of a table that is too large to hold.

use super::part::Part;

/// A sample that halves whenever it outgrows its memory. The same file gives the same one.
pub(super) struct Sample {
    most_bytes: u64,
    /// The rows that were offered.
    pub(super) seen: usize,
    /// The place of each kept row among those, once some have gone.
    kept: Vec<usize>,
    halvings: u32,
}

impl Sample {
    /// The sample that is all of these first rows.
    pub(super) fn new(most_bytes: u64, first: &Part) -> Self {
        Self { most_bytes, seen: first.rows, kept: Vec::new(), halvings: 0 }
    }

    /// Moves the sampled rows of `next` to `whole`.
    pub(super) fn append(&mut self, whole: &mut Part, next: &mut Part) {
        let rows = self.seen..self.seen + next.rows;
        self.seen = rows.end;
        if self.halvings > 0 {
            let kept = self.thin(next, rows);
            self.kept.extend(kept);
        }
        whole.append(next);
        // The spellings of categories stay, whichever rows go.
        let bytes =
            whole.columns.iter().map(|cells| cells.bytes_at(whole.rows) - cells.bytes_at(0));
        if bytes.sum::<u64>() > self.most_bytes {
            let rows = if self.halvings == 0 {
                (0..self.seen).collect()
            } else {
                std::mem::take(&mut self.kept)
            };
            self.halvings += 1;
            self.kept = self.thin(whole, rows);
        }
    }

    /// Drops the rows that are not drawn from a part that has these, and gives the others.
    fn thin(&self, part: &mut Part, rows: impl IntoIterator<Item = usize>) -> Vec<usize> {
        // Steps of the golden ratio do not fall in time with a table that repeats itself.
        let is_drawn = |row: usize| {
            (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros() >= self.halvings
        };
        let (places, kept): (Vec<_>, Vec<_>) =
            rows.into_iter().enumerate().filter(|&(_, row)| is_drawn(row)).unzip();
        part.columns.iter_mut().for_each(|cells| cells.retain(&places));
        part.rows = places.len();
        kept
    }
}
