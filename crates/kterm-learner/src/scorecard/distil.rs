//! Distillation: more rows for a small table, labelled by teachers.
//!
//! Which cut is best on a few hundred rows is largely luck. Random trees and a long scorecard average
//! that luck away, and the final scorecard is fitted to what they believe. Each added row mixes two
//! real ones, as in the MUNGE of Buciluă, Caruana and Niculescu-Mizil, though they need not be near.

use std::borrow::Cow;

use oracles::Rng;
use rand::{Rng as _, RngExt};

use super::forest::votes;
use super::kernels::softmax;
use super::rows::{Layer, Rows, each_row};
use super::search::Model;
use super::settings::Tuning;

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
    let mut rows =
        Rows::new(real.atoms, real.classes, mixtures(real, copies, rng), weights, Vec::new());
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

/// Each column, followed by its mixtures. A mixture takes half of its features from another row.
fn mixtures(real: &Rows, copies: usize, rng: &mut Rng) -> Vec<Cow<'static, [u8]>> {
    let partner = |row: usize| (row + rng.random_range(1..real.len())) % real.len();
    let partners = Vec::from_iter((1..copies).flat_map(|_| 0..real.len()).map(partner));
    let mixed = |column: &Cow<[u8]>| {
        let mut all = column.repeat(copies);
        for (bins, partners) in all[column.len()..].chunks_mut(64).zip(partners.chunks(64)) {
            let coins = rng.next_u64();
            for (place, (bin, &partner)) in bins.iter_mut().zip(partners).enumerate() {
                *bin =
                    std::hint::select_unpredictable(coins >> place & 1 == 1, column[partner], *bin);
            }
        }
        Cow::Owned(all)
    };
    real.columns.iter().map(mixed).collect()
}
