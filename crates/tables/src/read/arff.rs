//! Weka's ARFF, with dense and sparse rows.

use std::borrow::Cow;

use super::blocks::Blocks;
use super::grid::{Cell, Grid};
use super::raw::{Content, RawColumn, RawTable};
use super::request::{Plan, Request};
use crate::column::TextSet;
use crate::error::{Error, Result};
use crate::field::Case;
use crate::limits;
use crate::notation::{MissingWords, plain_number};
use crate::note::Note;
use crate::typing::{Convention, Declared, Keep};
use crate::wording::{counted, listed, quoted};

pub(super) fn read(blocks: Blocks, request: &Request) -> Result<RawTable> {
    let mut reader = Reader { request, attributes: Vec::new(), grid: None, notes: Vec::new() };
    blocks.each_line(|text, line| {
        let mut words = Words(text);
        match &mut reader.grid {
            _ if words.at_end() => Ok(()),
            Some(grid) => read_row(words, &reader.attributes, grid, line),
            None => reader.declare(words),
        }
    })?;
    let grid = reader.grid.ok_or_else(|| Error::malformed("there is no @data line"))?;
    let rows = grid.rows();
    let column = |(attribute, cells): (Attribute, _)| {
        RawColumn::new(attribute.name, Content::Cells(cells), attribute.kind)
    };
    let columns = reader.attributes.into_iter().zip(grid.finish()?).map(column).collect();
    Ok(RawTable::new(columns, rows, Convention::Point, reader.notes))
}

struct Attribute {
    name: String,
    kind: Declared,
    /// The values of a nominal attribute.
    allowed: Option<TextSet>,
}

impl Attribute {
    fn parse(mut words: Words) -> Result<Self> {
        let name = words.word()?.trim().to_owned();
        if name.is_empty() {
            return Err(Error::malformed("the attribute has no name"));
        }
        if !words.take('{') {
            let kind = match words.word()?.to_ascii_lowercase().split('[').next() {
                Some("numeric" | "real" | "integer") => Declared::Numbers,
                Some("string" | "date") => Declared::Strings,
                _ => {
                    return Err(Error::malformed(format!(
                        "attribute {} is not numeric, string, date or a list in braces",
                        quoted(&name)
                    )));
                }
            };
            return Ok(Self { name, kind, allowed: None });
        }
        let mut allowed = TextSet::default();
        while !words.closes()? {
            allowed.insert(&words.value()?.text);
        }
        let is_flag = allowed.texts().iter().all(|value| value == "0" || value == "1");
        let mut keys = TextSet::default();
        let mut places = allowed.texts().iter().map(|value| keys.insert(&Case::Ignored.key(value)));
        let kind = match places.by_ref().eq(0..allowed.texts().len()) {
            true if is_flag => Declared::Nothing,
            true => Declared::Nominal,
            false => Declared::Categories,
        };
        drop(places);
        Ok(Self { name, kind, allowed: Some(allowed) })
    }

    /// What a sparse row means by leaving it out.
    fn filler(&self) -> Cell<String> {
        match self.allowed.as_ref().and_then(|allowed| allowed.texts().iter().next()) {
            Some(first) => {
                Cell { text: first.into(), is_literal: MissingWords::USUAL.contains(&first) }
            }
            None => Cell::bare(if self.kind == Declared::Numbers { "0" } else { "?" }.into()),
        }
    }

    fn check(&self, value: &str) -> Result<()> {
        match &self.allowed {
            Some(allowed) if value != "?" && allowed.find(value).is_none() => {
                let (name, allowed) = (quoted(&self.name), listed(allowed.texts().iter()));
                Err(Error::malformed(format!(
                    "{} is not a value of {name}, which are {allowed}",
                    quoted(value)
                )))
            }
            _ => Ok(()),
        }
    }
}

struct Reader<'a> {
    request: &'a Request<'a>,
    attributes: Vec<Attribute>,
    /// The rows, from `@data` on.
    grid: Option<Grid>,
    notes: Vec<Note>,
}

