//! Finding columns by name.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Cause, Result};

/// What two names of one column share: all but letter case and surrounding space.
pub(crate) fn folded(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// Finds columns by name, in any letter case.
pub struct Finder<'a> {
    names: Vec<&'a str>,
    places: FxHashMap<String, Vec<usize>>,
}

impl<'a> Finder<'a> {
    /// Prepares to search these names.
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names);
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for (index, name) in names.iter().enumerate() {
            places.entry(folded(name)).or_default().push(index);
        }
        Self { names, places }
    }

    /// The columns with exactly this name or, failing that, with it in another letter case.
    pub fn all(&self, name: &str) -> Result<Vec<usize>> {
        let Some(places) = self.places.get(&folded(name)) else {
            let names = self.names.iter().map(|&name| name.to_owned()).collect();
            return Err(Cause::NoSuchColumn { name: name.to_owned(), names }.into());
        };
        let exact = Vec::from_iter(places.iter().copied().filter(|&at| self.names[at] == name));
        Ok(if exact.is_empty() { places.clone() } else { exact })
    }

    /// The same, or if there are none, those of each name in a list like `a,b`.
    pub fn each_of(&self, names: &str) -> Result<Vec<usize>> {
        match self.all(names) {
            Err(_) if names.contains(',') => Ok(names
                .split(',')
                .map(|name| self.all(name))
                .collect::<Result<Vec<_>>>()?
                .concat()),
            found => found,
        }
    }

    /// The one column with this name.
    pub fn one(&self, name: &str) -> Result<usize> {
        match self.all(name)?[..] {
            [first, second, ..] => {
                Err(Cause::NamedTwice { name: name.to_owned(), first, second }.into())
            }
            ref only => Ok(only[0]),
        }
    }
}
