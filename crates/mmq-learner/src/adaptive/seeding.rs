//! Finds new terms. One literal, the pin, is enough to keep a term from disturbing the others.

use boolcore::{Bits, Literal, Point};
use rand::seq::IndexedRandom;

use tracing::debug;

use super::asking::Focus;
use super::drafts::Id;
use super::learner::Learner;
use crate::rounds::Step;

/// With this many variables cleared, an anchor has enough stand-ins to be checked.
const ENOUGH_CLEARED: usize = 4;

impl Learner<'_> {
    /// Explains a positive point that no draft covers, by a new seed or a draft that is too long.
    /// Returns the seed's distance from the reference.
    ///
    /// A counterexample is a surer anchor than the end of a search, and a query tells whether it
    /// can serve. That is paid on a retry, and where the search's end could not be checked later.
    pub(super) fn absorb(&mut self, positive: &Point, is_retry: bool) -> Step<Option<usize>> {
        let Some(reference) = self.reference.clone() else { return Ok(None) };
        let Ok((mut anchor, var)) = self.search(positive, &reference, None)? else {
            return Ok(None);
        };
        let distance = anchor.distance(&reference);
        if distance == 1 && !self.keeps_reference(var)? {
            return Ok(None);
        }
        if let Some(id) = self.drafts.owner(var) {
            // The point that was said to be positive is the silenced one.
            self.drafts.silence(&mut anchor, None);
            self.accuse(id, var, &anchor, positive)?;
            return Ok(None);
        }

        let cleared = anchor.difference_set(positive);
        let steps = cleared.count_ones();
        if steps > 0
            && (is_retry || steps < ENOUGH_CLEARED && self.cache.is_certain(positive))
            && !self.ask(&positive.flipped([var]), Focus::default().testing(var))?
        {
            anchor = positive.clone();
        }
        self.plant(var, anchor, cleared);
        Ok(Some(distance))
    }

    fn plant(&mut self, var: usize, anchor: Point, cleared: Bits) {
        debug!("a new term has {:?}", Literal::at(&anchor, var));
        self.drafts.plant(var, anchor, cleared);
    }

    /// Whether `point`, said to be positive, stays so with draft `id` silenced too. Then an unknown
    /// term holds there, and it is pinned, at `pin` if a search has already found one.
    pub(super) fn follow_lead(
        &mut self,
        id: Id,
        mut point: Point,
        pin: Option<usize>,
    ) -> Step<bool> {
        // The pin may be false, so a few more literals go with it. All would be too many, as a
        // false literal may be one that the other term needs.
        let literals = self.drafts[id].literals().sample(self.rng, 2);
        literals
            .chain(self.drafts[id].literals().first())
            .for_each(|&literal| (!literal).satisfy(&mut point));
        self.drafts.silence(&mut point, None);
        if self.fresh(&point, Focus::default())? != Some(true) {
            return Ok(false);
        }

        debug!("another term interferes");
        self.interferences += 1;
        let planted = match pin.filter(|&var| self.drafts.free().get(var)) {
            Some(var) => {
                self.plant(var, point.clone(), Bits::zeros(point.len()));
                true
            }
            None => self.absorb(&point, false)?.is_some(),
        };
        if planted {
            self.sweep()?;
        }
        Ok(true)
    }

    /// Pins the unknown terms that flips of the reference run into, for as long as there are many.
    ///
    /// The number of flips adapts so that about half of the probes are positive. Where the terms
    /// are single literals it falls to one, and each probe finds a term.
    fn sweep(&mut self) -> Step {
        let Some(centre) = self.reference.clone() else { return Ok(()) };
        let pool = self.shuffled(&self.drafts.free().clone());
        let (mut next, mut group) = (0, pool.len() / 4);
        loop {
            let free = self.drafts.free();
            let most = free.count_ones().div_ceil(2);
            if most == 0 {
                return Ok(());
            }
            group = group.clamp(1, most);
            let mut point = centre.clone();
            let places = (next..next + pool.len()).map(|place| place % pool.len());
            for place in places.filter(|&place| free.get(pool[place])).take(group) {
                point.flip(pool[place]);
                next = place + 1;
            }
            self.drafts.silence(&mut point, None);
            if self.fresh(&point, Focus::default())? == Some(true) {
                let Some(distance) = self.absorb(&point, false)? else { return Ok(()) };
                group = distance.min(group * 2 / 3);
            } else if group < most {
                group *= 2;
            } else {
                return Ok(());
            }
        }
    }
}
