//! From a formula to text, with no more parentheses than it needs.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use super::minterm::Minterms;
use super::names::Names;
use crate::{Definitions, Formula, Literal, Term};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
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
            let (mut printer, steps, result) = Printer::new(self, names);
            for (number, step) in steps.iter().enumerate() {
                write!(f, "{} = ", printer.name_of(number))?;
                printer.write(step, Binding::Or, f)?;
                f.write_str("; ")?;
            }
            printer.write(&result, Binding::Or, f)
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

pub(super) struct Printer<'a> {
    names: &'a Names,
    minterms: Minterms<'a>,
    /// The variables from this one on stand for definitions.
    first_definition: usize,
    /// What the name of a definition has before its number.
    prefix: String,
}

impl<'a> Printer<'a> {
    /// A printer for `formula`, its definitions, and what follows them.
    pub(super) fn new<'f>(
        formula: &'f Formula,
        names: &'a Names,
    ) -> (Self, Vec<Formula>, Cow<'f, Formula>) {
        let (minterms, prefix) = (Minterms::new(names), "g".into());
        let mut printer = Self { names, minterms, first_definition: usize::MAX, prefix };
        if !formula.has_definitions() {
            return (printer, Vec::new(), Cow::Borrowed(formula));
        }
        printer.first_definition = formula.vars();
        let mut definitions = Definitions::over(printer.first_definition);
        let result = definitions.absorb(formula);
        let steps = definitions.into_steps();
        while (0..steps.len()).any(|step| names.var(&printer.name_of(step)).is_some()) {
            printer.prefix.push('_');
        }
        (printer, steps, Cow::Owned(result))
    }

    /// The name of a definition.
    pub(super) fn name_of(&self, step: usize) -> String {
        format!("{}{}", self.prefix, step + 1)
    }

    /// Writes `formula` as an operand of an operator that binds as `outside`.
    pub(super) fn write(
        &mut self,
        formula: &Formula,
        outside: Binding,
        f: &mut Formatter,
    ) -> fmt::Result {
        let (parts, binding, operator) = match formula {
            Formula::Constant(value) => return write!(f, "{value}"),
            Formula::Literal(literal) => {
                f.write_str(if literal.value() { "" } else { "!" })?;
                return match literal.var().checked_sub(self.first_definition) {
                    Some(definition) => write!(f, "{}{}", self.prefix, definition + 1),
                    None => self.names.write(literal.var(), f),
                };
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
            Formula::Defined(_) => unreachable!("definitions are written first"),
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
