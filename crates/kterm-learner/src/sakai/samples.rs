//! The multisets S⁺ and S⁻ of Figure 1.
//!
//! Here and in the later stages a term t is its set lit(t): 2n bits, in the order of
//! [`Literal::index`].

use std::collections::BTreeMap;

use boolcore::{Bits, Columns, Literal, Point, Term, kernels};
use oracles::{Error, ExampleOracle, Result};

use super::Work;

pub(super) fn to_term(lit: &Bits) -> Term {
    lit.iter_ones().map(Literal::from_index).collect()
}

/// S⁺ and S⁻. Each distinct point is kept once, with its count, so a huge m costs little.
#[derive(Clone, Debug)]
pub struct Samples {
    /// S⁻, then S⁺.
    pub(super) classes: [Multiset; 2],
}

impl Samples {
    /// Calls POS and NEG `m` times each.
    pub fn draw(examples: &mut dyn ExampleOracle, vars: usize, m: u64) -> Result<Self> {
        let positive = examples.multiset(true, m)?;
        Self::new(vars, positive, examples.multiset(false, m)?)
    }

    /// The rows of a table, by label. The two classes may differ in size.
    pub fn of_table(columns: &Columns, labels: &Bits) -> Result<Self> {
        if labels.len() != columns.rows() {
            let (labels, rows) = (labels.len(), columns.rows());
            return Err(Error::Invalid(format!("there are {labels} labels for {rows} rows")));
        }
        let mut classes = [BTreeMap::new(), BTreeMap::new()];
        for (point, label) in columns.to_points().into_iter().zip(labels.iter()) {
            *classes[usize::from(label)].entry(point).or_default() += 1;
        }
        let [negative, positive] = classes.map(Vec::from_iter);
        Self::new(columns.vars(), positive, negative)
    }

    /// The given points, each with the number of times that it was drawn. A class without a point
    /// gives [`Error::EmptyClass`].
    pub fn new(
        vars: usize,
        positive: Vec<(Point, u64)>,
        negative: Vec<(Point, u64)>,
    ) -> Result<Self> {
        let positive = Multiset::new(vars, positive, true)?;
        Ok(Self { classes: [Multiset::new(vars, negative, false)?, positive] })
    }

    pub(super) fn vars(&self) -> usize {
        self.classes[0].points.vars()
    }
}

/// One of the two samples.
#[derive(Clone, Debug)]
pub(super) struct Multiset {
    points: Columns,
    /// Plane b has the points whose count has bit b, so a size is a few population counts.
    planes: Vec<Bits>,
    /// The number of examples, with repeats.
    pub(super) size: u64,
}

impl Multiset {
    fn new(vars: usize, drawn: Vec<(Point, u64)>, label: bool) -> Result<Self> {
        let (points, counts): (Vec<_>, Vec<_>) = drawn.into_iter().filter(|row| row.1 > 0).unzip();
        if let Some(point) = points.iter().find(|point| point.len() != vars) {
            return Err(Error::Oracle(format!("an example has {} bits, not {vars}", point.len())));
        }
        let most = counts.iter().max().ok_or(Error::EmptyClass { label })?;
        let plane = |bit| counts.iter().map(|count| count >> bit & 1 == 1).collect();
        Ok(Self {
            points: Columns::from_points(&points, vars),
            planes: (0..=most.ilog2()).map(plane).collect(),
            size: counts.iter().sum(),
        })
    }

    /// V, the distinct points at which `term` holds, and |V|, with repeats.
    pub(super) fn satisfying(&self, term: &Term, work: &mut Work) -> Result<(Bits, u64)> {
        let v = term.eval_columns(&self.points);
        work.spend(v.words().len() * (term.len() + self.planes.len()) / 2)?;
        let in_plane = |plane: &Bits| kernels::count_and(v.words(), plane.words()) as u64;
        let size = self.planes.iter().enumerate().map(|(bit, plane)| in_plane(plane) << bit).sum();
        Ok((v, size))
    }

    /// The literals that hold at every point of `v`, which is not empty.
    pub(super) fn common_literals(&self, v: &Bits, work: &mut Work) -> Result<Bits> {
        let first = v.iter_ones().next().expect("V passed a threshold above 0");
        let mut common = Bits::zeros(2 * self.points.vars());
        for (var, column) in self.points.iter().enumerate() {
            let y = Literal::new(var, column.get(first));
            let mut words = v.words().iter().zip(column.words()).skip(first / 64);
            let refuted = words.position(|(v, column)| v & !(column ^ y.word_mask()) != 0);
            work.spend(1 + refuted.unwrap_or(v.words().len()) / 2)?;
            common.set(y.index(), refuted.is_none());
        }
        Ok(common)
    }
}
