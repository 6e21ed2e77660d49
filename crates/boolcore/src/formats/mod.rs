//! Functions in the file formats of other tools. Input i of a file is variable i.
//!
//! ```
//! use boolcore::formats::{InputFormat, OutputFormat};
//!
//! let read = InputFormat::Dimacs.read(b"p cnf 3 2\n1 -2 0\n2 3 0\n")?;
//! let formula = read.circuit.to_formula(read.circuit.outputs[0]);
//! let aiger = OutputFormat::AsciiAiger.write(&[formula], read.vars)?;
//! assert!(aiger.starts_with(b"aag 6 3 0 1 3\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aiger;
mod dimacs;
mod graphviz;
mod input_file;
mod kinds;
mod netlists;
#[cfg(feature = "files")]
mod output_file;
mod reading;

pub use input_file::{FileError, read_file};
pub use kinds::{InputFormat, MARK, OutputFormat, TooManyCubes};
#[cfg(feature = "files")]
pub use output_file::OutputFile;
pub use reading::{Netlist, ReadError};
