//! What terms cost while a scorecard grows, and what errors cost when one is chosen.

use boolcore::Term;

use super::grid::{Grid, Mass, sum};
use crate::fit::choice_bits;

/// The share of a literal's code length that the descent charges. Single literals must be cheap,
/// because a noisy table has many weak effects.
const CODE_SHARE: f64 = 0.15;
/// The bits for each literal of a term after the first: there are so many conjunctions that some
/// fit the noise.
const JOIN_BITS: f64 = 9.0;
/// The share of the labels' entropy that a literal must explain, however many rows there are.
const RENT_SHARE: f64 = 0.002;
/// The errors that a literal must prevent, as a share of the geometric mean of the two classes'
/// rows: 0.08% of an even table, and less where one class is rare.
const TOLL_SHARE: f64 = 0.0016;
/// In a table with more fields than this, each field in use has a price, as some junk fields
/// will look good by chance.
const UNCROWDED_FIELDS: f64 = 32.0;

pub(super) struct Prices {
    /// The fields of the whole table, of which a grid may have only some.
    fields: f64,
    /// The bits that name each column within its field.
    choice_bits: Vec<f64>,
    rent: f64,
    join: f64,
    share: f64,
    /// The bits for each field in use.
    pub(super) crowding: f64,
    /// The cost of misjudging a unit of negative and of positive mass.
    pub(super) stakes: Mass,
    /// The cost of errors that a literal must prevent to stay in the final rule.
    pub(super) toll: f64,
}

/// The bits that the labels of this mass take, at its own rate of positives.
pub(crate) fn entropy(mass: [f64; 2]) -> f64 {
    let part = |own: f64| if own > 0.0 { own * ((mass[0] + mass[1]) / own).log2() } else { 0.0 };
    part(mass[0]) + part(mass[1])
}

impl Prices {
    pub(super) fn new(grid: &Grid, fields: usize, stakes: Mass) -> Self {
        let (mass, fields) = (sum(grid.masses.iter().copied()), fields as f64);
        Self {
            fields,
            choice_bits: choice_bits(&grid.fields),
            rent: RENT_SHARE * entropy(mass),
            join: JOIN_BITS,
            share: CODE_SHARE,
            crowding: 2.0 * (fields / UNCROWDED_FIELDS).log2().max(0.0),
            stakes,
            toll: TOLL_SHARE * (mass[0] * stakes[0] * mass[1] * stakes[1]).sqrt(),
        }
    }

    /// When a few rare rows weigh as much as all others, a literal must win more than a tenth of
    /// the standard deviation of their count.
    pub(super) fn for_balance(self, rare_rows: f64) -> Self {
        let class_cost = self.toll / TOLL_SHARE;
        Self { toll: self.toll.max(0.1 * class_cost / rare_rows.sqrt()), ..self }
    }

    /// Without the prices that keep noise out.
    pub(super) fn for_brevity_alone(self) -> Self {
        Self { join: 0.0, share: 0.0, crowding: 0.0, ..self }
    }

    /// The log odds above which calling a row positive costs less.
    pub(super) fn line(&self) -> f64 {
        (self.stakes[0] / self.stakes[1]).ln()
    }

    pub(super) fn of_errors(&self, missed: Mass) -> f64 {
        missed[0] * self.stakes[0] + missed[1] * self.stakes[1]
    }

    /// The bits that name the fields of a term's literals, and their signs.
    fn field_bits(&self, literals: usize) -> f64 {
        2.0 + (1..=literals).map(|i| (2.0 * self.fields / i as f64).log2().max(1.0)).sum::<f64>()
    }

    fn column_bits(&self, term: &Term) -> f64 {
        term.iter().map(|literal| self.choice_bits[literal.var()]).sum()
    }

    /// The full code length of the terms, as the logical heads count it.
    pub(super) fn code_bits(&self, terms: &[Term]) -> f64 {
        terms.iter().map(|term| self.field_bits(term.len()) + self.column_bits(term)).sum()
    }

    /// The price of `term` with `more` further literals, but for the choice of their columns.
    pub(super) fn of_term(&self, term: &Term, more: usize) -> f64 {
        let literals = term.len() + more;
        self.share * (self.field_bits(literals) + self.column_bits(term))
            + self.rent * literals as f64
            + self.join * literals.saturating_sub(1) as f64
    }

    pub(super) fn of_column(&self, var: usize) -> f64 {
        self.share * self.choice_bits[var]
    }

    pub(super) fn of_terms(&self, grid: &Grid, terms: &[Term]) -> f64 {
        let fields = used_fields(grid, terms).into_iter().filter(|&used| used).count();
        terms.iter().map(|term| self.of_term(term, 0)).sum::<f64>() + self.crowding * fields as f64
    }
}

/// For each field, whether some term tests it.
pub(super) fn used_fields<'a>(grid: &Grid, terms: impl IntoIterator<Item = &'a Term>) -> Vec<bool> {
    let mut used = vec![false; grid.fields.len()];
    terms.into_iter().flat_map(Term::iter).for_each(|l| used[grid.field_of(l.var())] = true);
    used
}
