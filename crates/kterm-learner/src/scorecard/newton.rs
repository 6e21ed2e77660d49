//! The best weights for some terms: ridge logistic regression on cells.
//!
//! With many classes, only the Hessian's block of each class is made. It preconditions conjugate
//! gradients, which for two classes is Newton's method.

use super::cells::Cells;
use super::kernels::{add_scaled, combination, dot, dots, gram, product, softmax};
use super::matrix::{Matrix, inner};
use super::settings::Tuning;

/// One vector for each score.
pub(super) type ByScore<T> = Vec<Vec<T>>;

/// Weights, and the quadratic model of the loss around them.
pub(super) struct Solution {
    /// By score, then term.
    pub(super) weights: ByScore<f64>,
    /// In nats, with the ridge.
    pub(super) loss: f64,
    /// The little that is left of the downhill slope.
    pub(super) slopes: ByScore<f64>,
    /// By score, then cell.
    pub(super) chances: ByScore<f32>,
    /// For a unit of mass in each cell.
    pub(super) curvatures: ByScore<f32>,
    /// The inverse of each score's block of the Hessian.
    pub(super) covariances: Vec<Matrix>,
}

pub(super) struct Problem<'a> {
    holds: &'a [Vec<f32>],
    /// The focused mass of each cell.
    masses: Vec<f32>,
    /// The part of it that is of each score's class.
    targets: ByScore<f32>,
    tuning: &'a Tuning,
    stiffness: f32,
}

/// Weights, with what follows from them.
struct Point {
    weights: ByScore<f64>,
    scores: ByScore<f32>,
    chances: ByScore<f32>,
    loss: f64,
}

impl<'a> Problem<'a> {
    pub(super) fn new(cells: &'a Cells, tuning: &'a Tuning) -> Self {
        let is_binary = cells.masses.len() == 2;
        let scored = &cells.masses[usize::from(is_binary)..];
        Self {
            holds: &cells.holds,
            masses: cells.focused(&cells.masses),
            targets: scored.iter().map(|masses| product(masses, &cells.focus)).collect(),
            tuning,
            stiffness: if is_binary { 1.0 } else { tuning.stiffness as f32 },
        }
    }

    /// Descends from `weights` until a step would save less than `tolerance`. It gives up once the
    /// loss cannot fall below `to_beat`.
    pub(super) fn solve(
        &self,
        weights: ByScore<f64>,
        tolerance: f64,
        to_beat: f64,
    ) -> Option<Solution> {
        let scores = self.scores(&weights);
        let mut point = self.point(weights, scores);
        for hessian in 1.. {
            let curvature = |chance: &f32| self.stiffness * chance * (1.0 - chance) + 1e-5;
            let curvatures =
                Vec::from_iter(point.chances.iter().map(|own| own.iter().map(curvature).collect()));
            let covariances =
                Vec::from_iter(curvatures.iter().map(|own: &Vec<f32>| self.hessian(own).inverse()));
            let (mut direction, mut last_hope) = (point.weights.clone(), f64::INFINITY);
            for step in 0..=self.tuning.newton_steps {
                let slopes = self.slopes(&point);
                let newton = Vec::from_iter(
                    covariances.iter().zip(&slopes).map(|(block, slopes)| block.times(slopes)),
                );
                let hope = 0.5 * inner_by_score(&newton, &slopes);
                // The quadratic model may understate the fall, but seldom threefold.
                if point.loss - 3.0 * hope > to_beat {
                    return None;
                }
                if hope < tolerance
                    || (hessian, step) == (self.tuning.newton_steps, self.tuning.newton_steps)
                {
                    let Point { weights, chances, loss, .. } = point;
                    return (loss < to_beat).then_some(Solution {
                        weights,
                        loss,
                        slopes,
                        chances,
                        curvatures,
                        covariances,
                    });
                }
                if step < self.tuning.newton_steps {
                    direction = moved(&newton, hope / last_hope, &direction);
                    point = self.line_search(
                        point,
                        &direction,
                        inner_by_score(&slopes, &direction),
                        tolerance,
                    );
                    last_hope = hope;
                }
            }
        }
        unreachable!("the last step returns")
    }

