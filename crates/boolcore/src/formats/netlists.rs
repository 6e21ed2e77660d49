//! BLIF, Verilog and PLA.

use super::aiger::Graph;
use crate::{Circuit, Formula, Gate, Term, Wire, simplify};

/// The most cubes of a PLA, and the most symbols: cubes times inputs.
const MAX_CUBES: usize = 1 << 18;
const MAX_SYMBOLS: usize = 1 << 26;

const NAMES_PER_LINE: usize = 12;

/// The names from `prefix`1 to `prefix``count`, with `between` and `line_break` as separators.
fn names(prefix: char, count: usize, between: &str, line_break: &str) -> String {
    let all = Vec::from_iter((1..=count).map(|number| format!("{prefix}{number}")));
    Vec::from_iter(all.chunks(NAMES_PER_LINE).map(|line| line.join(between))).join(line_break)
}

/// Its gates have two inputs, as some readers take only small tables.
pub(super) fn blif(circuit: &Circuit, vars: usize) -> String {
    let Graph { gates, outputs } = Graph::new(circuit, vars);
    let [inputs, results] =
        [('x', vars), ('y', outputs.len())].map(|(p, n)| names(p, n, " ", " \\\n  "));
    let mut text = format!(".model boollearn\n.inputs {inputs}\n.outputs {results}\n");
    let net =
        |literal: usize| format!("{}{}", if literal / 2 <= vars { 'x' } else { 'n' }, literal / 2);
    let bit = |literal: usize| 1 - literal % 2;
    for (&[a, b], gate) in gates.iter().zip(vars + 1..) {
        text += &format!(".names {} {} n{gate}\n{}{} 1\n", net(a), net(b), bit(a), bit(b));
    }
    for (&literal, output) in outputs.iter().zip(1..) {
        text += &match literal {
            0 => format!(".names y{output}\n"),
            1 => format!(".names y{output}\n1\n"),
            _ => format!(".names {} y{output}\n{} 1\n", net(literal), bit(literal)),
        };
    }
    text + ".end\n"
}

pub(super) fn verilog(circuit: &Circuit, vars: usize) -> String {
    let counts = [('x', vars), ('y', circuit.outputs.len())];
    let [inputs, outputs] = counts.map(|(prefix, count)| names(prefix, count, ", ", ",\n    "));
    let mut text = format!("module boollearn (\n    {inputs},\n    {outputs});\n");
    text += &format!("  input {inputs};\n  output {outputs};\n");
    let net = |wire: &Wire| {
        let sign = if wire.is_negated() { "~" } else { "" };
        match circuit.gates()[wire.gate()] {
            Gate::True => format!("1'b{}", u8::from(!wire.is_negated())),
            Gate::Input(var) => format!("{sign}x{}", var + 1),
            _ => format!("{sign}n{}", wire.gate()),
        }
    };
    for (place, gate) in circuit.cone(&circuit.outputs).filter(|(_, g)| !g.operands().is_empty()) {
        let operator = if let Gate::Xor(_) = gate { " ^ " } else { " & " };
        let value = Vec::from_iter(gate.operands().iter().map(net)).join(operator);
        text += &format!("  wire n{place};\n  assign n{place} = {value};\n");
    }
    for (wire, output) in circuit.outputs.iter().zip(1..) {
        text += &format!("  assign y{output} = {};\n", net(wire));
    }
    text + "endmodule\n"
}

/// A PLA of type `f`, or else the number of cubes that is not enough.
pub(super) fn pla(outputs: &[Formula], vars: usize) -> Result<String, usize> {
    let count = outputs.len();
    let most = MAX_CUBES.min(MAX_SYMBOLS / (vars + count));
    let mut cubes = Vec::new();
    for (output, formula) in outputs.iter().enumerate() {
        let room = most - cubes.len();
        let dnf = simplify::to_dnf(formula, room, room * vars).ok_or(most)?;
        let results = String::from_iter((0..count).map(|at| if at == output { '1' } else { '0' }));
        cubes.extend(dnf.terms.iter().map(|term| format!("{} {results}\n", cube(term, vars))));
    }
    // Neither Espresso nor ABC reads a PLA without a cube, so one is given that says nothing.
    if cubes.is_empty() {
        cubes.push(format!("{} {}\n", "-".repeat(vars), "0".repeat(count)));
    }
    let [inputs, results] = [('x', vars), ('y', count)].map(|(p, n)| names(p, n, " ", " "));
    Ok(format!(
        ".i {vars}\n.o {count}\n.ilb {inputs}\n.ob {results}\n.type f\n.p {}\n{}.e\n",
        cubes.len(),
        cubes.concat()
    ))
}

fn cube(term: &Term, vars: usize) -> String {
    let mut symbols = vec!['-'; vars];
    term.iter()
        .for_each(|literal| symbols[literal.var()] = if literal.value() { '1' } else { '0' });
    String::from_iter(symbols)
}
