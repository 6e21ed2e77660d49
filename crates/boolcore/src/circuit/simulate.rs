//! The values of a circuit's outputs.

use super::{Circuit, Gate, Wire};
use crate::{Bits, Point};

impl Circuit {
    /// The value of each output at `point`, which has every variable that is used.
    pub fn eval(&self, point: &Point) -> Bits {
        let mut values = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            values.push(match gate {
                Gate::True => true,
                Gate::Input(var) => point.get(*var),
                Gate::And(wires) => wires.iter().fold(true, |all, &w| all & carried(&values, w)),
                Gate::Xor([a, b]) => carried(&values, *a) ^ carried(&values, *b),
            });
        }
        self.outputs.iter().map(|&output| carried(&values, output)).collect()
    }
}

fn carried(values: &[bool], wire: Wire) -> bool {
    values[wire.gate()] ^ wire.is_negated()
}
