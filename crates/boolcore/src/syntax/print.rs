//! From a formula to text, with no more parentheses than it needs.

use std::fmt::{self, Display, Formatter};

use super::minterm::Minterms;
use super::names::Names;
use crate::{Formula, Literal, Term};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    Xor,
    And,
    Not,
}

impl Binding {
    fn brackets_within(self, outside: Self) -> (&'static str, &'static str) {
        if self < outside { ("(", ")") } else { ("", "") }
    }
}

impl Formula {
    /// Its text with these names. [`Formula::parse`] reads it back.
    pub fn display<'a>(&'a self, names: &'a Names) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            Printer { names, minterms: Minterms::new(names) }.write(self, Binding::Or, f)
        })
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.display(&Names::default()).fmt(f)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", Formula::Literal(*self))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", self.to_formula())
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.to_string()
    }
}

struct Printer<'a> {
    names: &'a Names,
    minterms: Minterms<'a>,
}

impl Printer<'_> {
    /// Writes `formula` as an operand of an operator that binds as `outside`.
    fn write(&mut self, formula: &Formula, outside: Binding, f: &mut Formatter) -> fmt::Result {
        let (parts, binding, operator) = match formula {
            Formula::Constant(value) => return write!(f, "{value}"),
            Formula::Literal(literal) => {
                f.write_str(if literal.value() { "" } else { "!" })?;
                return self.names.write(literal.var(), f);
            }
            Formula::Minterm(point) if point.len() > 1 => {
                let (open, close) = Binding::And.brackets_within(outside);
                f.write_str(open)?;
                self.minterms.write(point, f)?;
                return f.write_str(close);
            }
            Formula::Minterm(point) => {
                return self.write(&Term::of_point(point).to_formula(), outside, f);
            }
            Formula::Not(part) => {
                f.write_str("!")?;
                return self.write(part, Binding::Not, f);
            }
            Formula::AtLeast { threshold, parts } => {
                return self.write_threshold(*threshold, parts, f);
            }
            Formula::And(parts) => (parts, Binding::And, " & "),
            Formula::Xor(parts) => (parts, Binding::Xor, " ^ "),
            Formula::Or(parts) => (parts, Binding::Or, " | "),
        };
        if parts.is_empty() {
            return write!(f, "{}", binding == Binding::And);
        }
        let (open, close) = binding.brackets_within(outside);
        for (i, part) in parts.iter().enumerate() {
            f.write_str(if i == 0 { open } else { operator })?;
            self.write(part, binding, f)?;
        }
        f.write_str(close)
    }

    fn write_threshold(
        &mut self,
        threshold: u64,
        parts: &[(u32, Formula)],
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
            self.write(part, if *weight > 1 { Binding::Not } else { Binding::Or }, f)?;
        }
        f.write_str(")")
    }
}
