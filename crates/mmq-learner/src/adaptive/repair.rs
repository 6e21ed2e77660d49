//! Mends a draft that lacks a literal or has one too many.

use boolcore::{Literal, Point};
use rand::seq::{IteratorRandom, SliceRandom};
use tracing::debug;

use super::asking::Focus;
use super::drafts::Id;
use super::learner::Learner;
use crate::rounds::{Edge, Step};

/// A draft built on lies or on an exception can defend every literal. It survives this many
/// accusations that change nothing.
const MAX_STRIKES: usize = 3;

/// An audit ends when at most this many literals in a row are needed.
const MAX_AUDIT: usize = 8;

/// A point that satisfies a literal by more than chance is a bit of evidence, and one that violates
/// a literal counts this many against.
const VIOLATION_BITS: usize = 4;

/// The bits of evidence that are worth a query.
const ENOUGH_EVIDENCE: usize = 8;

/// How a hunt for a missing literal ended.
pub(super) enum Hunt {
    /// The draft now has a literal on this variable.
    Added(usize),
    Nothing,
}

impl Learner<'_> {
    /// Whether a draft's base is positive, by either of two new answers, if there are any.
    pub(super) fn is_anchored(&mut self, id: Id, focus: Focus) -> Step<Option<bool>> {
        let base = self.drafts.base(id);
        Ok(match self.fresh(&base, focus)? {
            Some(false) => self.fresh(&base, focus)?.or(Some(false)),
            first => first,
        })
    }

    /// Explains a negative counterexample that a draft covers.
    pub(super) fn tighten(&mut self, id: Id, negative: &Point) -> Step {
        self.alarm();
        match self.hunt(id, negative)? {
            Hunt::Added(_) => self.recheck(id)?,
            Hunt::Nothing => self.strike(id),
        }
        Ok(())
    }

    /// Searches between a draft's base and a negative point that it covers for a missing literal.
    pub(super) fn hunt(&mut self, id: Id, negative: &Point) -> Step<Hunt> {
        let base = self.drafts.base(id);
        let negative = self.drafts.only(id, negative.clone());
        let (boundary, var) = match self.search(&base, &negative, Some(id))? {
            Ok(found) => found,
            Err(failure) => {
                let is_false = matches!(failure, Edge::FalseStart) || base == negative;
                if is_false && self.is_anchored(id, Focus::on(id))? != Some(true) {
                    debug!("the anchor of {:?} is false", self.drafts[id].literals());
                    self.drafts.dissolve(id);
                }
                return Ok(Hunt::Nothing);
            }
        };
        let literal = Literal::at(&base, var);
        if self.needs(id, literal)? == Some(false) {
            // The search was led astray, by a lie or into another term.
            if !self.follow_lead(id, boundary, Some(var))? {
                self.alarm();
            }
            return Ok(Hunt::Nothing);
        }
        debug!("{literal:?} is missing from {:?}", self.drafts[id].literals());
        self.claim(id, literal, &base)?;
        Ok(Hunt::Added(var))
    }

    /// Adds a literal to a draft, even if another has its variable.
    fn claim(&mut self, id: Id, literal: Literal, base: &Point) -> Step {
        let var = literal.var();
        if let Some(other) = self.drafts.owner(var) {
            self.alarm();
            let is_same = self.drafts[other].literals().contains(&literal)
                && self.needs(other, literal)? == Some(true);
            if is_same && self.is_anchored(other, Focus::on(other))? == Some(false) {
                self.drafts.dissolve(other);
            } else if is_same {
                debug!("two drafts that both need {literal:?} are one term");
                let merged = self.drafts.dissolve(other).into_iter().filter(|own| own.eval(base));
                merged.for_each(|own| self.drafts.add(id, own));
            }
            self.drafts.release(var);
        }
        self.drafts.add(id, literal);
        Ok(())
    }

    /// Tries the cheap explanation of a positive counterexample: that the draft which it most
    /// nearly satisfies has literals too many. True if that draft now covers it.
    pub(super) fn loosen_nearest(&mut self, positive: &Point) -> Step<bool> {
        // The bits of evidence that the point lies in the draft's true term.
        let evidence = |id: Id| {
            let (size, violated) =
                (self.drafts[id].size(), self.drafts[id].violated_at(positive).count());
            let oversize = if self.sizes.is_oversize(size) { ENOUGH_EVIDENCE } else { 0 };
            (size + oversize).saturating_sub(violated * VIOLATION_BITS)
        };
        let nearest = (0..self.drafts.all().len()).max_by_key(|&id| evidence(id));
        let Some(id) = nearest.filter(|&id| evidence(id) >= ENOUGH_EVIDENCE) else {
            return Ok(false);
        };

        // Asked twice, as one lie could otherwise cost a sound draft a literal.
        let is_inside =
            self.is_inside(id, positive, None)? && self.is_inside(id, positive, None)?;
        if is_inside {
            self.cut_to(id, positive)?;
        }
        Ok(is_inside)
    }

    /// Whether a positive point is in a draft's true term: then a literal of the draft turns it off.
    /// It is not the literal on `except`.
    fn is_inside(&mut self, id: Id, positive: &Point, except: Option<usize>) -> Step<bool> {
        let held = self.drafts[id].literals().iter().filter(|literal| literal.eval(positive));
        let vars = held.map(|literal| literal.var()).filter(|&var| Some(var) != except);
        let Some(var) = vars.choose(self.rng) else { return Ok(false) };
        Ok(!self.ask(&positive.flipped([var]), Focus::on(id).testing(var))?)
    }

    /// Explains a positive point that `var` turns off, though the draft that has `var` does not
    /// cover it. The search for that `boundary` began at `origin`.
    pub(super) fn accuse(&mut self, id: Id, var: usize, boundary: &Point, origin: &Point) -> Step {
        let literal = Literal::at(boundary, var);
        if !self.drafts[id].literals().contains(&literal) {
            // No term has both of a variable's literals.
            self.drop_literal(id, !literal);
            return Ok(());
        }
        let is_own = match self.needs(id, literal)? {
            Some(needed) => needed,
            None => self.is_inside(id, boundary, Some(var))?,
        };
        if !is_own {
            self.drop_literal(id, literal);
        } else {
            let is_inside = !self.ask(&origin.flipped([var]), Focus::on(id).testing(var))?;
            self.cut_to(id, if is_inside { origin } else { boundary })?;
        }
        Ok(())
    }

    /// Drops the literals that are false at a point of the draft's true term.
    fn cut_to(&mut self, id: Id, positive: &Point) -> Step {
        let violated: Vec<_> = self.drafts[id].violated_at(positive).collect();
        violated.into_iter().for_each(|literal| self.drop_literal(id, literal));
        self.drafts[id].cuts += 1;
        if self.drafts[id].cuts > 1 && self.is_anchored(id, Focus::on(id))? != Some(true) {
            self.drafts[id].anchor = positive.clone();
        }

        // One lie adds one literal, but a false anchor adds many, and a teacher may refute just one
        // at a time. So test some more, the more the oftener this draft has been cut.
        let enough = (self.drafts[id].cuts - 1).min(MAX_AUDIT);
        let mut literals = self.drafts[id].literals().to_vec();
        literals.shuffle(self.rng);
        let mut passed = 0;
        while passed < enough
            && let Some(literal) = literals.pop()
        {
            passed += 1;
            if self.needs(id, literal)? == Some(false) && self.needs(id, literal)? != Some(true) {
                self.drop_literal(id, literal);
                passed = 0;
            }
        }
        if enough > 0 { self.recheck(id) } else { Ok(()) }
    }

    fn drop_literal(&mut self, id: Id, literal: Literal) {
        debug!("{literal:?} is dropped from {:?}", self.drafts[id].literals());
        self.drafts.release(literal.var());
        self.alarm();
    }

    fn strike(&mut self, id: Id) {
        self.drafts[id].strikes += 1;
        if self.drafts[id].strikes > MAX_STRIKES {
            debug!("giving up {:?}", self.drafts[id].literals());
            self.drafts.dissolve(id);
        }
    }
}
