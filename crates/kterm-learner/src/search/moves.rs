//! The moves of the search. Each changes a formula only for the better, and says whether it did.

use boolcore::{Literal, Term};
use oracles::Rng;
use rand::RngExt;

use super::OuterFamily;
use super::climber::{Candidate, Climber, Part, replaced, with, without};
use super::grow::Beam;
use super::view::View;
use crate::threads;

/// The levels that a beam search usually takes.
const USUAL_LEVELS: usize = 6;

impl Climber<'_> {
    /// Adds a term, found by a beam of this width.
    pub(super) fn add(&self, now: &mut Candidate, width: usize) -> bool {
        if now.errors == 0 || self.room(&now.parts) == 0 {
            return false;
        }
        let (view, old) = (View::new(self, &now.parts, USUAL_LEVELS * width), now.parts.clone());
        let term = view.grow(
            vec![view.node(Term::default())],
            Beam { width, patience: self.tuning().idle_levels },
        );
        term.is_some_and(|term| self.try_move(now, with(&old, self.part(term))))
    }

    /// Drops and refits terms, once each.
    pub(super) fn polish(&self, now: &mut Candidate) -> bool {
        self.drop_terms(now) | self.refit(now)
    }

    /// Relearns each term given the others, from the term and from the term less each literal.
    fn refit(&self, now: &mut Candidate) -> bool {
        let old = now.parts.clone();
        let work = old.len() * self.pass_work(2 * self.stage.vars());
        let proposals = threads::map(old.len(), work, |index| {
            let term = &old[index].term;
            if self.control.should_stop() {
                return None;
            }
            let view = View::new(self, &without(&old, index), term.len() + 4);
            let mut parents = view.shorter(term);
            parents.push(view.node(term.clone()));
            let best = view.grow(parents, Beam { width: 1, patience: 1 });
            best.filter(|best| best != term).map(|best| (index, self.part(best)))
        });
        let mut moved = false;
        for (index, part) in proposals.into_iter().flatten() {
            moved |= self.try_move(now, replaced(&now.parts, index, part));
        }
        moved
    }

    fn drop_terms(&self, now: &mut Candidate) -> bool {
        let terms = now.parts.len();
        let try_drop = |now: &mut Candidate, index| self.try_move(now, without(&now.parts, index));
        // Most drops fail, so they are first tried side by side.
        let work = terms * self.pass_work(4 * terms);
        let succeeds = threads::map(terms, work, |index| try_drop(&mut now.clone(), index));
        let promising = (0..terms).rev().filter(|&index| succeeds[index]);
        promising.fold(false, |moved, index| try_drop(now, index) | moved)
    }

    /// Cuts a short term in two, in the best of all ways.
    pub(super) fn cut(&self, now: &mut Candidate) -> bool {
        let old = now.clone();
        let has_room = old.parts.len() < self.max_terms();
        if !matches!(self.family, OuterFamily::Table | OuterFamily::Count)
            || !has_room
            || old.errors == 0
        {
            return false;
        }
        let short =
            old.parts.iter().enumerate().filter(|(_, p)| p.term.len() <= self.tuning().longest_cut);
        let choices = |(index, part): (usize, &Part)| {
            (1..1usize << (part.term.len() - 1)).map(move |choice| (index, choice))
        };
        let cuts = Vec::from_iter(short.flat_map(choices));
        let work = cuts.len() * self.pass_work(8 * old.parts.len());
        let better = threads::map(cuts.len(), work, |cut| {
            let (index, choice) = cuts[cut];
            let side = |side: usize| {
                let literals = old.parts[index].term.iter().enumerate();
                self.part(
                    literals.filter(|(at, _)| choice >> at & 1 == side).map(|l| l.1).collect(),
                )
            };
            let parts = || with(&replaced(&old.parts, index, side(0)), side(1));
            (!self.control.should_stop()).then(|| self.adopt(parts())).filter(|new| new.beats(&old))
        });
        let best = better.into_iter().flatten().min_by(|a, b| a.bits.total_cmp(&b.bits));
        best.map(|best| *now = best).is_some()
    }

    /// Leaves a local optimum, for better or worse: removes a few terms, and forces in one that
    /// is grown from a random literal.
    pub(super) fn kick(&self, best: &Candidate, rng: &mut Rng) -> Candidate {
        let mut parts = best.parts.clone();
        // More terms than a table may have take too long to find again.
        let is_restart = parts.len() <= self.options.max_table_terms && rng.random_ratio(1, 6);
        let removed = if is_restart { parts.len() } else { rng.random_range(0..3) };
        for _ in 0..removed.max(usize::from(self.room(&parts) == 0)).min(parts.len()) {
            parts.remove(rng.random_range(0..parts.len()));
        }
        let in_use = Vec::from_iter(best.parts.iter().flat_map(|part| part.term.iter()));
        let var = match in_use.is_empty() || rng.random_ratio(1, 4) {
            true => rng.random_range(0..self.stage.vars()),
            false => in_use[rng.random_range(0..in_use.len())].var(),
        };
        let start = Term::from(vec![Literal::new(var, rng.random())]);
        if self.room(&parts) > 0 {
            let view = View::new(self, &parts, 2 * USUAL_LEVELS);
            let term = view.grow(
                vec![view.node(start)],
                Beam { width: 2, patience: self.tuning().idle_levels },
            );
            parts.extend(term.filter(|term| !best.has(term)).map(|term| self.part(term)));
        }
        self.score(parts)
    }
}
