//! One option and its values: a factor, in the words of experimental design.

use boolcore::{Formula, Point};
use oracles::Rng;
use rand::RngExt;

use crate::rule::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Off, then on.
    Switch,
    Unordered,
    Ordered,
}

#[derive(Clone, Debug)]
pub(crate) struct Factor {
    /// What people call it. It is empty if its values speak for themselves.
    pub(crate) name: String,
    pub(crate) scale: Scale,
    pub(crate) values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    /// What people call it, after the option's name.
    pub(crate) label: String,
    /// The variable that is true when it is chosen. A value that passes nothing has none.
    pub(crate) variable: Option<usize>,
}

impl Factor {
    pub(crate) fn size(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn all_values(&self) -> Values {
        Values::MAX >> (Values::BITS as usize - self.size())
    }

    /// Its first value and its last.
    pub(crate) fn ends(&self) -> Values {
        1 | 1 << (self.size() - 1)
    }

    /// Those of `values` that have a neighbour which is not among them.
    pub(crate) fn border(&self, values: Values) -> Values {
        let others = self.all_values() & !values;
        self.all_values() & values & (others << 1 | others >> 1)
    }

    pub(crate) fn is_switch(&self) -> bool {
        self.scale == Scale::Switch
    }

    /// The values in a set, in order.
    pub(crate) fn among(&self, values: Values) -> impl Iterator<Item = &Value> + Clone {
        self.values.iter().enumerate().filter(move |(i, _)| values >> i & 1 == 1).map(|(_, v)| v)
    }

    /// The value that `point` gives it, unless the point chooses several, or none where one is due.
    pub(crate) fn value_at(&self, point: &Point) -> Option<u8> {
        let mut chosen =
            (0..).zip(&self.values).filter(|v| v.1.variable.is_some_and(|v| point.get(v)));
        match (chosen.next(), chosen.next()) {
            (Some((value, _)), None) => Some(value),
            (None, _) => (0..).zip(&self.values).find(|v| v.1.variable.is_none()).map(|v| v.0),
            _ => None,
        }
    }

    /// Says that it has one of `values`, by naming those or the others.
    pub(crate) fn formula(&self, values: Values) -> Formula {
        let others = self.all_values() & !values;
        let has_variables = |set| self.among(set).all(|value| value.variable.is_some());
        let variables = |set| self.among(set).flat_map(|value| value.variable).map(Formula::var);
        let fewer_others = others.count_ones() < values.count_ones();
        if !has_variables(values) || fewer_others && has_variables(others) {
            Formula::and(variables(others).map(|variable| !variable))
        } else {
            Formula::or(variables(values))
        }
    }

    /// Says that it has exactly one value.
    pub(crate) fn has_one_value(&self) -> Formula {
        let variables =
            || self.values.iter().flat_map(|v| v.variable).map(|v| (1, Formula::var(v)));
        let least = self.values.iter().all(|value| value.variable.is_some());
        Formula::and([
            Formula::at_least(least.into(), variables()),
            !Formula::at_least(2, variables()),
        ])
    }
}

/// A random one of `values`, which is not empty.
pub(crate) fn pick_value(mut values: Values, rng: &mut Rng) -> u8 {
    if !values.is_power_of_two() {
        for _ in 0..rng.random_range(0..values.count_ones()) {
            values &= values - 1;
        }
    }
    values.trailing_zeros() as u8
}
