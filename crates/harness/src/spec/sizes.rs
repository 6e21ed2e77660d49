//! The sizes of a target's terms, as a spec gives them.

use std::iter::repeat_n;
use std::sync::Arc;

use oracles::Error;
use oracles::teaching::Shape;
use serde::Deserialize;

use super::grid::{Axis, Choice, Grid};
use super::section::Section;
use super::{any, positive};
use crate::Result;

/// The two ways to give the sizes of the terms.
pub(super) enum Sizes {
    Equal { terms: Axis<usize>, size: Axis<usize> },
    Listed(Axis<TermSizes>),
}

impl Sizes {
    pub(super) fn read(section: &Section, grid: &mut Grid) -> Result<Self> {
        if section.raw("term_sizes").is_none() {
            let terms = grid.axis("terms", None, any)?;
            return Ok(Self::Equal { terms, size: grid.axis("term_size", None, positive)? });
        }
        section.exclude("term_sizes", ["terms", "term_size"])?;
        Ok(Self::Listed(grid.axis("term_sizes", None, TermSizes::parse)?))
    }

    pub(super) fn of(&self, choice: &Choice) -> TermSizes {
        match self {
            Self::Equal { terms, size } => {
                TermSizes([(*choice.of(terms), *choice.of(size))].into())
            }
            Self::Listed(sizes) => choice.of(sizes).clone(),
        }
    }

    pub(super) fn key(&self) -> &'static str {
        if matches!(self, Self::Listed(_)) { "term_sizes" } else { "terms" }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected sizes such as [52, 4, 4, 4] or \"52 + 3×4\"")]
enum Written {
    List(Vec<usize>),
    Sum(String),
}

/// One cell's sizes, as runs of a count and a size. There may be millions of terms, so only a
/// running trial lists them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TermSizes(Arc<[(usize, usize)]>);

impl TermSizes {
    fn parse(written: Written) -> Result<Self, String> {
        let run = |text: &str| {
            let (count, size) = text.split_once(['×', 'x', '*']).unwrap_or(("1", text));
            let run = count.trim().parse().ok().zip(size.trim().parse().ok());
            run.ok_or_else(|| format!("`{text}` is not a size, or a count and a size as in 24×2"))
        };
        Ok(Self(match written {
            Written::List(sizes) => sizes.into_iter().map(|size| (1, size)).collect(),
            Written::Sum(text) => text.split('+').map(run).collect::<Result<_, _>>()?,
        }))
    }

    pub(super) fn shape(&self, vars: usize) -> oracles::Result<Shape> {
        if self.0.iter().map(|&(count, _)| count).fold(0, usize::saturating_add) > vars {
            return Err(Error::Invalid("there are more terms than variables".into()));
        }
        let sizes = self.0.iter().flat_map(|&(count, size)| repeat_n(size, count));
        Shape::new(vars, Vec::from_iter(sizes))
    }
}
