//! Formulas as a graph for Graphviz. An edge that ends in a circle negates.

use crate::{Bits, Definitions, Formula, Term};

const NAMES_PER_LINE: usize = 20;

pub(super) fn graph(outputs: &[Formula], vars: usize) -> String {
    let mut definitions = Definitions::over(vars);
    let results = Vec::from_iter(outputs.iter().map(|formula| definitions.absorb(formula)));
    let mut drawing =
        Drawing { lines: Vec::new(), vars, is_read: Bits::zeros(vars), defined: Vec::new() };
    for step in definitions.into_steps() {
        let source = drawing.add(&step);
        drawing.defined.push(source);
    }
    for (result, output) in results.iter().zip(1..) {
        drawing.lines.push(format!("y{output} [shape=doublecircle];"));
        drawing.connect(result, &format!("y{output}"), 1);
    }
    let idle = Vec::from_iter((!drawing.is_read).iter_ones().map(|var| format!("x{}", var + 1)));
    if !idle.is_empty() {
        let label = Vec::from_iter(idle.chunks(NAMES_PER_LINE).map(|line| line.join(" ")));
        drawing.lines.push(format!("unused [label=\"unused:\\n{}\"];", label.join("\\n")));
    }
    let head = "digraph boollearn {\n  rankdir=LR;\n  node [shape=plaintext];\n";
    format!("{head}  {}\n}}\n", drawing.lines.join("\n  "))
}

/// The name of a node, and whether it is its negation that is meant.
type Source = (String, bool);

struct Drawing {
    lines: Vec<String>,
    vars: usize,
    is_read: Bits,
    /// The node of each definition so far.
    defined: Vec<Source>,
}

impl Drawing {
    fn add(&mut self, formula: &Formula) -> Source {
        let negated = |(name, is_negated): Source, negate: bool| (name, is_negated != negate);
        let label = match formula {
            Formula::Literal(literal) if literal.var() < self.vars => {
                self.is_read.set(literal.var(), true);
                return (format!("x{}", literal.var() + 1), !literal.value());
            }
            Formula::Literal(name) => {
                return negated(self.defined[name.var() - self.vars].clone(), !name.value());
            }
            Formula::Not(part) => return negated(self.add(part), true),
            Formula::Minterm(point) => return self.add(&Term::of_point(point).to_formula()),
            Formula::Constant(value) => value.to_string(),
            Formula::And(_) => "AND".into(),
            Formula::Or(_) => "OR".into(),
            Formula::Xor(_) => "XOR".into(),
            Formula::AtLeast { threshold, .. } => format!("at least {threshold}"),
            Formula::Defined(_) => unreachable!("definitions are drawn first"),
        };
        let name = format!("n{}", self.lines.len());
        self.lines.push(format!("{name} [shape=box, label=\"{label}\"];"));
        for (place, part) in formula.parts().enumerate() {
            let weight =
                if let Formula::AtLeast { parts, .. } = formula { parts[place].0 } else { 1 };
            self.connect(part, &name, weight);
        }
        (name, false)
    }

    fn connect(&mut self, part: &Formula, to: &str, weight: u32) {
        let (from, is_negated) = self.add(part);
        let head = if is_negated { "odot" } else { "normal" };
        let label = if weight == 1 { String::new() } else { format!(", label=\"{weight}\"") };
        self.lines.push(format!("{from} -> {to} [arrowhead={head}{label}];"));
    }
}
