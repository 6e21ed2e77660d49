//! Writing a file without losing another. This needs the feature `files`.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Why a file was not written. Whatever stood at its path is still there.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// A file of another kind is in the way.
    #[error("{} is not {kind}, so it is not replaced", path.display())]
    WouldReplace {
        /// The file.
        path: PathBuf,
        /// The [name](FileKind::name) of the kind that it is not.
        kind: &'static str,
    },
    /// The file cannot be made.
    #[error("cannot write {}: {cause}", path.display())]
    CannotWrite {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
}

/// A kind of file that replaces only a file of the same kind, or an empty one.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// Its name in a sentence, with an article.
    pub name: &'static str,
    /// Whether these are the contents of such a file.
    pub is_of_kind: fn(&mut dyn Read) -> bool,
}

impl FileKind {
    /// Refuses a path that [`write`](Self::write) would refuse, so that no work is done in vain.
    pub fn check(&self, path: &Path) -> Result<(), WriteError> {
        let cannot_write = |cause| WriteError::CannotWrite { path: path.into(), cause };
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
            return Err(WriteError::WouldReplace { path: path.into(), kind: self.name });
        }
        match metadata.permissions().readonly() {
            true => Err(cannot_write(io::Error::other("the file is read-only"))),
            false => Ok(()),
        }
    }

    /// Writes `contents` to `path`, whole or not at all.
    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<(), WriteError> {
        self.check(path)?;
        let written = if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            // A pipe or a device is written to, not replaced.
            fs::write(path, contents)
        } else {
            // A link keeps pointing to the file.
            AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))
                .and_then(|mut file| file.write_all(contents).and_then(|()| file.commit()))
        };
        written.map_err(|cause| WriteError::CannotWrite { path: path.into(), cause })
    }
}
