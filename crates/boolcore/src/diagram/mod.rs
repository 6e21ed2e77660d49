//! Ordered decision diagrams, a layer for each variable.
//!
//! Each point is a path from the root, with one edge for each variable in a fixed order. A node
//! stands for all that the rest of the path depends on, so a sum over 2^n points becomes a sum
//! over nodes. A [`Builder`] makes the diagram of any machine that reads a point a variable at a
//! time, and [`TermReader`] is such a machine for functions of k terms.
//!
//! ```
//! use boolcore::diagram::Builder;
//!
//! // The state is the number of ones so far, up to three.
//! let mut builder = Builder::new(0);
//! for var in 0..100 {
//!     builder.branch(var, |&ones, value| (ones + u8::from(value)).min(3));
//! }
//! let diagram = builder.finish(|&ones| ones == 2);
//! assert!(*diagram.eval(&(0..100).map(|var| var % 50 == 7).collect()));
//! ```

mod layers;
mod terms;

pub use layers::{Builder, Diagram, Layer};
pub use terms::{TermReader, TermState};
