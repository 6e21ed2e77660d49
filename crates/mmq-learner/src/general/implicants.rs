//! Fits one prime implicant around each positive counterexample.

use boolcore::{Dnf, Literal, Point, Term};
use oracles::Rng;
use rand::seq::SliceRandom;
use tracing::debug;

use crate::rounds::{Dialogue, Guesser, Step, edge};

/// The probes that must all be positive before a term is believed.
const PROBES: usize = 6;

struct Implicant {
    term: Term,
    /// The positive counterexample that it was fitted around.
    anchor: Point,
}

pub(crate) struct Implicants<'a> {
    rng: &'a mut Rng,
    vars: usize,
    found: Vec<Implicant>,
    examples_seen: usize,
}

impl<'a> Implicants<'a> {
    pub(crate) fn new(vars: usize, rng: &'a mut Rng) -> Self {
        Self { rng, vars, found: Vec::new(), examples_seen: 0 }
    }

    /// A negative point that satisfies `term`, if a few tries find one.
    fn witness(
        &mut self,
        dialogue: &mut Dialogue,
        term: &Term,
        anchor: &Point,
    ) -> Step<Option<Point>> {
        if let Some(known) = dialogue.examples().iter().find(|e| !e.label && term.eval(&e.point)) {
            return Ok(Some(known.point.clone()));
        }
        for probe in 0..PROBES {
            let mut point =
                if probe == 1 { !anchor.clone() } else { Point::random(self.vars, self.rng) };
            if probe < PROBES / 2 {
                let seen = self.found.iter().flat_map(|known| known.term.iter());
                seen.for_each(|literal| (!literal).satisfy(&mut point));
            }
            term.satisfy(&mut point);
            if dialogue.ask(&point)?.value == Some(false) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    fn fit(&mut self, dialogue: &mut Dialogue, mut term: Term, anchor: Point) -> Step {
        while let Some(witness) = self.witness(dialogue, &term, &anchor)? {
            let mut path: Vec<_> = anchor.differences(&witness).collect();
            path.shuffle(self.rng);
            let (_, step) =
                edge(&anchor, &path, |point| Ok(dialogue.ask(point)?.value != Some(false)))?;
            term = term.with(Literal::at(&anchor, path[step]));
        }
        for literal in term.clone().iter() {
            let rest = term.without(literal);
            if self.witness(dialogue, &rest.with(!literal), &anchor)?.is_none() {
                term = rest;
            }
        }
        debug!("term {term:?}");
        self.found.retain(|known| !known.term.contains_all(&term));
        self.found.push(Implicant { term, anchor });
        Ok(())
    }
}

impl Guesser for Implicants<'_> {
    fn revise(&mut self, dialogue: &mut Dialogue) -> Step {
        while let Some(example) = dialogue.examples().get(self.examples_seen) {
            self.examples_seen += 1;
            let point = example.point.clone();
            if !example.label {
                let refuted: Vec<_> =
                    self.found.extract_if(.., |known| known.term.eval(&point)).collect();
                for Implicant { term, anchor } in refuted {
                    self.fit(dialogue, term, anchor)?;
                }
            } else if !self.found.iter().any(|known| known.term.eval(&point)) {
                self.fit(dialogue, Term::default(), point)?;
            }
        }
        Ok(())
    }

    fn terms(&self) -> Dnf {
        self.found.iter().map(|known| known.term.clone()).collect()
    }
}
