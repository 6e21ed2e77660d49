//! The store of nodes, and the order of its variables.

use std::ops::{BitXor, Not};

use rustc_hash::FxHashMap;

use crate::Point;

/// The level of a variable that is not in the order.
const UNLISTED: u32 = u32::MAX;

/// A function in a [`Diagram`]: one of its nodes, or the negation of one. Two are equal exactly
/// when they compute the same function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(super) u32);

impl Node {
    /// Always 0.
    pub const FALSE: Self = Self(0);
    /// Always 1.
    pub const TRUE: Self = Self(1);

    /// The constant `value`.
    #[inline]
    pub fn constant(value: bool) -> Self {
        Self::FALSE ^ value
    }

    /// Its value, if it is a constant.
    #[inline]
    pub fn value(self) -> Option<bool> {
        (self.index() == 0).then_some(self.is_negated())
    }

    /// A number up to [`Diagram::size`], which it shares with its negation. The constants have 0,
    /// and a node's children have lower numbers than it.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize / 2
    }

    /// Whether it is the negation of the stored node.
    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// The stored node: itself or its negation.
    #[inline]
    pub fn stored(self) -> Self {
        Self(self.0 & !1)
    }

    pub(super) fn at(index: usize) -> Self {
        Self(u32::try_from(2 * index).expect("2^31 nodes do not fit in memory"))
    }
}

impl Not for Node {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ true
    }
}

/// Negates the function if the flag is true.
impl BitXor<bool> for Node {
    type Output = Self;

    #[inline]
    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

/// A stored node. Its child for 0 is never negated, so a function has only one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Decision {
    pub(super) var: u32,
    pub(super) children: [Node; 2],
}

/// A reduced ordered decision diagram, with negations on its edges. It holds any number of
/// functions, each of which is a [`Node`].
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The first stands for the constants.
    pub(super) decisions: Vec<Decision>,
    known: FxHashMap<Decision, Node>,
    order: Vec<usize>,
    /// For each variable, its place in `order`.
    levels: Vec<u32>,
}

impl Default for Diagram {
    fn default() -> Self {
        let constant = Decision { var: UNLISTED, children: [Node::FALSE; 2] };
        let (known, order, levels) = Default::default();
        Self { decisions: vec![constant], known, order, levels }
    }
}

impl Diagram {
    /// A diagram of only the constants, which will read these distinct variables in this order.
    pub fn new(order: impl Into<Vec<usize>>) -> Self {
        let mut diagram = Self::default();
        diagram.set_order(order.into());
        diagram
    }

    /// The variables, from the root down. A variable's place here is its level.
    #[inline]
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The level of `var`, if it is in the order.
    #[inline]
    pub fn level_of(&self, var: usize) -> Option<usize> {
        self.levels.get(var).filter(|&&level| level != UNLISTED).map(|&level| level as usize)
    }

    /// Puts a new variable into the order at `level`. No function changes.
    pub fn insert_var(&mut self, level: usize, var: usize) {
        assert!(self.level_of(var).is_none(), "the variable is in the order already");
        let mut order = self.order.clone();
        order.insert(level, var);
        self.set_order(order);
    }

    pub(super) fn set_order(&mut self, order: Vec<usize>) {
        self.order.iter().for_each(|&var| self.levels[var] = UNLISTED);
        let vars = order.iter().max().map_or(0, |last| last + 1);
        self.levels.resize(vars.max(self.levels.len()), UNLISTED);
        order.iter().zip(0..).for_each(|(&var, level)| self.levels[var] = level);
        self.order = order;
    }

    /// The number of stored nodes, without the constants.
    #[inline]
    pub fn size(&self) -> usize {
        self.decisions.len() - 1
    }

    /// The stored nodes without the constants, each after its children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator + use<> {
        (1..self.decisions.len()).map(Node::at)
    }

    /// The variable that `node` reads. It must not be a constant.
    #[inline]
    pub fn var(&self, node: Node) -> usize {
        self.decisions[node.index()].var as usize
    }

    /// The level of the variable that `node` reads. The constants lie below the last.
    #[inline]
    pub fn level(&self, node: Node) -> usize {
        self.levels.get(self.var(node)).map_or(self.order.len(), |&level| level as usize)
    }

    /// What `node` computes once its variable has `value`. A constant stays as it is.
    #[inline]
    pub fn child(&self, node: Node, value: bool) -> Node {
        self.decisions[node.index()].children[usize::from(value)] ^ node.is_negated()
    }

    /// What `node` computes once `var` is 0, and once it is 1. It must read nothing above `var`.
    #[inline]
    pub fn cofactors(&self, node: Node, var: usize) -> [Node; 2] {
        if self.var(node) != var {
            return [node; 2];
        }
        [self.child(node, false), self.child(node, true)]
    }

    /// The function that is `children[0]` where `var` is 0, and `children[1]` elsewhere. They must
    /// read only variables below `var`.
    pub fn decide(&mut self, var: usize, children: [Node; 2]) -> Node {
        debug_assert!(children.iter().all(|&child| self.level_of(var) < Some(self.level(child))));
        if children[0] == children[1] {
            return children[0];
        }
        let negate = children[0].is_negated();
        let decision = Decision { var: var as u32, children: children.map(|child| child ^ negate) };
        let stored = self.known.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Node::at(self.decisions.len() - 1)
        });
        *stored ^ negate
    }

    /// The value of `node` at `point`.
    #[inline]
    pub fn eval(&self, mut node: Node, point: &Point) -> bool {
        while node.index() > 0 {
            node = self.child(node, point.get(self.var(node)));
        }
        node.is_negated()
    }

    /// The functions that `point` passes through, from `node` to a constant.
    pub fn path<'a>(&'a self, node: Node, point: &'a Point) -> impl Iterator<Item = Node> + 'a {
        std::iter::successors(Some(node), |&node| {
            (node.index() > 0).then(|| self.child(node, point.get(self.var(node))))
        })
    }

    /// Empties the store, and returns what it held.
    pub(super) fn take_decisions(&mut self) -> Vec<Decision> {
        self.known.clear();
        let mut empty = Vec::with_capacity(self.decisions.len());
        empty.push(self.decisions[0]);
        std::mem::replace(&mut self.decisions, empty)
    }
}
