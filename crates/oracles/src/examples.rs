//! The oracles POS and NEG (Sakai, Takimoto and Maruoka, section 2).

use boolcore::Point;

use crate::Result;

/// Draws labelled examples of one target, each independently of the others.
pub trait ExampleOracle {
    /// POS when `label` is true, and NEG when it is false. A constant target gives
    /// [`EmptyClass`](crate::Error::EmptyClass) for one of the two.
    fn example(&mut self, label: bool) -> Result<Point>;
}
