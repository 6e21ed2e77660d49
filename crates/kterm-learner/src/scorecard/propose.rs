//! Finds terms that are likely to help, from histograms of the loss's slope and curvature.

use boolcore::{Bits, Literal, Term};

use super::kernels::{Gain, add_gains, add_scaled, greatest, product};
use super::logistic::Logistic;
use super::rows::{SLOTS, each_row};
use crate::binned::Scale;

/// A term that may be worth an exact offer.
pub(super) struct Proposal {
    pub(super) term: Term,
    /// The estimated fall in the loss, if it is added or takes the place of `replaces`.
    pub(super) gain: f64,
    pub(super) replaces: Option<usize>,
}

/// A slope and a curvature for each slot. As a slot cannot index past it, no bounds are checked.
pub(super) type Histogram = [[f32; 2]; SLOTS];

/// Over some rows and for one score, the slope and curvature where each atom holds, and in all.
#[derive(Clone)]
struct Sums {
    slopes: Vec<f32>,
    curvatures: Vec<f32>,
    total: [f32; 2],
}

impl Sums {
    fn add(&mut self, scale: f32, other: &Self) {
        add_scaled(&mut self.slopes, scale, &other.slopes);
        add_scaled(&mut self.curvatures, scale, &other.curvatures);
        self.total = [0, 1].map(|part| self.total[part] + scale * other.total[part]);
    }
}

/// For one score: the rows that were drawn, and each one's slope and curvature over its chance.
struct Subsample {
    drawn: Bits,
    derivatives: Vec<[f32; 2]>,
}

pub(super) struct Proposer<'a> {
    model: &'a Logistic<'a>,
    subsamples: Vec<Subsample>,
    histogram: &'a mut Histogram,
    found: Vec<Proposal>,
}

impl<'a> Proposer<'a> {
    /// Draws each row with a chance in proportion to its slope and curvature, so that the noise in a
    /// gain is a fixed share of `penalty`. `luck` has a uniform number for each row.
    pub(super) fn new(
        model: &'a Logistic,
        penalty: f64,
        luck: &[f32],
        histogram: &'a mut Histogram,
    ) -> Self {
        let (rows, focus) = (model.rows, &model.cells.focus);
        let eagerness = (model.tuning.sampling / penalty) as f32;
        let subsample = |(score, class): (usize, usize)| {
            let expected = product(&model.solution.chances[score], focus);
            let curvatures = product(&model.solution.curvatures[score], focus);
            let by_cell = Vec::from_iter(
                (0..focus.len()).map(|cell| [focus[cell], expected[cell], curvatures[cell]]),
            );
            let mut targets = vec![0.0; rows.len()];
            for layer in &rows.layers {
                for ((target, &own), &mass) in
                    targets.iter_mut().zip(&layer.classes).zip(&layer.masses)
                {
                    *target += if own == class as u8 { mass } else { 0.0 };
                }
            }
            let of_row = |((&cell, weight), target): ((&u32, &f32), f32)| {
                let [focus, expected, curvature] = by_cell[cell as usize];
                [focus * target - weight * expected, weight * curvature]
            };
            let mut derivatives =
                Vec::from_iter(model.cell_of.iter().zip(&rows.weights).zip(targets).map(of_row));
            for (pair, &luck) in derivatives.iter_mut().zip(luck) {
                let chance = eagerness * (pair[0].abs() + pair[1]);
                let scale =
                    if luck < chance { 1.0 / if chance < 1.0 { chance } else { 1.0 } } else { 0.0 };
                *pair = [pair[0] * scale, pair[1] * scale];
            }
            Subsample { drawn: Bits::passing(&derivatives, |pair| pair[1] > 0.0), derivatives }
        };
        Self {
            model,
            subsamples: rows.scored().enumerate().map(subsample).collect(),
            histogram,
            found: Vec::new(),
        }
    }

    /// New single literals, and the neighbours of each term.
    pub(super) fn proposals(mut self) -> Vec<Proposal> {
        let all = self.sums(&Term::default());
        self.extend(&Term::default(), [&all, &all], self.model.tuning.offers, None);
        (1..self.model.terms.len()).for_each(|term| self.vary(term, &all));
        self.found
    }

    /// Proposes a term with a literal more, less or changed, beside it or in its place.
    fn vary(&mut self, index: usize, all: &[Sums]) {
        let term = &self.model.terms[index];
        let inside = self.sums(term);
        // The sums over rows that include the term's, as they would be without its weight.
        let without_weight = |sums: &[Sums]| {
            let mut sums = sums.to_vec();
            for ((sums, inside), weights) in
                sums.iter_mut().zip(&inside).zip(&self.model.solution.weights)
            {
                add_scaled(&mut sums.slopes, weights[index] as f32, &inside.curvatures);
                sums.total[0] += weights[index] as f32 * inside.total[1];
            }
            sums
        };
        let (all_freed, inside_freed) = (without_weight(all), without_weight(&inside));
        let in_its_place = Some((index, self.gain(&inside_freed, &all_freed)));
        self.extend(term, [&inside, &inside], 1, None);
        self.extend(term, [&inside_freed, &all_freed], 1, in_its_place);
        for literal in term.iter() {
            let parent = term.without(literal);
            let sibling = parent.with(!literal);
            let beside =
                if parent.is_empty() { combined(all, -1.0, &inside) } else { self.sums(&sibling) };
            let around = combined(&beside, 1.0, &inside_freed);
            // Two, as the best is often the term itself.
            self.extend(&parent, [&around, &all_freed], 2, in_its_place);
            if parent.is_empty() {
                self.extend(&sibling, [&beside, &beside], 1, None);
                self.extend(&sibling, [&beside, &all_freed], 1, in_its_place);
            } else {
                self.keep(parent, self.gain(&around, &all_freed), in_its_place);
            }
        }
    }

