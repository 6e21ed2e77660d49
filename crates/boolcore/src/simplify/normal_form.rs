//! Negation normal form and disjunctive normal form.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::cover::cover;
use crate::diagram::Diagram;
use crate::{Circuit, Columns, Dnf, Formula, Literal, Term};

/// A formula of up to this many variables is minimised on its truth table.
const MAX_TABULATED_VARS: usize = 16;

/// Finding the terms that others absorb is quadratic, so a longer list keeps them.
const MAX_ABSORBING_TERMS: usize = 1024;

/// An expansion may make this many times the terms that it may return.
const WORK_PER_TERM: usize = 64;

/// The largest decision diagram from which terms are read.
const MAX_NODES: usize = 1 << 20;

/// The same function with its negations moved in to the variables. An exclusive or, which has no
/// short dual, a single point and a formula with definitions keep a negation in front.
pub fn negation_normal_form(formula: &Formula) -> Formula {
    having(formula, true)
}

/// Says that `formula` has `value`.
fn having(formula: &Formula, value: bool) -> Formula {
    let parts = formula.parts().map(|part| having(part, value));
    let signed = |formula: Formula| if value { formula } else { !formula };
    match (formula, value) {
        (Formula::Not(part), _) => having(part, !value),
        (Formula::And(_), true) | (Formula::Or(_), false) => Formula::and(parts),
        (Formula::Or(_), true) | (Formula::And(_), false) => Formula::or(parts),
        (Formula::AtLeast { threshold, parts: weighted }, _) => {
            let weights = weighted.iter().map(|part| part.0);
            let total: u64 = weights.clone().map(u64::from).sum();
            let threshold = if value { *threshold } else { (total + 1).saturating_sub(*threshold) };
            Formula::at_least(threshold, weights.zip(parts))
        }
        (Formula::Xor(parts), _) => signed(Formula::xor(parts.iter().map(negation_normal_form))),
        _ => signed(formula.clone()),
    }
}

/// An equivalent DNF of at most `max_terms` terms and `max_literals` literals, if one is found.
/// Time and memory grow only with those limits, however long the true DNF is.
///
/// A DNF keeps its terms. Any other formula of a few variables gets prime terms, none of them
/// redundant, and so does one with definitions. Any other is multiplied out.
pub fn to_dnf(formula: &Formula, max_terms: usize, max_literals: usize) -> Option<Dnf> {
    let work = max_terms.min(max_literals).saturating_add(formula.literal_count() + 1);
    let work = work.saturating_mul(WORK_PER_TERM);
    let mut expansion = Expansion { max_terms, max_literals, work };
    let terms = match Dnf::from_formula(formula).or_else(|| tabulated(formula)) {
        Some(dnf) => dnf.terms.into_iter().filter(|term| !term.is_contradictory()).collect(),
        None if formula.has_definitions() => {
            let mut diagram = Diagram::default();
            let roots =
                diagram.add_circuit(&Circuit::of_formulas([formula]), work.min(MAX_NODES))?;
            diagram.to_dnf(roots[0], max_literals)?.terms
        }
        None => expansion.terms(&negation_normal_form(formula))?,
    };
    expansion.allows(&terms).then_some(Dnf { terms })
}

/// The cover of its truth table, if it has few variables.
fn tabulated(formula: &Formula) -> Option<Dnf> {
    let mut used = BTreeSet::new();
    let mut open = vec![formula];
    while let Some(part) = open.pop() {
        match part {
            Formula::Literal(literal) => used.extend([literal.var()]),
            Formula::Minterm(point) => used.extend(0..point.len()),
            _ => open.extend(part.parts()),
        }
        if used.len() > MAX_TABULATED_VARS {
            return None;
        }
    }
    let vars = Vec::from_iter(used);
    let renumbered = formula.renumbered(&vars);
    let table = renumbered.eval_columns(&Columns::all_points(vars.len()));
    let restored =
        |term: &Term| term.iter().map(|l| Literal::new(vars[l.var()], l.value())).collect();
    Some(cover(&table, &table).terms.iter().map(restored).collect())
}

/// Multiplies out a formula in negation normal form. Each method gives up at the limits.
struct Expansion {
    max_terms: usize,
    max_literals: usize,
    /// The terms that may still be made.
    work: usize,
}

impl Expansion {
    fn allows(&self, terms: &[Term]) -> bool {
        terms.len() <= self.max_terms && literals(terms) <= self.max_literals
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work.checked_sub(work).map(|left| self.work = left)
    }

