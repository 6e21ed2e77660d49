//! The search: minimise loss + penalty × literals by single moves, while the penalty falls.

use boolcore::Term;
use oracles::{Control, Rng};
use rand::RngExt;

use super::logistic::{Logistic, MOST_TERMS, Offer};
use super::matrix::Matrix;
use super::newton::ByScore;
use super::propose::{Histogram, Proposal, Proposer};
use super::rows::{Rows, SLOTS};
use super::settings::Tuning;
use crate::binned::Limits;
use crate::threads;

/// The penalties, in nats, and the limits of one search.
pub(super) struct Goal {
    /// The penalty of a literal at which the search ends.
    pub(super) last_penalty: f64,
    /// The one to which it goes on falling while no term pays.
    pub(super) least_penalty: f64,
    /// What each literal of a term but the first costs besides.
    pub(super) join: f64,
    pub(super) limits: Limits,
    /// Whether rows near the boundary count more.
    pub(super) focuses: bool,
}

/// A model that the search passed.
#[derive(Clone)]
pub(super) struct Model {
    /// The first is the intercept.
    pub(super) terms: Vec<Term>,
    pub(super) weights: ByScore<f64>,
    pub(super) covariances: Vec<Matrix>,
    /// Its log-loss on the rows without focus.
    pub(super) loss: f64,
    /// The mass of the rows that it gets wrong.
    pub(super) errors: f64,
    /// What models of one size are compared by.
    cost: f64,
}

/// The best model of each size.
pub(super) struct Models {
    by_size: Vec<Option<Model>>,
    last_penalty: f64,
}

impl Models {
    /// From the constant up.
    pub(super) fn all(&self) -> impl Iterator<Item = &Model> {
        self.by_size.iter().flatten()
    }

    /// The best at the last penalty.
    pub(super) fn best(&self) -> &Model {
        let sized = self
            .by_size
            .iter()
            .enumerate()
            .filter_map(|(size, model)| Some((size, model.as_ref()?)));
        let penalised =
            sized.map(|(size, model)| (model.cost + self.last_penalty * size as f64, model));
        penalised.min_by(|left, right| left.0.total_cmp(&right.0)).expect("there is a constant").1
    }
}

pub(super) fn run(
    rows: &Rows,
    goal: &Goal,
    tuning: &Tuning,
    rng: &mut Rng,
    control: &Control,
) -> Models {
    let model = Logistic::constant(rows, tuning);
    let penalty = (tuning.first_penalty * model.solution.loss).max(goal.last_penalty);
    let mut search = Search { model, goal, penalty, by_size: Vec::new(), control };
    search.record();
    // Each round takes a random stretch of these to draw its rows.
    let luck = Vec::from_iter((0..rows.len() + rows.len() / 8 + 64).map(|_| rng.random::<f32>()));
    let mut histogram: Box<Histogram> =
        vec![[0.0; 2]; SLOTS].try_into().expect("it has that length");
    let mut round = |search: &mut Search| {
        let luck = &luck[rng.random_range(0..=luck.len() - rows.len())..];
        !control.should_stop() && search.round(luck, &mut histogram)
    };
    while search.penalty > goal.last_penalty && search.has_room() {
        let decay = if round(&mut search) { tuning.decay } else { tuning.decay.powi(2) };
        if search.has_room() {
            search.penalty = (search.penalty * decay).max(goal.last_penalty);
        }
    }
    let (mut last_penalty, mut rounds) = (goal.last_penalty, 0);
    while rounds < tuning.last_rounds {
        let size = search.model.size();
        let has_moved = round(&mut search);
        if search.model.size() == 0 && search.penalty > goal.least_penalty {
            // A weak effect is still better than none.
            search.penalty = (search.penalty * tuning.decay.powi(2)).max(goal.least_penalty);
            last_penalty = search.penalty;
        } else if !has_moved && !goal.focuses {
            break;
        } else if search.model.size() <= size + tuning.last_rounds {
            rounds += 1;
        }
    }
    Models { by_size: search.by_size, last_penalty }
}

struct Search<'a> {
    model: Logistic<'a>,
    goal: &'a Goal,
    penalty: f64,
    by_size: Vec<Option<Model>>,
    control: &'a Control,
}

/// The best use of an offer.
struct Use {
    profit: f64,
    replaces: Option<usize>,
}

