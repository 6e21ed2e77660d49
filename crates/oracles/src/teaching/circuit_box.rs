//! A black box with many outputs, which may lie.

use std::sync::Arc;

use boolcore::{Circuit, Point};

use super::lying::{Liar, Lying};
use crate::problem::require_length;
use crate::{Answer, Error, MembershipOracle, Result, Rng};

/// Answers with every output of a circuit. At each point the liar may spoil one of them, so that
/// its budget counts points, as with a single output.
pub struct CircuitBox {
    circuit: Arc<Circuit>,
    vars: usize,
    liar: Option<Lying<ExposedOutput>>,
}

impl CircuitBox {
    /// An honest box with `vars` inputs.
    pub fn new(circuit: Circuit, vars: usize) -> Result<Self> {
        if circuit.vars() > vars || circuit.outputs.is_empty() {
            let fault = format!("the circuit needs an output, and at most {vars} inputs");
            return Err(Error::Invalid(fault));
        }
        Ok(Self { circuit: circuit.into(), vars, liar: None })
    }

    /// The same box, in which `liar` may spoil `budget` points.
    pub fn lying(self, budget: usize, liar: Box<dyn Liar>, rng: Rng) -> Self {
        let exposed = ExposedOutput(self.circuit.clone());
        Self { liar: (budget > 0).then(|| Lying::new(exposed, budget, liar, rng)), ..self }
    }
}

impl MembershipOracle<Vec<Answer>> for CircuitBox {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        require_length(point, self.vars)?;
        let mut reply = Vec::from_iter(self.circuit.eval(point).iter().map(Answer::from));
        if let Some(liar) = &mut self.liar {
            reply[exposed_at(&self.circuit, point)] = liar.membership(point)?;
        }
        Ok(reply)
    }
}

/// The output that the liar may spoil at `point`.
fn exposed_at(circuit: &Circuit, point: &Point) -> usize {
    (point.fingerprint() % circuit.outputs.len() as u128) as usize
}

struct ExposedOutput(Arc<Circuit>);

impl MembershipOracle for ExposedOutput {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        Ok(self.0.eval(point).get(exposed_at(&self.0, point)).into())
    }
}
