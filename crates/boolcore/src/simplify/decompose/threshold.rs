//! Finds the weights of a threshold function, by the perceptron's rule.

use crate::diagram::{Diagram, Node};
use crate::{Formula, Literal};

/// The search for weights gives up after visiting this many nodes,
const MAX_WORK: usize = 1 << 24;
/// or after this many corrections for each pair of distinct weights.
const CORRECTIONS_PER_PAIR: usize = 200;

/// The largest weight begins at this, for each distinct weight.
const FIRST_WEIGHT_PER_CLASS: usize = 64;

/// Influences that differ by less than this share differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// The one function of a compact diagram as `atleast`, if small weights are found for it.
pub(super) fn as_threshold(diagram: &Diagram, root: Node) -> Option<Formula> {
    let influences = influences(diagram, root)?;
    // Two variables of a threshold function with one influence can be given one weight.
    let mut distinct = Vec::from_iter(influences.iter().map(|influence| influence.abs()));
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup_by(|larger, smaller| *larger - *smaller <= ROUNDING * *smaller);
    let class = |influence: &f64| distinct.partition_point(|&least| least <= influence.abs()) - 1;
    let classes = influences.iter().map(class).collect();
    let signs = influences.iter().map(|&influence| influence > 0.0).collect();
    let search = Search { diagram, root, classes, signs };

    // Weights are roughly as the influences, and large ones make each correction a fine one.
    let scale = (FIRST_WEIGHT_PER_CLASS * distinct.len()) as f64 / distinct.last()?;
    let mut weights = Vec::from_iter(distinct.iter().map(|least| (least * scale).ceil() as i64));
    let mut corrections =
        0..(CORRECTIONS_PER_PAIR * distinct.len().pow(2)).min(MAX_WORK / diagram.size());
    while let Err(correction) = search.threshold(&weights) {
        corrections.next()?;
        weights.iter_mut().zip(correction).for_each(|(weight, by)| *weight = (*weight + by).max(1));
    }
    // The smallest copy of these weights that still does.
    let largest = *weights.iter().max()?;
    let (weights, threshold) = (1..=largest).find_map(|top| {
        let scaled = |weight: i64| ((2 * weight * top + largest) / (2 * largest)).max(1);
        let weights = Vec::from_iter(weights.iter().copied().map(scaled));
        search.threshold(&weights).ok().map(|threshold| (weights, threshold))
    })?;

    let mut levels = Vec::from_iter(0..influences.len());
    levels.sort_unstable_by_key(|&at| (-weights[search.classes[at]], diagram.order()[at]));
    let parts = levels.into_iter().map(|level| {
        let literal = Literal::new(diagram.order()[level], search.signs[level]);
        (weights[search.classes[level]] as u32, Formula::Literal(literal))
    });
    Some(Formula::at_least(threshold as u64, parts))
}

/// How much the variable of each level raises the function on average. There is no result if a
/// variable is seen to raise it in one place and not in another, as none of a threshold does.
fn influences(diagram: &Diagram, root: Node) -> Option<Vec<f64>> {
    let shares = diagram.shares();
    let share =
        |node: Node, value: bool| shares[node.index()][usize::from(value ^ node.is_negated())];
    let mut influences = vec![0.0; diagram.order().len()];
    let mut reach = vec![[0.0; 2]; diagram.size() + 1];
    reach[root.index()][usize::from(root.is_negated())] = 1.0;
    for node in diagram.nodes().rev().flat_map(|node| [node, !node]) {
        let chance = reach[node.index()][usize::from(node.is_negated())];
        if chance == 0.0 {
            continue;
        }
        let [low, high] = diagram.cofactors(node, diagram.var(node));
        [low, high]
            .iter()
            .for_each(|to| reach[to.index()][usize::from(to.is_negated())] += chance / 2.0);
        let rise = match share(high, true) < 0.5 {
            true => share(high, true) - share(low, true),
            false => share(low, false) - share(high, false),
        };
        let influence = &mut influences[diagram.level(node)];
        if rise == 0.0 || rise * *influence < 0.0 {
            return None;
        }
        *influence += chance * rise;
    }
    Some(influences)
}

struct Search<'a> {
    diagram: &'a Diagram,
    root: Node,
    /// For each level, which of the weights its variable has, and the value that counts.
    classes: Vec<usize>,
    signs: Vec<bool>,
}

impl Search<'_> {
    /// The threshold that gives the function with these weights. If there is none, the error is the
    /// lightest true point less the heaviest false one, by class.
    fn threshold(&self, weights: &[i64]) -> Result<i64, Vec<i64>> {
        let mut difference = vec![0; weights.len()];
        self.classes.iter().for_each(|&class| difference[class] -= 1);
        let threshold = self.cheapest(true, weights, &mut difference);
        self.cheapest(false, weights, &mut difference);
        let margin: i64 =
            difference.iter().zip(weights).map(|(count, weight)| count * weight).sum();
        if margin > 0 { Ok(threshold) } else { Err(difference) }
    }

    /// The least weight of literals that give the function `value` by having it themselves. They
    /// are added to `counts`.
    fn cheapest(&self, value: bool, weights: &[i64], counts: &mut [i64]) -> i64 {
        let Self { diagram, classes, signs, .. } = self;
        let side = |node: Node| usize::from(node.is_negated());
        // The cost of leaving a node against its literal, and of leaving it with its literal.
        let ways = |costs: &[[i64; 2]], node: Node| {
            let level = diagram.level(node);
            [(signs[level] != value, 0), (signs[level] == value, weights[classes[level]])].map(
                |(edge, price)| {
                    let child = diagram.child(node, edge);
                    (costs[child.index()][side(child)].saturating_add(price), child)
                },
            )
        };
        let mut costs = vec![if value { [i64::MAX, 0] } else { [0, i64::MAX] }];
        for node in diagram.nodes() {
            let least =
                |node| ways(&costs, node).iter().fold(i64::MAX, |least, way| least.min(way.0));
            costs.push([least(node), least(!node)]);
        }
        let mut node = self.root;
        while node.value().is_none() {
            let [free, paid] = ways(&costs, node);
            counts[classes[diagram.level(node)]] += i64::from(paid.0 < free.0);
            node = if paid.0 < free.0 { paid.1 } else { free.1 };
        }
        costs[self.root.index()][side(self.root)]
    }
}
