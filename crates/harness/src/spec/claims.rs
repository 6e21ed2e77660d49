//! A `[[claims]]` study: trials of the registered claims.

use super::Expanded;
use super::grid::labels;
use super::section::Section;
use crate::plan::Cell;
use crate::registry::Named;
use crate::trial::Job;
use crate::{Claim, Registry, Result};

pub(super) fn expand(
    section: &Section,
    registry: &Registry,
    trials: Option<u32>,
) -> Result<Expanded> {
    section.allow("key", &["name", "note", "claims", "trials", "times"])?;
    let mut claims: Vec<Claim> = registry.claims.iter().flat_map(|make| make()).collect();
    if let Some(listed) = section.list("claims")? {
        let known = Named::new("claim", claims.iter().map(|claim| (&claim.stated().name, ())));
        let names = labels(section, "claims", listed)?;
        for (name, item) in names.iter().zip(listed) {
            known.get(name).map_err(|error| section.error_at("claims", item, error))?;
        }
        claims.retain(|claim| names.contains(&claim.stated().name));
    }
    if claims.is_empty() {
        return Err(section.error("claims", "no claim is registered"));
    }
    let times = section.count("times")?.unwrap_or(1);
    let cell = |claim: Claim| -> (Cell, Job) {
        let (statement, usual) = (claim.stated().clone(), claim.default_trials());
        let name = statement.name.clone();
        let trials = trials.unwrap_or(usual.try_into().unwrap_or(u32::MAX)).max(1);
        let cell = Cell {
            learner: name.clone(),
            trials: trials.saturating_mul(times),
            claim: Some(statement),
            ..Cell::default()
        };
        let job: Job = Box::new(move |trial| {
            let mut rng = trial.stream("claim", &name);
            trial.observe(|| claim.observe(&mut rng));
            Ok(())
        });
        (cell, job)
    };
    Ok((Vec::new(), claims.into_iter().map(cell).collect()))
}
