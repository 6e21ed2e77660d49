//! The prior over theories: geometric in size, with literals from a Pólya urn, so that rules tend
//! to share their options.

use super::vocabulary::Vocabulary;
use crate::rule::{Literal, Rule};
use crate::space::{Scale, Space};
use crate::tuning::Tuning;

/// What stays fixed during a probe.
pub(crate) struct Model<'a> {
    pub(crate) space: &'a Space,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) tuning: Tuning,
}

impl<'a> Model<'a> {
    pub(crate) fn new(space: &'a Space, tuning: Tuning) -> Self {
        let vocabulary = Vocabulary::new(space, &tuning);
        Self { space, tuning: tuning.for_literals(vocabulary.literals().len()), vocabulary }
    }

    /// Whether a literal may stand in a clause with others. One of an ordered option may not, so
    /// that a staircase of sizes reads as its steps.
    pub(super) fn may_join(&self, literal: &Literal) -> bool {
        self.space.factors[literal.option].scale != Scale::Ordered
    }

    /// The prior odds of one more rule, before its clauses.
    pub(super) fn rule_odds(&self) -> f64 {
        self.tuning.more_rules * (1.0 - self.tuning.more_clauses)
    }

    /// The prior odds of one more literal in a clause that has `literals` and needs `need` of them.
    pub(super) fn literal_odds(&self, literals: usize, need: usize) -> f64 {
        if literals == need {
            self.tuning.second_literal * 0.5f64.powi(need as i32 - 1)
        } else {
            self.tuning.more_literals
        }
    }

    pub(super) fn ln_prior(&self, rules: &[Rule], urn: &mut Urn) -> f64 {
        // Rules, clauses and literals can each be listed in any order.
        let ln_orders = |count: usize| (2..=count).map(|n| (n as f64).ln()).sum::<f64>();
        let mut sum = ln_orders(rules.len());
        urn.clear();
        for rule in rules {
            sum += self.rule_odds().ln() + ln_orders(rule.clauses.len());
            for clause in &rule.clauses {
                let (count, need) = (clause.literals.len(), clause.need);
                sum += self.tuning.more_clauses.ln() + ln_orders(count);
                if count > 1 {
                    sum += self.literal_odds(need, need).ln()
                        + (count - 2) as f64 * self.tuning.more_literals.ln();
                }
                for literal in &clause.literals {
                    sum += urn.chance(literal, self).ln();
                    urn.add(literal);
                }
            }
        }
        sum
    }
}

/// The literals in use. Each makes itself likelier, and the other literals of its option too.
pub(super) struct Urn {
    drawn: Vec<Literal>,
    of_literal: Vec<u32>,
    of_option: Vec<u32>,
}

impl Urn {
    pub(super) fn new(vocabulary: &Vocabulary) -> Self {
        let (literals, options) = (vocabulary.literals().len(), vocabulary.options());
        Self { drawn: Vec::new(), of_literal: vec![0; literals], of_option: vec![0; options] }
    }

    pub(super) fn clear(&mut self) {
        for literal in self.drawn.drain(..) {
            (self.of_literal[literal.id], self.of_option[literal.option]) = (0, 0);
        }
    }

    pub(super) fn add(&mut self, literal: &Literal) {
        self.of_literal[literal.id] += 1;
        self.of_option[literal.option] += 1;
        self.drawn.push(*literal);
    }

    /// The chance that `literal` is drawn next.
    #[inline]
    pub(super) fn chance(&self, literal: &Literal, model: &Model) -> f64 {
        let fresh = model.tuning.fresh_literals;
        let option =
            fresh / self.of_option.len() as f64 + 0.5 * f64::from(self.of_option[literal.option]);
        let same = 0.5 * f64::from(self.of_literal[literal.id]);
        (option * model.vocabulary.weight(literal) + same) / (fresh + self.drawn.len() as f64)
    }
}
