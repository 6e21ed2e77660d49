//! Finding columns by name.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result, listed, quoted};

/// What two names of one column share: all but letter case and surrounding space.
pub(crate) fn folded(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The names of a file's columns, for look-up.
pub(crate) struct Finder<'a> {
    names: &'a [String],
    places: FxHashMap<String, Vec<usize>>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(names: &'a [String]) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for (index, name) in names.iter().enumerate() {
            places.entry(folded(name)).or_default().push(index);
        }
        Self { names, places }
    }

    /// The columns with exactly this name or, failing that, with it in another letter case.
    pub(crate) fn all(&self, name: &str) -> Result<Vec<usize>> {
        let Some(places) = self.places.get(&folded(name)) else {
            let (name, names) = (quoted(name), listed(self.names.iter().map(String::as_str)));
            return Err(Error::new(format!("no column is named {name}; there are {names}")));
        };
        let exact = Vec::from_iter(places.iter().copied().filter(|&at| self.names[at] == name));
        Ok(if exact.is_empty() { places.clone() } else { exact })
    }

    /// The one column with this name.
    pub(crate) fn one(&self, name: &str) -> Result<usize> {
        match self.all(name)?[..] {
            [first, second, ..] => Err(Error::new(named_twice(name, first, second))),
            ref only => Ok(only[0]),
        }
    }
}

pub(crate) fn named_twice(name: &str, first: usize, second: usize) -> String {
    let (first, second) = (first + 1, second + 1);
    format!("columns {first} and {second} are both named {}; rename one", quoted(name))
}
