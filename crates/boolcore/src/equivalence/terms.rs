//! Compares two DNFs term by term.

use rustc_hash::FxHashSet;

use super::sat;
use crate::{Bits, Dnf, DnfWithExceptions, Formula, Literal, Point, Term};

/// The places where two DNFs with exceptions differ, for a caller who cares which one is found.
///
/// They are equivalent exactly when [`at_exceptions`](Self::at_exceptions) finds nothing, and
/// [`inside`](Self::inside) finds nothing in any of the [`unshared_terms`](Self::unshared_terms).
pub struct Disagreements<'a> {
    sides: [&'a DnfWithExceptions; 2],
    exceptions: [FxHashSet<&'a Point>; 2],
}

/// How often the greedy search steps off an exception before SAT takes over.
const SIDESTEPS: usize = 32;

/// The greedy search cannot go on, though there may be a point to find.
struct Stuck;

impl<'a> Disagreements<'a> {
    /// Prepares to compare the two.
    pub fn new(first: &'a DnfWithExceptions, second: &'a DnfWithExceptions) -> Self {
        let sides = [first, second];
        Self { sides, exceptions: sides.map(|side| side.exceptions.iter().collect()) }
    }

    /// An exception at which the two differ, the first's before the second's.
    pub fn at_exceptions(&self) -> Option<Point> {
        let value = |side: usize, point| {
            self.sides[side].dnf.eval(point) != self.exceptions[side].contains(point)
        };
        let mut points = self.sides.iter().flat_map(|side| &side.exceptions);
        points.find(|point| value(0, point) != value(1, point)).cloned()
    }

    /// The terms that only one of the two has, each with whether that is the first.
    pub fn unshared_terms(&self) -> Vec<(&'a Term, bool)> {
        let own_terms = |side: usize| {
            let others: FxHashSet<&Term> = self.sides[1 - side].dnf.terms.iter().collect();
            let terms = self.sides[side].dnf.terms.iter();
            terms.filter(move |term| !others.contains(term)).map(move |term| (term, side == 0))
        };
        own_terms(0).chain(own_terms(1)).collect()
    }

    /// A point close to `near`, and no exception, that satisfies a term of one DNF and no term of
    /// the other. `pick(n)` chooses among `n` equally good steps, and returns less than `n`.
    pub fn inside(
        &self,
        term: &Term,
        of_first: bool,
        near: &Point,
        pick: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Point> {
        if term.is_contradictory() {
            return None;
        }
        let other = &self.sides[usize::from(of_first)].dnf;
        let mut start = near.clone();
        term.satisfy(&mut start);
        self.step_out(term, other, start.clone(), pick).unwrap_or_else(|Stuck| {
            let compatible = |rival: &&Term| rival.iter().all(|literal| !term.contains(!literal));
            let terms = other.terms.iter().filter(compatible).map(Term::to_formula);
            let points = self.sides.iter().flat_map(|side| &side.exceptions);
            let points = points.filter(|point| term.eval(point)).cloned().map(Formula::Minterm);
            let outside = !Formula::or(terms.chain(points));
            sat::satisfy(&Formula::and([term.to_formula(), outside]), &start)
        })
    }

    /// Flips one literal of each term of `other` that holds, and never flips a variable twice.
    /// Against a read-once DNF without exceptions, this is never stuck.
    fn step_out(
        &self,
        term: &Term,
        other: &Dnf,
        mut point: Point,
        pick: &mut dyn FnMut(usize) -> usize,
    ) -> Result<Option<Point>, Stuck> {
        let mut fixed = Bits::zeros(point.len());
        term.iter().for_each(|literal| fixed.set(literal.var(), true));
        let mut sidesteps = 0;
        loop {
            let mut moved = false;
            for rival in &other.terms {
                if !rival.eval(&point) {
                    continue;
                }
                let open: Vec<usize> =
                    rival.iter().map(Literal::var).filter(|&var| !fixed.get(var)).collect();
                if open.is_empty() {
                    return if term.contains_all(rival) { Ok(None) } else { Err(Stuck) };
                }
                let var = open[pick(open.len())];
                point.flip(var);
                fixed.set(var, true);
                moved = true;
            }
            if moved {
                continue;
            }
            if !self.exceptions.iter().any(|points| points.contains(&point)) {
                return Ok(Some(point));
            }
            let open = !fixed.clone();
            let choices = open.count_ones();
            if choices == 0 || sidesteps == SIDESTEPS {
                return Err(Stuck);
            }
            let var = open.iter_ones().nth(pick(choices)).ok_or(Stuck)?;
            point.flip(var);
            fixed.set(var, true);
            sidesteps += 1;
        }
    }
}
