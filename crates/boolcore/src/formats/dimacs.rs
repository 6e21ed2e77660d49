//! The DIMACS format of a CNF.

use super::reading::{Lines, Netlist, ReadError};
use crate::Circuit;

const HEADER: &str = "the header `p cnf VARIABLES CLAUSES`";

pub(super) fn read(bytes: &[u8]) -> Result<Netlist, ReadError> {
    let mut lines = Lines::new(bytes);
    let (vars, declared): (usize, usize) = match next_words(&mut lines).as_deref() {
        Some([b"p", b"cnf", vars, clauses]) => (
            lines.parse("a number of variables", vars)?,
            lines.parse("a number of clauses", clauses)?,
        ),
        Some(words) => return Err(lines.unexpected(HEADER, words)),
        None => return Err(lines.error(format!("the file ends before {HEADER}"))),
    };
    lines.require_vars(vars)?;

    let (mut circuit, mut clauses, mut literals) = (Circuit::default(), Vec::new(), Vec::new());
    // The files of SATLIB end at a line with a per cent sign.
    while let Some(words) = next_words(&mut lines).filter(|words| words[0] != b"%") {
        for word in words {
            let literal: i64 = lines.parse("a literal or 0", word)?;
            match literal.unsigned_abs() {
                0 => clauses.push(circuit.or(literals.drain(..))),
                var if var > vars as u64 => {
                    return Err(lines.error(format!("variable {var} is past the header's {vars}")));
                }
                var => literals.push(circuit.input(var as usize - 1) ^ (literal < 0)),
            }
        }
    }
    if !literals.is_empty() {
        return Err(lines.error("the last clause does not end in 0; is the file cut short?"));
    }
    if clauses.len() != declared {
        let found = clauses.len();
        return Err(
            lines.error(format!("the header says {declared} clauses, and there are {found}"))
        );
    }
    circuit.outputs = vec![circuit.and(clauses)];
    Ok(Netlist { vars, circuit })
}

/// The words of the next line that is no comment.
fn next_words<'a>(lines: &mut Lines<'a>) -> Option<Vec<&'a [u8]>> {
    std::iter::from_fn(|| lines.next_words()).find(|words| !words[0].starts_with(b"c"))
}
