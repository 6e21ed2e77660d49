//! A Markov chain over theories, and its two steps within one rule.

use boolcore::Bits;
use oracles::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::fit::Fit;
use super::gibbs::Conditional;
use super::prior::Model;
use super::run_set::RunSet;
use crate::rule::{Clause, Literal, Rule};

/// Whether a move takes a random choice, by its posterior weight, or the best one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Sample,
    Climb,
}

pub(super) struct Chain<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) fit: Fit<'a>,
    pub(super) place: Conditional<'a>,
}

impl<'a> Chain<'a> {
    pub(super) fn new(model: &'a Model<'a>, fit: Fit<'a>) -> Self {
        Self { model, fit, place: Conditional::new(model) }
    }

    pub(super) fn ln_posterior(&mut self) -> f64 {
        self.fit.ln_likelihood() + self.model.ln_prior(self.fit.rules(), &mut self.place.urn)
    }

    /// Fills the urn with the literals of all rules, and with `more`.
    fn fill_urn<'l>(&mut self, more: impl Iterator<Item = &'l Literal>) {
        self.place.urn.clear();
        more.for_each(|literal| self.place.urn.add(literal));
        self.fit.rules().iter().flat_map(Rule::literals).for_each(|l| self.place.urn.add(l));
    }

    /// The Gibbs step: empties one place of a rule, or opens a new one, and fills it afresh.
    pub(super) fn refill(&mut self, index: usize, mode: Mode, rng: &mut Rng) {
        let (evidence, kind) = (self.fit.evidence, self.fit.rules()[index].kind);
        let mut clauses = self.fit.take_clauses(index);
        let mut group = open_place(&mut clauses, |literal| self.model.may_join(literal), rng);
        let (rest, mut sure) = (evidence.cover(&clauses), self.fit.covered(kind, Some(index)));
        let (open, if_empty, odds): (Bits, Bits, f64);
        if let Some(group) = &mut group {
            sure |= &rest.and(&evidence.cover(std::slice::from_ref(group)));
            group.need -= 1;
            open = rest.and(&evidence.cover(std::slice::from_ref(group))).minus(&sure);
            group.need += 1;
            (if_empty, odds) =
                (sure.clone(), self.model.literal_odds(group.literals.len(), group.need));
        } else {
            (open, if_empty) = (rest.minus(&sure), rest.or(&sure));
            odds = self.model.tuning.more_clauses;
        }
        let kept =
            Vec::from_iter(clauses.iter().chain(&group).flat_map(|c| c.literals.iter().copied()));
        self.fill_urn(kept.iter());
        self.place.count(&self.fit, kind, &open);
        kept.iter().for_each(|literal| self.place.exclude(literal.id));
        if group.is_some() {
            self.model.vocabulary.ordered().iter().for_each(|&id| self.place.exclude(id));
        }
        let base = self.fit.tally_of(kind, &sure);
        let empty_score = evidence.ln_likelihood(kind, self.fit.tally_of(kind, &if_empty));
        self.place.weigh(odds, empty_score, |shown, absent| {
            evidence.ln_likelihood(kind, base.covering(shown, absent))
        });
        let literal =
            if mode == Mode::Climb { self.place.likeliest() } else { self.place.draw(rng) };
        match group {
            None => clauses.extend(literal.map(Clause::single)),
            Some(mut group) => {
                group.literals.extend(literal);
                if group.literals.len() == group.need {
                    clauses.extend(group.literals.into_iter().map(Clause::single));
                } else {
                    clauses.push(group);
                }
            }
        }
        self.fit.set_clauses(index, clauses);
    }

    /// Adds a conjunction that holds in the failed run `seed`, a literal at a time. Given `replay`,
    /// it adds that very rule. Returns ln(prior of the rule / chance of this proposal).
    pub(super) fn grow(&mut self, seed: usize, replay: Option<&Rule>, rng: &mut Rng) -> f64 {
        let (model, evidence) = (self.model, self.fit.evidence);
        let kind = evidence.runs[seed].shown.expect("the seed is a failure");
        let sure = self.fit.covered(kind, None);
        let base = self.fit.tally_of(kind, &sure);
        // A strict proposal goes on until the rule has no miss.
        let strict = rng.random_bool(model.tuning.strict_births);
        let index = self.fit.push(Rule { kind, clauses: Vec::new() });
        self.fill_urn([].iter());
        let mut ratio = model.rule_odds().ln();
        for step in 0.. {
            let open = self.fit.cover(index).minus(&sure);
            let (hits, misses) =
                (open.common(&evidence.failed[kind]), open.common(self.fit.absent(kind)));
            let ending = evidence.ln_likelihood(kind, base.covering(hits, misses)) - 1.0;
            self.place.count(&self.fit, kind, &open);
            self.place.keep_narrowing(&self.fit, seed);
            self.place.weigh(model.tuning.more_clauses, ending, |shown, absent| {
                if strict {
                    // About this share of the ways to go on excludes the misses that are left.
                    evidence.ln_likelihood(kind, base.covering(shown, 0))
                        - 2.0 * evidence.ln(absent + 1)
                } else {
                    evidence.ln_likelihood(kind, base.covering(shown, absent))
                }
            });
            let choice = match replay {
                Some(rule) => rule.clauses.get(step).map(|clause| clause.literals[0]),
                None => self.place.draw(rng),
            };
            ratio -= self.place.chance(choice).ln();
            let Some(literal) = choice.filter(|_| ratio.is_finite()) else { break };
            ratio += (model.tuning.more_clauses * self.place.urn.chance(&literal, model)).ln();
            self.place.urn.add(&literal);
            let mut clauses = self.fit.take_clauses(index);
            clauses.push(Clause::single(literal));
            self.fit.set_clauses(index, clauses);
        }
        ratio
    }
}

/// Opens a place in a rule. If it lies in a clause that keeps other literals, that clause is taken
/// out and returned. Otherwise the place is a clause of its own.
fn open_place(
    clauses: &mut Vec<Clause>,
    may_join: impl Fn(&Literal) -> bool,
    rng: &mut Rng,
) -> Option<Clause> {
    clauses.shuffle(rng);
    if rng.random() {
        let mut emptied = clauses.pop().filter(|clause| clause.literals.len() > 1)?;
        emptied.literals.swap_remove(rng.random_range(0..emptied.literals.len()));
        return Some(emptied);
    }
    let mut group = clauses.pop_if(|last| may_join(&last.literals[0]) && rng.random())?;
    // `a & b` is "two of a and b", to which a third can be added.
    while group.need == group.literals.len() && group.need < Clause::MAX_NEED {
        let fused = clauses.pop_if(|next| {
            next.literals.len() == 1 && may_join(&next.literals[0]) && rng.random_ratio(2, 5)
        });
        let Some(next) = fused else { break };
        group.need += 1;
        group.literals.extend(next.literals);
    }
    Some(group)
}
