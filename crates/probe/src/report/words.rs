//! A rule in plain words.

use crate::rule::{Clause, Literal, Rule, Values};
use crate::space::{Factor, Scale, Space};

/// Such as `opt >= 2 & lto & (a | b), unless debug or strip`.
pub(super) fn rule(space: &Space, rule: &Rule) -> String {
    let (singles, groups): (Vec<&Clause>, Vec<&Clause>) =
        rule.clauses.iter().partition(|clause| clause.literals.len() == 1);
    let singles = Vec::from_iter(singles.iter().map(|clause| clause.literals[0]));
    let (mut needed, mut cures) = (Vec::new(), Vec::new());
    // The rule is sorted, so the literals of one option stand together.
    for same in singles.chunk_by(|a, b| a.option == b.option) {
        let factor = &space.factors[same[0].option];
        match same.iter().fold(factor.all_values(), |values, literal| values & literal.values) {
            0b01 if factor.is_switch() => cures.push(factor.name.as_str()),
            values => needed.push(condition(factor, values)),
        }
    }
    for Clause { literals, need } in groups {
        let parts =
            Vec::from_iter(literals.iter().map(|l| condition(&space.factors[l.option], l.values)));
        needed.push(match need {
            1 if rule.clauses.len() == 1 => parts.join(" | "),
            1 => format!("({})", parts.join(" | ")),
            _ => format!("at least {need} of ({})", parts.join(", ")),
        });
    }
    match (needed.join(" & "), &cures[..]) {
        (needed, []) if needed.is_empty() => "always".into(),
        (needed, []) => needed,
        (needed, [cure]) if needed.is_empty() => format!("{cure} is off"),
        (needed, _) if needed.is_empty() => format!("{} are off", cures.join(" and ")),
        (needed, _) => format!("{needed}, unless {}", cures.join(" or ")),
    }
}

/// Says that none of `rules` holds, as in `unless a or (b & c)`.
pub(super) fn unless(space: &Space, rules: &[&Rule]) -> String {
    let is_off = |l: &Literal| space.factors[l.option].is_switch() && l.values == 0b01;
    if let [only] = rules
        && only.literals().all(is_off)
    {
        let parts = only.clauses.iter().map(|clause| broken_by(space, clause));
        return Vec::from_iter(parts).join(" | ");
    }
    let part = |one: &&Rule| match one.literals().count() {
        1 => rule(space, one),
        _ => format!("({})", rule(space, one)),
    };
    format!("unless {}", Vec::from_iter(rules.iter().map(part)).join(" or "))
}

/// The switches that break a clause which wants them off. This spares a double negative.
fn broken_by(space: &Space, Clause { literals, need }: &Clause) -> String {
    let names = Vec::from_iter(literals.iter().map(|l| space.factors[l.option].name.as_str()));
    match names.len() + 1 - need {
        1 => names.join(" | "),
        all if all == names.len() => names.join(" & "),
        some => format!("at least {some} of ({})", names.join(", ")),
    }
}

/// Says that `factor` has one of `values`.
fn condition(factor: &Factor, values: Values) -> String {
    let (name, others) = (&factor.name, factor.all_values() & !values);
    let labels = |set| Vec::from_iter(factor.among(set).map(|value| value.label.as_str()));
    let (chosen, left) = (labels(values), labels(others));
    let is_run = (values & !(values << 1)).is_power_of_two();
    let is_range = factor.scale == Scale::Ordered && is_run;
    let last = 1 << (factor.size() - 1);
    match (&chosen[..], &left[..]) {
        _ if factor.is_switch() => format!("{}{name}", if values == 0b01 { "!" } else { "" }),
        ([only], _) if name.is_empty() => (*only).into(),
        ([lowest, .., highest], _) if name.is_empty() && is_range => {
            format!("({lowest} to {highest})")
        }
        (_, [only]) if name.is_empty() => format!("!{only}"),
        _ if name.is_empty() => format!("({})", chosen.join(" | ")),
        ([only], _) => format!("{name} = {only}"),
        ([.., highest], _) if is_range && values & 1 != 0 => format!("{name} <= {highest}"),
        ([lowest, ..], _) if is_range && values & last != 0 => format!("{name} >= {lowest}"),
        ([lowest, .., highest], _) if is_range => format!("{lowest} <= {name} <= {highest}"),
        (_, [only]) => format!("{name} != {only}"),
        _ => format!("{name} in ({})", chosen.join(", ")),
    }
}
