//! A diagram of one function, with the means to steer a point through it.

use boolcore::diagram::{Diagram, Edge, Node};
use boolcore::{Bits, Point};
use oracles::{Control, Rng};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::ordering::improve_order;

/// The function so far. It is the target's, or nearly, where the variables that it does not know
/// are 0.
pub(crate) struct Hypothesis {
    pub(crate) diagram: Diagram,
    pub(crate) root: Node,
    /// The variables of the diagram's order.
    pub(super) known: Bits,
    /// The edges into each node.
    parents: Vec<Vec<Edge>>,
    /// For each node, the last edge of the path to it that sets the fewest variables to 1.
    access: Vec<Option<Edge>>,
}

impl Hypothesis {
    pub(super) fn new(vars: usize) -> Self {
        let (diagram, known) = (Diagram::default(), Bits::zeros(vars));
        Self { diagram, root: Node::FALSE, known, parents: vec![vec![]], access: vec![None] }
    }

    pub(super) fn vars(&self) -> usize {
        self.known.len()
    }

    pub(super) fn size(&self) -> usize {
        self.diagram.size()
    }

    pub(crate) fn eval(&self, point: &Point) -> bool {
        self.diagram.eval(self.root, point)
    }

    pub(super) fn parents(&self, node: Node) -> &[Edge] {
        &self.parents[node.index()]
    }

    /// Makes each edge lead to another node. All nodes get new numbers.
    pub(super) fn redirect(&mut self, moves: impl IntoIterator<Item = (Edge, Node)>) {
        self.diagram.redirect(std::slice::from_mut(&mut self.root), moves);
        self.link();
    }

    /// Looks for a better order, and returns the work that it took.
    pub(super) fn reorder(&mut self, max_work: u64, rng: &mut Rng, control: &Control) -> u64 {
        let work = improve_order(&mut self.diagram, &mut self.root, max_work, rng, control);
        self.link();
        work
    }

    fn link(&mut self) {
        self.known = Bits::zeros(self.vars());
        self.diagram.order().iter().for_each(|&var| self.known.set(var, true));
        let count = self.size() + 1;
        self.parents.iter_mut().for_each(Vec::clear);
        self.parents.resize(count, Vec::new());
        self.access = vec![None; count];
        let mut ones = vec![usize::MAX; count];
        ones[self.root.index()] = 0;
        for from in self.diagram.nodes().rev() {
            for value in [false, true] {
                let (edge, to) = (Edge { from, value }, self.diagram.child(from, value).index());
                self.parents[to].push(edge);
                if ones[from.index()] + usize::from(value) < ones[to] {
                    (ones[to], self.access[to]) =
                        (ones[from.index()] + usize::from(value), Some(edge));
                }
            }
        }
    }

    /// The edges that `point` takes from the nodes above `level`.
    pub(super) fn edges(&self, point: &Point, level: usize) -> Vec<Edge> {
        let nodes = self
            .diagram
            .path(self.root, point)
            .take_while(|&node| self.diagram.level(node) < level);
        nodes.map(|from| Edge { from, value: point.get(self.diagram.var(from)) }).collect()
    }

    /// Marks `node` and the nodes that lead to it. A marked node's ancestors must be marked.
    pub(super) fn mark_ancestors(&self, node: Node, is_marked: &mut [bool]) {
        let mut open = vec![node];
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut is_marked[node.index()], true) {
                open.extend(self.parents(node).iter().map(|edge| edge.from));
            }
        }
    }

    /// The number of nodes that are reached only through `node`, with itself.
    pub(super) fn dominated(&self, node: Node) -> usize {
        let (mut lost_parents, mut open, mut count) = (FxHashMap::default(), vec![node], 0);
        while let Some(node) = open.pop() {
            count += 1;
            for child in [false, true].map(|value| self.diagram.child(node, value)) {
                let lost = lost_parents.entry(child.index()).or_insert(0);
                *lost += 1;
                if child.value().is_none() && *lost == self.parents(child).len() {
                    open.push(child);
                }
            }
        }
        count
    }

    /// `point`, with its variables above `level` replaced by the plainest values that reach `node`.
    pub(super) fn through(&self, node: Node, level: usize, point: &Point) -> Point {
        let mut point = point.clone();
        self.diagram.order()[..level].iter().for_each(|&var| point.set(var, false));
        for edge in
            std::iter::successors(self.access[node.index()], |edge| self.access[edge.from.index()])
        {
            point.set(self.diagram.var(edge.from), edge.value);
        }
        point
    }

    /// Sends `point` to `node` along a random path. An edge that the point takes already is
    /// `inertia` times as likely as another.
    pub(super) fn steer(&self, mut node: Node, point: &mut Point, rng: &mut Rng, inertia: u32) {
        while let Some(edge) = self.parents(node).choose(rng) {
            let var = self.diagram.var(edge.from);
            if point.get(var) == edge.value || rng.random_ratio(1, inertia) {
                point.set(var, edge.value);
                node = edge.from;
            }
        }
    }

    /// `point` with the unknown variables at 0.
    pub(super) fn inner(&self, point: &Point) -> Point {
        let mut ones = point.as_bits().clone();
        ones &= &self.known;
        ones.into()
    }

    /// Whether the unknown variables are 0 at `point`.
    pub(super) fn is_inner(&self, point: &Point) -> bool {
        point
            .as_bits()
            .words()
            .iter()
            .zip(self.known.words())
            .all(|(ones, known)| ones & !known == 0)
    }
}
