//! Making valid configurations: by local search, and with the SAT solver where that fails.

use boolcore::Formula;
use oracles::Rng;
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use super::constraint::Constraint;
use super::factor::{Factor, Scale, pick_value};
use super::valid::Space;
use crate::rule::{Assignment, Literal, Rule, Values};

/// The steps that a local search may take, beside those for the options that it starts with.
const STEPS: usize = 40;
/// How many single changes are tried on a broken constraint before a retreat.
const CURES: usize = 16;
/// The retreats that a local search may make, beside one for each constraint that it starts with.
const RETREATS: usize = 4;
/// How often one region may turn to the SAT solver, which takes as long as a hundred searches.
const SOLVER_CALLS: usize = 4;
const THOROUGH_SOLVER_CALLS: usize = 256;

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
        // Rules alone seldom leave so little room that the search is lost.
        let solver_calls = if space.is_constrained() { SOLVER_CALLS } else { 0 };
        Self { space, avoid: avoid.into_iter().collect(), allowed, solver_calls }
    }

    /// The same region, for work that must not overlook a configuration.
    pub(crate) fn thorough(self) -> Self {
        Self { solver_calls: THOROUGH_SOLVER_CALLS, ..self }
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
            Search::Lost if self.solver_calls > 0 => {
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
        let mut retreats = RETREATS + suspects.len();
        for _ in 0..STEPS + suspects.len() {
            while suspects.pop_if(|index| !constraints[*index].is_broken_by(assignment)).is_some() {
            }
            let changes = if let Some(&index) = suspects.last() {
                let free = self.free_options(&constraints[index], assignment);
                match self.cure(&constraints[index], &free, assignment, rng) {
                    Some(change) => vec![change],
                    None if free.is_empty() => return Search::Impossible,
                    None if retreats == 0 => return Search::Lost,
                    None => {
                        retreats -= 1;
                        self.retreat(&free, assignment, rng)
                    }
                }
            } else if let Some(rule) = self.avoid.iter().find(|rule| rule.holds(assignment)) {
                let Some((option, value)) = self.escape(rule, assignment, rng) else {
                    return Search::Impossible;
                };
                assignment[option] = value;
                suspects.extend(&constraints_on[option]);
                continue;
            } else {
                return Search::Arrived;
            };
            for (option, value) in changes {
                assignment[option] = value;
                suspects.extend(&constraints_on[option]);
            }
            suspects.dedup();
        }
        Search::Lost
    }

    /// The values that `option` may change to.
    fn others(&self, option: usize, assignment: &[u8]) -> Values {
        self.allowed[option] & !(1 << assignment[option])
    }

    fn free_options(&self, constraint: &Constraint, assignment: &[u8]) -> Vec<usize> {
        let options = constraint.values.iter().map(|&(option, _)| option);
        options.filter(|&option| self.others(option, assignment) != 0).collect()
    }

    /// A change that makes one literal of `rule` false.
    fn escape(&self, rule: &Rule, assignment: &[u8], rng: &mut Rng) -> Option<(usize, u8)> {
        let others = |literal: &Literal| self.allowed[literal.option] & !literal.values;
        let mut free = rule.literals().filter(|l| l.holds(assignment) && others(l) != 0);
        let literal = free.nth((0..free.clone().count()).choose(rng)?)?;
        Some((literal.option, pick_value(others(literal), rng)))
    }

    /// A change to one of the `free` options that mends `constraint`.
    fn cure(
        &self,
        constraint: &Constraint,
        free: &[usize],
        assignment: &mut [u8],
        rng: &mut Rng,
    ) -> Option<(usize, u8)> {
        let first = (0..free.len()).choose(rng)?;
        free.iter().cycle().skip(first).take(free.len().min(CURES)).find_map(|&option| {
            let (old, new) = (assignment[option], pick_value(self.others(option, assignment), rng));
            assignment[option] = new;
            let is_cured = !constraint.is_broken_by(assignment);
            assignment[option] = old;
            is_cured.then_some((option, new))
        })
    }

    /// Changes that go halfway to the usual configuration, which is valid, or else one at random.
    fn retreat(&self, free: &[usize], assignment: &[u8], rng: &mut Rng) -> Vec<(usize, u8)> {
        let usual = free.iter().map(|&option| (option, self.space.usual[option]));
        let mut back = Vec::from_iter(
            usual.filter(|&(option, value)| self.others(option, assignment) >> value & 1 == 1),
        );
        if back.is_empty() {
            let option = free[rng.random_range(0..free.len())];
            return vec![(option, pick_value(self.others(option, assignment), rng))];
        }
        back.shuffle(rng);
        back.truncate(back.len().div_ceil(2));
        back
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
