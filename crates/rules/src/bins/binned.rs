//! Some rows of a dataset as binned examples, with what each bin stands for.

use std::borrow::Cow;

use boolcore::{Bits, Columns};
use kterm_learner::binned::{
    BinSet, Bins, Comparison, Conjunction, Direction, Examples, Feature, MISSING, Scale, Weights,
};
use rayon::prelude::*;
use tables::{Column, Kind, Values};

use super::binner::{Binner, Hints, Meaning};
use super::levels;
use super::quantiles::Quantiles;
use super::zoom::zoom;
use crate::data::{Dataset, Evidence};
use crate::model::{Condition, Test};
use crate::settings::Tuning;

pub(crate) struct Binned<'a> {
    pub(crate) examples: Examples,
    data: &'a Dataset,
    /// The rows of the dataset that the examples are, unless they are all.
    rows: Option<Vec<usize>>,
    /// For each feature, the place of its column and what its bins stand for.
    meanings: Vec<(usize, Meaning)>,
}

impl<'a> Binned<'a> {
    /// A column that is constant on these rows, or has only rare values, gets no feature.
    pub(crate) fn new(
        data: &'a Dataset,
        evidence: &Evidence,
        directions: &[Option<Direction>],
        hints: &Hints,
        tuning: &Tuning,
    ) -> Self {
        let Self { examples, rows, .. } = Self::without_features(data, evidence);
        let (labels, classes) = (examples.labels(), examples.classes());
        let class_rows =
            Vec::from_iter((0..classes).map(|class| examples.class_rows(class).clone()));
        let sizes = Vec::from_iter(class_rows.iter().map(Bits::count_ones));
        let sought = match sizes[..] {
            [negatives, positives] => vec![usize::from(positives <= negatives)],
            _ => (0..classes)
                .filter(|&class| {
                    sizes[class] > 0
                        && (sizes[class] as f64) < tuning.rare_share * labels.len() as f64
                })
                .collect(),
        };
        let (binner, columns) =
            (Binner { class_rows, sought, hints, tuning }, data.inputs.columns());

        // Columns of flags are many and cheap, so their rows are picked all at once.
        let flags = columns.iter().filter_map(|column| {
            if let Values::Flags(bits) = column.values() { Some(bits.clone()) } else { None }
        });
        let flags = Columns::new(flags.collect(), data.rows());
        let mut flags = if rows.is_some() { flags.select(&evidence.rows) } else { flags }
            .into_columns()
            .into_iter();
        let flags = Vec::from_iter(columns.iter().map(|column| {
            matches!(column.values(), Values::Flags(_)).then(|| flags.next()).flatten()
        }));
        let feature = |(place, (column, flags)): (usize, (&Column, Option<Bits>))| {
            let (feature, meaning) = match flags {
                Some(flags) if flags.count_ones() % flags.len().max(1) == 0 => return None,
                Some(flags) => (Feature::flags(flags), Meaning::Flag),
                None => binner.feature(place, &part(column, rows.as_deref()))?,
            };
            Some((Feature { direction: directions[place], ..feature }, (place, meaning)))
        };
        let columns_a_task = (1 << 16) / labels.len().max(1) + 1;
        let (features, meanings) = columns
            .par_iter()
            .zip(flags)
            .enumerate()
            .with_min_len(columns_a_task)
            .filter_map(feature)
            .unzip();
        Self { examples: examples.with_features(features), data, rows, meanings }
    }

    /// The rows of the evidence with their labels and weights alone.
    pub(crate) fn without_features(data: &'a Dataset, evidence: &Evidence) -> Self {
        let is_part = evidence.rows.count_ones() < data.rows();
        let rows = is_part.then(|| Vec::from_iter(evidence.rows.iter_ones()));
        let weights = match &evidence.weights {
            Weights::ByRow(weights) => Weights::ByRow(gathered(weights, rows.as_deref())),
            by_class => by_class.clone(),
        };
        let labels = gathered(&data.labels, rows.as_deref());
        let examples = Examples::new(Vec::new(), labels, data.label.classes.len(), weights);
        Self { examples, data, rows, meanings: Vec::new() }
    }

