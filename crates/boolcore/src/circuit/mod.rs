//! Circuits with shared gates and any number of outputs.

mod formulas;
mod simulate;

use std::collections::VecDeque;
use std::ops::{BitXor, Not};

use rustc_hash::FxHashMap;

use crate::Bits;

/// The output of a gate, or its negation. It has a meaning only in the circuit that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

impl Wire {
    /// Always 1.
    pub const TRUE: Self = Self(0);
    /// Always 0.
    pub const FALSE: Self = Self(1);

    /// The place of its gate among [`Circuit::gates`].
    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    /// Whether it carries the opposite of its gate's value.
    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

/// Negates the wire if the flag is true.
impl BitXor<bool> for Wire {
    type Output = Self;

    fn bitxor(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

/// One node of a circuit. It reads only the gates before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// The constant 1, which is gate 0.
    True,
    /// A variable.
    Input(usize),
    /// The conjunction of two or more wires.
    And(Box<[Wire]>),
    /// The exclusive or of two wires.
    Xor([Wire; 2]),
}

impl Gate {
    /// The wires that it reads.
    pub fn operands(&self) -> &[Wire] {
        match self {
            Self::True | Self::Input(_) => &[],
            Self::And(wires) => wires,
            Self::Xor(wires) => wires,
        }
    }
}

/// A graph of AND and XOR gates, with negations on its wires.
///
/// Asking for a gate that is already there gives the same wire, and constants are folded, so
/// functions that are built alike share their gates. A variable has a gate only once it is used.
///
/// ```
/// use boolcore::Circuit;
///
/// let mut adder = Circuit::default();
/// let [a, b, carry] = [0, 1, 2].map(|var| adder.input(var));
/// let half = adder.xor(a, b);
/// let outputs = [adder.xor(half, carry), adder.choose(half, carry, a)];
/// adder.outputs.extend(outputs);
/// assert_eq!(adder.eval(&"110".parse()?).to_string(), "01");
///
/// let majority = adder.add_formula(&"atleast(2, x1, x2, x3)".parse()?);
/// let differs = adder.xor(majority, outputs[1]);
/// assert_eq!(adder.satisfy(differs, &"000".parse()?), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Circuit {
    /// The functions that it computes, in order.
    pub outputs: Vec<Wire>,
    gates: Vec<Gate>,
    wires: FxHashMap<Gate, Wire>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self { outputs: Vec::new(), gates: vec![Gate::True], wires: FxHashMap::default() }
    }
}

impl Circuit {
    /// Every gate, each after those that it reads.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The gates on which these wires depend, with their places, in order.
    pub fn cone(&self, wires: &[Wire]) -> impl Iterator<Item = (usize, &Gate)> + use<'_> {
        let mut needed = Bits::zeros(self.gates.len());
        wires.iter().for_each(|wire| needed.set(wire.gate(), true));
        for (place, gate) in self.gates.iter().enumerate().rev() {
            if needed.get(place) {
                gate.operands().iter().for_each(|wire| needed.set(wire.gate(), true));
            }
        }
        self.gates.iter().enumerate().filter(move |&(place, _)| needed.get(place))
    }

    fn add(&mut self, gate: Gate) -> Wire {
        *self.wires.entry(gate).or_insert_with_key(|gate| {
            self.gates.push(gate.clone());
            Wire(
                u32::try_from(2 * (self.gates.len() - 1)).expect("2^31 gates do not fit in memory"),
            )
        })
    }

    /// Variable number `var`.
    pub fn input(&mut self, var: usize) -> Wire {
        self.add(Gate::Input(var))
    }

    /// Holds when every one of `wires` does.
    pub fn and(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        let mut wires = Vec::from_iter(wires.into_iter().filter(|&wire| wire != Wire::TRUE));
        wires.sort_unstable();
        wires.dedup();
        match wires[..] {
            [] => Wire::TRUE,
            [only] | [only @ Wire::FALSE, ..] => only,
            _ if wires.windows(2).any(|pair| pair[0] == !pair[1]) => Wire::FALSE,
            _ => self.add(Gate::And(wires.into())),
        }
    }

    /// Holds when some one of `wires` does.
    pub fn or(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        !self.and(wires.into_iter().map(Wire::not))
    }

    /// Holds when just one of the two does.
    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a.gate() == b.gate() => Wire::TRUE ^ (a == b),
            (a, b) if a.gate() == Wire::TRUE.gate() => b ^ (a == Wire::TRUE),
            (a, b) => self.add(Gate::Xor([a, b])),
        }
    }

    /// Holds when an odd number of `wires` do.
    pub fn parity(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::FALSE, |odd, wire| self.xor(odd, wire))
    }

    /// A multiplexer: `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        if then == otherwise {
            return then;
        }
        let sides = [self.and([condition, then]), self.and([!condition, otherwise])];
        self.or(sides)
    }

    /// Holds when the weights of the wires that hold add up to `threshold` or more. They are added
    /// in binary, so the circuit's size does not grow with their values.
    pub fn at_least(
        &mut self,
        threshold: u64,
        parts: impl IntoIterator<Item = (Wire, u32)>,
    ) -> Wire {
        let mut parts = Vec::from_iter(parts);
        parts.sort_unstable();
        let (mut carries, mut reached) = (VecDeque::new(), Wire::TRUE);
        for place in 0..u64::BITS {
            let mut digits = std::mem::take(&mut carries);
            digits.extend(parts.iter().filter(|p| u64::from(p.1) >> place & 1 == 1).map(|p| p.0));
            while digits.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| digits.pop_front().unwrap_or(Wire::FALSE));
                let pairs = [[a, b], [a, c], [b, c]].map(|pair| self.and(pair));
                carries.push_back(self.or(pairs));
                digits.push_back(self.parity([a, b, c]));
            }
            let so_far = [digits.pop_front().unwrap_or(Wire::FALSE), reached];
            reached = if threshold >> place & 1 == 1 { self.and(so_far) } else { self.or(so_far) };
        }
        reached
    }
}
