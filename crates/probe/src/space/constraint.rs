//! A formula that no run may satisfy.

use boolcore::{Formula, Point};

#[derive(Clone, Debug)]
pub(super) struct Constraint {
    /// The option and the value behind each variable of `never`.
    pub(super) values: Vec<(usize, u8)>,
    /// Over its own variables alone, so that the size of the space does not slow it.
    never: Formula,
}

impl Constraint {
    /// One constraint for each alternative of `never`. `owners` has each variable's option and value.
    pub(super) fn split(never: &Formula, owners: &[(usize, u8)]) -> Vec<Self> {
        if let Formula::Or(parts) = never {
            return parts.iter().flat_map(|part| Self::split(part, owners)).collect();
        }
        let variables = never.support();
        let never = never.renumbered(&variables);
        vec![Self { values: variables.iter().map(|&var| owners[var]).collect(), never }]
    }

    pub(super) fn is_broken_by(&self, assignment: &[u8]) -> bool {
        let chosen = self.values.iter().map(|&(option, value)| assignment[option] == value);
        self.never.eval(&Point::from_iter(chosen))
    }
}
