//! The binary search that the learners and the fallback share.

use std::ops::Range;

use boolcore::Point;

use super::Step;

/// A search that has been misled this often is better started afresh.
const MAX_BACKTRACKS: usize = 8;

/// Answers the questions of a search.
pub(crate) trait Judge {
    fn is_positive(&mut self, point: &Point) -> Step<bool>;

    /// How many steps of the walk to take for the next question, when the edge is among `open`.
    fn split(&self, open: Range<usize>) -> usize {
        open.start.midpoint(open.end)
    }

    /// Whether a second opinion overturns one side of the edge.
    fn overturns(&mut self, _side: Side) -> Step<bool> {
        Ok(false)
    }
}

impl<F: FnMut(&Point) -> Step<bool>> Judge for F {
    fn is_positive(&mut self, point: &Point) -> Step<bool> {
        self(point)
    }
}

/// One of the two points between which a search has ended.
pub(crate) struct Side<'a> {
    pub(crate) point: &'a Point,
    pub(crate) positive: bool,
    /// The answers since its own. All of them went the other way, as they would after a lie.
    pub(crate) age: usize,
    /// The variables whose flips lead away from the edge.
    pub(crate) beyond: &'a [usize],
}

/// How a search ended.
pub(crate) enum Edge {
    /// `point` is positive, and flipping the variable at `step` of the path makes it negative.
    Found { point: Point, step: usize },
    /// The walk's start was overturned.
    FalseStart,
    /// Its end was, or the answers made no sense, or the path is empty.
    Lost,
}

/// Searches the walk that flips each variable of `path` in turn, from the positive point `start`
/// to a negative one. An answer that the judge overturns takes the search back to where it was.
pub(crate) fn edge(start: &Point, path: &[usize], judge: &mut impl Judge) -> Step<Edge> {
    if path.is_empty() {
        return Ok(Edge::Lost);
    }
    let walked = |from: &Point, steps: Range<usize>| from.flipped(path[steps].iter().copied());
    // A bound is a number of steps, with the time at which it was set.
    let (mut low, mut high) = ((0, 0), (path.len(), 0));
    let (mut earlier_lows, mut earlier_highs) = (Vec::new(), Vec::new());
    let (mut point, mut time) = (start.clone(), 0);
    for _ in 0..=MAX_BACKTRACKS {
        while high.0 - low.0 > 1 {
            time += 1;
            let middle = judge.split(low.0..high.0).clamp(low.0 + 1, high.0 - 1);
            let further = walked(&point, low.0..middle);
            if judge.is_positive(&further)? {
                earlier_lows.push(low);
                (point, low) = (further, (middle, time));
            } else {
                earlier_highs.push(high);
                high = (middle, time);
            }
        }
        let next = walked(&point, low.0..high.0);
        let (before, after) = (&path[..low.0], &path[high.0..]);
        let positive = Side { point: &point, positive: true, age: time - low.1, beyond: before };
        let negative = Side { point: &next, positive: false, age: time - high.1, beyond: after };
        if judge.overturns(positive)? {
            let Some(earlier) = earlier_lows.pop() else { return Ok(Edge::FalseStart) };
            point = walked(&point, earlier.0..low.0);
            earlier_highs.push(high);
            (low, high) = (earlier, (low.0, time));
        } else if judge.overturns(negative)? {
            let Some(earlier) = earlier_highs.pop() else { break };
            earlier_lows.push(low);
            (point, low, high) = (next, (high.0, time), earlier);
        } else {
            return Ok(Edge::Found { point, step: low.0 });
        }
    }
    Ok(Edge::Lost)
}