    fn terms(&mut self, formula: &Formula) -> Option<Vec<Term>> {
        self.spend(1)?;
        match formula {
            Formula::Constant(value) => Some(Vec::from_iter(value.then(Term::default))),
            Formula::Literal(literal) => Some(vec![vec![*literal].into()]),
            Formula::Minterm(point) => Some(vec![Term::of_point(point)]),
            Formula::Not(part) => match &**part {
                Formula::Xor(parts) => self.parity(parts, false),
                point => self.terms(&having(&point.substitute(&Formula::var), false)),
            },
            Formula::And(parts) => parts.iter().try_fold(vec![Term::default()], |so_far, part| {
                let more = self.terms(part)?;
                self.sum_of_products(&[[&so_far, &more]])
            }),
            Formula::Or(parts) => {
                let mut sum = Sum::default();
                for part in parts {
                    self.terms(part)?.into_iter().try_for_each(|term| self.add(&mut sum, term))?;
                }
                self.finish(sum)
            }
            Formula::Xor(parts) => self.parity(parts, true),
            Formula::AtLeast { threshold, parts } => self.at_least(*threshold, parts),
            Formula::Defined(_) => None,
        }
    }

    fn parity(&mut self, parts: &[Formula], wanted_odd: bool) -> Option<Vec<Term>> {
        let (mut even, mut odd) = (vec![Term::default()], Vec::new());
        for part in parts {
            let (on, off) = (self.terms(part)?, self.terms(&having(part, false))?);
            (even, odd) = (
                self.sum_of_products(&[[&even, &off], [&odd, &on]])?,
                self.sum_of_products(&[[&even, &on], [&odd, &off]])?,
            );
        }
        Some(if wanted_odd { odd } else { even })
    }

    /// Lists the sets of parts that reach the threshold. With the heaviest first, each is minimal.
    fn at_least(&mut self, threshold: u64, parts: &[(u32, Formula)]) -> Option<Vec<Term>> {
        let expanded = |(weight, part): &(u32, _)| Some((u64::from(*weight), self.terms(part)?));
        let mut parts = parts.iter().map(expanded).collect::<Option<Vec<_>>>()?;
        parts.sort_by_key(|part| Reverse(part.0));
        let total = parts.iter().map(|part| part.0).sum::<u64>();
        let (mut sum, mut open) =
            (Sum::default(), vec![(0, threshold, total, vec![Term::default()])]);
        while let Some((next, missing, available, chosen)) = open.pop() {
            if missing == 0 {
                chosen.into_iter().try_for_each(|term| self.add(&mut sum, term))?;
            } else if missing <= available && !chosen.is_empty() {
                let (weight, terms) = &parts[next];
                let with = self.sum_of_products(&[[&chosen, terms]])?;
                open.push((next + 1, missing, available - weight, chosen));
                open.push((next + 1, missing.saturating_sub(*weight), available - weight, with));
            }
        }
        self.finish(sum)
    }

    fn sum_of_products(&mut self, products: &[[&[Term]; 2]]) -> Option<Vec<Term>> {
        let mut sum = Sum::default();
        for [left, right] in products {
            for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                self.add(&mut sum, a.iter().chain(b.iter()).collect())?;
            }
        }
        self.finish(sum)
    }

    fn add(&mut self, sum: &mut Sum, term: Term) -> Option<()> {
        self.spend(1)?;
        if !term.is_contradictory() {
            sum.literals += term.len();
            sum.terms.push(term);
        }
        let is_over = sum.terms.len() > self.max_terms || sum.literals > self.max_literals;
        (!is_over || sum.terms.len() <= MAX_ABSORBING_TERMS).then_some(())
    }

    fn finish(&self, Sum { mut terms, .. }: Sum) -> Option<Vec<Term>> {
        if terms.len() <= MAX_ABSORBING_TERMS {
            terms.sort_by_key(Term::len);
            for term in std::mem::take(&mut terms) {
                if !terms.iter().any(|shorter| term.contains_all(shorter)) {
                    terms.push(term);
                }
            }
        }
        self.allows(&terms).then_some(terms)
    }
}

#[derive(Default)]
struct Sum {
    terms: Vec<Term>,
    literals: usize,
}

fn literals(terms: &[Term]) -> usize {
    terms.iter().map(Term::len).sum()
}
