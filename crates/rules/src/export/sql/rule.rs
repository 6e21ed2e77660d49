//! A model's form and conditions as SQL expressions over the values of its inputs.

use boolcore::Outer;
use tables::{Case, Kind, NumberFormat};
use unicode_normalization::UnicodeNormalization;

use super::cells::UNREADABLE;
use super::dialect::{Dialect, distinct_in_any_case};
use super::times;
use crate::error::Result;
use crate::export::totals::{holds, weight};
use crate::layout::joined;
use crate::model::{Condition, Form, Input, Model, Outcome, Scorecard, Term, Test};

/// SQLite limits the depth of an expression to 1,000, so long chains are cut into groups.
const LONGEST_CHAIN: usize = 100;

/// The values that one subquery adds, each as its expression and its name.
pub(super) type Layer = Vec<(String, String)>;

/// The expressions for the class and the probabilities, and the layers that they use, from the top down.
pub(super) struct Results {
    pub(super) class: String,
    pub(super) probabilities: Vec<String>,
    pub(super) layers: Vec<Layer>,
}

pub(super) struct Rule<'a> {
    model: &'a Model,
    dialect: Dialect,
    /// The name of each input's value.
    pub(super) values: Vec<String>,
}

impl<'a> Rule<'a> {
    pub(super) fn new(model: &'a Model, dialect: Dialect) -> Result<Self> {
        let names = distinct_in_any_case(model.inputs.iter().map(Input::name));
        let values = names.iter().map(|name| dialect.identifier(&format!("[{name}]")));
        Ok(Self { model, dialect, values: values.collect::<Result<_>>()? })
    }

    pub(super) fn results(&self, with_probabilities: bool) -> Result<Results> {
        match &self.model.form {
            Form::Causes(outcomes) | Form::List(outcomes) if with_probabilities => {
                self.of_list(outcomes)
            }
            Form::Causes(outcomes) | Form::List(outcomes) => {
                let class = self.first_rule(|place| self.class(outcomes[place].class));
                Ok(Results { class, probabilities: Vec::new(), layers: Vec::new() })
            }
            Form::Logic { outer, outcomes } => self.of_logic(outer, outcomes),
            Form::Scorecard(card @ Scorecard { cutoff: Some(cutoff), .. }) => {
                self.of_points(card, *cutoff)
            }
            Form::Scorecard(card) => self.of_points_by_class(card),
        }
    }

    /// A CASE that gives the value for the place of the first term that holds.
    fn first_rule(&self, value: impl Fn(usize) -> String) -> String {
        let terms = &self.model.terms;
        let branch = |(place, term)| format!("WHEN {} THEN {}", self.term(term), value(place));
        let branches =
            joined(self.guard().into_iter().chain(terms.iter().enumerate().map(branch)), "\n    ");
        let otherwise = value(terms.len());
        if branches.is_empty() {
            otherwise
        } else {
            format!("CASE\n    {branches}\n    ELSE {otherwise} END")
        }
    }

    /// The results of a form with outcomes, where `pick` chooses among one value for each.
    fn of_outcomes(
        &self,
        outcomes: &[Outcome],
        layer: Layer,
        pick: impl Fn(Vec<String>) -> String,
    ) -> Results {
        let probability = |class: usize| {
            pick(
                outcomes
                    .iter()
                    .map(|outcome| NumberFormat::plain(outcome.probabilities[class]))
                    .collect(),
            )
        };
        Results {
            class: pick(outcomes.iter().map(|outcome| self.class(outcome.class)).collect()),
            probabilities: (0..outcomes[0].probabilities.len()).map(probability).collect(),
            layers: vec![layer],
        }
    }

