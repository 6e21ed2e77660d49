//! A fitted rule, with all that is needed to apply it to another file.

mod apply;
mod file;

use std::collections::BTreeSet;

use boolcore::{Bits, Columns, KTerm, Literal, Names, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::table::Case;
use crate::{Condition, Dataset, Label, Table, Test, Values};

/// A model lists a column's categories, to point out new ones, unless there are more than this.
const MOST_LISTED_LEVELS: usize = 64;

/// A rule over conditions on named columns, and the labels that it predicts.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    label: Label,
    pub(crate) inputs: Vec<Input>,
    conditions: Vec<Condition>,
    rule: KTerm,
    pub(crate) gap_words: Vec<String>,
    unheaded_width: Option<usize>,
}

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) kind: InputKind,
    /// The categories that the training rows had, if they were few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seen: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InputKind {
    Flag,
    Number,
    Category,
    CaseSensitiveCategory,
}

impl InputKind {
    /// How categories are compared, in a column of them.
    pub(crate) fn case(self) -> Option<Case> {
        match self {
            Self::Flag | Self::Number => None,
            Self::Category => Some(Case::Ignored),
            Self::CaseSensitiveCategory => Some(Case::Matters),
        }
    }
}

impl Model {
    /// The model of a `rule` that was fitted to `data`, whose variable `i` is `conditions[i]`.
    /// It keeps the conditions that the rule uses, in their order, and renumbers the variables.
    pub fn new(data: &Dataset, conditions: &[Condition], rule: &KTerm) -> Result<Self> {
        let used = BTreeSet::from_iter(rule.terms().iter().flat_map(Term::iter).map(Literal::var));
        let used = Vec::from_iter(used);
        if used.last().is_some_and(|&var| var >= conditions.len()) {
            return Err(Error::new("the rule has more variables than there are conditions"));
        }
        let renumbered = |literal: Literal| {
            Literal::new(used.partition_point(|&var| var < literal.var()), literal.value())
        };
        let terms =
            rule.terms().iter().map(|term| Vec::from_iter(term.iter().map(renumbered)).into());
        let conditions = Vec::from_iter(used.iter().map(|&var| conditions[var].clone()));
        let flags = FxHashSet::from_iter(
            conditions
                .iter()
                .filter(|condition| condition.test == Test::Flag)
                .map(|flag| &flag.column),
        );
        let mut named = FxHashSet::default();
        let names =
            conditions.iter().map(|condition| &condition.column).filter(|name| named.insert(*name));
        let inputs = names.map(|name| Input::of(&data.inputs, name, flags.contains(name)));
        let model = Self {
            label: data.label.clone(),
            inputs: inputs.collect::<Result<_>>()?,
            rule: KTerm::new(terms.collect(), rule.outer().clone()).map_err(Error::new)?,
            conditions,
            gap_words: data.gap_words.clone(),
            unheaded_width: data.unheaded_width,
        };
        model.check().map(|()| model)
    }

    /// Checks that the parts agree with each other.
    fn check(&self) -> Result<()> {
        let kinds = FxHashMap::from_iter(self.inputs.iter().map(|input| (&input.name, input.kind)));
        if kinds.len() < self.inputs.len() || kinds.contains_key(&self.label.column) {
            return Err(Error::new("a column is listed twice"));
        }
        if self.label.positive == self.label.negative {
            return Err(Error::new("the two classes are the same"));
        }
        for condition in &self.conditions {
            let suits = kinds.get(&condition.column).is_some_and(|kind| match &condition.test {
                Test::Flag => *kind == InputKind::Flag,
                Test::Is(value) => {
                    kind.case().is_some() && !value.is_empty() && value.trim() == value
                }
                Test::Equals(x) | Test::AtMost(x) | Test::Above(x) => {
                    kind.case().is_none() && x.is_finite()
                }
                Test::Missing => true,
            });
            if !suits {
                let name = quoted(&condition.name());
                return Err(Error::new(format!("the condition {name} suits none of the columns")));
            }
        }
        let mut literals = self.rule.terms().iter().flat_map(Term::iter);
        match literals.find(|literal| literal.var() >= self.conditions.len()) {
            Some(literal) => {
                Err(Error::new(format!("there is no condition {}", literal.var() + 1)))
            }
            None => Ok(()),
        }
    }

    /// The label's name and classes.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The rule's variables, in order.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The rule, which holds for the positive class.
    pub fn rule(&self) -> &KTerm {
        &self.rule
    }

    /// The names of the rule's variables. Where two conditions read alike, the later has a number.
    pub fn names(&self) -> Names {
        Names::new(distinct(self.conditions.iter().map(Condition::name)))
            .expect("they are distinct")
    }

    /// The rows of `table` that the rule calls positive. Get the table from [`read`](Self::read).
    pub fn predict(&self, table: &Table) -> Result<Bits> {
        let columns = self.conditions.iter().map(|condition| condition.eval(table));
        Ok(self.rule.eval_columns(&Columns::new(columns.collect::<Result<_>>()?, table.rows())))
    }
}

impl Input {
    /// Lower-case spellings of a truth value, each with what it means in this column. A database
    /// stores True as 1, and a spreadsheet may show 1 as TRUE.
    pub(crate) fn synonyms(&self) -> &'static [(&'static str, &'static str)] {
        let is_truth = |level: &String| matches!(&*level.to_ascii_lowercase(), "true" | "false");
        match self.kind {
            InputKind::Flag => &[("true", "1"), ("false", "0")],
            InputKind::Category if !self.seen.is_empty() && self.seen.iter().all(is_truth) => {
                &[("1", "true"), ("1.0", "true"), ("0", "false"), ("0.0", "false")]
            }
            _ => &[],
        }
    }

    fn of(table: &Table, name: &str, is_flag: bool) -> Result<Self> {
        let absent = || Error::new(format!("no column is named {}", quoted(name)));
        let (kind, seen) = match table.column(name).ok_or_else(absent)?.values() {
            Values::Flags(_) => (InputKind::Flag, Vec::new()),
            Values::Numbers(_) if is_flag => (InputKind::Flag, Vec::new()),
            Values::Numbers(_) => (InputKind::Number, Vec::new()),
            Values::Categories(categories) => {
                let levels = categories.levels.iter().filter(|level| !level.is_empty());
                let few = categories.level_count() <= MOST_LISTED_LEVELS;
                let mut seen = Vec::from_iter(levels.take_while(|_| few).map(str::to_owned));
                seen.sort();
                match categories.case {
                    Case::Ignored => (InputKind::Category, seen),
                    Case::Matters => (InputKind::CaseSensitiveCategory, seen),
                }
            }
        };
        Ok(Self { name: name.to_owned(), kind, seen })
    }
}

/// The names, with `#2`, `#3`, ... after those that came before.
pub(crate) fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut repeats = FxHashMap::<String, usize>::default();
    let numbered = |mut name: String| {
        while let Some(count) = repeats.get_mut(&name) {
            *count += 1;
            name = format!("{name}#{count}");
        }
        repeats.insert(name.clone(), 1);
        name
    };
    names.map(numbered).collect()
}
