//! Points as conjunctions of all the variables, written and read without a formula for each
//! literal. A hypothesis may list hundreds of them, and they are then nearly all of its text.

use std::fmt::{self, Write};

use super::names::{Names, continues_name};
use crate::{Bits, Point};

const AND: &str = " & ";

/// Over fewer variables, a conjunction of them all is read as any other.
const LONG: usize = 16;

/// Spells each variable once, for all the points of one formula.
pub(super) struct Minterms<'a> {
    names: &'a Names,
    /// Each variable's name so far, with [`AND`] after it.
    spelt: Vec<String>,
}

impl<'a> Minterms<'a> {
    pub(super) fn new(names: &'a Names) -> Self {
        Self { names, spelt: Vec::new() }
    }

    fn first(&mut self, count: usize) -> &[String] {
        let spell = |var| format!("{}{AND}", fmt::from_fn(|f| self.names.write(var, f)));
        self.spelt.extend((self.spelt.len()..count).map(spell));
        &self.spelt[..count]
    }

    /// Writes a point that has at least one variable.
    pub(super) fn write(&mut self, point: &Point, out: &mut impl Write) -> fmt::Result {
        let names = self.first(point.len());
        let mut text = Vec::with_capacity(names.len() * (names[names.len() - 1].len() + 1));
        for (name, value) in names.iter().zip(point.iter()) {
            // The values are random, so a branch on them would be mispredicted.
            text.push(b'!');
            text.truncate(text.len() - usize::from(value));
            text.extend_from_slice(name.as_bytes());
        }
        out.write_str(str::from_utf8(&text[..text.len() - AND.len()]).map_err(|_| fmt::Error)?)
    }

    /// The point that `text` starts with, and the rest, if that is a whole conjunction of many
    /// numbered variables, just as [`write`](Self::write) puts it.
    pub(super) fn read<'t>(&mut self, text: &'t str) -> Option<(Point, &'t str)> {
        let count =
            Some(self.names.count()).filter(|&count| count >= LONG && self.names.is_numbered())?;
        // Most conjunctions are short, and must not cost a step for each variable that there is.
        self.read_first(LONG, text)?;
        let (point, rest) = self.read_first(count, text)?;
        let goes_on = rest.starts_with(continues_name) || rest.trim_start().starts_with('&');
        (!goes_on).then_some((point, rest))
    }

    fn read_first<'t>(&mut self, count: usize, text: &'t str) -> Option<(Point, &'t str)> {
        let (mut values, mut rest) = (Bits::default(), text.as_bytes());
        for var in 0..count {
            let is_negated = *rest.first()? == b'!';
            // There may be millions of names, so only those that the text reaches are spelt.
            let name =
                if var < self.spelt.len() { &self.spelt[var] } else { &self.first(var + 1)[var] };
            let name =
                &name.as_bytes()[..name.len() - if var + 1 == count { AND.len() } else { 0 }];
            rest = rest[usize::from(is_negated)..].strip_prefix(name)?;
            values.push(!is_negated);
        }
        Some((values.into(), &text[text.len() - rest.len()..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conjunction_of_the_first_variables_spells_no_more_than_it_needs() {
        let names = Names::default();
        let text = Vec::from_iter((1..=2 * LONG).map(|number| format!("x{number}"))).join(AND);
        let mut minterms = Minterms::new(&names);
        assert_eq!((minterms.read(&text), minterms.spelt.len()), (None, 2 * LONG));
    }
}
