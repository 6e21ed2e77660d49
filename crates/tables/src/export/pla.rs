//! A model as an Espresso PLA, whose inputs are its conditions.

use boolcore::{Dnf, Term, simplify};

use super::joined;
use crate::error::{Error, Result};
use crate::limits::{MAX_EXPORTED_CUBES, MAX_EXPORTED_SYMBOLS};
use crate::model::distinct;
use crate::{Condition, Model};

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
        let dnf = simplify::to_dnf(&self.rule().to_formula(), most, usize::MAX);
        let Dnf { terms: cubes } = dnf.ok_or_else(|| {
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
}

/// A name as one word that starts no comment. The format has no quotes.
fn word(name: &str) -> String {
    match name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '#', "_") {
        word if word.is_empty() => "_".into(),
        word => word,
    }
}
