//! Many short strings in one allocation.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A list of strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One of them.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start..self.ends[index]]
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    pub(crate) fn append(&mut self, more: &Self) {
        let start = self.joined.len();
        self.joined.push_str(&more.joined);
        self.ends.extend(more.ends.iter().map(|end| start + end));
    }

    pub(crate) fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.joined.len() + 8 * self.len()
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut texts = Self::default();
        items.into_iter().for_each(|text| texts.push(text.as_ref()));
        texts
    }
}

/// Distinct strings, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextSet {
    texts: Texts,
    indices: HashTable<u32>,
}

impl TextSet {
    pub(crate) fn texts(&self) -> &Texts {
        &self.texts
    }

    #[inline]
    pub(crate) fn find(&self, text: &str) -> Option<usize> {
        let hash = FxBuildHasher.hash_one(text);
        let found = self.indices.find(hash, |&index| self.texts.get(index as usize) == text);
        found.map(|&index| index as usize)
    }

    /// The number of `text`, which is added if it is new.
    pub(crate) fn insert(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| {
            let index = self.texts.len();
            self.texts.push(text);
            let rehash = |&index: &u32| FxBuildHasher.hash_one(self.texts.get(index as usize));
            self.indices.insert_unique(FxBuildHasher.hash_one(text), index as u32, rehash);
            index
        })
    }

    pub(crate) fn clear(&mut self) {
        self.texts.clear();
        self.indices.clear();
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.texts.bytes() + 5 * self.indices.capacity()
    }
}
