//! An experiment's directory: its journals, its locks and its outputs.
//!
//! Each run starts a new journal and no run changes an old one, so nothing can undo a finished
//! trial. Locks only save work and keep outputs in order.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::cannot;
use crate::journal::{Header, Reader, Writer};
use crate::plan::Shard;
use crate::results::Results;
use crate::{Error, Result};

pub(crate) const ROWS: &str = "trials.csv";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const MARKDOWN: &str = "report.md";
pub(crate) const PLOTS: &str = "plots";
const JOURNAL_EXTENSION: &str = "journal";
const BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct Directory<'a>(pub(crate) &'a Path);

impl Directory<'_> {
    /// The journals, the latest first. A directory that does not exist has none.
    fn journals(&self) -> Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(Error::Refused(format!("{} is not a directory", self.0.display())));
            }
            entries => entries.map_err(cannot("list", self.0))?,
        };
        let paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
        let mut paths = paths.map_err(cannot("list", self.0))?;
        paths.retain(|path| path.extension().is_some_and(|found| found == JOURNAL_EXTENSION));
        paths.sort_by_cached_key(|path| (Reverse(run_number(path)), path.clone()));
        Ok(paths)
    }

    /// Merges the journals, if there are any.
    pub(crate) fn read(&self) -> Result<Option<Results>> {
        let mut results = None;
        for path in self.journals()? {
            Results::merge(&mut results, open(&path)?, &path)?;
        }
        Ok(results)
    }

    /// Refuses a directory in which a run of `header` would mix or overwrite someone's results.
    pub(crate) fn admit(&self, header: &Header) -> Result<()> {
        let journals = self.journals()?;
        for path in &journals {
            if let Some(theirs) = Reader::new(open(path)?, path).header()? {
                return theirs.agrees_with(header, self.0);
            }
        }
        let mut outputs = [ROWS, PAGE, MARKDOWN, PLOTS].into_iter().map(|name| self.0.join(name));
        match outputs.find(|path| journals.is_empty() && path.exists()) {
            None => Ok(()),
            Some(path) => Err(Error::Refused(format!(
                "{} exists with no journal, and would be overwritten; use another directory",
                path.display()
            ))),
        }
    }

    /// Keeps other runs of this shard out until the file is dropped.
    pub(crate) fn claim(&self, shard: Shard) -> Result<File> {
        fs::create_dir_all(self.0).map_err(cannot("create", self.0))?;
        let file = self.lock_file(&format!(".{}.lock", stem(shard)))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Refused(format!(
                "another run of the same trials is writing to {}",
                self.0.display()
            ))),
            // Some cluster file systems have no locks. There a second run only repeats work.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
        }
    }

    /// Waits until no other process is adding a journal or writing the outputs.
    pub(crate) fn take_turn(&self) -> Result<File> {
        let file = self.lock_file(".lock")?;
        file.lock().ok();
        Ok(file)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.0.join(name);
        // Windows cannot lock a file that is open for appending alone.
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .map_err(cannot("create", &path))
    }

    pub(crate) fn start_journal(&self, header: &Header) -> Result<Writer> {
        let _turn = self.take_turn()?;
        // A run of another spec may have begun since the first look.
        self.admit(header)?;
        let latest = self.journals()?.first().and_then(|path| run_number(path));
        let run = latest.map_or(1, |run| u64::from(run) + 1);
        let name = format!("{}.run-{run}.{JOURNAL_EXTENSION}", stem(header.shard));
        Writer::create(&self.0.join(name), header)
    }

    /// Refuses a directory with no journal, before anything is created in it.
    pub(crate) fn require_journal(&self) -> Result<()> {
        if self.journals()?.is_empty() { Err(self.no_trials()) } else { Ok(()) }
    }

    pub(crate) fn no_trials(&self) -> Error {
        Error::Refused(format!("there is no journal of an experiment in {}", self.0.display()))
    }

    /// Replaces a file all at once.
    pub(crate) fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.0.join(name);
        let attempt = || {
            fs::create_dir_all(path.parent().expect("the file is in a directory"))?;
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, AtomicWriteFile::open(&path)?);
            fill(&mut out)?;
            out.into_inner()?.commit()
        };
        attempt().map_err(cannot("write", &path))
    }
}

fn stem(shard: Shard) -> String {
    format!("shard-{}-of-{}", shard.index, shard.count)
}

/// The runs of a directory are numbered in order, whatever their shards.
fn run_number(journal: &Path) -> Option<u32> {
    journal.file_stem()?.to_str()?.rsplit_once(".run-")?.1.parse().ok()
}

fn open(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(cannot("read", path))?))
}
