//! The scorecard head: g holds when the points of the terms that hold reach a threshold.
//!
//! It suits noisy tables, where many fields each say a little. [`Scorecards`] is a logistic model
//! on terms, grown under prices that keep noise out: it shows whether there is structure, and
//! whether a logical formula has it better. [`Sizes`] then makes the rule itself.

mod card;
mod descent;
mod estimate;
mod excerpt;
mod forest;
mod grid;
mod logistic;
mod prices;
mod propose;
mod sizes;
mod smooth;
mod threads;

use boolcore::{KTerm, Outer};

use self::descent::Descent;
use self::excerpt::Excerpt;
use self::grid::{Mass, sum};
use self::logistic::Logistic;
use self::prices::Prices;
pub(crate) use self::prices::entropy;
pub(crate) use self::sizes::Sizes;
use crate::fit::{Data, Options};
use crate::search::Found;

/// From this many rows, a descent starts on a part of them.
const STAGED_ROWS: usize = 1 << 14;
/// That part is one row in this many.
const STAGE_STRIDE: usize = 8;
/// The terms of a logical formula that are tried in a scorecard.
const MAX_HINTS: usize = 8;
/// A model must save this many bits more than it costs, which random labels do in a few tables of
/// a hundred.
const PROOF_BITS: f64 = 3.0;
/// The bits by which a logical formula must lead under the scorecard's prices...
const PRICED_LEAD: f64 = 5.0;
/// ...or, in a table without measurements, at full code length.
const CODED_LEAD: f64 = 20.0;
/// A truth table of more terms than this, over measurements, is unreadable...
const READABLE_TABLE_TERMS: usize = 5;
/// ...so its errors must cost at most this share of the scorecard's.
const UNREADABLE_ERROR_SHARE: f64 = 0.9;

/// Logistic models of every size for one table.
pub(crate) struct Scorecards {
    excerpt: Excerpt,
    prices: Prices,
    /// From the largest to a constant.
    path: Vec<Logistic>,
}

impl Scorecards {
    /// Fits a table that has both classes, with the terms of its logical formula as hints.
    pub(crate) fn fit(data: &Data, logic: &KTerm, options: &Options) -> Self {
        let classes = data.classes().map(|rows| rows as f64);
        // Balancing is half in the rows' weights and half in the stakes, because full weights
        // would fit the noise of the rare rows.
        let balance = |rows: f64| (classes[0].max(classes[1]) / rows).sqrt();
        let stakes = if options.balanced { classes.map(balance) } else { [1.0; 2] };
        let mut rng = oracles::stream(options.seed, &["scorecard"]);
        let excerpt = Excerpt::new(data, logic.terms(), stakes, &mut rng);
        let grid = &excerpt.grid;
        let mut prices = Prices::new(grid, data.fields.len(), stakes);
        if options.balanced {
            prices = prices.for_balance(classes[0].min(classes[1]));
        }

        let hints = logic.terms().iter().take(MAX_HINTS).map(|hint| excerpt.import(hint));
        let hints = Vec::from_iter(hints);
        let path = threads::enter(grid, || {
            let mut start = Vec::new();
            if grid.rows() >= STAGED_ROWS {
                let stage = grid.thinned(STAGE_STRIDE);
                start = Descent::new(&stage, &prices, start, options).descend(&hints).to_vec();
            }
            let mut descent = Descent::new(grid, &prices, start, options);
            descent.descend(&hints);
            descent.prune()
        });
        Self { path, excerpt, prices }
    }

    /// Whether some model pays for its terms at their full code length, which a fit to random
    /// labels seldom does.
    pub(crate) fn found_structure(&self) -> bool {
        let constant = &self.path[self.path.len() - 1];
        let mass = sum(self.excerpt.grid.masses.iter().copied());
        let rare_weight = self.excerpt.weights[usize::from(mass[1] < mass[0])];
        self.path.iter().any(|model| {
            // Terms come in any order, and a literal's sign is also in its weight.
            let spare: f64 = (1..=model.terms.len()).map(|i| (i as f64).log2() + 2.0).sum();
            let bits = self.prices.code_bits(&model.terms) - spare;
            // Heavy rows make chance savings larger too.
            model.loss + rare_weight * (bits + PROOF_BITS) < constant.loss
        })
    }

    /// Whether the logical formula that gave the hints is better than any scorecard.
    pub(crate) fn lose_to(&self, logic: &Found, data: &Data) -> bool {
        let (grid, prices) = (&self.excerpt.grid, &self.prices);
        let terms = logic.formula.terms().iter().map(|term| self.excerpt.import(term)).collect();
        let formula = KTerm::new(terms, logic.formula.outer().clone()).expect("as many terms");
        let values = formula.eval_columns(&grid.columns);
        let side = |value| {
            sum(values.iter().zip(&grid.masses).filter(|row| row.0 == value).map(|row| *row.1))
        };
        let sides: [Mass; 2] = [false, true].map(side);
        let all = sum(sides);
        let error_cost = prices.of_errors([sides[1][0], sides[0][1]]);
        let constant_cost = prices.of_errors([all[0], 0.0]).min(prices.of_errors([0.0, all[1]]));
        if error_cost + prices.toll * formula.literal_count() as f64 >= constant_cost {
            return false;
        }

        let same_rows = grid.rows() == data.rows() && self.excerpt.weights == [1.0; 2];
        let label_bits =
            if same_rows { logic.label_bits } else { entropy(sides[0]) + entropy(sides[1]) };
        // A truth table over thresholds is hard to read, and seldom the real cause.
        let table_bits = match formula.outer() {
            Outer::Table(cells) if data.is_measured() => cells.len() as f64,
            _ => 0.0,
        };
        let is_unreadable = table_bits > 0.0 && formula.k() > READABLE_TABLE_TERMS;
        let card_cost = prices.of_errors(self.path[0].missed);
        if is_unreadable && error_cost > UNREADABLE_ERROR_SHARE * card_cost {
            return false;
        }
        let own_bits = |model: &Logistic| model.loss + model.weight_bits;
        let priced = own_bits(&self.path[0]) + prices.of_terms(grid, &self.path[0].terms);
        let coded = self.path.iter().map(|model| own_bits(model) + prices.code_bits(&model.terms));
        label_bits + table_bits + prices.of_terms(grid, formula.terms()) + PRICED_LEAD < priced
            || !data.is_measured()
                && label_bits + prices.code_bits(formula.terms()) + CODED_LEAD
                    < coded.fold(f64::INFINITY, f64::min)
    }
}

/// The first item of least cost.
fn least<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f64) -> Option<T> {
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
