//! A rule in words.

use boolcore::{Bits, KTerm, Literal, Names, Outer, Term};
use tables::{Column, Condition, Table, Test, Values};

/// The user's text, with nothing in it that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    let shown =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// When a rule with some terms holds, as the end of a sentence that its terms follow.
pub(super) fn outer(rule: &KTerm) -> String {
    match (rule.outer(), rule.k()) {
        (Outer::AnyOf | Outer::Odd, 1) => "if this holds".into(),
        (Outer::NoneOf | Outer::Even, 1) => "unless this holds".into(),
        (Outer::AnyOf, _) => "if any of these holds".into(),
        (Outer::NoneOf, _) => "if none of these holds".into(),
        (Outer::Odd, _) => "if an odd number of these hold".into(),
        (Outer::Even, _) => "if an even number of these hold".into(),
        (Outer::Count(values), _) => format!("if {} of these hold", counts(values)),
        (Outer::Scorecard { threshold, .. }, _) => {
            format!("if the points add up to {threshold} or more")
        }
        (Outer::Table(_), k) => {
            format!("if {}", rule.outer_formula().display(&Names::numbered('t', k)))
        }
    }
}

/// The numbers at which `values` is 1.
fn counts(values: &Bits) -> String {
    let counts = Vec::from_iter(values.iter_ones());
    match counts[..] {
        [first, ..] if first + counts.len() == values.len() => format!("at least {first}"),
        [0, .., last] if last + 1 == counts.len() => format!("at most {last}"),
        _ => {
            format!("exactly {}", Vec::from_iter(counts.iter().map(usize::to_string)).join(" or "))
        }
    }
}

pub(super) fn term(term: &Term, conditions: &[Condition], table: &Table) -> String {
    let words = term.iter().map(|own| printable(&literal(own, &conditions[own.var()], table)));
    Vec::from_iter(words).join(" and ")
}

fn literal(literal: Literal, condition: &Condition, table: &Table) -> String {
    let name = &condition.column;
    let has_gaps = |column: &Column| match column.values() {
        Values::Numbers(numbers) => numbers.iter().any(f64::is_nan),
        _ => false,
    };
    // A comparison fails on a gap, so its negation holds there.
    let or_missing = |text: String| match table.column(name).is_some_and(has_gaps) {
        true => format!("({text} or missing)"),
        false => text,
    };
    match (&condition.test, literal.value()) {
        (Test::Flag, true) => name.clone(),
        (Test::Flag, false) => or_missing(format!("not {name}")),
        (Test::Is(level), true) => format!("{name} = {level}"),
        (Test::Is(level), false) => format!("{name} != {level}"),
        (Test::Equals(number), true) => format!("{name} = {}", short(*number)),
        (Test::Equals(number), false) => or_missing(format!("{name} != {}", short(*number))),
        (Test::AtMost(cut), true) => format!("{name} <= {}", short(*cut)),
        (Test::AtMost(cut), false) => or_missing(format!("{name} > {}", short(*cut))),
        (Test::Above(cut), true) => format!("{name} > {}", short(*cut)),
        (Test::Above(cut), false) => or_missing(format!("{name} <= {}", short(*cut))),
        (Test::Missing, true) => format!("{name} is missing"),
        (Test::Missing, false) => format!("{name} is known"),
    }
}

/// A number exactly, with an exponent where it would otherwise be mostly zeros.
fn short(number: f64) -> String {
    let debug = format!("{number:?}");
    debug.strip_suffix(".0").unwrap_or(&debug).to_owned()
}
