//! The diagram itself, and how one is built from the root down.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Point;

/// The nodes that read one variable. Those of a layer are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// The variable.
    pub var: usize,
    /// For each node, the nodes of the next layer that 0 and that 1 lead to. It is empty if the
    /// variable is skipped, and every node keeps its number.
    pub children: Vec<[u32; 2]>,
}

/// A function from points to values of type `T`. Its root is node 0 of the first layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram<T = bool> {
    layers: Vec<Layer>,
    leaves: Vec<T>,
}

impl<T> Diagram<T> {
    /// The layers, from the root down.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The value at each node after the last layer.
    pub fn leaves(&self) -> &[T] {
        &self.leaves
    }

    /// Its value at `point`.
    pub fn eval(&self, point: &Point) -> &T {
        let next = |node: usize, Layer { var, children }: &Layer| {
            children
                .get(node)
                .map_or(node, |children| children[usize::from(point.get(*var))] as usize)
        };
        &self.leaves[self.layers.iter().fold(0, next)]
    }
}

/// Makes a node of each state that a machine can reach after each variable.
pub struct Builder<S> {
    layers: Vec<Layer>,
    states: Vec<S>,
    numbers: FxHashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Builder<S> {
    /// A diagram that is only a root so far.
    pub fn new(start: S) -> Self {
        Self { layers: Vec::new(), states: vec![start], numbers: FxHashMap::default() }
    }

    /// The state of each node of the next layer. They may double with each layer, so a caller
    /// that must bound its memory looks here before it branches.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Adds a layer for a variable that changes no state.
    pub fn skip(&mut self, var: usize) {
        self.layers.push(Layer { var, children: Vec::new() });
    }

    /// Adds a layer, in which `step` gives the state after `var` has had a value.
    pub fn branch(&mut self, var: usize, mut step: impl FnMut(&S, bool) -> S) {
        let mut reached = Vec::new();
        self.numbers.clear();
        let mut child = |state, value| {
            *self.numbers.entry(step(state, value)).or_insert_with_key(|next| {
                reached.push(next.clone());
                reached.len() as u32 - 1
            })
        };
        let children = self.states.iter().map(|state| [child(state, false), child(state, true)]);
        self.layers.push(Layer { var, children: children.collect() });
        self.states = reached;
    }

    /// The diagram, with the `value` of each last state in its leaf.
    pub fn finish<T>(self, value: impl FnMut(&S) -> T) -> Diagram<T> {
        Diagram { layers: self.layers, leaves: self.states.iter().map(value).collect() }
    }
}
