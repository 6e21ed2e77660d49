//! The frontier of error against size.

use super::result::Size;
use crate::learn::MOST_SIZES;

/// A few sizes from a constant up, each with a lower loss than the last, among which is the chosen one.
pub(super) fn frontier(chosen: Size, mut others: Vec<Size>) -> Vec<Size> {
    let (literals, loss) =
        (|size: &Size| size.model.literals(), |size: &Size| size.train.log_loss.unwrap_or(0.0));
    others.retain(|size| literals(size) != literals(&chosen));
    others.sort_by(|left, right| {
        literals(left).cmp(&literals(right)).then(loss(left).total_cmp(&loss(right)))
    });
    others.dedup_by(|larger, smaller| {
        literals(larger) == literals(smaller)
            || !larger.model.is_balanced && loss(larger) >= loss(smaller)
    });
    // The small sizes differ most, so the size that adds least to the one before it goes first.
    while others.len() >= MOST_SIZES {
        let growth = |place: usize| {
            literals(&others[place + 1]) as f64 / literals(&others[place - 1]).max(1) as f64
        };
        let crowded =
            (2..others.len() - 1).min_by(|&left, &right| growth(left).total_cmp(&growth(right)));
        others.remove(crowded.expect("there are many sizes"));
    }
    others.insert(others.partition_point(|size| literals(size) < literals(&chosen)), chosen);
    others
}
