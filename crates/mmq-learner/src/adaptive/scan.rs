//! Finds a draft's literals by group testing: flip a group of free variables at the anchor, and
//! the answer is 0 if the group holds a literal.

use std::ops::Range;

use boolcore::{Bits, Literal, Point};
use tracing::debug;

use super::asking::Focus;
use super::drafts::Id;
use super::learner::Learner;
use super::sizes::{Progress, Sizes};
use crate::rounds::Step;

/// The fruitless hunts for a missing literal after which a draft is given up.
pub(super) const MAX_STUMBLES: usize = 4;

/// The zeros in a row after which an anchor is checked. A true one has a 1 in every other answer.
const PATIENCE: usize = 7;

/// Each 1 speaks for the anchor, and allows this many more.
const PATIENCE_PER_ONE: usize = 4;

/// Each query that a check passes allows at most this many more, which bounds what a lie can buy.
const PATIENCE_PER_CHECK: usize = 16;

/// Moving an anchor costs a query, which pays if there is an interference for every so many terms.
const CROWDED_RATIO: usize = 4;

/// The scan of one draft's candidate variables.
pub(super) struct Scan {
    sizes: Sizes,
    /// The literals that this scan has found, and one to start with.
    found: usize,
    base: Point,
    pool: Vec<usize>,
    /// The variables before this place are settled.
    next: usize,
    /// If the anchor is to be moved: the place from which it agrees with the reference.
    shared_from: Option<usize>,
    /// The groups that got a 1.
    clear: Vec<Range<usize>>,
    /// The groups that got a 0, and whose last variable was blamed for it by elimination.
    inferred: Vec<Range<usize>>,
    /// The answers of 0 since the last 1.
    zeros: usize,
}

/// How a scan ended.
pub(super) enum Scanned {
    /// The anchor seems false.
    Unanchored,
    /// Every variable was tested, but a false 1 may have hidden a literal.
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
    /// Begins a scan of the free variables that are not yet `cleared`.
    pub(super) fn start_scan(&mut self, id: Id, cleared: &Bits, sizes: Sizes) -> Scan {
        let mut unseen = self.drafts.free().clone();
        unseen ^= cleared;
        let mut pool: Vec<usize> = cleared.iter_ones().collect();
        let next = pool.len();
        let is_crowded = self.interferences * CROWDED_RATIO > self.drafts.all().len();
        let mut shared_from = None;
        if let Some(reference) = self.reference.as_ref().filter(|_| is_crowded) {
            let mut apart = reference.difference_set(&self.drafts[id].anchor);
            apart &= &unseen;
            unseen ^= &apart;
            pool.extend(self.shuffled(&apart));
            shared_from = Some(pool.len());
        }
        pool.extend(self.shuffled(&unseen));
        let (base, clear, inferred) = (self.drafts.base(id), Vec::new(), Vec::new());
        Scan { sizes, found: 1, base, pool, next, shared_from, clear, inferred, zeros: 0 }
    }

    pub(super) fn scan(&mut self, id: Id, scan: &mut Scan) -> Step<Scanned> {
        // An isolated point looks like the anchor of a very long term. Luby's sequence of
        // patiences, 1, 2, 1, 4, ..., wastes little on the first and still gets to the second.
        let luby = if self.exceptions { (self.false_anchors + 1).trailing_zeros() } else { 0 };
        let mut patience = PATIENCE << luby;
        let (mut checks, mut tried_shortcut) = (0, false);
        while scan.next < scan.pool.len() && self.drafts[id].size() > 0 {
            if scan.zeros > patience + PATIENCE_PER_ONE * scan.clear.len() {
                checks += 1;
                if !self.keeps_faith(id, scan, checks)? {
                    self.false_anchors += 1;
                    return Ok(Scanned::Unanchored);
                }
                patience += (scan.zeros / 2).min(PATIENCE_PER_CHECK * checks);
            }
            if !tried_shortcut && scan.sizes.missing(scan.progress()) == Some(0) {
                tried_shortcut = true;
                if self.is_finished(id)? {
                    return Ok(Scanned::Checked);
                }
                scan.base = self.drafts.base(id);
            }
            if scan.shared_from.take_if(|&mut place| place <= scan.next).is_some() {
                self.move_to_reference(id, scan)?;
                continue;
            }
            self.scan_group(id, scan)?;
        }
        Ok(Scanned::Unchecked)
    }

    /// Moves the anchor next to the reference. The terms that can interfere there are the same for
    /// every draft, so they are soon pinned.
    fn move_to_reference(&mut self, id: Id, scan: &mut Scan) -> Step {
        for _ in 0..MAX_STUMBLES {
            let Some(reference) = self.reference.clone() else { break };
            let near = self.drafts.only(id, reference);
            if near == scan.base || self.drafts[id].size() == 0 {
                break;
            }
            if self.ask(&near, Focus::on(id))? {
                self.drafts[id].anchor = near.clone();
                scan.base = near;
                break;
            }
            self.hunt_in_scan(id, scan, &near)?;
        }
        Ok(())
    }

    /// Whether to go on after a run of zeros, which a long term gives and a false anchor too.
    /// The longer the runs, the more `checks` it takes, so that a few lies cannot buy many zeros.
    fn keeps_faith(&mut self, id: Id, scan: &Scan, checks: usize) -> Step<bool> {
        let focus = if scan.next == 0 { Focus::on(id) } else { scan.focus(id) };
        for _ in 0..checks {
            match self.is_anchored(id, focus)? {
                Some(true) => {}
                Some(false) => return Ok(false),
                None => return Ok(checks > 1 || !scan.clear.is_empty()),
            }
        }
        Ok(true)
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

    /// Hunts for a literal that the scan passed over, and undoes what followed from that.
    pub(super) fn hunt_in_scan(&mut self, id: Id, scan: &mut Scan, negative: &Point) -> Step {
        if let Some(var) = self.hunt(id, negative)?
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
