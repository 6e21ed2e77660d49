//! The names that a spec may use, and what they stand for.

use std::sync::Arc;

use boolcore::Formula;
use oracles::sampling::{Distribution, Family};
use oracles::teaching::{Liar, Strategy, TargetFamily};
use oracles::{ExactLearner, PacLearner, PacProblem, Rng};
use serde::de::DeserializeOwned;
use toml::de::ValueDeserializer;

use crate::Claim;

/// Builds a learner from a study's `params`, or with its defaults.
pub(crate) type Factory<L> = fn(Option<ValueDeserializer>) -> Result<Box<L>, toml::de::Error>;
pub(crate) type LiarFactory = Arc<dyn Fn(&Formula) -> Box<dyn Liar> + Send + Sync>;
pub(crate) type DistributionFactory =
    Arc<dyn Fn(usize, f64, &mut Rng) -> oracles::Result<Box<dyn Distribution>> + Send + Sync>;
pub(crate) type TargetFactory =
    Arc<dyn Fn(usize, &mut Rng) -> oracles::Result<Formula> + Send + Sync>;
pub(crate) type ExampleBound = fn(&PacProblem) -> f64;

/// A name that is not in the registry.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no {kind} `{name}`; the choices are {}", choices.join(", "))]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    choices: Vec<String>,
}

/// Things of one kind, by name, in the order in which they were added.
pub(crate) struct Named<T> {
    kind: &'static str,
    pub(crate) entries: Vec<(String, T)>,
}

impl<T> Named<T> {
    pub(crate) fn new(
        kind: &'static str,
        all: impl IntoIterator<Item = (impl ToString, T)>,
    ) -> Self {
        Self { kind, entries: all.into_iter().map(|(name, it)| (name.to_string(), it)).collect() }
    }

    fn empty(kind: &'static str) -> Self {
        Self { kind, entries: Vec::new() }
    }

    fn add(&mut self, name: &str, entry: T) {
        assert!(self.get(name).is_err(), "the {} `{name}` is registered twice", self.kind);
        self.entries.push((name.into(), entry));
    }

    pub(crate) fn get(&self, name: &str) -> Result<&T, UnknownName> {
        let found = self.entries.iter().find(|(known, _)| known == name);
        found.map(|(_, entry)| entry).ok_or_else(|| UnknownName {
            kind: self.kind,
            name: name.into(),
            choices: self.entries.iter().map(|(known, _)| known.clone()).collect(),
        })
    }
}

/// The learners, liars, targets, distributions and claims that a spec may name.
///
/// The default has the liars, targets and distributions of [`oracles`], and no learner. Adding a
/// name twice panics.
pub struct Registry {
    pub(crate) exact: Named<Factory<dyn ExactLearner>>,
    pub(crate) pac: Named<Factory<dyn PacLearner>>,
    pub(crate) liars: Named<LiarFactory>,
    pub(crate) targets: Named<TargetFactory>,
    pub(crate) distributions: Named<DistributionFactory>,
    pub(crate) example_bounds: Named<ExampleBound>,
    pub(crate) claims: Vec<fn() -> Vec<Claim>>,
}

impl Default for Registry {
    fn default() -> Self {
        let registry = Self {
            exact: Named::empty("exact learner"),
            pac: Named::empty("PAC learner"),
            liars: Named::empty("liar"),
            targets: Named::empty("family of targets"),
            distributions: Named::empty("distribution"),
            example_bounds: Named::empty("bound"),
            claims: Vec::new(),
        };
        let registry = Family::ALL.into_iter().fold(registry, |registry, family| {
            registry.distribution(family.name(), move |vars, p, rng| family.build(vars, p, rng))
        });
        let registry = TargetFamily::ALL.into_iter().fold(registry, |registry, family| {
            registry.target(family.name(), move |inputs, rng| family.target(inputs, rng))
        });
        Strategy::ALL.into_iter().fold(registry, |registry, strategy| {
            registry.liar(strategy.name(), move |target| strategy.liar(target))
        })
    }
}

impl Registry {
    /// Adds an exact learner. A study's `params` are its fields, so give it
    /// `#[serde(default, deny_unknown_fields)]`.
    pub fn exact<L>(mut self, name: &str) -> Self
    where
        L: ExactLearner + Default + DeserializeOwned + 'static,
    {
        self.exact.add(name, |params| Ok(Box::new(configured::<L>(params)?)));
        self
    }

    /// Adds a PAC learner, with `params` as for [`exact`](Self::exact).
    pub fn pac<L>(mut self, name: &str) -> Self
    where
        L: PacLearner + Default + DeserializeOwned + 'static,
    {
        self.pac.add(name, |params| Ok(Box::new(configured::<L>(params)?)));
        self
    }

    /// Adds a liar. `make` is given the target of each trial.
    pub fn liar(
        mut self,
        name: &str,
        make: impl Fn(&Formula) -> Box<dyn Liar> + Send + Sync + 'static,
    ) -> Self {
        self.liars.add(name, Arc::new(make));
        self
    }

    /// Adds a family of targets. For each trial, `make` is given the study's `inputs`, and returns
    /// a formula of at most so many variables.
    pub fn target(
        mut self,
        name: &str,
        make: impl Fn(usize, &mut Rng) -> oracles::Result<Formula> + Send + Sync + 'static,
    ) -> Self {
        self.targets.add(name, Arc::new(make));
        self
    }

    /// Adds a family of distributions. For each trial, `make` is given n and p, and returns a
    /// distribution on n variables that is p-smooth; the trial checks that it is.
    pub fn distribution(
        mut self,
        name: &str,
        make: impl Fn(usize, f64, &mut Rng) -> oracles::Result<Box<dyn Distribution>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.distributions.add(name, Arc::new(make));
        self
    }

    /// Adds a theoretical number of examples, both classes together, which plots draw as a line.
    pub fn example_bound(mut self, label: &str, examples: fn(&PacProblem) -> f64) -> Self {
        self.example_bounds.add(label, examples);
        self
    }

    /// Adds claims. `make` is called only for a spec that measures claims.
    pub fn claims(mut self, make: fn() -> Vec<Claim>) -> Self {
        self.claims.push(make);
        self
    }

    /// The exact learner of this name, with its defaults.
    pub fn exact_learner(&self, name: &str) -> Result<Box<dyn ExactLearner>, UnknownName> {
        Ok(self.exact.get(name)?(None).expect("only reading params can fail"))
    }

    /// The liar of this name, for one run against `target`.
    pub fn liar_for(&self, name: &str, target: &Formula) -> Result<Box<dyn Liar>, UnknownName> {
        Ok(self.liars.get(name)?(target))
    }
}

fn configured<L: Default + DeserializeOwned>(
    params: Option<ValueDeserializer>,
) -> Result<L, toml::de::Error> {
    params.map_or_else(|| Ok(L::default()), L::deserialize)
}
