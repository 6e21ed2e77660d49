//! From a rule over bins to a model over columns, with its probabilities and its support.

use std::collections::BTreeMap;

use boolcore::Bits;

use super::plain_card::plain;
use super::rule::{Crisp, Learned, Shape};
use crate::bins::Binned;
use crate::data::{Dataset, Evidence};
use crate::model::{ByRow, Form, Input, Model, Outcome, Scorecard, Term};

/// A class's base is a multiple of this many points, which every database adds exactly.
const BASE_STEP: f64 = 0.25;

/// The model of a rule, as yet without the probabilities of a logical one.
pub(super) fn model(
    learned: &Learned,
    binned: &Binned,
    data: &Dataset,
    keeps_order: bool,
) -> Model {
    let examples = &binned.examples;
    let (terms, form) = match learned {
        Learned::Crisp(rule @ Crisp { terms, shape }) => match shape {
            Shape::List(classes) => {
                let outcomes = classes.iter().map(|&class| Outcome::of_class(class)).collect();
                let are_causes = rule.is_causes() && examples.classes() == 2 && !keeps_order;
                (
                    terms.clone(),
                    if are_causes { Form::Causes(outcomes) } else { Form::List(outcomes) },
                )
            }
            Shape::Logic(outer) => (
                terms.clone(),
                Form::Logic { outer: outer.clone(), outcomes: [0, 1].map(Outcome::of_class) },
            ),
        },
        Learned::Scorecard(card) => {
            let kterm_learner::scorecard::Scorecard { terms, points, offsets, unit } =
                plain(card.clone(), examples);
            let mut bases = Vec::from_iter(offsets.iter().map(|offset| offset / unit));
            if bases.len() > 1 {
                let least = bases.iter().copied().fold(f64::MAX, f64::min);
                bases
                    .iter_mut()
                    .for_each(|base| *base = ((*base - least) / BASE_STEP).round() * BASE_STEP);
            }
            let mut card = Scorecard { points, bases, unit, cutoff: None, support: Vec::new() };
            card.cutoff = (card.bases.len() == 1).then(|| card.cutoff_at(0.5f64.next_up()));
            (terms, Form::Scorecard(card))
        }
    };
    let terms = Vec::from_iter(
        terms.iter().map(|term| Term { conditions: binned.conditions(term), support: Vec::new() }),
    );
    let mut tested = BTreeMap::<usize, Vec<&String>>::new();
    for condition in terms.iter().flat_map(|term| &term.conditions) {
        tested
            .entry(data.inputs.find(&condition.column).expect("it is a column of the data"))
            .or_default()
            .extend(condition.test.levels());
    }
    let inputs = tested
        .into_iter()
        .map(|(place, levels)| Input::new(&data.inputs.columns()[place], levels))
        .collect();
    Model::new(data.label.clone(), inputs, terms, form).expect("a learner's parts agree")
}

/// Puts the causes that hold on most rows first.
pub(super) fn sort_causes(model: &mut Model, data: &Dataset, rows: &Bits) {
    if matches!(model.form, Form::Causes(_)) {
        let mut terms = std::mem::take(&mut model.terms);
        let count = |term: &Term| {
            boolcore::kernels::count_and(
                model.cover(&term.conditions, &data.inputs).words(),
                rows.words(),
            )
        };
        terms.sort_by_cached_key(|term| std::cmp::Reverse(count(term)));
        model.terms = terms;
    }
}

/// Gives each outcome of a logical rule the shares of the classes among its rows. If `is_pooled` is
/// set, the outcomes of one class are alike, which keeps a monotone rule's probabilities monotone.
pub(super) fn calibrate(
    model: &mut Model,
    data: &Dataset,
    evidence: &Evidence,
    is_pooled: bool,
    shrinkage: f64,
) {
    let classes = data.label.classes.len();
    let class_rows = data.class_rows();
    let masses_of = |rows: Bits| {
        Vec::from_iter(
            class_rows.iter().enumerate().map(|(class, own)| evidence.mass(class, [&rows, own])),
        )
    };
    let masses = Vec::from_iter(model.outcome_rows(&data.inputs).into_iter().map(masses_of));
    let shares = |masses: Vec<f64>| {
        Vec::from_iter(masses.iter().map(|mass| mass / masses.iter().sum::<f64>()))
    };
    // Half a row of each class is the estimate of Krichevsky and Trofimov.
    let mut pools = vec![vec![1.0 / classes as f64; classes]; classes];
    for (outcome, masses) in model.form.outcomes().iter().zip(&masses) {
        pools[outcome.class].iter_mut().zip(masses).for_each(|(pool, mass)| *pool += mass);
    }
    for (outcome, masses) in model.form.outcomes_mut().iter_mut().zip(masses) {
        let pool = shares(pools[outcome.class].clone());
        let shrunk =
            masses.iter().zip(&pool).map(|(mass, share)| mass + shrinkage * share).collect();
        outcome.probabilities = if is_pooled { pool } else { shares(shrunk) };
    }
}

/// Records the rows of each class that each term, outcome and total has.
pub(super) fn count_support(model: &mut Model, data: &Dataset) {
    let supports = data.supports(model.covers(&data.inputs));
    model.terms.iter_mut().zip(supports).for_each(|(term, support)| term.support = support);
    let supports = data.supports(model.outcome_rows(&data.inputs));
    let outcomes = model.form.outcomes_mut().iter_mut();
    outcomes.zip(supports).for_each(|(outcome, support)| outcome.support = support);
    let Form::Scorecard(card @ Scorecard { cutoff: Some(_), .. }) = &model.form else { return };
    let ByRow { distinct: mut support, places } =
        model.by_total(card, &data.inputs, |total| (total, [0; 2]));
    for (&place, &label) in places.iter().zip(&data.labels) {
        support[place as usize].1[usize::from(label)] += 1;
    }
    support.sort_unstable();
    model.form = Form::Scorecard(Scorecard { support, ..card.clone() });
}
