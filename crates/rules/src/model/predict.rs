//! Predictions. Many rows get the same one, which is worked out once.

use boolcore::{Bits, Columns, KTerm, Literal, Outer};
use tables::Table;

use super::form::{Form, Scorecard};
use super::parts::Model;
use crate::error::Result;

/// What a model says of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The place of its class among those of the label.
    pub class: usize,
    /// The probability of each class, unless the model has none.
    pub probabilities: Vec<f64>,
}

/// A value for each row of a table, where many rows share one.
#[derive(Clone, Debug)]
pub struct ByRow<T> {
    /// The values that rows may have.
    pub distinct: Vec<T>,
    /// For each row, the place of its value among those.
    pub places: Vec<u32>,
}

/// A prediction for each row of a table.
pub type Predictions = ByRow<Prediction>;

impl<T> ByRow<T> {
    /// Each row's value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        self.places.iter().map(|&place| &self.distinct[place as usize])
    }

    /// The values of these keys, each of which is below `bound`.
    fn of_keys(mut keys: Vec<u32>, bound: usize, mut value: impl FnMut(u32) -> T) -> Self {
        let (mut distinct, mut places) = (Vec::new(), vec![u32::MAX; bound]);
        for key in &mut keys {
            let place = &mut places[*key as usize];
            if *place == u32::MAX {
                *place = distinct.len() as u32;
                distinct.push(value(*key));
            }
            *key = *place;
        }
        Self { distinct, places: keys }
    }
}

/// A set of terms, as a smaller set and one more term.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    term: u32,
    /// The set with the latest term that has been added to this one.
    child: u32,
}

impl Model {
    /// Predicts each row of a table. Columns are found by name and read as they were in training.
    pub fn predict(&self, table: &Table) -> Result<Predictions> {
        Ok(self.predict_aligned(&table.aligned(self.fields())?))
    }

    pub(crate) fn predict_aligned(&self, table: &Table) -> Predictions {
        let Form::Scorecard(card) = &self.form else {
            let mut places = vec![0; table.rows()];
            for (place, rows) in (0..).zip(self.outcome_rows(table)).skip(1) {
                add_where(&mut places, &rows, place);
            }
            let outcomes = self.form.outcomes().iter().cloned();
            let distinct = outcomes
                .map(|own| Prediction { class: own.class, probabilities: own.probabilities });
            return ByRow { distinct: distinct.collect(), places };
        };
        let at = |totals: &[i64]| Prediction {
            class: card.class(totals),
            probabilities: card.probabilities(totals),
        };
        match card.cutoff {
            Some(_) => self.by_total(card, table, |total| at(&[total])),
            None => self.by_holding(table, |holding| at(&card.totals(holding))),
        }
    }

    /// The rows of each term, in a table that has the model's fields.
    pub(crate) fn covers(&self, table: &Table) -> impl Iterator<Item = Bits> {
        self.terms.iter().map(|term| self.cover(&term.conditions, table))
    }

    /// The rows that get each outcome. A scorecard has no outcomes.
    pub(crate) fn outcome_rows(&self, table: &Table) -> Vec<Bits> {
        match &self.form {
            Form::Causes(_) | Form::List(_) => first_to_hold(self.covers(table), table.rows()),
            Form::Logic { outer, .. } => {
                false_and_true(outer, self.covers(table).collect(), table.rows()).into()
            }
            Form::Scorecard(_) => Vec::new(),
        }
    }

    /// A value for each row's total of points, in a scorecard of two classes.
    pub(crate) fn by_total<T>(
        &self,
        card: &Scorecard,
        table: &Table,
        value: impl Fn(i64) -> T,
    ) -> ByRow<T> {
        let range = card.total_range();
        let mut above_least = vec![range.start().unsigned_abs(); table.rows()];
        for (cover, points) in self.covers(table).zip(&card.points) {
            add_where(&mut above_least, &cover, points[0] as u32);
        }
        let least = i64::from(*range.start());
        ByRow::of_keys(above_least, range.count(), |key| value(least + i64::from(key)))
    }

    /// A value for the terms that hold on each row, in rising order. Of a list, it is only the first.
    pub(super) fn by_holding<T>(&self, table: &Table, value: impl Fn(&[usize]) -> T) -> ByRow<T> {
        const ROOT: u32 = 0;
        let mut nodes = vec![Node { parent: ROOT, term: u32::MAX, child: ROOT }];
        let mut places = vec![ROOT; table.rows()];
        let stops_at_first = matches!(self.form, Form::List(_));
        for (term, cover) in (0u32..).zip(self.covers(table)) {
            let first_new = nodes.len() as u32;
            cover.iter_ones().for_each(|row| {
                let parent = places[row];
                if stops_at_first && parent != ROOT {
                    return;
                }
                if nodes[parent as usize].child < first_new {
                    nodes[parent as usize].child = nodes.len() as u32;
                    nodes.push(Node { parent, term, child: ROOT });
                }
                places[row] = nodes[parent as usize].child;
            });
        }
        let mut holding = Vec::new();
        ByRow::of_keys(places, nodes.len(), |mut node| {
            holding.clear();
            while node != ROOT {
                holding.push(nodes[node as usize].term as usize);
                node = nodes[node as usize].parent;
            }
            holding.reverse();
            value(&holding)
        })
    }
}

/// For each cover, the rows on which it is the first to hold, and then those on which none does.
pub(crate) fn first_to_hold(covers: impl Iterator<Item = Bits>, rows: usize) -> Vec<Bits> {
    let mut open = Bits::ones(rows);
    let decide = |mut decided: Bits| {
        decided &= &open;
        open ^= &decided;
        decided
    };
    covers.chain([Bits::ones(rows)]).map(decide).collect()
}

/// The rows on which a function of terms with these covers is false, and those on which it is true.
pub(crate) fn false_and_true(outer: &Outer, covers: Vec<Bits>, rows: usize) -> [Bits; 2] {
    let terms = (0..covers.len()).map(|term| vec![Literal::new(term, true)].into()).collect();
    let formula = KTerm::new(terms, outer.clone()).expect("there is a cover for each term");
    let holds = formula.eval_columns(&Columns::new(covers, rows));
    [!holds.clone(), holds]
}

/// Adds `amount`, which may wrap, to the sums of some rows. Having no branch, it vectorises.
fn add_where(sums: &mut [u32], rows: &Bits, amount: u32) {
    let halves = rows.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    for (sums, half) in sums.chunks_mut(32).zip(halves) {
        const BITS: [u32; 32] = {
            let (mut bits, mut place) = ([0; 32], 0);
            while place < 32 {
                bits[place] = 1 << place;
                place += 1;
            }
            bits
        };
        for (sum, bit) in sums.iter_mut().zip(&BITS) {
            *sum = sum.wrapping_add(if half & bit == 0 { 0 } else { amount });
        }
    }
}
