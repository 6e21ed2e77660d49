//! Tells lies from errors. A lie is one point, and a true feature of the target is a region, so an
//! error is believed if a neighbour is wrong too.

use boolcore::{Literal, Point, Term};
use oracles::Result;
use rand::seq::{IndexedRandom, SliceRandom};

use super::state::{Learner, Mode};
use crate::log::Row;
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// Overrules the answer at `point`, which contradicts the hypothesis, if it looks like a lie.
    pub(crate) fn is_lie(&mut self, point: &Point) -> Result<bool> {
        let Some(row) = self.asker.log.find(point).filter(|_| self.state.lie_bound > 0) else {
            return Ok(false);
        };
        let is_lie = self.sheet().tally(row).is_overruled
            || self.may_overrule(row)
                && !self.has_wrong_neighbour(point, TUNING.first_neighbours)?;
        self.set_overruled(row, is_lie);
        Ok(is_lie)
    }

    /// Whether the answer `value` at `point` proves to be noise, or is overruled because it changes
    /// with every unknown variable that is tried.
    pub(super) fn is_false(&mut self, point: &Point, value: bool) -> Result<bool> {
        if !self.refutes(point, !value, TUNING.verdict_risk)? {
            return Ok(true);
        }
        let row = self.asker.log.row(point);
        let may_lie = self.state.lie_bound > 0 || self.state.mode == Mode::Taught;
        let appeals = self.state.appeals.get(&row).copied().unwrap_or(0);
        if !may_lie || self.sheet().tally(row).is_proved || appeals >= TUNING.max_appeals {
            return Ok(false);
        }
        for var in self.some_unknown_vars() {
            if self.value(&point.flipped([var]))? == Some(value) {
                return Ok(false);
            }
        }
        self.set_overruled(row, true);
        Ok(true)
    }

    fn may_overrule(&self, row: Row) -> bool {
        !self.sheet().tally(row).is_proved
            && !self.state.appeals.contains_key(&row)
            && self.overruled().len() < self.most_overruled()
    }

    fn some_unknown_vars(&mut self) -> Vec<usize> {
        let unknown = Vec::from_iter((!self.hypothesis().known.clone()).iter_ones());
        unknown.sample(&mut self.state.rng, TUNING.unknown_neighbours).copied().collect()
    }

    /// Some true answers are overruled for a while, so there is room for more than the lies.
    pub(super) fn most_overruled(&self) -> usize {
        self.state.lie_bound.saturating_mul(2)
    }

    /// Believes again the overruled answers with which the hypothesis has come to agree, and
    /// forgets the presumed ones.
    pub(super) fn acquit(&mut self) {
        self.sheet_mut().forget_presumed();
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
        let mut vars = self.some_unknown_vars();
        let (hypothesis, rng) = (&self.state.hypothesis, &mut self.state.rng);
        let diagram = &hypothesis.diagram;
        vars.extend(diagram.order());
        vars.shuffle(rng);
        let mut skipped = hypothesis.known.clone();
        for edge in hypothesis.edges(point, diagram.order().len()) {
            skipped.set(diagram.var(edge.from), false);
        }
        vars.sort_by_key(|&var| !skipped.get(var));
        // Some regions, as in a comparator, hold only points that differ in two variables.
        let steps = Vec::from_iter(
            vars.chunks(1).chain(diagram.order().windows(2)).take(most).map(Vec::from),
        );
        for step in steps {
            let neighbour = point.flipped(step);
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
        // A teacher will point out the true ones.
        if overruled.len() <= self.state.lie_bound || self.state.mode == Mode::Taught {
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
