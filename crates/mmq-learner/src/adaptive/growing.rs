//! Finds the rest of a seed's literals by group testing: flip a group of free variables at the
//! anchor, and the answer is 0 if the group holds a literal.

use std::ops::Range;

use boolcore::{Bits, Literal, Point};
use tracing::debug;

use super::asking::Focus;
use super::drafts::Id;
use super::learner::Learner;
use super::repair::Hunt;
use super::sizes::{Progress, Sizes};
use crate::rounds::Step;

/// The fruitless hunts for a missing literal after which a draft is given up.
const MAX_STUMBLES: usize = 4;

/// A draft with more literals is left for a counterexample to mend, even then.
const WORTH_KEEPING: usize = 8;

/// The zeros in a row after which an anchor is checked. A true one has a 1 in every other answer.
const PATIENCE: usize = 7;

/// Each 1 speaks for the anchor, and allows this many more.
const PATIENCE_PER_ONE: usize = 4;

/// Terms of this size seldom hold by chance, and so seldom mask one another.
const RARE_SIZE: usize = 4;

/// Every so many hunts for a draft's missing literals, one is a new scan.
const HUNTS_PER_SCAN: usize = 4;

/// The scan of one draft's candidate variables.
struct Scan {
    sizes: Sizes,
    /// The literals that this scan has found, and one to start with.
    found: usize,
    base: Point,
    pool: Vec<usize>,
    /// The variables before this place are settled.
    next: usize,
    /// The groups that got a 1.
    clear: Vec<Range<usize>>,
    /// The groups that got a 0, and whose last variable was blamed for it by elimination.
    inferred: Vec<Range<usize>>,
    /// The answers of 0 since the last 1.
    zeros: usize,
}

/// How a scan ended.
enum Scanned {
    Unanchored,
    Unchecked,
    /// The draft is known to lack nothing.
    Checked,
}

impl Scan {
    fn progress(&self) -> Progress {
        Progress { found: self.found, scanned: self.next + 1, total: self.pool.len() + 1 }
    }

    fn flipped(&self, group: Range<usize>) -> Point {
        self.base.flipped(self.pool[group].iter().copied())
    }

    fn focus(&self, id: Id) -> Focus<'_> {
        Focus::on(id).sparing(&self.pool[..self.next])
    }
}