    /// A Newton step along `direction`, shortened until the loss does not rise.
    fn line_search(
        &self,
        from: Point,
        direction: &ByScore<f64>,
        slope: f64,
        tolerance: f64,
    ) -> Point {
        let change = self.scores(direction);
        let longest =
            direction.iter().flatten().fold(1e-9, |longest, step| step.abs().max(longest));
        let length = (slope / self.curvature_along(direction, &change, &from.chances))
            .min(self.tuning.longest_step / longest);
        let at = |length: f64| {
            let mut scores = from.scores.clone();
            scores
                .iter_mut()
                .zip(&change)
                .for_each(|(score, change)| add_scaled(score, length as f32, change));
            self.point(moved(&from.weights, length, direction), scores)
        };
        let mut tried = [length, length / 3.0, length / 10.0].into_iter().map(at);
        let better = tried.find(|point| point.loss < from.loss + tolerance);
        better.unwrap_or(from)
    }

    fn scores(&self, weights: &ByScore<f64>) -> ByScore<f32> {
        weights.iter().map(|weights| combination(self.holds, weights)).collect()
    }

    fn point(&self, weights: ByScore<f64>, scores: ByScore<f32>) -> Point {
        let (chances, normalisers) = softmax(&scores);
        // The cells' own losses are summed, since the two sums apart would cancel most digits.
        let mut losses = product(&normalisers, &self.masses);
        scores
            .iter()
            .zip(&self.targets)
            .for_each(|(score, targets)| add_scaled(&mut losses, -1.0, &product(score, targets)));
        let loss = dot(&losses, &self.holds[0]) + 0.5 * self.ridge_norm(&weights);
        Point { weights, scores, chances, loss }
    }

    fn ridge_of(&self, term: usize) -> f64 {
        if term == 0 { self.tuning.intercept_ridge } else { self.tuning.ridge }
    }

    fn ridge_norm(&self, weights: &ByScore<f64>) -> f64 {
        let weights = weights.iter().flat_map(|weights| weights.iter().enumerate());
        weights.map(|(term, weight)| self.ridge_of(term) * weight * weight).sum()
    }

    fn slopes(&self, point: &Point) -> ByScore<f64> {
        let of_score = |score: usize| {
            let mut residuals = self.targets[score].clone();
            add_scaled(&mut residuals, -1.0, &product(&point.chances[score], &self.masses));
            let slopes =
                dots(self.holds, &residuals).into_iter().zip(&point.weights[score]).enumerate();
            slopes.map(|(term, (slope, weight))| slope - self.ridge_of(term) * weight).collect()
        };
        (0..self.targets.len()).map(of_score).collect()
    }

    fn hessian(&self, curvatures: &[f32]) -> Matrix {
        let curvatures = product(curvatures, &self.masses);
        let mut rows = gram(self.holds, &curvatures);
        Matrix::symmetric(self.holds.len(), |term| {
            rows[term][term] += self.ridge_of(term);
            std::mem::take(&mut rows[term])
        })
    }

    /// The exact second derivative: the variance, over the classes, of the change of score.
    fn curvature_along(
        &self,
        direction: &ByScore<f64>,
        change: &ByScore<f32>,
        chances: &ByScore<f32>,
    ) -> f64 {
        let (mut means, mut variances) =
            (vec![0.0; self.masses.len()], vec![0.0; self.masses.len()]);
        for (change, chances) in change.iter().zip(chances) {
            let weighted = product(change, chances);
            add_scaled(&mut means, 1.0, &weighted);
            add_scaled(&mut variances, 1.0, &product(&weighted, change));
        }
        add_scaled(&mut variances, -1.0, &product(&means, &means));
        dot(&variances, &self.masses).max(0.0) + self.ridge_norm(direction)
    }
}

fn inner_by_score(left: &ByScore<f64>, right: &ByScore<f64>) -> f64 {
    left.iter().zip(right).map(|(left, right)| inner(left, right)).sum()
}

fn moved(from: &ByScore<f64>, length: f64, direction: &ByScore<f64>) -> ByScore<f64> {
    let of_score = |(from, steps): (&Vec<f64>, &Vec<f64>)| {
        from.iter().zip(steps).map(|(from, step)| from + length * step).collect()
    };
    from.iter().zip(direction).map(of_score).collect()
}
