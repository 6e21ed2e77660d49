//! The terms so far. They never share a variable.

use std::ops::{Index, IndexMut};

use boolcore::{Bits, Dnf, Literal, Point};
use rustc_hash::FxHashMap;

/// The place of a draft. It holds until [`Drafts::compact`].
pub(super) type Id = usize;

/// A term that may be unfinished or wrong.
pub(super) struct Draft {
    /// The first is its *pin*. With none, the draft is dissolved and holds nowhere.
    literals: Vec<Literal>,
    /// A point believed to satisfy the true term.
    pub(super) anchor: Point,
    /// While it is a *seed*, with only its pin: the variables already seen not to matter.
    pub(super) cleared: Option<Bits>,
    /// How often it was accused and found blameless.
    pub(super) strikes: usize,
    /// How often a counterexample has cost it a literal.
    pub(super) cuts: usize,
}

impl Draft {
    pub(super) fn literals(&self) -> &[Literal] {
        &self.literals
    }

    pub(super) fn size(&self) -> usize {
        self.literals.len()
    }

    fn is_seed(&self) -> bool {
        self.cleared.is_some()
    }

    pub(super) fn covers(&self, point: &Point) -> bool {
        !self.literals.is_empty() && self.violated_at(point).next().is_none()
    }

    pub(super) fn violated_at(&self, point: &Point) -> impl Iterator<Item = Literal> {
        self.literals.iter().copied().filter(|literal| !literal.eval(point))
    }
}

pub(super) struct Drafts {
    drafts: Vec<Draft>,
    owners: FxHashMap<usize, Id>,
    free: Bits,
}

impl Drafts {
    pub(super) fn new(vars: usize) -> Self {
        Self { drafts: Vec::new(), owners: FxHashMap::default(), free: Bits::ones(vars) }
    }

    /// The variables that no draft has.
    pub(super) fn free(&self) -> &Bits {
        &self.free
    }

    pub(super) fn owner(&self, var: usize) -> Option<Id> {
        self.owners.get(&var).copied()
    }

    /// Every draft, the dissolved ones too.
    pub(super) fn all(&self) -> &[Draft] {
        &self.drafts
    }

    /// The drafts that are neither seeds nor dissolved.
    pub(super) fn grown(&self) -> impl Iterator<Item = &Draft> {
        self.drafts.iter().filter(|draft| draft.size() > 0 && !draft.is_seed())
    }

    pub(super) fn newest_seed(&self) -> Option<Id> {
        self.drafts.iter().rposition(Draft::is_seed)
    }

    pub(super) fn to_dnf(&self) -> Dnf {
        self.grown().map(|draft| draft.literals.clone().into()).collect()
    }

    /// Adds a seed whose pin is the literal on the free variable `var` that holds at `anchor`.
    pub(super) fn plant(&mut self, var: usize, anchor: Point, cleared: Bits) {
        let pin = Literal::at(&anchor, var);
        self.drafts.push(Draft {
            literals: vec![],
            anchor,
            cleared: Some(cleared),
            strikes: 0,
            cuts: 0,
        });
        self.add(self.drafts.len() - 1, pin);
    }

    /// Gives a draft a literal on a free variable.
    pub(super) fn add(&mut self, id: Id, literal: Literal) {
        debug_assert!(self.free.get(literal.var()));
        self.free.set(literal.var(), false);
        self.owners.insert(literal.var(), id);
        self.drafts[id].literals.push(literal);
    }

    /// Takes `var` from whichever draft has it.
    pub(super) fn release(&mut self, var: usize) {
        if let Some(id) = self.owners.remove(&var) {
            self.free.set(var, true);
            self.drafts[id].literals.retain(|literal| literal.var() != var);
        }
    }

    /// Frees all of a draft's variables, and returns the literals that it had.
    pub(super) fn dissolve(&mut self, id: Id) -> Vec<Literal> {
        let literals = std::mem::take(&mut self.drafts[id].literals);
        literals.iter().for_each(|literal| self.release(literal.var()));
        literals
    }

    /// Forgets the dissolved drafts.
    pub(super) fn compact(&mut self) {
        if self.drafts.extract_if(.., |draft| draft.size() == 0).count() > 0 {
            for (id, draft) in self.drafts.iter().enumerate() {
                self.owners.extend(draft.literals.iter().map(|literal| (literal.var(), id)));
            }
        }
    }

    /// Turns off every draft but `keep`, by flipping its pin if it holds.
    pub(super) fn silence(&self, point: &mut Point, keep: Option<Id>) {
        for (id, draft) in self.drafts.iter().enumerate() {
            if draft.covers(point) && keep != Some(id) {
                point.flip(draft.literals[0].var());
            }
        }
    }

    /// `point`, changed so that draft `id` holds and no other does.
    pub(super) fn only(&self, id: Id, mut point: Point) -> Point {
        self.drafts[id].literals.iter().for_each(|literal| literal.satisfy(&mut point));
        self.silence(&mut point, Some(id));
        point
    }

    /// The point from which a draft's variables are tested.
    pub(super) fn base(&self, id: Id) -> Point {
        self.only(id, self.drafts[id].anchor.clone())
    }
}

impl Index<Id> for Drafts {
    type Output = Draft;

    fn index(&self, id: Id) -> &Draft {
        &self.drafts[id]
    }
}

impl IndexMut<Id> for Drafts {
    fn index_mut(&mut self, id: Id) -> &mut Draft {
        &mut self.drafts[id]
    }
}
