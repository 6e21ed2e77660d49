//! How a column's values were spread in training, and how far another table has drifted from that.

use serde::{Deserialize, Serialize};
use tables::{Column, Kind, Values};

use crate::layout::{escaped, percent};
use crate::sampling::spread_rows;

/// The most groups of known values.
const GROUPS: usize = 10;
/// A profile is made of about this many rows.
const PROFILED_ROWS: usize = 4096;
/// The population stability index that is commonly taken for a real shift.
const LEAST_DRIFT: f64 = 0.2;
/// An index counts only at this many times what chance gives to tables of these sizes.
const TIMES_CHANCE: f64 = 4.0;

/// The rows in each of a few groups of values: ranges of a number, or the commonest categories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The greatest number of each range but the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edges: Vec<f64>,
    /// The categories that have a group. The others share the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    levels: Vec<String>,
    /// The sampled rows that were missing, and then those of each group.
    counts: Vec<u32>,
    /// Whether any row at all was missing.
    pub(crate) has_missing: bool,
}

/// A column whose values are spread otherwise than in training.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// Its name.
    pub column: String,
    /// The population stability index.
    pub index: f64,
    /// The greatest change, in words.
    pub change: String,
}

impl Profile {
    pub(crate) fn of(column: &Column) -> Self {
        let values = column.values();
        let has_missing = values.missing().count_ones() > 0;
        let mut profile =
            Self { edges: Vec::new(), levels: Vec::new(), counts: Vec::new(), has_missing };
        let sample = spread_rows(values.rows(), PROFILED_ROWS / 4).map(|row| values.number(row));
        let mut known = Vec::from_iter(sample.filter(|number| number.is_finite()));
        // A rare flag is constant in the sample, and would then get no edge.
        if let Some(&first) =
            known.first().filter(|&&first| known.iter().all(|&other| other == first))
        {
            let other =
                values.select(|number| number.is_finite() && number != first).iter_ones().next();
            known.extend(other.map(|row| values.number(row)));
        }
        known.sort_unstable_by(f64::total_cmp);
        if let Values::Categories(categories) = values {
            let mut runs = Vec::from_iter(known.chunk_by(|left, right| left == right));
            runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
            let levels =
                runs.iter().take(GROUPS).filter_map(|run| categories.level(run[0] as usize));
            profile.levels = levels.map(str::to_owned).collect();
        } else if let Some(&greatest) = known.last() {
            profile.edges =
                (0..GROUPS).map(|group| known[group * known.len() / GROUPS]).skip(1).collect();
            profile.edges.insert(0, known[0]);
            profile.edges.dedup();
            profile.edges.retain(|&edge| edge < greatest);
        }
        profile.counts = profile.counts_of(column, |level| level.to_owned());
        profile
    }

    pub(super) fn is_sound(&self) -> bool {
        self.counts.len() == self.edges.len() + self.levels.len() + 2
            && self.edges.len().min(self.levels.len()) == 0
    }

    /// The counts of a column, whose categories are first turned into the profile's by `as_known`.
    fn counts_of(&self, column: &Column, as_known: impl Fn(&str) -> String) -> Vec<u32> {
        let (values, mut counts) =
            (column.values(), vec![0; self.edges.len() + self.levels.len() + 2]);
        let mut groups = rustc_hash::FxHashMap::default();
        for number in spread_rows(values.rows(), PROFILED_ROWS).map(|row| values.number(row)) {
            counts[match values {
                _ if number.is_nan() => 0,
                Values::Categories(categories) => {
                    *groups.entry(number as usize).or_insert_with(|| {
                        let level = as_known(categories.level(number as usize).unwrap_or_default());
                        1 + self
                            .levels
                            .iter()
                            .position(|known| *known == level)
                            .unwrap_or(self.levels.len())
                    })
                }
                _ => 1 + self.edges.partition_point(|&edge| edge < number),
            }] += 1;
        }
        counts
    }

    /// How a column of the same field has drifted, if it has.
    pub(super) fn drift(
        &self,
        column: &Column,
        as_known: impl Fn(&str) -> String,
    ) -> Option<Drift> {
        let counts = self.counts_of(column, as_known);
        let [old_rows, new_rows] = [&self.counts, &counts]
            .map(|counts| counts.iter().map(|&count| f64::from(count)).sum::<f64>());
        let pairs = Vec::from_iter(
            self.counts.iter().zip(&counts).map(|(&old, &new)| [f64::from(old), f64::from(new)]),
        );
        // One row more in all, shared as the two tables share theirs, keeps an empty group from counting without bound.
        let smoothed = |count: f64, rows: f64| (count + rows / (old_rows + new_rows)) / rows;
        let term = |&[old, new]: &[f64; 2]| {
            let (old, new) = (smoothed(old, old_rows), smoothed(new, new_rows));
            (new - old) * (new / old).ln()
        };
        let index: f64 = pairs.iter().map(term).sum();
        let chance = pairs.len() as f64 * (1.0 / old_rows + 1.0 / new_rows);
        if index.is_nan() || index < LEAST_DRIFT.max(TIMES_CHANCE * chance) {
            return None;
        }
        // Ranges are compared from the top down, so that a shift reads as one statement.
        let is_ordered = !matches!(column.field().kind, Kind::Category(_));
        let shares = |group: usize| {
            let groups =
                if is_ordered && group > 0 { &pairs[group..] } else { &pairs[group..=group] };
            [(0, old_rows), (1, new_rows)]
                .map(|(side, rows)| groups.iter().map(|pair| pair[side]).sum::<f64>() / rows)
        };
        let groups = (0..pairs.len()).filter(|&group| !is_ordered || group != 1).rev();
        let change = |group: usize| (shares(group)[0] - shares(group)[1]).abs();
        let group = groups.max_by(|&left, &right| change(left).total_cmp(&change(right)))?;
        let what = match self.levels.get(group.wrapping_sub(1)) {
            _ if group == 0 => "missing".into(),
            _ if is_ordered => format!("above {}", column.field().kind.show(self.edges[group - 2])),
            Some(level) => escaped(level),
            None => "rare or new".into(),
        };
        let [old, new] = shares(group).map(percent);
        Some(Drift {
            column: column.name().to_owned(),
            index,
            change: format!("{what} in {new} of rows, and in {old} in training"),
        })
    }

    pub(super) fn levels(&self) -> &[String] {
        &self.levels
    }
}
