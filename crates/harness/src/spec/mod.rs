//! Reads a spec into a plan, and a job for each of its cells.

mod claims;
mod exact;
mod grid;
mod infer;
mod pac;
mod planted;
mod section;
mod sizes;
mod targets;
mod untruths;

use std::path::Path;

use self::section::Section;
use crate::plan::{Cell, Kind, MAX_TRIALS, Plan, Study};
use crate::trial::Job;
use crate::{Error, Registry, Result};

/// The most cells of one spec.
const MAX_CELLS: usize = 100_000;
/// The most studies of one spec. Each is a section of the report.
const MAX_STUDIES: usize = 1000;
const DEFAULT_SEED: u64 = 1;
const DEFAULT_TRIALS: u32 = 20;
/// The keys of every study of learners.
const LEARNER_KEYS: &[&str] = &["name", "note", "learners", "params", "only", "trials"];
const KINDS: [(&str, Kind); 4] =
    [("exact", Kind::Exact), ("infer", Kind::Infer), ("pac", Kind::Pac), ("claims", Kind::Claims)];

/// The names of a study's axes, and its cells.
type Expanded = (Vec<String>, Vec<(Cell, Job)>);

pub(crate) fn read(spec: &str, folder: &Path, registry: &Registry) -> Result<(Plan, Vec<Job>)> {
    let top = Section::parse(spec)?;
    top.allow("key", &["title", "note", "seed", "trials", "exact", "infer", "pac", "claims"])?;
    top.note()?;
    let mut plan = Plan {
        title: top.name("title")?.unwrap_or_else(|| "Experiment report".into()),
        seed: top.get("seed")?.unwrap_or(DEFAULT_SEED),
        studies: Vec::new(),
    };
    let default_trials = top.count("trials")?.unwrap_or(DEFAULT_TRIALS);

    let (mut jobs, mut total) = (Vec::new(), 0);
    for (kind, section) in studies(&top)? {
        section.note()?;
        let name =
            section.name("name")?.unwrap_or_else(|| format!("study {}", plan.studies.len() + 1));
        if plan.studies.iter().any(|study| study.name == name && study.kind == kind) {
            return Err(section.error("name", "an earlier study has this name"));
        }
        let trials = section.count("trials")?;
        let per_cell = trials.unwrap_or(default_trials);
        let (axes, cells) = match kind {
            Kind::Exact => exact::expand(&section, folder, registry, per_cell)?,
            Kind::Infer => infer::expand(&section, folder, registry, per_cell)?,
            Kind::Pac => pac::expand(&section, registry, per_cell)?,
            Kind::Claims => claims::expand(&section, registry, trials)?,
        };
        let (cells, more_jobs): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        jobs.extend(more_jobs);
        total += cells.iter().map(|cell| u64::from(cell.trials)).sum::<u64>();
        if total > MAX_TRIALS || jobs.len() > MAX_CELLS {
            let limits = format!("a spec has at most {MAX_TRIALS} trials in {MAX_CELLS} cells");
            return Err(section.error("trials", limits));
        }
        plan.studies.push(Study { name, kind, axes, cells });
    }
    Ok((plan, jobs))
}

/// What a spec's author wrote. A journal has it only in its copy of the spec.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) top: Option<String>,
    pub(crate) studies: Vec<Option<String>>,
}

pub(crate) fn notes(spec: &str) -> Result<Notes> {
    let top = Section::parse(spec)?;
    let studies =
        studies(&top)?.iter().map(|(_, section)| section.note()).collect::<Result<_>>()?;
    Ok(Notes { top: top.note()?, studies })
}

/// The studies, in the spec's order.
fn studies<'a>(top: &Section<'a>) -> Result<Vec<(Kind, Section<'a>)>> {
    let mut tables = Vec::new();
    for (key, kind) in KINDS {
        tables.extend(top.list(key)?.into_iter().flatten().map(|table| (key, kind, table)));
    }
    tables.sort_by_key(|(.., table)| table.span().start);
    if !(1..=MAX_STUDIES).contains(&tables.len()) {
        let message = format!(
            "a spec has 1 to {MAX_STUDIES} studies: [[exact]], [[infer]], [[pac]] or [[claims]]"
        );
        return Err(Error::Spec { line: 1, message });
    }
    tables.into_iter().map(|(key, kind, table)| Ok((kind, top.nested(key, table)?))).collect()
}

/// For an axis on which any value will do.
fn any<T>(value: T) -> Result<T, std::convert::Infallible> {
    Ok(value)
}

/// For an axis of ε or δ.
fn share(name: &str) -> impl Fn(f64) -> oracles::Result<f64> {
    move |value| oracles::require_open_unit(name, value).map(|()| value)
}

/// For an axis of counts that cannot be 0.
fn positive(value: usize) -> Result<usize, &'static str> {
    if value > 0 { Ok(value) } else { Err("expected 1 or more") }
}
