//! One column as a feature.

use boolcore::Bits;
use kterm_learner::binned::{Bins, Feature, MISSING, Scale};
use rustc_hash::FxHashMap;
use tables::{Column, Kind, Numbers, Values};

use super::levels::{self, MOST_CUTS};
use super::quantiles::{Quantiles, binned, quantiles};
use super::zoom::zoom;
use crate::settings::Tuning;

/// Cuts and categories that must get bins, by the place of their column.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    pub(crate) cuts: FxHashMap<usize, Vec<f64>>,
    pub(super) levels: FxHashMap<usize, Vec<usize>>,
}

/// What the bins of a feature stand for.
pub(super) enum Meaning {
    Flag,
    Numbers(Quantiles),
    /// The code of each bin's category.
    Levels(Vec<usize>),
}

/// What is needed to bin one column.
pub(super) struct Binner<'a> {
    pub(super) class_rows: Vec<Bits>,
    /// The classes whose tails and bands are looked for.
    pub(super) sought: Vec<usize>,
    pub(super) hints: &'a Hints,
    pub(super) tuning: &'a Tuning,
}

impl Binner<'_> {
    pub(super) fn feature(&self, place: usize, column: &Column) -> Option<(Feature, Meaning)> {
        let (bins, last, scale, meaning) = match column.values() {
            Values::Categories(categories) => {
                let (codes, levels) = levels::chosen(
                    categories,
                    &self.class_rows,
                    self.hints.levels.get(&place).map_or(&[], Vec::as_slice),
                    self.tuning,
                );
                let last = (codes.len() + usize::from(codes.len() < levels)) as u8;
                let rest = |code| if categories.level(code).is_some() { last } else { MISSING };
                let mut bin_of = Vec::from_iter((0..categories.level_count()).map(rest));
                codes.iter().zip(1..).for_each(|(&code, bin)| bin_of[code] = bin);
                (
                    categories.codes().look_up(&bin_of),
                    last,
                    Scale::Nominal { levels },
                    Meaning::Levels(codes),
                )
            }
            Values::Numbers(numbers) => {
                let most = self.tuning.bins.min(2 * numbers.rows().isqrt()).clamp(2, MOST_CUTS / 2);
                match quantiles(numbers, &column.field().kind, most, self.tuning) {
                    Quantiles::Values(values) => {
                        let bins = binned(numbers, &values[..values.len().saturating_sub(1)]);
                        (
                            bins,
                            values.len() as u8,
                            Scale::Ordinal,
                            Meaning::Numbers(Quantiles::Values(values)),
                        )
                    }
                    Quantiles::Cuts(cuts) => {
                        let (bins, cuts) = self.refined(place, numbers, &column.field().kind, cuts);
                        (
                            bins,
                            cuts.len() as u8 + 1,
                            Scale::Continuous,
                            Meaning::Numbers(Quantiles::Cuts(cuts)),
                        )
                    }
                }
            }
            Values::Flags(_) => unreachable!("flags are their own bins"),
        };
        let has_missing = bins.contains(&MISSING);
        let is_varied = last > 1 || last == 1 && has_missing;
        // Two values are searched as bits, however they are spelt.
        let bins = match last == 2 && !has_missing && scale != Scale::Continuous {
            true => Bins::Flags(Bits::passing(&bins, |bin| bin == 2)),
            false => Bins::Bytes(bins),
        };
        is_varied.then_some((Feature { bins, last, has_missing, scale, direction: None }, meaning))
    }

    /// Each row's bin and the cuts, with those of the hints and of any tail or band.
    fn refined(
        &self,
        place: usize,
        numbers: &Numbers,
        kind: &Kind,
        mut cuts: Vec<f64>,
    ) -> (Vec<u8>, Vec<f64>) {
        let mut bins = binned(numbers, &cuts);
        let zoomed = |&class: &usize| {
            zoom(
                numbers,
                kind,
                &bins,
                cuts.len() as u8 + 1,
                &self.class_rows[class],
                self.tuning.zoom_nats,
                self.tuning.impurity,
            )
            .cuts
        };
        let hinted = self.hints.cuts.get(&place).into_iter().flatten().rev().copied();
        let added = Vec::from_iter(
            hinted
                .chain(self.sought.iter().flat_map(zoomed))
                .take(MOST_CUTS.saturating_sub(cuts.len())),
        );
        if !added.is_empty() {
            cuts.extend(added);
            cuts.sort_unstable_by(f64::total_cmp);
            cuts.dedup();
            bins = binned(numbers, &cuts);
        }
        (bins, cuts)
    }
}