    /// Adds to `hints` the bands and categories in which `marks` gather and which have no bins of
    /// their own. It gives the nats that they save.
    pub(crate) fn look_closer(&self, marks: &Bits, hints: &mut Hints, tuning: &Tuning) -> f64 {
        let mut nats = 0.0;
        for (feature, (place, meaning)) in self.examples.features().iter().zip(&self.meanings) {
            let column = || part(&self.data.inputs.columns()[*place], self.rows.as_deref());
            match (meaning, feature.scale, &feature.bins) {
                (Meaning::Numbers(Quantiles::Cuts(_)), _, Bins::Bytes(bins)) => {
                    let column = column();
                    let Values::Numbers(numbers) = column.values() else { continue };
                    let found = zoom(
                        numbers,
                        &column.field().kind,
                        bins,
                        feature.last,
                        marks,
                        self.examples.literal_nats(0) + tuning.zoom_nats,
                        tuning.impurity,
                    );
                    nats += found.nats;
                    hints.cuts.entry(*place).or_default().extend(found.cuts);
                }
                (Meaning::Levels(codes), Scale::Nominal { levels }, _) if levels > codes.len() => {
                    let column = column();
                    let Values::Categories(categories) = column.values() else { continue };
                    let counts = categories.codes().counts(categories.level_count());
                    let contrasts = levels::contrasts(categories, &counts, marks, tuning)
                        .into_iter()
                        .enumerate();
                    let least = (levels as f64).ln() + tuning.zoom_nats;
                    for (code, saved) in
                        contrasts.filter(|&(code, saved)| saved > least && !codes.contains(&code))
                    {
                        nats += saved;
                        hints.levels.entry(*place).or_default().push(code);
                    }
                }
                _ => {}
            }
        }
        nats
    }

    /// The cuts of the column at `place`, if it has many values.
    pub(crate) fn cuts_of(&self, place: usize) -> Option<&[f64]> {
        match &self.meanings
            [self.meanings.binary_search_by_key(&place, |meaning| meaning.0).ok()?]
        .1
        {
            Meaning::Numbers(Quantiles::Cuts(cuts)) => Some(cuts),
            _ => None,
        }
    }

    /// A term as conditions on the columns.
    pub(crate) fn conditions(&self, term: &Conjunction) -> Vec<Condition> {
        term.conditions()
            .iter()
            .flat_map(|condition| self.on_column(condition.feature, condition.bins))
            .collect()
    }

    fn on_column(&self, index: usize, bins: BinSet) -> Vec<Condition> {
        let (feature, (place, meaning)) = (&self.examples.features()[index], &self.meanings[index]);
        let (column, or_missing) =
            (&self.data.inputs.columns()[*place], feature.has_missing && bins.contains(MISSING));
        let at = |bin: u8| usize::from(bin) - 1;
        let number = |bin: u8| match meaning {
            Meaning::Numbers(Quantiles::Cuts(numbers) | Quantiles::Values(numbers)) => {
                numbers[at(bin)]
            }
            _ => f64::from(bin - 1),
        };
        let test = |comparison: Comparison| match (comparison, meaning, column.values()) {
            (
                Comparison::In(bins) | Comparison::NotIn(bins),
                Meaning::Levels(codes),
                Values::Categories(categories),
            ) => {
                let levels = bins
                    .iter()
                    .filter_map(|bin| categories.level(codes[at(bin)]))
                    .map(str::to_owned)
                    .collect();
                if matches!(comparison, Comparison::In(_)) {
                    Test::In(levels)
                } else {
                    Test::NotIn(levels)
                }
            }
            (Comparison::Above(_), ..) if column.field().kind == Kind::Flag => Test::Flag(true),
            (Comparison::AtMost(_), ..)
                if column.field().kind == Kind::Flag && feature.has_missing && !or_missing =>
            {
                Test::Equals(vec![0.0])
            }
            (Comparison::AtMost(_), ..) if column.field().kind == Kind::Flag => Test::Flag(false),
            (Comparison::Above(bin), ..) => Test::Above(number(bin)),
            (Comparison::AtMost(bin), ..) => Test::AtMost(number(bin)),
            (Comparison::In(bins), ..) => Test::Equals(bins.iter().map(number).collect()),
            (Comparison::NotIn(bins), ..) => Test::Differs(bins.iter().map(number).collect()),
        };
        let mut tests = Vec::from_iter(feature.comparisons(bins).into_iter().map(test));
        if let [Test::Above(floor), Test::AtMost(most), ..] = tests[..] {
            tests.splice(..2, [Test::Between(floor, most)]);
        }
        let condition =
            |test, or_missing| Condition { column: column.name().to_owned(), test, or_missing };
        match (tests.is_empty(), (bins & feature.known()).is_empty(), or_missing) {
            (false, ..) => tests.into_iter().map(|test| condition(test, or_missing)).collect(),
            (true, true, true) => vec![condition(Test::Missing, false)],
            (true, true, false) => {
                vec![condition(Test::Missing, false), condition(Test::Known, false)]
            }
            (true, false, _) => {
                Vec::from_iter((!or_missing).then(|| condition(Test::Known, false)))
            }
        }
    }
}

fn gathered<T: Copy>(all: &[T], rows: Option<&[usize]>) -> Vec<T> {
    rows.map_or_else(|| all.to_vec(), |rows| rows.iter().map(|&row| all[row]).collect())
}

fn part<'c>(column: &'c Column, rows: Option<&[usize]>) -> Cow<'c, Column> {
    rows.map_or(Cow::Borrowed(column), |rows| Cow::Owned(column.subset(rows)))
}
