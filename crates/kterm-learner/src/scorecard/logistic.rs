//! A fitted model, and the one move of the search: add a term, remove one, or both.

use boolcore::{Bits, Term};

use super::cells::{Cells, Masses, summed};
use super::kernels::{dot, dots, product};
use super::matrix::inner;
use super::newton::{Problem, Solution};
use super::rows::{Rows, each_row};
use super::settings::Tuning;

/// A cell's pattern of terms is 128 bits, of which the intercept and a swap take one each.
pub(super) const MOST_TERMS: usize = 126;

pub(super) struct Logistic<'a> {
    pub(super) rows: &'a Rows<'a>,
    pub(super) tuning: &'a Tuning,
    /// The first is the intercept.
    pub(super) terms: Vec<Term>,
    pub(super) cells: Cells,
    pub(super) cell_of: Vec<u32>,
    pub(super) solution: Solution,
    /// Whether a term has gone since the cells were merged.
    may_merge: bool,
}

/// A new term, and what the quadratic model says of it once all other weights have adapted.
pub(super) struct Offer {
    pub(super) term: Term,
    cover: Bits,
    inside: Masses,
    effects: Vec<Effect>,
}

/// An offer's effect on one score.
struct Effect {
    weight: f64,
    /// The curvature that the other terms leave to the new one.
    curvature: f64,
    /// How much each other weight falls for a unit of the new one.
    overlaps: Vec<f64>,
}

impl Offer {
    /// The estimated fall in the loss.
    pub(super) fn gain(&self) -> f64 {
        self.effects.iter().map(|effect| 0.5 * effect.curvature * effect.weight.powi(2)).sum()
    }
}

impl<'a> Logistic<'a> {
    pub(super) fn constant(rows: &'a Rows, tuning: &'a Tuning) -> Self {
        let cells = Cells::whole(rows);
        let log_mass = |class: usize| f64::from(cells.masses[class][0] + 0.5).ln();
        let base = if rows.classes == 2 {
            log_mass(0)
        } else {
            (0..rows.classes).map(log_mass).sum::<f64>() / rows.classes as f64
        };
        let start = rows.scored().map(|class| vec![log_mass(class) - base]).collect();
        let solution =
            Problem::new(&cells, tuning).solve(start, 1e-3, f64::MAX).expect("any loss will do");
        Self {
            rows,
            tuning,
            terms: vec![Term::default()],
            cells,
            cell_of: vec![0; rows.len()],
            solution,
            may_merge: false,
        }
    }

    /// The number of literals.
    pub(super) fn size(&self) -> usize {
        self.terms.iter().map(Term::len).sum()
    }

    /// Refits, with more weight on the rows whose class is in doubt if `focuses` is set. For two
    /// classes this is Fisher scoring of a proper loss that cares most about the boundary.
    pub(super) fn refit(&mut self, focuses: bool, tolerance: f64) {
        let chances = &self.solution.chances;
        let doubt = |cell: usize| {
            let top = chances.iter().map(|chances| chances[cell]).fold(0.0, f32::max);
            if chances.len() > 1 && top < 0.5 { 1.0 } else { 4.0 * top * (1.0 - top) }
        };
        let mut doubts = Vec::from_iter((0..self.cells.len()).map(doubt));
        if std::mem::take(&mut self.may_merge) {
            let (moves, firsts) = self.cells.merge();
            self.cell_of.iter_mut().for_each(|cell| *cell = moves[*cell as usize]);
            doubts = firsts.into_iter().map(|cell| doubts[cell]).collect();
        } else if !focuses {
            return;
        }
        if focuses {
            let focus =
                Vec::from_iter(doubts.iter().map(|doubt| {
                    self.tuning.focus_floor as f32 + doubt.powi(self.tuning.focus_power)
                }));
            // The total curvature stays, so that a nat is worth what it was.
            let curvatures = product(&summed(&self.cells.masses), &doubts);
            let scale =
                (dot(&curvatures, &self.cells.holds[0]) + 1e-9) / (dot(&curvatures, &focus) + 1e-9);
            self.cells.focus = focus.iter().map(|focus| focus * scale as f32).collect();
        }
        let problem = Problem::new(&self.cells, self.tuning);
        self.solution = problem
            .solve(self.solution.weights.clone(), tolerance, f64::MAX)
            .expect("any loss will do");
    }

    /// The log-loss of the rows without focus, and the mass of those that it gets wrong.
    pub(super) fn loss_and_errors(&self) -> (f64, f64) {
        let (masses, weights) = (&self.cells.masses, &self.solution.weights);
        let scores = Vec::from_iter(
            weights.iter().map(|weights| super::kernels::combination(&self.cells.holds, weights)),
        );
        let mut losses = product(&super::kernels::softmax(&scores).1, &summed(masses));
        let (mut tops, mut right) = (vec![f32::MIN; self.cells.len()], masses[0].clone());
        if self.rows.classes == 2 {
            tops.fill(0.0);
        }
        for (score, masses) in scores.iter().zip(&masses[self.rows.scored()]) {
            let cells = losses.iter_mut().zip(&mut tops).zip(&mut right);
            for (((loss, top), right), (&score, &mass)) in cells.zip(score.iter().zip(masses)) {
                *loss -= score * mass;
                (*top, *right) = if score > *top { (score, mass) } else { (*top, *right) };
            }
        }
        let total = |values: &[f32]| dot(values, &self.cells.holds[0]);
        (total(&losses), total(&summed(masses)) - total(&right))
    }

