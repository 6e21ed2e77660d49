//! The formats, and the extensions that stand for them.

use std::path::Path;

use super::reading::{Netlist, ReadError};
use super::{aiger, dimacs, graphviz, netlists};
use crate::{Circuit, Formula};

/// Stands in a comment of every file that is written, so that it can be told from a user's own.
pub const MARK: &str = "Written by boollearn";

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// An and-inverter graph without latches, in ASCII or in binary.
    Aiger,
    /// A CNF. Its one output holds where every clause does.
    Dimacs,
}

impl InputFormat {
    /// Each format, after an extension that stands for it.
    pub const EXTENSIONS: [(&str, Self); 4] = [
        ("aag", Self::Aiger),
        ("aig", Self::Aiger),
        ("cnf", Self::Dimacs),
        ("dimacs", Self::Dimacs),
    ];

    /// The format that the extension of `path` stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        by_extension(path, &Self::EXTENSIONS)
    }

    /// Reads a whole file. Time and memory grow with its length, whatever its header claims.
    pub fn read(self, bytes: &[u8]) -> Result<Netlist, ReadError> {
        match self {
            Self::Aiger => aiger::read(bytes),
            Self::Dimacs => dimacs::read(bytes),
        }
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// AIGER in ASCII.
    AsciiAiger,
    /// AIGER in binary.
    BinaryAiger,
    /// The Berkeley Logic Interchange Format.
    Blif,
    /// One module of continuous assignments.
    Verilog,
    /// Espresso's sum of products.
    Pla,
    /// The formulas' operators as a graph.
    Graphviz,
}

/// A function has too many terms for a PLA.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the function needs over {max_cubes} cubes, which is too many for a PLA")]
pub struct TooManyCubes {
    max_cubes: usize,
}

impl OutputFormat {
    /// Each format, after the extension that stands for it.
    pub const EXTENSIONS: [(&str, Self); 6] = [
        ("aag", Self::AsciiAiger),
        ("aig", Self::BinaryAiger),
        ("blif", Self::Blif),
        ("v", Self::Verilog),
        ("pla", Self::Pla),
        ("dot", Self::Graphviz),
    ];

    /// The format that the extension of `path` stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        by_extension(path, &Self::EXTENSIONS)
    }

    /// A file with the inputs `x1` to `xN`, for N = `vars`, and the outputs `y1`, `y2`, ...
    ///
    /// # Panics
    /// If a formula has more than `vars` variables.
    pub fn write(self, outputs: &[Formula], vars: usize) -> Result<Vec<u8>, TooManyCubes> {
        self.write_with_comments(outputs, vars, &[])
    }

    /// As [`write`](Self::write), with more lines of comment after the [`MARK`].
    pub(super) fn write_with_comments(
        self,
        outputs: &[Formula],
        vars: usize,
        more: &[&str],
    ) -> Result<Vec<u8>, TooManyCubes> {
        assert!(outputs.iter().all(|f| f.vars() <= vars), "a formula has over {vars} variables");
        let circuit = || Circuit::of_formulas(outputs);
        let comments = |sign: &str| {
            String::from_iter([MARK].iter().chain(more).map(|line| format!("{sign}{line}\n")))
        };
        Ok(match self {
            Self::AsciiAiger => aiger::write(&circuit(), vars, false, &comments("")),
            Self::BinaryAiger => aiger::write(&circuit(), vars, true, &comments("")),
            Self::Blif => (comments("# ") + &netlists::blif(&circuit(), vars)).into(),
            Self::Verilog => (comments("// ") + &netlists::verilog(&circuit(), vars)).into(),
            Self::Pla => {
                let pla = netlists::pla(outputs, vars);
                (comments("# ") + &pla.map_err(|max_cubes| TooManyCubes { max_cubes })?).into()
            }
            Self::Graphviz => (comments("// ") + &graphviz::graph(outputs, vars)).into(),
        })
    }
}

fn by_extension<T: Copy>(path: &Path, formats: &[(&str, T)]) -> Option<T> {
    let extension = path.extension()?;
    formats.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|entry| entry.1)
}

/// The extensions of `formats` as a list in a sentence.
pub(super) fn listed<T>(formats: &[(&str, T)]) -> String {
    let dotted = Vec::from_iter(formats.iter().map(|(extension, _)| format!(".{extension}")));
    let (last, others) = dotted.split_last().expect("there are formats");
    format!("{} or {last}", others.join(", "))
}
