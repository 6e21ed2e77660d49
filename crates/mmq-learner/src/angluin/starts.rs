//! Section 4.3: finding the starting points.

use boolcore::{Dnf, Formula, Literal, Point, Term};
use oracles::{Error, Result, Teacher};

/// Draws distinct points of one value, 1 − b, by equivalence queries.
#[derive(Clone, Debug)]
pub struct StartingPoints {
    value: bool,
    lie_bound: usize,
    /// Every counterexample so far, the ones that the membership oracle denied among them.
    seen: Vec<Point>,
    denied: usize,
}

/// What the search for one more starting point found.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// A new point at which the target and the membership oracle both have the value.
    Point(Point),
    /// There is no such point left, and this formula is the target.
    Identified(Formula),
}

impl StartingPoints {
    /// Prepares to draw points at which the target has `value`, under `lie_bound` lies.
    pub fn new(value: bool, lie_bound: usize) -> Self {
        Self { value, lie_bound, seen: Vec::new(), denied: 0 }
    }

    /// The next starting point. M of them take at most M + ℓ equivalence queries.
    pub fn next(&mut self, teacher: &mut dyn Teacher) -> Result<Start> {
        loop {
            let start = self.next_counterexample(teacher)?;
            match &start {
                Start::Point(x) if teacher.membership(x)? != self.value.into() => self.denied += 1,
                _ => return Ok(start),
            }
            if self.denied > self.lie_bound {
                return Err(Error::TooManyLies { bound: self.lie_bound });
            }
        }
    }

    /// Learns the target counterexample by counterexample, with no membership query.
    pub fn exhaust(&mut self, teacher: &mut dyn Teacher) -> Result<Formula> {
        loop {
            if let Start::Identified(target) = self.next_counterexample(teacher)? {
                return Ok(target);
            }
        }
    }

    fn next_counterexample(&mut self, teacher: &mut dyn Teacher) -> Result<Start> {
        let conjecture = self.conjecture();
        match teacher.equivalence(&conjecture)? {
            None => Ok(Start::Identified(conjecture)),
            // Restricted oracles give a point two values only after a wrong term was removed.
            Some(x) if self.seen.contains(&x) => Err(Error::TooManyLies { bound: self.lie_bound }),
            Some(x) => {
                self.seen.push(x.clone());
                Ok(Start::Point(x))
            }
        }
    }

    /// The function that has the value on the counterexamples so far, and nowhere else.
    pub fn conjecture(&self) -> Formula {
        let points = Formula::or(self.seen.iter().cloned().map(Formula::Minterm));
        if self.value { points } else { !points }
    }

    /// The conjecture as the paper writes it: a DNF, with m terms if it is true on m points, and
    /// with at most mn, the leaves of a decision tree, if it is false on m points.
    pub fn conjecture_as_dnf(&self) -> Dnf {
        if self.value {
            return self.seen.iter().map(Term::of_point).collect();
        }
        let mut leaves = Dnf::default();
        let mut nodes = vec![(Term::default(), Vec::from_iter(&self.seen))];
        while let Some((path, points)) = nodes.pop() {
            let var = path.len();
            match points.first() {
                None => leaves.terms.push(path),
                Some(point) if var == point.len() => {}
                Some(_) => nodes.extend([false, true].map(|value| {
                    let below = points.iter().copied().filter(|point| point.get(var) == value);
                    (path.with(Literal::new(var, value)), below.collect())
                })),
            }
        }
        leaves
    }
}
