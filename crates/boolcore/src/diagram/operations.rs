//! New functions from old ones, and facts about them. None of these recurses, so a diagram may be
//! as deep as it likes.

use rustc_hash::FxHashMap;

use super::nodes::{Diagram, Node};
use crate::{Point, Term};

/// What is left to do for one call of [`Diagram::choose`].
enum Task {
    Split([Node; 3]),
    Join([Node; 3], usize),
}

impl Diagram {
    /// The function of a term, whose variables must be in the order.
    pub fn term(&mut self, term: &Term) -> Node {
        if term.is_contradictory() {
            return Node::FALSE;
        }
        let mut literals = term.literals().to_vec();
        literals.sort_unstable_by_key(|literal| self.level_of(literal.var()));
        literals.iter().rfold(Node::TRUE, |rest, literal| {
            let children = if literal.value() { [Node::FALSE, rest] } else { [rest, Node::FALSE] };
            self.decide(literal.var(), children)
        })
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere. Every operation on two functions
    /// is a case of this. There is no result if it takes over `max_steps` steps, each of which
    /// stores at most one node.
    pub fn choose(
        &mut self,
        condition: Node,
        then: Node,
        otherwise: Node,
        max_steps: usize,
    ) -> Option<Node> {
        let mut done = FxHashMap::default();
        let (mut tasks, mut results) = (vec![Task::Split([condition, then, otherwise])], vec![]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Split([Node::TRUE, result, _] | [Node::FALSE, _, result])
                | Task::Split([result, Node::TRUE, Node::FALSE]) => results.push(result),
                Task::Split([_, then, otherwise]) if then == otherwise => results.push(then),
                Task::Split(nodes) if let Some(&result) = done.get(&nodes) => results.push(result),
                Task::Split(_) if done.len() >= max_steps => return None,
                Task::Split(nodes) => {
                    let var = self.top_var(nodes);
                    let cofactors = nodes.map(|node| self.cofactors(node, var));
                    tasks.push(Task::Join(nodes, var));
                    tasks.extend([0, 1].map(|value| Task::Split(cofactors.map(|of| of[value]))));
                }
                Task::Join(nodes, var) => {
                    let children = [results.pop()?, results.pop()?];
                    results.push(*done.entry(nodes).or_insert(self.decide(var, children)));
                }
            }
        }
        results.pop()
    }

    /// The first variable that any of `nodes` reads. They must not all be constants.
    #[inline]
    pub fn top_var<const N: usize>(&self, nodes: [Node; N]) -> usize {
        self.order()[nodes.iter().map(|&node| self.level(node)).fold(usize::MAX, usize::min)]
    }

    /// A compact diagram of `node` alone, with each variable fixed for which `fixed` gives a value.
    pub fn restricted(&self, node: Node, fixed: impl Fn(usize) -> Option<bool>) -> (Self, Node) {
        let mut restricted = Self::new(self.order());
        let mut copies = vec![Node::FALSE; node.index() + 1];
        let copy = |copies: &[Node], node: Node| copies[node.index()] ^ node.is_negated();
        for stored in self.nodes().take(node.index()) {
            let (var, child) = (self.var(stored), |value| copy(&copies, self.child(stored, value)));
            copies[stored.index()] = match fixed(var) {
                Some(value) => child(value),
                None => restricted.decide(var, [child(false), child(true)]),
            };
        }
        let mut root = [copy(&copies, node)];
        restricted.compact(&mut root);
        (restricted, root[0])
    }

    /// Changes `point` so that two different functions differ at it. Each variable keeps its value
    /// if it can, the higher ones first.
    pub fn separate(&self, mut nodes: [Node; 2], point: &mut Point) {
        while nodes[0].index() != nodes[1].index() {
            let var = self.top_var(nodes);
            let [a, b] = nodes.map(|node| self.cofactors(node, var));
            let mut value = usize::from(point.get(var));
            if a[value] == b[value] {
                point.flip(var);
                value ^= 1;
            }
            nodes = [a[value], b[value]];
        }
    }

    /// For each [index](Node::index), the shares of all points at which the stored node is 0 and
    /// at which it is 1. Each is summed apart, so a tiny share keeps its digits.
    pub fn shares(&self) -> Vec<[f64; 2]> {
        let mut shares = vec![[1.0, 0.0]];
        for node in self.nodes() {
            let of = |child: Node, value: bool| {
                shares[child.index()][usize::from(value ^ child.is_negated())]
            };
            let mean = |value| {
                (of(self.child(node, false), value) + of(self.child(node, true), value)) / 2.0
            };
            shares.push([mean(false), mean(true)]);
        }
        shares
    }
}
