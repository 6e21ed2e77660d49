//! The oracles POS and NEG (Sakai, Takimoto and Maruoka, section 2).

use std::collections::BTreeMap;

use boolcore::{Columns, Point};

use crate::Result;

/// Draws labelled examples of one target, each independently of the others.
///
/// Only [`example`](Self::example) must be written. The other two methods have the same
/// distribution as that many calls of it, and an oracle overrides them to be faster.
pub trait ExampleOracle {
    /// POS when `label` is true, and NEG when it is false. A constant target gives
    /// [`EmptyClass`](crate::Error::EmptyClass) for one of the two.
    fn example(&mut self, label: bool) -> Result<Point>;

    /// `count` examples of one class, as the rows of a table. An empty table may have no columns.
    fn columns(&mut self, label: bool, count: usize) -> Result<Columns> {
        let points = (0..count).map(|_| self.example(label)).collect::<Result<Vec<_>>>()?;
        Ok(Columns::from_points(&points, points.first().map_or(0, Point::len)))
    }

    /// `count` examples of one class, as the distinct points and how often each was drawn.
    fn multiset(&mut self, label: bool, count: u64) -> Result<Vec<(Point, u64)>> {
        multiset_by_columns(self, label, count)
    }
}

/// Draws every example of a multiset, a batch at a time.
pub(crate) fn multiset_by_columns(
    oracle: &mut (impl ExampleOracle + ?Sized),
    label: bool,
    count: u64,
) -> Result<Vec<(Point, u64)>> {
    const BATCH: usize = 4096;
    let mut drawn = BTreeMap::new();
    for start in (0..count).step_by(BATCH) {
        let batch = oracle.columns(label, (count - start).min(BATCH as u64) as usize)?;
        batch.to_points().into_iter().for_each(|point| *drawn.entry(point).or_default() += 1);
    }
    Ok(drawn.into_iter().collect())
}
