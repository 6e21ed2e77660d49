//! Angluin's adversary: online, persistent, and limited to ℓ points.

use boolcore::{Formula, Point};
use rustc_hash::FxHashMap;
use tracing::debug;

use crate::{Answer, EquivalenceOracle, MembershipOracle, Result, Rng, Status};

/// A membership query about a new point, as a liar sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The point asked about.
    pub point: &'a Point,
    /// The target's value there.
    pub truth: bool,
    /// How many points were asked about before it.
    pub position: usize,
    /// How many of those came after the last equivalence query.
    pub since_equivalence: usize,
    /// The last counterexample given.
    pub counterexample: Option<&'a Point>,
}

impl Query<'_> {
    /// The wrong answer if `lie` is true, and otherwise the right one.
    pub fn lie_if(&self, lie: bool) -> Answer {
        (self.truth != lie).into()
    }
}

/// Chooses where to lie. [`Lying`] keeps the budget and the persistence, so a liar need not.
pub trait Liar {
    /// The answer to give. It is called once for each new point, while lies are left.
    fn answer(&mut self, query: &Query, rng: &mut Rng) -> Answer;
}

impl<F: FnMut(&Query, &mut Rng) -> Answer> Liar for F {
    fn answer(&mut self, query: &Query, rng: &mut Rng) -> Answer {
        self(query, rng)
    }
}

/// Lets a liar answer a teacher's membership queries wrongly, or with "don't know", on a limited
/// number of points. A point that is asked again gets its first answer.
pub struct Lying<T> {
    teacher: T,
    liar: Box<dyn Liar>,
    rng: Rng,
    budget: usize,
    told: usize,
    answers: FxHashMap<u128, Answer>,
    since_equivalence: usize,
    counterexample: Option<Point>,
}

impl<T> Lying<T> {
    /// Allows `liar` to spoil `budget` points.
    pub fn new(teacher: T, budget: usize, liar: Box<dyn Liar>, rng: Rng) -> Self {
        let answers = FxHashMap::default();
        Self {
            teacher,
            liar,
            rng,
            budget,
            told: 0,
            answers,
            since_equivalence: 0,
            counterexample: None,
        }
    }

    /// The points answered wrongly or with "don't know" so far.
    pub fn lies_told(&self) -> usize {
        self.told
    }

    /// The answer to give about `point`, where `ask` gets the teacher's.
    pub(super) fn answer(
        &mut self,
        point: &Point,
        ask: impl FnOnce(&mut T) -> Result<Answer>,
    ) -> Result<Answer> {
        if self.budget == 0 {
            return ask(&mut self.teacher);
        }
        let key = point.fingerprint();
        if let Some(&answer) = self.answers.get(&key) {
            return Ok(answer);
        }
        let honest = ask(&mut self.teacher)?;
        let Some(truth) = honest.value().filter(|_| self.told < self.budget) else {
            return Ok(honest);
        };
        let query = Query {
            point,
            truth,
            position: self.answers.len(),
            since_equivalence: self.since_equivalence,
            counterexample: self.counterexample.as_ref(),
        };
        let answer = self.liar.answer(&query, &mut self.rng);
        if answer != honest {
            self.told += 1;
            debug!("lie {} of {}: {answer} in place of {honest}", self.told, self.budget);
        }
        self.since_equivalence += 1;
        self.answers.insert(key, answer);
        Ok(answer)
    }
}

impl<T: MembershipOracle> MembershipOracle for Lying<T> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.answer(point, |teacher| teacher.membership(point))
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Lying<T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.since_equivalence = 0;
        self.counterexample = self.teacher.equivalence(hypothesis)?;
        Ok(self.counterexample.clone())
    }

    fn status_of_yes(&self) -> Status {
        self.teacher.status_of_yes()
    }
}