impl Learner<'_> {
    /// Turns a seed into a term, or dissolves it.
    pub(super) fn grow(&mut self, id: Id) -> Step {
        let Some(mut cleared) = self.drafts[id].cleared.take() else { return Ok(()) };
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

    /// Begins a scan of the free variables that are not yet `cleared`.
    fn start_scan(&mut self, id: Id, cleared: &Bits, sizes: Sizes) -> Scan {
        let mut unseen = self.drafts.free().clone();
        unseen ^= cleared;
        let mut pool: Vec<usize> = cleared.iter_ones().collect();
        let next = pool.len();
        pool.extend(self.shuffled(&unseen));
        let (base, clear, inferred) = (self.drafts.base(id), Vec::new(), Vec::new());
        Scan { sizes, found: 1, base, pool, next, clear, inferred, zeros: 0 }
    }

    fn scan(&mut self, id: Id, scan: &mut Scan) -> Step<Scanned> {
        // An isolated point looks like the anchor of a very long term. Luby's sequence of
        // patiences, 1, 2, 1, 4, ..., wastes little on the first and still gets to the second.
        let luby = if self.exceptions { (self.false_anchors + 1).trailing_zeros() } else { 0 };
        let mut patience = PATIENCE << luby;
        let mut tried_shortcut = false;
        while scan.next < scan.pool.len() && self.drafts[id].size() > 0 {
            if scan.zeros > patience + PATIENCE_PER_ONE * scan.clear.len() {
                if !self.keeps_faith(id, scan)? {
                    self.false_anchors += 1;
                    return Ok(Scanned::Unanchored);
                }
                patience += scan.zeros / 2;
            }
            if !tried_shortcut && scan.sizes.missing(scan.progress()) == Some(0) {
                tried_shortcut = true;
                // Among one-literal terms a pin is the whole term, and the teacher checks all at once.
                if self.drafts[id].size() == 1
                    && self.sizes.is_all_but_sure(1)
                    && self.drafts.newest_seed().is_some()
                {
                    return Ok(Scanned::Checked);
                }
                let far = self.far(id);
                if self.ask(&far, Focus::on(id))? {
                    if !self.is_masked(id, far)? {
                        return Ok(Scanned::Checked);
                    }
                    scan.base = self.drafts.base(id);
                }
            }
            self.scan_group(id, scan)?;
        }
        Ok(Scanned::Unchecked)
    }

    /// Whether to go on after a run of zeros, which a long term gives and a false anchor too.
    fn keeps_faith(&mut self, id: Id, scan: &Scan) -> Step<bool> {
        let focus = if scan.next == 0 { Focus::on(id) } else { scan.focus(id) };
        Ok(self.is_anchored(id, focus)?.unwrap_or(!scan.clear.is_empty()))
    }

    /// Tests the next group, and narrows it down to its first literal if it has one.
    fn scan_group(&mut self, id: Id, scan: &mut Scan) -> Step {
        let size = scan.sizes.even_group(scan.progress(), None);
        let mut guilty = scan.next..scan.pool.len().min(scan.next + size);
        if self.is_clear(id, scan, guilty.end)? {
            return Ok(());
        }
        let mut age = 0;
        while guilty.end - scan.next > 1 {
            let within = guilty.end - scan.next;
            let size = scan.sizes.even_group(scan.progress(), Some(within));
            let group = scan.next..scan.next + size.min(within - 1);
            if self.is_clear(id, scan, group.end)? {
                age += 1;
            } else {
                (guilty, age) = (group, 0);
            }
        }
        let var = scan.pool[scan.next];
        let doubted = self.doubts(age);
        let refuted = doubted
            && self.fresh(&scan.base.flipped([var]), scan.focus(id).testing(var))? == Some(true);
        scan.next = guilty.end;
        if refuted {
            debug!("x{} was blamed wrongly", var + 1);
            self.alarm();
            let negative = scan.flipped(guilty.start..guilty.end - 1);
            if !self.ask(&negative, Focus::on(id).sparing(&scan.pool[..guilty.start]))? {
                self.hunt_in_scan(id, scan, &negative)?;
            }
        } else if self.drafts.free().get(var) {
            self.drafts.add(id, Literal::at(&scan.base, var));
            scan.found += 1;
            scan.inferred.extend((!doubted && age > 0).then_some(guilty));
        }
        Ok(())
    }

    /// Tests the variables up to place `end`, and moves past them if none is a literal.
    fn is_clear(&mut self, id: Id, scan: &mut Scan, end: usize) -> Step<bool> {
        let clear = self.ask(&scan.flipped(scan.next..end), scan.focus(id))?;
        if clear {
            scan.clear.push(scan.next..end);
            (scan.next, scan.zeros) = (end, 0);
        } else {
            scan.zeros += 1;
        }
        Ok(clear)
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
        let none = self.drafts.free().clone();
        let scan = self.start_scan(id, &none, self.sizes);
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

    /// Hunts for a literal that the scan passed over, and undoes what followed from that.
    fn hunt_in_scan(&mut self, id: Id, scan: &mut Scan, negative: &Point) -> Step {
        if let Hunt::Added(var) = self.hunt(id, negative)?
            && let Some(place) = scan.pool.iter().position(|&candidate| candidate == var)
        {
            scan.found += 1;
            if let Some(group) = scan.inferred.iter().find(|group| group.contains(&place)) {
                let blamed = Literal::at(&scan.base, scan.pool[group.end - 1]);
                if self.drafts.owner(blamed.var()) == Some(id)
                    && self.needs(id, blamed)? == Some(false)
                {
                    self.drafts.release(blamed.var());
                }
            }
            if let Some(group) = scan.clear.iter().find(|group| group.contains(&place))
                && !self.follow_lead(id, scan.flipped(group.clone()), None)?
            {
                self.alarm();
            }
        }
        scan.base = self.drafts.base(id);
        Ok(())
    }
}
