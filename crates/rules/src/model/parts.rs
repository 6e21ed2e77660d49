//! The parts of a model, and the check that they agree.

use boolcore::{Bits, KTerm};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tables::Table;
use tables::wording::quoted;

use super::condition::Condition;
use super::form::{Form, are_causes};
use super::input::Input;
use crate::error::{Error, Result};
use crate::label::Label;

/// A rule over named columns. It prints in words, and can be saved, applied and exported.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) label: Label,
    pub(crate) inputs: Vec<Input>,
    pub(crate) terms: Vec<Term>,
    pub(crate) form: Form,
    /// The probability from which a row is positive, if it was chosen.
    pub(crate) threshold: Option<f64>,
    /// Whether the classes were weighed to count alike, so that the probabilities suppose that too.
    pub(crate) is_balanced: bool,
    /// The number of columns in the training file, if it had no header.
    pub(crate) unheaded_width: Option<usize>,
    places: FxHashMap<String, usize>,
}

/// Conditions that must all hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    /// The conditions.
    pub conditions: Vec<Condition>,
    /// The training rows of each class on which it holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<usize>,
}

impl Term {
    /// The number of its literals.
    pub fn literals(&self) -> usize {
        self.conditions.iter().map(Condition::literals).sum()
    }
}

impl Model {
    /// The model with these parts, if they agree with each other.
    pub fn new(label: Label, inputs: Vec<Input>, terms: Vec<Term>, form: Form) -> Result<Self> {
        let places = inputs
            .iter()
            .enumerate()
            .map(|(place, input)| (input.name().to_owned(), place))
            .collect();
        let model = Self {
            label,
            inputs,
            terms,
            form,
            threshold: None,
            is_balanced: false,
            unheaded_width: None,
            places,
        };
        model.check().map_err(Error::DamagedModel)?;
        Ok(model)
    }

    fn check(&self) -> Result<(), String> {
        let ensure = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
        let (classes, terms) = (&self.label.classes, self.terms.len());
        ensure(self.places.len() == self.inputs.len(), "a column is listed twice")?;
        ensure(!self.places.contains_key(&self.label.column), "the label is an input too")?;
        let are_distinct =
            (0..classes.len()).all(|class| !classes[..class].contains(&classes[class]));
        ensure(
            (2..=256).contains(&classes.len()) && are_distinct,
            "it needs from 2 to 256 different classes",
        )?;
        ensure(
            self.inputs.iter().flat_map(|input| &input.profile).all(|profile| profile.is_sound()),
            "a profile has the wrong number of counts",
        )?;
        for Condition { column, test, .. } in self.terms.iter().flat_map(|term| &term.conditions) {
            let suits = self
                .places
                .get(column)
                .is_some_and(|&place| test.suits(&self.inputs[place].field.kind));
            ensure(suits, &format!("a test of {} suits none of the columns", quoted(column)))?;
        }
        let is_by_class = |length: usize| length == 0 || length == classes.len();
        ensure(
            self.terms.iter().all(|term| is_by_class(term.support.len())),
            "a term's support is not by class",
        )?;
        let outcomes = self.form.outcomes();
        for outcome in outcomes {
            let are_shares = outcome.probabilities.iter().all(|share| (0.0..=1.0).contains(share));
            let lengths = [outcome.probabilities.len(), outcome.support.len()];
            let is_like_first = lengths[0] == outcomes[0].probabilities.len();
            let suits = outcome.class < classes.len()
                && are_shares
                && is_like_first
                && lengths.into_iter().all(is_by_class);
            ensure(suits, "an outcome does not suit the classes")?;
        }
        let suits = match &self.form {
            Form::Causes(outcomes) => {
                outcomes.len() == terms + 1
                    && classes.len() == 2
                    && are_causes(outcomes.iter().map(|outcome| outcome.class))
            }
            Form::List(outcomes) => outcomes.len() == terms + 1,
            Form::Logic { outer, .. } => {
                classes.len() == 2
                    && KTerm::new(vec![Default::default(); terms], outer.clone()).is_ok()
            }
            Form::Scorecard(card) => {
                let scores = if classes.len() == 2 { 1 } else { classes.len() };
                card.points.len() == terms
                    && card
                        .points
                        .iter()
                        .map(Vec::len)
                        .chain([card.bases.len()])
                        .all(|length| length == scores)
                    && card.points.iter().flatten().all(|points| points.unsigned_abs() <= 1000)
                    && terms <= 10_000
                    && card.bases.iter().chain([&card.unit]).all(|number| number.abs() < 1e12)
                    && card.unit > 0.0
                    && card.cutoff.is_some() == (scores == 1)
            }
        };
        ensure(
            suits,
            &format!("its form is not one of {terms} terms and {} classes", classes.len()),
        )
    }

    /// The label's name and classes.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The columns that it reads.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Its terms.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// How they combine.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// The number of columns in the training file, if it had no header.
    pub fn unheaded_width(&self) -> Option<usize> {
        self.unheaded_width
    }

    /// The number of literals in all terms.
    pub fn literals(&self) -> usize {
        self.terms.iter().map(Term::literals).sum()
    }

    /// Whether it gives probabilities, as every model does but one of format version 1.
    pub fn has_probabilities(&self) -> bool {
        self.form.outcomes().iter().all(|outcome| !outcome.probabilities.is_empty())
    }

    /// The place among the inputs of the column that a condition tests.
    pub(crate) fn place_of(&self, condition: &Condition) -> usize {
        self.places[&condition.column]
    }

    /// Its conditions on one column.
    pub(crate) fn conditions_on(&self, column: &str) -> impl Iterator<Item = &Condition> {
        let all = self.terms.iter().flat_map(|term| &term.conditions);
        all.filter(move |condition| condition.column == column)
    }

    /// The same model of two classes, in which a row is positive from any such probability on.
    pub(crate) fn with_threshold(mut self, threshold: Option<f64>) -> Self {
        if let Some(threshold) = threshold {
            (self.form, self.threshold) = (self.form.with_threshold(threshold), Some(threshold));
        }
        self
    }

    /// The rows on which a condition holds, of a table that has the model's fields.
    pub(crate) fn condition_rows(&self, condition: &Condition, table: &Table) -> Bits {
        let column = table.column(&condition.column).expect("the table is aligned");
        condition.rows(column, &self.inputs[self.place_of(condition)])
    }

    /// The same for all of some conditions.
    pub(crate) fn cover<'a>(
        &self,
        conditions: impl IntoIterator<Item = &'a Condition>,
        table: &Table,
    ) -> Bits {
        let mut rows = Bits::ones(table.rows());
        conditions.into_iter().for_each(|condition| rows &= &self.condition_rows(condition, table));
        rows
    }

    fn condition_words(&self, condition: &Condition) -> String {
        condition.words(&self.inputs[self.place_of(condition)].field.kind)
    }

    pub(crate) fn terms_in_words(&self) -> Vec<String> {
        self.terms.iter().map(|term| self.term_words(term)).collect()
    }

    /// A term in words.
    pub fn term_words(&self, term: &Term) -> String {
        match &term.conditions[..] {
            [] => "always".into(),
            conditions => {
                Vec::from_iter(conditions.iter().map(|condition| self.condition_words(condition)))
                    .join(" and ")
            }
        }
    }
}
