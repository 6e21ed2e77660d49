//! Examples for PAC learning: smooth distributions, planted targets, and POS and NEG.
//!
//! ```
//! use oracles::sampling::{Counted, Examples, Family, OuterKind, Shape};
//! use oracles::{ExampleOracle, stream};
//!
//! // About one point in 2^40 is positive.
//! let target = Shape::new(100, [41, 41], OuterKind::Xor)?.plant(&mut stream(1, &["target"]));
//! let distribution = Family::Markov.build(100, 0.5, &mut stream(1, &["distribution"]))?;
//! let examples = Examples::new(&target, &*distribution, stream(1, &["examples"]))?;
//!
//! let mut oracle = Counted::new(examples, 1000);
//! assert!(target.eval(&oracle.example(true)?));
//! assert_eq!(oracle.count(), 1);
//! # Ok::<(), oracles::Error>(())
//! ```

mod counted;
mod distribution;
mod families;
mod oracle;
mod planted;
mod rejection;
mod sampler;
mod weighted;

pub use counted::Counted;
pub use distribution::{Distribution, Step};
pub use families::{Family, Markov, Product, Weighted};
pub use oracle::{ClassErrors, Examples};
pub use planted::{OuterKind, Shape};
