//! AIGER, the format of and-inverter graphs. A literal is twice a variable, plus one if it is
//! negated, and variable 0 is false.

use rustc_hash::FxHashMap;

use super::reading::{Lines, Netlist, ReadError};
use crate::{Circuit, Gate, Wire};

const HEADER: &str = "the header `aag M I L O A` or `aig M I L O A`";

struct Header {
    is_binary: bool,
    last_variable: u64,
    inputs: usize,
    outputs: usize,
    gates: usize,
}

/// What is known of a variable.
#[derive(Clone, Copy)]
enum Meaning {
    Built(Wire),
    /// An AND gate of two literals. It is open while those are being built.
    Gate {
        operands: [u64; 2],
        line: usize,
        is_open: bool,
    },
}

struct Reader<'a> {
    lines: Lines<'a>,
    header: Header,
    meanings: FxHashMap<u64, Meaning>,
    circuit: Circuit,
}

pub(super) fn read(bytes: &[u8]) -> Result<Netlist, ReadError> {
    let mut lines = Lines::new(bytes);
    let header = header(&mut lines)?;
    let Header { is_binary, inputs, outputs, gates, .. } = header;
    let meanings = FxHashMap::from_iter([(0, Meaning::Built(Wire::FALSE))]);
    let mut reader = Reader { lines, header, meanings, circuit: Circuit::default() };

    for var in (0..inputs).take_while(|_| !is_binary) {
        let [literal] = reader.literals("an input")?;
        let wire = reader.circuit.input(var);
        reader.define(literal, Meaning::Built(wire))?;
    }
    let outputs =
        (0..outputs).map(|_| Ok((reader.literals::<1>("an output")?[0], reader.lines.number)));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    for gate in 0..gates {
        let [literal, operands @ ..] =
            if is_binary { reader.binary_gate(gate)? } else { reader.literals("an AND gate")? };
        reader.define(
            literal,
            Meaning::Gate { operands, line: reader.lines.number, is_open: false },
        )?;
    }
    // Only names and comments may follow. Anything else shows that the header's counts are wrong.
    if let Some(words) = reader.lines.next_words()
        && !matches!(words[0], [b'i' | b'o', b'0'..=b'9', ..] | b"c")
    {
        return Err(reader.lines.unexpected("a name, `c` or the end after the last gate", &words));
    }
    for (literal, line) in outputs {
        let wire = reader.build(literal, line)?;
        reader.circuit.outputs.push(wire);
    }
    Ok(Netlist { vars: inputs, circuit: reader.circuit })
}

fn header(lines: &mut Lines) -> Result<Header, ReadError> {
    let words = lines.next_words().ok_or_else(|| lines.error("the file is empty"))?;
    let (&[kind @ (b"aag" | b"aig"), ..], 6..=10) = (&words[..], words.len()) else {
        return Err(lines.unexpected(HEADER, &words));
    };
    let counts = words[1..].iter().map(|word| lines.parse::<u32>("a count", word));
    let counts = counts.collect::<Result<Vec<_>, _>>()?;
    let [last, inputs, latches, outputs, gates] = [0, 1, 2, 3, 4].map(|at| counts[at] as usize);
    lines.require_vars(inputs)?;
    let fault = if latches > 0 {
        "the circuit has latches, so it is sequential; only combinational circuits can be read"
    } else if counts[5..].iter().any(|&count| count > 0) {
        "the circuit has properties or constraints; only plain outputs can be read"
    } else if outputs == 0 {
        "the circuit has no output"
    } else if last < inputs.saturating_add(gates) {
        "the header's first number is less than the inputs and gates together"
    } else {
        let (is_binary, last_variable) = (kind == b"aig", last as u64);
        return Ok(Header { is_binary, last_variable, inputs, outputs, gates });
    };
    Err(lines.error(fault))
}

