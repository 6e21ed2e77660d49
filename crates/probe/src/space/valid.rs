//! Which configurations there are, and how they are written as points and formulas.

use boolcore::{Formula, Names, Point};
use oracles::Rng;
use rand::RngExt;

use super::constraint::Constraint;
use super::factor::{Factor, Scale};
use crate::rule::{Assignment, Clause, Rule};

pub(crate) type Changes = (usize, usize);

/// The options of a program, and the combinations of them that must never be run.
///
/// In formulas and points, a switch is a variable, and so is each value of any other option.
///
/// ```
/// let space = probe::Space::builder()
///     .switch("lto")
///     .ordered("opt", ["0", "1", "2", "3"])
///     .choice("panic", ["unwind", "abort"])
///     .never("lto & opt=0")
///     .build()?;
/// assert_eq!(space.names().name(1), "opt=0");
/// # Ok::<(), probe::SpaceError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Space {
    pub(crate) factors: Vec<Factor>,
    /// The options whose values have an order.
    pub(super) ordered: Vec<usize>,
    names: Names,
    /// For each variable, its option and its value.
    owners: Vec<(usize, u8)>,
    pub(super) constraints: Vec<Constraint>,
    /// For each option, the constraints that name it.
    pub(super) constraints_on: Vec<Vec<usize>>,
    /// Holds at the points that may be run.
    validity: Formula,
    /// Each option at its first value, as far as the constraints allow.
    pub(super) usual: Assignment,
}

impl Space {
    /// The space, unless `never` leaves it empty.
    pub(super) fn new(factors: Vec<Factor>, names: Names, never: Formula) -> Option<Self> {
        let mut owners = vec![(0, 0); names.count()];
        for (option, factor) in factors.iter().enumerate() {
            for (number, value) in (0..).zip(&factor.values) {
                value.variable.into_iter().for_each(|var| owners[var] = (option, number));
            }
        }
        let constraints = match never {
            Formula::Constant(false) => Vec::new(),
            _ => Constraint::split(&never, &owners),
        };
        let mut constraints_on = vec![Vec::new(); factors.len()];
        for (index, constraint) in constraints.iter().enumerate() {
            constraint.values.iter().for_each(|&(option, _)| constraints_on[option].push(index));
        }
        constraints_on.iter_mut().for_each(Vec::dedup);
        let validity = Formula::and(factors.iter().map(Factor::has_one_value).chain([!never]));
        let usual = vec![0; factors.len()];
        let ordered =
            (0..factors.len()).filter(|&option| factors[option].scale == Scale::Ordered).collect();
        let mut space =
            Self { factors, ordered, names, owners, constraints, constraints_on, validity, usual };
        if !space.is_valid(&space.usual) {
            space.usual = space.solve(Formula::Constant(true), &space.usual)?;
        }
        Some(space)
    }

    /// The names of the variables, for reading and printing formulas.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// A point that may be run and at which the two formulas differ, if there is one.
    pub fn difference(&self, a: &Formula, b: &Formula) -> Option<Point> {
        let differ = Formula::xor([a.clone(), b.clone()]);
        self.solve(differ, &self.usual).map(|assignment| self.point(&assignment))
    }

    pub(crate) fn options(&self) -> usize {
        self.factors.len()
    }

    pub(crate) fn usual(&self) -> &Assignment {
        &self.usual
    }

    /// The option and the value that a variable stands for.
    pub(crate) fn owner(&self, variable: usize) -> (usize, u8) {
        self.owners[variable]
    }

    pub(crate) fn is_constrained(&self) -> bool {
        !self.constraints.is_empty()
    }

    pub(crate) fn is_valid(&self, assignment: &[u8]) -> bool {
        !self.constraints.iter().any(|constraint| constraint.is_broken_by(assignment))
    }

    /// How far a configuration is from the usual one: how many options differ, and then by how many
    /// steps the ordered ones do.
    pub(crate) fn changes(&self, assignment: &[u8]) -> Changes {
        let steps =
            self.ordered.iter().map(|&option| assignment[option].abs_diff(self.usual[option]));
        (distance(assignment, &self.usual), steps.map(usize::from).sum())
    }

    /// Switches on a share `density` of the switches, and gives each other option a random value.
    /// The result may break a constraint.
    pub(crate) fn draw(&self, density: f64, rng: &mut Rng) -> Assignment {
        let mut left = self.factors.iter().filter(|factor| factor.is_switch()).count();
        let mut due = (density * left as f64 + rng.random::<f64>()) as usize;
        let value = |factor: &Factor| {
            if !factor.is_switch() {
                return rng.random_range(0..factor.size()) as u8;
            }
            let on = rng.random_range(0..left) < due;
            (left, due) = (left - 1, due - usize::from(on));
            on.into()
        };
        self.factors.iter().map(value).collect()
    }

    /// A valid configuration near `near` in which `wanted` holds, from the SAT solver.
    pub(crate) fn solve(&self, wanted: Formula, near: &[u8]) -> Option<Assignment> {
        let formula = Formula::and([self.validity.clone(), wanted]);
        let point = formula.difference_near(&Formula::Constant(false), &self.point(near))?;
        self.assignment(&point)
    }

    pub(crate) fn point(&self, assignment: &[u8]) -> Point {
        self.owners.iter().map(|&(option, value)| assignment[option] == value).collect()
    }

    /// The configuration that `point` stands for, if it gives each option one value.
    pub(crate) fn assignment(&self, point: &Point) -> Option<Assignment> {
        let fits = point.len() == self.owners.len();
        fits.then(|| self.factors.iter().map(|factor| factor.value_at(point)).collect())?
    }

    pub(crate) fn formula(&self, rule: &Rule) -> Formula {
        let clause = |clause: &Clause| {
            let parts = clause.literals.iter().map(|l| self.factors[l.option].formula(l.values));
            Formula::at_least(clause.need as u64, parts.map(|part| (1, part)))
        };
        Formula::and(rule.clauses.iter().map(clause))
    }
}

/// The number of options in which two configurations differ.
pub(crate) fn distance(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}
