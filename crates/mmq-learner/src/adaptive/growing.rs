//! Grows a seed into a term, and checks that a term lacks no literal.

use boolcore::{Bits, Point};
use tracing::debug;

use super::asking::Focus;
use super::drafts::Id;
use super::learner::Learner;
use super::scan::{MAX_STUMBLES, Scan, Scanned};
use super::sizes::Sizes;
use crate::rounds::Step;

/// A draft with more literals is left for a counterexample to mend, even then.
const WORTH_KEEPING: usize = 8;

/// Terms of this size seldom hold by chance, and so seldom mask one another.
const RARE_SIZE: usize = 4;

/// Every so many hunts for a draft's missing literals, one is a new scan.
const HUNTS_PER_SCAN: usize = 4;

impl Learner<'_> {
    /// Turns a seed into a term, or dissolves it.
    pub(super) fn grow(&mut self, id: Id) -> Step {
        let Some(mut cleared) = self.drafts[id].cleared.take() else { return Ok(()) };
        // Among one-literal terms a pin is a whole term, and the teacher checks them all at once.
        if self.sizes.is_all_but_sure(1) && self.drafts.newest_seed().is_some() {
            debug!("term {:?}", self.drafts[id].literals());
            return Ok(());
        }
        cleared &= self.drafts.free();
        let mut scan = self.start_scan(id, &cleared, self.sizes);
        let grown = self.scan(id, &mut scan).and_then(|state| match state {
            Scanned::Unanchored => Ok(false),
            Scanned::Checked => Ok(true),
            Scanned::Unchecked => self.complete(id, scan),
        });
        if matches!(grown, Ok(true)) {
            debug!("term {:?}", self.drafts[id].literals());
        } else {
            debug!("giving up {:?}", self.drafts[id].literals());
            self.drafts.dissolve(id);
            self.alarm();
        }
        grown.map(drop)
    }

    /// Whether a draft that has come to the usual size lacks nothing. That saves the rest of
    /// the scan.
    pub(super) fn is_finished(&mut self, id: Id) -> Step<bool> {
        let far = self.far(id);
        Ok(self.ask(&far, Focus::on(id))? && !self.is_masked(id, far)?)
    }

    /// The base with everything but the draft's own variables flipped. If the true term holds at
    /// both, it has no literal that the draft lacks.
    fn far(&self, id: Id) -> Point {
        self.drafts.only(id, !self.drafts.base(id))
    }

    /// Whether another term accounts for the 1 at `far`. A draft of the usual size is trusted.
    fn is_masked(&mut self, id: Id, far: Point) -> Step<bool> {
        let trusted = self.sizes.is_usual(self.drafts[id].size())
            && (self.drafts[id].size() >= RARE_SIZE || self.drafts.newest_seed().is_some());
        Ok(!trusted && self.follow_lead(id, far, None)?)
    }

    /// Adds the literals that a draft still lacks after a repair.
    pub(super) fn recheck(&mut self, id: Id) -> Step {
        let cleared = self.drafts.free().clone();
        let scan = self.start_scan(id, &cleared, self.sizes);
        self.complete(id, scan).map(drop)
    }

    /// Adds the literals that false answers of 1 hid from the scan. False if that fails.
    fn complete(&mut self, id: Id, mut scan: Scan) -> Step<bool> {
        let (mut stumbles, mut hunts) = (0, 0usize);
        while stumbles < MAX_STUMBLES && self.drafts[id].size() > 0 {
            let (far, drafts) = (self.far(id), self.drafts.all().len());
            if far == self.drafts.base(id) {
                return Ok(true);
            }
            let size = self.drafts[id].size();
            let Some(positive) = self.fresh(&far, Focus::on(id))? else { return Ok(true) };
            if !positive {
                hunts += 1;
                if hunts.is_multiple_of(HUNTS_PER_SCAN) {
                    // With so many missing, a scan finds them for less.
                    scan = self.start_scan(id, &Bits::zeros(far.len()), Sizes::new([]));
                    if let Scanned::Unanchored = self.scan(id, &mut scan)? {
                        return Ok(false);
                    }
                } else {
                    self.hunt_in_scan(id, &mut scan, &far)?;
                }
            } else if !self.is_masked(id, far)? {
                return Ok(true);
            }
            let advanced = self.drafts[id].size() > size || self.drafts.all().len() > drafts;
            stumbles = if advanced { 0 } else { stumbles + 1 };
        }
        Ok(self.drafts[id].size() > WORTH_KEEPING)
    }
}
