//! One study's trials, grouped by learner and by setting.

use std::collections::HashMap;

use super::format;
use crate::plan::{Cell, Kind, Study};
use crate::record::Measure;
use crate::results::Trials;
use crate::statistics::Estimate;

/// The level of the intervals of success rates and ratios.
pub(super) const LEVEL: f64 = 0.95;

/// Some cells with their trials.
#[derive(Clone, Default)]
pub(super) struct Group<'a>(pub(super) Vec<(&'a Cell, &'a Trials)>);

impl<'a> Group<'a> {
    /// The finished trials for which `holds` is true.
    pub(super) fn count(&self, holds: impl Fn(&Trials, usize) -> bool) -> usize {
        self.0
            .iter()
            .map(|(_, trials)| trials.finished().filter(|&at| holds(trials, at)).count())
            .sum()
    }

    pub(super) fn finished(&self) -> usize {
        self.count(|_, _| true)
    }

    pub(super) fn successes(&self) -> usize {
        self.count(Trials::succeeded)
    }

    pub(super) fn failures(&self) -> usize {
        self.count(|trials, at| !trials.succeeded(at))
    }

    /// The time of all trials, whether or not they succeeded.
    pub(super) fn seconds(&self) -> f64 {
        self.0.iter().map(|(_, trials)| trials.seconds()).sum()
    }

    pub(super) fn success_rate(&self) -> Option<Estimate> {
        Estimate::rate(self.successes(), self.finished(), LEVEL)
    }

    /// The median cost of the trials that succeeded.
    pub(super) fn median(&self, measure: Measure) -> Option<Estimate> {
        let costs = |&(_, trials): &(_, &'a Trials)| {
            trials.finished().filter_map(move |at| trials.cost(measure, at))
        };
        Estimate::median(self.0.iter().flat_map(costs))
    }

    /// From the least median of a cell to the greatest.
    pub(super) fn span(&self, measure: Measure) -> Option<String> {
        let medians = self.0.iter().filter_map(|&one| Group(vec![one]).median(measure));
        format::span(medians.map(|median| median.value), show(measure))
    }
}

/// How figures of a measure are written.
pub(super) fn show(measure: Measure) -> fn(f64) -> String {
    match measure {
        Measure::Success => format::percent,
        Measure::Seconds => format::seconds,
        _ => format::number,
    }
}

/// The name of a measure in a heading or on an axis.
pub(super) fn heading(measure: Measure) -> String {
    match measure {
        Measure::Seconds => "time".into(),
        _ => measure.words(),
    }
}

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

/// The trials that two learners ran on the same target in the same setting.
pub(super) struct Pairs<'a>(Vec<(&'a Trials, &'a Trials)>);

impl<'a> Pairs<'a> {
    pub(super) fn new(one: &Group<'a>, other: &Group<'a>) -> Self {
        let others: HashMap<_, _> =
            other.0.iter().map(|&(cell, trials)| (&cell.settings, trials)).collect();
        Self(
            one.0
                .iter()
                .filter_map(|&(cell, trials)| Some((trials, *others.get(&cell.settings)?)))
                .collect(),
        )
    }

    fn each(&self) -> impl Iterator<Item = (&Trials, &Trials, usize)> {
        self.0.iter().flat_map(|&(one, other)| {
            let shared =
                one.finished().filter(|&at| matches!(other.endings.get(at), Some(Some(_))));
            shared.map(move |at| (one, other, at))
        })
    }

    /// The pairs in which the two succeeded or failed as given.
    pub(super) fn count(&self, successes: (bool, bool)) -> usize {
        self.each()
            .filter(|&(one, other, at)| (one.succeeded(at), other.succeeded(at)) == successes)
            .count()
    }

    /// The geometric mean of the first one's cost over the other's, where both succeeded at some
    /// cost. Cells share their targets, so the independent unit is the trial's number.
    pub(super) fn ratio(&self, measure: Measure) -> Option<Estimate> {
        let mut by_number = Vec::<(f64, f64)>::new();
        for (one, other, at) in self.each() {
            let costs = one.cost(measure, at).zip(other.cost(measure, at));
            if let Some(log) =
                costs.map(|(one, other)| (one / other).ln()).filter(|log| log.is_finite())
            {
                by_number.resize(by_number.len().max(at + 1), (0.0, 0.0));
                by_number[at] = (by_number[at].0 + log, by_number[at].1 + 1.0);
            }
        }
        let filled = by_number.iter().filter(|(_, count)| *count > 0.0);
        let means: Vec<_> = filled.map(|(sum, count)| sum / count).collect();
        Some(Estimate::mean(&means, LEVEL)?.map(f64::exp))
    }
}
