//! A rule over bins, as a learner gives it, and its description length.

use std::f64::consts::LN_2;

use boolcore::{Bits, Outer};
use kterm_learner::binned::{Conjunction, Examples, Limits, Scale, commonest};
use kterm_learner::list::{DecisionList, class_nats, label_nats};
use kterm_learner::scorecard::Scorecard;

use crate::model::{are_causes, false_and_true, first_to_hold};

/// What the search for a form returns.
#[derive(Clone)]
pub(super) enum Learned {
    Crisp(Crisp),
    Scorecard(Scorecard),
}

/// A logical rule, which gives a class and no score.
#[derive(Clone, Debug)]
pub(super) struct Crisp {
    pub(super) terms: Vec<Conjunction>,
    pub(super) shape: Shape,
}

/// How the terms of a logical rule give a class.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    /// Each term's class, and last the class where none holds.
    List(Vec<usize>),
    /// Class 1 where this holds.
    Logic(Outer),
}

impl Shape {
    /// For each class, the rows that get it, where the terms hold on these rows.
    pub(super) fn class_rows(&self, covers: &[Bits], rows: usize, classes: usize) -> Vec<Bits> {
        match self {
            Self::List(given) => {
                let mut class_rows = vec![Bits::zeros(rows); classes];
                for (decided, &class) in
                    first_to_hold(covers.iter().cloned(), rows).iter().zip(given)
                {
                    class_rows[class] |= decided;
                }
                class_rows
            }
            Self::Logic(outer) => false_and_true(outer, covers.to_vec(), rows).into(),
        }
    }
}

/// The rows whose class, by `labels`, is not the one that they are given.
pub(super) fn mistakes<'a>(given: Vec<Bits>, labels: impl Iterator<Item = &'a Bits>) -> Bits {
    let mut wrong = Bits::ones(given[0].len());
    for (mut right, labelled) in given.into_iter().zip(labels) {
        right &= labelled;
        wrong ^= &right;
    }
    wrong
}

impl Crisp {
    pub(super) fn constant(examples: &Examples) -> Self {
        Self { terms: Vec::new(), shape: Shape::List(vec![commonest(&examples.totals())]) }
    }

    pub(super) fn of_list(list: DecisionList) -> Self {
        let classes = list.rules.iter().map(|rule| rule.class).chain([list.default]).collect();
        Self {
            terms: list.rules.into_iter().map(|rule| rule.term).collect(),
            shape: Shape::List(classes),
        }
    }

    /// The same rule as a list, if it says "any of" or "none of".
    pub(super) fn listed(self) -> Self {
        let class = match self.shape {
            Shape::Logic(Outer::AnyOf) => 1,
            Shape::Logic(Outer::NoneOf) => 0,
            _ => return self,
        };
        Self {
            shape: Shape::List(self.terms.iter().map(|_| class).chain([1 - class]).collect()),
            ..self
        }
    }

    pub(super) fn is_causes(&self) -> bool {
        matches!(&self.shape, Shape::List(classes) if are_causes(classes.iter().copied()))
    }

    pub(super) fn size(&self, examples: &Examples) -> usize {
        size(&self.terms, examples)
    }

    /// The number of its literals that cut a measurement.
    pub(super) fn thresholds(&self, examples: &Examples) -> usize {
        let conditions = self.terms.iter().flat_map(Conjunction::conditions);
        let sizes =
            conditions.map(|condition| (&examples.features()[condition.feature], condition.bins));
        sizes
            .filter(|(feature, _)| feature.scale == Scale::Continuous)
            .map(|(feature, bins)| feature.size(bins))
            .sum()
    }

    pub(super) fn is_within(&self, limits: Limits, examples: &Examples) -> bool {
        limits.allow(self.terms.len(), self.size(examples))
    }

    /// Whether no value can move the class against a monotone constraint.
    pub(super) fn keeps_directions(&self, examples: &Examples) -> bool {
        let may_favour = |term: usize, class_1: bool| {
            let mut conditions = self.terms[term].conditions().iter();
            conditions.all(|condition| {
                examples.features()[condition.feature].may_favour(condition.bins, class_1)
            })
        };
        let is_free = |term: usize| may_favour(term, true) && may_favour(term, false);
        let outer = match &self.shape {
            Shape::List(classes) => {
                return (0..self.terms.len()).all(|term| may_favour(term, classes[term] == 1));
            }
            Shape::Logic(outer) => outer,
        };
        let rises = |values: &Bits, step: usize, is_start: &dyn Fn(usize) -> bool, up: bool| {
            (0..values.len() - step)
                .filter(|&at| is_start(at))
                .all(|at| values.get(at) == values.get(at + step) || values.get(at + step) == up)
        };
        let moves_only = |term: usize, up: bool| match outer {
            Outer::AnyOf => up,
            Outer::NoneOf => !up,
            Outer::Count(values) => rises(values, 1, &|_| true, up),
            Outer::Table(values) => rises(values, 1 << term, &|cell| cell >> term & 1 == 0, up),
            _ => false,
        };
        (0..self.terms.len()).all(|term| {
            is_free(term)
                || [true, false].into_iter().any(|up| moves_only(term, up) && may_favour(term, up))
        })
    }

    /// How it does on the examples.
    pub(super) fn judged(self, examples: &Examples) -> Judged {
        let covers = Vec::from_iter(self.terms.iter().map(|term| examples.cover(term)));
        let given = self.shape.class_rows(&covers, examples.rows(), examples.classes());
        let masses = Vec::from_iter(given.iter().map(|rows| examples.masses(rows)));
        let mistakes =
            mistakes(given, (0..examples.classes()).map(|class| examples.class_rows(class)));
        let errors = examples.masses(&mistakes).iter().sum();
        Judged { rule: self, label_nats: label_nats(&masses), mistakes, errors }
    }
}

/// A logical rule, with how it does on the examples.
#[derive(Clone)]
pub(super) struct Judged {
    pub(super) rule: Crisp,
    /// The nats that write down the labels, given its classes.
    pub(super) label_nats: f64,
    pub(super) mistakes: Bits,
    /// The mass of those rows.
    pub(super) errors: f64,
}

impl Judged {
    /// The description length of the rule and the labels.
    pub(super) fn nats(&self, examples: &Examples) -> f64 {
        let Crisp { terms, shape } = &self.rule;
        let of_shape = match shape {
            Shape::List(classes) => class_nats(classes[..terms.len()].iter().copied(), examples),
            Shape::Logic(Outer::Table(values) | Outer::Count(values)) => values.len() as f64 * LN_2,
            Shape::Logic(_) => LN_2,
        };
        self.label_nats + of_shape + terms.iter().map(|term| examples.term_nats(term)).sum::<f64>()
    }
}

/// The literals of these terms.
pub(super) fn size(terms: &[Conjunction], examples: &Examples) -> usize {
    terms.iter().map(|term| examples.size(term)).sum()
}
