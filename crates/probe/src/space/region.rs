//! Making valid configurations: by local search, and with the SAT solver where that fails.

use boolcore::Formula;
use oracles::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::constraint::Constraint;
use super::factor::{Factor, Scale, pick_value};
use super::valid::Space;
use crate::rule::{Assignment, Literal, Rule, Values};

/// The steps that a local search may take, beside those for the options that it starts with.
const STEPS: usize = 40;
/// How many single changes are tried on a broken constraint before one is made at random.
const CURES: usize = 32;
/// How often one region may turn to the SAT solver, which takes as long as a hundred searches.
const SOLVER_CALLS: usize = 16;

/// The valid configurations in which none of some rules holds. It can be narrowed by cubes.
pub(crate) struct Region<'a> {
    space: &'a Space,
    avoid: Vec<&'a Rule>,
    /// The values that each option may still take.
    allowed: Vec<Values>,
    solver_calls: usize,
}

/// How a local search ended.
#[derive(PartialEq)]
enum Search {
    Arrived,
    Impossible,
    Lost,
}

impl<'a> Region<'a> {
    pub(crate) fn new(space: &'a Space, avoid: impl IntoIterator<Item = &'a Rule>) -> Self {
        let allowed = space.factors.iter().map(Factor::all_values).collect();
        Self { space, avoid: avoid.into_iter().collect(), allowed, solver_calls: SOLVER_CALLS }
    }

    /// Whether `assignment` is inside, if it was valid before `option` changed.
    pub(crate) fn admits_change(&self, assignment: &[u8], option: usize) -> bool {
        let mut constraints = self.space.constraints_on[option].iter();
        !constraints.any(|&index| self.space.constraints[index].is_broken_by(assignment))
            && !self.avoid.iter().any(|rule| rule.holds(assignment))
    }

    /// A random valid configuration with about this share of its switches on. It need not be
    /// inside the region.
    pub(crate) fn sample(space: &Space, density: f64, rng: &mut Rng) -> Assignment {
        let drawn = space.draw(density, rng);
        Region::new(space, []).repair(drawn, rng).unwrap_or_else(|| space.usual.clone())
    }

    /// A configuration inside that is near `assignment`, which need not be valid.
    pub(crate) fn repair(&mut self, assignment: Assignment, rng: &mut Rng) -> Option<Assignment> {
        let suspects = Vec::from_iter(0..self.space.constraints.len());
        self.reach(assignment, suspects, rng)
    }

    /// A configuration inside in which `cube` holds, near the valid configuration `start`.
    pub(crate) fn enter(
        &mut self,
        cube: &[Literal],
        start: &[u8],
        rng: &mut Rng,
    ) -> Option<Assignment> {
        let before = Vec::from_iter(cube.iter().map(|literal| self.allowed[literal.option]));
        let found = self.narrow(cube, start, rng);
        cube.iter().zip(before).for_each(|(literal, values)| self.allowed[literal.option] = values);
        found
    }

    /// As [`enter`](Self::enter), and on success the region is narrowed to `cube` from now on.
    pub(crate) fn narrow(
        &mut self,
        cube: &[Literal],
        start: &[u8],
        rng: &mut Rng,
    ) -> Option<Assignment> {
        if cube.iter().any(|literal| self.allowed[literal.option] & literal.values == 0) {
            return None;
        }
        let before = Vec::from_iter(cube.iter().map(|literal| self.allowed[literal.option]));
        cube.iter().for_each(|literal| self.allowed[literal.option] &= literal.values);
        let mut found = None;
        if cube.iter().all(|literal| self.allowed[literal.option] != 0) {
            let (mut assignment, mut suspects) = (start.to_vec(), Vec::new());
            for &Literal { option, .. } in cube {
                if self.allowed[option] >> assignment[option] & 1 == 0 {
                    assignment[option] = pick_value(self.allowed[option], rng);
                    suspects.extend(&self.space.constraints_on[option]);
                }
            }
            found = self.reach(assignment, suspects, rng);
        }
        if found.is_none() {
            cube.iter().zip(before).for_each(|(l, values)| self.allowed[l.option] = values);
        }
        found
    }

    /// Puts each option back to its usual value, or an ordered one as near to it as may be, where
    /// the result stays inside and `keep` holds.
    pub(crate) fn shrink(&self, assignment: &mut [u8], keep: impl Fn(&[u8]) -> bool) {
        loop {
            let before = self.space.changes(assignment);
            for (option, &usual) in self.space.usual.iter().enumerate() {
                let (value, is_ordered) =
                    (assignment[option], self.space.factors[option].scale == Scale::Ordered);
                assignment[option] = usual;
                while assignment[option] != value
                    && !(keep(assignment) && self.admits_change(assignment, option))
                {
                    assignment[option] = if is_ordered && assignment[option] < value {
                        assignment[option] + 1
                    } else {
                        value
                    };
                }
            }
            if self.space.changes(assignment) == before {
                return;
            }
        }
    }

