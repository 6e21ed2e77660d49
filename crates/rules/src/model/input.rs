//! A column that a model reads, and the other ways in which its categories may be spelt.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tables::{Case, Column, Field, Kind, MissingWords, TRUTH_WORDS, Values, truth_of};

use super::profile::Profile;

/// A model lists a column's categories, to point out new ones, unless there are more than this.
const MOST_LISTED_LEVELS: usize = 64;

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Input {
    /// Its name, kind and notation.
    pub field: Field,
    /// The categories that the training rows had, if they were few.
    pub seen: Vec<String>,
    /// For a category that the rule tests, the other spellings that stand for it.
    pub aliases: BTreeMap<String, Vec<String>>,
    /// How its values were spread in training.
    pub profile: Option<Profile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    name: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "MissingWords::is_usual")]
    missing: MissingWords,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seen: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    aliases: BTreeMap<String, Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
}

impl From<Stored> for Input {
    fn from(Stored { name, kind, missing, seen, aliases, profile }: Stored) -> Self {
        Self { field: Field { name, kind, missing }, seen, aliases, profile }
    }
}

impl From<Input> for Stored {
    fn from(Input { field: Field { name, kind, missing }, seen, aliases, profile }: Input) -> Self {
        Self { name, kind, missing, seen, aliases, profile }
    }
}

impl Input {
    /// An input that records nothing of any training rows.
    pub fn of(field: Field) -> Self {
        Self { field, seen: Vec::new(), aliases: BTreeMap::new(), profile: None }
    }

    /// The input for a column of the training table, of which the rule tests these categories.
    pub(crate) fn new<'a>(column: &Column, tested: impl IntoIterator<Item = &'a String>) -> Self {
        let mut input = Self::of(column.field().clone());
        let (Values::Categories(categories), Some(case)) = (column.values(), input.case()) else {
            return input;
        };
        let levels =
            Vec::from_iter((0..categories.level_count()).filter_map(|code| categories.level(code)));
        let are_truths = levels.len() <= 2 && levels.iter().all(|level| truth_of(level).is_some());
        // What training kept apart stays apart, and so does what could stand for two of its values.
        let claims = std::cell::LazyCell::new(|| {
            let mut claims = FxHashMap::<String, usize>::default();
            for level in &levels {
                let spellings = other_spellings(level, case, are_truths)
                    .into_iter()
                    .chain([case.key(level).into()]);
                spellings.for_each(|spelling| *claims.entry(spelling).or_default() += 1);
            }
            claims
        });
        for level in tested {
            let mut aliases = other_spellings(level, case, are_truths);
            aliases.retain(|alias| claims.get(alias) == Some(&1));
            input.aliases.extend((!aliases.is_empty()).then(|| (level.clone(), aliases)));
        }
        if levels.len() <= MOST_LISTED_LEVELS {
            input.seen = levels.iter().map(|&level| level.to_owned()).collect();
            input.seen.sort();
        }
        input
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.field.name
    }

    /// How categories are compared, in a column of them.
    pub fn case(&self) -> Option<Case> {
        if let Kind::Category(case) = self.field.kind { Some(case) } else { None }
    }

    /// The [keys](Case::key) of the cells that are one of these categories.
    pub fn spellings(&self, levels: &[String]) -> Vec<String> {
        let case = self.case().unwrap_or(Case::Matters);
        let with_aliases = levels.iter().flat_map(|level| {
            [level].into_iter().chain(self.aliases.get(level).into_iter().flatten())
        });
        with_aliases.map(|spelling| case.key(spelling).into_owned()).collect()
    }

    /// Whether a cell is some spelling of a category of the training table.
    pub(super) fn stands_for(&self, cell: &str, level: &str) -> bool {
        let case = self.case().unwrap_or(Case::Matters);
        let key = case.key(cell);
        key == case.key(level)
            || other_spellings(level, case, self.has_truths()).iter().any(|other| *other == key)
    }

    fn has_truths(&self) -> bool {
        (1..=2).contains(&self.seen.len())
            && self.seen.iter().all(|level| truth_of(level).is_some())
    }

    /// The keys of the categories that training had, if it lists them. Another spelling of one that
    /// the rule does not test makes no difference, and so counts too.
    pub(super) fn known_spellings(&self, tested: &[&String]) -> Vec<String> {
        let (case, are_truths) = (self.case().unwrap_or(Case::Matters), self.has_truths());
        let untested = self.seen.iter().filter(|level| !tested.contains(level));
        self.spellings(&self.seen)
            .into_iter()
            .chain(untested.flat_map(|level| other_spellings(level, case, are_truths)))
            .collect()
    }
}

/// How a category may come back from a database or a data frame: `20` as `20.0`, `007` as `7`, and
/// `yes` as `true`.
fn other_spellings(level: &str, case: Case, are_truths: bool) -> Vec<String> {
    let whole = level.strip_suffix(".0").unwrap_or(level);
    let mut spellings = match (truth_of(level), whole.parse::<i128>()) {
        (Some(truth), _) if are_truths && case == Case::Ignored => {
            TRUTH_WORDS[truth].map(str::to_owned).to_vec()
        }
        (_, Ok(number)) if case == Case::Ignored || number.to_string() == whole => {
            [whole.to_owned(), number.to_string()]
                .map(|digits| ["", ".0", ".00"].map(|zeros| format!("{digits}{zeros}")))
                .concat()
        }
        _ => Vec::new(),
    };
    let mut keys = vec![case.key(level).into_owned()];
    spellings.retain(|spelling| {
        !keys.contains(spelling) && {
            keys.push(spelling.clone());
            true
        }
    });
    spellings
}
