//! Points, terms and Boolean formulas: parsing, printing, evaluation, simplification and
//! equivalence.
//!
//! Variables are numbered from 0 in code and are called `x1`, `x2`, ... in text, unless
//! [`Names`] says otherwise.
//!
//! ```
//! use boolcore::{Formula, Point};
//!
//! let f: Formula = "x1 & !x2 | x3".parse()?;
//! let g: Formula = "(x1 | x3) & !x2".parse()?;
//! assert!(f.eval(&"100".parse::<Point>()?));
//!
//! let witness = f.difference(&g, 3).expect("they differ where x2 and x3 hold");
//! assert_ne!(f.eval(&witness), g.eval(&witness));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod circuit;
mod columns;
mod definitions;
pub mod diagram;
mod dnf;
mod equivalence;
#[cfg(feature = "files")]
pub mod files;
pub mod formats;
mod formula;
pub mod kernels;
mod kterm;
mod point;
mod select;
pub mod simplify;
mod syntax;
mod term;

pub use bits::{Bits, ParseBitsError};
pub use circuit::{Circuit, Gate, Wire};
pub use columns::Columns;
pub use definitions::Definitions;
pub use dnf::{Dnf, DnfWithExceptions, NotReadOnce, ReadOnceDnf};
pub use equivalence::Disagreements;
pub use formula::{Defined, Formula};
pub use kterm::{KTerm, Outer, OuterMismatch};
pub use point::Point;
pub use syntax::{DuplicateName, MAX_NESTING, Names, ParseError};
pub use term::{Literal, Term};

/// The most variables that a formula may have.
pub const MAX_VARS: usize = 1 << 24;
