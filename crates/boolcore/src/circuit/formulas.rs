//! From a formula to a circuit, and back.

use super::{Circuit, Gate, Wire};
use crate::{Definitions, Formula, Term};

impl Circuit {
    /// A circuit with an output for each of `formulas`.
    pub fn of_formulas<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Self {
        let mut circuit = Self::default();
        circuit.outputs = formulas.into_iter().map(|f| circuit.add_formula(f)).collect();
        circuit
    }

    /// The wire that computes `formula` of the inputs.
    pub fn add_formula(&mut self, formula: &Formula) -> Wire {
        self.add_formula_of(formula, None)
    }

    /// The wire that computes `formula` of these wires, or else of the inputs.
    fn add_formula_of(&mut self, formula: &Formula, wires: Option<&[Wire]>) -> Wire {
        let mut parts = Vec::from_iter(formula.parts().map(|f| self.add_formula_of(f, wires)));
        match formula {
            Formula::Constant(value) => Wire::FALSE ^ *value,
            Formula::Literal(literal) => {
                let var = literal.var();
                wires.map_or_else(|| self.input(var), |wires| wires[var]) ^ !literal.value()
            }
            Formula::Minterm(point) => {
                self.add_formula_of(&Term::of_point(point).to_formula(), wires)
            }
            Formula::Not(_) => !parts[0],
            Formula::And(_) => self.and(parts),
            Formula::Or(_) => self.or(parts),
            Formula::Xor(_) => {
                // Sorting brings a wire next to its copy or negation, and the two cancel.
                parts.sort_unstable();
                let runs = parts.chunk_by(|a, b| a.gate() == b.gate());
                let runs = Vec::from_iter(runs.map(|run| self.parity(run.iter().copied())));
                self.parity(runs)
            }
            Formula::AtLeast { threshold, parts: weighted } => {
                self.at_least(*threshold, parts.into_iter().zip(weighted.iter().map(|part| part.0)))
            }
            Formula::Defined(defined) => {
                for step in defined.steps.iter() {
                    parts.push(self.add_formula_of(step, Some(&parts)));
                }
                parts[parts.len() - 1]
            }
        }
    }

    /// The least n for which its inputs are among `x1` to `xn`.
    pub fn vars(&self) -> usize {
        let past = |gate: &Gate| if let Gate::Input(var) = gate { var + 1 } else { 0 };
        self.gates().iter().map(past).max().unwrap_or(0)
    }

    /// The function of `wire`, with a definition for each gate.
    pub fn to_formula(&self, wire: Wire) -> Formula {
        let mut definitions = Definitions::over(self.vars());
        let mut names = vec![Formula::Constant(true); wire.gate() + 1];
        let carried = |names: &[Formula], wire: Wire| {
            let name = names[wire.gate()].clone();
            if wire.is_negated() { !name } else { name }
        };
        for (place, gate) in self.cone(&[wire]) {
            let operands = gate.operands().iter().map(|&wire| carried(&names, wire));
            names[place] = definitions.define(match gate {
                Gate::Input(var) => Formula::var(*var),
                Gate::True | Gate::And(_) => Formula::and(operands),
                Gate::Xor(_) => Formula::xor(operands),
            });
        }
        definitions.finish(carried(&names, wire))
    }
}
