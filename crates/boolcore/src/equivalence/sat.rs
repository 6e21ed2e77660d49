//! Tseitin's encoding of a circuit for the SAT solver.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use crate::{Circuit, Formula, Gate, Point, Wire};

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
        let mut solver = BasicSolver::default();
        let (mut literals, mut inputs) = (vec![Lit::UNDEF; self.gates().len()], Vec::new());
        let literal = |literals: &[Lit], wire: Wire| literals[wire.gate()] ^ wire.is_negated();
        for (place, gate) in self.cone(&[Wire::TRUE, goal]) {
            let variable = match gate {
                Gate::True => solver.new_var_default(),
                Gate::Input(var) => solver.new_var(lbool::new(near.get(*var)), true),
                // The inputs determine a gate, so the solver never branches on one.
                _ => solver.new_var(lbool::UNDEF, false),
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
        if solver.solve_limited(&[literal(&literals, goal)]) != lbool::TRUE {
            return None;
        }
        let mut point = near.clone();
        for (var, input) in inputs {
            point.set(var, solver.value_lit(input) == lbool::TRUE);
        }
        Some(point)
    }
}