    fn of_list(&self, outcomes: &[Outcome]) -> Result<Results> {
        let rule = self.name("rule")?;
        let layer = vec![(self.first_rule(|place| (place + 1).to_string()), rule.clone())];
        Ok(self.of_outcomes(outcomes, layer, |values| {
            let branches =
                values.iter().zip(1..).map(|(value, number)| format!("WHEN {number} THEN {value}"));
            format!("CASE {rule} {} END", joined(branches, " "))
        }))
    }

    fn of_logic(&self, outer: &Outer, outcomes: &[Outcome; 2]) -> Result<Results> {
        let points = self.name("points")?;
        let test =
            holds(outer, &points, "=", |digits| format!("substr('{digits}', 1 + {points}, 1)"));
        let layer = vec![(self.total(|term| weight(outer, term)), points.clone())];
        Ok(self.of_outcomes(outcomes, layer, |values| {
            let (otherwise, value) = (&values[0], &values[1]);
            format!("CASE WHEN {test} THEN {value} WHEN {points} IS NOT NULL THEN {otherwise} END")
        }))
    }

    fn of_points(&self, card: &Scorecard, cutoff: i32) -> Result<Results> {
        let (points, base, [no, yes]) =
            (self.name("points")?, card.bases[0], [0, 1].map(|class| self.class(class)));
        let score = format!("({points} {} {})", if base < 0.0 { '-' } else { '+' }, base.abs());
        let probability =
            |sign: f64| format!("1 / (1 + exp({} * {score}))", self.float(sign * card.unit));
        Ok(Results {
            class: format!(
                "CASE WHEN {points} >= {cutoff} THEN {yes} WHEN {points} < {cutoff} THEN {no} END"
            ),
            probabilities: [1.0, -1.0].map(probability).into(),
            layers: vec![vec![(self.total(|term| card.points[term][0].into()), points)]],
        })
    }

    fn of_points_by_class(&self, card: &Scorecard) -> Result<Results> {
        let terms = (1..=card.points.len())
            .map(|number| self.name(&format!("t{number}")))
            .collect::<Result<Vec<_>>>()?;
        let classes = distinct_in_any_case(self.model.label.classes.iter().map(String::as_str));
        let scores = classes
            .iter()
            .map(|class| self.name(&format!("for {class}")))
            .collect::<Result<Vec<_>>>()?;
        let holding = |(term, name): (&Term, &String)| {
            (format!("CASE WHEN {} THEN 1 ELSE 0 END", self.term(term)), name.clone())
        };
        let score = |class: usize| {
            let parts = card.points.iter().zip(&terms).filter(|(points, _)| points[class] != 0);
            let parts = parts.map(|(points, term)| format!("{} * {term}", points[class]));
            (self.sum(&format!("{:?}", card.bases[class]), parts, " + "), scores[class].clone())
        };
        let greatest = if self.dialect == Dialect::Sqlite { "max" } else { "greatest" };
        let winners = scores
            .iter()
            .enumerate()
            .map(|(class, score)| format!("WHEN {score} THEN {}", self.class(class)));
        let probability = |score: &String| {
            let odds = scores
                .iter()
                .map(|other| format!("exp({} * ({other} - {score}))", self.float(card.unit)));
            format!("1 / ({})", joined(odds, " + "))
        };
        Ok(Results {
            class: format!(
                "CASE {greatest}({})\n    {} END",
                scores.join(", "),
                joined(winners, "\n    ")
            ),
            probabilities: scores.iter().map(probability).collect(),
            layers: vec![
                (0..scores.len()).map(score).collect(),
                self.model.terms.iter().zip(&terms).map(holding).collect(),
            ],
        })
    }

    fn name(&self, name: &str) -> Result<String> {
        self.dialect.identifier(&format!("<{name}>"))
    }

    fn class(&self, class: usize) -> String {
        self.dialect.string(&self.model.label.classes[class])
    }

    /// A number that the database computes with as a float, and not as a decimal of few digits.
    fn float(&self, number: f64) -> String {
        if self.dialect.is_strict() { format!("({number})::float8") } else { format!("{number:e}") }
    }

