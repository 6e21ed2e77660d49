//! A journal of costly answers: one JSON object a line, after a header.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[cfg(unix)]
const OWNER_READ_WRITE: u32 = 0o600;

/// The first line of a journal. A journal opens only under the header that it was made with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogHeader {
    /// What kind of journal it is.
    pub format: String,
    /// The version of that format.
    pub version: u32,
    /// An object that says what the records are about, such as the command that gave them.
    pub subject: serde_json::Value,
}

/// An open journal. It may hold what a program printed, so only its owner can read it. It is
/// locked against other processes, where the file system has locks.
pub struct Log {
    path: PathBuf,
    header: LogHeader,
    file: File,
}

impl Log {
    /// Opens or creates a journal, and hands each record in it to `accept`, which may refuse one
    /// with a reason. A last line that a crash cut short is removed. A file that is refused is
    /// left as it was.
    pub fn open<R: DeserializeOwned>(
        path: &Path,
        header: &LogHeader,
        accept: impl FnMut(R) -> Result<(), String>,
    ) -> Result<Self> {
        let open = || {
            let mut options = File::options();
            // Where there are no locks, two runs that append still overwrite nothing.
            #[cfg(unix)]
            options.append(true).mode(OWNER_READ_WRITE);
            let mut file =
                options.read(true).write(true).create(true).truncate(false).open(path)?;
            if !file.metadata()?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another run is using it"));
            }
            let sound = Self::read(BufReader::new(&file), header, accept)?;
            // This fails only where files have no modes, or the owner has chosen to share it.
            #[cfg(unix)]
            file.set_permissions(PermissionsExt::from_mode(OWNER_READ_WRITE)).ok();
            file.set_len(sound)?;
            file.seek(SeekFrom::End(0))?;
            match sound {
                0 => write_line(&mut file, header)?,
                _ => file.write_all(b"\n")?,
            }
            Ok(file)
        };
        let file = open().map_err(|cause| Error::Invalid(complaint(path, &cause)))?;
        Ok(Self { path: path.into(), header: header.clone(), file })
    }

    /// Reads a journal as [`open`](Self::open) does, and returns the number of bytes up to the
    /// end of its last whole object.
    pub fn read<R: DeserializeOwned>(
        mut input: impl BufRead,
        header: &LogHeader,
        mut accept: impl FnMut(R) -> Result<(), String>,
    ) -> io::Result<u64> {
        let (mut line, mut offset, mut sound) = (Vec::new(), 0, 0);
        for number in 1.. {
            line.clear();
            if input.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let (start, unfinished) = (offset, !line.ends_with(b"\n"));
            offset += line.len() as u64;
            if number == 1 {
                let expected = serde_json::to_vec(header)?;
                if unfinished && line.len() < expected.len() && expected.starts_with(&line) {
                    break;
                }
                header.require(&line).map_err(io::Error::other)?;
            } else if line.trim_ascii().is_empty() {
                continue;
            } else {
                let at_line =
                    |cause| io::Error::other(format!("line {number} is damaged: {cause}"));
                match serde_json::from_slice(&line) {
                    Ok(record) => accept(record).map_err(at_line)?,
                    Err(_) if unfinished => break,
                    Err(error) => return Err(at_line(error.to_string())),
                }
            }
            sound = start + line.trim_ascii_end().len() as u64;
        }
        Ok(sound)
    }

    /// Adds a record, which must serialize as an object. It survives this process's death as soon
    /// as the call returns.
    pub fn append(&mut self, record: &impl Serialize) -> Result<()> {
        write_line(&mut self.file, record)
            .map_err(|cause| Error::Oracle(complaint(&self.path, &cause)))
    }

    /// Renames a journal of another target, begins an empty one in its place, and returns the old
    /// one's new name.
    pub(super) fn set_aside(&mut self) -> Result<PathBuf> {
        let mut names =
            (1u64..).map(|number| self.path.with_added_extension(format!("old-{number}")));
        let aside =
            names.find(|name| name.symlink_metadata().is_err()).expect("names do not run out");
        fs::rename(&self.path, &aside).map_err(|error| {
            let path = self.path.display();
            Error::Invalid(format!(
                "journal {path} is of another target, and cannot be moved: {error}"
            ))
        })?;
        *self = Self::open(&self.path, &self.header, |_: IgnoredAny| Ok(()))?;
        Ok(aside)
    }
}

fn complaint(path: &Path, cause: &io::Error) -> String {
    format!("journal {}: {cause}", path.display())
}

impl Drop for Log {
    /// Closing is not enough: a child that another thread is starting shares the lock for a moment.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

fn write_line(file: &mut File, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    file.write_all(&line)
}

impl LogHeader {
    fn require(&self, line: &[u8]) -> Result<(), String> {
        let found = serde_json::from_slice::<Self>(line).ok().filter(|h| h.format == self.format);
        let found = found.ok_or_else(|| format!("it is not a {} journal", self.format))?;
        if found.version != self.version {
            let (found, known) = (found.version, self.version);
            return Err(format!("it has format version {found}, and this release reads {known}"));
        }
        if found.subject == self.subject {
            return Ok(());
        }
        let mut fields = self.subject.as_object().into_iter().flatten();
        let changed = fields.find(|(key, value)| found.subject[key] != **value);
        let what = changed.map_or("subject", |(key, _)| key);
        Err(format!("it belongs to another run, which differs in its {what}; name another file"))
    }
}
