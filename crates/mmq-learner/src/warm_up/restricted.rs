//! The oracles for the terms that remain to be found.

use boolcore::{Dnf, Formula, Literal, Point, ReadOnceDnf, Term};
use oracles::{Answer, EquivalenceOracle, Error, MembershipOracle, Result, Status, Teacher};
use tracing::debug;

/// Section 3's simulated oracles for f′, the disjunction of the terms not yet found.
///
/// Its points and formulas are over the m variables that remain, renumbered from 0. Each of its
/// points stands for one point of the real teacher, so it tells no more lies than that does.
pub struct Restricted<'a> {
    teacher: &'a mut dyn Teacher,
    lie_bound: usize,
    found: Dnf,
    /// The real number of each variable that remains.
    remaining: Vec<usize>,
    /// The last point asked about, and its extension to all variables with the found terms false.
    /// Successive points are close, so updating the extension is far cheaper than building it.
    asked: Point,
    extended: Point,
}

impl<'a> Restricted<'a> {
    /// The oracles of `teacher`, with no term found yet. `lie_bound` is only quoted in errors.
    pub fn new(teacher: &'a mut dyn Teacher, vars: usize, lie_bound: usize) -> Self {
        Self {
            teacher,
            lie_bound,
            found: Dnf::default(),
            remaining: (0..vars).collect(),
            asked: Point::zeros(vars),
            extended: Point::zeros(vars),
        }
    }

    /// m, the number of variables that remain.
    pub fn vars(&self) -> usize {
        self.remaining.len()
    }

    /// The terms found so far, over the real variables.
    pub fn found(&self) -> ReadOnceDnf {
        self.found.clone().try_into().expect("a found term's variables are removed")
    }

    /// Records `term`, which is over the variables that remain and not contradictory, and removes
    /// its variables.
    pub fn remove(&mut self, term: &Term) {
        let real: Term =
            term.iter().map(|l| Literal::new(self.remaining[l.var()], l.value())).collect();
        debug!("found the term {real:?}");
        real.iter().for_each(|literal| (!literal).satisfy(&mut self.extended));
        let mut gone = real.iter().map(Literal::var).peekable();
        self.remaining.retain(|var| gone.next_if_eq(var).is_none());
        drop(gone);
        self.asked = self.project(&self.extended);
        self.found.terms.push(real);
    }

    /// The values that a real point gives to the variables that remain.
    pub fn project(&self, point: &Point) -> Point {
        self.remaining.iter().map(|&var| point.get(var)).collect()
    }

    /// h ∨ the terms found, over the real variables.
    pub fn extend(&self, hypothesis: &Formula) -> Formula {
        let real = hypothesis.substitute(&|var| Formula::var(self.remaining[var]));
        Formula::or([self.found.to_formula(), real])
    }
}

impl MembershipOracle for Restricted<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        point.differences(&self.asked).for_each(|var| self.extended.flip(self.remaining[var]));
        self.asked.clone_from(point);
        self.teacher.membership(&self.extended)
    }
}

impl EquivalenceOracle for Restricted<'_> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        match self.teacher.equivalence(&self.extend(hypothesis))? {
            // The target is false inside a found term, so lies led to that term.
            Some(point) if self.found.eval(&point) => {
                Err(Error::TooManyLies { bound: self.lie_bound })
            }
            counterexample => Ok(counterexample.map(|point| self.project(&point))),
        }
    }

    fn status_of_yes(&self) -> Status {
        self.teacher.status_of_yes()
    }
}