impl Search<'_> {
    fn has_room(&self) -> bool {
        self.allows(self.model.terms.len(), self.model.size() + 1)
    }

    fn allows(&self, terms: usize, literals: usize) -> bool {
        terms <= MOST_TERMS && self.goal.limits.allow(terms, literals)
    }

    fn penalty_of(&self, term: &Term) -> f64 {
        (self.penalty + self.goal.join) * term.len() as f64 - self.goal.join
    }

    fn least_profit(&self) -> f64 {
        self.model.tuning.least_profit * self.penalty
    }

    /// How closely weights are fitted: well within the least profit.
    fn tolerance(&self) -> f64 {
        self.least_profit() / 3.0
    }

    /// Proposes terms once, and makes the moves that pay, best first. It says whether any did.
    fn round(&mut self, luck: &[f32], histogram: &mut Histogram) -> bool {
        if self.model.terms.len() > 1 {
            self.model.refit(self.goal.focuses, self.tolerance());
            while self.drop_one() {}
            self.record();
        }
        let terms =
            self.shortlist(Proposer::new(&self.model, self.penalty, luck, histogram).proposals());
        let work = terms.len() * 10 * self.model.rows.len();
        let offers = threads::map_owned(terms, work, |term| self.model.offer(term));
        let mut queue = Vec::from_iter(
            offers.into_iter().map(|offer| (self.best_use(&offer).profit, true, offer)),
        );
        let mut has_moved = false;
        // Profits go stale as moves are made, so each is renewed when it comes to the top.
        while !self.control.should_stop() {
            queue.retain(|entry| entry.0 > self.least_profit());
            queue.sort_by(|left, right| left.0.total_cmp(&right.0));
            let Some((_, is_fresh, offer)) = queue.pop() else { break };
            let offer = if is_fresh { offer } else { self.model.offer(offer.term) };
            let Use { profit, replaces } = self.best_use(&offer);
            if queue.last().is_some_and(|next| profit < next.0) {
                queue.push((profit, true, offer));
            } else if profit > self.least_profit() && self.try_move(Some(offer), replaces) {
                has_moved = true;
                while self.drop_one() {}
                queue.iter_mut().for_each(|entry| entry.1 = false);
            }
        }
        has_moved
    }

    /// The most hopeful of the proposed terms that the model lacks.
    fn shortlist(&self, proposals: Vec<Proposal>) -> Vec<Term> {
        let is_new = |proposal: &Proposal| {
            !self.model.terms.contains(&proposal.term)
                && !self.model.rows.atoms.is_inside_out(&proposal.term)
        };
        let with_hope = |proposal: Proposal| {
            let refund =
                proposal.replaces.map_or(0.0, |old| self.penalty_of(&self.model.terms[old]));
            (proposal.gain - self.penalty_of(&proposal.term) + refund, proposal.term)
        };
        let mut hopes = Vec::from_iter(proposals.into_iter().filter(is_new).map(with_hope));
        hopes.sort_by(|left, right| right.0.total_cmp(&left.0));
        let (mut terms, most) = (Vec::new(), self.model.tuning.offers + self.model.size() / 2);
        for (_, term) in hopes {
            if terms.len() < most && !terms.contains(&term) {
                terms.push(term);
            }
        }
        terms
    }

    fn best_use(&self, offer: &Offer) -> Use {
        let (terms, size) = (&self.model.terms, self.model.size() + offer.term.len());
        let profit = offer.gain() - self.penalty_of(&offer.term);
        let swap = |old: usize| Use {
            profit: profit + self.penalty_of(&terms[old]) - self.model.harm(old, Some(offer)),
            replaces: Some(old),
        };
        let swaps = (1..terms.len())
            .filter(|&old| self.allows(terms.len() - 1, size - terms[old].len()))
            .map(swap);
        let addition = self.allows(terms.len(), size).then_some(Use { profit, replaces: None });
        let best = swaps.chain(addition).max_by(|left, right| left.profit.total_cmp(&right.profit));
        best.unwrap_or(Use { profit: 0.0, replaces: None })
    }

    /// Removes a term that breaks a constraint, or else the one that is least worth its penalty.
    fn drop_one(&mut self) -> bool {
        if let Some(term) = self.model.violation() {
            return self.model.try_move(None, Some(term), f64::MAX, self.tolerance());
        }
        let profit = |term: usize| {
            (self.penalty_of(&self.model.terms[term]) - self.model.harm(term, None), term)
        };
        let best = (1..self.model.terms.len())
            .map(profit)
            .max_by(|left, right| left.0.total_cmp(&right.0));
        best.is_some_and(|(profit, term)| {
            profit > self.least_profit() && self.try_move(None, Some(term))
        })
    }

    fn try_move(&mut self, offer: Option<Offer>, removed: Option<usize>) -> bool {
        let paid = offer.as_ref().map_or(0.0, |offer| self.penalty_of(&offer.term));
        let refund = removed.map_or(0.0, |old| self.penalty_of(&self.model.terms[old]));
        let to_beat = self.model.solution.loss + refund - paid - 0.5 * self.least_profit();
        let is_made = self.model.try_move(offer, removed, to_beat, self.tolerance());
        if is_made {
            self.record();
        }
        is_made
    }

    /// Keeps the model if it is the best of its size.
    fn record(&mut self) {
        let (Logistic { terms, solution, .. }, size) = (&self.model, self.model.size());
        let (loss, errors) = self.model.loss_and_errors();
        let joins = (size + 1 - terms.len()) as f64;
        let cost = if self.goal.focuses { loss } else { solution.loss } + self.goal.join * joins;
        if self.by_size.len() <= size {
            self.by_size.resize(size + 1, None);
        }
        if self.by_size[size].as_ref().is_none_or(|old| cost < old.cost)
            && self.model.violation().is_none()
        {
            let (weights, covariances) = (solution.weights.clone(), solution.covariances.clone());
            self.by_size[size] =
                Some(Model { terms: terms.clone(), weights, covariances, loss, errors, cost });
        }
    }
}
