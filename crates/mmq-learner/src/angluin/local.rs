//! Sections 4.1 and 4.2: what membership queries tell by themselves.

use boolcore::Point;
use oracles::{Answer, MembershipOracle, Result, Rng};

use super::R;

/// Section 4.1: the point `y` and its n neighbours.
pub fn support(y: &Point) -> impl Iterator<Item = Point> + '_ {
    std::iter::once(y.clone()).chain((0..y.len()).map(|j| y.flipped([j])))
}

/// Section 4.2: b, the majority answer on [`R`] uniform points of B_n.
///
/// "Don't know" votes for false, which is at worst one of the ℓ lies that R allows for.
pub fn popular_value(
    oracle: &mut dyn MembershipOracle,
    n: usize,
    l: usize,
    rng: &mut Rng,
) -> Result<bool> {
    let mut ones = 0;
    for _ in 0..R(l) {
        ones += usize::from(oracle.membership(&Point::random(n, rng))? == Answer::True);
    }
    Ok(ones > R(l) / 2)
}
