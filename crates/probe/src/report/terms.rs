//! A formula as a function of conjunctions.

use boolcore::Formula;

/// Adds the conjunctions of literals in `formula` to `terms`, and returns it as a function of them.
pub(super) fn split(formula: &Formula, terms: &mut Vec<Formula>) -> Formula {
    let is_literal = |part: &&Formula| matches!(part, Formula::Literal(_));
    let mut number = |term: Formula| {
        let known = terms.iter().position(|other| *other == term);
        terms.extend(known.is_none().then_some(term));
        Formula::var(known.unwrap_or(terms.len() - 1))
    };
    match formula {
        Formula::Constant(_) => formula.clone(),
        Formula::And(parts) => {
            let (literals, others): (Vec<_>, Vec<_>) = parts.iter().partition(is_literal);
            let term =
                (!literals.is_empty()).then(|| number(Formula::and(literals.into_iter().cloned())));
            Formula::and(term.into_iter().chain(others.into_iter().map(|part| split(part, terms))))
        }
        Formula::Or(parts) => Formula::or(parts.iter().map(|part| split(part, terms))),
        Formula::AtLeast { threshold, parts } => Formula::at_least(
            *threshold,
            parts.iter().map(|(weight, part)| (*weight, split(part, terms))),
        ),
        _ => number(formula.clone()),
    }
}
