//! A distribution and up to two functions of k terms, as one layered graph.
//!
//! Each point is a path with one edge for each variable. A node holds all that the rest of the
//! path depends on, so a sum over 2^n points becomes a sum over nodes. Weights are kept as
//! logarithms, since a class may be rarer than the smallest `f64`.

use std::collections::BTreeMap;

use boolcore::{KTerm, Outer};
use rustc_hash::FxHashMap;

use super::Distribution;

pub(super) fn is_weight(weight: f64) -> bool {
    weight > 0.0 && weight.is_finite()
}

/// ln(e^a + e^b).
pub(super) fn ln_sum(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: u32,
    pub(super) ln_weight: f64,
}

pub(super) enum Layer {
    /// The variable is independent of all else, and is 1 with this probability. Every node stays
    /// where it is.
    Free(f64),
    /// For each node, its edges for 0 and for 1.
    Nodes(Vec<[Edge; 2]>),
}

pub(super) struct Diagram<const N: usize> {
    pub(super) layers: Vec<Layer>,
    /// The values of the functions at each node after the last layer.
    pub(super) values: Vec<[bool; N]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node<const N: usize> {
    state: usize,
    /// The slots of the begun, unfinished terms that are already false.
    failed: u128,
    /// For each function, what g needs to know of the finished terms that hold.
    tallies: [i64; N],
}

/// What one variable does to the terms.
struct Event<const N: usize> {
    /// The slots of the terms that 0 and that 1 make false.
    fails: [u128; 2],
    /// The function, index and slot of each term that ends here.
    ends: Vec<(usize, usize, u128)>,
    /// For each function, the slots of the terms that go on.
    open: [u128; N],
}

fn tally_with(outer: &Outer, tally: i64, term: usize) -> i64 {
    match outer {
        Outer::AnyOf | Outer::NoneOf => 1,
        Outer::Odd | Outer::Even => tally ^ 1,
        Outer::Count(_) => tally + 1,
        Outer::Scorecard { points, .. } => tally + i64::from(points[term]),
        Outer::Table(_) => tally | 1 << term,
    }
}

fn value_of(outer: &Outer, tally: i64) -> bool {
    match outer {
        Outer::AnyOf | Outer::Odd => tally == 1,
        Outer::NoneOf | Outer::Even => tally == 0,
        Outer::Count(values) | Outer::Table(values) => values.get(tally as usize),
        Outer::Scorecard { threshold, .. } => tally >= i64::from(*threshold),
    }
}

/// The event of each variable in use. A term holds one of 128 slots from its first variable to
/// its last; there is no result if they run out.
fn events<const N: usize>(functions: [&KTerm; N]) -> Option<BTreeMap<usize, Event<N>>> {
    let mut uses = BTreeMap::<usize, Vec<_>>::new();
    for (function, kterm) in functions.iter().enumerate() {
        for (index, term) in kterm.terms().iter().enumerate() {
            for (place, literal) in term.iter().enumerate() {
                let is_last = place + 1 == term.len();
                uses.entry(literal.var()).or_default().push((function, index, literal, is_last));
            }
        }
    }
    let (mut slots, mut taken, mut open) = (FxHashMap::default(), 0u128, [0; N]);
    let mut events = BTreeMap::new();
    for (var, uses) in uses {
        let (mut fails, mut ends) = ([0; 2], Vec::new());
        for (function, index, literal, is_last) in uses {
            let vacant = 1u128.checked_shl(taken.trailing_ones());
            let slot = (*slots.entry((function, index)).or_insert(vacant))?;
            taken |= slot;
            open[function] |= slot;
            fails[usize::from(!literal.value())] |= slot;
            if is_last {
                open[function] &= !slot;
                ends.push((function, index, slot));
            }
        }
        taken = open.iter().fold(0, |taken, slots| taken | slots);
        events.insert(var, Event { fails, ends, open });
    }
    Some(events)
}

impl<const N: usize> Node<N> {
    fn start(functions: [&KTerm; N]) -> Self {
        let tally = |kterm: &KTerm| {
            let always = (0..kterm.k()).filter(|&index| kterm.terms()[index].is_empty());
            always.fold(0, |tally, index| tally_with(kterm.outer(), tally, index))
        };
        Self { state: 0, failed: 0, tallies: functions.map(tally) }
    }

