//! Keeping a sample of the rows of a table that is too large to hold.

use super::part::Part;

/// A sample that halves whenever it outgrows its memory. The same file gives the same one.
pub(super) struct Sample {
    most_bytes: u64,
    /// The rows that were offered.
    pub(super) seen: usize,
    halvings: u32,
}

impl Sample {
    /// The sample that is all of these first rows.
    pub(super) fn new(most_bytes: u64, first: &Part) -> Self {
        Self { most_bytes, seen: first.rows, halvings: 0 }
    }

    /// Moves the sampled rows of `next` to `whole`.
    pub(super) fn append(&mut self, whole: &mut Part, next: &mut Part) {
        let rows = self.seen..self.seen + next.rows;
        self.seen = rows.end;
        if self.halvings > 0 {
            thin(next, rows, self.halvings);
        }
        whole.append(next);
        // The spellings of categories stay, whichever rows go.
        let bytes =
            whole.columns.iter().map(|cells| cells.bytes_at(whole.rows) - cells.bytes_at(0));
        if bytes.sum::<u64>() > self.most_bytes {
            let kept = (0..self.seen).filter(|&row| is_drawn(row, self.halvings));
            thin(whole, kept, self.halvings + 1);
            self.halvings += 1;
        }
    }
}

/// Whether a row is in the sample after so many halvings. Steps of the golden ratio do not fall in
/// time with a table that repeats itself.
fn is_drawn(row: usize, halvings: u32) -> bool {
    (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros() >= halvings
}

/// Drops the rows that are not drawn from a part that has these.
fn thin(part: &mut Part, rows: impl Iterator<Item = usize>, halvings: u32) {
    let drawn = rows.enumerate().filter(|&(_, row)| is_drawn(row, halvings));
    let places = Vec::from_iter(drawn.map(|(place, _)| place));
    part.columns.iter_mut().for_each(|cells| cells.retain(&places));
    part.rows = places.len();
}
