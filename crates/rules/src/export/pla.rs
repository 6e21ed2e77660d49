//! A model as an Espresso PLA, whose inputs are the variables of its formula.

use boolcore::{Term, simplify};

use crate::error::{Error, Result};
use crate::layout::joined;
use crate::model::{Model, distinct};

/// The most cubes of a PLA, and the most symbols: cubes times inputs.
const MOST_CUBES: usize = 1 << 18;
const MOST_SYMBOLS: usize = 1 << 26;
/// Espresso's words hold 256 bytes, and a number may be added to a name.
const LONGEST_NAME: usize = 200;

impl Model {
    /// A PLA of type `f` whose output is 1 for the positive class. A rule that needs too many cubes,
    /// as a long parity does, is an error.
    pub fn to_pla(&self) -> Result<String> {
        let classes = self.label.classes.len();
        let (formula, variables) =
            self.formula().ok_or(Error::NeedsTwoClasses { what: "a PLA", classes })?;
        // The format has no function of no inputs.
        let inputs =
            if variables.names.is_empty() { vec!["unused".into()] } else { variables.names };
        let width = inputs.len();
        let names =
            distinct([&self.label.column].into_iter().chain(&inputs).map(|name| word(name)), '_');
        let most = MOST_CUBES.min(MOST_SYMBOLS / width);
        let dnf = simplify::to_dnf(&formula, most, usize::MAX).ok_or_else(|| {
            Error::CannotExport(format!(
                "the rule is too large for a PLA, which may have {most} cubes of {width} inputs; export it as SQL or Python"
            ))
        })?;
        let cube = |term: &Term, output: char| {
            let mut symbols = vec!['-'; width];
            term.iter().for_each(|literal| {
                symbols[literal.var()] = if literal.value() { '1' } else { '0' }
            });
            format!("{} {output}\n", String::from_iter(symbols))
        };
        // Neither Espresso nor ABC reads a PLA without a cube, so one is given that says nothing.
        let cubes = match &dnf.terms[..] {
            [] => vec![cube(&Term::default(), '0')],
            terms => terms.iter().map(|term| cube(term, '1')).collect(),
        };
        let (inputs, count) = (names[1..].join(" "), cubes.len());
        Ok(format!(
            ".i {width}\n.o 1\n.ilb {inputs}\n.ob {}\n.type f\n.p {count}\n{}.e\n",
            names[0],
            joined(cubes, "")
        ))
    }
}

/// A name as one word that Espresso and ABC read whole. The format has no quotes, and ABC
/// takes any byte past ASCII for a space.
fn word(name: &str) -> String {
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let word = name.replace(|c: char| !c.is_ascii_graphic() || "#|\\".contains(c), "_");
    if word.is_empty() || word.starts_with('.') { format!("_{word}") } else { word }
}
