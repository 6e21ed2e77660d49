//! Membership and equivalence oracles (Angluin, section 2).

use std::fmt;

use boolcore::{Formula, Point};

use crate::Result;

/// What a membership oracle says about a point. It is written `0`, `1` or `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// The target is said to be false there.
    False,
    /// The target is said to be true there.
    True,
    /// The oracle does not say. This counts as one of its lies.
    DontKnow,
}

impl Answer {
    /// The value that was given, if one was.
    #[inline]
    pub fn value(self) -> Option<bool> {
        (self != Self::DontKnow).then_some(self == Self::True)
    }
}

impl From<bool> for Answer {
    #[inline]
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

impl From<Option<bool>> for Answer {
    fn from(value: Option<bool>) -> Self {
        value.map_or(Self::DontKnow, Self::from)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.value().map_or("?", |value| if value { "1" } else { "0" }))
    }
}

/// Tells the target's value at a point, and may be wrong on a few.
pub trait MembershipOracle {
    /// Asks one membership query.
    fn membership(&mut self, point: &Point) -> Result<Answer>;
}

/// Tells whether a formula is the target, and is never wrong.
pub trait EquivalenceOracle {
    /// Asks one equivalence query. `None` is "yes"; a point is one where `hypothesis` is wrong.
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>>;
}

/// Answers both kinds of query about one target.
pub trait Teacher: MembershipOracle + EquivalenceOracle {}

impl<T: MembershipOracle + EquivalenceOracle + ?Sized> Teacher for T {}

impl<T: MembershipOracle + ?Sized> MembershipOracle for &mut T {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        (**self).membership(point)
    }
}

impl<T: EquivalenceOracle + ?Sized> EquivalenceOracle for &mut T {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        (**self).equivalence(hypothesis)
    }
}
