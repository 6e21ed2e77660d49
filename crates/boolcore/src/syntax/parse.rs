//! From text to a formula.

use std::borrow::Cow;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{alt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_while};

use super::minterm::Minterms;
use super::names::{KEYWORDS, Names, continues_name, starts_name};
use crate::{Definitions, Formula};

/// The most parentheses that may be open at once in a formula's text.
pub const MAX_NESTING: usize = 100;

/// Why a text is not a formula, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("at character {position} of the formula: {cause}")]
pub struct ParseError {
    /// The place of the fault, in characters, from 1.
    pub position: usize,
    cause: String,
}

impl Formula {
    /// Reads a formula over these names.
    ///
    /// `!`, `&`, `^` and `|` bind in that order. There are parentheses, `true`, `false` and
    /// `atleast(N, f, W*g, ...)`. A name is `[A-Za-z_][A-Za-z0-9_.]*` or a JSON string.
    ///
    /// Definitions may come first, as in `g1 = x1 ^ x2; g1 & x3 | !g1 & x4`. Each gives a new name
    /// to a formula, which may use those before it.
    pub fn parse(text: &str, names: &Names) -> Result<Self, ParseError> {
        let (minterms, defined) = (Minterms::new(names), FxHashMap::default());
        let mut reader = Reader { text, rest: text, names, minterms, defined, nesting: 0 };
        reader.skip_space();
        let definitions = reader.definitions()?;
        let formula = reader.disjunction()?;
        match reader.rest {
            "" => Ok(definitions.finish(formula)),
            _ => Err(reader.expected("`&`, `^`, `|` or the end")),
        }
    }
}

impl FromStr for Formula {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, &Names::default())
    }
}

impl TryFrom<String> for Formula {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        text.parse()
    }
}

type Parsed<T = Formula> = Result<T, ParseError>;

/// Recursive descent. `rest` always starts at a token, so errors point at one.
struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    names: &'a Names,
    minterms: Minterms<'a>,
    /// What stands for each name that has been defined.
    defined: FxHashMap<&'a str, Formula>,
    nesting: usize,
}

fn word<'a>() -> impl Parser<&'a str, &'a str, EmptyError> {
    (one_of(starts_name), take_while(0.., continues_name)).take()
}

impl<'a> Reader<'a> {
    fn definitions(&mut self) -> Parsed<Definitions> {
        let mut definitions = Definitions::over(self.names.count());
        loop {
            let start = self.rest;
            let is_free = |name: &str| self.names.var(name).is_none() && !KEYWORDS.contains(&name);
            let head = (word().verify(is_free), multispace0, '=').parse_peek(start);
            let Ok((rest, (name, ..))) = head else { return Ok(definitions) };
            self.rest = rest;
            self.skip_space();
            let formula = definitions.define(self.disjunction()?);
            self.require(';')?;
            if self.defined.insert(name, formula).is_some() {
                return Err(self.error_at(start, format!("{name:?} is defined twice")));
            }
        }
    }

    fn disjunction(&mut self) -> Parsed {
        self.chain('|', Self::parity, Formula::or)
    }

    fn parity(&mut self) -> Parsed {
        self.chain('^', Self::conjunction, Formula::xor)
    }

    fn conjunction(&mut self) -> Parsed {
        if let Some((point, rest)) = self.minterms.read(self.rest) {
            self.rest = rest;
            self.skip_space();
            return Ok(Formula::Minterm(point));
        }
        self.chain('&', Self::negation, Formula::and)
    }

    fn chain(
        &mut self,
        operator: char,
        operand: fn(&mut Self) -> Parsed,
        join: fn(Vec<Formula>) -> Formula,
    ) -> Parsed {
        let first = operand(self)?;
        if !self.rest.starts_with(operator) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.eat(operator) {
            parts.push(operand(self)?);
        }
        Ok(join(parts))
    }

    fn negation(&mut self) -> Parsed {
        let mut negated = false;
        while self.eat('!') {
            negated = !negated;
        }
        self.atom().map(|atom| if negated { !atom } else { atom })
    }

    fn atom(&mut self) -> Parsed {
        let start = self.rest;
        if start.starts_with('(') {
            return self.in_parentheses(Self::disjunction);
        }
        let name: Cow<str> = match self.token(word()) {
            Some("true") => return Ok(Formula::Constant(true)),
            Some("false") => return Ok(Formula::Constant(false)),
            Some("atleast") => return self.in_parentheses(Self::threshold),
            Some(word) => word.into(),
            None if start.starts_with('"') => self.quoted()?.into(),
            None => return Err(self.expected("a name, `!` or `(`")),
        };
        let defined = || self.defined.get(&*name).cloned();
        (self.names.var(&name).map(Formula::var).or_else(defined))
            .ok_or_else(|| self.error_at(start, format!("there is no variable named {name:?}")))
    }

    fn quoted(&mut self) -> Parsed<String> {
        let start = self.rest;
        let character = alt((('\\', any).void(), none_of(['"', '\\']).void()));
        let string = self.token(('"', repeat::<_, _, (), _, _>(0.., character), '"').take());
        let string =
            string.ok_or_else(|| self.error_at(start, "the quote is not closed".into()))?;
        serde_json::from_str(string)
            .map_err(|_| self.error_at(start, "the name is not a valid JSON string".into()))
    }

    fn threshold(&mut self) -> Parsed {
        let threshold = self.positive::<u64>()?;
        let mut parts = Vec::new();
        while self.eat(',') {
            let mut weight = 1;
            if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                weight = self.positive()?;
                self.require('*')?;
            }
            parts.push((weight, self.disjunction()?));
        }
        if parts.is_empty() {
            return Err(self.expected("`,`"));
        }
        Ok(Formula::at_least(threshold, parts))
    }

    fn positive<N: FromStr + Default + PartialEq>(&mut self) -> Parsed<N> {
        let start = self.rest;
        let digits = self.token(digit1).ok_or_else(|| self.expected("a positive whole number"))?;
        match digits.parse::<N>() {
            Ok(number) if number != N::default() => Ok(number),
            Ok(_) => Err(self.error_at(start, "the number must be positive".into())),
            Err(_) => Err(self.error_at(start, "the number is too large".into())),
        }
    }

    fn in_parentheses(&mut self, inside: fn(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MAX_NESTING {
            let cause = format!("parentheses nest more than {MAX_NESTING} deep");
            return Err(self.error_at(self.rest, cause));
        }
        self.require('(')?;
        self.nesting += 1;
        let formula = inside(self)?;
        self.nesting -= 1;
        self.require(')')?;
        Ok(formula)
    }

    fn token<T>(&mut self, mut token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        let (rest, value) = token.parse_peek(self.rest).ok()?;
        self.rest = rest;
        self.skip_space();
        Some(value)
    }

    fn skip_space(&mut self) {
        multispace0::<_, EmptyError>(&mut self.rest).ok();
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.token(symbol).is_some()
    }

    fn require(&mut self, symbol: char) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> ParseError {
        let found = self.rest.chars().next().map_or("the end".into(), |c| format!("{c:?}"));
        self.error_at(self.rest, format!("expected {what}, found {found}"))
    }

    fn error_at(&self, rest: &str, cause: String) -> ParseError {
        let before = &self.text[..self.text.len() - rest.len()];
        ParseError { position: before.chars().count() + 1, cause }
    }
}
