//! The file to which one run appends its trials.
//!
//! A journal is [`MAGIC`], the format's version in four bytes, a frame with the [`Header`], and a
//! frame for each [`Record`]. A frame is the length of its bincode body and the low half of the
//! body's XXH3 hash, four bytes each, then the body. Numbers are little-endian.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bincode::config::{Config, standard};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::cannot;
use crate::plan::{Plan, Shard};
use crate::record::Record;
use crate::{Error, Result};

const MAGIC: &[u8] = b"boollearn journal\n";
const FORMAT: u32 = 1;
const FRAME_PREFIX: usize = 8;
/// Room for the header of the largest plan.
const MAX_BODY: usize = 1 << 27;

fn encoding() -> impl Config {
    standard().with_limit::<MAX_BODY>()
}

/// Who wrote a journal, and for which experiment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    /// The product's version.
    pub(crate) version: String,
    /// A hash of the program's file, which changes when a learner is edited.
    pub(crate) build: u64,
    pub(crate) shard: Shard,
    pub(crate) spec: String,
    pub(crate) plan: Plan,
}

impl Header {
    /// Refuses to mix this header's trials, which are at `path`, with those of `other`.
    pub(crate) fn agrees_with(&self, other: &Self, path: &Path) -> Result<()> {
        let holds = if !self.plan.has_trials_of(&other.plan) {
            "the trials of another spec".into()
        } else if self.version != other.version {
            format!("trials run by version {}, not {}", self.version, other.version)
        } else {
            return Ok(());
        };
        Err(Error::Refused(format!("{} holds {holds}; use another directory", path.display())))
    }
}

/// Appends a frame with `value` to `bytes`.
fn push_frame(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let start = bytes.len();
    bytes.extend([0; FRAME_PREFIX]);
    bincode::serde::encode_into_std_write(value, bytes, encoding())
        .expect("memory takes any value");
    let (prefix, body) = bytes[start..].split_at_mut(FRAME_PREFIX);
    prefix[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
    prefix[4..].copy_from_slice(&checksum(body));
}

fn checksum(body: &[u8]) -> [u8; 4] {
    (xxh3_64(body) as u32).to_le_bytes()
}

/// A new journal, which threads share.
pub(crate) struct Writer {
    path: PathBuf,
    /// The file, and the error that ended it: a frame after a torn one could not be found.
    state: Mutex<(File, Option<io::Error>)>,
}

impl Writer {
    pub(crate) fn create(path: &Path, header: &Header) -> Result<Self> {
        let mut bytes = [MAGIC, &FORMAT.to_le_bytes()].concat();
        push_frame(&mut bytes, header);
        if bytes.len() > MAX_BODY {
            return Err(Error::Refused(
                "the grid is too large for a journal; split the spec".into(),
            ));
        }
        let mut file = File::create_new(path).map_err(cannot("create", path))?;
        file.write_all(&bytes).map_err(cannot("write", path))?;
        Ok(Self { path: path.into(), state: Mutex::new((file, None)) })
    }

    /// Hands a record to the system at once, so that it outlives a killed process. Returns false
    /// if the journal takes no more; [`close`](Self::close) says why.
    pub(crate) fn append(&self, record: &Record, scratch: &mut Vec<u8>) -> bool {
        scratch.clear();
        push_frame(scratch, record);
        let (file, error) = &mut *self.state.lock().expect("writing does not panic");
        if error.is_none() {
            *error = file.write_all(scratch).err();
        }
        error.is_none()
    }

    pub(crate) fn close(self) -> Result<()> {
        let (file, error) = self.state.into_inner().expect("writing does not panic");
        error.map_or(file.sync_data(), Err).map_err(cannot("write", &self.path))
    }
}

enum Frame {
    Whole,
    Damaged,
    /// The input ends here, or inside the frame.
    End,
}

/// Reads a journal from its start.
pub(crate) struct Reader<'a, R> {
    input: R,
    path: &'a Path,
    body: Vec<u8>,
}

impl<'a, R: Read> Reader<'a, R> {
    /// `path` is for messages.
    pub(crate) fn new(input: R, path: &'a Path) -> Self {
        Self { input, path, body: Vec::new() }
    }

    /// The header, or `None` if its run ended before it was written whole.
    pub(crate) fn header(&mut self) -> Result<Option<Header>> {
        let path = self.path;
        let refuse = |fault: &str| Error::Refused(format!("{} {fault}", path.display()));
        let complete = self.fill(MAGIC.len() + 4)?;
        let (magic, format) = self.body.split_at(self.body.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(refuse("is not a journal of boollearn"));
        } else if complete && format != FORMAT.to_le_bytes() {
            return Err(refuse("has a format that only another version of boollearn reads"));
        }
        let header = match self.frame()? {
            Frame::End => return Ok(None),
            Frame::Damaged => None,
            Frame::Whole => self.decode::<Header>().filter(|header| header.plan.is_sound()),
        };
        header.map(Some).ok_or_else(|| refuse("has a damaged header; move the file away"))
    }

    /// Offers each whole record to `accept`, and returns how many were damaged or not accepted.
    /// A torn last record is not among them: a killed run leaves one.
    pub(crate) fn records(&mut self, mut accept: impl FnMut(Record) -> bool) -> Result<u64> {
        let mut damaged = 0;
        loop {
            match self.frame()? {
                Frame::End => return Ok(damaged),
                Frame::Whole if self.decode().is_some_and(&mut accept) => {}
                _ => damaged += 1,
            }
        }
    }

    fn decode<'b, T: Deserialize<'b>>(&'b self) -> Option<T> {
        Some(bincode::serde::borrow_decode_from_slice(&self.body, encoding()).ok()?.0)
    }

    fn frame(&mut self) -> Result<Frame> {
        if !self.fill(FRAME_PREFIX)? {
            return Ok(Frame::End);
        }
        let word = |at: usize| <[u8; 4]>::try_from(&self.body[at..at + 4]).expect("four bytes");
        let (length, expected) = (u32::from_le_bytes(word(0)) as usize, word(4));
        Ok(if length > MAX_BODY {
            Frame::Damaged
        } else if !self.fill(length)? {
            Frame::End
        } else if checksum(&self.body) == expected {
            Frame::Whole
        } else {
            Frame::Damaged
        })
    }

    /// Reads up to `length` bytes into `body`, and says whether there were so many.
    fn fill(&mut self, length: usize) -> Result<bool> {
        self.body.clear();
        let read = self.input.by_ref().take(length as u64).read_to_end(&mut self.body);
        Ok(read.map_err(cannot("read", self.path))? == length)
    }
}