impl Reader<'_> {
    fn declare(&mut self, mut words: Words) -> Result<()> {
        match &*words.word()?.to_ascii_lowercase() {
            "@relation" => {}
            "@attribute" => {
                limits::check_columns(self.attributes.len() + 1)?;
                self.attributes.push(Attribute::parse(words)?);
            }
            "@data" if !self.attributes.is_empty() && words.at_end() => {
                let names = Vec::from_iter(self.attributes.iter().map(|each| each.name.clone()));
                let plans = self.request.plans(&names, Convention::Point, &mut self.notes)?;
                let grid = self.grid.insert(Grid::default());
                for (attribute, plan) in self.attributes.iter().zip(plans) {
                    let is_text = attribute.kind != Declared::Numbers && plan.keep == Keep::Values;
                    let plan = if is_text { Plan { keep: Keep::Spellings, ..plan } } else { plan };
                    grid.add_column(plan.cells(), attribute.filler());
                }
            }
            _ => {
                return Err(Error::malformed(
                    "expected @attribute or, after those, @data on a line of its own",
                ));
            }
        }
        Ok(())
    }
}

fn read_row(
    mut words: Words,
    attributes: &[Attribute],
    grid: &mut Grid,
    line: usize,
) -> Result<()> {
    grid.add_row()?;
    let width = attributes.len();
    let mut set = |index: usize, value: Value| {
        attributes[index].check(&value.text)?;
        // Weka's only missing value is a bare `?`.
        let is_literal =
            attributes[index].kind != Declared::Numbers && (value.is_quoted || value.text != "?");
        grid.set(index, Cell { text: &value.text, is_literal }, line)
    };
    if words.take('{') {
        let mut next = 0;
        while !words.closes()? {
            let index = words.word()?;
            let index =
                index.parse().ok().filter(|index| (next..width).contains(index)).ok_or_else(
                    || {
                        let (index, last) = (quoted(&index), width - 1);
                        Error::malformed(format!(
                            "{index} cannot be the next index: they rise from 0 to {last}"
                        ))
                    },
                )?;
            match words.value()? {
                value if value.text.is_empty() => {
                    return Err(Error::malformed(format!("index {index} has no value")));
                }
                value => set(index, value)?,
            }
            next = index + 1;
        }
        words.take(',');
    } else {
        for index in 0..width {
            if words.at_end() {
                let values = counted(index, "value");
                return Err(Error::malformed(format!(
                    "the row has {values}, but there are {width} attributes"
                )));
            }
            set(index, words.value()?)?;
        }
    }
    if words.take('{') && !(plain_number(&words.word()?) == Some(1.0) && words.take('}')) {
        return Err(Error::malformed(
            "the row has a weight; put the weights in a column of their own",
        ));
    }
    if !words.at_end() {
        return Err(Error::malformed(format!(
            "the row has more than {width} values; one that holds a space or a comma needs quotes"
        )));
    }
    Ok(())
}

struct Value<'a> {
    text: Cow<'a, str>,
    is_quoted: bool,
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn at_end(&mut self) -> bool {
        self.0 = self.0.trim_ascii_start();
        self.0.is_empty() || self.0.starts_with('%')
    }

    fn take(&mut self, mark: char) -> bool {
        self.0.trim_ascii_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    /// Whether a list in braces ends here.
    fn closes(&mut self) -> Result<bool> {
        if self.at_end() || self.0.starts_with('{') {
            return Err(Error::malformed("a brace is never closed"));
        }
        Ok(self.take('}'))
    }

    /// The next word, and the commas after it, which Weka takes for space.
    fn value(&mut self) -> Result<Value<'a>> {
        let is_quoted = self.0.trim_ascii_start().starts_with(['\'', '"']);
        let text = self.word()?;
        while self.take(',') {}
        Ok(Value { text, is_quoted })
    }

    fn word(&mut self) -> Result<Cow<'a, str>> {
        let text = self.0.trim_ascii_start();
        let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) else {
            let ends =
                |byte: u8| matches!(byte, b',' | b'{' | b'}' | b'%') || byte.is_ascii_whitespace();
            let word;
            (word, self.0) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
            return Ok(word.into());
        };
        let (mut word, mut characters) = (String::new(), text[1..].chars());
        while let Some(character) = characters.next() {
            word.extend(match character {
                _ if character == quote => {
                    self.0 = characters.as_str();
                    return Ok(word.into());
                }
                '\\' => characters.next().map(|escaped| match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    digit @ '0'..='7' => octal(digit, &mut characters),
                    other => other,
                }),
                _ => Some(character),
            });
        }
        Err(Error::malformed("a quote is never closed"))
    }
}

/// The character of an octal escape, which has up to three digits and is at most 255.
fn octal(first: char, rest: &mut std::str::Chars) -> char {
    let mut code = first as u8 - b'0';
    for _ in 0..2 {
        match rest.clone().next().and_then(|digit| digit.to_digit(8)) {
            Some(digit) if code < 32 => code = 8 * code + digit as u8,
            _ => break,
        }
        rest.next();
    }
    code.into()
}
