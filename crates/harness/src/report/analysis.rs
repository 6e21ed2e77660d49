//! One study's trials, grouped by learner and by setting.

use std::collections::HashMap;

use super::format;
use super::group::{Group, LEVEL};
use super::pairs::Pairs;
use crate::plan::{Cell, Kind, Study};
use crate::record::Measure;
use crate::results::Trials;
use crate::statistics::Estimate;

pub(super) struct Analysis<'a> {
    pub(super) study: &'a Study,
    pub(super) all: Group<'a>,
    /// Each learner's label and cells.
    pub(super) learners: Vec<(String, Group<'a>)>,
    /// The axes that have more than one value.
    pub(super) varied: Vec<usize>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(study: &'a Study, trials: &'a [Trials]) -> Self {
        let all = Group(study.cells.iter().zip(trials).collect());
        let mut groups = HashMap::<_, Group>::new();
        all.0.iter().for_each(|&one| groups.entry(one.0.label()).or_default().0.push(one));
        let learners =
            study.learners().iter().filter_map(|label| groups.remove_entry(label)).collect();
        Self { study, all, learners, varied: study.varied() }
    }

    /// What learning costs in this kind of study. The first is what the bounds speak of.
    pub(super) fn costs(&self) -> &'static [Measure] {
        match self.study.kind {
            Kind::Exact => {
                &[Measure::MembershipQueries, Measure::EquivalenceQueries, Measure::Seconds]
            }
            Kind::Infer => &[Measure::MembershipQueries, Measure::Seconds],
            _ => &[Measure::Examples, Measure::Seconds],
        }
    }

    /// The first learner with a success. The others are compared with it.
    pub(super) fn leader(&self) -> Option<&(String, Group<'a>)> {
        self.learners.iter().find(|(_, cells)| cells.successes() > 0)
    }

    /// The cell in which the leader's median cost is greatest.
    pub(super) fn dearest(&self) -> Option<&'a Cell> {
        let cost =
            |&one: &(&'a Cell, _)| Some((one.0, Group(vec![one]).median(self.costs()[0])?.value));
        let costs = self.leader()?.1.0.iter().filter_map(cost);
        Some(costs.max_by(|one, other| one.1.total_cmp(&other.1))?.0)
    }

    /// The axis of ℓ, if some cell allows a lie.
    pub(super) fn lies_axis(&self) -> Option<usize> {
        let axis = self.study.axes.iter().position(|name| name == "lies")?;
        self.study.cells.iter().any(|cell| cell.settings[axis] != "0").then_some(axis)
    }

    /// The mean, over the trials of one cell with a lie, of their extra membership queries for
    /// each lie told. The extra is over the same learner on the same target at ℓ = 0.
    pub(super) fn queries_per_lie(&self, group: &Group) -> Option<Estimate> {
        let axis = self.lies_axis()?;
        let honest = |&(cell, trials): &(&Cell, _)| {
            let mut settings = cell.settings.clone();
            settings[axis] = "0".into();
            let is_twin =
                |other: &Cell| other.settings == settings && other.label() == cell.label();
            Some((trials, self.all.0.iter().find(|(other, _)| is_twin(other))?.1))
        };
        let pairs = Pairs(group.0.iter().filter_map(honest).collect());
        let per_lie = pairs.each().filter_map(|(lied_to, honest, at)| {
            let queries = |trials: &Trials| trials.cost(Measure::MembershipQueries, at);
            let lies = lied_to.get(Measure::LiesTold, at).filter(|&lies| lies > 0.0)?;
            Some((queries(lied_to)? - queries(honest)?) / lies)
        });
        Estimate::mean(&Vec::from_iter(per_lie), LEVEL)
    }

    /// The values of some axes at a cell, such as `n = 64, ℓ = 4`.
    pub(super) fn describe(&self, cell: &Cell, axes: impl IntoIterator<Item = usize>) -> String {
        let setting = |axis: usize| {
            let symbol = format::axis_names(&self.study.axes[axis]).0;
            format!("{symbol} = {}", format::setting(self.study, cell, axis))
        };
        axes.into_iter().map(setting).collect::<Vec<_>>().join(", ")
    }
}
