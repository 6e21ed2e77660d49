//! Functions of k terms.

use serde::{Deserialize, Serialize};

use crate::{Bits, Columns, Formula, Point, Term, kernels};

/// The function g of g(t1..tk).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Outer {
    /// Some term holds.
    AnyOf,
    /// No term holds.
    NoneOf,
    /// An odd number of terms hold.
    Odd,
    /// An even number of terms hold.
    Even,
    /// Bit `c` is the value when exactly `c` terms hold. There are k + 1 bits.
    Count(Bits),
    /// The points of the terms that hold add up to the threshold or more.
    Scorecard {
        /// The points of each term.
        points: Vec<i32>,
        /// The total to reach.
        threshold: i32,
    },
    /// A truth table of 2^k bits, in whose index bit `i` is the value of term `i`.
    Table(Bits),
}

impl Outer {
    /// Its value when the terms have these values, in order.
    pub fn eval(&self, values: impl IntoIterator<Item = bool>) -> bool {
        let mut holding = values.into_iter().enumerate().filter(|term| term.1).map(|term| term.0);
        match self {
            Self::AnyOf => holding.next().is_some(),
            Self::NoneOf => holding.next().is_none(),
            Self::Odd => holding.count() % 2 == 1,
            Self::Even => holding.count() % 2 == 0,
            Self::Count(values) => values.get(holding.count()),
            Self::Scorecard { points, threshold } => {
                holding.map(|i| i64::from(points[i])).sum::<i64>() >= i64::from(*threshold)
            }
            Self::Table(values) => values.get(holding.map(|i| 1 << i).sum()),
        }
    }

    fn takes(&self, k: usize) -> bool {
        match self {
            Self::AnyOf | Self::NoneOf | Self::Odd | Self::Even => true,
            Self::Count(values) => values.len() == k + 1,
            Self::Scorecard { points, .. } => points.len() == k,
            Self::Table(values) => k < 32 && values.len() == 1 << k,
        }
    }
}

/// A function of k terms, g(t1..tk).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct KTerm {
    terms: Vec<Term>,
    outer: Outer,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    terms: Vec<Term>,
    outer: Outer,
}

impl TryFrom<Unchecked> for KTerm {
    type Error = OuterMismatch;

    fn try_from(unchecked: Unchecked) -> Result<Self, OuterMismatch> {
        Self::new(unchecked.terms, unchecked.outer)
    }
}

/// An outer function was given the wrong number of terms.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the outer function is not a function of {k} terms")]
pub struct OuterMismatch {
    k: usize,
}

impl KTerm {
    /// `outer` applied to `terms`.
    pub fn new(terms: Vec<Term>, outer: Outer) -> Result<Self, OuterMismatch> {
        let k = terms.len();
        if outer.takes(k) { Ok(Self { terms, outer }) } else { Err(OuterMismatch { k }) }
    }

    /// A constant, as a function of no terms.
    pub fn constant(value: bool) -> Self {
        Self { terms: Vec::new(), outer: if value { Outer::NoneOf } else { Outer::AnyOf } }
    }

    /// t1 to tk.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// g.
    pub fn outer(&self) -> &Outer {
        &self.outer
    }

    /// The number of terms.
    pub fn k(&self) -> usize {
        self.terms.len()
    }

    /// The number of literals, summed over the terms.
    pub fn literal_count(&self) -> usize {
        self.terms.iter().map(Term::len).sum()
    }

    /// Its value at `point`.
    pub fn eval(&self, point: &Point) -> bool {
        self.outer.eval(self.terms.iter().map(|term| term.eval(point)))
    }

    /// The rows in which it holds.
    pub fn eval_columns(&self, columns: &Columns) -> Bits {
        let rows = columns.rows();
        let covers = self.terms.iter().map(|term| term.eval_columns(columns));
        // These may have thousands of terms, so they hold one cover at a time.
        let merged = |merge: fn(&mut Bits, &Bits)| {
            let mut all = Bits::zeros(rows);
            covers.clone().for_each(|cover| merge(&mut all, &cover));
            all
        };
        let on_covers = |g: Formula| g.eval_columns(&Columns::new(covers.clone().collect(), rows));
        match &self.outer {
            Outer::AnyOf => merged(|all, cover| *all |= cover),
            Outer::NoneOf => !merged(|all, cover| *all |= cover),
            Outer::Odd => merged(|all, cover| *all ^= cover),
            Outer::Even => !merged(|all, cover| *all ^= cover),
            Outer::Table(values) => look_up(values, &Columns::new(covers.collect(), rows)),
            Outer::Count(values) => on_covers(count_formula(values)),
            Outer::Scorecard { points, threshold } => {
                on_covers(scorecard_formula(points, *threshold))
            }
        }
    }
}

/// [`Outer::Count`] as a formula, in which variable `i` stands for term `i`.
pub(crate) fn count_formula(values: &Bits) -> Formula {
    Formula::symmetric(&Vec::from_iter((0..values.len() - 1).map(Formula::var)), values)
}

/// The same for [`Outer::Scorecard`].
pub(crate) fn scorecard_formula(points: &[i32], threshold: i32) -> Formula {
    // Losing p points where a term holds is gaining p where it does not.
    let lost: i64 = points.iter().map(|&p| i64::from(p.min(0))).sum();
    let parts = points.iter().zip((0..).map(Formula::var));
    Formula::at_least(
        (i64::from(threshold) - lost).max(0).unsigned_abs(),
        parts.map(|(p, term)| (p.unsigned_abs(), if *p < 0 { !term } else { term })),
    )
}

/// For each row of the terms' covers, its entry in a truth table.
fn look_up(values: &Bits, covers: &Columns) -> Bits {
    let word = |word: usize| {
        let mut cells = [0; 64];
        cells.iter_mut().zip(covers.iter()).for_each(|(slot, cover)| *slot = cover.words()[word]);
        kernels::transpose(&mut cells);
        cells.iter().rfold(0, |rows, &cell| rows << 1 | u64::from(values.get(cell as usize)))
    };
    Bits::from_words((0..covers.rows().div_ceil(64)).map(word).collect(), covers.rows())
}
