//! Targets that a study names: families from the registry, circuits in files, or formulas.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boolcore::formats::{InputFormat, read_file};
use boolcore::{Formula, Names};
use oracles::{Error, require_vars, stream};
use rand::seq::index;
use xxhash_rust::xxh3::Xxh3;

use super::grid::{Axis, Choice, Grid, Impossible};
use super::section::{Section, Value};
use super::{MAX_CELLS, positive};
use crate::registry::TargetFactory;
use crate::trial::Trial;
use crate::{Registry, Result};

/// The ways to name targets, of which a study uses one.
const SOURCES: [&str; 3] = ["targets", "circuits", "formulas"];
pub(super) const KEYS: &[&str] = &["targets", "inputs", "circuits", "formulas", "vars"];

/// A family, or one function.
#[derive(Clone)]
struct Source {
    name: String,
    make: TargetFactory,
    /// Those of a single function.
    inputs: usize,
}

pub(super) struct TargetAxes {
    sources: Axis<Source>,
    /// The sizes of a family's members.
    inputs: Option<Axis<usize>>,
    vars: Option<Axis<usize>>,
    /// The families and sizes that are known to have a member.
    tried: HashSet<(String, usize)>,
}

impl TargetAxes {
    /// The key by which a study names its targets, if it does.
    pub(super) fn key(section: &Section) -> Option<&'static str> {
        SOURCES.into_iter().find(|key| section.raw(key).is_some())
    }

    /// Paths start at `folder`.
    pub(super) fn read(
        section: &Section,
        grid: &mut Grid,
        folder: &Path,
        registry: &Registry,
    ) -> Result<Self> {
        let missing = || section.error("targets", "this study needs it, `circuits` or `formulas`");
        let key = Self::key(section).ok_or_else(missing)?;
        section.exclude(key, SOURCES.into_iter().filter(|&other| other != key))?;
        let (sources, inputs) = if key == "targets" {
            let family = |name: String| {
                let make = registry.targets.get(&name).cloned();
                make.map(|make| Source { name, make, inputs: 0 })
            };
            (grid.axis(key, None, family)?, Some(grid.axis("inputs", None, positive)?))
        } else {
            section.exclude(key, ["inputs"])?;
            let mut functions = Functions { section, key, sources: Vec::new(), hash: Xxh3::new() };
            if key == "circuits" {
                functions.read_circuits(folder)
            } else {
                functions.read_formulas()
            }?;
            (functions.into_axis(grid)?, None)
        };
        let vars = grid.optional_axis("vars", |vars| require_vars(vars).map(|()| vars))?;
        Ok(Self { sources, inputs, vars, tried: HashSet::new() })
    }

    pub(super) fn of(&mut self, choice: &Choice) -> Result<NamedTarget, Impossible> {
        let mut source = choice.of(&self.sources).clone();
        if let Some(inputs) = choice.given(&self.inputs) {
            source.inputs = inputs;
            if self.tried.insert((source.name.clone(), inputs)) {
                let member = source.member(&mut stream(0, &[]));
                member.map_err(|error| Impossible("inputs", error))?;
            }
        }
        let (inputs, vars) = (source.inputs, choice.given(&self.vars).unwrap_or(source.inputs));
        if vars < inputs {
            let error = Error::Invalid(format!("the target has {inputs} inputs"));
            return Err(Impossible("vars", error));
        }
        Ok(NamedTarget { source, vars })
    }
}

impl Source {
    fn member(&self, rng: &mut oracles::Rng) -> oracles::Result<Formula> {
        require_vars(self.inputs)?;
        let formula = (self.make)(self.inputs, rng)?;
        match formula.vars() {
            used if used <= self.inputs => Ok(formula),
            used => Err(Error::Invalid(format!("the family's target uses x{used}"))),
        }
    }
}

/// The target of one cell.
pub(super) struct NamedTarget {
    source: Source,
    pub(super) vars: usize,
}

