//! The safety net: Angluin's warm-up on subcubes, splitting a subcube whenever it is contradicted.
//!
//! This is Bisht, Bshouty and Khoury's method. A restriction of a read-once DNF is read-once and a
//! leaf asks only about its own subcube, so a leaf without a lie, a "don't know" or an exception
//! never fails. With K such points at most K leaves of each depth fail, and so at most nK in all.

use boolcore::{Bits, Dnf, Literal, Point, Term};
use tracing::debug;

use super::dialogue::{Dialogue, Step, contradiction};
use super::search::{Edge, edge};

/// The warm-up's progress on one subcube.
struct Leaf {
    subcube: Term,
    /// The first counterexample. Until it comes, the leaf claims that the subcube is all true.
    negative: Option<Point>,
    terms: Vec<Term>,
}

impl Leaf {
    fn new(subcube: Term) -> Self {
        Self { subcube, negative: None, terms: vec![Term::default()] }
    }

    /// Learns from a counterexample. False proves that something in the subcube is amiss.
    fn advance(&mut self, dialogue: &mut Dialogue, counterexample: &Point) -> Step<bool> {
        let Some(negative) = &self.negative else {
            self.negative = Some(counterexample.clone());
            self.terms.clear();
            return Ok(true);
        };
        let mut unused = Bits::ones(counterexample.len());
        let literals = self.terms.iter().chain([&self.subcube]).flat_map(Term::iter);
        literals.for_each(|literal| unused.set(literal.var(), false));
        let path: Vec<_> =
            counterexample.differences(negative).filter(|&v| unused.get(v)).collect();
        if self.terms.iter().any(|term| term.eval(counterexample)) {
            return Ok(false);
        }

        let mut answered = true;
        let mut is_positive = |point: &Point| {
            let value = dialogue.ask_directly(point)?;
            answered &= value.is_some();
            Ok(value == Some(true))
        };
        let Edge::Found { point: mut boundary, step } =
            edge(counterexample, &path, &mut is_positive)?
        else {
            return Ok(false);
        };
        // This literal is kept whatever the oracle says, so that each term uses up a variable.
        let mut term = vec![Literal::at(&boundary, path[step])];
        for var in unused.iter_ones().filter(|&var| var != path[step]) {
            let literal = Literal::at(&boundary, var);
            boundary.flip(var);
            term.extend((!is_positive(&boundary)?).then_some(literal));
            boundary.flip(var);
        }
        self.terms.push(term.into());
        Ok(answered)
    }

    /// Any open variable suits the proof. One that seems to matter, best of all in a term that
    /// `counterexample` refutes, also brings a target that is not read-once closer to being so.
    fn variable_to_split(&self, counterexample: &Point) -> Option<usize> {
        let refuted = self.terms.iter().filter(|term| term.eval(counterexample));
        let relevant = refuted.chain(&self.terms).flat_map(Term::iter).map(Literal::var);
        let is_open = |&var: &usize| !self.subcube.contains(Literal::at(counterexample, var));
        relevant.chain(0..counterexample.len()).find(is_open)
    }
}

pub(super) struct Net {
    leaves: Vec<Leaf>,
    steps: usize,
}

impl Net {
    pub(super) fn new() -> Self {
        Self { leaves: vec![Leaf::new(Term::default())], steps: 0 }
    }

    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    /// Asks one equivalence query and at most n + ⌈log₂ n⌉ membership queries.
    pub(super) fn step(&mut self, dialogue: &mut Dialogue) -> Step {
        self.steps += 1;
        let terms = self.leaves.iter().flat_map(|leaf| {
            leaf.terms.iter().map(|term| term.iter().chain(leaf.subcube.iter()).collect())
        });
        let point = dialogue.propose(terms.collect::<Dnf>().into())?;
        let home = self.leaves.iter().position(|leaf| leaf.subcube.eval(&point));
        let home = home.expect("the leaves cover every point");
        if !self.leaves[home].advance(dialogue, &point)? {
            let leaf = self.leaves.swap_remove(home);
            let var = leaf.variable_to_split(&point).ok_or_else(|| contradiction(&point))?;
            debug!("the net splits {:?} on x{}", leaf.subcube, var + 1);
            let half = |value| Leaf::new(leaf.subcube.with(Literal::new(var, value)));
            self.leaves.extend([false, true].map(half));
        }
        Ok(())
    }
}
