//! The rows and fields of a large table that are enough for a scorecard.

use boolcore::{Bits, Columns, Literal, Term, kernels};
use oracles::Rng;
use rand::RngExt;

use super::grid::{Grid, Mass};
use super::prices::entropy;
use crate::fit::{Data, Field};

/// With this many rows of each class, chance is far below the rent that a literal must pay.
const ROWS_PER_CLASS: usize = 1 << 15;
/// The fields that are kept of a wide table.
const MAX_FIELDS: usize = 128;

pub(super) struct Excerpt {
    pub(super) grid: Grid,
    /// The weight of a negative and of a positive row.
    pub(super) weights: Mass,
    /// The table's variable for each of the grid's, in rising order.
    vars: Vec<usize>,
}

impl Excerpt {
    /// Keeps the fields of `hints`. A row of each class weighs in proportion to `emphasis`.
    pub(super) fn new(data: &Data, hints: &[Term], emphasis: Mass, rng: &mut Rng) -> Self {
        let classes = data.classes();
        let shares = classes.map(|rows| (ROWS_PER_CLASS as f64 / rows as f64).min(1.0));
        let kept: Bits =
            data.labels.iter().map(|label| rng.random_bool(shares[usize::from(label)])).collect();
        // The rarer class holds the evidence, so its rows count once however the other is thinned.
        let weights =
            [0, 1].map(|class| emphasis[class] * shares[0].max(shares[1]) / shares[class]);
        let mass = |label| if label { [0.0, weights[1]] } else { [weights[0], 0.0] };
        let masses = Vec::from_iter(data.labels.select(&kept).iter().map(mass));

        let (mut vars, mut fields) = (Vec::new(), Vec::new());
        for field in strongest_fields(data, hints) {
            let first = vars.len();
            vars.extend(field.columns.clone());
            fields.push(Field { columns: first..vars.len(), measured: field.measured });
        }
        let columns = vars.iter().map(|&var| data.columns.column(var).select(&kept)).collect();
        Self { grid: Grid::new(Columns::new(columns, masses.len()), fields, masses), weights, vars }
    }

    /// A hint in the grid's variables.
    pub(super) fn import(&self, term: &Term) -> Term {
        let var = |literal: Literal| self.vars.partition_point(|&var| var < literal.var());
        term.iter().map(|literal| Literal::new(var(literal), literal.value())).collect()
    }

    /// A term of the grid in the table's variables.
    pub(super) fn export(&self, term: &Term) -> Term {
        term.iter().map(|literal| Literal::new(self.vars[literal.var()], literal.value())).collect()
    }
}

/// The fields of the hints, and those that say most about the label alone, in the table's order.
fn strongest_fields<'a>(data: &'a Data, hints: &[Term]) -> Vec<&'a Field> {
    let hinted = Vec::from_iter(hints.iter().flat_map(Term::iter).map(Literal::var));
    let classes = data.classes();
    let bits_left = |var| {
        let column = data.columns.column(var);
        let positives = kernels::count_and(column.words(), data.labels.words());
        let inside = [column.count_ones() - positives, positives];
        let outside = [classes[0] - inside[0], classes[1] - inside[1]];
        [inside, outside].map(|side| entropy(side.map(|rows| rows as f64))).iter().sum::<f64>()
    };
    let rank = |field: &'a Field| match hinted.iter().any(|var| field.columns.contains(var)) {
        true => (f64::NEG_INFINITY, field),
        false => (field.columns.clone().map(bits_left).fold(f64::INFINITY, f64::min), field),
    };
    if data.fields.len() <= MAX_FIELDS {
        return data.fields.iter().collect();
    }
    let mut ranked = Vec::from_iter(data.fields.iter().map(rank));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.truncate(MAX_FIELDS + ranked.partition_point(|field| field.0.is_infinite()));
    ranked.sort_by_key(|(_, field)| field.columns.start);
    ranked.into_iter().map(|(_, field)| field).collect()
}
