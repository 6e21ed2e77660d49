//! The column to predict, and its two classes.

use boolcore::Bits;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, counted, listed, quoted};
use crate::read::{Cells, Notation, Store, Typist, plain_number};
use crate::table::{Case, Categories};

/// Classes that are positive beside any other.
const AFFIRMATIVE: [&str; 8] = ["true", "t", "yes", "y", "positive", "pos", "+", "present"];
/// Classes that are negative beside any other.
const NEGATIVE: [&str; 13] = [
    "false", "f", "no", "n", "negative", "neg", "-", "absent", "none", "normal", "benign",
    "healthy", "ok",
];
/// Beginnings that make the negative class out of the positive one.
const NEGATIONS: [&str; 4] = ["not", "non", "no", "un"];

/// Which column to predict, and which of its values.
#[derive(Clone, Debug, Default)]
pub struct LabelOptions {
    /// The label's name. By default the last column.
    pub column: Option<String>,
    /// The class that the rule describes, which must be named if there are more than two. By
    /// default the larger number, the one that says yes, or else the rarer.
    pub positive: Option<String>,
}

/// The column to predict, and how its classes are spelt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    /// The column's name.
    pub column: String,
    /// The class of the rows in which the rule holds.
    pub positive: String,
    /// The class of the others.
    pub negative: String,
    /// Whether `negative` is a made-up name, like `not green`, for every other class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub against_rest: bool,
}

impl Label {
    /// The class that a rule's value stands for.
    pub fn class(&self, holds: bool) -> &str {
        if holds { &self.positive } else { &self.negative }
    }
}

/// The distinct values of a label column.
pub(crate) struct Classes {
    column: String,
    levels: Categories,
    /// The first level that is the same class as each: `1.0` is `1`.
    class_of: Vec<usize>,
    /// The rows of each class, under its first level.
    counts: Vec<usize>,
    /// The first line of each level, where it is known.
    lines: Vec<Option<usize>>,
    /// How the first gap is spelt.
    gap: Option<String>,
}

impl Classes {
    pub(crate) fn new(column: &str, mut cells: Cells, notation: &Notation) -> Result<Self> {
        cells.spell_out_flags();
        let Store::Spelt(spelt) = cells.store else {
            return Err(Error::new(format!(
                "the label {} has hundreds of different numbers, not classes; name another column \
                 with --label",
                quoted(column)
            )));
        };
        let texts = spelt.spellings.texts();
        let gap = texts.iter().find(|text| notation.is_gap(text)).map(str::to_owned);
        let (spellings, lines) = (spelt.spellings.clone(), spelt.lines.clone());
        let counts = spelt.codes.counts(texts.len());
        let mut typist = Typist { notation, notes: &mut Vec::new() };
        let levels = typist.categories(column, *spelt, &counts, None);
        let line = |level| spellings.find(level).map(|code| lines[code]).filter(|&line| line > 0);
        let lines = levels.levels.iter().map(line).collect();

        let mut by_number = rustc_hash::FxHashMap::default();
        let class_of = Vec::from_iter(levels.levels.iter().enumerate().map(|(code, level)| {
            plain_number(level)
                .map_or(code, |number| *by_number.entry(number.to_bits()).or_insert(code))
        }));
        let mut counts = vec![0; class_of.len()];
        for (class, count) in class_of.iter().zip(levels.codes.counts(class_of.len())) {
            counts[*class] += count;
        }
        Ok(Self { column: column.to_owned(), levels, class_of, counts, lines, gap })
    }

    /// The classes, without the gap.
    fn all(&self) -> impl Iterator<Item = usize> {
        (0..self.counts.len())
            .filter(|&class| self.counts[class] > 0 && !self.name(class).is_empty())
    }

    /// Whether every row has the same label.
    pub(crate) fn is_single(&self) -> bool {
        self.gap.is_none() && self.all().count() == 1
    }

    fn name(&self, class: usize) -> &str {
        self.levels.levels.get(class)
    }

    fn listed(&self) -> String {
        listed(self.all().map(|class| self.name(class)))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let (key, number) = (self.levels.case.key(name.trim()), plain_number(name.trim()));
        self.all().find(|&class| {
            let own = self.name(class);
            self.levels.case.key(own) == key || number.is_some() && plain_number(own) == number
        })
    }

