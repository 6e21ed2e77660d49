//! A teacher that knows the target and tells the truth.

use boolcore::{Disagreements, DnfWithExceptions, Formula, Point};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::problem::{require_length, require_within};
use crate::{Answer, EquivalenceOracle, MembershipOracle, Result, Rng};

/// Which counterexample an honest teacher picks.
///
/// The policies that speak of terms need the target and the hypothesis to be DNFs, with or without
/// exceptions. For other formulas they act as [`Random`](Self::Random).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Counterexamples {
    /// A random point of a random wrong term.
    #[default]
    Random,
    /// One with few ones.
    Zeros,
    /// One close to the last.
    Sticky,
    /// A negative one whenever there is one.
    NegativeFirst,
    /// One that satisfies as many terms of the target as it can.
    MostTerms,
    /// One at which every other term of the target is one literal short.
    NearMiss,
}

impl Counterexamples {
    /// Every policy.
    pub const ALL: [Self; 6] = [
        Self::Random,
        Self::Zeros,
        Self::Sticky,
        Self::NegativeFirst,
        Self::MostTerms,
        Self::NearMiss,
    ];

    /// Its name in a spec and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Zeros => "zeros",
            Self::Sticky => "sticky",
            Self::NegativeFirst => "negative-first",
            Self::MostTerms => "most-terms",
            Self::NearMiss => "near-miss",
        }
    }
}

/// Answers both kinds of query truthfully, about any formula.
pub struct Honest {
    target: Formula,
    terms: Option<DnfWithExceptions>,
    policy: Counterexamples,
    last: Point,
    rng: Rng,
}

impl Honest {
    /// A teacher of `target` as a function of `vars` variables.
    pub fn new(
        target: &Formula,
        vars: usize,
        policy: Counterexamples,
        mut rng: Rng,
    ) -> Result<Self> {
        require_within(target, vars)?;
        let terms = DnfWithExceptions::from_formula(target, vars);
        Ok(Self { target: target.clone(), terms, policy, last: Point::random(vars, &mut rng), rng })
    }

    /// The point that the policy would show if it were a counterexample.
    fn favourite(&mut self) -> Point {
        let mut point = match self.policy {
            Counterexamples::Zeros => Point::zeros(self.last.len()),
            Counterexamples::Sticky => self.last.clone(),
            _ => Point::random(self.last.len(), &mut self.rng),
        };
        if matches!(self.policy, Counterexamples::MostTerms | Counterexamples::NearMiss) {
            for term in self.terms.iter().flat_map(|target| &target.dnf.terms) {
                term.satisfy(&mut point);
                if self.policy == Counterexamples::NearMiss && !term.is_empty() {
                    point.flip(term.literals()[self.rng.random_range(0..term.len())].var());
                }
            }
        }
        point
    }

    fn counterexample(&mut self, hypothesis: &Formula) -> Option<Point> {
        let favourite = self.favourite();
        let proposed = DnfWithExceptions::from_formula(hypothesis, favourite.len());
        let (Some(target), Some(proposed)) = (&self.terms, &proposed) else {
            return self.target.difference_near(hypothesis, &favourite);
        };
        let search = Disagreements::new(target, proposed);
        let at_exception = search.at_exceptions();
        // An exception looks like the first point of a term, so showing it first confuses most.
        if at_exception.as_ref().is_some_and(|point| target.exceptions.contains(point)) {
            return at_exception;
        }
        let mut terms = search.unshared_terms();
        terms.shuffle(&mut self.rng);
        match self.policy {
            Counterexamples::Random | Counterexamples::NearMiss => {}
            Counterexamples::NegativeFirst => terms.sort_by_key(|&(_, of_target)| of_target),
            _ => terms.sort_by_cached_key(|(term, _)| {
                term.iter().filter(|literal| !literal.eval(&favourite)).count()
            }),
        }
        let mut pick = |choices| self.rng.random_range(0..choices);
        terms
            .into_iter()
            .find_map(|(term, of_target)| search.inside(term, of_target, &favourite, &mut pick))
            .or(at_exception)
    }
}

impl MembershipOracle for Honest {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        require_length(point, self.last.len())?;
        Ok(self.terms.as_ref().map_or_else(|| self.target.eval(point), |f| f.eval(point)).into())
    }
}

impl EquivalenceOracle for Honest {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        require_within(hypothesis, self.last.len())?;
        Ok(self.counterexample(hypothesis).inspect(|point| self.last.clone_from(point)))
    }
}
