//! The binary search that the learners and the net share.

use boolcore::Point;

use super::Step;

/// Searches the walk that flips each variable of `path` in turn, from `positive` to a point taken
/// to be negative. Returns a positive point of the walk whose next is negative, and the place in
/// `path` of the variable between the two. `path` must not be empty.
pub(crate) fn edge(
    positive: &Point,
    path: &[usize],
    mut is_positive: impl FnMut(&Point) -> Step<bool>,
) -> Step<(Point, usize)> {
    let (mut point, mut open) = (positive.clone(), 0..path.len());
    while open.len() > 1 {
        let middle = open.start.midpoint(open.end);
        let further = point.flipped(path[open.start..middle].iter().copied());
        if is_positive(&further)? {
            (point, open.start) = (further, middle);
        } else {
            open.end = middle;
        }
    }
    Ok((point, open.start))
}
