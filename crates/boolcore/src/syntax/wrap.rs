//! A long formula as an indented tree, which still parses.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter, Write};

use super::names::Names;
use super::print::{Binding, Printer};
use crate::Formula;

impl Formula {
    /// As [`display`](Self::display), with a line for each definition. What is longer than `width`
    /// is broken into lines, with each operand indented after its operator.
    pub fn display_wrapped<'a>(&'a self, names: &'a Names, width: usize) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let (mut printer, steps, result) = Printer::new(self, names);
            for (number, step) in steps.iter().enumerate() {
                let head = format!("{} = ", printer.name_of(number));
                f.write_str(&head)?;
                printer.write_tree(step, Binding::Or, head.len(), width, f)?;
                f.write_str(";\n")?;
            }
            printer.write_tree(&result, Binding::Or, 0, width, f)
        })
    }
}

impl Printer<'_> {
    /// The characters that `formula` takes, unless they are more than `most`.
    fn length(&mut self, formula: &Formula, most: usize) -> Option<usize> {
        let printer = RefCell::new(self);
        let text = fmt::from_fn(|f| printer.borrow_mut().write(formula, Binding::Or, f));
        let mut room = Room(most);
        write!(room, "{text}").ok().map(|()| most - room.0)
    }

    /// As [`write`](Self::write), starting in column `indent`. What does not fit within `width` has
    /// an operand on each line, but for runs of literals.
    fn write_tree(
        &mut self,
        formula: &Formula,
        outside: Binding,
        indent: usize,
        width: usize,
        f: &mut Formatter,
    ) -> fmt::Result {
        let (head, binding, operator) = match formula {
            _ if self.length(formula, width.saturating_sub(indent + 2)).is_some() => {
                return self.write(formula, outside, f);
            }
            Formula::Not(part) => {
                f.write_str("!")?;
                return self.write_tree(part, Binding::Not, indent + 1, width, f);
            }
            _ if formula.parts().count() < 2 => return self.write(formula, outside, f),
            Formula::AtLeast { threshold: threshold @ 1.., parts }
                if parts.iter().all(|p| p.0 > 0) =>
            {
                (format!("atleast({threshold}"), Binding::Or, ',')
            }
            Formula::And(_) => (String::new(), Binding::And, '&'),
            Formula::Xor(_) => (String::new(), Binding::Xor, '^'),
            Formula::Or(_) => (String::new(), Binding::Or, '|'),
            _ => return self.write(formula, outside, f),
        };
        let weight = |place: usize| match formula {
            Formula::AtLeast { parts, .. } if parts[place].0 > 1 => format!("{}*", parts[place].0),
            _ => String::new(),
        };
        let is_closed = binding < outside || !head.is_empty();
        f.write_str(if head.is_empty() { ["  ", "( "][usize::from(is_closed)] } else { &head })?;
        // The column at which a line of literals has arrived.
        let mut column = None;
        for (place, part) in formula.parts().enumerate() {
            let (weight, is_literal) = (weight(place), matches!(part, Formula::Literal(_)));
            let length = is_literal.then(|| self.length(part, width.saturating_sub(1))).flatten();
            let length = length.map(|length| weight.len() + length + 3);
            match column.zip(length) {
                _ if place == 0 && head.is_empty() => column = length.map(|length| indent + length),
                Some((column_before, length)) if column_before + length <= width => {
                    write!(f, "{}{operator} ", if operator == ',' { "" } else { " " })?;
                    column = Some(column_before + length);
                }
                _ => {
                    write!(f, "\n{:indent$}{operator} ", "")?;
                    column = length.map(|length| indent + length);
                }
            }
            f.write_str(&weight)?;
            let within = if weight.is_empty() { binding } else { Binding::Not };
            self.write_tree(part, within, indent + 2 + weight.len(), width, f)?;
        }
        f.write_str(if is_closed { ")" } else { "" })
    }
}

/// Takes this many characters, and fails at the next.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.chars().count()).ok_or(fmt::Error)?;
        Ok(())
    }
}
