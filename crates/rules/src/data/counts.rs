//! A table of counts, in which each row stands for as many rows as its weight.

use super::dataset::Dataset;
use super::repeats::Repeats;
use super::split::Split;

/// The rows that counts are spelt out into. Past that, each of those has a weight.
const MOST_ROWS: usize = 1 << 20;
const MOST_CELLS: usize = 1 << 26;

impl Dataset {
    /// The rows that the weights count, if they are counts: whole numbers, on rows that all differ and
    /// could have repeated so often by chance.
    pub(crate) fn spelt_out(&self) -> Option<Self> {
        let is_count = |&weight: &f64| weight.fract() == 0.0 && weight < 1e12;
        let counts = self.weights.as_ref().filter(|weights| {
            weights.iter().all(is_count) && weights.iter().any(|&weight| weight > 1.0)
        })?;
        let repeats = Repeats::new(self, &Vec::from_iter(0..self.inputs.columns().len()));
        let by_split = !matches!(self.split, Split::Random);
        if !by_split && repeats.groups.iter().any(|group| group.rows > 1)
            || repeats.are_copies(self, |group| group.weight)
        {
            return None;
        }
        let most_rows = MOST_ROWS.min(MOST_CELLS / self.inputs.columns().len().max(1));
        let share = (most_rows as f64 / counts.iter().sum::<f64>()).min(1.0);
        let times = |row: usize| (counts[row] * share).ceil();
        let rows = Vec::from_iter(
            (0..self.rows()).flat_map(|row| std::iter::repeat_n(row, times(row) as usize)),
        );
        let weights =
            (share < 1.0).then(|| rows.iter().map(|&row| counts[row] / times(row)).collect());
        Some(Self {
            weights,
            split: self.split.subset(&rows),
            left_out: self.left_out.clone(),
            unheaded_width: self.unheaded_width,
            ..self.subset(&rows)
        })
    }
}
