//! The diagrams of circuits and of functions of k terms.

use super::nodes::{Diagram, Node};
use crate::{Circuit, Gate, KTerm, Outer, Wire};

/// A circuit's diagram is first sifted at this many nodes, and again whenever it has doubled.
const FIRST_SIFT: usize = 4096;

/// Sifting visits at most this many nodes for each that there is.
const SIFTING_PER_NODE: u64 = 300;

impl Diagram {
    /// The function of each output of `circuit`, unless they need over `max_nodes` nodes on the
    /// way. Inputs that are not in the order are put at its top. The diagram is sifted as it grows,
    /// so the nodes from before lose their meaning.
    pub fn add_circuit(&mut self, circuit: &Circuit, max_nodes: usize) -> Option<Vec<Node>> {
        let cone = Vec::from_iter(circuit.cone(&circuit.outputs));
        let mut readers = vec![0usize; circuit.gates().len()];
        let operands = cone.iter().flat_map(|(_, gate)| gate.operands());
        operands.chain(&circuit.outputs).for_each(|wire| readers[wire.gate()] += 1);
        let input = |gate: &Gate| if let Gate::Input(var) = *gate { Some(var) } else { None };
        let inputs = cone.iter().rev().filter_map(|(_, gate)| input(gate));
        let unlisted = inputs.filter(|&var| self.level_of(var).is_none());
        self.set_order(unlisted.chain(self.order().iter().copied()).collect());

        let mut nodes = vec![Node::TRUE; circuit.gates().len()];
        for &(place, gate) in &cone {
            if let Some(var) = input(gate) {
                nodes[place] = self.decide(var, [Node::FALSE, Node::TRUE]);
            }
        }
        let carried = |nodes: &[Node], wire: &Wire| nodes[wire.gate()] ^ wire.is_negated();
        let mut allowed = FIRST_SIFT + self.size();
        for (place, gate) in cone.into_iter().filter(|(_, gate)| !gate.operands().is_empty()) {
            let mut operands = Vec::from_iter(gate.operands().iter().map(|w| carried(&nodes, w)));
            // From the bottom up, so that each operand is laid on top of the others.
            operands.sort_unstable_by_key(|&node| self.level(node));
            let last = operands.pop()?;
            nodes[place] = operands.into_iter().try_rfold(last, |rest, node| {
                let [then, otherwise] =
                    if let Gate::Xor(_) = gate { [!rest, rest] } else { [rest, Node::FALSE] };
                self.choose(node, then, otherwise, (2 * max_nodes).checked_sub(self.size())?)
            })?;
            for wire in gate.operands() {
                readers[wire.gate()] -= 1;
                if readers[wire.gate()] == 0 {
                    nodes[wire.gate()] = Node::TRUE;
                }
            }
            if self.size() > allowed.min(max_nodes) {
                self.compact(&mut nodes);
                if 2 * self.size() > allowed {
                    let (vars, work) = (self.order().to_vec(), self.size() as u64);
                    self.sift(&mut nodes, &vars, [1], SIFTING_PER_NODE * work);
                    allowed = allowed.max(4 * self.size());
                }
                if 2 * self.size() > max_nodes {
                    return None;
                }
            }
        }
        let mut roots = Vec::from_iter(circuit.outputs.iter().map(|wire| carried(&nodes, wire)));
        self.compact(&mut roots);
        Some(roots)
    }

    /// The function of `kterm`, whose variables must be in the order, unless the diagram would grow
    /// past `max_nodes` nodes. The order stays, and so do the nodes from before.
    pub fn add_kterm(&mut self, kterm: &KTerm, max_nodes: usize) -> Option<Node> {
        // Before each term, the tallies that the terms before it can have left.
        let (mut tallies, mut room) = (vec![vec![0]], max_nodes);
        for index in 0..kterm.k() {
            let after = |&tally: &i64| [tally, tally_with(kterm.outer(), tally, index)];
            let mut next = Vec::from_iter(tallies[index].iter().flat_map(after));
            next.sort_unstable();
            next.dedup();
            room = room.checked_sub(next.len())?;
            tallies.push(next);
        }
        let value = |&tally: &i64| Node::constant(value_of(kterm.outer(), tally));
        let mut nodes = Vec::from_iter(tallies[kterm.k()].iter().map(value));
        for (index, term) in kterm.terms().iter().enumerate().rev() {
            let after = |tally| nodes[tallies[index + 1].partition_point(|&other| other < tally)];
            let holds = self.term(term);
            let before = tallies[index].iter().map(|&tally| {
                let then = after(tally_with(kterm.outer(), tally, index));
                self.choose(holds, then, after(tally), max_nodes.checked_sub(self.size())?)
            });
            nodes = before.collect::<Option<_>>()?;
        }
        Some(nodes[0])
    }
}

/// What g must remember of the terms that hold, once `term` is among them.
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
