//! Boolean variables, made of a table's columns.

use boolcore::Bits;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::{Table, Values};

/// What is asked of a cell. Every test but [`Missing`](Self::Missing) fails on a gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// It is 1, in a column of 0 and 1.
    Flag,
    /// It is this category.
    Is(String),
    /// It is this number.
    Equals(f64),
    /// It is this number or less.
    AtMost(f64),
    /// It is more than this number.
    Above(f64),
    /// It is a gap.
    Missing,
}

/// A test of one column: a variable of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// What is asked of it.
    pub test: Test,
}

impl Condition {
    /// `test`, asked of `column`.
    pub fn new(column: impl Into<String>, test: Test) -> Self {
        Self { column: column.into(), test }
    }

    /// The variable's name in a formula: `smoker`, `odor=none`, `age<=40` or `age is missing`.
    pub fn name(&self) -> String {
        let column = &self.column;
        match &self.test {
            Test::Flag => column.clone(),
            Test::Is(value) => format!("{column}={value}"),
            Test::Equals(number) => format!("{column}={}", shortest(*number)),
            Test::AtMost(number) => format!("{column}<={}", shortest(*number)),
            Test::Above(number) => format!("{column}>{}", shortest(*number)),
            Test::Missing => format!("{column} is missing"),
        }
    }

    /// The rows of `table` in which it holds. The column must be there, and of a kind that suits
    /// the test.
    pub fn eval(&self, table: &Table) -> Result<Bits> {
        let unsuited = || Error::new(format!("the table cannot answer {}", quoted(&self.name())));
        match (table.column(&self.column).ok_or_else(unsuited)?.values(), &self.test) {
            (Values::Categories(categories), Test::Is(value)) if !value.is_empty() => {
                Ok(categories.holding(value))
            }
            (Values::Categories(categories), Test::Missing) => Ok(categories.holding("")),
            (Values::Categories(_), _) | (_, Test::Is(_)) => Err(unsuited()),
            (Values::Flags(bits), test) => Ok(match (test.passes(0.0), test.passes(1.0)) {
                (false, true) => bits.clone(),
                (true, false) => !bits.clone(),
                (true, true) => Bits::ones(bits.len()),
                (false, false) => Bits::zeros(bits.len()),
            }),
            // Thresholds are the common case, and get loops without a branch.
            (Values::Numbers(numbers), &Test::AtMost(most)) => Ok(numbers.select(|x| x <= most)),
            (Values::Numbers(numbers), &Test::Above(floor)) => Ok(numbers.select(|x| x > floor)),
            (Values::Numbers(numbers), test) => Ok(numbers.select(|x| test.passes(x))),
        }
    }
}

impl Test {
    fn passes(&self, number: f64) -> bool {
        match *self {
            Self::Flag => number == 1.0,
            Self::Is(_) => false,
            Self::Equals(value) => number == value,
            Self::AtMost(most) => number <= most,
            Self::Above(floor) => number > floor,
            Self::Missing => number.is_nan(),
        }
    }
}

/// The fewest digits that read back as `number`, with an exponent if it is very large or small.
pub(crate) fn shortest(number: f64) -> String {
    let plain = number == 0.0 || (1e-6..1e15).contains(&number.abs());
    if plain { format!("{number}") } else { format!("{number:e}") }
}
