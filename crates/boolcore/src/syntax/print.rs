//! From a formula to text, with no more parentheses than it needs.

use std::fmt::{self, Display, Formatter};

use super::Names;
use crate::{Formula, Term};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    Xor,
    And,
    Not,
}

impl Formula {
    /// Its text with these names. [`Formula::parse`] reads it back.
    pub fn display<'a>(&'a self, names: &'a Names) -> impl Display + 'a {
        fmt::from_fn(move |f| write(self, Binding::Or, names, f))
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write(self, Binding::Or, &Names::default(), f)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.to_string()
    }
}

/// Writes `formula` as an operand of an operator that binds as `outside`.
fn write(formula: &Formula, outside: Binding, names: &Names, f: &mut Formatter) -> fmt::Result {
    let (parts, binding, operator) = match formula {
        Formula::Constant(value) => return write!(f, "{value}"),
        Formula::Literal(literal) => {
            f.write_str(if literal.value() { "" } else { "!" })?;
            return names.write(literal.var(), f);
        }
        Formula::Minterm(point) => {
            return write(&Term::of_point(point).to_formula(), outside, names, f);
        }
        Formula::Not(part) => {
            f.write_str("!")?;
            return write(part, Binding::Not, names, f);
        }
        Formula::AtLeast { threshold, parts } => {
            return write_threshold(*threshold, parts, names, f);
        }
        Formula::And(parts) => (parts, Binding::And, " & "),
        Formula::Xor(parts) => (parts, Binding::Xor, " ^ "),
        Formula::Or(parts) => (parts, Binding::Or, " | "),
    };
    if parts.is_empty() {
        return write!(f, "{}", binding == Binding::And);
    }
    let (open, close) = if binding < outside { ("(", ")") } else { ("", "") };
    for (i, part) in parts.iter().enumerate() {
        f.write_str(if i == 0 { open } else { operator })?;
        write(part, binding, names, f)?;
    }
    f.write_str(close)
}

fn write_threshold(
    threshold: u64,
    parts: &[(u32, Formula)],
    names: &Names,
    f: &mut Formatter,
) -> fmt::Result {
    let mut weighty = parts.iter().filter(|(weight, _)| *weight > 0).peekable();
    if threshold == 0 || weighty.peek().is_none() {
        return write!(f, "{}", threshold == 0);
    }
    write!(f, "atleast({threshold}")?;
    for (weight, part) in weighty {
        f.write_str(", ")?;
        if *weight > 1 {
            write!(f, "{weight}*")?;
        }
        write(part, if *weight > 1 { Binding::Not } else { Binding::Or }, names, f)?;
    }
    f.write_str(")")
}
