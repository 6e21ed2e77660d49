//! The lies and the noise of a study's oracle.

use boolcore::Formula;
use oracles::teaching::{Lying, Noisy, require_noise};

use super::any;
use super::grid::{Axis, Choice, Grid};
use crate::registry::LiarFactory;
use crate::trial::Trial;
use crate::{Registry, Result};

pub(super) const KEYS: &[&str] = &["lies", "liars", "noise"];

pub(super) struct UntruthAxes {
    lies: Axis<usize>,
    liars: Axis<LiarFactory>,
    noise: Option<Axis<f64>>,
}

impl UntruthAxes {
    pub(super) fn read(grid: &mut Grid, registry: &Registry) -> Result<Self> {
        let liar = |name: String| registry.liars.get(&name).cloned();
        Ok(Self {
            lies: grid.axis("lies", Some("0"), any)?,
            liars: grid.axis("liars", Some("'random'"), liar)?,
            noise: grid.optional_axis("noise", |rate| require_noise(rate).map(|()| rate))?,
        })
    }

    pub(super) fn of(&self, choice: &Choice) -> Untruths {
        Untruths {
            lies: *choice.of(&self.lies),
            liar: choice.of(&self.liars).clone(),
            noise: choice.given(&self.noise).unwrap_or(0.0),
        }
    }
}

/// Those of one cell.
pub(super) struct Untruths {
    pub(super) lies: usize,
    liar: LiarFactory,
    noise: f64,
}

impl Untruths {
    /// Spoils the answers of an honest oracle for `target`.
    pub(super) fn spoil<T>(
        &self,
        honest: T,
        target: &Formula,
        trial: &Trial,
        subject: &str,
    ) -> oracles::Result<Noisy<Lying<T>>> {
        let lying =
            Lying::new(honest, self.lies, (self.liar)(target), trial.stream("liar", subject));
        Noisy::new(lying, self.noise, trial.stream("noise", subject))
    }
}
