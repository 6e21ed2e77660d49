//! One table of a spec, read key by key, so that each error names its key and line.

use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::plan::MAX_TRIALS;
use crate::{Error, Result};

/// Longer names would not fit a plot or a table.
const MAX_NAME_CHARS: usize = 200;
/// A note is one paragraph.
const MAX_NOTE_CHARS: usize = 1000;

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Section<'a> {
    spec: &'a str,
    span: Range<usize>,
    table: DeTable<'a>,
}

impl<'a> Section<'a> {
    /// The top of a spec.
    pub(super) fn parse(spec: &'a str) -> Result<Self> {
        let table = DeTable::parse(spec).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let line = line_of(spec, &span);
            let letters = spec.lines().nth(line - 1).unwrap_or("").trim().chars();
            let text: String = letters.take_while(|letter| !letter.is_control()).take(80).collect();
            Error::Spec { line, message: format!("{} in `{text}`", error.message()) }
        })?;
        Ok(Self { spec, span: 0..0, table: table.into_inner() })
    }

    /// The table that is the value of `key`, or an item of it.
    pub(super) fn nested(&self, key: &str, value: &Value<'a>) -> Result<Self> {
        let table = value.get_ref().as_table().cloned();
        let table = table.ok_or_else(|| self.error_at(key, value, "expected a table"))?;
        Ok(Self { spec: self.spec, span: value.span(), table })
    }

    /// Refuses any key but these. `kind` is what a key stands for.
    pub(super) fn allow(&self, kind: &str, keys: &[&str]) -> Result<()> {
        let unknown = self.table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        unknown.min_by_key(|key| key.span().start).map_or(Ok(()), |key| {
            let message = format!("unknown {kind} `{key}`; the choices are {}", keys.join(", "));
            Err(Error::Spec { line: line_of(self.spec, &key.span()), message })
        })
    }

    /// Refuses each of `others`, since the table has `key`.
    pub(super) fn exclude<'k>(
        &self,
        key: &str,
        others: impl IntoIterator<Item = &'k str>,
    ) -> Result<()> {
        match others.into_iter().find(|other| self.raw(other).is_some()) {
            Some(other) => {
                Err(self.error(other, format!("`{key}` is given too, and takes its place")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn raw(&self, key: &str) -> Option<&Value<'a>> {
        self.table.get(key)
    }

    /// The items of the list at `key`, where a single value is a list of one.
    pub(super) fn list(&self, key: &str) -> Result<Option<&[Value<'a>]>> {
        let Some(value) = self.raw(key) else { return Ok(None) };
        match value.get_ref().as_array() {
            Some(items) if items.is_empty() => Err(self.error(key, "the list is empty")),
            Some(items) => Ok(Some(items)),
            None => Ok(Some(std::slice::from_ref(value))),
        }
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.raw(key).map(|value| self.convert(key, value)).transpose()
    }

    /// A text that will head a section or a table.
    pub(super) fn name(&self, key: &str) -> Result<Option<String>> {
        self.one_line(key, self.get(key)?, MAX_NAME_CHARS)
    }

    /// Whether `text` could be a [name](Self::name).
    pub(super) fn is_name(&self, text: &str) -> bool {
        self.one_line("", Some(text.into()), MAX_NAME_CHARS).is_ok()
    }

    /// The author's note, with its lines joined.
    pub(super) fn note(&self) -> Result<Option<String>> {
        let joined = |note: String| note.split_whitespace().collect::<Vec<_>>().join(" ");
        self.one_line("note", self.get("note")?.map(joined), MAX_NOTE_CHARS)
    }

    /// Refuses a text that is empty, unprintable or longer than `most`.
    fn one_line(&self, key: &str, text: Option<String>, most: usize) -> Result<Option<String>> {
        let unfit = |text: &String| {
            let unprintable =
                |letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter);
            text.trim().is_empty() || text.chars().count() > most || text.contains(unprintable)
        };
        if text.as_ref().is_some_and(unfit) {
            return Err(self.error(key, format!("expected one line of 1 to {most} characters")));
        }
        Ok(text)
    }

    /// A number of trials.
    pub(super) fn count(&self, key: &str) -> Result<Option<u32>> {
        match self.get::<u64>(key)? {
            Some(count) if !(1..=MAX_TRIALS).contains(&count) => {
                Err(self.error(key, format!("expected 1 to {MAX_TRIALS}, not {count}")))
            }
            count => Ok(count.map(|count| count as u32)),
        }
    }

    pub(super) fn convert<T: DeserializeOwned>(&self, key: &str, value: &Value<'a>) -> Result<T> {
        self.convert_with(key, value, T::deserialize)
    }

    pub(super) fn convert_with<T>(
        &self,
        key: &str,
        value: &Value<'a>,
        read: impl FnOnce(ValueDeserializer<'a>) -> Result<T, toml::de::Error>,
    ) -> Result<T> {
        read(value.clone().into()).map_err(|error| {
            let span = error.span().unwrap_or(value.span());
            let mut fields = value.get_ref().as_table().into_iter().flatten();
            let field = fields.find(|(_, value)| value.span().contains(&span.start));
            let key = field.map_or(key.into(), |(field, _)| format!("{key}.{field}"));
            let plain = |message: String, (rust, words)| message.replace(rust, words);
            let message = PLAIN_TYPES.into_iter().fold(error.message().into(), plain);
            Error::Spec { line: line_of(self.spec, &span), message: format!("`{key}`: {message}") }
        })
    }

    /// An error on the line of `key`, or at the head of the table if the key is absent.
    pub(super) fn error(&self, key: &str, message: impl Display) -> Error {
        let line = line_of(self.spec, &self.raw(key).map_or(self.span.clone(), Spanned::span));
        Error::Spec { line, message: format!("`{key}`: {message}") }
    }

    pub(super) fn error_at(&self, key: &str, value: &Value, message: impl Display) -> Error {
        Error::Spec {
            line: line_of(self.spec, &value.span()),
            message: format!("`{key}`: {message}"),
        }
    }
}

/// serde names the Rust type that it expected.
const PLAIN_TYPES: [(&str, &str); 4] = [
    ("expected usize", "expected a whole number, 0 or more"),
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected f64", "expected a number"),
];

fn line_of(spec: &str, span: &Range<usize>) -> usize {
    1 + spec.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
}
