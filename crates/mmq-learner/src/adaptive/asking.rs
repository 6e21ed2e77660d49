//! Asks about new points only, so that a liar must pay again to go on misleading.

use std::ops::Range;

use boolcore::{Literal, Point};
use rand::RngExt;
use rand::seq::IndexedRandom;
use tracing::debug;

use super::drafts::Id;
use super::learner::Learner;
use super::sizes::Progress;
use crate::rounds::{Edge, Judge, Side, Step, edge};

/// The tries to find a point near an old one that gets a new answer.
const STAND_INS: usize = 12;

/// Checking an answer after this many contrary ones adds about 2% to a run without lies.
const SUSPICIOUS_RUN: usize = 3;

/// Lies come in bursts, so after one the checks are stricter for this many queries.
const STRICT_QUERIES: usize = 32;

/// A draft is long if there are fewer than this many free variables to each of its literals.
const LONG_RATIO: usize = 3;

/// Only a false answer makes a variable of another draft matter, so a search takes it to be this
/// many times less likely than a free one.
const OWNED_DISCOUNT: usize = 8;

/// What a query is about, and so what a stand-in for its point must leave alone.
#[derive(Clone, Copy, Default)]
pub(super) struct Focus<'a> {
    /// The draft under test. Every other is silenced.
    term: Option<Id>,
    /// The variable under test.
    var: Option<usize>,
    /// The variables that are safe to flip, if not all are.
    spare: Option<&'a [usize]>,
}

impl<'a> Focus<'a> {
    pub(super) fn on(id: Id) -> Self {
        Self { term: Some(id), ..Self::default() }
    }

    pub(super) fn testing(self, var: usize) -> Self {
        Self { var: Some(var), ..self }
    }

    pub(super) fn sparing(self, spare: &'a [usize]) -> Self {
        Self { spare: Some(spare), ..self }
    }
}

