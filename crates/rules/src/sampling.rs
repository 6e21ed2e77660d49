//! A sample of rows that needs no generator.

/// Rows that are evenly spread, by steps that do not fall in time with a table that repeats itself.
pub(crate) fn spread_rows(rows: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let at = move |step: usize| {
        ((u128::from((step as u64).wrapping_mul(GOLDEN)) * rows as u128) >> 64) as usize
    };
    (0..rows.min(most)).map(move |step| if rows <= most { step } else { at(step) })
}
