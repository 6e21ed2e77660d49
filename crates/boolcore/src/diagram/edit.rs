//! Changes that renumber a diagram's nodes.

use std::cmp::Reverse;

use super::nodes::{Decision, Diagram, Node};

/// The edge that leaves a stored node when its variable has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The stored node.
    pub from: Node,
    /// The value of its variable.
    pub value: bool,
}

impl Diagram {
    /// Drops the nodes and the variables that `roots` do not need. The rest are numbered anew, the
    /// deepest first, so every [`Node`] but those of `roots` loses its meaning.
    pub fn compact(&mut self, roots: &mut [Node]) {
        self.redirect(roots, []);
    }

    /// Makes each edge lead to the given function, which must lie below it, and then
    /// [compacts](Self::compact). This changes every function that takes one of the edges.
    pub fn redirect(&mut self, roots: &mut [Node], moves: impl IntoIterator<Item = (Edge, Node)>) {
        let mut decisions = self.take_decisions();
        for (edge, to) in moves {
            decisions[edge.from.index()].children[usize::from(edge.value)] =
                to ^ edge.from.is_negated();
        }
        self.refill(&decisions, roots);
    }

    /// Stores what `roots` reach among `decisions`, which need only respect the order.
    pub(super) fn refill(&mut self, decisions: &[Decision], roots: &mut [Node]) {
        let mut is_reached = vec![false; decisions.len()];
        is_reached[0] = true;
        let (mut reached, mut open) = (Vec::new(), roots.to_vec());
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut is_reached[node.index()], true) {
                let Decision { var, children } = decisions[node.index()];
                reached.push((Reverse(self.level_of(var as usize)), node.index()));
                open.extend(children);
            }
        }
        reached.sort_unstable();

        let mut copies = vec![Node::FALSE; decisions.len()];
        let copy = |copies: &[Node], node: Node| copies[node.index()] ^ node.is_negated();
        for &(_, index) in &reached {
            let Decision { var, children } = decisions[index];
            copies[index] = self.decide(var as usize, children.map(|child| copy(&copies, child)));
        }
        roots.iter_mut().for_each(|root| *root = copy(&copies, *root));

        // A node whose children have become equal is gone, but what it led to is still needed. So
        // every stored node is reached, and those of one variable stand together.
        let mut order = Vec::from_iter(self.nodes().rev().map(|node| self.var(node)));
        order.dedup();
        self.set_order(order);
    }
}
