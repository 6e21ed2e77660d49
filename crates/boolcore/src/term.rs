//! Literals and their conjunctions.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{Bits, Columns, MAX_VARS, Point};

/// A variable or its negation. It is stored as in DIMACS: `x3` is 3 and `!x3` is -3.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "i32", try_from = "i32")]
pub struct Literal(u32);

impl Literal {
    /// The literal that holds when variable `var`, below [`MAX_VARS`], has `value`.
    #[inline]
    pub fn new(var: usize, value: bool) -> Self {
        Self::from_index(2 * var + usize::from(!value))
    }

    /// The literal on `var` that holds at `point`.
    #[inline]
    pub fn at(point: &Point, var: usize) -> Self {
        Self::new(var, point.get(var))
    }

    /// The inverse of [`index`](Self::index).
    #[inline]
    pub fn from_index(index: usize) -> Self {
        // The numbers past the last variable stand for definitions.
        debug_assert!(u32::try_from(index).is_ok());
        Self(index as u32)
    }

    /// Its place in the order `x1`, `!x1`, `x2`, `!x2`, ...
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its variable.
    #[inline]
    pub fn var(self) -> usize {
        self.index() / 2
    }

    /// The value of the variable that makes it hold.
    #[inline]
    pub fn value(self) -> bool {
        self.0 & 1 == 0
    }

    /// Whether it holds at `point`.
    #[inline]
    pub fn eval(self, point: &Point) -> bool {
        point.get(self.var()) == self.value()
    }

    /// Changes `point` so that the literal holds.
    #[inline]
    pub fn satisfy(self, point: &mut Point) {
        point.set(self.var(), self.value());
    }

    /// What to XOR a word of its variable's column with to get the rows where it holds.
    #[inline]
    pub fn word_mask(self) -> u64 {
        u64::from(self.0 & 1).wrapping_neg()
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<Literal> for i32 {
    fn from(literal: Literal) -> Self {
        let number = literal.var() as i32 + 1;
        if literal.value() { number } else { -number }
    }
}

impl TryFrom<i32> for Literal {
    type Error = String;

    fn try_from(number: i32) -> Result<Self, String> {
        match number.unsigned_abs() as usize {
            var @ 1..=MAX_VARS => Ok(Self::new(var - 1, number > 0)),
            _ => Err(format!("{number} is not a literal: variables run from 1 to {MAX_VARS}")),
        }
    }
}

/// A conjunction of literals, kept sorted and without repeats.
///
/// The empty term is true. A term with a literal and its negation is false.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<Literal>", from = "Vec<Literal>")]
pub struct Term(Vec<Literal>);

impl Term {
    /// The term that holds at `point` alone.
    pub fn of_point(point: &Point) -> Self {
        Self((0..point.len()).map(|var| Literal::at(point, var)).collect())
    }

    /// Its literals, in order.
    #[inline]
    pub fn literals(&self) -> &[Literal] {
        &self.0
    }

    /// Its literals, in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Literal> + ExactSizeIterator + Clone {
        self.0.iter().copied()
    }

    /// The number of literals.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no literal, and so is always true.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it holds nowhere.
    pub fn is_contradictory(&self) -> bool {
        self.0.windows(2).any(|pair| pair[0].var() == pair[1].var())
    }

    /// Whether `literal` is one of its literals.
    #[inline]
    pub fn contains(&self, literal: Literal) -> bool {
        self.0.binary_search(&literal).is_ok()
    }

    /// Whether it has every literal of `other`.
    pub fn contains_all(&self, other: &Term) -> bool {
        other.iter().all(|literal| self.contains(literal))
    }

    /// This term and `literal`.
    pub fn with(&self, literal: Literal) -> Self {
        match self.0.binary_search(&literal) {
            Ok(_) => self.clone(),
            Err(at) => Self([&self.0[..at], &[literal], &self.0[at..]].concat()),
        }
    }

    /// This term less `literal`.
    pub fn without(&self, literal: Literal) -> Self {
        Self(self.iter().filter(|&kept| kept != literal).collect())
    }

    /// Whether it holds at `point`.
    #[inline]
    pub fn eval(&self, point: &Point) -> bool {
        self.iter().all(|literal| literal.eval(point))
    }

    /// Changes `point` so that every literal holds.
    pub fn satisfy(&self, point: &mut Point) {
        self.iter().for_each(|literal| literal.satisfy(point));
    }

    /// The rows in which it holds.
    pub fn eval_columns(&self, columns: &Columns) -> Bits {
        let mut rows = vec![!0; columns.rows().div_ceil(64)];
        for literal in self.iter() {
            let (column, mask) = (columns.column(literal.var()).words(), literal.word_mask());
            rows.iter_mut().zip(column).for_each(|(rows, word)| *rows &= word ^ mask);
        }
        Bits::from_words(rows, columns.rows())
    }
}

impl From<Vec<Literal>> for Term {
    fn from(mut literals: Vec<Literal>) -> Self {
        literals.sort_unstable();
        literals.dedup();
        Self(literals)
    }
}

impl From<Term> for Vec<Literal> {
    fn from(term: Term) -> Self {
        term.0
    }
}

impl FromIterator<Literal> for Term {
    fn from_iter<I: IntoIterator<Item = Literal>>(literals: I) -> Self {
        Vec::from_iter(literals).into()
    }
}
