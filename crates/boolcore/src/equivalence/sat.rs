//! Tseitin's encoding of a formula for the SAT solver.

use std::collections::VecDeque;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;

use crate::{Formula, Literal, Point, Term};

/// A point that satisfies `formula`. The solver tries each variable's value in `near` first.
pub(super) fn satisfy(formula: &Formula, near: &Point) -> Option<Point> {
    let mut circuit = Circuit::new(near);
    let output = circuit.encode(formula);
    if circuit.solver.solve_limited(&[output]) != lbool::TRUE {
        return None;
    }
    let mut point = near.clone();
    for (&var, &wire) in &circuit.inputs {
        point.set(var, circuit.solver.value_lit(wire) == lbool::TRUE);
    }
    Some(point)
}

/// Equal gates share one wire, so the solver need not prove the parts that two formulas share.
struct Circuit<'a> {
    solver: BasicSolver,
    near: &'a Point,
    truth: Lit,
    inputs: FxHashMap<usize, Lit>,
    and_gates: FxHashMap<Vec<Lit>, Lit>,
    xor_gates: FxHashMap<[Lit; 2], Lit>,
}

impl<'a> Circuit<'a> {
    fn new(near: &'a Point) -> Self {
        let mut solver = BasicSolver::default();
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let (inputs, and_gates, xor_gates) = Default::default();
        Self { solver, near, truth, inputs, and_gates, xor_gates }
    }

    fn encode(&mut self, formula: &Formula) -> Lit {
        let mut parts: Vec<Lit> = formula.parts().map(|part| self.encode(part)).collect();
        match formula {
            Formula::Constant(value) => self.truth ^ !value,
            Formula::Literal(literal) => self.input(*literal),
            Formula::Minterm(point) => self.encode(&Term::of_point(point).to_formula()),
            Formula::Not(_) => !parts[0],
            Formula::And(_) => self.and(parts),
            Formula::Or(_) => self.or(parts),
            Formula::Xor(_) => {
                // Sorting brings a wire next to its copy or negation, and the two cancel.
                parts.sort_unstable();
                let runs = parts.chunk_by(|a, b| a.var() == b.var());
                let runs: Vec<Lit> = runs.map(|run| self.parity(run)).collect();
                self.parity(&runs)
            }
            Formula::AtLeast { threshold, parts: weighted } => {
                let weights = weighted.iter().map(|&(weight, _)| weight);
                self.at_least(*threshold, parts.into_iter().zip(weights).collect())
            }
        }
    }

    fn input(&mut self, literal: Literal) -> Lit {
        let wire = self.inputs.entry(literal.var()).or_insert_with(|| {
            Lit::new(self.solver.new_var(lbool::new(self.near.get(literal.var())), true), true)
        });
        *wire ^ !literal.value()
    }

    fn clause(&mut self, wires: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut wires.into_iter().collect());
    }

    /// The inputs determine a gate, so the solver never branches on one.
    fn gate(&mut self) -> Lit {
        Lit::new(self.solver.new_var(lbool::UNDEF, false), true)
    }

    fn and(&mut self, mut wires: Vec<Lit>) -> Lit {
        wires.retain(|&wire| wire != self.truth);
        wires.sort_unstable();
        wires.dedup();
        if wires.len() < 2 {
            return wires.pop().unwrap_or(self.truth);
        }
        if let Some(&gate) = self.and_gates.get(&wires) {
            return gate;
        }
        let gate = self.gate();
        wires.iter().for_each(|&wire| self.clause([!gate, wire]));
        self.clause(wires.iter().map(|&wire| !wire).chain([gate]));
        self.and_gates.insert(wires, gate);
        gate
    }

    fn or(&mut self, wires: Vec<Lit>) -> Lit {
        !self.and(wires.into_iter().map(|wire| !wire).collect())
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a.var() == b.var() {
            return self.truth ^ (a == b);
        }
        if a.var() == self.truth.var() {
            return b ^ (a == self.truth);
        }
        if let Some(&gate) = self.xor_gates.get(&[a, b]) {
            return gate;
        }
        let gate = self.gate();
        for clause in [[!a, !b, !gate], [a, b, !gate], [a, !b, gate], [!a, b, gate]] {
            self.clause(clause);
        }
        self.xor_gates.insert([a, b], gate);
        gate
    }

    fn parity(&mut self, wires: &[Lit]) -> Lit {
        wires.iter().fold(!self.truth, |odd, &wire| self.xor(odd, wire))
    }

    /// Adds the weights in binary, so the circuit's size does not grow with their values.
    fn at_least(&mut self, threshold: u64, mut parts: Vec<(Lit, u32)>) -> Lit {
        parts.sort_unstable();
        let (mut carries, mut reached) = (VecDeque::new(), self.truth);
        for place in 0..u64::BITS {
            let mut digits = std::mem::take(&mut carries);
            digits.extend(parts.iter().filter(|p| u64::from(p.1) >> place & 1 == 1).map(|p| p.0));
            while digits.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| digits.pop_front().unwrap_or(!self.truth));
                let pairs = [[a, b], [a, c], [b, c]].map(|pair| self.and(pair.into()));
                carries.push_back(self.or(pairs.into()));
                digits.push_back(self.parity(&[a, b, c]));
            }
            let so_far = vec![digits.pop_front().unwrap_or(!self.truth), reached];
            reached = if threshold >> place & 1 == 1 { self.and(so_far) } else { self.or(so_far) };
        }
        reached
    }
}
