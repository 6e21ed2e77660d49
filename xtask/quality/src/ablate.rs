//! What each constant of `fit` gains.

use anyhow::{Context, Result};
use rules::Tuning;
use serde_json::Value;

use crate::case::{Case, Run, mean, shown};

/// Applies an assignment like `scorecard.ridge=0.1`.
pub(crate) fn set(tuning: &mut Tuning, assignment: &str) -> Result<()> {
    let (name, value) = assignment.split_once('=').context("expected NAME=VALUE")?;
    let mut all = serde_json::to_value(&*tuning)?;
    let constant = all.pointer_mut(&format!("/{}", name.replace('.', "/")));
    *constant.with_context(|| format!("no constant is named {name}"))? = value.parse()?;
    *tuning = serde_json::from_value(all)?;
    Ok(())
}

/// Each constant's name and value.
fn constants(prefix: &str, value: &Value) -> Vec<(String, Value)> {
    match value.as_object() {
        Some(members) => members
            .iter()
            .flat_map(|(name, value)| constants(&format!("{prefix}.{name}"), value))
            .collect(),
        None => vec![(prefix[1..].to_owned(), value.clone())],
    }
}

/// Prints each group's mean figures with each constant halved and doubled.
pub(crate) fn ablate(cases: &[Case], run: &Run, text: &str) -> Result<()> {
    let print = |change: &str, run: &Run| -> Result<()> {
        for group in cases.chunk_by(|left, right| left.group == right.group) {
            let all = group.iter().map(|case| (case.measure)(run)).collect::<Result<Vec<_>>>()?;
            println!("{change:36} {:12} {}", group[0].group, shown(&mean(&all)));
        }
        Ok(())
    };
    print("as it is", run)?;
    for (name, value) in constants("", &serde_json::to_value(&run.settings.tuning)?) {
        let others: [Value; 2] = match (value.as_u64(), value.as_f64()) {
            _ if !name.contains(text) => continue,
            (Some(whole), _) => [whole / 2, whole * 2].map(Value::from),
            // A factor below 1 stays so.
            (_, Some(share)) if name.ends_with("decay") => {
                [share * share, share.sqrt()].map(Value::from)
            }
            (_, number) => [0.5, 2.0].map(|factor| Value::from(factor * number.unwrap_or(0.0))),
        };
        for other in others {
            let (mut changed, assignment) = (run.clone(), format!("{name}={other}"));
            set(&mut changed.settings.tuning, &assignment)?;
            print(&assignment, &changed)?;
        }
    }
    Ok(())
}
