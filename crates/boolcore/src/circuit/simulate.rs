//! The values of a circuit's outputs.

use super::{Circuit, Gate, Wire};
use crate::{Bits, Columns, Point};

impl Circuit {
    /// The value of each output at `point`, which has every variable that is used.
    pub fn eval(&self, point: &Point) -> Bits {
        let mut values = Vec::with_capacity(self.gates.len());
        self.simulate(&mut values, |var| u64::from(point.get(var)));
        self.outputs.iter().map(|&output| carried(&values, output) & 1 == 1).collect()
    }

    /// For each output, the rows in which it holds.
    pub fn eval_columns(&self, columns: &Columns) -> Vec<Bits> {
        let (mut outputs, mut values) = (vec![Vec::new(); self.outputs.len()], Vec::new());
        for word in 0..columns.rows().div_ceil(64) {
            self.simulate(&mut values, |var| columns.column(var).words()[word]);
            for (words, &output) in outputs.iter_mut().zip(&self.outputs) {
                words.push(carried(&values, output));
            }
        }
        outputs.into_iter().map(|words| Bits::from_words(words, columns.rows())).collect()
    }

    /// Sets `values` to those of the gates, at 64 points at once.
    fn simulate(&self, values: &mut Vec<u64>, input: impl Fn(usize) -> u64) {
        values.clear();
        for gate in &self.gates {
            values.push(match gate {
                Gate::True => !0,
                Gate::Input(var) => input(*var),
                Gate::And(wires) => wires.iter().fold(!0, |all, &wire| all & carried(values, wire)),
                Gate::Xor([a, b]) => carried(values, *a) ^ carried(values, *b),
            });
        }
    }
}

fn carried(values: &[u64], wire: Wire) -> u64 {
    values[wire.gate()] ^ u64::from(wire.is_negated()).wrapping_neg()
}
