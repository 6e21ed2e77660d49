//! Numbers as people write them: with either decimal mark, thousands set apart, and a unit.

use serde::{Deserialize, Serialize};

/// The mark between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Decimal {
    /// The mark itself.
    pub fn mark(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The characters that may stand between thousands.
    pub fn between_thousands(self) -> [char; 5] {
        [if self == Self::Point { ',' } else { '.' }, ' ', '\u{a0}', '\u{202f}', '\'']
    }
}

/// How a column writes its numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NumberFormat {
    /// The decimal mark, unless nothing showed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// What stands between thousands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thousands: Option<char>,
    /// A unit before the number, such as `$`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub prefix: String,
    /// A unit after it, such as `%`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub suffix: String,
    /// Whether some negative number stands in brackets, or after the typographic minus.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_other_signs: bool,
}

impl NumberFormat {
    /// The units of money, which may stand on either side.
    const CURRENCIES: [&str; 12] =
        ["$", "€", "£", "¥", "₹", "₩", "₽", "USD", "EUR", "GBP", "CHF", "JPY"];
    /// The other units, which follow the number. A single letter needs its space.
    const MEASURES: [&str; 20] = [
        "%", "kg", "mg", " g", "lb", "km", "cm", "mm", " m", "ms", " s", "min", " h", "ml", " l",
        "MB", "GB", "TB", "°C", "°F",
    ];

    /// Its unit, on whichever side.
    pub fn unit(&self) -> Option<&str> {
        unit_of(&self.prefix, &self.suffix)
    }

    /// The fewest digits that read back as `number`, with an exponent if it is very large or small.
    pub fn plain(number: f64) -> String {
        let is_moderate = number == 0.0 || (1e-6..1e16).contains(&number.abs());
        if is_moderate { format!("{number}") } else { format!("{number:e}") }
    }

    /// A number for people. One with a unit is written as the column writes it, and any other
    /// plainly, so that a rule reads the same from any copy of a table.
    pub fn show(&self, number: f64) -> String {
        if self.unit().is_none() {
            return Self::plain(number);
        }
        let digits = Self::plain(number.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let mut text = if number < 0.0 { format!("-{}", self.prefix) } else { self.prefix.clone() };
        for (place, digit) in whole.char_indices() {
            let starts_group = place > 0 && (whole.len() - place) % 3 == 0 && !digits.contains('e');
            text.extend(self.thousands.filter(|_| starts_group).into_iter().chain([digit]));
        }
        if !fraction.is_empty() {
            let width = if self.unit().is_some_and(|unit| Self::CURRENCIES.contains(&unit)) {
                2
            } else {
                1
            };
            text += &format!("{}{fraction:0<width$}", self.decimal.map_or('.', Decimal::mark));
        }
        text + &self.suffix
    }
}

/// A number as a programming language writes it. `inf` is one, and `NaN` is not.
#[inline]
pub fn plain_number(text: &str) -> Option<f64> {
    // Adding zero turns -0 into 0.
    text.parse::<f64>().ok().filter(|number| !number.is_nan()).map(|number| number + 0.0)
}

/// Whether `text` is a whole number with more digits than `number` holds.
#[inline]
pub(crate) fn is_inexact(text: &str, number: f64) -> bool {
    const FIRST_INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    number.abs() >= FIRST_INEXACT && text.bytes().skip(1).all(|byte| byte.is_ascii_digit())
}

/// A number with this decimal mark, whose thousands may be set apart.
pub(crate) fn marked_number(text: &str, decimal: Decimal) -> Option<f64> {
    let (whole, fraction) = text.split_at(text.find(decimal.mark()).unwrap_or(text.len()));
    let mut groups = whole.split(decimal.between_thousands());
    let mut plain = groups.next()?.to_owned();
    let leading = plain.trim_start_matches(['+', '-']);
    let may_lead = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    for group in groups {
        if !may_lead || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain.push_str(group);
    }
    plain.extend(fraction.chars().map(|c| if c == decimal.mark() { '.' } else { c }));
    plain_number(&plain)
}

/// A cell that is a number under one decimal mark or both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Written<'a> {
    pub(crate) prefix: &'a str,
    pub(crate) digits: &'a str,
    pub(crate) suffix: &'a str,
    with_point: Option<f64>,
    with_comma: Option<f64>,
}

impl<'a> Written<'a> {
    pub(crate) fn parse(cell: &'a str) -> Option<Self> {
        // Accounts put a loss in brackets.
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negated = bracketed.or_else(|| cell.strip_prefix(['-', '−']));
        let (unsigned, sign) = (negated.unwrap_or(cell), negated.map_or(1.0, |_| -1.0));
        let from_digits = NumberFormat::CURRENCIES
            .iter()
            .find_map(|unit| unsigned.strip_prefix(unit))
            .map(str::trim_start);
        let (prefix, rest) =
            unsigned.split_at(unsigned.len() - from_digits.unwrap_or(unsigned).len());
        let mut units = NumberFormat::CURRENCIES.iter().chain(&NumberFormat::MEASURES);
        let may_have_unit = rest.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c))
            && !rest.ends_with(|c: char| c.is_ascii_digit());
        let digits =
            match may_have_unit.then(|| units.find_map(|unit| rest.strip_suffix(unit))).flatten() {
                Some(digits) if prefix.is_empty() => digits.trim_end(),
                _ => rest,
            };
        let may_be_number =
            digits.starts_with(|c: char| c.is_ascii_digit() || "+-.,iI".contains(c));
        if !may_be_number || negated.is_some() && digits.starts_with(['+', '-']) {
            return None;
        }
        let [with_point, with_comma] = [Decimal::Point, Decimal::Comma]
            .map(|decimal| marked_number(digits, decimal).map(|number| sign * number + 0.0));
        let suffix = &rest[digits.len()..];
        with_point.or(with_comma).map(|_| Self { prefix, digits, suffix, with_point, with_comma })
    }

    pub(crate) fn value(&self, decimal: Decimal) -> Option<f64> {
        if decimal == Decimal::Point { self.with_point } else { self.with_comma }
    }

    /// The one mark under which it is a number.
    pub(crate) fn needs(&self) -> Option<Decimal> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }

    /// Whether it is one of two numbers, as `1.234` is.
    pub(crate) fn is_ambiguous(&self) -> bool {
        self.with_point.zip(self.with_comma).is_some_and(|(point, comma)| point != comma)
    }

    pub(crate) fn unit(&self) -> Option<&'a str> {
        unit_of(self.prefix, self.suffix)
    }
}

fn unit_of<'a>(prefix: &'a str, suffix: &'a str) -> Option<&'a str> {
    [prefix, suffix].map(str::trim).into_iter().find(|unit| !unit.is_empty())
}
