//! The axes of a study, and the cells that they span.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::de::DeValue;

use super::MAX_CELLS;
use super::section::{Section, Value};
use crate::Result;
use crate::plan::Cell;
use crate::registry::{Factory, Named};
use crate::trial::Job;

/// The most text in the settings of a study's cells. Only a list of term sizes can be long.
const MAX_LABEL_BYTES: usize = 64 << 20;

/// The values of one axis, ready for use.
pub(super) struct Axis<T> {
    position: usize,
    values: Vec<T>,
}

/// One choice on each axis.
pub(super) struct Choice(Vec<usize>);

impl Choice {
    pub(super) fn of<'a, T>(&self, axis: &'a Axis<T>) -> &'a T {
        &axis.values[self.0[axis.position]]
    }

    /// The value of an axis that the study may not have.
    pub(super) fn given<T: Copy>(&self, axis: &Option<Axis<T>>) -> Option<T> {
        axis.as_ref().map(|axis| *self.of(axis))
    }
}

/// Why a cell cannot exist, and the key to look at.
pub(super) struct Impossible(pub(super) &'static str, pub(super) oracles::Error);

/// A cell's theoretical bounds and its trials.
pub(super) type Built = Result<(Vec<(String, f64)>, Job), Impossible>;

/// A learner with one table of params.
struct Contender<L: ?Sized> {
    name: String,
    params: String,
    learner: Arc<L>,
    /// For each axis to which `only` restricts it, the labels allowed.
    only: Vec<(usize, Vec<String>)>,
}

pub(super) struct Grid<'s, 'a> {
    section: &'s Section<'a>,
    /// Each axis's key, and its values as a row shows them.
    axes: Vec<(&'static str, Vec<String>)>,
}

impl<'s, 'a> Grid<'s, 'a> {
    pub(super) fn new(section: &'s Section<'a>) -> Self {
        Self { section, axes: Vec::new() }
    }

    /// Adds the axis at `key`, whose values `resolve` checks. `default` is in TOML; without one
    /// the key is required.
    pub(super) fn axis<V: DeserializeOwned, T, E: Display>(
        &mut self,
        key: &'static str,
        default: Option<&'static str>,
        resolve: impl Fn(V) -> Result<T, E>,
    ) -> Result<Axis<T>> {
        let default = default.map(|text| [DeValue::parse(text).expect("a default is TOML")]);
        let items = items(self.section, key)?.or(default.as_ref().map(|one| &one[..]));
        let items = items.ok_or_else(|| self.section.error(key, "this study needs the key"))?;
        let value = |item| {
            let value = resolve(self.section.convert(key, item)?);
            value.map_err(|error| self.section.error_at(key, item, error))
        };
        let values = items.iter().map(value).collect::<Result<_>>()?;
        Ok(self.labelled_axis(key, labels(self.section, key, items)?, values))
    }

    /// As [`axis`](Self::axis), for one that a study without its key does not have.
    pub(super) fn optional_axis<V: DeserializeOwned, T, E: Display>(
        &mut self,
        key: &'static str,
        resolve: impl Fn(V) -> Result<T, E>,
    ) -> Result<Option<Axis<T>>> {
        self.section.raw(key).map(|_| self.axis(key, None, resolve)).transpose()
    }

    /// Adds an axis whose values are not the items of a list.
    pub(super) fn labelled_axis<T>(
        &mut self,
        key: &'static str,
        labels: Vec<String>,
        values: Vec<T>,
    ) -> Axis<T> {
        self.axes.push((key, labels));
        Axis { position: self.axes.len() - 1, values }
    }

    /// The columns of the axes. The key of a list of names is a plural, and its column is not.
    pub(super) fn columns(&self) -> Vec<String> {
        let column = |key| match key {
            "liars" => "liar",
            "distributions" => "distribution",
            "targets" | "circuits" | "formulas" => "target",
            other => other,
        };
        self.axes.iter().map(|(key, _)| column(key).into()).collect()
    }

    /// Builds a cell for each choice on the axes and each learner.
    pub(super) fn cells<L: ?Sized>(
        &self,
        known: &Named<Factory<L>>,
        trials: u32,
        mut build: impl FnMut(&Choice, Arc<L>) -> Built,
    ) -> Result<Vec<(Cell, Job)>> {
        let contenders = self.contenders(known)?;
        let sizes = || self.axes.iter().map(|(_, labels)| labels.len());
        let choices = sizes().fold(1, usize::saturating_mul);
        if choices.saturating_mul(contenders.len()) > MAX_CELLS {
            return Err(self.section.error(
                "learners",
                format!("with the other lists, the grid has over {MAX_CELLS} cells"),
            ));
        }
        let longest = |labels: &Vec<String>| labels.iter().map(String::len).max().unwrap_or(0);
        let cell_bytes = self.axes.iter().map(|(_, labels)| longest(labels)).sum::<usize>();
        if cell_bytes.saturating_mul(choices * contenders.len()) > MAX_LABEL_BYTES {
            let message = "too long to repeat in so many cells; use `terms` and `term_size`";
            return Err(self.section.error("term_sizes", message));
        }
        let mut cells = Vec::new();
        for mut number in 0..choices {
            let mut choice = Choice(vec![0; self.axes.len()]);
            for (pick, size) in choice.0.iter_mut().zip(sizes()).rev() {
                (*pick, number) = (number % size, number / size);
            }
            let picks = self.axes.iter().zip(&choice.0);
            let settings: Vec<_> = picks.map(|((_, labels), &pick)| labels[pick].clone()).collect();
            for Contender { name, params, learner, only } in &contenders {
                if only.iter().any(|(axis, allowed)| !allowed.contains(&settings[*axis])) {
                    continue;
                }
                let (bounds, job) = build(&choice, learner.clone())
                    .map_err(|impossible| self.refusal(name, &settings, impossible))?;
                let (learner, params, settings) = (name.clone(), params.clone(), settings.clone());
                cells.push((Cell { learner, params, settings, trials, bounds, claim: None }, job));
            }
        }
        Ok(cells)
    }

    fn refusal(&self, learner: &str, settings: &[String], impossible: Impossible) -> crate::Error {
        let Impossible(key, error) = impossible;
        let given =
            self.axes.iter().zip(settings).filter(|((key, _), _)| self.section.raw(key).is_some());
        let cell: Vec<_> = given.map(|((key, _), value)| format!("{key} = {value}")).collect();
        self.section.error(key, format!("{learner} cannot run at {}: {error}", cell.join(", ")))
    }

    fn contenders<L: ?Sized>(&self, known: &Named<Factory<L>>) -> Result<Vec<Contender<L>>> {
        let section = self.section;
        let listed = section.list("learners")?;
        let listed = listed.ok_or_else(|| section.error("learners", "this study needs the key"))?;
        let names = labels(section, "learners", listed)?;
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let factory = |item| {
            let found = known.get(&section.convert::<String>("learners", item)?);
            found.map_err(|error| section.error_at("learners", item, error))
        };
        let factories = listed.iter().map(factory).collect::<Result<Vec<_>>>()?;
        let by_learner = |key| -> Result<Option<Section>> {
            let table = section.raw(key).map(|value| section.nested(key, value)).transpose()?;
            table.iter().try_for_each(|table| table.allow(&format!("`{key}` entry"), &names))?;
            Ok(table)
        };
        let (params, only) = (by_learner("params")?, by_learner("only")?);

        let mut contenders = Vec::new();
        for (&name, factory) in names.iter().zip(factories) {
            let only = only.as_ref().map_or(Ok(Vec::new()), |only| self.restriction(only, name))?;
            let mut add = |params, learner: Box<L>| {
                let (name, learner, only) = (name.into(), learner.into(), only.clone());
                contenders.push(Contender { name, params, learner, only });
            };
            let Some(tables) = params.as_ref().map_or(Ok(None), |params| params.list(name))? else {
                add(String::new(), factory(None).expect("only reading params can fail"));
                continue;
            };
            let key = format!("params.{name}");
            for (table, label) in tables.iter().zip(labels(section, &key, tables)?) {
                section.nested(&key, table)?;
                let given = |table| factory(Some(table).filter(|_| !label.is_empty()));
                let learner = section.convert_with(&key, table, given)?;
                add(label, learner);
            }
        }
        Ok(contenders)
    }

    /// What `only` allows one learner.
    fn restriction(&self, only: &Section, learner: &str) -> Result<Vec<(usize, Vec<String>)>> {
        let Some(table) = only.raw(learner) else { return Ok(Vec::new()) };
        let table = only.nested(learner, table)?;
        table.allow("axis", &self.axes.iter().map(|(key, _)| *key).collect::<Vec<_>>())?;
        let mut restriction = Vec::new();
        for (axis, (key, values)) in self.axes.iter().enumerate() {
            let Some(items) = items(&table, key)? else { continue };
            let allowed = labels(&table, key, items)?;
            if let Some(stray) = allowed.iter().find(|label| !values.contains(label)) {
                return Err(table.error(key, format!("{stray} is not among the study's values")));
            }
            restriction.push((axis, allowed));
        }
        Ok(restriction)
    }
}

/// The values of an axis. One value of `term_sizes` may itself be a list of numbers.
fn items<'s, 'a>(section: &'s Section<'a>, key: &str) -> Result<Option<&'s [Value<'a>]>> {
    Ok(match section.list(key)? {
        Some([first, ..]) if key == "term_sizes" && first.get_ref().is_integer() => {
            section.raw(key).map(std::slice::from_ref)
        }
        items => items,
    })
}

/// The labels of a list's items, which must differ.
pub(super) fn labels(section: &Section, key: &str, items: &[Value]) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    let unique = |item| {
        let label = label(&section.convert(key, item)?);
        if !seen.insert(label.clone()) {
            return Err(section.error_at(key, item, format!("`{label}` is listed twice")));
        }
        Ok(label)
    };
    items.iter().map(unique).collect()
}

/// A value as rows and plots show it, however it was spelt.
fn label(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Array(items) => items.iter().map(label).collect::<Vec<_>>().join("+"),
        toml::Value::Table(table) => {
            let pairs: Vec<_> =
                table.iter().map(|(key, value)| format!("{key} = {value}")).collect();
            pairs.join(", ")
        }
        other => other.to_string(),
    }
}
