//! One choice of values, by name.

use std::borrow::Cow;
use std::fmt;

use boolcore::Point;

use super::builder::SpaceError;
use super::valid::Space;
use crate::rule::Assignment;

/// A value for each option of a [`Space`]. It prints as its [`chosen`](Self::chosen) names.
#[derive(Clone)]
pub struct Configuration<'a> {
    space: &'a Space,
    pub(crate) assignment: Cow<'a, [u8]>,
}

impl Space {
    /// The configuration in which these variables are chosen, such as `lto` and `opt=2`. The other
    /// switches are off, and the other options have their first value.
    pub fn configuration(
        &self,
        chosen: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Configuration<'_>, SpaceError> {
        let mut given: Vec<Option<usize>> = vec![None; self.options()];
        for name in chosen {
            let name = name.as_ref();
            let variable =
                self.names().var(name).ok_or_else(|| SpaceError::Unknown(name.into()))?;
            let rival = given[self.owner(variable).0].replace(variable);
            if let Some(rival) = rival.filter(|&rival| rival != variable) {
                return Err(SpaceError::TwoValues(self.names().name(rival).into(), name.into()));
            }
        }
        let value = |variable: Option<usize>| variable.map_or(0, |var| self.owner(var).1);
        let assignment: Assignment = given.into_iter().map(value).collect();
        if !self.is_valid(&assignment) {
            return Err(SpaceError::Excluded);
        }
        Ok(Configuration { space: self, assignment: assignment.into() })
    }

    /// The configuration that `point` stands for, if it gives each option one value.
    pub fn at(&self, point: &Point) -> Option<Configuration<'_>> {
        Some(Configuration { space: self, assignment: self.assignment(point)?.into() })
    }

    pub(crate) fn view<'a>(&'a self, assignment: &'a [u8]) -> Configuration<'a> {
        Configuration { space: self, assignment: assignment.into() }
    }
}

impl<'a> Configuration<'a> {
    /// Whether the switch or value of this name, such as `lto` or `opt=2`, is chosen.
    ///
    /// # Panics
    /// If the space has no such name.
    pub fn has(&self, name: &str) -> bool {
        let variable = self.space.names().var(name);
        let (option, value) = self.space.owner(variable.unwrap_or_else(|| panic!("no {name:?}")));
        self.assignment[option] == value
    }

    /// The value of the option of this name.
    ///
    /// # Panics
    /// If the space has no such option.
    pub fn value(&self, option: &str) -> &'a str {
        let mut factors = self.space.factors.iter().zip(self.indices());
        let found = factors.find(|(factor, _)| factor.name == option);
        let (factor, index) = found.unwrap_or_else(|| panic!("no option {option:?}"));
        &factor.values[index].label
    }

    /// For each option in turn, the place of its value in its list. Off is 0, and on is 1.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.assignment.iter().map(|&value| value.into())
    }

    /// The names of the switches that are on and of the chosen values, in the order of the options.
    pub fn chosen(&self) -> Vec<String> {
        self.point().iter_ones().map(|var| self.space.names().name(var).into()).collect()
    }

    /// The same as a point, at which formulas can be evaluated.
    pub fn point(&self) -> Point {
        self.space.point(&self.assignment)
    }
}

impl fmt::Display for Configuration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.chosen().join(" "))
    }
}

impl fmt::Debug for Configuration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.chosen().fmt(f)
    }
}