    /// Decides the positive class.
    pub(crate) fn choose(&self, positive: Option<&str>) -> Result<Label> {
        let classes = Vec::from_iter(self.all());
        let column = quoted(&self.column);
        let label = |positive: &str, negative: Option<&str>| Label {
            column: self.column.clone(),
            positive: positive.to_owned(),
            negative: negative.map_or_else(|| format!("not {positive}"), str::to_owned),
            against_rest: negative.is_none(),
        };
        let named = positive.map(|name| (name, self.find(name)));
        match (&classes[..], named, self.gap.as_deref()) {
            ([], ..) => Err(Error::new(format!("the label {column} is empty in every row"))),
            (&[only], Some((_, Some(_))), Some(gap)) => Ok(label(self.name(only), Some(gap))),
            (&[only], None, Some(gap)) => {
                let (only, gap) = (quoted(self.name(only)), quoted(gap));
                Err(Error::new(format!(
                    "the label {column} is {only} or a gap ({gap}); use --positive {only} if the \
                     gaps are the other class"
                )))
            }
            (&[only], None, None) if ["0", "1"].contains(&self.name(only)) => {
                Ok(label("1", Some("0")))
            }
            (&[only], None | Some((_, Some(_))), None) => Ok(label(self.name(only), None)),
            (&[only], Some(("1", None)), None) if self.name(only) == "0" => {
                Ok(label("1", Some("0")))
            }
            (_, Some((name, None)), _) => Err(Error::new(format!(
                "the label {column} is never {}; its classes are {}",
                quoted(name),
                self.listed()
            ))),
            (&[first, second], named, _) => {
                let chosen = named.and_then(|named| named.1);
                let first_wins =
                    chosen.map_or_else(|| self.outranks(first, second), |at| at == first);
                let (positive, negative) =
                    if first_wins { (first, second) } else { (second, first) };
                Ok(label(self.name(positive), Some(self.name(negative))))
            }
            (_, Some((_, Some(class))), _) => Ok(label(self.name(class), None)),
            (_, None, _) => Err(self.too_many(&classes)),
        }
    }

    /// Whether `class` is the more natural positive class. The order of the rows plays no part.
    fn outranks(&self, class: usize, other: usize) -> bool {
        let key = |class| Case::Ignored.key(self.name(class));
        let rank = |class, other| {
            let (own, other) = (key(class), key(other));
            let negates = own
                .strip_suffix(&*other)
                .is_some_and(|start| NEGATIONS.contains(&start.trim_end_matches([' ', '-', '_'])));
            i32::from(AFFIRMATIVE.contains(&&*own))
                - i32::from(negates || NEGATIVE.contains(&&*own))
        };
        match (plain_number(self.name(class)), plain_number(self.name(other))) {
            (Some(own), Some(other)) => own > other,
            _ => {
                (rank(class, other), self.counts[other], key(class))
                    > (rank(other, class), self.counts[class], key(other))
            }
        }
    }

    fn too_many(&self, classes: &[usize]) -> Error {
        let (column, count, names) = (quoted(&self.column), classes.len(), self.listed());
        let mut cause = format!(
            "the label {column} has {count} classes ({names}); pick one with --positive, or \
             another column with --label"
        );
        let single = Vec::from_iter(classes.iter().filter(|&&class| self.counts[class] == 1));
        if let [&class] = single[..]
            && let Some(line) = self.lines[class]
        {
            cause += &format!("; {} is only on line {line}", quoted(self.name(class)));
        }
        Error::new(cause)
    }

    /// The positive rows and, unless that is all of them, the rows that have a label.
    pub(crate) fn rows(
        &self,
        label: &Label,
        notes: &mut Vec<String>,
    ) -> Result<(Bits, Option<Vec<usize>>)> {
        let (mut positive, mut negative) = (self.find(&label.positive), self.find(&label.negative));
        if positive == negative {
            // The model's classes differ in case alone, which a file with one of them cannot show.
            positive = positive.filter(|&class| self.name(class) == label.positive);
            negative = negative.filter(|&class| self.name(class) == label.negative);
        }
        let foreign = self.all().find(|&class| ![positive, negative].contains(&Some(class)));
        if let Some(class) = foreign.filter(|_| !label.against_rest) {
            let cause = format!(
                "the label {} is {}, but the model's classes are {}",
                quoted(&self.column),
                quoted(self.name(class)),
                listed([&*label.positive, &*label.negative])
            );
            return Err(
                self.lines[class].map_or(Error::new(&cause), |line| Error::at(line, &cause))
            );
        }
        let positives = self.levels.codes.select(|code| Some(self.class_of[code]) == positive);
        if self.gap.is_none() || self.gap.as_ref() == Some(&label.negative) {
            return Ok((positives, None));
        }
        let labelled = Vec::from_iter((!self.levels.holding("")).iter_ones());
        let left_out = counted(positives.len() - labelled.len(), "row");
        notes.push(format!("left out {left_out} with a gap in the label {}", quoted(&self.column)));
        Ok((crate::table::subset(&positives, &labelled), Some(labelled)))
    }
}
