//! Satisfies a circuit, by Tseitin's encoding for the SAT solver or by a decision diagram.

use std::cell::Cell;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use crate::diagram::{Diagram, Node};
use crate::{Circuit, Formula, Gate, Point, Wire};

/// The solver's first try ends after so many decisions, and four more for each gate.
const FIRST_DECISIONS: usize = 5000;

/// The largest diagram that is tried after that.
const MAX_NODES: usize = 200_000;

/// A point that satisfies `formula`. Its equal parts share a gate, so the solver need not prove
/// what two formulas have in common.
pub(super) fn satisfy(formula: &Formula, near: &Point) -> Option<Point> {
    let mut circuit = Circuit::default();
    let goal = circuit.add_formula(formula);
    circuit.satisfy(goal, near)
}

impl Circuit {
    /// A point at which `goal` holds, or `None` if there is none. The solver tries each variable's
    /// value in `near` first, and can take exponential time.
    pub fn satisfy(&self, goal: Wire, near: &Point) -> Option<Point> {
        // Each method is slow where the other is quick: the solver on parities and adders, and a
        // diagram on large sets of clauses.
        self.solve(goal, near, Some(FIRST_DECISIONS + 4 * self.gates().len()))
            .or_else(|| self.solve_by_diagram(goal, near))
            .or_else(|| self.solve(goal, near, None))
            .expect("a solver without a limit ends with an answer")
    }

    /// There is no answer if the diagram grows too large.
    fn solve_by_diagram(&self, goal: Wire, near: &Point) -> Option<Option<Point>> {
        let (mut circuit, mut diagram) = (self.clone(), Diagram::default());
        circuit.outputs = vec![goal];
        let root = diagram.add_circuit(&circuit, MAX_NODES)?[0];
        let mut point = near.clone();
        diagram.separate([root, Node::FALSE], &mut point);
        Some((root != Node::FALSE).then_some(point))
    }

    /// There is no answer if it takes over `max_decisions`.
    fn solve(
        &self,
        goal: Wire,
        near: &Point,
        max_decisions: Option<usize>,
    ) -> Option<Option<Point>> {
        let mut solver = BasicSolver::default();
        if let Some(left) = max_decisions.map(Cell::new) {
            solver.cb_mut().set_stop(move || left.replace(left.get().saturating_sub(1)) == 0);
        }
        let (mut literals, mut inputs) = (vec![Lit::UNDEF; self.gates().len()], Vec::new());
        let literal = |literals: &[Lit], wire: Wire| literals[wire.gate()] ^ wire.is_negated();
        for (place, gate) in self.cone(&[Wire::TRUE, goal]) {
            let variable = match gate {
                Gate::True => solver.new_var_default(),
                Gate::Input(var) => solver.new_var(lbool::new(near.get(*var)), true),
                // Branching on inputs alone stays nearer to `near`, but makes hard proofs longer.
                _ => solver.new_var(lbool::UNDEF, max_decisions.is_none()),
            };
            let out = Lit::new(variable, true);
            literals[place] = out;
            let operands = gate.operands().iter().map(|&wire| literal(&literals, wire));
            let mut require = |mut clause: Vec<Lit>| _ = solver.add_clause_reuse(&mut clause);
            match gate {
                Gate::Input(var) => inputs.push((*var, out)),
                Gate::True | Gate::And(_) => {
                    operands.clone().for_each(|operand| require(vec![!out, operand]));
                    require(operands.map(|operand| !operand).chain([out]).collect());
                }
                Gate::Xor(wires) => {
                    let [a, b] = wires.map(|wire| literal(&literals, wire));
                    let clauses = [[!a, !b, !out], [a, b, !out], [a, !b, out], [!a, b, out]];
                    clauses.map(Vec::from).into_iter().for_each(require);
                }
            }
        }
        let answer = solver.solve_limited(&[literal(&literals, goal)]);
        if answer != lbool::TRUE {
            return (answer == lbool::FALSE).then_some(None);
        }
        let mut point = near.clone();
        for (var, input) in inputs {
            point.set(var, solver.value_lit(input) == lbool::TRUE);
        }
        Some(Some(point))
    }
}
