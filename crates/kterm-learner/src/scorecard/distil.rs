//! Distillation: more rows for a small table, labelled by teachers.
//!
//! Which cut is best on a few hundred rows is largely luck. Random trees and a long scorecard average
//! that luck away, and the final scorecard is fitted to what they believe. The added rows mix near
//! neighbours, as in the MUNGE of Buciluă, Caruana and Niculescu-Mizil.

use std::borrow::Cow;

use oracles::Rng;
use rand::{Rng as _, RngExt};

use super::forest::votes;
use super::kernels::softmax;
use super::rows::{Layer, Rows, each_row};
use super::search::Model;
use super::settings::Tuning;
use crate::binned::Scale;

/// The real rows and `copies - 1` mixtures of each. Together they weigh what the real rows did.
pub(super) fn distilled<'a>(
    real: &Rows<'a>,
    teacher: &Model,
    copies: usize,
    tuning: &Tuning,
    rng: &mut Rng,
) -> Rows<'a> {
    let weights =
        Vec::from_iter(real.weights.iter().map(|weight| weight / copies as f32)).repeat(copies);
    let mut rows = Rows::new(
        real.atoms,
        real.classes,
        mixtures(real, copies, tuning, rng),
        weights,
        Vec::new(),
    );
    let (by_trees, by_teacher) = (votes(real, &rows, tuning, rng), chances(&rows, teacher));
    let share = tuning.teacher_share as f32;
    let layer = |class: usize| {
        let mass = |(row, weight): (usize, &f32)| match real.layers[0].classes.get(row) {
            Some(&label) => weight * f32::from(usize::from(label) == class),
            None => {
                weight
                    * (share * by_teacher[class][row]
                        + (1.0 - share) * by_trees[row * real.classes + class])
                        .max(0.0)
            }
        };
        Layer {
            classes: vec![class as u8; rows.len()],
            masses: rows.weights.iter().enumerate().map(mass).collect(),
        }
    };
    rows.layers = (0..real.classes).map(layer).collect();
    rows
}

/// By class, then row.
fn chances(rows: &Rows, model: &Model) -> Vec<Vec<f32>> {
    let mut scores = vec![vec![0.0; rows.len()]; rows.classes];
    for (index, term) in model.terms.iter().enumerate() {
        let cover = rows.cover(term);
        for (scores, weights) in scores[rows.scored()].iter_mut().zip(&model.weights) {
            each_row(cover.words().iter().copied(), |row| scores[row] += weights[index] as f32);
        }
    }
    softmax(&scores).0
}

/// Each column, followed by its mixtures. A mixture takes half of its features from a neighbour.
fn mixtures(real: &Rows, copies: usize, tuning: &Tuning, rng: &mut Rng) -> Vec<Cow<'static, [u8]>> {
    /// Two categories are as far apart as two numbers that are half of their range apart, or more.
    const FAR: u16 = 32;
    let step = |input: &super::rows::Input| match input.feature.scale {
        Scale::Nominal { .. } => FAR,
        _ => (2 * FAR / u16::from(input.feature.last)).max(1),
    };
    let (steps, width) = (Vec::from_iter(real.atoms.inputs.iter().map(step)), real.columns.len());
    let slots = |row: usize| &real.slots[row * width..][..width];
    let distance = |first: usize, second: usize| {
        let features = slots(first).iter().zip(slots(second)).zip(&steps);
        let apart = features.map(|((first, second), step)| {
            (first.abs_diff(*second).wrapping_mul(*step) as i16).min(FAR as i16)
        });
        apart.fold(0, i16::wrapping_add)
    };
    let mut neighbour = |row: usize| {
        let others =
            (0..tuning.neighbours).map(|_| (row + rng.random_range(1..real.len())) % real.len());
        others.min_by_key(|&other| distance(row, other)).unwrap_or(row)
    };
    let neighbours = Vec::from_iter((1..copies).flat_map(|_| 0..real.len()).map(&mut neighbour));
    let mixed = |column: &Cow<[u8]>| {
        let mut all = column.repeat(copies);
        for (bins, neighbours) in all[column.len()..].chunks_mut(64).zip(neighbours.chunks(64)) {
            let coins = rng.next_u64();
            for (place, (bin, &neighbour)) in bins.iter_mut().zip(neighbours).enumerate() {
                *bin = std::hint::select_unpredictable(
                    coins >> place & 1 == 1,
                    column[neighbour],
                    *bin,
                );
            }
        }
        Cow::Owned(all)
    };
    real.columns.iter().map(mixed).collect()
}
