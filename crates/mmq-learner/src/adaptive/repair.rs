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
        if self.exceptions && self.is_hole(id, negative)? {
            return Ok(());
        }
        self.alarm();
        match self.hunt(id, negative)? {
            Some(_) => self.recheck(id)?,
            None => self.strike(id),
        }
        Ok(())
    }

    /// Whether a negative point is an exception: the draft's term holds right beside it.
    fn is_hole(&mut self, id: Id, negative: &Point) -> Step<bool> {
        let focus = Focus::on(id);
        let Some(var) = self.harmless_variable(focus, 0) else { return Ok(false) };
        let beside = negative.flipped([var]);
        Ok(self.ask(&beside, focus)? && self.turns_off(id, &beside, focus, None)?)
    }

    /// Searches between a draft's base and a negative point that it covers for a missing literal.
    /// Returns its variable, if the draft gained one.
    pub(super) fn hunt(&mut self, id: Id, negative: &Point) -> Step<Option<usize>> {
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
                return Ok(None);
            }
        };
        let literal = Literal::at(&base, var);
        if self.needs(id, literal)? == Some(false) {
            // The search was led astray, by a lie or into another term.
            if !self.follow_lead(id, boundary, Some(var))? {
                self.alarm();
            }
            return Ok(None);
        }
        debug!("{literal:?} is missing from {:?}", self.drafts[id].literals());
        self.claim(id, literal, &base)?;
        Ok(Some(var))
    }

    /// Adds a literal to a draft, even if another has its variable.
    fn claim(&mut self, id: Id, literal: Literal, base: &Point) -> Step {
        let var = literal.var();
        if let Some(other) = self.drafts.owner(var) {
            self.alarm();
            if self.is_anchored(other, Focus::on(other))? == Some(false) {
                self.drafts.dissolve(other);
            } else if self.drafts[other].literals().contains(&literal)
                && self.turns_off(other, base, Focus::on(id), Some(var))?
                && self.turns_off(other, base, Focus::on(id), Some(var))?
            {
                debug!("two drafts that both need {literal:?} are one term");
                let merged = self.drafts.dissolve(other).into_iter().filter(|part| part.eval(base));
                merged.for_each(|part| self.drafts.add(id, part));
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
        let is_inside = self.turns_off(id, positive, Focus::on(id), None)?
            && self.turns_off(id, positive, Focus::on(id), None)?;
        if is_inside {
            self.cut_to(id, positive)?;
        }
        Ok(is_inside)
    }

    /// Whether a random literal of a draft, other than that on `except`, turns a positive point off.
    /// Then the point is in the draft's true term.
    fn turns_off(
        &mut self,
        id: Id,
        positive: &Point,
        focus: Focus,
        except: Option<usize>,
    ) -> Step<bool> {
        let held = self.drafts[id].literals().iter().filter(|literal| literal.eval(positive));
        let vars = held.map(|literal| literal.var()).filter(|&var| Some(var) != except);
        let Some(var) = vars.choose(self.rng) else { return Ok(false) };
        Ok(!self.ask(&positive.flipped([var]), focus.testing(var))?)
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
            None => self.turns_off(id, boundary, Focus::on(id), Some(var))?,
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

        // One lie adds one literal, but a false anchor adds many, and a teacher may refute just one
        // at a time. So a draft that is cut again is tested further, and more so each time.
        if self.drafts[id].cuts > 1 {
            if self.is_anchored(id, Focus::on(id))? != Some(true) {
                self.drafts[id].anchor = positive.clone();
            }
            self.audit(id, MAX_AUDIT.min(self.drafts[id].cuts - 1))?;
            self.recheck(id)?;
        }
        Ok(())
    }

    /// Drops needless literals, taken at random, until `enough` in a row are needed.
    fn audit(&mut self, id: Id, enough: usize) -> Step {
        let mut literals = self.drafts[id].literals().to_vec();
        literals.shuffle(self.rng);
        let (mut passed, mut needless) = (0, Vec::new());
        while passed < enough
            && let Some(literal) = literals.pop()
        {
            if self.needs(id, literal)? == Some(false) && self.needs(id, literal)? != Some(true) {
                needless.push(literal);
                passed = 0;
            } else {
                // Until now it might have been another term that kept the answers at 1.
                needless.drain(..).for_each(|literal| self.drop_literal(id, literal));
                passed += 1;
            }
        }
        Ok(())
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
