//! A distribution and up to two functions of k terms, as one layered graph.
//!
//! Each point is a path with one edge for each variable. A node holds all that the rest of the
//! path depends on, so a sum over 2^n points becomes a sum over nodes. Weights are kept as
//! logarithms, since a class may be rarer than the smallest `f64`.

use boolcore::{Bits, KTerm, Outer};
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
    /// The variable of each layer.
    pub(super) order: Vec<usize>,
    layers: Vec<Layer>,
    /// The values of the functions at each node after the last layer.
    values: Vec<[bool; N]>,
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

/// The event of each variable in use. A term holds one of 128 slots from its first variable to
/// its last; there is no result if they run out.
fn events<const N: usize>(
    functions: [&KTerm; N],
    order: &[usize],
) -> Option<FxHashMap<usize, Event<N>>> {
    let (mut uses, mut unread) = (FxHashMap::<usize, Vec<_>>::default(), FxHashMap::default());
    for (function, kterm) in functions.iter().enumerate() {
        for (index, term) in kterm.terms().iter().enumerate() {
            unread.insert((function, index), term.len());
            term.iter().for_each(|y| uses.entry(y.var()).or_default().push((function, index, y)));
        }
    }
    let (mut slots, mut taken, mut open) = (FxHashMap::default(), 0u128, [0; N]);
    let mut events = FxHashMap::default();
    for (&var, uses) in order.iter().filter_map(|var| uses.get_key_value(var)) {
        let (mut fails, mut ends) = ([0; 2], Vec::new());
        for &(function, index, literal) in uses {
            let vacant = 1u128.checked_shl(taken.trailing_ones());
            let slot = (*slots.entry((function, index)).or_insert(vacant))?;
            taken |= slot;
            open[function] |= slot;
            fails[usize::from(!literal.value())] |= slot;
            let unread = unread.get_mut(&(function, index))?;
            *unread -= 1;
            if *unread == 0 {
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

impl<const N: usize> Diagram<N> {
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
        let Some(events) = events(functions, &order) else { return Ok(None) };
        let (mut nodes, mut states) = (vec![Node::start(functions)], vec![0]);
        let (mut layers, mut room) = (Vec::new(), max_nodes);
        let mut numbers = FxHashMap::default();
        for &var in &order {
            let event = events.get(&var);
            if event.is_none()
                && let Some(chance) = independent_chance(distribution, var, &states)
            {
                layers.push(Layer::Free(chance));
                continue;
            }
            if nodes.len() > room {
                return Ok(None);
            }
            room -= nodes.len();
            let (mut next, mut edges) = (Vec::new(), Vec::with_capacity(nodes.len()));
            numbers.clear();
            for node in &nodes {
                let mut edge = |value| {
                    let step = distribution.step(var, node.state, value);
                    if !is_weight(step.weight) {
                        let (name, weight) = (var + 1, step.weight);
                        return Err(Error::Invalid(format!(
                            "a weight must be above 0 and finite, and x{name} has {weight}"
                        )));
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
        Ok(Some(Self { order, layers, values: nodes.iter().map(values).collect() }))
    }

    /// ln P(`event` | `given`), of the functions' values. It is −∞ if the event is impossible.
    pub(super) fn ln_chance(
        &self,
        event: impl Fn([bool; N]) -> bool,
        given: impl Fn([bool; N]) -> bool,
    ) -> f64 {
        let both = self.ln_weight(|values| event(values) && given(values), |_, _| ());
        if both.is_finite() { both - self.ln_weight(given, |_, _| ()) } else { both }
    }

    /// The logarithm of the weight, up to a factor, of the points whose values are `wanted`.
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
