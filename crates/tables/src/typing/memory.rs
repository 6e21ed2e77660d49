//! Columns from values in memory, which are typed and aligned by the same rules as those of a file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::align::{aligned, floored};
use super::cells::{Cells, Keep, Store};
use super::decimal::{Convention, Style};
use super::dictionary::{Dictionary, LITERAL};
use super::infer::{Declared, inferred_categories};
use super::plain::PlainNumbers;
use crate::column::{Codes, Column, Numbers, Values};
use crate::error::Result;
use crate::field::{Field, Kind};
use crate::notation::MissingWords;

impl Column {
    /// A column of categories, with `None` where one is missing.
    pub fn categories<T: AsRef<str>>(
        name: &str,
        values: impl IntoIterator<Item = Option<T>>,
    ) -> Self {
        let mut cells = Cells::new(Keep::Spellings, Arc::default());
        values.into_iter().for_each(|value| cells.push_string(value.as_ref().map(T::as_ref)));
        inferred_categories(name, cells, Declared::Strings, &Style::default(), &mut Vec::new())
            .expect("its spellings are kept")
    }

    /// The same cells as categories: numbers are written plainly, and dates as in ISO 8601.
    pub fn to_categories(&self) -> Self {
        if matches!(self.field.kind, Kind::Category(_)) {
            return self.clone();
        }
        let (cells, style) = (self.to_cells(Arc::default()), Style::default());
        inferred_categories(self.name(), cells, Declared::Strings, &style, &mut Vec::new())
            .expect("its spellings are kept")
    }

    /// The same cells as a column of `field`, which may have been read from another kind of source.
    pub fn aligned(&self, field: &Field) -> Result<Self> {
        let plain = PlainNumbers::new(field.missing.clone(), None, false);
        let has_missing_numbers = field.missing.numbers().next().is_some();
        let is_same_kind = match (&self.field.kind, &field.kind) {
            (Kind::Flag, Kind::Flag) | (Kind::Flag | Kind::Number(_), Kind::Number(_)) => true,
            (Kind::Time(found), Kind::Time(wanted)) => {
                found.date().is_some() == wanted.date().is_some()
            }
            _ => false,
        };
        match &*self.values {
            _ if self.field == *field => Ok(self.clone()),
            Values::Numbers(numbers)
                if is_same_kind && (has_missing_numbers || matches!(field.kind, Kind::Time(_))) =>
            {
                let numbers: Numbers = numbers.clone().map(|number| plain.unless_missing(number));
                Ok(Self::new(field.clone(), Values::Numbers(floored(numbers, field))))
            }
            _ if is_same_kind && !has_missing_numbers => {
                Ok(Self { field: field.clone(), ..self.clone() })
            }
            values => {
                let is_text = matches!(values, Values::Categories(_));
                let convention = if is_text { Convention::Commas } else { Convention::Point };
                let style = Style { convention, ..Style::default() };
                aligned(field, self.to_cells(Arc::new(plain)), &style, &mut Vec::new())
            }
        }
    }

    /// Its cells as a file would spell them.
    pub(crate) fn to_cells(&self, plain: Arc<PlainNumbers>) -> Cells {
        let spelling = |&number: &f64| match number.is_nan() {
            true => String::new(),
            false => self.field.kind.show_plainly(number),
        };
        let dictionary = match &*self.values {
            Values::Flags(bits) => Dictionary::of_flags(bits.words(), bits.len()),
            Values::Categories(all) => dictionary(all.levels.texts.iter().map(literal), &all.codes),
            Values::Numbers(Numbers::Few { levels, codes }) => {
                dictionary(levels.iter().map(spelling), codes)
            }
            Values::Numbers(Numbers::Many(values)) => {
                let (mut levels, mut places, mut codes) =
                    (Vec::new(), FxHashMap::default(), Codes::default());
                for &value in values {
                    codes.push(*places.entry(value.to_bits()).or_insert_with(|| {
                        levels.push(value);
                        levels.len() - 1
                    }));
                }
                dictionary(levels.iter().map(spelling), &codes)
            }
        };
        Cells::of_dictionary(dictionary, plain)
    }
}

impl Cells {
    /// Appends a string of a typed source, which has its own way to say that one is missing.
    #[inline]
    pub(crate) fn push_string(&mut self, string: Option<&str>) {
        // A word like `NA` is stored under another spelling, so it is not found here.
        if let (Store::Dictionary(dictionary), Some(string)) = (&mut self.store, string)
            && let Some(code) = dictionary.find(string)
        {
            return dictionary.codes.push(code);
        }
        match string {
            Some(string) if string != "?" => self.push_literal(string, 0),
            _ => self.push(string.unwrap_or_default(), 0),
        }
    }

    /// Appends the string that each key picks. Each is looked up only where it first stands.
    #[cfg(feature = "arrow")]
    pub(crate) fn push_keyed(
        &mut self,
        strings: &[Option<&str>],
        keys: impl Iterator<Item = Option<usize>>,
    ) {
        let mut codes = vec![None; strings.len() + 1];
        for key in keys.map(|key| key.unwrap_or(strings.len())) {
            if let (Store::Dictionary(dictionary), Some(code)) = (&mut self.store, codes[key]) {
                dictionary.codes.push(code);
                continue;
            }
            self.push_string(strings.get(key).copied().flatten());
            if let Store::Dictionary(dictionary) = &self.store {
                codes[key] = Some(dictionary.codes.get(dictionary.codes.len() - 1));
            }
        }
    }
}

/// The spelling of a string. Nobody means `?` as a value, but `NA` may well be one.
fn literal(string: &str) -> String {
    match MissingWords::USUAL[2..].contains(&string) {
        true => format!("{LITERAL}{string}"),
        false => string.to_owned(),
    }
}

fn dictionary(levels: impl Iterator<Item = String>, codes: &Codes) -> Box<Dictionary> {
    let mut dictionary = Dictionary::new();
    let renumbering = Vec::from_iter(levels.map(|level| dictionary.insert(&level, 0)));
    dictionary.codes = codes.clone().renumbered(&renumbering);
    dictionary
}