    /// The branch of a CASE that gives NULL for a row with an unreadable cell.
    fn guard(&self) -> Option<String> {
        let checked =
            self.model.inputs.iter().zip(&self.values).filter(|(input, _)| input.case().is_none());
        let values = joined(checked.map(|(_, value)| value.clone()), ", ");
        (!self.dialect.is_strict() && !values.is_empty())
            .then(|| format!("WHEN {UNREADABLE} IN ({values}) THEN NULL"))
    }

    /// `start` plus these parts, or NULL for a row with an unreadable cell.
    fn sum(&self, start: &str, parts: impl Iterator<Item = String>, separator: &str) -> String {
        let first = match self.guard() {
            Some(guard) => Some(format!("CASE {guard} ELSE {start} END")),
            None => (start != "0" || self.model.terms.is_empty()).then(|| start.into()),
        };
        chain(first.into_iter().chain(parts), separator)
    }

    fn total(&self, points: impl Fn(usize) -> i64) -> String {
        let part = |(place, term)| {
            format!("CASE WHEN {} THEN {} ELSE 0 END", self.term(term), points(place))
        };
        self.sum("0", self.model.terms.iter().enumerate().map(part), "\n    + ")
    }

    fn term(&self, term: &Term) -> String {
        match &term.conditions[..] {
            [] => "1 = 1".into(),
            conditions => {
                chain(conditions.iter().map(|condition| self.condition(condition)), " AND ")
            }
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let place = self.model.place_of(condition);
        let (input, value) = (&self.model.inputs[place], &self.values[place]);
        let number = |&number: &f64| match input.field.kind {
            Kind::Time(format) => times::literal(self.dialect, number, format),
            _ => NumberFormat::plain(number),
        };
        let set = |[single, several]: [&str; 2], members: Vec<String>| match &members[..] {
            [only] => format!("{value} {single} {only}"),
            _ => format!("{value} {several} ({})", members.join(", ")),
        };
        let test = match &condition.test {
            Test::Flag(truth) => format!("{value} = {}", u8::from(*truth)),
            Test::Above(floor) => format!("{value} > {}", number(floor)),
            Test::AtMost(most) => format!("{value} <= {}", number(most)),
            Test::Between(floor, most) => {
                format!("{value} > {} AND {value} <= {}", number(floor), number(most))
            }
            Test::Equals(numbers) => set(["=", "IN"], numbers.iter().map(number).collect()),
            Test::Differs(numbers) => set(["<>", "NOT IN"], numbers.iter().map(number).collect()),
            Test::In(levels) => set(["=", "IN"], self.spellings(input, levels)),
            Test::NotIn(levels) => set(["<>", "NOT IN"], self.spellings(input, levels)),
            Test::Known => format!("{value} IS NOT NULL"),
            Test::Missing => format!("{value} IS NULL"),
        };
        if condition.or_missing { format!("({test} OR {value} IS NULL)") } else { test }
    }

    /// The strings for some categories, in both of the ways that Unicode has of writing an accent.
    fn spellings(&self, input: &Input, levels: &[String]) -> Vec<String> {
        let both = |key: String| {
            let mut decomposed = String::from_iter(key.nfd());
            if input.case() == Some(Case::Ignored) {
                decomposed.make_ascii_lowercase();
            }
            Some(decomposed).filter(|other| *other != key).into_iter().chain([key])
        };
        input
            .spellings(levels)
            .into_iter()
            .flat_map(both)
            .map(|text| self.dialect.string(&text))
            .collect()
    }
}

fn chain(parts: impl Iterator<Item = String>, operator: &str) -> String {
    let mut parts = Vec::from_iter(parts);
    while parts.len() > LONGEST_CHAIN {
        parts = parts
            .chunks(LONGEST_CHAIN)
            .map(|group| format!("({})", group.join(operator)))
            .collect();
    }
    parts.join(operator)
}
