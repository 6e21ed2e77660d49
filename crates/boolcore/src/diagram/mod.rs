//! Reduced ordered decision diagrams.
//!
//! A node reads one variable, and leads to one function if it is 0 and to another if it is 1. Every
//! path reads the variables in one order, and no function is stored twice. So equal functions are
//! the same [`Node`], and a sum over 2^n points becomes a sum over nodes. The order decides how
//! many nodes a function takes, and [`Diagram::sift`] improves it.
//!
//! ```
//! use boolcore::diagram::Diagram;
//! use boolcore::{Circuit, Formula};
//!
//! let formula: Formula = "x1 & x4 | x2 & x5 | x3 & x6".parse()?;
//! let mut diagram = Diagram::new([0, 1, 2, 3, 4, 5]);
//! let mut roots = diagram.add_circuit(&Circuit::of_formulas([&formula]), 1000).unwrap();
//! diagram.sift(&mut roots, &[0, 1, 2, 3, 4, 5], [1], u64::MAX);
//! assert_eq!(diagram.size(), 6);
//! assert!(diagram.eval(roots[0], &"010010".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod building;
mod edit;
mod nodes;
mod operations;
mod sift;
mod writing;

pub use edit::Edge;
pub use nodes::{Diagram, Node};
