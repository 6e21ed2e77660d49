//! What the columns of weights, groups and times say of each row.

use rustc_hash::FxHashMap;
use tables::{Column, Kind};

use crate::error::{Error, Result};

/// How rows are dealt into folds.
#[derive(Clone, Debug)]
pub(crate) enum Split {
    Random,
    /// Each row's group, numbered from 0.
    Groups {
        column: String,
        groups: Vec<u32>,
    },
    Time {
        column: String,
        times: Vec<f64>,
    },
}

impl Split {
    /// The same for these rows, in this order.
    pub(super) fn subset(&self, rows: &[usize]) -> Self {
        match self {
            Self::Random => Self::Random,
            Self::Groups { column, groups } => Self::Groups {
                column: column.clone(),
                groups: rows.iter().map(|&row| groups[row]).collect(),
            },
            Self::Time { column, times } => Self::Time {
                column: column.clone(),
                times: rows.iter().map(|&row| times[row]).collect(),
            },
        }
    }

    /// The column that the folds go by.
    pub(crate) fn column(&self) -> Option<&str> {
        match self {
            Self::Groups { column, .. } | Self::Time { column, .. } => Some(column),
            Self::Random => None,
        }
    }
}

/// The numbers of a column, of which each must pass `test`.
fn numbers_for(
    column: &Column,
    purpose: &'static str,
    test: impl Fn(f64) -> bool,
) -> Result<Vec<f64>> {
    let name = || column.name().into();
    if matches!(column.field().kind, Kind::Category(_)) {
        return Err(Error::UnsuitableColumn {
            column: name(),
            purpose,
            reason: "it holds text".into(),
        });
    }
    let numbers =
        Vec::from_iter((0..column.values().rows()).map(|row| column.values().number(row)));
    match numbers.iter().position(|&number| !test(number)) {
        Some(row) => {
            let cell = column.text(row).map_or("missing".into(), String::from);
            Err(Error::UnsuitableCell { column: name(), purpose, cell, row })
        }
        None => Ok(numbers),
    }
}

pub(super) fn weights_of(column: &Column) -> Result<Vec<f64>> {
    let purpose = "give weights";
    let weights = numbers_for(column, purpose, |weight| (0.0..1e100).contains(&weight))?;
    match weights.iter().any(|&weight| weight > 0.0) {
        true => Ok(weights),
        false => Err(Error::UnsuitableColumn {
            column: column.name().into(),
            purpose,
            reason: "every weight is zero".into(),
        }),
    }
}

pub(super) fn times_of(column: &Column) -> Result<Split> {
    Ok(Split::Time {
        column: column.name().into(),
        times: numbers_for(column, "order the rows", f64::is_finite)?,
    })
}

/// A row without a value is a group of its own.
pub(super) fn groups_of(column: &Column) -> Split {
    let (values, mut numbers) = (column.values(), FxHashMap::default());
    let group = |row: usize| {
        let (value, next) = (values.number(row), numbers.len() as u32);
        *numbers.entry(if value.is_nan() { Err(row) } else { Ok(value.to_bits()) }).or_insert(next)
    };
    Split::Groups { column: column.name().into(), groups: (0..values.rows()).map(group).collect() }
}
