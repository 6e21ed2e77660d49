//! One problem, and its figures.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use rules::Settings;

/// Figures by name. In all but `auc`, less is better.
pub(crate) type Figures = BTreeMap<String, f64>;

/// The figure that depends on the machine, and so has no baseline.
pub(crate) const TIME: &str = "ms";

/// What all cases of a run share.
#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) seed: u64,
    pub(crate) settings: Settings,
    pub(crate) write: Option<PathBuf>,
}

/// Measures a method on a problem that has been made or read.
pub(crate) type Trial = Box<dyn Fn(&Settings) -> Result<Figures>>;

/// Makes the problems of a case, over which its figures are means.
type Prepare = Box<dyn Fn(&Run) -> Result<Vec<Trial>>>;

pub(crate) struct Case {
    /// The cases of a group have one mean.
    pub(crate) group: String,
    title: String,
    prepare: Prepare,
}

impl Case {
    pub(crate) fn new(
        group: &str,
        title: &str,
        prepare: impl Fn(&Run) -> Result<Vec<Trial>> + 'static,
    ) -> Self {
        Self { group: group.into(), title: title.into(), prepare: Box::new(prepare) }
    }

    /// Its figures under each of these settings. The problems are made once for all.
    pub(crate) fn measure(&self, run: &Run, variants: &[Settings]) -> Result<Vec<Figures>> {
        let mut all = vec![Vec::new(); variants.len()];
        for trial in (self.prepare)(run)? {
            for (figures, settings) in all.iter_mut().zip(variants) {
                figures.push(trial(settings)?);
            }
        }
        Ok(all.iter().map(|figures| mean(figures)).collect())
    }

    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.group, self.title)
    }
}

pub(crate) fn figures<const N: usize>(figures: [(&str, f64); N]) -> Figures {
    figures
        .into_iter()
        .filter(|figure| figure.1.is_finite())
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// The mean of each figure. That of the time is geometric.
pub(crate) fn mean(all: &[Figures]) -> Figures {
    let mean_of = |name: &String| {
        let values = all.iter().filter_map(|figures| figures.get(name).copied());
        let count = values.clone().count() as f64;
        let mean = if name == TIME {
            (values.map(f64::ln).sum::<f64>() / count).exp()
        } else {
            values.sum::<f64>() / count
        };
        (name.clone(), mean)
    };
    all.iter().flat_map(Figures::keys).map(mean_of).collect()
}

pub(crate) fn shown(figures: &Figures) -> String {
    let figure = |(name, value): (&String, &f64)| {
        format!(
            "{name} {value:<7.*}",
            if name == "log_loss" {
                4
            } else if name == "error" {
                3
            } else {
                2
            }
        )
    };
    Vec::from_iter(figures.iter().map(figure)).join(" ")
}