impl Learner<'_> {
    /// Notes an answer that was overturned.
    pub(super) fn alarm(&mut self) {
        self.strict_queries = STRICT_QUERIES;
    }

    /// Whether to check an answer after which `age` others all went the other way. That has
    /// probability 2^-`age` if the answer was true, and is all but certain if it was not.
    pub(super) fn doubts(&self, age: usize) -> bool {
        age >= if self.strict_queries > 0 { 1 } else { SUSPICIOUS_RUN }
    }

    /// A new answer about `point` or a stand-in for it, or else what is on record.
    fn consult(&mut self, point: &Point, focus: Focus) -> Step<Result<bool, Option<bool>>> {
        self.strict_queries = self.strict_queries.saturating_sub(1);
        let (mut point, mut on_record) = (point.clone(), None);
        for attempt in 0..STAND_INS {
            self.drafts.silence(&mut point, focus.term);
            let reply = self.cache.ask(&point)?;
            if attempt == 0 {
                on_record = reply.value;
            }
            // An exception says nothing about the terms.
            let certain = attempt == 0 && reply.certain && !self.exceptions;
            if let Some(value) = reply.value.filter(|_| reply.fresh || certain) {
                return Ok(Ok(value));
            }
            let Some(var) = self.harmless_variable(focus, attempt) else { break };
            point.flip(var);
        }
        Ok(Err(on_record))
    }

    /// A variable whose flip should not change the answer. The safest are those of other terms
    /// that another literal can keep off.
    pub(super) fn harmless_variable(&mut self, focus: Focus, attempt: usize) -> Option<usize> {
        let (drafts, rng) = (&self.drafts, &mut *self.rng);
        // Beside a long draft, a free variable may well be a literal that it lacks.
        let is_long = |id: Id| drafts[id].size() * LONG_RATIO > drafts.free().count_ones();
        let free_is_safe = focus.spare.is_some() || !focus.term.is_some_and(is_long);
        let is_harmless = |&var: &usize| {
            let is_slack = |id| focus.term != Some(id) && drafts[id].size() > 1;
            focus.var != Some(var) && drafts.owner(var).map_or(free_is_safe, is_slack)
        };
        let of_other_term = drafts.all().choose(rng).and_then(|draft| draft.literals().choose(rng));
        let of_other_term = of_other_term.map(|literal| literal.var()).filter(is_harmless);
        // With no draft under test, the point may be in any draft's true term.
        let is_apart = focus.term.is_some() || focus.spare.is_none();
        of_other_term.filter(|_| is_apart && attempt < STAND_INS / 2).or_else(|| {
            let spare = focus.spare.unwrap_or(&self.order);
            let (head, tail) = spare.split_at(rng.random_range(0..=spare.len()));
            tail.iter().chain(head).copied().find(is_harmless)
        })
    }

    /// A new answer about `point` or a stand-in for it, if one can be had.
    pub(super) fn fresh(&mut self, point: &Point, focus: Focus) -> Step<Option<bool>> {
        Ok(self.consult(point, focus)?.ok())
    }

    /// A new answer, or else the one on record, or else a coin.
    pub(super) fn ask(&mut self, point: &Point, focus: Focus) -> Step<bool> {
        let answer = self.consult(point, focus)?;
        Ok(answer.unwrap_or_else(|on_record| on_record.unwrap_or_else(|| self.rng.random())))
    }

    /// A new answer to whether a draft needs `literal`.
    pub(super) fn needs(&mut self, id: Id, literal: Literal) -> Step<Option<bool>> {
        let mut point = self.drafts.base(id);
        (!literal).satisfy(&mut point);
        Ok(self.fresh(&point, Focus::on(id).testing(literal.var()))?.map(|positive| !positive))
    }

    /// Searches between two points for a positive one with a variable that turns it off. With a
    /// `term`, that is a literal that it lacks; without, the first literal of a new term.
    pub(super) fn search(
        &mut self,
        positive: &Point,
        negative: &Point,
        term: Option<Id>,
    ) -> Step<Result<(Point, usize), Edge>> {
        let mut differing = positive.difference_set(negative);
        let mut unowned = differing.clone();
        unowned &= self.drafts.free();
        differing ^= &unowned;
        let mut path = self.shuffled(&unowned);
        let free = path.len();
        path.extend(differing.iter_ones());
        path[free..].sort_by_cached_key(|&var| self.drafts.owner(var));

        let total = self.drafts.free().count_ones();
        let mut searcher = Searcher { learner: self, term, free, total };
        Ok(match edge(positive, &path, &mut searcher)? {
            Edge::Found { point, step } => Ok((point, path[step])),
            failure => Err(failure),
        })
    }
}

struct Searcher<'a, 'b> {
    learner: &'a mut Learner<'b>,
    term: Option<Id>,
    /// The path begins with this many free variables.
    free: usize,
    /// The free variables on and off the path.
    total: usize,
}

impl Judge for Searcher<'_, '_> {
    fn is_positive(&mut self, point: &Point) -> Step<bool> {
        self.learner.ask(point, Focus { term: self.term, ..Focus::default() })
    }

    fn split(&self, open: Range<usize>) -> usize {
        if open.start >= self.free {
            return open.start.midpoint(open.end);
        }

        let owned = open.end.saturating_sub(self.free).div_ceil(OWNED_DISCOUNT);
        let within = open.end.min(self.free) - open.start + owned;
        let progress = Progress { found: 0, scanned: open.start, total: self.total };
        let group = match self.term {
            Some(_) => within / 2,
            None => self.learner.sizes.even_group(progress, Some(within)),
        };
        self.free.min(open.start + group)
    }

    fn overturns(&mut self, side: Side) -> Step<bool> {
        let learner = &mut *self.learner;
        if !learner.doubts(side.age) || learner.reference.as_ref() == Some(side.point) {
            return Ok(false);
        }
        let spare = Some(side.beyond).filter(|beyond| !beyond.is_empty());
        let focus = Focus { term: self.term, var: None, spare };
        let overturned = learner.fresh(side.point, focus)? == Some(!side.positive);
        if overturned {
            debug!("a second opinion overturns a {}", u8::from(side.positive));
            learner.alarm();
        }
        Ok(overturned)
    }
}
