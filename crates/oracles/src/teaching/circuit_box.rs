//! A black box with many outputs, which may lie.

use boolcore::{Circuit, Point};

use super::lying::{Liar, Lying};
use crate::problem::require_length;
use crate::{Answer, Error, MembershipOracle, Result, Rng};

/// Answers with every output of a circuit. At each point the liar may spoil one of them, so that
/// its budget counts points, as with a single output.
pub struct CircuitBox {
    circuit: Circuit,
    vars: usize,
    liar: Option<Lying<()>>,
}

impl CircuitBox {
    /// An honest box with `vars` inputs.
    pub fn new(circuit: Circuit, vars: usize) -> Result<Self> {
        if circuit.vars() > vars || circuit.outputs.is_empty() {
            let fault = format!("the circuit needs an output, and at most {vars} inputs");
            return Err(Error::Invalid(fault));
        }
        Ok(Self { circuit, vars, liar: None })
    }

    /// The same box, in which `liar` may spoil `budget` points.
    pub fn lying(self, budget: usize, liar: Box<dyn Liar>, rng: Rng) -> Self {
        Self { liar: (budget > 0).then(|| Lying::new((), budget, liar, rng)), ..self }
    }
}

impl MembershipOracle<Vec<Answer>> for CircuitBox {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        require_length(point, self.vars)?;
        let mut reply = Vec::from_iter(self.circuit.eval(point).iter().map(Answer::from));
        if let Some(liar) = &mut self.liar {
            let exposed = (point.fingerprint() % reply.len() as u128) as usize;
            reply[exposed] = liar.answer(point, |()| Ok(reply[exposed]))?;
        }
        Ok(reply)
    }
}
