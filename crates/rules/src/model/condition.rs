//! A test of one column. This file alone says what each test means, and how it reads.

use boolcore::Bits;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use tables::{Column, Kind, Values};

use super::input::Input;
use crate::layout::escaped;

/// What is asked of a cell that has a value. Dates and times are numbers of seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// It is 1, or else 0, in a column of flags.
    Flag(bool),
    /// It is more than this number.
    Above(f64),
    /// It is this number or less.
    AtMost(f64),
    /// It is more than the first number, and at most the second.
    Between(f64, f64),
    /// It is one of these numbers.
    Equals(Vec<f64>),
    /// It is none of these numbers.
    Differs(Vec<f64>),
    /// It is one of these categories.
    In(Vec<String>),
    /// It is none of these categories.
    NotIn(Vec<String>),
    /// It has any value.
    Known,
    /// It has no value. This one holds on a missing cell.
    Missing,
}

/// A test of one column. It fails on a missing value, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// What is asked of it.
    pub test: Test,
    /// Whether it holds on a missing value too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub or_missing: bool,
}

impl Test {
    /// The categories that it names.
    pub fn levels(&self) -> &[String] {
        if let Self::In(levels) | Self::NotIn(levels) = self { levels } else { &[] }
    }

    /// Its thresholds, each with whether it holds above it.
    pub(crate) fn thresholds_mut(&mut self) -> Vec<(&mut f64, bool)> {
        match self {
            Self::Above(floor) => vec![(floor, true)],
            Self::AtMost(most) => vec![(most, false)],
            Self::Between(floor, most) => vec![(floor, true), (most, false)],
            _ => Vec::new(),
        }
    }

    /// Whether it can be asked of a column of this kind.
    pub(super) fn suits(&self, kind: &Kind) -> bool {
        let is_text = matches!(kind, Kind::Category(_));
        let are_numbers = |numbers: &[f64]| {
            !is_text && !numbers.is_empty() && numbers.iter().all(|x| x.is_finite())
        };
        match self {
            Self::Flag(_) => *kind == Kind::Flag,
            Self::Above(cut) | Self::AtMost(cut) => are_numbers(&[*cut]),
            Self::Between(floor, most) => are_numbers(&[*floor, *most]),
            Self::Equals(numbers) | Self::Differs(numbers) => are_numbers(numbers),
            Self::In(levels) | Self::NotIn(levels) => {
                is_text
                    && !levels.is_empty()
                    && levels.iter().all(|level| !level.is_empty() && level.trim() == level)
            }
            Self::Known | Self::Missing => true,
        }
    }
}

impl Condition {
    /// `test`, asked of `column`.
    pub fn new(column: impl Into<String>, test: Test) -> Self {
        Self { column: column.into(), test, or_missing: false }
    }

    /// The number of literals that it counts as: two for an interval, and one for each value of a set.
    pub fn literals(&self) -> usize {
        match &self.test {
            Test::Between(..) => 2,
            Test::Equals(numbers) | Test::Differs(numbers) => numbers.len(),
            test => test.levels().len().max(1),
        }
    }

    /// The rows on which it holds, of a column that is aligned with `input`.
    pub(crate) fn rows(&self, column: &Column, input: &Input) -> Bits {
        let values = column.values();
        // NaN fails every comparison.
        let mut rows = match &self.test {
            &Test::Flag(truth) => values.select(|x| x == f64::from(truth)),
            &Test::Above(floor) => values.select(|x| x > floor),
            &Test::AtMost(most) => values.select(|x| x <= most),
            &Test::Between(floor, most) => values.select(|x| (x > floor) & (x <= most)),
            Test::Equals(numbers) => values.select(|x| numbers.contains(&x)),
            Test::Differs(numbers) => values.select(|x| !x.is_nan() && !numbers.contains(&x)),
            Test::In(levels) | Test::NotIn(levels) => {
                let (Values::Categories(categories), Some(case)) = (values, input.case()) else {
                    unreachable!("a model's tests suit its inputs")
                };
                let (spellings, wanted) = (
                    FxHashSet::from_iter(input.spellings(levels)),
                    matches!(self.test, Test::In(_)),
                );
                let passes = |level: &str| spellings.contains(&*case.key(level)) == wanted;
                values.select(|code| {
                    !code.is_nan() && categories.level(code as usize).is_some_and(passes)
                })
            }
            Test::Known => !values.missing(),
            Test::Missing => values.missing(),
        };
        if self.or_missing {
            rows |= &values.missing();
        }
        rows
    }

    /// It in words, for a column of this kind.
    pub fn words(&self, kind: &Kind) -> String {
        let (name, show) = (&self.column, |number: f64| kind.show(number));
        let set = |[single, several]: [&str; 2], values: Vec<String>| match &values[..] {
            [only] => format!("{name} {single} {only}"),
            _ => format!("{name} {several} ({})", values.join(", ")),
        };
        let numbers = |numbers: &[f64]| numbers.iter().map(|&number| show(number)).collect();
        let levels = |levels: &[String]| {
            levels.iter().map(|level| quoted_if_unclear(level, levels.len() > 1)).collect()
        };
        let words = match &self.test {
            Test::Flag(true) => name.clone(),
            Test::Flag(false) => format!("not {name}"),
            &Test::Above(floor) => format!("{name} > {}", show(floor)),
            &Test::AtMost(most) => format!("{name} <= {}", show(most)),
            &Test::Between(floor, most) => format!("{} < {name} <= {}", show(floor), show(most)),
            Test::Equals(values) => set(["=", "in"], numbers(values)),
            Test::Differs(values) => set(["!=", "not in"], numbers(values)),
            Test::In(values) => set(["=", "in"], levels(values)),
            Test::NotIn(values) => set(["!=", "not in"], levels(values)),
            Test::Known => format!("{name} is known"),
            Test::Missing => format!("{name} is missing"),
        };
        escaped(&if self.or_missing { format!("({words} or missing)") } else { words })
    }
}

/// A category, in quotes if it could be taken for a part of the rule.
fn quoted_if_unclear(level: &str, is_listed: bool) -> String {
    let is_unclear =
        level.contains(" and ") || level.contains(" or ") || is_listed && level.contains(',');
    if is_unclear { format!("\"{level}\"") } else { level.to_owned() }
}
