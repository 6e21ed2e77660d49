//! A distribution and up to two functions of k terms, as one decision diagram with weighted edges.
//!
//! Weights are kept as logarithms, since a class may be rarer than the smallest `f64`.

use boolcore::diagram::{Builder, Diagram, Layer, TermReader};
use boolcore::{Bits, KTerm};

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

/// What the distribution says of one layer.
pub(super) enum Weights {
    /// The variable is independent of all else, and is 1 with this probability.
    Free(f64),
    /// For each node, the logarithms of the weights of 0 and of 1.
    Edges(Vec<[f64; 2]>),
}

/// The values of N functions, with a weight on each edge.
pub(super) struct WeightedDiagram<const N: usize> {
    diagram: Diagram<[bool; N]>,
    weights: Vec<Weights>,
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
        let order = reading_order(distribution, used);
        let Some(reader) = TermReader::new(functions, &order) else { return Ok(None) };
        let (mut builder, mut states) = (Builder::new((0, reader.start())), vec![0]);
        let (mut weights, mut room) = (Vec::new(), max_nodes);
        for var in order {
            let read = reader.step(var);
            if read.is_none()
                && let Some(chance) = independent_chance(distribution, var, &states)
            {
                builder.skip(var);
                weights.push(Weights::Free(chance));
                continue;
            }
            let Some(left) = room.checked_sub(builder.states().len()) else { return Ok(None) };
            room = left;
            let edges = builder.states().iter().map(|node| ln_weights(distribution, var, node.0));
            weights.push(Weights::Edges(edges.collect::<Result<_>>()?));
            builder.branch(var, |&(state, terms), value| {
                let terms = read.as_ref().map_or(terms, |read| read(terms, value));
                (distribution.step(var, state, value).state, terms)
            });
            states = builder.states().iter().map(|node| node.0).collect();
            states.sort_unstable();
            states.dedup();
        }
        Ok(Some(Self { diagram: builder.finish(|(_, terms)| reader.values(terms)), weights }))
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
    /// `visit` gets each layer, last first, with the same for the paths along each of its edges.
    pub(super) fn ln_weight(
        &self,
        wanted: impl Fn([bool; N]) -> bool,
        mut visit: impl FnMut(&Layer, &Weights, &[[f64; 2]]),
    ) -> f64 {
        let at_end = |&values| if wanted(values) { 0.0 } else { f64::NEG_INFINITY };
        let mut after: Vec<f64> = self.diagram.leaves().iter().map(at_end).collect();
        let mut through = Vec::new();
        for (layer, weights) in self.diagram.layers().iter().zip(&self.weights).rev() {
            through.clear();
            if let Weights::Edges(edges) = weights {
                through.extend(edges.iter().zip(&layer.children).map(|(edges, children)| {
                    [0, 1].map(|value| edges[value] + after[children[value] as usize])
                }));
                after = through.iter().map(|&[zero, one]| ln_sum(zero, one)).collect();
            }
            visit(layer, weights, &through);
        }
        after[0]
    }
}
