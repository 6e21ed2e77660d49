//! Looks for a point at which the hypothesis is wrong.

use boolcore::diagram::Node;
use boolcore::{Bits, Point};
use oracles::{Result, Rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::replay::wrong_rows;
use super::state::{Learner, Mode};
use crate::tuning::TUNING;

/// Which points a search may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Those with the unknown variables at 0.
    Inner,
    /// Any.
    Outer,
}

/// Inverts each variable with a chance of 2^-`halvings`.
pub(super) fn scatter(point: &mut Point, halvings: u32, rng: &mut Rng) {
    let mut flips = Bits::random(point.len(), rng);
    (1..halvings).for_each(|_| flips &= &Bits::random(point.len(), rng));
    *point ^= &flips;
}

impl Learner<'_, '_> {
    /// An error among the answers in the last `words` words of the log.
    pub(super) fn logged_error(&mut self, scope: Scope, words: usize) -> Result<Option<Point>> {
        loop {
            let (hypothesis, log) = (self.hypothesis(), &*self.asker.log);
            let wrong = wrong_rows(hypothesis, log, self.sheet(), words).map(|row| log.point(row));
            let mut wrong =
                wrong.filter(|point| scope == Scope::Outer || hypothesis.is_inner(point));
            // A point that proves to be no error is no longer believed to be one.
            match wrong.next().cloned() {
                Some(point) => {
                    drop(wrong);
                    if self.is_error(&point, false)? {
                        return Ok(Some(point));
                    }
                }
                None => return Ok(None),
            }
        }
    }

    /// An error among at most `tests` new points, and the number of those before it.
    pub(super) fn test(&mut self, scope: Scope, tests: usize) -> Result<Option<(Point, usize)>> {
        let diagram = &self.state.hypothesis.diagram;
        let is_near = |&node: &Node| self.state.touched.contains(&diagram.var(node));
        let near = Vec::from_iter(diagram.nodes().filter(is_near));
        let all = Vec::from_iter(diagram.nodes());
        let (start, mut drawn) = (self.asker.log.len(), 0);
        // Where there are few points, most draws are in the log already.
        let most_draws = tests * if scope == Scope::Inner { 2 } else { 8 };
        while self.asker.log.len() - start < tests && drawn < most_draws {
            let passed = self.asker.log.len() - start;
            let count = (TUNING.batch_after(passed as u64) as usize).min(tests - passed);
            let points = Vec::from_iter((0..count).map(|_| {
                let share = if scope == Scope::Inner { 0.8 } else { 0.1 };
                let is_local = !near.is_empty() && self.state.rng.random_bool(share);
                self.draw_test(scope, if is_local { &near } else { &all })
            }));
            drawn += count;
            self.asker.ask_new(points.clone())?;
            for point in points {
                if self.is_error(&point, passed >= TUNING.rare_after)? {
                    return Ok(Some((point, passed)));
                }
            }
        }
        Ok(None)
    }

    /// A point at which one of `nodes` decides the hypothesis, on a background of mixed density.
    fn draw_test(&mut self, scope: Scope, nodes: &[Node]) -> Point {
        let state = &mut *self.state;
        let (hypothesis, rng) = (&state.hypothesis, &mut state.rng);
        let (vars, diagram) = (hypothesis.vars(), &hypothesis.diagram);
        let free = if scope == Scope::Inner { diagram.order().len() } else { vars };
        let mut point = match rng.random_range(0..5) {
            0 => Point::ones(vars),
            1 if !state.errors.is_empty() => {
                state.errors[rng.random_range(0..state.errors.len())].clone()
            }
            2 if let Some(example) = state.examples.choose(rng) => example.clone(),
            _ => Point::zeros(vars),
        };
        let sparsest = free.max(4).ilog2();
        let halvings = if rng.random_bool(0.4) { 1 } else { rng.random_range(2..=sparsest) };
        scatter(&mut point, halvings, rng);
        if let Some(&node) = nodes.choose(rng).filter(|_| rng.random_bool(0.875)) {
            diagram.separate(diagram.cofactors(node, diagram.var(node)), &mut point);
            point.set(diagram.var(node), rng.random());
            hypothesis.steer(node, &mut point, rng);
        }
        if rng.random_bool(0.25)
            && let Some(&var) = diagram.order().choose(rng)
        {
            point.flip(var);
        }
        if scope == Scope::Inner { hypothesis.inner(&point) } else { point }
    }

    /// Whether the hypothesis is wrong at `point`, and this is neither noise nor a likely lie.
    fn is_error(&mut self, point: &Point, is_rare: bool) -> Result<bool> {
        let (guess, output) = (self.hypothesis().eval(point), self.state.output);
        if !self.refutes(point, guess, TUNING.verdict_risk)? {
            return Ok(false);
        }
        // Noise shows first among the surprises.
        self.state.surprises += 1;
        if self.state.mode == Mode::Alone
            && (is_rare || self.state.surprises <= TUNING.surprises_repeated)
        {
            self.asker.vote(point, output, 2)?;
            if !self.refutes(point, guess, TUNING.verdict_risk)? {
                return Ok(false);
            }
        }
        Ok(!self.is_lie(point)?)
    }
}
