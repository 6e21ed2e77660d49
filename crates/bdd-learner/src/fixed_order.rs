//! The proved learner: Angluin's table of states and tests, for a diagram whose order is fixed.
//!
//! Each level has states, which are beginnings of points, and tests, which are their ends. Any two
//! states of a level differ on a test, so there are no more of them than the target has functions
//! at that level. Each counterexample adds a state.

use boolcore::Point;
use boolcore::diagram::{Diagram, Node};
use oracles::Result;

use crate::asker::Asker;

struct State {
    /// Its values above the level count, and the others are 0.
    access: Point,
    /// The answers to the first tests of the level.
    answers: Vec<bool>,
    /// The states of the next level, as far as they have been found.
    children: Vec<usize>,
}

#[derive(Default)]
struct Level {
    states: Vec<State>,
    tests: Vec<Point>,
}

/// Learns the function that the log's first output shows, with "don't know" read as 0.
pub(crate) struct FixedOrder {
    order: Vec<usize>,
    levels: Vec<Level>,
}

impl FixedOrder {
    /// `order` must have every variable.
    pub(crate) fn new(order: Vec<usize>) -> Self {
        let mut levels = Vec::from_iter((0..=order.len()).map(|_| Level::default()));
        let zeros = Point::zeros(order.len());
        levels[order.len()].tests.push(zeros.clone());
        levels[0].states.push(State { access: zeros, answers: vec![], children: vec![] });
        Self { order, levels }
    }

    /// Forgets everything, because an answer has proved to be a lie.
    pub(crate) fn restart(&mut self) {
        *self = Self::new(std::mem::take(&mut self.order));
    }

    /// `beginning` above `level`, and `end` from there on.
    fn value(
        &self,
        beginning: &Point,
        level: usize,
        end: &Point,
        asker: &mut Asker,
    ) -> Result<bool> {
        let ones = self.order[level..].iter().copied().filter(|&var| end.get(var));
        let row = asker.vote(&beginning.flipped(ones), 0, 1)?;
        Ok(asker.log.sheets[0].tally(row).majority() == Some(true))
    }

    /// Gives each state its children, and returns the diagram. After an error it can go on.
    pub(crate) fn hypothesis(&mut self, asker: &mut Asker) -> Result<(Diagram, Node)> {
        for level in 0..self.order.len() {
            for state in 0..self.levels[level].states.len() {
                while let State { access, children, .. } = &self.levels[level].states[state]
                    && children.len() < 2
                {
                    let access = access.flipped((children.len() == 1).then_some(self.order[level]));
                    let child = self.state_of(access, level + 1, asker)?;
                    self.levels[level].states[state].children.push(child);
                }
            }
        }
        let mut diagram = Diagram::new(self.order.clone());
        let last = &self.levels[self.order.len()].states;
        let mut nodes = Vec::from_iter(last.iter().map(|state| Node::constant(state.answers[0])));
        for (level, &var) in self.levels.iter().zip(&self.order).rev() {
            let node = |state: &State| {
                diagram.decide(var, [0, 1].map(|value| nodes[state.children[value]]))
            };
            nodes = level.states.iter().map(node).collect();
        }
        diagram.compact(&mut nodes);
        Ok((diagram, nodes[0]))
    }

    /// The state that answers every test as `access` does, which is added if there is none.
    fn state_of(&mut self, access: Point, level: usize, asker: &mut Asker) -> Result<usize> {
        for state in 0..self.levels[level].states.len() {
            while let State { access, answers, .. } = &self.levels[level].states[state]
                && let Some(test) = self.levels[level].tests.get(answers.len())
            {
                let answer = self.value(access, level, test, asker)?;
                self.levels[level].states[state].answers.push(answer);
            }
        }
        let tests = self.levels[level].tests.iter();
        let answers = tests
            .map(|test| self.value(&access, level, test, asker))
            .collect::<Result<Vec<_>>>()?;
        let states = &mut self.levels[level].states;
        Ok(states.iter().position(|state| state.answers == answers).unwrap_or_else(|| {
            states.push(State { access, answers, children: vec![] });
            states.len() - 1
        }))
    }

    /// Adds the test that shows an edge to be wrong, given a counterexample to the last hypothesis.
    pub(crate) fn refine(&mut self, counterexample: &Point, asker: &mut Asker) -> Result<()> {
        let mut path = vec![0];
        for (level, &var) in self.levels.iter().zip(&self.order) {
            path.push(
                level.states[path[path.len() - 1]].children[usize::from(counterexample.get(var))],
            );
        }
        let mut hybrid = |level: usize| {
            self.value(&self.levels[level].states[path[level]].access, level, counterexample, asker)
        };
        let (truth, mut right, mut wrong) = (hybrid(0)?, 0, self.order.len());
        while wrong - right > 1 {
            let middle = right.midpoint(wrong);
            *(if hybrid(middle)? == truth { &mut right } else { &mut wrong }) = middle;
        }
        self.levels[wrong].tests.push(counterexample.clone());
        self.levels[right].states.iter_mut().for_each(|state| state.children.clear());
        Ok(())
    }
}
