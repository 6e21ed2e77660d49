//! The learner with a teacher's counterexamples, in turns with one that is proved to end.

use boolcore::Point;
use boolcore::diagram::{Diagram, Node};
use boolcore::simplify::decompose;
use oracles::{Control, Error, ExactProblem, Outcome, Result, Rng, Teacher};
use rand::SeedableRng;

use crate::asker::Asker;
use crate::fixed_order::FixedOrder;
use crate::learner::{Learner, Mode, State};
use crate::log::{Log, Sheet};

/// The fallback waits until the heuristic has had `first_turn` queries.
pub(crate) fn learn(
    problem: &ExactProblem,
    teacher: &mut dyn Teacher,
    rng: &mut Rng,
    first_turn: u64,
) -> Result<Outcome> {
    let (vars, lie_bound) = (problem.vars(), problem.lie_bound().unwrap_or(0));
    let state = State::new(Mode::Taught, 0, vars, lie_bound, &[], Rng::from_rng(rng));
    let mut run =
        Run { teacher, vars, log: Log::default(), state, fallback: None, proposals: 0, lies: 0 };
    run.log.sheets.push(Sheet::default());
    let ((diagram, root), stop) = match run.run(first_turn) {
        Ok(accepted) => (accepted, None),
        Err(error) => (run.best(), Some(error.into_stop_reason()?)),
    };
    let formula = decompose(&diagram, root);
    let outcome = match stop {
        None => Outcome::new(formula, run.teacher.status_of_yes()),
        Some(stop) => Outcome::stopped(formula, stop),
    };
    Ok(outcome
        .with_metric("nodes", diagram.size() as f64)
        .with_metric("support", diagram.order().len() as f64))
}

struct Run<'a> {
    teacher: &'a mut dyn Teacher,
    vars: usize,
    log: Log,
    state: State,
    fallback: Option<FixedOrder>,
    proposals: u64,
    /// The answers that counterexamples have shown to be lies.
    lies: usize,
}

impl Run<'_> {
    fn best(&self) -> (Diagram, Node) {
        (self.state.hypothesis.diagram.clone(), self.state.hypothesis.root)
    }

    /// Gives the two learners turns of the same number of queries, which doubles.
    fn run(&mut self, mut turn: u64) -> Result<(Diagram, Node)> {
        loop {
            if let Some(accepted) = self.heuristic_turn(turn)? {
                return Ok(accepted);
            }
            if let Some(accepted) = self.fallback_turn(turn)? {
                return Ok(accepted);
            }
            turn = turn.saturating_mul(2).max(1);
        }
    }

    fn spent(&self) -> u64 {
        self.log.queries + self.proposals
    }

    fn heuristic_turn(&mut self, turn: u64) -> Result<Option<(Diagram, Node)>> {
        let (until, control) = (self.spent().saturating_add(turn), Control::default());
        while self.spent() < until && !self.state.is_stuck() {
            let left = until - self.spent();
            let mut asker = Asker::new(&mut *self.teacher, &mut self.log, &control, u64::MAX);
            if Learner::new(&mut self.state, &mut asker).improve(left)? {
                drop(asker);
                let best = self.best();
                let Some(point) = self.counterexample(&best)? else { return Ok(Some(best)) };
                self.state.take_up(self.log.row(&point));
            }
        }
        Ok(None)
    }

    fn fallback_turn(&mut self, turn: u64) -> Result<Option<(Diagram, Node)>> {
        let (until, control) = (self.spent().saturating_add(turn), Control::default());
        while self.spent() < until {
            let fallback = self.fallback.get_or_insert_with(|| {
                let diagram = &self.state.hypothesis.diagram;
                let unknown = (0..self.vars).filter(|&var| diagram.level_of(var).is_none());
                FixedOrder::new(diagram.order().iter().copied().chain(unknown).collect())
            });
            let hypothesis = fallback.hypothesis(&mut Asker::new(
                &mut *self.teacher,
                &mut self.log,
                &control,
                u64::MAX,
            ))?;
            let lies = self.lies;
            let Some(point) = self.counterexample(&hypothesis)? else {
                return Ok(Some(hypothesis));
            };
            if let Some(fallback) = self.fallback.as_mut().filter(|_| self.lies == lies) {
                fallback.refine(
                    &point,
                    &mut Asker::new(&mut *self.teacher, &mut self.log, &control, u64::MAX),
                )?;
            }
        }
        Ok(None)
    }

    /// Asks an equivalence query, and logs the counterexample as a proved value.
    fn counterexample(&mut self, (diagram, root): &(Diagram, Node)) -> Result<Option<Point>> {
        self.proposals += 1;
        let Some(point) = self.teacher.equivalence(&diagram.to_formula(*root))? else {
            return Ok(None);
        };
        if point.len() != self.vars {
            let (bits, vars) = (point.len(), self.vars);
            return Err(Error::Oracle(format!("a counterexample has {bits} bits, not {vars}")));
        }
        let (truth, is_known) = (!diagram.eval(*root, &point), self.log.find(&point).is_some());
        let row = self.log.row(&point);
        let tally = self.log.sheets[0].tally(row);
        if is_known && (tally.majority() == Some(true)) != truth {
            if tally.is_proved {
                return Err(Error::Oracle(format!(
                    "the counterexample {point} has had both values"
                )));
            }
            self.lies += 1;
            self.state.lie_bound = self.state.lie_bound.max(2 * self.lies);
            self.fallback.iter_mut().for_each(FixedOrder::restart);
        }
        self.log.sheets[0].prove(row, truth);
        Ok(Some(point))
    }
}

#[cfg(test)]
mod tests {
    use oracles::conformance::check_exact;

    use super::*;

    struct EagerFallback;

    impl oracles::ExactLearner for EagerFallback {
        fn learn(
            &self,
            problem: &ExactProblem,
            teacher: &mut dyn Teacher,
            rng: &mut Rng,
        ) -> Result<Outcome> {
            learn(problem, teacher, rng, 0)
        }
    }

    #[test]
    fn it_is_exact_when_the_fallback_has_half_of_the_queries_from_the_start() {
        for lies in [0, 3] {
            check_exact(&EagerFallback, lies).unwrap();
        }
    }
}
