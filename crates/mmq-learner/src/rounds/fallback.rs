//! The fallback learner: Angluin's warm-up on subcubes, splitting each that is contradicted.
//!
//! This is Bisht, Bshouty and Khoury's method. A restriction of a read-once DNF is read-once and a
//! leaf asks only about its own subcube, so a leaf without a lie, a "don't know" or an exception
//! never fails. With K such points at most K leaves of each depth fail, and so at most nK in all.

use boolcore::{Bits, Dnf, Literal, Point, Term};
use tracing::debug;

use super::cache::{QueryCache, Step, contradiction};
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
    fn advance(&mut self, cache: &mut QueryCache, counterexample: &Point) -> Step<bool> {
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
            let value = cache.ask_directly(point)?;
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

pub(super) struct Fallback {
    leaves: Vec<Leaf>,
    steps: usize,
}

impl Fallback {
    pub(super) fn new() -> Self {
        Self { leaves: vec![Leaf::new(Term::default())], steps: 0 }
    }

    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    /// Asks one equivalence query and at most n + ⌈log₂ n⌉ membership queries.
    pub(super) fn step(&mut self, cache: &mut QueryCache) -> Step {
        self.steps += 1;
        let terms = self.leaves.iter().flat_map(|leaf| {
            leaf.terms.iter().map(|term| term.iter().chain(leaf.subcube.iter()).collect())
        });
        let point = cache.propose(terms.collect::<Dnf>().into())?;
        let home = self.leaves.iter().position(|leaf| leaf.subcube.eval(&point));
        let home = home.expect("the leaves cover every point");
        if !self.leaves[home].advance(cache, &point)? {
            let leaf = self.leaves.swap_remove(home);
            let var = leaf.variable_to_split(&point).ok_or_else(|| contradiction(&point))?;
            debug!("the fallback splits {:?} on x{}", leaf.subcube, var + 1);
            let half = |value| Leaf::new(leaf.subcube.with(Literal::new(var, value)));
            self.leaves.extend([false, true].map(half));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use boolcore::ReadOnceDnf;
    use oracles::stream;
    use oracles::teaching::{Counted, Counterexamples, Honest, Lying, Shape, Strategy};
    use rand::RngExt;

    use super::*;
    use crate::rounds::Stop;

    #[test]
    fn the_fallback_alone_keeps_its_bounds() {
        let rng = &mut stream(1, &["fallback"]);
        for seed in 0..1000 {
            let vars = rng.random_range(1..=9);
            let size = rng.random_range(1..=vars);
            let terms = rng.random_range(0..=vars / size);
            let (lies, exceptions) = (rng.random_range(0..4), rng.random_range(0..3));
            let target =
                Shape::new(vars, vec![size; terms]).unwrap().plant_with_exceptions(exceptions, rng);
            let formula = target.to_formula();
            let honest = Honest::new(
                &formula,
                vars,
                Counterexamples::ALL[seed % 6],
                stream(seed as u64, &[]),
            );
            let liar = Strategy::ALL[seed / 6 % 12].liar(&formula);
            let mut teacher =
                Lying::new(honest.unwrap(), lies, liar, stream(seed as u64, &["liar"]));

            let mut fallback = Fallback::new();
            // One equivalence query and n + ⌈log₂ n⌉ membership queries.
            let step_budget = 1 + vars as u64 + u64::from(vars.next_power_of_two().ilog2());
            let accepted = loop {
                let mut counted = Counted::new(&mut teacher, step_budget);
                match fallback.step(&mut QueryCache::new(&mut counted, vars)) {
                    Ok(()) => {}
                    Err(Stop::Accepted(accepted)) => break accepted,
                    Err(_) => panic!("the fallback failed on {formula}"),
                }
            };
            assert!(Point::all(vars).all(|point| accepted.eval(&point) == target.eval(&point)));
            let amiss = teacher.lies_told() + target.exceptions.len();
            assert!(fallback.leaves.len() - 1 <= vars * amiss);
            assert!(fallback.steps <= (2 * vars * amiss + 1) * (vars + 2));
            if amiss == 0 {
                assert!(fallback.steps <= terms + 2);
                assert_eq!(ReadOnceDnf::try_from(accepted.dnf), target.dnf.try_into());
            }
        }
    }
}
