//! Assignments of values to variables.

use std::fmt;
use std::ops::{BitXorAssign, Not};
use std::str::FromStr;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::{Bits, ParseBitsError, kernels};

/// A point of B_n: a value for each of n variables. Sets of variables, masks of rows and truth
/// tables are [`Bits`], so that none is taken for a point by mistake.
///
/// It is written as one `0` or `1` for each variable, the first on the left. Methods that take two
/// points expect equal lengths, and a variable must be below the length.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Point(Bits);

impl Point {
    /// The point at which all `vars` variables are 0.
    pub fn zeros(vars: usize) -> Self {
        Self(Bits::zeros(vars))
    }

    /// The point at which all `vars` variables are 1.
    pub fn ones(vars: usize) -> Self {
        Self(Bits::ones(vars))
    }

    /// A uniformly random point.
    pub fn random(vars: usize, rng: &mut (impl Rng + ?Sized)) -> Self {
        Self(Bits::random(vars, rng))
    }

    /// All 2^`vars` points in counting order, for `vars` below 64.
    pub fn all(vars: usize) -> impl Iterator<Item = Self> + Clone {
        assert!(vars < 64, "2^{vars} points cannot be listed");
        (0..1u64 << vars).map(move |word| Self(Bits::from_words(vec![word], vars)))
    }

    /// The set of the variables that are 1.
    #[inline]
    pub fn as_bits(&self) -> &Bits {
        &self.0
    }

    /// The number of variables.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no variables.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of variable `var`.
    #[inline]
    pub fn get(&self, var: usize) -> bool {
        self.0.get(var)
    }

    /// Sets variable `var`.
    #[inline]
    pub fn set(&mut self, var: usize, value: bool) {
        self.0.set(var, value);
    }

    /// Inverts variable `var`.
    #[inline]
    pub fn flip(&mut self, var: usize) {
        self.0.flip(var);
    }

    /// A copy with the given variables inverted.
    pub fn flipped(&self, vars: impl IntoIterator<Item = usize>) -> Self {
        let mut copy = self.clone();
        vars.into_iter().for_each(|var| copy.flip(var));
        copy
    }

    /// The number of variables that are 1.
    pub fn count_ones(&self) -> usize {
        self.0.count_ones()
    }

    /// The Hamming distance.
    pub fn distance(&self, other: &Self) -> usize {
        self.0.distance(&other.0)
    }

    /// Every value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        self.0.iter()
    }

    /// The variables that are 1, in order.
    pub fn iter_ones(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter_ones()
    }

    /// The variables at which the two differ, in order.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        kernels::ones_of(self.0.words().iter().zip(other.0.words()).map(|(a, b)| a ^ b))
    }

    /// The same variables, as a set.
    pub fn difference_set(&self, other: &Self) -> Bits {
        let mut differing = self.0.clone();
        differing ^= &other.0;
        differing
    }

    /// A 128-bit hash, to remember long points by. Its value may differ between releases.
    pub fn fingerprint(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(self.0.words()))
    }
}

/// The point at which the variables of a set are 1.
impl From<Bits> for Point {
    fn from(ones: Bits) -> Self {
        Self(ones)
    }
}

/// The set of the variables that are 1.
impl From<Point> for Bits {
    fn from(point: Point) -> Self {
        point.0
    }
}

/// Inverts the variables of a set.
impl BitXorAssign<&Bits> for Point {
    #[inline]
    fn bitxor_assign(&mut self, vars: &Bits) {
        self.0 ^= vars;
    }
}

impl Not for Point {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<bool> for Point {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = ParseBitsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}
