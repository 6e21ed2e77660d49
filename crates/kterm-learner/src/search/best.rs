//! Keeping the best few of many.

/// The items of highest score among those offered.
pub(super) struct Best<T> {
    capacity: usize,
    bar: f32,
    items: Vec<(f32, T)>,
}

impl<T> Best<T> {
    /// Room for `capacity` items, which is not 0, with scores above `bar`.
    pub(super) fn new(capacity: usize, bar: f32) -> Self {
        Self { capacity, bar, items: Vec::with_capacity(2 * capacity.min(64)) }
    }

    /// The score to beat.
    #[inline]
    pub(super) fn bar(&self) -> f32 {
        self.bar
    }

    #[inline]
    pub(super) fn offer(&mut self, score: f32, item: T) {
        if score > self.bar {
            self.items.push((score, item));
            if self.items.len() >= 2 * self.capacity {
                let last = self.capacity - 1;
                self.bar = self.items.select_nth_unstable_by(last, |a, b| b.0.total_cmp(&a.0)).1.0;
                self.items.truncate(self.capacity);
            }
        }
    }

    /// The items with their scores, best first.
    pub(super) fn into_sorted(mut self) -> Vec<(f32, T)> {
        self.items.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.items.truncate(self.capacity);
        self.items
    }
}
