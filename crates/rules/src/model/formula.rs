//! A model of two classes as a Boolean formula over named comparisons.

use boolcore::{Formula, KTerm, Names, Outer};
use rustc_hash::FxHashMap;

use super::condition::{Condition, Test};
use super::form::Form;
use super::parts::Model;

/// A model's terms, as formulas over variables like `age<=40`, `city=Oslo` and `age is missing`.
pub struct Variables {
    /// The name of each variable. Two may read alike.
    pub names: Vec<String>,
    /// Each term.
    pub terms: Vec<Formula>,
}

impl Variables {
    /// Their names, with `#2`, `#3`, ... after those that came before.
    pub fn distinct_names(&self) -> Names {
        Names::new(distinct(self.names.iter().cloned(), '#')).expect("they are distinct")
    }
}

/// The names, with `separator` and a number after those that came before.
pub(crate) fn distinct(names: impl Iterator<Item = String>, separator: char) -> Vec<String> {
    let mut repeats = FxHashMap::<String, usize>::default();
    let numbered = |mut name: String| {
        while let Some(count) = repeats.get_mut(&name) {
            *count += 1;
            name = format!("{name}{separator}{count}");
        }
        repeats.insert(name.clone(), 1);
        name
    };
    names.map(numbered).collect()
}

impl Model {
    /// Its terms as formulas. Every variable but `is missing` is false on a missing value. A column
    /// of flags that had none in training is its own variable, so it must be known.
    pub fn variables(&self) -> Variables {
        let (mut names, mut places) = (Vec::new(), FxHashMap::default());
        let mut formula = |condition: &Condition| {
            let (column, kind) =
                (&condition.column, &self.inputs[self.place_of(condition)].field.kind);
            let mut var = |test: String| {
                Formula::var(*places.entry((column.clone(), test.clone())).or_insert_with(|| {
                    names.push(format!("{column}{test}"));
                    names.len() - 1
                }))
            };
            let test =
                |operator: &str, number: f64| format!("{operator}{}", kind.show_plainly(number));
            let values = match &condition.test {
                Test::Equals(numbers) | Test::Differs(numbers) => {
                    numbers.iter().map(|&number| test("=", number)).collect()
                }
                other => Vec::from_iter(other.levels().iter().map(|level| format!("={level}"))),
            };
            let missing = || " is missing".to_owned();
            match (&condition.test, condition.or_missing) {
                (Test::Flag(true), false) => var(String::new()),
                (Test::Flag(true), true) => Formula::or([var(String::new()), var(missing())]),
                (Test::Flag(false), _) => !var(String::new()),
                (&Test::Above(floor), false) => var(test(">", floor)),
                (&Test::Above(floor), true) => !var(test("<=", floor)),
                (&Test::AtMost(most), false) => var(test("<=", most)),
                (&Test::AtMost(most), true) => !var(test(">", most)),
                (&Test::Between(floor, most), false) => {
                    Formula::and([var(test(">", floor)), var(test("<=", most))])
                }
                (&Test::Between(floor, most), true) => {
                    Formula::and([!var(test("<=", floor)), !var(test(">", most))])
                }
                (Test::Equals(_) | Test::In(_), or_missing) => Formula::or(Vec::from_iter(
                    values.into_iter().chain(or_missing.then(missing)).map(var),
                )),
                (Test::Differs(_) | Test::NotIn(_), or_missing) => Formula::and(Vec::from_iter(
                    values.into_iter().chain((!or_missing).then(missing)).map(|test| !var(test)),
                )),
                (Test::Known, true) => Formula::Constant(true),
                (Test::Known, false) => !var(missing()),
                (Test::Missing, _) => var(missing()),
            }
        };
        let terms = self
            .terms
            .iter()
            .map(|term| Formula::and(Vec::from_iter(term.conditions.iter().map(&mut formula))))
            .collect();
        Variables { names, terms }
    }

    /// When a row is positive, as a formula in which variable `i` is term `i`. With more than two
    /// classes there is none.
    pub fn outer_formula(&self) -> Option<Formula> {
        let terms = self.terms.len();
        let of = |outer: Outer| {
            KTerm::new(vec![Default::default(); terms], outer)
                .expect("the model is checked")
                .outer_formula()
        };
        self.label.positive()?;
        Some(match &self.form {
            Form::Scorecard(card) => of(Outer::Scorecard {
                points: card.points.iter().map(|points| points[0]).collect(),
                threshold: card.cutoff?,
            }),
            Form::Logic { outer, outcomes } => {
                match outcomes.each_ref().map(|outcome| outcome.class == 1) {
                    [false, true] => of(outer.clone()),
                    [true, false] => !of(outer.clone()),
                    [always, _] => Formula::Constant(always),
                }
            }
            Form::Causes(outcomes) | Form::List(outcomes) => {
                let ruled = |later: Formula, term: usize| match outcomes[term].class {
                    1 => Formula::or([Formula::var(term), later]),
                    _ => Formula::and([!Formula::var(term), later]),
                };
                (0..terms).rev().fold(Formula::Constant(outcomes[terms].class == 1), ruled)
            }
        })
    }

    /// When a row is positive, over the [`variables`](Self::variables).
    pub fn formula(&self) -> Option<(Formula, Variables)> {
        let (outer, variables) = (self.outer_formula()?, self.variables());
        Some((outer.substitute(&|term| variables.terms[term].clone()), variables))
    }
}
