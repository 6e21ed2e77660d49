//! Chooses the negative point towards which the searches for new terms go.
//!
//! A negative counterexample will do, unless it may be an exception. Then only membership queries
//! can vouch for a reference, and next to a false one every variable looks like a term.

use boolcore::Point;
use rand::RngExt;
use tracing::debug;

use super::asking::Focus;
use super::learner::Learner;
use crate::rounds::Step;

/// The points tried, of each kind, in search of a negative one.
const PROBES: usize = 8;

/// A reference with this many positive neighbours in a row is worth replacing.
const POSITIVE_NEIGHBOURS: usize = 3;

impl Learner<'_> {
    /// A negative point that is no exception, if one can be found.
    pub(super) fn find_reference(&mut self) -> Step<Option<Point>> {
        let negative = self.cache.examples().iter().rfind(|example| !example.label);
        let Some(negative) = negative.map(|example| example.point.clone()) else { return Ok(None) };
        if !self.exceptions {
            return Ok(Some(negative));
        }
        match self.probe_for_negative(None)? {
            None => self.probe_for_negative(Some(&negative)),
            found => Ok(found),
        }
    }

    /// Tries random points, or the neighbours of `near`.
    fn probe_for_negative(&mut self, near: Option<&Point>) -> Step<Option<Point>> {
        let vars = self.order.len();
        for _ in 0..PROBES {
            let point = match near {
                Some(near) => near.flipped([self.rng.random_range(0..vars)]),
                None => {
                    let mut point = Point::random(vars, self.rng);
                    self.drafts.silence(&mut point, None);
                    point
                }
            };
            if self.cache.ask(&point)?.value == Some(false) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// Whether the reference stands, after a search has met no other 0 and ended at `var`.
    pub(super) fn keeps_reference(&mut self, var: usize) -> Step<bool> {
        let Some(reference) = self.reference.clone().filter(|_| self.exceptions) else {
            return Ok(true);
        };
        let mut better = None;
        for positives in 1..=2 * PROBES {
            if self.fresh(&reference, Focus::default().testing(var))? != Some(true) {
                return Ok(true);
            }
            // Where most terms are single literals, no negative point has a better neighbourhood.
            if positives == POSITIVE_NEIGHBOURS {
                better = self.probe_for_negative(None)?;
                if better.is_some() {
                    break;
                }
            }
        }
        debug!("the reference seems false");
        self.reference = if better.is_some() { better } else { self.find_reference()? };
        Ok(false)
    }
}