impl NamedTarget {
    /// The trial's target, and what its random streams depend on. The inputs are shuffled among
    /// the variables, so that their order in a file is no hint.
    pub(super) fn draw(&self, trial: &Trial) -> oracles::Result<(Formula, String)> {
        let subject = format!("{} {}", self.source.name, self.source.inputs);
        let mut rng = trial.stream("target", &subject);
        let member = self.source.member(&mut rng)?;
        let places = index::sample(&mut rng, self.vars, self.source.inputs);
        Ok((member.substitute(&|var| Formula::var(places.index(var))), subject))
    }
}

/// The single functions of a study, as they are read.
struct Functions<'s, 'a> {
    section: &'s Section<'a>,
    key: &'static str,
    sources: Vec<Source>,
    hash: Xxh3,
}

impl<'a> Functions<'_, 'a> {
    fn read_circuits(&mut self, folder: &Path) -> Result<()> {
        let (section, key) = (self.section, self.key);
        for item in section.list(key)?.into_iter().flatten() {
            let path = folder.join(section.convert::<String>(key, item)?);
            for file in circuit_files(&path).map_err(|error| section.error_at(key, item, error))? {
                let netlist =
                    read_file(&file).map_err(|error| section.error_at(key, item, error))?;
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                for output in 0..netlist.circuit.outputs.len() {
                    let name = match netlist.circuit.outputs.len() {
                        1 => stem.to_string(),
                        _ => format!("{stem} y{}", output + 1),
                    };
                    self.add(item, name, netlist.formula(output), netlist.vars)?;
                }
            }
        }
        Ok(())
    }

    /// A list of formulas, which are their own names, or a table of them by name.
    fn read_formulas(&mut self) -> Result<()> {
        let (section, key) = (self.section, self.key);
        let items = match section.raw(key).and_then(|value| value.get_ref().as_table()) {
            Some(table) => {
                Vec::from_iter(table.iter().map(|(name, it)| (Some(name.to_string()), it)))
            }
            None => section.list(key)?.into_iter().flatten().map(|item| (None, item)).collect(),
        };
        for (name, item) in items {
            let text: String = section.convert(key, item)?;
            let formula = Formula::parse(&text, &Names::default());
            let hinted = |error| format!("{error}; in a study the variables are x1, x2 and so on");
            let formula = formula.map_err(|error| section.error_at(key, item, hinted(error)))?;
            let inputs = formula.vars();
            self.add(item, name.unwrap_or(text), formula, inputs)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        item: &Value<'a>,
        name: String,
        formula: Formula,
        inputs: usize,
    ) -> Result<()> {
        let fault = if !self.section.is_name(&name) {
            "a target needs a name of one short line; formulas take one as `formulas.NAME`".into()
        } else if self.sources.len() == MAX_CELLS {
            format!("there are over {MAX_CELLS} targets")
        } else {
            self.hash.update(format!("{inputs} {formula}\n").as_bytes());
            let make = Arc::new(move |_, _: &mut _| Ok(formula.clone()));
            self.sources.push(Source { name, make, inputs: inputs.max(1) });
            return Ok(());
        };
        Err(self.section.error_at(self.key, item, fault))
    }

    /// Adds their axis, and one with a checksum, so that trials of a function that has since been
    /// edited are not resumed under its name.
    fn into_axis(self, grid: &mut Grid) -> Result<Axis<Source>> {
        let names = Vec::from_iter(self.sources.iter().map(|source| source.name.clone()));
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(self.section.error(self.key, format!("two targets are called `{name}`")));
        }
        if names.is_empty() {
            return Err(self.section.error(self.key, "there is no target"));
        }
        let axis = grid.labelled_axis(self.key, names, self.sources);
        grid.labelled_axis(
            "checksum",
            vec![format!("#{:08x}", self.hash.digest() as u32)],
            vec![()],
        );
        Ok(axis)
    }
}

/// The circuits of a folder by name, or else the file itself.
fn circuit_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| format!("cannot list {}: {error}", path.display()))?;
    // macOS leaves a hidden twin beside each file that it copies.
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
    files.retain(|file| InputFormat::of_path(file).is_some() && !is_hidden(file));
    files.sort();
    match files.is_empty() {
        true => Err(format!("{} has no AIGER or DIMACS file", path.display())),
        false => Ok(files),
    }
}
