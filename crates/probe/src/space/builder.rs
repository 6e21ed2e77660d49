//! Declaring a space.

use boolcore::{Formula, Names};

use super::factor::{Factor, Scale, Value};
use super::valid::Space;
use crate::rule::Values;

/// The most options that a space may have.
pub const MAX_OPTIONS: usize = 10_000;
/// The most values that one option may have.
pub const MAX_VALUES: usize = Values::BITS as usize;
/// The most switches and values that a space may have in all.
pub const MAX_VARIABLES: usize = 20_000;
/// The most names that the constraints may use in all, repeats included.
pub const MAX_CONSTRAINT_SIZE: usize = 20_000;

/// Why a space, or a configuration of it, cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpaceError {
    /// No option was declared.
    #[error("there is no option")]
    NoOptions,
    /// There are over [`MAX_OPTIONS`] options.
    #[error("there are over {MAX_OPTIONS} options")]
    TooManyOptions,
    /// There are over [`MAX_VARIABLES`] switches and values.
    #[error("there are over {MAX_VARIABLES} switches and values")]
    TooManyVariables,
    /// This option has under two values, or over [`MAX_VALUES`].
    #[error("{0} must have 2 to {MAX_VALUES} values")]
    ValueCount(String),
    /// Two options or values have this name.
    #[error("{0} is listed twice")]
    Repeated(String),
    /// A constraint is not a formula over the switches and values.
    #[error("in the constraint {text}: {cause}")]
    BadConstraint {
        /// Its place among the constraints, from 0.
        index: usize,
        /// The constraint, as it was given.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The constraints are longer than [`MAX_CONSTRAINT_SIZE`].
    #[error("the constraints use over {MAX_CONSTRAINT_SIZE} names in all")]
    LongConstraints,
    /// The constraints up to this one, counted from 0, exclude everything.
    #[error("the constraints leave no configuration to run")]
    Empty(usize),
    /// No switch or value has this name.
    #[error("{0} is not among the options")]
    Unknown(String),
    /// A configuration was given these two values of one option.
    #[error("{0} and {1} are values of one option")]
    TwoValues(String, String),
    /// A configuration breaks a constraint.
    #[error("a constraint excludes it")]
    Excluded,
}

/// Collects the options and constraints of a [`Space`].
#[derive(Clone, Debug, Default)]
pub struct SpaceBuilder {
    factors: Vec<Factor>,
    variables: Vec<String>,
    never: Vec<String>,
}

impl Space {
    /// A space with no option yet.
    pub fn builder() -> SpaceBuilder {
        SpaceBuilder::default()
    }
}

impl SpaceBuilder {
    /// Adds an option that is off or on.
    pub fn switch(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        let values = [("off".into(), None), ("on".into(), Some(name.clone()))];
        self.add(name, Scale::Switch, values);
        self
    }

    /// Adds an option that has exactly one of `values`. Their variables are named `NAME=VALUE`.
    /// Reproducers keep the first value where the failure allows.
    pub fn choice(self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.valued(name, Scale::Unordered, values)
    }

    /// As [`choice`](Self::choice), for values in rising order, so that a cause may say `opt >= 2`.
    pub fn ordered(self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.valued(name, Scale::Ordered, values)
    }

    /// Excludes the configurations in which `formula` holds. A name needs quotes only if it has a
    /// space or one of the characters `!&|^(),*"`.
    pub fn never(mut self, formula: impl Into<String>) -> Self {
        self.never.push(formula.into());
        self
    }

    /// The space, or the first thing that is wrong with it.
    pub fn build(self) -> Result<Space, SpaceError> {
        let Self { factors, variables, never } = self;
        if factors.is_empty() {
            return Err(SpaceError::NoOptions);
        } else if factors.len() > MAX_OPTIONS {
            return Err(SpaceError::TooManyOptions);
        } else if let Some(odd) = factors.iter().find(|f| !(2..=MAX_VALUES).contains(&f.size())) {
            return Err(SpaceError::ValueCount(odd.name.clone()));
        } else if variables.len() > MAX_VARIABLES {
            return Err(SpaceError::TooManyVariables);
        }
        let repeated = |name: boolcore::DuplicateName| SpaceError::Repeated(name.0);
        let names = Names::new(variables).map_err(repeated)?;
        Names::new(factors.iter().map(|f| &f.name).filter(|n| !n.is_empty())).map_err(repeated)?;

        let parse = |(index, text): (usize, &String)| {
            let quoted = quote_names(text);
            Formula::parse(&quoted, &names).map_err(|error| {
                // The error counts the characters of the text with quotes.
                let read =
                    if quoted == *text { String::new() } else { format!("read as {quoted}, ") };
                SpaceError::BadConstraint {
                    index,
                    text: text.clone(),
                    cause: format!("{read}{error}"),
                }
            })
        };
        let never: Vec<Formula> = never.iter().enumerate().map(parse).collect::<Result<_, _>>()?;
        if never.iter().map(Formula::literal_count).sum::<usize>() > MAX_CONSTRAINT_SIZE {
            return Err(SpaceError::LongConstraints);
        }
        let under = |count: usize| {
            Space::new(factors.clone(), names.clone(), Formula::or(never[..count].to_vec()))
        };
        under(never.len()).ok_or_else(|| {
            let counts = Vec::from_iter(1..=never.len());
            SpaceError::Empty(counts.partition_point(|&count| under(count).is_some()))
        })
    }

    fn valued(
        mut self,
        name: &str,
        scale: Scale,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let labels = values.into_iter().map(|value| value.to_string());
        let values = labels.map(|label| (label.clone(), Some(format!("{name}={label}"))));
        self.add(name.into(), scale, values);
        self
    }

    /// Adds an option. Each value has a label, and the name of its variable if it has one.
    pub(crate) fn add(
        &mut self,
        name: String,
        scale: Scale,
        values: impl IntoIterator<Item = (String, Option<String>)>,
    ) {
        let value = |(label, variable): (String, Option<String>)| {
            let number = variable.is_some().then_some(self.variables.len());
            self.variables.extend(variable);
            Value { label, variable: number }
        };
        let values = values.into_iter().map(value).collect();
        self.factors.push(Factor { name, scale, values });
    }
}

/// Puts quotes around the names that need them in a formula, such as `--sparse` and `opt=2`.
fn quote_names(text: &str) -> String {
    let ends_word = |c: char| c.is_whitespace() || "!&|^(),*\"".contains(c);
    let (mut quoted, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = if first == '"' {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            if matches!(strings.next(), Some(Ok(_))) { strings.byte_offset() } else { rest.len() }
        } else {
            rest.find(ends_word).unwrap_or(rest.len()).max(first.len_utf8())
        };
        let (word, after) = rest.split_at(length);
        let is_count = word.bytes().all(|byte| byte.is_ascii_digit())
            && (after.trim_start().starts_with('*') || quoted.trim_end().ends_with("atleast("));
        let is_plain = word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if ends_word(first) || is_count || is_plain {
            quoted += word;
        } else {
            quoted += &serde_json::Value::from(word).to_string();
        }
        rest = after;
    }
    quoted
}
