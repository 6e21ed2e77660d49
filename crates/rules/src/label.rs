//! The column to predict, and its classes.

use serde::{Deserialize, Serialize};
use tables::{Case, Categories, Column, Field, Kind, MissingWords, Values, plain_number, truth_of};

use crate::error::{Error, Result};

/// The most classes of a label.
const MAX_CLASSES: usize = 100;
/// A label that sets one class against the rest lists those others, unless they are more than this.
const MOST_LISTED_OTHERS: usize = 1000;

/// Classes that are positive beside any other.
const AFFIRMATIVE: [&str; 8] = ["true", "t", "yes", "y", "positive", "pos", "+", "present"];
/// Classes that are negative beside any other.
const NEGATIVE: [&str; 13] = [
    "false", "f", "no", "n", "negative", "neg", "-", "absent", "none", "normal", "benign",
    "healthy", "ok",
];
/// Beginnings that make the negative class out of the positive one.
const NEGATIONS: [&str; 4] = ["not", "non", "no", "un"];

/// The column to predict, and how its classes are spelt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    /// The column's name.
    pub column: String,
    /// The classes. Of two, the negative one is first.
    pub classes: Vec<String>,
    /// If the negative class is a made-up name, like `not green`: the values that it stands for.
    /// If none is listed, it stands for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rest: Option<Vec<String>>,
    /// How the column says that a label is missing.
    #[serde(default, skip_serializing_if = "MissingWords::is_usual")]
    pub missing: MissingWords,
}

/// One value of a label column, in all its spellings.
struct Value<'a> {
    name: &'a str,
    rows: usize,
}

impl Label {
    /// The label of a column of categories. Of more than two classes, `positive` is set against the
    /// rest. Of two, it defaults to the larger number, the one that says yes, or else the rarer.
    pub(crate) fn of(column: &Column, positive: Option<&str>) -> Result<Self> {
        let (name, categories) = (column.name().to_owned(), categories(column));
        let values = distinct_values(categories);
        let label = |classes: &[&str], rest| Self {
            column: name.clone(),
            classes: classes.iter().map(|&class| class.to_owned()).collect(),
            rest,
            missing: column.field().missing.clone(),
        };
        let names = Vec::from_iter(values.iter().map(|value| value.name));
        // A long class is printed by its first word.
        let by_first_word = |word: &str| {
            let mut alike = (0..names.len()).filter(|&class| {
                names[class].split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
            });
            alike.next().filter(|_| alike.next().is_none())
        };
        let chosen = positive.map(|class| {
            find(&names, class.trim()).or_else(|| by_first_word(class.trim())).ok_or(class)
        });
        let against_rest = |class: usize| {
            let others = names
                .iter()
                .filter(|&&other| other != names[class] && names.len() <= MOST_LISTED_OTHERS);
            label(
                &[&format!("not {}", names[class]), names[class]],
                Some(others.map(|&other| other.to_owned()).collect()),
            )
        };
        let rows = categories.codes().len();
        Ok(match (&names[..], chosen, categories.missing_word()) {
            ([], ..) => return Err(Error::NoLabels(name)),
            (&[only], Some(Ok(_)), Some(word)) => label(&[word, only], None),
            (&[only], None, Some(word)) => {
                return Err(Error::OneClassOrMissing {
                    column: name,
                    class: only.into(),
                    word: word.into(),
                });
            }
            (["0" | "1"], None, _) | (["0"], Some(Err("1")), _) => label(&["0", "1"], None),
            (_, Some(Err(class)), _) => {
                let classes = names.iter().map(|&name| name.to_owned()).collect();
                return Err(Error::NoSuchClass { column: name, class: class.into(), classes });
            }
            (&[first, second], chosen, _) => {
                let is_first =
                    chosen.map_or_else(|| outranks(&values[0], &values[1]), |class| class == Ok(0));
                label(&if is_first { [second, first] } else { [first, second] }, None)
            }
            (_, Some(Ok(class)), _) => against_rest(class),
            ([_], None, _) => against_rest(0),
            _ if names.len() > MAX_CLASSES || names.len() > 10 && 2 * names.len() > rows => {
                return Err(Error::TooManyClasses { column: name, values: names.len(), rows });
            }
            _ => {
                let mut sorted = names.clone();
                let number = |name: &str| plain_number(name).unwrap_or(f64::NAN);
                sorted.sort_by(|left, right| {
                    number(left).total_cmp(&number(right)).then(left.cmp(right))
                });
                label(&sorted, None)
            }
        })
    }