    pub(super) fn offer(&self, term: Term) -> Offer {
        let cover = self.rows.cover(&term);
        let inside = self.cells.inside(self.rows, &self.cell_of, &cover);
        let masses = self.cells.focused(&inside);
        let Solution { chances, curvatures, covariances, slopes, .. } = &self.solution;
        let effect = |(score, targets): (usize, &Vec<f32>)| {
            let shared = dots(&self.cells.holds, &product(&masses, &curvatures[score]));
            let overlaps = covariances[score].times(&shared);
            let curvature = (shared[0] - inner(&shared, &overlaps)).max(0.0) + self.tuning.ridge;
            let residual = dot(targets, &self.cells.focus) - dot(&masses, &chances[score]);
            Effect {
                weight: (residual - inner(&overlaps, &slopes[score])) / curvature,
                curvature,
                overlaps,
            }
        };
        let effects = inside[self.rows.scored()].iter().enumerate().map(effect).collect();
        Offer { term, cover, inside, effects }
    }

    /// The estimated rise in the loss from removing a term, after any offer has been added.
    pub(super) fn harm(&self, term: usize, offer: Option<&Offer>) -> f64 {
        let of_score = |score: usize| {
            let mut weight = self.solution.weights[score][term];
            let mut variance = self.solution.covariances[score][term][term];
            if let Some(effect) = offer.map(|offer| &offer.effects[score]) {
                weight -= effect.overlaps[term] * effect.weight;
                variance += effect.overlaps[term].powi(2) / effect.curvature;
            }
            0.5 * weight * weight / variance
        };
        (0..self.solution.weights.len()).map(of_score).sum()
    }

    /// A term whose weight breaks a monotone constraint.
    pub(super) fn violation(&self) -> Option<usize> {
        let mut weights = self.terms.iter().zip(&self.solution.weights[0]);
        weights.position(|(term, &weight)| !self.rows.atoms.allow(term, weight))
    }

    /// Makes the move if its true loss is below `to_beat`. An added term must keep the constraints.
    pub(super) fn try_move(
        &mut self,
        offer: Option<Offer>,
        removed: Option<usize>,
        to_beat: f64,
        tolerance: f64,
    ) -> bool {
        let (mut cells, moves) = match &offer {
            Some(offer) => self.cells.split(&offer.inside),
            None => (self.cells.clone(), Vec::new()),
        };
        let mut terms = Vec::from_iter(
            self.terms.iter().chain(offer.as_ref().map(|offer| &offer.term)).cloned(),
        );
        if let Some(term) = removed {
            cells.holds.remove(term);
            terms.remove(term);
        }
        let guess =
            |score| self.guess(score, offer.as_ref().map(|offer| &offer.effects[score]), removed);
        let start = (0..self.solution.weights.len()).map(guess).collect();
        let Some(solution) = Problem::new(&cells, self.tuning).solve(start, tolerance, to_beat)
        else {
            return false;
        };
        if let Some(offer) = offer {
            if !terms
                .iter()
                .zip(&solution.weights[0])
                .all(|(term, &weight)| self.rows.atoms.allow(term, weight))
            {
                return false;
            }
            each_row(offer.cover.words().iter().copied(), |row| {
                self.cell_of[row] = moves[self.cell_of[row] as usize]
            });
        }
        (self.terms, self.cells, self.solution) = (terms, cells, solution);
        self.may_merge |= removed.is_some();
        true
    }

    /// One score's weights after a move, by the quadratic model.
    fn guess(&self, score: usize, effect: Option<&Effect>, removed: Option<usize>) -> Vec<f64> {
        let mut weights = self.solution.weights[score].clone();
        if let Some(effect) = effect {
            let longest = if removed.is_some() { f64::MAX } else { self.tuning.longest_step };
            let added = effect.weight.clamp(-longest, longest);
            weights
                .iter_mut()
                .zip(&effect.overlaps)
                .for_each(|(weight, overlap)| *weight -= added * overlap);
            weights.push(added);
        }
        let Some(term) = removed else { return weights };
        // Each other weight takes over a part of the removed one, by their covariance.
        let mut covariances = self.solution.covariances[score][term].to_vec();
        if let Some(Effect { curvature, overlaps, .. }) = effect {
            let factor = overlaps[term] / curvature;
            covariances
                .iter_mut()
                .zip(overlaps)
                .for_each(|(covariance, overlap)| *covariance += factor * overlap);
            covariances.push(-factor);
        }
        let scale = weights[term] / covariances[term];
        weights
            .iter_mut()
            .zip(covariances)
            .for_each(|(weight, covariance)| *weight -= scale * covariance);
        weights.remove(term);
        weights
    }
}
