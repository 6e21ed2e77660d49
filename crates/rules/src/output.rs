//! Writing a file without losing another.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

/// A kind of file that this crate writes. It replaces only a file of the same kind, or an empty one.
#[derive(Clone, Copy)]
pub struct Output {
    pub(crate) kind: &'static str,
    pub(crate) is_of_kind: fn(&mut dyn Read) -> bool,
}

impl Output {
    /// Refuses a path that [`write`](Self::write) would refuse, so that no work is done in vain.
    pub fn check(&self, path: &Path) -> Result<()> {
        let cannot_write = |cause| Error::CannotWrite { path: path.into(), cause };
        let Ok(metadata) = path.metadata() else {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            return folder
                .map_or(Ok(()), |folder| folder.read_dir().map(drop).map_err(cannot_write));
        };
        if metadata.is_dir() {
            return Err(cannot_write(io::ErrorKind::IsADirectory.into()));
        }
        if !metadata.is_file() || metadata.len() == 0 {
            return Ok(());
        }
        if !(self.is_of_kind)(&mut File::open(path).map_err(cannot_write)?) {
            return Err(Error::WouldReplace { path: path.into(), kind: self.kind });
        }
        match metadata.permissions().readonly() {
            true => Err(cannot_write(io::Error::other("the file is read-only"))),
            false => Ok(()),
        }
    }

    /// Writes `contents` to `path`, whole or not at all.
    pub fn write(&self, path: &Path, contents: &str) -> Result<()> {
        self.check(path)?;
        let written = if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            // A pipe or a device is written to, not replaced.
            fs::write(path, contents)
        } else {
            // A link keeps pointing to the file.
            AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path)).and_then(
                |mut file| file.write_all(contents.as_bytes()).and_then(|()| file.commit()),
            )
        };
        written.map_err(|cause| Error::CannotWrite { path: path.into(), cause })
    }
}
