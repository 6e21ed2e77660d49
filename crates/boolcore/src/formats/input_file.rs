//! A circuit from a path.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::kinds::{InputFormat, listed};
use super::reading::{Lines, Netlist, ReadError};

const MAX_MEBIBYTES: u64 = 256;

/// Why a file gave no circuit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    CannotRead { path: PathBuf, cause: io::Error },
    #[error("{} is too large for a circuit: over {MAX_MEBIBYTES} MiB", path.display())]
    TooLarge { path: PathBuf },
    #[error(
        "{} is neither AIGER nor DIMACS ({})",
        path.display(),
        listed(&InputFormat::EXTENSIONS)
    )]
    UnknownFormat { path: PathBuf },
    #[error("{}, {cause}", path.display())]
    Damaged { path: PathBuf, cause: ReadError },
}

/// Reads the circuit at `path`. Its extension names the format, or else its first word does.
pub fn read_file(path: &Path) -> Result<Netlist, FileError> {
    let (mut bytes, most) = (Vec::new(), MAX_MEBIBYTES << 20);
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|cause| FileError::CannotRead { path: path.into(), cause })?;
    if bytes.len() as u64 > most {
        return Err(FileError::TooLarge { path: path.into() });
    }
    let format = InputFormat::of_path(path).or_else(|| format_of_contents(&bytes));
    let format = format.ok_or_else(|| FileError::UnknownFormat { path: path.into() })?;
    format.read(&bytes).map_err(|cause| FileError::Damaged { path: path.into(), cause })
}

fn format_of_contents(bytes: &[u8]) -> Option<InputFormat> {
    const LOOKED_AT: usize = 1024;
    match Lines::new(&bytes[..bytes.len().min(LOOKED_AT)]).next_words()?[0] {
        b"aag" | b"aig" => Some(InputFormat::Aiger),
        b"c" | b"p" => Some(InputFormat::Dimacs),
        _ => None,
    }
}