    /// The positive class, if there are two.
    pub fn positive(&self) -> Option<&str> {
        (self.classes.len() == 2).then(|| &*self.classes[1])
    }

    /// How to read the column from another table.
    pub(crate) fn field(&self) -> Field {
        Field {
            name: self.column.clone(),
            kind: Kind::Category(Case::Matters),
            missing: self.missing.clone(),
        }
    }

    /// The place of the class that a value of the column stands for, in any of its spellings.
    pub fn class_of(&self, value: &str) -> Option<usize> {
        match find(&self.listed(), value) {
            Some(class) if class < self.classes.len() => Some(class),
            Some(_) => Some(0),
            None => self.rest.as_ref().is_some_and(Vec::is_empty).then_some(0),
        }
    }

    /// The classes, and then the values that the negative one stands for.
    fn listed(&self) -> Vec<&str> {
        self.classes.iter().chain(self.rest.iter().flatten()).map(String::as_str).collect()
    }

    /// The class of each row of a column of categories, or `None` where it has no label.
    pub(crate) fn classes_of(&self, column: &Column) -> Result<Vec<Option<u8>>> {
        let categories = categories(column);
        let counts = categories.codes().counts(categories.level_count());
        let class_of = |code: usize| match categories.level(code).filter(|_| counts[code] > 0) {
            // Some labels mark only the positive rows.
            None => Ok(self.missing.contains(&self.classes[0]).then_some(0)),
            Some(level) => match self.class_of(level) {
                Some(class) => Ok(Some(class as u8)),
                None => Err(Error::UnknownClass {
                    column: self.column.clone(),
                    class: level.into(),
                    classes: self.listed()[usize::from(self.rest.is_some())..]
                        .iter()
                        .map(|&class| class.into())
                        .collect(),
                    line: categories.line(code),
                }),
            },
        };
        let classes = (0..categories.level_count()).map(class_of).collect::<Result<Vec<_>>>()?;
        Ok(categories.codes().look_up(&classes))
    }
}

fn categories(column: &Column) -> &Categories {
    match column.values() {
        Values::Categories(categories) => categories,
        _ => unreachable!("a label is read as categories"),
    }
}

/// The values that some row has. `1.00` is `1`.
fn distinct_values(categories: &Categories) -> Vec<Value<'_>> {
    let (mut values, mut by_number) = (Vec::<Value>::new(), rustc_hash::FxHashMap::default());
    for (code, rows) in categories.codes().counts(categories.level_count()).into_iter().enumerate()
    {
        let Some(name) = categories.level(code).filter(|_| rows > 0) else { continue };
        let place = number(name).map_or(values.len(), |number| {
            *by_number.entry(number.to_bits()).or_insert(values.len())
        });
        match values.get_mut(place) {
            Some(value) => value.rows += rows,
            None => values.push(Value { name, rows }),
        }
    }
    values
}

/// The number that a class spells, unless it has too many digits to be told from another.
fn number(name: &str) -> Option<f64> {
    plain_number(name).filter(|number| number.abs() < 1e15)
}

/// The place of the class that `name` spells: exactly, or else in another case, as the same number,
/// or as another word for true or false.
fn find(classes: &[&str], name: &str) -> Option<usize> {
    let are_truths = classes.len() == 2 && classes.iter().all(|class| truth_of(class).is_some());
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|class| Case::Matters.key(class) == Case::Matters.key(name),
        &|class| Case::Ignored.key(class) == Case::Ignored.key(name),
        &|class| number(class).is_some() && number(class) == number(name),
        &|class| are_truths && truth_of(class) == truth_of(name),
    ];
    tests.iter().find_map(|is_same| classes.iter().position(|class| is_same(class)))
}

/// Whether `value` is the more natural positive class. The order of the rows plays no part.
fn outranks(value: &Value, other: &Value) -> bool {
    let (key, other_key) = (Case::Ignored.key(value.name), Case::Ignored.key(other.name));
    let rank = |key: &str, other: &str| {
        let negates = key
            .strip_suffix(other)
            .is_some_and(|start| NEGATIONS.contains(&start.trim_end_matches([' ', '-', '_'])));
        i32::from(AFFIRMATIVE.contains(&key)) - i32::from(negates || NEGATIVE.contains(&key))
    };
    match (number(value.name), number(other.name)) {
        (Some(number), Some(other)) => number > other,
        _ => {
            (rank(&key, &other_key), other.rows, &key)
                > (rank(&other_key, &key), value.rows, &other_key)
        }
    }
}
