//! Tells lies from errors. A lie is one point, and a true feature of the target is a region, so an
//! error is believed if a neighbour is wrong too.

use boolcore::{Literal, Point, Term};
use oracles::Result;
use rand::seq::SliceRandom;

use super::state::Learner;
use crate::log::Row;
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// Overrules the answer at `point`, which contradicts the hypothesis, if it looks like a lie.
    pub(crate) fn is_lie(&mut self, point: &Point) -> Result<bool> {
        let Some(row) = self.asker.log.find(point).filter(|_| self.state.lie_bound > 0) else {
            return Ok(false);
        };
        if self.sheet().tally(row).is_overruled {
            return Ok(true);
        }
        let is_lie = !self.sheet().tally(row).is_proved
            && !self.state.appeals.contains_key(&row)
            && self.overruled().len() < self.most_overruled()
            && !self.has_wrong_neighbour(point, TUNING.first_neighbours)?;
        self.set_overruled(row, is_lie);
        Ok(is_lie)
    }

    /// Some true answers are overruled for a while, so there is room for more than the lies.
    pub(super) fn most_overruled(&self) -> usize {
        self.state.lie_bound.saturating_mul(2)
    }

    /// Believes again the overruled answers with which the hypothesis has come to agree.
    pub(super) fn acquit(&mut self) {
        let lies = self.overruled();
        for row in Vec::from_iter(self.sheet().overruled()) {
            self.set_overruled(row, lies.binary_search(&row).is_ok());
        }
    }

    /// The overruled rows at which the box contradicts the hypothesis, in ascending order.
    pub(super) fn overruled(&self) -> Vec<Row> {
        self.state.lies(self.asker.log).collect()
    }

    /// Tries up to `most` neighbours, first those that differ in a known variable that the path
    /// skips.
    fn has_wrong_neighbour(&mut self, point: &Point, most: usize) -> Result<bool> {
        let (hypothesis, rng) = (&self.state.hypothesis, &mut self.state.rng);
        let diagram = &hypothesis.diagram;
        let mut unknown = Vec::from_iter((!hypothesis.known.clone()).iter_ones());
        unknown.shuffle(rng);
        let groups = unknown.chunks(unknown.len().div_ceil(TUNING.unknown_groups).max(1));
        let mut steps = Vec::from_iter(groups.chain(diagram.order().chunks(1)).map(Vec::from));
        steps.shuffle(rng);
        let mut skipped = hypothesis.known.clone();
        for edge in hypothesis.edges(point, diagram.order().len()) {
            skipped.set(diagram.var(edge.from), false);
        }
        steps.sort_by_key(|vars| !skipped.get(vars[0]));
        for vars in steps.into_iter().take(most) {
            let neighbour = point.flipped(vars);
            if self.refutes(&neighbour, self.hypothesis().eval(&neighbour), TUNING.verdict_risk)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Believes again an overruled answer that proves real, and says whether there was one.
    pub(super) fn reinstate(&mut self) -> Result<bool> {
        let overruled = self.overruled();
        for &row in &overruled {
            let point = self.asker.log.point(row).clone();
            if self.has_wrong_neighbour(&point, usize::MAX)? {
                self.believe(row);
                return Ok(true);
            }
        }
        if overruled.len() <= self.state.lie_bound {
            return Ok(false);
        }
        // They cannot all be lies.
        let cheapest = overruled.into_iter().min_by_key(|&row| self.size_if_true(row));
        self.believe(cheapest.expect("there are more than the bound"));
        Ok(true)
    }

    fn believe(&mut self, row: Row) {
        *self.state.appeals.entry(row).or_default() += 1;
        self.set_overruled(row, false);
    }

    /// The size of the diagram if it is inverted at the known variables' values in `row`.
    fn size_if_true(&self, row: Row) -> usize {
        let (mut diagram, root) = (self.hypothesis().diagram.clone(), self.hypothesis().root);
        let literal = |&var: &usize| Literal::new(var, self.asker.log.point(row).get(var));
        let there = diagram.term(&Term::from_iter(diagram.order().iter().map(literal)));
        let mut roots = Vec::from_iter(diagram.choose(there, !root, root, usize::MAX));
        diagram.compact(&mut roots);
        diagram.size()
    }
}
