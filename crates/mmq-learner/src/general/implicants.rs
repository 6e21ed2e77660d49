//! Fits one prime implicant around each positive counterexample.

use std::ops::Range;

use boolcore::{Bits, Dnf, Literal, Point, Term};
use oracles::{Error, Rng, Teacher};
use rand::seq::SliceRandom;
use tracing::debug;

use crate::rounds::{Edge, Heuristic, Judge, QueryCache, Step, edge};

/// The kinds of point at which to look for a negative one inside a term.
#[derive(Clone, Copy)]
enum Probe {
    /// As the anchor on the variables known to matter, and random on the rest.
    Near,
    /// The anchor with everything flipped.
    Far,
    /// With the literals of the terms so far false, so that they mask nothing.
    Unfavourable,
    Random,
}

/// The probes that must all be positive before a term is believed to lack no literal.
const FOR_MISSING: &[Probe] = &[Probe::Unfavourable, Probe::Far, Probe::Random, Probe::Random];

/// The probes that must all be positive before a literal is believed needless.
const FOR_NEEDLESS: &[Probe] = &[Probe::Near, Probe::Unfavourable, Probe::Far, Probe::Random];

/// The fits around one counterexample. After them it stays in the hypothesis as an exception.
const TRIES: usize = 16;

struct Implicant {
    term: Term,
    /// The positive counterexample that it was fitted around.
    anchor: Point,
}

pub(super) struct Implicants<'a> {
    cache: QueryCache<'a>,
    rng: &'a mut Rng,
    max_terms: usize,
    found: Vec<Implicant>,
    /// The variables that have been in a term.
    relevant: Bits,
    /// Each of those, at the value that makes its latest literal false.
    unfavourable: Point,
    /// The chance, going by recent searches, that the next ends at a variable not yet relevant.
    novelty: f64,
    /// The fits spent on each counterexample.
    tries: Vec<usize>,
}

impl<'a> Implicants<'a> {
    pub(super) fn new(
        vars: usize,
        max_terms: usize,
        teacher: &'a mut dyn Teacher,
        rng: &'a mut Rng,
    ) -> Self {
        Self {
            cache: QueryCache::new(teacher, vars),
            rng,
            max_terms,
            found: Vec::new(),
            relevant: Bits::zeros(vars),
            unfavourable: Point::zeros(vars),
            novelty: 1.0,
            tries: Vec::new(),
        }
    }

    /// A negative point that satisfies `term`, if one is on record or a probe finds one.
    fn witness(&mut self, term: &Term, anchor: &Point, probes: &[Probe]) -> Step<Option<Point>> {
        let mut examples = self.cache.examples().iter();
        if let Some(known) = examples.rfind(|example| !example.label && term.eval(&example.point)) {
            return Ok(Some(known.point.clone()));
        }
        for probe in probes {
            let random = Point::random(anchor.len(), self.rng);
            let mut point = match probe {
                Probe::Near => blend(anchor, &self.relevant, random),
                Probe::Far => !anchor.clone(),
                Probe::Unfavourable => blend(&self.unfavourable, &self.relevant, random),
                Probe::Random => random,
            };
            term.satisfy(&mut point);
            if self.cache.ask(&point)?.value == Some(false) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// A literal of `anchor` that is false at `witness`, and seems to matter.
    fn separate(&mut self, anchor: &Point, witness: &Point) -> Step<Option<Literal>> {
        let (mut path, mut novel): (Vec<_>, Vec<_>) =
            anchor.differences(witness).partition(|&var| self.relevant.get(var));
        path.shuffle(self.rng);
        novel.shuffle(self.rng);
        let relevant = path.len();
        path.append(&mut novel);
        let mut searcher = Searcher { cache: &mut self.cache, relevant, novelty: self.novelty };
        let Edge::Found { step, .. } = edge(anchor, &path, &mut searcher)? else { return Ok(None) };
        self.novelty += (f64::from(step >= relevant) - self.novelty) / 8.0;
        Ok(Some(Literal::at(anchor, path[step])))
    }

    /// Adds literals of `anchor` to `term` until it seems an implicant, and prunes it to a prime.
    fn fit(&mut self, mut term: Term, anchor: Point) -> Step {
        while let Some(witness) = self.witness(&term, &anchor, FOR_MISSING)?
            && let Some(literal) = self.separate(&anchor, &witness)?
        {
            term = term.with(literal);
        }
        for literal in term.clone().iter() {
            let rest = term.without(literal);
            if self.witness(&rest.with(!literal), &anchor, FOR_NEEDLESS)?.is_none() {
                term = rest;
            }
        }
        debug!("term {term:?}");
        for literal in term.iter() {
            self.relevant.set(literal.var(), true);
            (!literal).satisfy(&mut self.unfavourable);
        }
        self.found.retain(|known| !known.term.contains_all(&term));
        if !self.found.iter().any(|known| term.contains_all(&known.term)) {
            self.found.push(Implicant { term, anchor });
        }
        Ok(())
    }
}

/// `chosen` on the variables of `mask`, and `rest` on the others.
fn blend(chosen: &Point, mask: &Bits, mut rest: Point) -> Point {
    let mut differing = chosen.difference_set(&rest);
    differing &= mask;
    rest ^= &differing;
    rest
}

/// Searches a path on which the relevant variables come first.
struct Searcher<'a, 'b> {
    cache: &'a mut QueryCache<'b>,
    relevant: usize,
    novelty: f64,
}

impl Judge for Searcher<'_, '_> {
    fn is_positive(&mut self, point: &Point) -> Step<bool> {
        Ok(self.cache.ask(point)?.value != Some(false))
    }

    fn split(&self, open: Range<usize>) -> usize {
        if open.end <= self.relevant || open.start >= self.relevant {
            return open.start.midpoint(open.end);
        }
        // The other variables together weigh as much as this many relevant ones.
        let weight = (self.relevant as f64 * self.novelty / (1.0 - self.novelty)).ceil() as usize;
        open.start.midpoint(self.relevant.saturating_add(weight)).min(self.relevant)
    }
}

impl<'a> Heuristic<'a> for Implicants<'a> {
    fn cache(&mut self) -> &mut QueryCache<'a> {
        &mut self.cache
    }

    fn revise(&mut self) -> Step {
        self.tries.resize(self.cache.examples().len(), 0);
        loop {
            let misfits = self.cache.misfits(&self.terms());
            let Some(&index) = misfits.iter().rfind(|&&index| self.tries[index] < TRIES) else {
                return Ok(());
            };
            self.tries[index] += 1;
            let point = self.cache.examples()[index].point.clone();
            let refuted: Vec<_> =
                self.found.extract_if(.., |known| known.term.eval(&point)).collect();
            if refuted.is_empty() {
                if self.found.len() >= self.max_terms {
                    debug!("giving up at {} terms", self.found.len());
                    return Err(Error::GaveUp.into());
                }
                self.fit(Term::default(), point)?;
            }
            for Implicant { term, anchor } in refuted {
                debug!("a negative counterexample satisfies {term:?}");
                self.fit(term, anchor)?;
            }
        }
    }

    fn terms(&self) -> Dnf {
        self.found.iter().map(|known| known.term.clone()).collect()
    }
}
