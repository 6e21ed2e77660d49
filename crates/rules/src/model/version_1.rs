//! The migration of format version 1, which has two classes and no probabilities. Its negated
//! conditions hold on a missing value, so they become conditions that say "or missing".

use std::collections::BTreeMap;

use boolcore::{Literal, Outer};
use serde::Deserialize;
use tables::{Case, Decimal, Field, Kind, MissingWords, NumberFormat};

use super::condition::{Condition, Test};
use super::form::{Form, Outcome};
use super::formula::distinct;
use super::input::Input;
use super::parts::{Model, Term};
use crate::error::{Error, Result};
use crate::label::Label;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    label: StoredLabel,
    terms_in_words: Option<Vec<String>>,
    outer: Outer,
    terms: Vec<boolcore::Term>,
    conditions: Vec<StoredCondition>,
    columns: Vec<StoredColumn>,
    #[serde(default)]
    missing: Vec<String>,
    columns_without_header: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLabel {
    column: String,
    positive: String,
    negative: String,
    #[serde(default)]
    against_rest: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCondition {
    column: String,
    test: StoredTest,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTest {
    Flag,
    Is(String),
    Equals(f64),
    AtMost(f64),
    Above(f64),
    Missing,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredColumn {
    name: String,
    kind: StoredKind,
    #[serde(default)]
    seen: Vec<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum StoredKind {
    Flag,
    Number,
    Category,
    CaseSensitiveCategory,
}

pub(super) fn migrated(json: &str) -> Result<Model> {
    let stored: Stored =
        serde_json::from_str(json).map_err(|error| Error::DamagedModel(error.to_string()))?;
    let condition = |literal: Literal| match stored.conditions.get(literal.var()) {
        Some(condition) => Ok(condition.migrated(literal.value())),
        None => Err(Error::DamagedModel(format!("there is no condition {}", literal.var() + 1))),
    };
    let term = |term: &boolcore::Term| {
        Ok(Term {
            conditions: term.iter().map(condition).collect::<Result<_>>()?,
            support: Vec::new(),
        })
    };
    let terms = stored.terms.iter().map(term).collect::<Result<Vec<_>>>()?;
    let missing = MissingWords { also: stored.missing.clone(), except: Vec::new() };
    let inputs = stored.columns.iter().map(|column| column.migrated(&missing, &terms)).collect();
    let StoredLabel { column, positive, negative, against_rest } = &stored.label;
    let label = Label {
        column: column.clone(),
        classes: vec![negative.clone(), positive.clone()],
        rest: against_rest.then(Vec::new),
        missing,
    };
    let mut model = Model::new(
        label,
        inputs,
        terms,
        Form::Logic { outer: stored.outer.clone(), outcomes: [0, 1].map(Outcome::of_class) },
    )?;
    model.unheaded_width = stored.columns_without_header;
    if stored.terms_in_words.as_ref().is_some_and(|words| *words != stored.words()) {
        return Err(Error::words_differ());
    }
    Ok(model)
}

impl Stored {
    /// The terms in the words of that version.
    fn words(&self) -> Vec<String> {
        let names = distinct(self.conditions.iter().map(StoredCondition::name), '#');
        let word = |literal: Literal| {
            format!("{}{}", if literal.value() { "" } else { "NOT " }, names[literal.var()])
        };
        self.terms.iter().map(|term| Vec::from_iter(term.iter().map(word)).join(" AND ")).collect()
    }
}

impl StoredCondition {
    fn migrated(&self, holds: bool) -> Condition {
        let [plain, negated] = match &self.test {
            StoredTest::Flag => [true, false].map(Test::Flag),
            StoredTest::Is(level) => {
                [Test::In(vec![level.clone()]), Test::NotIn(vec![level.clone()])]
            }
            &StoredTest::Equals(number) => {
                [Test::Equals(vec![number]), Test::Differs(vec![number])]
            }
            &StoredTest::AtMost(cut) => [Test::AtMost(cut), Test::Above(cut)],
            &StoredTest::Above(cut) => [Test::Above(cut), Test::AtMost(cut)],
            StoredTest::Missing => [Test::Missing, Test::Known],
        };
        let or_missing = !holds && negated != Test::Known;
        Condition {
            column: self.column.clone(),
            test: if holds { plain } else { negated },
            or_missing,
        }
    }

    fn name(&self) -> String {
        let shown = |x: f64| {
            if x == 0.0 || (1e-6..1e15).contains(&x.abs()) {
                format!("{x}")
            } else {
                format!("{x:e}")
            }
        };
        self.column.clone()
            + &match &self.test {
                StoredTest::Flag => String::new(),
                StoredTest::Is(level) => format!("={level}"),
                &StoredTest::Equals(number) => format!("={}", shown(number)),
                &StoredTest::AtMost(cut) => format!("<={}", shown(cut)),
                &StoredTest::Above(cut) => format!(">{}", shown(cut)),
                StoredTest::Missing => " is missing".into(),
            }
    }
}

impl StoredColumn {
    fn migrated(&self, missing: &MissingWords, terms: &[Term]) -> Input {
        let kind = match self.kind {
            StoredKind::Flag => Kind::Flag,
            StoredKind::Number => Kind::Number(NumberFormat {
                decimal: Some(Decimal::Point),
                ..NumberFormat::default()
            }),
            StoredKind::Category => Kind::Category(Case::Ignored),
            StoredKind::CaseSensitiveCategory => Kind::Category(Case::Matters),
        };
        // That version read 1 and 0 as true and false, and knew no other spellings.
        let digit = |level: &String| {
            ["false", "true"].iter().position(|word| level.eq_ignore_ascii_case(word))
        };
        let mut aliases = BTreeMap::new();
        if self.kind == StoredKind::Category
            && !self.seen.is_empty()
            && self.seen.iter().all(|level| digit(level).is_some())
        {
            let conditions = terms
                .iter()
                .flat_map(|term| &term.conditions)
                .filter(|condition| condition.column == self.name);
            let tested = conditions.flat_map(|condition| condition.test.levels());
            aliases.extend(tested.filter_map(|level| {
                digit(level)
                    .map(|digit| (level.clone(), vec![format!("{digit}"), format!("{digit}.0")]))
            }));
        }
        Input {
            field: Field { name: self.name.clone(), kind, missing: missing.clone() },
            seen: self.seen.clone(),
            aliases,
            profile: None,
        }
    }
}
