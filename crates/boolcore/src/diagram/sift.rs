//! Rudell's sifting, which looks for an order with fewer nodes.

use super::nodes::{Decision, Diagram, Node};

/// A run of variables turns back once the diagram has grown by a fifth and this many nodes.
const SLACK: usize = 16;

impl Diagram {
    /// Takes each of `vars` with the variables just below it, in runs of each of `widths`, and
    /// moves the run to where the diagram is smallest. It ends by [compacting](Self::compact).
    ///
    /// It begins no new move after visiting `max_work` nodes, and returns how many it visited.
    pub fn sift(
        &mut self,
        roots: &mut [Node],
        vars: &[usize],
        widths: impl IntoIterator<Item = usize>,
        max_work: u64,
    ) -> u64 {
        self.compact(roots);
        let mut levels = Levels::new(self.take_decisions(), self, roots);
        for width in widths {
            for &var in vars {
                let level = levels.order.iter().position(|&listed| listed == var);
                if let Some(level) = level.filter(|_| levels.work < max_work) {
                    levels.sift(level, width);
                }
            }
        }
        self.set_order(levels.order);
        self.refill(&levels.decisions, roots);
        levels.work
    }

    /// Moves the variables of `order` to the top, in that order, but stops if the diagram passes
    /// `max_nodes`. It [compacts](Self::compact), and returns how many nodes it visited.
    pub fn reorder(&mut self, roots: &mut [Node], order: &[usize], max_nodes: usize) -> u64 {
        self.compact(roots);
        let mut levels = Levels::new(self.take_decisions(), self, roots);
        let mut placed = 0;
        for var in order {
            if let Some(mut level) = levels.order.iter().position(|listed| listed == var) {
                while level > placed && levels.size() - 1 <= max_nodes {
                    level = levels.shift(level, level - 1, 1);
                }
                placed += 1;
            }
        }
        self.set_order(levels.order);
        self.refill(&levels.decisions, roots);
        levels.work
    }
}

/// A diagram whose neighbouring levels can be swapped in place. Each node keeps its function.
struct Levels {
    decisions: Vec<Decision>,
    /// For each node, the edges and roots that lead to it.
    references: Vec<u32>,
    /// The numbers of the nodes that have died.
    free: Vec<u32>,
    order: Vec<usize>,
    /// The numbers of the nodes of each level.
    members: Vec<Vec<u32>>,
    /// During a swap, the nodes of the lower level by their children; 0 is an empty slot.
    table: Vec<u32>,
    spare: Vec<u32>,
    work: u64,
}

impl Levels {
    fn new(decisions: Vec<Decision>, diagram: &Diagram, roots: &[Node]) -> Self {
        let mut references = vec![0; decisions.len()];
        let mut members = vec![Vec::new(); diagram.order().len()];
        roots.iter().for_each(|root| references[root.index()] += 1);
        for (decision, index) in decisions.iter().zip(0..).skip(1) {
            decision.children.iter().for_each(|child| references[child.index()] += 1);
            members[diagram.level_of(decision.var as usize).expect("it is in use")].push(index);
        }
        let (order, free, table, spare) = (diagram.order().to_vec(), vec![], vec![], vec![]);
        Self { decisions, references, free, order, members, table, spare, work: 0 }
    }

    fn size(&self) -> usize {
        self.decisions.len() - self.free.len()
    }

    /// Tries the run of `width` levels from `start` above and below, and leaves it at the best.
    fn sift(&mut self, start: usize, width: usize) {
        let Some(last) = self.order.len().checked_sub(width).filter(|&last| start <= last) else {
            return;
        };
        let (mut at, mut best) = (start, (self.size(), start));
        let ends = if start < last - start { [0, last] } else { [last, 0] };
        for end in ends {
            at = self.shift(at, start, width);
            while at != end && self.size() <= best.0 + best.0 / 5 + SLACK {
                at = self.shift(at, if at < end { at + 1 } else { at - 1 }, width);
                if self.size() < best.0 {
                    best = (self.size(), at);
                }
            }
        }
        self.shift(at, best.1, width);
    }

