//! Scorecards of every size, and the choice of one.

use boolcore::{KTerm, Outer};

use super::card::Card;
use super::descent::{Descent, literals};
use super::excerpt::Excerpt;
use super::grid::Grid;
use super::logistic::{Cells, Logistic};
use super::prices::Prices;
use super::threads::{enter, map};
use super::{Scorecards, least, smooth};
use crate::fit::Options;

pub(crate) struct Sizes {
    excerpt: Excerpt,
    grid: Grid,
    prices: Prices,
    /// Those within the limits, from a constant up.
    models: Vec<Logistic>,
}

impl Sizes {
    /// A small table goes on from its largest model on smoothed rows, where only brevity has a price.
    pub(crate) fn new(scorecards: Scorecards, options: &Options) -> Self {
        let Scorecards { excerpt, mut prices, path: mut models } = scorecards;
        let mut rng = oracles::stream(options.seed, &["smoothing"]);
        let smooth = || smooth::smoothed(&excerpt.grid, excerpt.weights, &models[0], &mut rng);
        let smoothed = (!options.is_late()).then(smooth).flatten();
        if let Some(grid) = &smoothed {
            prices = prices.for_brevity_alone();
            let mut descent = Descent::new(grid, &prices, models[0].terms.clone(), options);
            descent.descend(&[]);
            models = descent.prune();
        }
        let grid = smoothed.unwrap_or_else(|| excerpt.grid.clone());
        models.retain(|model| options.allows(model.terms.len(), literals(&model.terms)));
        models.reverse();
        Self { excerpt, grid, prices, models }
    }

    /// The scorecard that is worth its literals.
    pub(crate) fn best(&self, options: &Options) -> KTerm {
        let toll = if options.use_all_terms { 0.0 } else { self.prices.toll };
        let price = |model: &&Logistic| {
            self.prices.of_errors(model.missed) + toll * literals(&model.terms) as f64
        };
        self.rounded(least(&self.models, price).expect("a constant is within any limits"))
    }

    pub(crate) fn all(&self) -> Vec<KTerm> {
        enter(&self.grid, || map(&self.grid, &self.models, |model| self.rounded(model)))
    }

    fn rounded(&self, model: &Logistic) -> KTerm {
        let cells = Cells::new(&self.grid, model.clone(), self.prices.line());
        let mut card = Card::rounded(&cells, &self.prices);
        card.sharpen(&self.grid, &self.prices);
        let terms = card.terms.iter().map(|term| self.excerpt.export(term)).collect();
        let outer = Outer::Scorecard { points: card.points, threshold: card.threshold };
        KTerm::new(terms, outer).expect("each term has its points")
    }
}
