//! Model selection: the form that describes the labels in the fewest nats, which is the principle
//! of minimum description length.

use kterm_learner::binned::Examples;
use kterm_learner::scorecard::Scorecard;

use super::rule::{Judged, Learned};
use crate::settings::Tuning;

/// The form that won, and the best logical rule if finer thresholds might improve it.
pub(super) struct Choice {
    pub(super) winner: Learned,
    /// With the nats by which it lost, or 0.
    pub(super) crisp: Option<(Judged, f64)>,
}

impl Choice {
    /// A logical rule or a constant that has won.
    pub(super) fn crisp(judged: &Judged) -> Self {
        Self { winner: Learned::Crisp(judged.rule.clone()), crisp: Some((judged.clone(), 0.0)) }
    }

    /// Whether a logical rule has won, and has no error.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self.winner, Learned::Crisp(_))
            && self.crisp.as_ref().is_some_and(|crisp| crisp.0.errors == 0.0)
    }
}

/// A scorecard that does better than a constant.
pub(super) struct Card {
    pub(super) card: Scorecard,
    /// By how much its description is shorter than the constant's.
    pub(super) saved: f64,
    /// Whether its classes say nearly as much as its probabilities do.
    pub(super) is_crisp: bool,
}

/// The best rule that the searches found of each kind.
pub(super) struct Finalists<'a> {
    pub(super) examples: &'a Examples,
    pub(super) tuning: &'a Tuning,
    pub(super) constant: &'a Judged,
    pub(super) card: Option<&'a Card>,
    pub(super) logical: Option<&'a Judged>,
}

#[derive(Clone, Copy)]
enum Finalist<'a> {
    Crisp(&'a Judged),
    Card(&'a Card),
}

impl Finalists<'_> {
    /// The one with the shortest description.
    pub(super) fn choose(&self) -> Choice {
        let all = [
            Some(Finalist::Crisp(self.constant)),
            self.card.map(Finalist::Card),
            self.logical.map(Finalist::Crisp),
        ];
        let lengths = Vec::from_iter(
            all.into_iter().flatten().map(|finalist| (finalist, self.description_length(finalist))),
        );
        tracing::debug!(nats = ?Vec::from_iter(lengths.iter().map(|entry| entry.1)), "constant, scorecard, logical rule");
        let shortest = lengths.iter().min_by(|left, right| left.1.total_cmp(&right.1));
        match *shortest.expect("there is a constant") {
            (Finalist::Crisp(judged), _) => Choice::crisp(judged),
            (Finalist::Card(card), nats) => Choice {
                winner: Learned::Scorecard(card.card.clone()),
                crisp: self
                    .logical
                    .map(|judged| (judged.clone(), lengths[lengths.len() - 1].1 - nats)),
            },
        }
    }

    /// The nats that write down a rule, and then the labels given the rule.
    fn description_length(&self, finalist: Finalist) -> f64 {
        match finalist {
            Finalist::Card(card) => self.constant.nats(self.examples) - card.saved,
            Finalist::Crisp(judged) => {
                judged.nats(self.examples) + self.tuning.luck_nats * self.gambles(judged) as f64
            }
        }
    }

    /// The choices of a logical rule that may have fallen luckily, which helps it more than it does a
    /// scorecard: each threshold, and its terms unless it is exact where a scorecard sees structure too.
    /// A rule that gives nearly the scorecard's classes is no gamble at all.
    fn gambles(&self, judged: &Judged) -> usize {
        let agrees = |card: &Card| {
            let disputed = card.card.mistakes(self.examples).distance(&judged.mistakes);
            disputed as f64 <= self.tuning.disputed * judged.mistakes.count_ones() as f64
        };
        if judged.rule.terms.is_empty() || self.card.is_some_and(agrees) {
            return 0;
        }
        judged.rule.thresholds(self.examples)
            + usize::from(judged.errors > 0.0 || self.card.is_none())
    }
}