    /// Moves the run of `width` levels that begins at `from`, so that it begins at `to`.
    fn shift(&mut self, from: usize, to: usize, width: usize) -> usize {
        (from..to).for_each(|at| (at..at + width).rev().for_each(|level| self.swap(level)));
        (to..from).rev().for_each(|at| (at..at + width).for_each(|level| self.swap(level)));
        to
    }

    /// Swaps the variable of `level` with the one below it.
    fn swap(&mut self, level: usize) {
        let [upper, lower] = [level, level + 1].map(|level| self.order[level] as u32);
        self.order.swap(level, level + 1);
        self.members.swap(level, level + 1);
        let mut sunk = std::mem::take(&mut self.members[level + 1]);
        let mut tangled = std::mem::take(&mut self.spare);
        self.work += 1 + (sunk.len() + self.members[level].len()) as u64;

        // A node that does not lead to the lower variable just sinks with its own.
        sunk.retain(|&index| {
            let children = self.decisions[index as usize].children;
            let is_tangled = children.iter().any(|c| self.decisions[c.index()].var == lower);
            tangled.extend(is_tangled.then_some(index));
            !is_tangled
        });
        self.table.clear();
        self.table.resize((2 * sunk.len() + 4 * tangled.len()).next_power_of_two(), 0);
        for &index in sunk.iter().filter(|_| !tangled.is_empty()) {
            let slot = self.slot(self.decisions[index as usize].children);
            self.table[slot] = index;
        }
        for &index in &tangled {
            let old = self.decisions[index as usize].children;
            let [low, high] = old.map(|child| match self.decisions[child.index()] {
                Decision { var, children } if var == lower => {
                    children.map(|grandchild| grandchild ^ child.is_negated())
                }
                _ => [child; 2],
            });
            let children =
                [0, 1].map(|value| self.hold(upper, [low[value], high[value]], &mut sunk));
            self.decisions[index as usize] = Decision { var: lower, children };
            old.iter().for_each(|child| self.references[child.index()] -= 1);
        }
        // Only nodes of the risen variable can die: what they led to has new parents.
        self.members[level].retain(|&index| {
            let is_alive = self.references[index as usize] > 0;
            if !is_alive {
                let children = self.decisions[index as usize].children;
                children.iter().for_each(|child| self.references[child.index()] -= 1);
                self.free.push(index);
            }
            is_alive
        });
        self.members[level].append(&mut tangled);
        (self.members[level + 1], self.spare) = (sunk, tangled);
    }

    /// The slot of the table that has the node with these children, or else is empty.
    fn slot(&self, children: [Node; 2]) -> usize {
        let key = u64::from(children[0].0) << 32 | u64::from(children[1].0);
        let mask = self.table.len() - 1;
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 37) as usize & mask;
        while self.table[slot] != 0
            && self.decisions[self.table[slot] as usize].children != children
        {
            slot = (slot + 1) & mask;
        }
        slot
    }

    /// A new reference to the function that decides by `var`, which is being swapped down.
    fn hold(&mut self, var: u32, children: [Node; 2], members: &mut Vec<u32>) -> Node {
        let mut node = children[0];
        if children[0] != children[1] {
            let negate = children[0].is_negated();
            let children = children.map(|child| child ^ negate);
            let slot = self.slot(children);
            if self.table[slot] == 0 {
                self.table[slot] = self.create(Decision { var, children });
                members.push(self.table[slot]);
            }
            node = Node::at(self.table[slot] as usize) ^ negate;
        }
        self.references[node.index()] += 1;
        node
    }

    fn create(&mut self, decision: Decision) -> u32 {
        decision.children.iter().for_each(|child| self.references[child.index()] += 1);
        let Some(index) = self.free.pop() else {
            self.decisions.push(decision);
            self.references.push(0);
            return self.decisions.len() as u32 - 1;
        };
        self.decisions[index as usize] = decision;
        index
    }
}