    fn read(&mut self, event: &Event<N>, value: bool, functions: [&KTerm; N]) {
        self.failed |= event.fails[usize::from(value)];
        for &(function, index, slot) in &event.ends {
            if self.failed & slot == 0 {
                let tally = &mut self.tallies[function];
                *tally = tally_with(functions[function].outer(), *tally, index);
            }
            self.failed &= !slot;
        }
        // Once a term of an OR holds, the others make no difference.
        for (function, kterm) in functions.iter().enumerate() {
            if matches!(kterm.outer(), Outer::AnyOf | Outer::NoneOf) && self.tallies[function] == 1
            {
                self.failed |= event.open[function];
            }
        }
    }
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

/// Why there is no diagram.
pub(super) enum Refusal {
    TooLarge,
    BadWeight { var: usize, weight: f64 },
}

impl<const N: usize> Diagram<N> {
    /// The diagram, if it has at most `max_nodes` nodes.
    pub(super) fn new(
        distribution: &dyn Distribution,
        functions: [&KTerm; N],
        max_nodes: usize,
    ) -> Result<Self, Refusal> {
        let events = events(functions).ok_or(Refusal::TooLarge)?;
        let (mut nodes, mut states) = (vec![Node::start(functions)], vec![0]);
        let (mut layers, mut room) = (Vec::new(), max_nodes);
        let mut numbers = FxHashMap::default();
        for var in 0..distribution.vars() {
            let event = events.get(&var);
            if event.is_none()
                && let Some(chance) = independent_chance(distribution, var, &states)
            {
                layers.push(Layer::Free(chance));
                continue;
            }
            room = room.checked_sub(nodes.len()).ok_or(Refusal::TooLarge)?;
            let (mut next, mut edges) = (Vec::new(), Vec::with_capacity(nodes.len()));
            numbers.clear();
            for node in &nodes {
                let mut edge = |value| {
                    let step = distribution.step(var, node.state, value);
                    if !is_weight(step.weight) {
                        return Err(Refusal::BadWeight { var, weight: step.weight });
                    }
                    let mut node = Node { state: step.state, ..*node };
                    event.inspect(|event| node.read(event, value, functions));
                    let to = *numbers.entry(node).or_insert_with(|| {
                        next.push(node);
                        next.len() as u32 - 1
                    });
                    Ok(Edge { to, ln_weight: step.weight.ln() })
                };
                edges.push([edge(false)?, edge(true)?]);
            }
            layers.push(Layer::Nodes(edges));
            nodes = next;
            states = nodes.iter().map(|node| node.state).collect();
            states.sort_unstable();
            states.dedup();
        }
        let values = |node: &Node<N>| {
            std::array::from_fn(|function| {
                value_of(functions[function].outer(), node.tallies[function])
            })
        };
        Ok(Self { layers, values: nodes.iter().map(values).collect() })
    }

    /// The logarithm of the weight of the points at which the functions' values are `wanted`.
    /// `visit` gets each layer, last first, with the same for the paths from each node after it.
    pub(super) fn ln_weight(
        &self,
        wanted: impl Fn([bool; N]) -> bool,
        mut visit: impl FnMut(&Layer, &[f64]),
    ) -> f64 {
        let at_end = |&values| if wanted(values) { 0.0 } else { f64::NEG_INFINITY };
        let mut after: Vec<f64> = self.values.iter().map(at_end).collect();
        for layer in self.layers.iter().rev() {
            visit(layer, &after);
            if let Layer::Nodes(nodes) = layer {
                let through = |edge: Edge| edge.ln_weight + after[edge.to as usize];
                after =
                    nodes.iter().map(|&[zero, one]| ln_sum(through(zero), through(one))).collect();
            }
        }
        after[0]
    }
}
