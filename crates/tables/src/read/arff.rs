//! Weka's ARFF, with dense and sparse rows.

use std::borrow::Cow;

use super::blocks::Blocks;
use super::grid::Grid;
use super::sheet::{Header, Request, Sheet};
use super::{Kind, Notation, plain_number};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::limits;
use crate::table::TextSet;

pub(super) fn read(blocks: Blocks, request: &Request) -> Result<Sheet> {
    let mut reader = Reader { request, attributes: Vec::new(), grid: None };
    blocks.each_line(|text, line| {
        let mut words = Words(text);
        match &mut reader.grid {
            _ if words.at_end() => Ok(()),
            Some(grid) => read_row(words, &reader.attributes, grid, line),
            None => reader.declare(words),
        }
    })?;
    let grid = reader.grid.ok_or_else(|| Error::new("there is no @data line"))?;
    let rows = grid.rows();
    let (columns, notation) = grid.finish()?;
    let (names, kinds) = reader.attributes.into_iter().map(|each| (each.name, each.kind)).unzip();
    Ok(Sheet { kinds, ..Sheet::new(Header::declared(names), columns, rows, notation) })
}

struct Attribute {
    name: String,
    kind: Kind,
    /// The values of a nominal attribute.
    allowed: Option<TextSet>,
}

impl Attribute {
    fn parse(mut words: Words) -> Result<Self> {
        let name = words.word()?.trim().to_owned();
        if name.is_empty() {
            return Err(Error::new("the attribute has no name"));
        }
        if !words.take('{') {
            let kind = match words.word()?.to_ascii_lowercase().split('[').next() {
                Some("numeric" | "real" | "integer") => Kind::Declared,
                Some("string" | "date") => Kind::Nominal,
                _ => {
                    return Err(Error::new(format!(
                        "attribute {} is not numeric, string, date or a list in braces",
                        quoted(&name)
                    )));
                }
            };
            return Ok(Self { name, kind, allowed: None });
        }
        let mut allowed = TextSet::default();
        while !words.closes()? {
            allowed.insert(&words.value()?);
        }
        let is_flag = allowed.texts().iter().all(|value| value == "0" || value == "1");
        Ok(Self {
            name,
            kind: if is_flag { Kind::Any } else { Kind::Nominal },
            allowed: Some(allowed),
        })
    }

    /// What a sparse row means by leaving it out.
    fn filler(&self) -> &str {
        match &self.allowed {
            Some(allowed) => allowed.texts().iter().next().unwrap_or("?"),
            None if self.kind == Kind::Declared => "0",
            None => "?",
        }
    }

    fn check(&self, value: &str) -> Result<()> {
        match &self.allowed {
            Some(allowed) if value != "?" && allowed.find(value).is_none() => {
                let (name, allowed) = (quoted(&self.name), listed(allowed.texts().iter()));
                Err(Error::new(format!(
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
                let grid = self
                    .grid
                    .insert(Grid::new(Notation::new(self.request.options).with_plain_numbers()));
                for (attribute, keep) in self.attributes.iter().zip(self.request.keeps(&names)) {
                    let is_text = attribute.kind == Kind::Nominal;
                    grid.add_column(
                        if is_text { keep.with_spellings() } else { keep },
                        attribute.filler(),
                    );
                }
            }
            _ => {
                return Err(Error::new(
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
    let mut set = |index: usize, value: &str| {
        attributes[index].check(value)?;
        grid.set(index, value, line)
    };
    if words.take('{') {
        let mut next = 0;
        while !words.closes()? {
            let index = words.word()?;
            let index =
                index.parse().ok().filter(|index| (next..width).contains(index)).ok_or_else(
                    || {
                        let (index, last) = (quoted(&index), width - 1);
                        Error::new(format!(
                            "{index} cannot be the next index: they rise from 0 to {last}"
                        ))
                    },
                )?;
            match words.value()? {
                value if value.is_empty() => {
                    return Err(Error::new(format!("index {index} has no value")));
                }
                value => set(index, &value)?,
            }
            next = index + 1;
        }
        words.take(',');
    } else {
        for index in 0..width {
            if words.at_end() {
                let values = counted(index, "value");
                return Err(Error::new(format!(
                    "the row has {values}, but there are {width} attributes"
                )));
            }
            set(index, &words.value()?)?;
        }
    }
    if words.take('{') && !(plain_number(&words.word()?) == Some(1.0) && words.take('}')) {
        return Err(Error::new("the row has a weight; repeat rows instead"));
    }
    if !words.at_end() {
        return Err(Error::new(format!(
            "the row has more than {width} values; one that holds a space or a comma needs quotes"
        )));
    }
    Ok(())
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
            return Err(Error::new("a brace is never closed"));
        }
        Ok(self.take('}'))
    }

    /// The next word, and the comma after it if there is one.
    fn value(&mut self) -> Result<Cow<'a, str>> {
        let word = self.word()?;
        self.take(',');
        Ok(word)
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
                    other => other,
                }),
                _ => Some(character),
            });
        }
        Err(Error::new("a quote is never closed"))
    }
}
