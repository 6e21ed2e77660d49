//! Probing a callable.

use boolcore::Point;
use probe::{Outcome, Settings, Space, SpaceBuilder, probe_oracle};
use pyo3::prelude::*;

use crate::advice::{Summary, for_probe};
use crate::arguments::{from_json, invalid};
use crate::callable::with_oracle;

#[derive(FromPyObject)]
pub(crate) struct Factor {
    name: String,
    /// A switch has none.
    labels: Option<Vec<String>>,
    is_ordered: bool,
}

impl Factor {
    fn add_to(self, space: SpaceBuilder) -> SpaceBuilder {
        match self.labels {
            None => space.switch(self.name),
            Some(labels) if self.is_ordered => space.ordered(&self.name, labels),
            Some(labels) => space.choice(&self.name, labels),
        }
    }
}

/// Gives the report. `run` takes a list of configurations, each as the places of its values.
/// For each it gives whether it failed, if that is known, and any message.
#[pyfunction(name = "probe")]
pub(crate) fn run(
    py: Python,
    run: Py<PyAny>,
    factors: Vec<Factor>,
    never: Vec<String>,
    #[pyo3(from_py_with = from_json)] settings: Settings,
    time_limit: Option<f64>,
) -> PyResult<Summary> {
    let space = factors.into_iter().fold(Space::builder(), |space, factor| factor.add_to(space));
    let space = never.into_iter().fold(space, SpaceBuilder::never);
    let space = py.detach(|| space.build()).map_err(invalid)?;
    let ask = |py: Python, points: &[Point]| {
        let configurations = points.iter().filter_map(|point| space.at(point));
        let places = Vec::from_iter(configurations.map(|chosen| Vec::from_iter(chosen.indices())));
        let ends: Vec<(Option<bool>, Option<String>)> = run.call1(py, (places,))?.extract(py)?;
        let outcome = |(failed, message): (Option<bool>, Option<String>)| {
            message.map_or(failed.into(), Outcome::failure)
        };
        Ok(ends.into_iter().map(outcome).collect())
    };
    let report = with_oracle(py, ask, settings.jobs, time_limit, |oracle, control| {
        probe_oracle(&space, oracle, &settings, control)
    })?;
    let json = serde_json::to_string(&report).map_err(invalid)?;
    let text = format!("{report}\n{}", for_probe(&report));
    Ok(Summary { json, text, warnings: Vec::new() })
}
