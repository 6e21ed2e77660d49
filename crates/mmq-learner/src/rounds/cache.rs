//! Everything that the teacher has said so far.

use boolcore::{Dnf, DnfWithExceptions, Point, Term};
use oracles::{Error, Status, Teacher};
use rustc_hash::{FxHashMap, FxHashSet};

/// Why a learner's work was cut short. It travels up by `?`.
pub(crate) enum Stop {
    /// The teacher said yes to this.
    Accepted(DnfWithExceptions),
    /// The round has used up its look-ups.
    OutOfFuel,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Step<T = ()> = Result<T, Stop>;

/// A counterexample, with the target's true value there.
pub(crate) struct Example {
    pub(crate) point: Point,
    pub(crate) label: bool,
    /// How many of the counted terms hold there.
    covered_by: isize,
}

/// What is known of one point.
#[derive(Clone, Copy)]
pub(crate) struct Reply {
    /// `None` is "don't know".
    pub(crate) value: Option<bool>,
    /// It comes from a counterexample.
    pub(crate) certain: bool,
    /// The teacher has just said it, so a lie has only now been paid for.
    pub(crate) fresh: bool,
}

/// Asks the teacher, and keeps its answers and counterexamples.
pub(crate) struct QueryCache<'a> {
    teacher: &'a mut dyn Teacher,
    vars: usize,
    replies: FxHashMap<u128, Reply>,
    examples: Vec<Example>,
    counted_terms: FxHashSet<Term>,
    fuel: usize,
}

impl<'a> QueryCache<'a> {
    pub(crate) fn new(teacher: &'a mut dyn Teacher, vars: usize) -> Self {
        let (replies, examples, counted_terms) = Default::default();
        Self { teacher, vars, replies, examples, counted_terms, fuel: 0 }
    }

    pub(super) fn status_of_yes(&self) -> Status {
        self.teacher.status_of_yes()
    }

    /// The counterexamples, oldest first.
    pub(crate) fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Whether `point` is a counterexample.
    pub(crate) fn is_certain(&self, point: &Point) -> bool {
        self.replies.get(&point.fingerprint()).is_some_and(|reply| reply.certain)
    }

    /// The number of points with a reply.
    pub(super) fn points_known(&self) -> usize {
        self.replies.len()
    }

    /// Allows this many calls of [`ask`](Self::ask).
    pub(super) fn refuel(&mut self, fuel: usize) {
        self.fuel = fuel;
    }

    /// The reply on record, or else the answer to a membership query.
    pub(crate) fn ask(&mut self, point: &Point) -> Step<Reply> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        let key = point.fingerprint();
        if let Some(&reply) = self.replies.get(&key) {
            return Ok(reply);
        }
        let value = self.teacher.membership(point)?.value();
        let reply = Reply { value, certain: false, fresh: false };
        self.replies.insert(key, reply);
        Ok(Reply { fresh: true, ..reply })
    }

    /// A membership query that takes no fuel and is off the record, so that the fallback's proof
    /// does not rest on fingerprints.
    pub(super) fn ask_directly(&mut self, point: &Point) -> Step<Option<bool>> {
        Ok(self.teacher.membership(point)?.value())
    }

    /// Whether a membership query about a counterexample fails to give its true value.
    pub(super) fn is_lied_about(&mut self, counterexample: &Point) -> Step<bool> {
        let truth = self.replies[&counterexample.fingerprint()].value;
        Ok(self.ask_directly(counterexample)? != truth)
    }

    /// The places, among the examples, of those that `dnf` gets wrong.
    pub(crate) fn misfits(&mut self, dnf: &Dnf) -> Vec<usize> {
        // Few terms change between calls, so only those are evaluated.
        let terms: FxHashSet<Term> = dnf.terms.iter().cloned().collect();
        for term in terms.symmetric_difference(&self.counted_terms) {
            let change = if terms.contains(term) { 1 } else { -1 };
            for example in self.examples.iter_mut().filter(|example| term.eval(&example.point)) {
                example.covered_by += change;
            }
        }
        self.counted_terms = terms;
        let is_misfit = |example: &Example| (example.covered_by > 0) != example.label;
        (0..self.examples.len()).filter(|&index| is_misfit(&self.examples[index])).collect()
    }

    /// `dnf`, inverted on the counterexamples that it gets wrong. Whatever the teacher says to
    /// that is news.
    pub(super) fn patched(&mut self, dnf: Dnf) -> DnfWithExceptions {
        let misfits = self.misfits(&dnf).into_iter();
        let exceptions = misfits.map(|index| self.examples[index].point.clone()).collect();
        DnfWithExceptions { dnf, exceptions }
    }

    /// Asks an equivalence query, and records and returns the counterexample.
    pub(super) fn propose(&mut self, hypothesis: DnfWithExceptions) -> Step<Point> {
        let Some(point) = self.teacher.equivalence(&hypothesis.to_formula())? else {
            return Err(Stop::Accepted(hypothesis));
        };
        if point.len() != self.vars {
            let complaint = format!("a counterexample has {} bits, not {}", point.len(), self.vars);
            return Err(Error::Oracle(complaint).into());
        }
        let label = !hypothesis.eval(&point);
        match self.examples.iter().find(|example| example.point == point) {
            Some(earlier) if earlier.label != label => return Err(contradiction(&point)),
            Some(_) => {}
            None => {
                let covered_by =
                    self.counted_terms.iter().map(|t| isize::from(t.eval(&point))).sum();
                self.examples.push(Example { point: point.clone(), label, covered_by });
            }
        }
        let reply = Reply { value: Some(label), certain: true, fresh: false };
        self.replies.insert(point.fingerprint(), reply);
        Ok(point)
    }
}

pub(super) fn contradiction(point: &Point) -> Stop {
    Stop::Failed(Error::Oracle(format!(
        "the teacher contradicts itself: its counterexamples make the target both true and false \
         at {point:.200}",
        point = point.to_string()
    )))
}
