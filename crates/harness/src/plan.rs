//! A spec, expanded into its cells. Each journal keeps a copy, so a report needs no registry.

use std::fmt;
use std::str::FromStr;

use oracles::Statement;
use serde::{Deserialize, Serialize};

/// The most trials of one spec. Their report takes about a gigabyte of memory.
pub(crate) const MAX_TRIALS: u64 = 10_000_000;
/// The label of the bound in a study of read-once DNF.
pub(crate) const COUNTING_BOUND: &str = "counting bound";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) title: String,
    pub(crate) seed: u64,
    pub(crate) studies: Vec<Study>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Study {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// The names of the cells' settings.
    pub(crate) axes: Vec<String>,
    pub(crate) cells: Vec<Cell>,
}

/// Journals store the position of a variant, so add new ones last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Exact,
    Pac,
    Claims,
    Infer,
}

/// One learner at one point of a grid, or one claim.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) learner: String,
    pub(crate) params: String,
    /// One value for each of the study's axes.
    pub(crate) settings: Vec<String>,
    pub(crate) trials: u32,
    /// Theoretical numbers of membership queries or examples, by label.
    pub(crate) bounds: Vec<(String, f64)>,
    pub(crate) claim: Option<Statement>,
}

impl Plan {
    /// Every cell, in the order of the rows.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (&Study, &Cell)> {
        self.studies.iter().flat_map(|study| study.cells.iter().map(move |cell| (study, cell)))
    }

    pub(crate) fn trials(&self) -> u64 {
        self.cells().map(|(_, cell)| u64::from(cell.trials)).sum()
    }

    /// The cell's number and the trial's number of each row, in order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (u32, u32)> {
        let cells = self.cells().zip(0..);
        cells.flat_map(|((_, cell), number)| (0..cell.trials).map(move |trial| (number, trial)))
    }

    /// Whether the two have the same rows. Comments and layout of the specs don't count, and nor
    /// do bounds, whose last digit may differ between machines.
    pub(crate) fn has_trials_of(&self, other: &Self) -> bool {
        fn identity<'a>((study, cell): (&'a Study, &'a Cell)) -> impl PartialEq + 'a {
            let Cell { learner, params, settings, trials, .. } = cell;
            (&study.name, &study.axes, learner, params, settings, trials)
        }
        self.seed == other.seed && self.cells().map(identity).eq(other.cells().map(identity))
    }

    /// Whether a plan read from a file is one that a spec could have given.
    pub(crate) fn is_sound(&self) -> bool {
        self.trials() <= MAX_TRIALS
            && self.cells().all(|(study, cell)| {
                cell.settings.len() == study.axes.len()
                    && cell.claim.is_some() == (study.kind == Kind::Claims)
            })
    }
}

impl Study {
    /// The values that an axis takes, in the spec's order.
    pub(crate) fn values(&self, axis: usize) -> Vec<&str> {
        distinct(self.cells.iter().map(|cell| cell.settings[axis].as_str()))
    }

    /// The axes that have more than one value.
    pub(crate) fn varied(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.values(axis).len() > 1).collect()
    }

    /// Each learner, with its params.
    pub(crate) fn learners(&self) -> Vec<String> {
        distinct(self.cells.iter().map(Cell::label))
    }
}

impl Cell {
    /// The learner's name, with its params if it has any.
    pub(crate) fn label(&self) -> String {
        match self.params.as_str() {
            "" => self.learner.clone(),
            params => format!("{} ({params})", self.learner),
        }
    }
}

/// The items without repeats, each where it first occurs.
pub(crate) fn distinct<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// A share of an experiment's trials, written `I/N`: the rows whose number is I modulo N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: std::num::NonZeroU32,
}

impl Shard {
    /// Every trial.
    pub const WHOLE: Self = Self { index: 0, count: std::num::NonZeroU32::MIN };

    pub(crate) fn has(self, row: u32) -> bool {
        row % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        parsed.filter(|shard| shard.index < shard.count.get()).ok_or_else(|| {
            crate::Error::Refused("a shard is I/N, with I from 0 to N-1, such as 0/4".into())
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
