//! The random read-once DNFs of an `[[exact]]` study that names no targets.

use std::collections::HashMap;

use boolcore::Formula;
use oracles::{Error, require_vars};

use super::grid::{Axis, Choice, Grid, Impossible};
use super::section::Section;
use super::sizes::{Sizes, TermSizes};
use crate::Result;
use crate::trial::Trial;

pub(super) const KEYS: &[&str] = &["terms", "term_size", "term_sizes", "exceptions"];
/// Each exception is a whole point of the target.
const MAX_EXCEPTIONS: usize = 10_000;
/// The most of `vars` × `exceptions`. One copy of the exceptions is then 12.5 MB, and a trial has
/// several.
const MAX_EXCEPTION_BITS: usize = 100_000_000;

pub(super) struct PlantedAxes {
    vars: Axis<usize>,
    sizes: Sizes,
    exceptions: Axis<usize>,
    counting_bounds: HashMap<(usize, TermSizes), oracles::Result<f64>>,
}

impl PlantedAxes {
    pub(super) fn read(section: &Section, grid: &mut Grid) -> Result<Self> {
        Ok(Self {
            vars: grid.axis("vars", None, |vars| require_vars(vars).map(|()| vars))?,
            sizes: Sizes::read(section, grid)?,
            exceptions: grid.axis("exceptions", Some("0"), |count: usize| match count {
                0..=MAX_EXCEPTIONS => Ok(count),
                _ => Err(format!("expected at most {MAX_EXCEPTIONS}")),
            })?,
            counting_bounds: HashMap::new(),
        })
    }

    pub(super) fn of(&mut self, choice: &Choice) -> Result<Planted, Impossible> {
        let (vars, exceptions) = (*choice.of(&self.vars), *choice.of(&self.exceptions));
        let term_sizes = self.sizes.of(choice);
        let bound = self.counting_bounds.entry((vars, term_sizes.clone()));
        let bound = bound.or_insert_with(|| Ok(term_sizes.shape(vars)?.counting_bound()));
        let counting_bound = bound.clone().map_err(|error| Impossible(self.sizes.key(), error))?;
        if vars < usize::BITS as usize && exceptions > 1 << vars {
            let error = Error::Invalid("there are more exceptions than points".into());
            return Err(Impossible("exceptions", error));
        }
        if vars.saturating_mul(exceptions) > MAX_EXCEPTION_BITS {
            let message = format!("vars × exceptions may be at most {MAX_EXCEPTION_BITS}");
            return Err(Impossible("exceptions", Error::Invalid(message)));
        }
        Ok(Planted { vars, term_sizes, exceptions, counting_bound })
    }
}

/// The targets of one cell.
pub(super) struct Planted {
    pub(super) vars: usize,
    term_sizes: TermSizes,
    pub(super) exceptions: usize,
    pub(super) counting_bound: f64,
}

impl Planted {
    /// The trial's target, and what its random streams depend on: the shape alone.
    pub(super) fn draw(&self, trial: &Trial) -> oracles::Result<(Formula, String)> {
        let shape = self.term_sizes.shape(self.vars)?;
        let subject = format!("{} {:?}", self.vars, shape.term_sizes());
        let mut rng = trial.stream("target", &subject);
        Ok((shape.plant_with_exceptions(self.exceptions, &mut rng).to_formula(), subject))
    }
}
