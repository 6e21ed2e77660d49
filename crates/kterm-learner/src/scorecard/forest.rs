//! A forest of randomised trees, whose averaged opinion is far steadier than any one short rule.

use boolcore::{Bits, kernels};
use oracles::Rng;
use rand::RngExt;

use super::grid::{Grid, Mass};

const TREES: usize = 64;
/// A node with fewer rows is a leaf.
const MIN_SPLIT_ROWS: usize = 4;
/// A split's change to the rate is shrunk as if its node had this many more rows that ignore it.
const SHRINKING_ROWS: f64 = 2.0;

/// For each row of `asked`, its chance of being positive. `weights` are those of a negative and
/// a positive row of `known`.
pub(super) fn chances(known: &Grid, weights: Mass, asked: &Grid, rng: &mut Rng) -> Vec<f64> {
    let labels: Bits = known.masses.iter().map(|mass| mass[1] > 0.0).collect();
    let root = Node { classes: [!labels.clone(), labels], asked: Bits::ones(asked.rows()) };
    let mut forest = Forest { known, asked, weights, votes: vec![0.0; asked.rows()], rng };
    for _ in 0..TREES {
        forest.grow(root.clone(), &|rate| rate);
    }
    forest.votes.iter().map(|votes| votes / TREES as f64).collect()
}

/// No tree is kept: the rows to be judged go down each one as it grows.
struct Forest<'a> {
    known: &'a Grid,
    asked: &'a Grid,
    weights: Mass,
    votes: Vec<f64>,
    rng: &'a mut Rng,
}

/// The rows that reach a node.
#[derive(Clone)]
struct Node {
    classes: [Bits; 2],
    asked: Bits,
}

impl Forest<'_> {
    /// `shrunk` turns the node's rate of positives into its chance.
    fn grow(&mut self, mut node: Node, shrunk: &dyn Fn(f64) -> f64) {
        let counts = node.classes.each_ref().map(Bits::count_ones);
        let (rows, [negative, positive]) = (counts[0] + counts[1], self.mass(counts));
        let rate = positive / (negative + positive);
        let chance = shrunk(rate);
        let splits = rows >= MIN_SPLIT_ROWS && !counts.contains(&0);
        let Some(var) = splits.then(|| self.split(&node, counts)).flatten() else {
            return node.asked.iter_ones().for_each(|row| self.votes[row] += chance);
        };
        let mut inside = node.clone();
        for (inside, outside) in inside.classes.iter_mut().zip(&mut node.classes) {
            *inside &= self.known.columns.column(var);
            *outside ^= inside;
        }
        inside.asked &= self.asked.columns.column(var);
        node.asked ^= &inside.asked;
        let trust = rows as f64 / (rows as f64 + SHRINKING_ROWS);
        for child in [inside, node] {
            self.grow(child, &|own_rate| chance + trust * (own_rate - rate));
        }
    }

    fn mass(&self, counts: [usize; 2]) -> Mass {
        [0, 1].map(|class| counts[class] as f64 * self.weights[class])
    }

    /// The best of a few random columns, by Gini's impurity.
    fn split(&mut self, node: &Node, counts: [usize; 2]) -> Option<usize> {
        let fields = &self.known.fields;
        let tries = (2.0 * (fields.len() as f64).sqrt()).ceil() as usize;
        let draw = |_| {
            let field = &fields[self.rng.random_range(0..fields.len())];
            let var = self.rng.random_range(field.columns.clone());
            let column = self.known.columns.column(var).words();
            let inside =
                node.classes.each_ref().map(|rows| kernels::count_and(rows.words(), column));
            (inside != counts && inside != [0, 0]).then_some((var, inside))
        };
        // Deep in a tree, most columns have all rows on one side.
        let splits = Vec::from_iter((0..4 * tries).filter_map(draw).take(tries));
        let gini = |[negative, positive]: Mass| negative * positive / (negative + positive);
        let impurity = |&(_, inside): &(usize, [usize; 2])| {
            gini(self.mass(inside))
                + gini(self.mass([counts[0] - inside[0], counts[1] - inside[1]]))
        };
        super::least(splits, impurity).map(|(var, _)| var)
    }
}
