//! From the columns of a table to the Boolean variables that a learner can use.
//!
//! [`Encoding`] proposes conditions without looking at the labels, so one encoding serves every
//! fold of a cross-validation. Its thresholds are coarse: [`Rule::refine`] moves those that a rule
//! uses to their exact places.

mod conditions;
mod digits;
mod identifiers;
mod rule;
mod steps;
mod tidy;

use std::ops::Range;

use boolcore::{Bits, Columns};
use rayon::prelude::*;

pub use self::identifiers::is_identifier;
pub use self::rule::Rule;
use crate::{Column, Condition, Test, Values};

/// An encoding takes at most this many bits (64 MB), besides its columns of 0 and 1...
const MAX_BITS: usize = 1 << 29;
/// ...unless that leaves fewer rows than this.
const MIN_ROWS: usize = 1 << 14;

/// The conditions on one column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Their places among all conditions. There are at most 255.
    pub conditions: Range<usize>,
    /// Whether they are thresholds on a number that has many values.
    pub measured: bool,
}

/// Conditions that may go into a rule.
#[derive(Clone, Debug)]
pub struct Encoding<'a> {
    inputs: Vec<&'a Column>,
    /// Condition `i` is variable `i`.
    conditions: Vec<Condition>,
    /// One for each input.
    groups: Vec<Group>,
}

impl<'a> Encoding<'a> {
    /// Conditions on these columns. A column that is constant, or has only rare values, gets none.
    pub fn new(inputs: &[&'a Column]) -> Self {
        let proposed: Vec<_> =
            inputs.par_iter().map(|column| conditions::propose(column.values())).collect();
        Self::from_tests(inputs.iter().copied().zip(proposed))
    }

    fn from_tests(inputs: impl IntoIterator<Item = (&'a Column, conditions::Tests)>) -> Self {
        let mut encoding = Self { inputs: Vec::new(), conditions: Vec::new(), groups: Vec::new() };
        for (column, own) in inputs.into_iter().filter(|(_, own)| !own.tests.is_empty()) {
            let first = encoding.conditions.len();
            let conditions = own.tests.into_iter().map(|test| Condition::new(column.name(), test));
            encoding.conditions.extend(conditions);
            let conditions = first..encoding.conditions.len();
            encoding.groups.push(Group { conditions, measured: own.measured });
            encoding.inputs.push(column);
        }
        encoding
    }

    /// The conditions, in the order of the variables.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// Which conditions are on the same column.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The most rows to give to [`columns`](Self::columns) if memory is to stay bounded. A table
    /// of 0 and 1 alone has no limit, as it does not grow.
    pub fn max_rows(&self) -> usize {
        let grown = self.groups.iter().map(|group| group.conditions.len() - 1).sum();
        MAX_BITS.checked_div(grown).map_or(usize::MAX, |rows| rows.max(MIN_ROWS))
    }

    /// The value of every condition on the rows where `rows` is 1.
    pub fn columns(&self, rows: &Bits) -> Columns {
        let evaluate = |(column, group): (&&Column, &Group)| {
            let tests = self.conditions[group.conditions.clone()].iter().map(|own| &own.test);
            conditions::evaluate(column.values(), &Vec::from_iter(tests), rows)
        };
        let columns = self.inputs.par_iter().zip(&self.groups).flat_map_iter(evaluate).collect();
        Columns::new(columns, rows.count_ones())
    }

    /// The same, with the thresholds among `added` as well.
    pub fn with_thresholds(&self, added: &[Condition]) -> Self {
        Self::from_tests(self.inputs.iter().zip(&self.groups).map(|(&column, group)| {
            let own = &self.conditions[group.conditions.clone()];
            let mut tests = Vec::from_iter(own.iter().map(|condition| condition.test.clone()));
            if group.measured {
                let added = added.iter().filter(|added| added.column == column.name());
                let cuts =
                    own.iter().chain(added).filter_map(|condition| threshold(&condition.test));
                tests = conditions::at_cuts(cuts.collect(), tests.contains(&Test::Missing));
            }
            (column, conditions::Tests { tests, measured: group.measured })
        }))
    }

    /// The column that a variable tests, and the group of the variable.
    fn source(&self, var: usize) -> (&'a Values, &Group) {
        let index = self.groups.partition_point(|group| group.conditions.end <= var);
        (self.inputs[index].values(), &self.groups[index])
    }
}

fn threshold(test: &Test) -> Option<f64> {
    match test {
        Test::AtMost(cut) | Test::Above(cut) => Some(*cut),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dataset;

    #[test]
    fn one_pass_agrees_with_each_condition() {
        let row = |i: usize| {
            let hash = |values: usize| (i * i * 7919 + i * 31) % 1009 % values;
            let gapped =
                |values| if i.is_multiple_of(7) { String::new() } else { hash(values).to_string() };
            let (real, level) = (hash(900) as f64 / 7.0 - 50.0, ["a", "b", "", "c"][hash(4)]);
            let gapped = [2, 4, 20, 500].map(gapped).join(",");
            format!("{},{},{real},{level},{gapped},5,{}\n", hash(2), hash(3), i % 2)
        };
        let header = "flag,code,real,level,g2,g4,g20,g500,constant,y\n".to_owned();
        let table =
            Dataset::from_text(&(header + &String::from_iter((0..700).map(row)))).unwrap().inputs;
        let encoding = Encoding::new(&Vec::from_iter(table.columns()));
        assert_eq!(encoding.groups().len(), 8);
        let rows: Bits = (0..700).map(|row| row % 3 != 0).collect();
        for (condition, column) in encoding.conditions().iter().zip(encoding.columns(&rows).iter())
        {
            assert_eq!(*column, condition.eval(&table).unwrap().select(&rows), "{condition:?}");
        }
    }
}