impl Reader<'_> {
    /// A line of N literals, which stands for `what`.
    fn literals<const N: usize>(&mut self, what: &str) -> Result<[u64; N], ReadError> {
        let cut_short = |lines: &Lines| lines.error(format!("the file ends where {what} is due"));
        let words = self.lines.next_words().ok_or_else(|| cut_short(&self.lines))?;
        if words.len() != N {
            return Err(self.lines.unexpected(what, &words));
        }
        let mut literals = [0; N];
        for (literal, word) in literals.iter_mut().zip(words) {
            *literal = self.lines.parse("a literal", word)?;
            if *literal / 2 > self.header.last_variable {
                return Err(self
                    .lines
                    .error(format!("literal {literal} is past the header's last")));
            }
        }
        Ok(literals)
    }

    /// A gate of a binary file: two differences, seven bits to a byte, lowest first.
    fn binary_gate(&mut self, gate: usize) -> Result<[u64; 3], ReadError> {
        let mut literals = [2 * (self.header.inputs + gate + 1) as u64; 3];
        for place in [1, 2] {
            let length = self.lines.rest.iter().take(5).position(|byte| byte & 0x80 == 0);
            let bytes = length.and_then(|last| self.lines.rest.split_off(..=last));
            let digits =
                |bytes: &[u8]| bytes.iter().rfold(0, |all, b| all << 7 | u64::from(b & 0x7f));
            let literal = bytes.and_then(|bytes| literals[place - 1].checked_sub(digits(bytes)));
            let damaged = || self.lines.error(format!("gate {} is damaged or missing", gate + 1));
            literals[place] = literal.ok_or_else(damaged)?;
        }
        Ok(literals)
    }

    fn define(&mut self, literal: u64, meaning: Meaning) -> Result<(), ReadError> {
        if literal % 2 == 1 || literal == 0 {
            return Err(self.lines.error(format!("literal {literal} is negated or constant")));
        }
        match self.meanings.insert(literal / 2, meaning) {
            Some(_) => Err(self.lines.error(format!("literal {literal} is defined twice"))),
            None => Ok(()),
        }
    }

    /// The meaning of a literal that stands on `line`.
    fn meaning(&mut self, literal: u64, line: usize) -> Result<Meaning, ReadError> {
        match self.meanings.get(&(literal / 2)) {
            Some(&meaning) => Ok(meaning),
            // A binary file does not list its inputs.
            None if self.header.is_binary && literal / 2 <= self.header.inputs as u64 => {
                Ok(Meaning::Built(self.circuit.input(literal as usize / 2 - 1)))
            }
            None => Err(ReadError::new(line, format!("literal {literal} is never defined"))),
        }
    }

    /// The wire of `literal`. Gates may come in any order, and be nested too deep for recursion.
    fn build(&mut self, literal: u64, line: usize) -> Result<Wire, ReadError> {
        // Each literal to build, with its line, and whether its operands are among the wires.
        let (mut tasks, mut wires) = (vec![(literal, line, false)], Vec::new());
        while let Some((literal, line, is_ready)) = tasks.pop() {
            let wire = match self.meaning(literal, line)? {
                Meaning::Built(wire) => wire,
                Meaning::Gate { .. } if is_ready => {
                    let wire = self.circuit.and(wires.split_off(wires.len() - 2));
                    self.meanings.insert(literal / 2, Meaning::Built(wire));
                    wire
                }
                Meaning::Gate { is_open: true, line, .. } => {
                    let gate = literal & !1;
                    return Err(ReadError::new(line, format!("gate {gate} depends on itself")));
                }
                Meaning::Gate { operands, line, .. } => {
                    let open = Meaning::Gate { operands, line, is_open: true };
                    self.meanings.insert(literal / 2, open);
                    tasks.push((literal, line, true));
                    tasks.extend(operands.map(|operand| (operand, line, false)));
                    continue;
                }
            };
            wires.push(wire ^ (literal % 2 == 1));
        }
        Ok(wires[0])
    }
}

/// A circuit with nothing but AND gates of two literals.
pub(super) struct Graph {
    /// The operands of each gate, the larger first. Gate i is variable `vars + 1 + i`.
    pub(super) gates: Vec<[usize; 2]>,
    pub(super) outputs: Vec<usize>,
}

impl Graph {
    pub(super) fn new(circuit: &Circuit, vars: usize) -> Self {
        let (mut gates, mut literals) = (Vec::new(), vec![1; circuit.gates().len()]);
        let mut and = |a: usize, b: usize| {
            gates.push([a.max(b), a.min(b)]);
            2 * (vars + gates.len())
        };
        let of = |literals: &[usize], wire: &Wire| {
            literals[wire.gate()] ^ usize::from(wire.is_negated())
        };
        for (place, gate) in circuit.cone(&circuit.outputs) {
            let operands = Vec::from_iter(gate.operands().iter().map(|wire| of(&literals, wire)));
            literals[place] = match (gate, &operands[..]) {
                (Gate::Input(var), _) => 2 * (var + 1),
                (Gate::Xor(_), &[a, b]) => {
                    let (both, neither) = (and(a, b), and(a ^ 1, b ^ 1));
                    and(both ^ 1, neither ^ 1)
                }
                _ => operands.into_iter().reduce(&mut and).unwrap_or(1),
            };
        }
        Self { outputs: circuit.outputs.iter().map(|wire| of(&literals, wire)).collect(), gates }
    }
}

pub(super) fn write(circuit: &Circuit, vars: usize, is_binary: bool, comments: &str) -> Vec<u8> {
    let Graph { gates, outputs } = Graph::new(circuit, vars);
    let (kind, last) = (if is_binary { "aig" } else { "aag" }, vars + gates.len());
    let mut file =
        format!("{kind} {last} {vars} 0 {} {}\n", outputs.len(), gates.len()).into_bytes();
    let inputs = (1..=vars).map(|var| 2 * var).filter(|_| !is_binary);
    inputs
        .chain(outputs.iter().copied())
        .for_each(|literal| file.extend(format!("{literal}\n").bytes()));
    for (&[a, b], variable) in gates.iter().zip(vars + 1..) {
        if !is_binary {
            file.extend(format!("{} {a} {b}\n", 2 * variable).bytes());
            continue;
        }
        for mut difference in [2 * variable - a, a - b] {
            while difference >= 0x80 {
                file.push(difference as u8 | 0x80);
                difference >>= 7;
            }
            file.push(difference as u8);
        }
    }
    for (kind, name, count) in [('i', 'x', vars), ('o', 'y', outputs.len())] {
        (0..count).for_each(|at| file.extend(format!("{kind}{at} {name}{}\n", at + 1).bytes()));
    }
    file.extend(format!("c\n{comments}").bytes());
    file
}
