//! A model as a program for other tools. Names and values from a table stay text in each.

mod pla;
mod python;
mod sql;

use boolcore::{Outer, Term};

use crate::Model;
use crate::read::GAP_WORDS;

impl Model {
    /// Each term with what it adds to a total where it holds. The total decides the class.
    fn weighted_terms(&self) -> impl Iterator<Item = (&Term, i64)> {
        let weight = |index: usize| match self.rule().outer() {
            Outer::Scorecard { points, .. } => i64::from(points[index]),
            Outer::Table(_) => 1 << index,
            _ => 1,
        };
        self.rule().terms().iter().enumerate().map(move |(index, term)| (term, weight(index)))
    }

    /// For each condition, the place of its column among the inputs.
    fn input_places(&self) -> Vec<usize> {
        let names = self.inputs.iter().map(|input| &input.name);
        let places = rustc_hash::FxHashMap::from_iter(names.zip(0..));
        self.conditions().iter().map(|condition| places[&condition.column]).collect()
    }

    fn all_gap_words(&self) -> impl Iterator<Item = &str> {
        GAP_WORDS.into_iter().chain(self.gap_words.iter().map(String::as_str))
    }

    /// The user's words for a gap that are numbers, such as -999.
    fn gap_numbers(&self) -> impl Iterator<Item = f64> {
        self.gap_words.iter().filter_map(|word| crate::read::plain_number(word))
    }
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}