    /// Keeps a proposal. If it replaces a term, what that term gains is lost.
    fn keep(&mut self, term: Term, gain: f32, replaces: Option<(usize, f32)>) {
        let gain = f64::from(gain - replaces.map_or(0.0, |old| old.1));
        self.found.push(Proposal { term, gain, replaces: replaces.map(|old| old.0) });
    }

    /// For each score, the sums over the rows of a term.
    fn sums(&mut self, term: &Term) -> Vec<Sums> {
        let (rows, histogram) = (self.model.rows, &mut *self.histogram);
        let (cover, atoms, width) = (rows.cover(term), rows.atoms, rows.columns.len());
        let plus = |left: [f32; 2], right: [f32; 2]| [left[0] + right[0], left[1] + right[1]];
        let of_score = |Subsample { drawn, derivatives }: &Subsample| {
            histogram[..atoms.slots].fill([0.0; 2]);
            each_row(
                cover.words().iter().zip(drawn.words()).map(|(cover, drawn)| cover & drawn),
                |row| {
                    let pair = derivatives[row];
                    for &slot in &rows.slots[row * width..][..width] {
                        histogram[usize::from(slot)] = plus(histogram[usize::from(slot)], pair);
                    }
                },
            );
            let mut total = [0.0; 2];
            for input in &atoms.inputs {
                total = [0.0; 2];
                for bin in &mut histogram[input.slots.clone()] {
                    total = plus(total, *bin);
                    *bin = total;
                }
            }
            let (mut slopes, mut curvatures) = (vec![0.0; atoms.len()], vec![0.0; atoms.len()]);
            for ((slope, curvature), span) in
                slopes.iter_mut().zip(&mut curvatures).zip(&atoms.spans)
            {
                let [before, through] = span.map(|slot| histogram[usize::from(slot)]);
                (*slope, *curvature) = (through[0] - before[0], through[1] - before[1]);
            }
            Sums { slopes, curvatures, total }
        };
        self.subsamples.iter().map(of_score).collect()
    }

    /// The gain of a weight for the rows `inside`, if the rows `around` them have one.
    fn gain(&self, inside: &[Sums], around: &[Sums]) -> f32 {
        let of_score = |(inside, around): (&Sums, &Sums)| {
            Gain::within(around.total, self.model.tuning.ridge as f32).of(
                inside.total[0],
                inside.total[1],
                0.0,
            )
        };
        inside.iter().zip(around).map(of_score).sum()
    }

    /// Proposes `parent` with its best literal of each of the `count` best features.
    fn extend(
        &mut self,
        parent: &Term,
        [inside, around]: [&[Sums]; 2],
        count: usize,
        replaces: Option<(usize, f32)>,
    ) {
        let (atoms, tuning) = (self.model.rows.atoms, self.model.tuning);
        if parent.len() >= tuning.term_length {
            return;
        }
        let mut gains = vec![0.0; 2 * atoms.len()];
        let (plain, negated) = gains.split_at_mut(atoms.len());
        for (inside, around) in inside.iter().zip(around) {
            let gain = Gain::within(around.total, tuning.ridge as f32);
            add_gains(
                [plain, negated],
                [&inside.slopes, &inside.curvatures],
                inside.total,
                &atoms.signs,
                gain,
            );
        }
        for _ in 0..count {
            let top = greatest(&gains);
            let Some(place) = position(&gains, top).filter(|_| top > 0.0) else { return };
            let (atom, value) = (place % atoms.len(), place < atoms.len());
            self.keep(parent.with(Literal::new(atom, value)), top, replaces);
            let input =
                &atoms.inputs[atoms.inputs.partition_point(|input| input.atoms.end <= atom)];
            // The next best threshold is nearly the same test, but the next best category is not.
            let has_many_levels =
                matches!(input.feature.scale, Scale::Nominal { levels } if levels > count);
            let same_feature =
                if has_many_levels && count > 2 { atom..atom + 1 } else { input.atoms.clone() };
            gains
                .chunks_exact_mut(atoms.len())
                .for_each(|gains| gains[same_feature.clone()].fill(0.0));
        }
    }
}

/// The first place of a value. Blocks are tested whole, which vectorises.
fn position(values: &[f32], wanted: f32) -> Option<usize> {
    const BLOCK: usize = 32;
    let block = values
        .chunks(BLOCK)
        .position(|block| block.iter().fold(false, |any, &value| any | (value == wanted)))?;
    Some(block * BLOCK + values[block * BLOCK..].iter().position(|&value| value == wanted)?)
}

fn combined(sums: &[Sums], scale: f32, others: &[Sums]) -> Vec<Sums> {
    let mut sums = sums.to_vec();
    sums.iter_mut().zip(others).for_each(|(sums, other)| sums.add(scale, other));
    sums
}
