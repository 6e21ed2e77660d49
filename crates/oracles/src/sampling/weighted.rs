//! A distribution, run along the decision diagram of up to two functions of k terms.
//!
//! Each pair of a state of the one and a place in the other is a node, with a weight on each edge.
//! Weights are kept as logarithms, since a class may be rarer than the smallest `f64`.

use boolcore::diagram::{Diagram, Node};
use boolcore::{Bits, KTerm};
use rustc_hash::FxHashMap;

use super::Distribution;
use crate::{Error, Result};

pub(super) fn is_weight(weight: f64) -> bool {
    weight > 0.0 && weight.is_finite()
}

/// ln(e^a + e^b).
fn ln_sum(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

/// The largest diagram: with its sampler, about 300 MB.
pub(super) const MAX_NODES: usize = 1 << 22;

/// What happens when one variable is read.
pub(super) enum Layer {
    /// The variable is independent of all else, and is 1 with this probability. Each node keeps its
    /// number.
    Free(f64),
    /// The edges of each node.
    Edges(Vec<Edges>),
}

/// The edges for 0 and for 1.
pub(super) struct Edges {
    /// The numbers of the nodes of the next layer.
    pub(super) to: [u32; 2],
    ln_weights: [f64; 2],
}

/// The values of N functions, with a weight on each edge. The root is node 0 of the first layer.
pub(super) struct WeightedDiagram<const N: usize> {
    layers: Vec<(usize, Layer)>,
    leaves: Vec<[bool; N]>,
}

/// The order in which to read the variables. Independent ones may be read a term at a time, which
/// leaves few terms unfinished at once.
fn reading_order(distribution: &dyn Distribution, used: impl Iterator<Item = usize>) -> Vec<usize> {
    let vars = distribution.vars();
    let stateless =
        |var| [false, true].iter().all(|&value| distribution.step(var, 0, value).state == 0);
    if !(0..vars).all(stateless) {
        return (0..vars).collect();
    }
    let (mut order, mut listed) = (Vec::with_capacity(vars), Bits::zeros(vars));
    for var in used.chain(0..vars) {
        order.extend((!listed.get(var)).then_some(var));
        listed.set(var, true);
    }
    order
}

/// The probability that `var` is 1, if it is the same in all of `states` and changes none of them.
fn independent_chance(
    distribution: &dyn Distribution,
    var: usize,
    states: &[usize],
) -> Option<f64> {
    let steps = |state| [false, true].map(|value| distribution.step(var, state, value));
    let [zero, one] = steps(states[0]).map(|step| step.weight);
    let alike = |&state: &usize| {
        steps(state).map(|step| (step.weight, step.state)) == [(zero, state), (one, state)]
    };
    (is_weight(zero) && is_weight(one) && states.iter().all(alike)).then(|| one / (zero + one))
}

fn ln_weights(distribution: &dyn Distribution, var: usize, state: usize) -> Result<[f64; 2]> {
    let weights = [false, true].map(|value| distribution.step(var, state, value).weight);
    match weights.into_iter().find(|&weight| !is_weight(weight)) {
        None => Ok(weights.map(f64::ln)),
        Some(weight) => Err(Error::Invalid(format!(
            "a weight must be above 0 and finite, and x{} has {weight}",
            var + 1
        ))),
    }
}

impl<const N: usize> WeightedDiagram<N> {
    /// The diagram, or nothing if it has over `max_nodes` nodes.
    pub(super) fn new(
        distribution: &dyn Distribution,
        functions: [&KTerm; N],
        max_nodes: usize,
    ) -> Result<Option<Self>> {
        let vars = distribution.vars();
        let terms = functions.iter().flat_map(|kterm| kterm.terms());
        let used = terms.flat_map(|term| term.iter()).map(|literal| literal.var());
        if let Some(var) = used.clone().find(|&var| var >= vars) {
            return Err(Error::Invalid(format!(
                "x{} is past the distribution's {vars} variables",
                var + 1
            )));
        }
        let mut is_used = Bits::zeros(vars);
        used.clone().for_each(|var| is_used.set(var, true));
        let order = reading_order(distribution, used);
        let read = order.iter().copied().filter(|&var| is_used.get(var));
        let (mut diagram, mut roots) = (Diagram::new(Vec::from_iter(read)), [Node::FALSE; N]);
        for (root, function) in roots.iter_mut().zip(functions) {
            // Nodes that only served on the way stay in the diagram, so it gets more room.
            let Some(node) = diagram.add_kterm(function, 2 * max_nodes) else { return Ok(None) };
            *root = node;
        }

        let (mut nodes, mut states) = (vec![(0, roots)], vec![0]);
        let (mut layers, mut numbers, mut room) = (Vec::new(), FxHashMap::default(), max_nodes);
        for var in order {
            if !is_used.get(var)
                && let Some(chance) = independent_chance(distribution, var, &states)
            {
                layers.push((var, Layer::Free(chance)));
                continue;
            }
            let Some(left) = room.checked_sub(nodes.len()) else { return Ok(None) };
            room = left;
            numbers.clear();
            let mut edges = Vec::with_capacity(nodes.len());
            for (state, functions) in std::mem::take(&mut nodes) {
                let to = [false, true].map(|value| {
                    let rest = functions.map(|f| diagram.cofactors(f, var)[usize::from(value)]);
                    let node = (distribution.step(var, state, value).state, rest);
                    *numbers.entry(node).or_insert_with(|| {
                        nodes.push(node);
                        nodes.len() as u32 - 1
                    })
                });
                edges.push(Edges { to, ln_weights: ln_weights(distribution, var, state)? });
            }
            layers.push((var, Layer::Edges(edges)));
            states = nodes.iter().map(|node| node.0).collect();
            states.sort_unstable();
            states.dedup();
        }
        let leaves = nodes.iter().map(|(_, values)| values.map(|value| value == Node::TRUE));
        Ok(Some(Self { layers, leaves: leaves.collect() }))
    }

    /// ln P(`event` | `given`), of the functions' values. It is −∞ if the event is impossible.
    pub(super) fn ln_chance(
        &self,
        event: impl Fn([bool; N]) -> bool,
        given: impl Fn([bool; N]) -> bool,
    ) -> f64 {
        let both = self.ln_weight(|values| event(values) && given(values), |_, _, _| ());
        if both.is_finite() { both - self.ln_weight(given, |_, _, _| ()) } else { both }
    }

    /// The logarithm of the weight, up to a factor, of the points whose values are `wanted`.
    /// `visit` gets each variable and layer, last first, with the same for the paths along each edge.
    pub(super) fn ln_weight(
        &self,
        wanted: impl Fn([bool; N]) -> bool,
        mut visit: impl FnMut(usize, &Layer, &[[f64; 2]]),
    ) -> f64 {
        let at_end = |&values| if wanted(values) { 0.0 } else { f64::NEG_INFINITY };
        let mut after: Vec<f64> = self.leaves.iter().map(at_end).collect();
        let mut through = Vec::new();
        for (var, layer) in self.layers.iter().rev() {
            through.clear();
            if let Layer::Edges(edges) = layer {
                through.extend(edges.iter().map(|Edges { to, ln_weights }| {
                    [0, 1].map(|value| ln_weights[value] + after[to[value] as usize])
                }));
                after = through.iter().map(|&[zero, one]| ln_sum(zero, one)).collect();
            }
            visit(*var, layer, &through);
        }
        after[0]
    }
}
