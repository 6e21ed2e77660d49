//! What each constant of `fit` gains.

use anyhow::{Context, Result, ensure};
use rules::Tuning;
use serde_json::Value;

use crate::case::{Case, Figures, Run, mean, shown};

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
        None if value.is_array() => Vec::new(),
        None => vec![(prefix[1..].to_owned(), value.clone())],
    }
}

/// A constant's value halved and doubled.
fn halved_and_doubled(name: &str, value: &Value) -> [Value; 2] {
    match (value.as_u64(), value.as_f64().unwrap_or(0.0)) {
        (Some(whole), _) => [whole / 2, whole * 2].map(Value::from),
        // A factor below 1 stays so.
        (_, share) if name.ends_with("decay") => [share * share, share.sqrt()].map(Value::from),
        (_, number) => [number / 2.0, number * 2.0].map(Value::from),
    }
}

/// The changes that a word asks for: its own assignments, or two for each constant that it matches.
fn changes(word: &str, tuning: &Tuning) -> Result<Vec<String>> {
    if word.contains('=') {
        return Ok(vec![word.to_owned()]);
    }
    let mut named = constants("", &serde_json::to_value(tuning)?);
    named.retain(|constant| constant.0.contains(word));
    ensure!(!named.is_empty(), "no constant has {word} in its name");
    let both = |(name, value): &(String, Value)| {
        halved_and_doubled(name, value).map(|other| format!("{name}={other}"))
    };
    Ok(named.iter().flat_map(both).collect())
}

/// The case whose error a change raises most, if it does.
fn worst_case(cases: &[Case], before: &[Figures], after: &[Figures]) -> Option<String> {
    let rise =
        |place: usize| Some((after[place].get("error")? - before[place].get("error")?, place));
    let (rise, place) =
        (0..cases.len()).filter_map(rise).max_by(|left, right| left.0.total_cmp(&right.0))?;
    (rise > 0.0).then(|| format!("{} {rise:+.3}", cases[place].name()))
}

/// Prints each group's mean figures under each change.
pub(crate) fn ablate(cases: &[Case], run: &Run, words: &[String]) -> Result<()> {
    let (mut names, mut variants) = (vec!["as it is".to_owned()], vec![run.settings.clone()]);
    for word in words {
        for change in changes(word, &run.settings.tuning)? {
            let mut settings = run.settings.clone();
            change.split(',').try_for_each(|assignment| set(&mut settings.tuning, assignment))?;
            names.push(change);
            variants.push(settings);
        }
    }
    for group in cases.chunk_by(|left, right| left.group == right.group) {
        let by_case =
            group.iter().map(|case| case.measure(run, &variants)).collect::<Result<Vec<_>>>()?;
        let under =
            |variant: usize| Vec::from_iter(by_case.iter().map(|figures| figures[variant].clone()));
        for (variant, name) in names.iter().enumerate() {
            let worst = worst_case(group, &under(0), &under(variant)).unwrap_or_default();
            println!("{name:36} {:14} {} {worst}", group[0].group, shown(&mean(&under(variant))));
        }
    }
    Ok(())
}
