//! Where the program gives no answer. Runs there tell nothing, and each may cost a whole time-out.

use boolcore::{Bits, Columns, KTerm, Outer, Point};
use kterm_learner::search::{self, Sample};
use oracles::Rng;
use rand::seq::IteratorRandom;

use crate::check::TRIES;
use crate::guess::Effort;
use crate::history::History;
use crate::wording::reworded;

/// Fewer unanswered runs than this cannot show a pattern.
const MIN_UNANSWERED: usize = 8;

#[derive(Default)]
pub(crate) struct BlindSpots {
    /// An OR of terms, under which nearly no run was answered.
    pub(crate) formula: Option<KTerm>,
    /// The number of unanswered runs at the last fit.
    fitted_to: usize,
}

impl BlindSpots {
    pub(crate) fn contain(&self, point: &Point) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.eval(point))
    }

    /// Fits the formula again if the runs have outgrown it.
    pub(crate) fn update(&mut self, history: &History, vars: usize, rng: &mut Rng) {
        let runs = history.runs();
        let unanswered: Bits = runs.iter().map(|run| run.failed.is_none()).collect();
        let count = unanswered.count_ones();
        let refuted = runs.iter().any(|run| run.failed.is_some() && self.contain(&run.point));
        if count < MIN_UNANSWERED || !refuted && 4 * count < 5 * self.fitted_to {
            return;
        }
        self.fitted_to = count;
        let points: Vec<Point> = runs.iter().map(|run| run.point.clone()).collect();
        let columns = Columns::from_points(&points, vars);
        let start = self.formula.take().unwrap_or(KTerm::constant(false));
        let fits = search::resume(
            &Sample::new(&columns, &unanswered),
            &Effort::Quick.options(rng),
            &start,
        );
        let trusted = |formula: &KTerm| {
            let mut inside = formula.eval_columns(&columns);
            let covered = inside.count_ones();
            inside &= &unanswered;
            *formula.outer() == Outer::AnyOf
                && formula.k() > 0
                && 10 * inside.count_ones() >= 9 * covered
        };
        self.formula = fits.iter().map(|fit| reworded(&fit.formula)).find(trusted);
    }

    /// Moves `point` out of the blind spots, as far as flips that are `allowed` can.
    pub(crate) fn avoid(&self, point: &mut Point, allowed: impl Fn(&Point) -> bool, rng: &mut Rng) {
        let Some(formula) = &self.formula else { return };
        for _ in 0..TRIES + 2 * formula.k() {
            let holding = formula.terms().iter().filter(|term| term.eval(point));
            let Some(literal) = holding.flat_map(|term| term.iter()).choose(rng) else { return };
            point.flip(literal.var());
            if !allowed(point) {
                point.flip(literal.var());
            }
        }
    }
}