    /// Moves inside. Only the constraints among `suspects` can be broken at the start.
    fn reach(
        &mut self,
        mut assignment: Assignment,
        suspects: Vec<usize>,
        rng: &mut Rng,
    ) -> Option<Assignment> {
        match self.search(&mut assignment, suspects, rng) {
            Search::Arrived => Some(assignment),
            Search::Lost if self.space.is_constrained() && self.solver_calls > 0 => {
                self.solver_calls -= 1;
                let factors = self.space.factors.iter().zip(&self.allowed);
                let allowed = factors.map(|(factor, &values)| factor.formula(values));
                let outside = self.avoid.iter().map(|rule| !self.space.formula(rule));
                self.space.solve(Formula::and(allowed.chain(outside)), &assignment)
            }
            _ => None,
        }
    }

    /// WalkSAT: finds something that is violated, and changes one of its options.
    fn search(&self, assignment: &mut [u8], mut suspects: Vec<usize>, rng: &mut Rng) -> Search {
        let Space { constraints, constraints_on, .. } = self.space;
        for _ in 0..STEPS + suspects.len() {
            while suspects.pop_if(|index| !constraints[*index].is_broken_by(assignment)).is_some() {
            }
            let change = if let Some(&index) = suspects.last() {
                self.cure(&constraints[index], assignment, rng)
            } else if let Some(rule) = self.avoid.iter().find(|rule| rule.holds(assignment)) {
                self.escape(rule, assignment, rng)
            } else {
                return Search::Arrived;
            };
            let Some((option, value)) = change else { return Search::Impossible };
            assignment[option] = value;
            suspects.extend(&constraints_on[option]);
        }
        Search::Lost
    }

    /// A change that makes one literal of `rule` false.
    fn escape(&self, rule: &Rule, assignment: &[u8], rng: &mut Rng) -> Option<(usize, u8)> {
        let others = |literal: &Literal| self.allowed[literal.option] & !literal.values;
        let mut free = rule.literals().filter(|l| l.holds(assignment) && others(l) != 0);
        let literal = free.nth((0..free.clone().count()).choose(rng)?)?;
        Some((literal.option, pick_value(others(literal), rng)))
    }

    /// A change that mends `constraint`, or else one towards the usual configuration, which is valid.
    fn cure(
        &self,
        constraint: &Constraint,
        assignment: &mut [u8],
        rng: &mut Rng,
    ) -> Option<(usize, u8)> {
        let others = |option: usize, value: u8| self.allowed[option] & !(1 << value);
        let options = constraint.values.iter().map(|&(option, _)| option);
        let free =
            Vec::from_iter(options.filter(|&option| others(option, assignment[option]) != 0));
        let first = (0..free.len()).choose(rng)?;
        for &option in free.iter().cycle().skip(first).take(free.len().min(CURES)) {
            let (old, new) =
                (assignment[option], pick_value(others(option, assignment[option]), rng));
            assignment[option] = new;
            let cured = !constraint.is_broken_by(assignment);
            assignment[option] = old;
            if cured {
                return Some((option, new));
            }
        }
        let usual = &self.space.usual;
        let strayed = free.iter().filter(|&&o| others(o, assignment[o]) >> usual[o] & 1 == 1);
        match strayed.choose(rng).filter(|_| rng.random_ratio(7, 8)) {
            Some(&option) => Some((option, usual[option])),
            None => free.choose(rng).map(|&o| (o, pick_value(others(o, assignment[o]), rng))),
        }
    }
}

impl Space {
    /// Every valid configuration, if there are at most `limit`.
    pub(crate) fn enumerate(&self, limit: usize, rng: &mut Rng) -> Option<Vec<Assignment>> {
        // Sampling soon shows a large space to be large, which the solver would be slow to.
        let samples = (0..4 * limit).map(|_| Region::sample(self, rng.random(), rng));
        let mut found = Vec::from_iter(samples);
        found.sort_unstable();
        found.dedup();
        while found.len() <= limit {
            let others = found.iter().map(|known| !Formula::Minterm(self.point(known)));
            match self.solve(Formula::and(others), &self.usual) {
                Some(another) => found.push(another),
                None => return Some(found),
            }
        }
        None
    }
}
