//! A model as an Espresso PLA, whose inputs are its conditions.

use boolcore::{Bits, Columns, Dnf, Formula, Literal, Term, minimise};

use super::joined;
use crate::error::{Error, Result};
use crate::limits::{MAX_EXPORTED_CUBES, MAX_EXPORTED_SYMBOLS};
use crate::model::distinct;
use crate::{Condition, Model};

/// With up to this many conditions the cubes are minimised on the truth table.
const MOST_MINIMISED_INPUTS: usize = 16;

impl Model {
    /// A PLA of type `f` whose output is 1 for the positive class. A rule that needs more than
    /// [`MAX_EXPORTED_CUBES`] cubes, as a long parity does, or more than
    /// [`MAX_EXPORTED_SYMBOLS`] symbols in all, is an error.
    pub fn to_pla(&self) -> Result<String> {
        let mut inputs = Vec::from_iter(self.conditions().iter().map(Condition::name));
        if inputs.is_empty() {
            // The format has no function of no inputs.
            inputs.push("unused".into());
        }
        let width = inputs.len();
        let names =
            distinct([&self.label().column].into_iter().chain(&inputs).map(|name| word(name)));
        let cube = |term: &Term| {
            let mut symbols = vec!['-'; width];
            term.iter().for_each(|literal| {
                symbols[literal.var()] = if literal.value() { '1' } else { '0' }
            });
            String::from_iter(symbols) + " 1\n"
        };
        let most = MAX_EXPORTED_CUBES.min(MAX_EXPORTED_SYMBOLS / width);
        let cubes = self.cubes(most).filter(|cubes| cubes.len() <= most).ok_or_else(|| {
            Error::new(format!(
                "the rule is too large for a PLA, which may have {most} cubes of {width} inputs; \
                 export it as SQL or Python"
            ))
        })?;
        Ok(format!(
            ".i {width}\n.o 1\n.ilb {}\n.ob {}\n.type f\n.p {}\n{}.e\n",
            names[1..].join(" "),
            names[0],
            cubes.len(),
            joined(cubes.iter().map(cube), "")
        ))
    }

    /// The cubes, unless the search for them passes `most` or takes too long.
    fn cubes(&self, most: usize) -> Option<Vec<Term>> {
        let (formula, inputs) = (self.rule().to_formula(), self.conditions().len());
        if let Some(dnf) = Dnf::from_formula(&formula) {
            return Some(dnf.terms.into_iter().filter(|term| !term.is_contradictory()).collect());
        }
        if inputs > MOST_MINIMISED_INPUTS {
            return disjoint_cubes(formula, most);
        }
        let rows = Columns::from_points(&Vec::from_iter(Bits::all(inputs)), inputs);
        let table = self.rule().eval_columns(&rows);
        Some(minimise::cover(&table, &table).terms)
    }
}

/// The true leaves of a decision tree for `formula`.
fn disjoint_cubes(formula: Formula, most: usize) -> Option<Vec<Term>> {
    /// Each node, false leaves included, takes time and memory for what is left of the formula.
    const MOST_WORK: usize = 64 * MAX_EXPORTED_CUBES;
    let mut work = 0;
    let (mut cubes, mut open) = (Vec::new(), vec![(Term::default(), formula)]);
    while let Some((path, rest)) = open.pop() {
        work += 1 + rest.literal_count();
        if work > MOST_WORK || cubes.len() > most {
            return None;
        }
        match first_variable(&rest) {
            Some(var) => open.extend([true, false].map(|value| {
                let given = |other| {
                    if other == var { Formula::Constant(value) } else { Formula::var(other) }
                };
                (path.with(Literal::new(var, value)), rest.substitute(&given))
            })),
            None if !rest.eval(&Bits::default()) => {}
            None => cubes.push(path),
        }
    }
    Some(cubes)
}

fn first_variable(formula: &Formula) -> Option<usize> {
    match formula {
        Formula::Literal(literal) => Some(literal.var()),
        _ => formula.parts().find_map(first_variable),
    }
}

/// A name as one word that starts no comment. The format has no quotes.
fn word(name: &str) -> String {
    match name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '#', "_") {
        word if word.is_empty() => "_".into(),
        word => word,
    }
}
