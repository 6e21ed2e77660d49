//! The committed figures.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use crate::case::{Case, Figures, Run, TIME, mean, shown};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/baseline.json");
/// A figure is worse if it is so by this share, and by this much.
const MARGINS: [f64; 2] = [0.05, 0.05];

pub(crate) struct Baseline(BTreeMap<String, Figures>);

impl Baseline {
    pub(crate) fn load() -> Result<Self> {
        Ok(Self(serde_json::from_str(&fs::read_to_string(PATH)?).context(PATH)?))
    }

    pub(crate) fn save(&self) -> Result<()> {
        let line = |(name, figures)| {
            Ok(format!("  {}: {}", serde_json::to_string(name)?, serde_json::to_string(figures)?))
        };
        let lines = self.0.iter().map(line).collect::<Result<Vec<_>>>()?;
        Ok(fs::write(PATH, format!("{{\n{}\n}}\n", lines.join(",\n")))?)
    }

    /// Prints each case and each group's mean, and gives the number of them that are worse.
    pub(crate) fn measure(&mut self, cases: &[Case], run: &Run) -> Result<usize> {
        let mut worse = 0;
        for group in cases.chunk_by(|left, right| left.group == right.group) {
            let mut all = Vec::new();
            for case in group {
                all.extend(
                    case.measure(run, std::slice::from_ref(&run.settings))
                        .with_context(|| case.name())?,
                );
                worse += self.compare(&case.name(), &all[all.len() - 1], run);
            }
            worse += self.compare(
                &format!("{}: mean of {}", group[0].group, all.len()),
                &mean(&all),
                run,
            );
            println!();
        }
        Ok(worse)
    }

    fn compare(&mut self, name: &str, figures: &Figures, run: &Run) -> usize {
        let limit =
            run.settings.max_literals.map(|limit| format!(" within {limit}")).unwrap_or_default();
        let key = format!("{name}{limit}");
        let old = self.0.get(&key).filter(|_| run.seed == 1).into_iter().flatten();
        let changes = Vec::from_iter(old.filter_map(|(name, &old)| {
            let rise = (figures.get(name)? - old) * if name == "auc" { -1.0 } else { 1.0 };
            (rise.abs() > MARGINS[1].max(MARGINS[0] * old))
                .then(|| (rise > 0.0, format!("{name} was {old}")))
        }));
        let remarks = changes.iter().map(|(is_worse, was)| {
            format!(" {}: {was}", if *is_worse { "WORSE" } else { "better" })
        });
        println!("{key:34} {}{}", shown(figures), String::from_iter(remarks));
        let kept = figures.iter().filter(|figure| figure.0 != TIME);
        self.0.insert(
            key,
            kept.map(|(name, value)| (name.clone(), (value * 1e4).round() / 1e4)).collect(),
        );
        usize::from(changes.iter().any(|change| change.0))
    }
}
