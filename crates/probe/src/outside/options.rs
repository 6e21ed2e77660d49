//! The file that lists the options.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use boolcore::{Names, Point};
use encoding_rs::UTF_8;
use oracles::{Error, Result};
use rustc_hash::FxHashMap;

use crate::MAX_OPTIONS;

/// The largest options file, in bytes.
const MAX_FILE_SIZE: u64 = 4 << 20;

/// Options to choose from. Each has a name and stands for one or more arguments.
#[derive(Clone, Debug)]
pub struct OptionList {
    names: Names,
    words: Vec<Vec<String>>,
}

impl OptionList {
    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark, as [`parse`](Self::parse) does.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes));
        let options = match read {
            Ok(size) if size as u64 > MAX_FILE_SIZE => {
                Err(format!("it is over {} MiB", MAX_FILE_SIZE >> 20))
            }
            Ok(_) => Self::parse(&UTF_8.decode(&bytes).0).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        options.map_err(|cause| Error::Invalid(format!("{}: {cause}", path.display())))
    }

    /// Takes one option from each line. A line is split into arguments at spaces, with quotes,
    /// backslashes and `#` comments as in `sh`, but nothing is expanded. It is also the name.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut names, mut all_words) = (Vec::new(), Vec::new());
        let mut line_of = FxHashMap::default();
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines.map(str::trim)) {
            let refuse = |cause: &str| Error::Invalid(format!("line {number} {cause}"));
            if line.contains('\0') {
                return Err(refuse("has a NUL character; save the file as UTF-8"));
            }
            let (name, words) = split(line).ok_or_else(|| {
                refuse("has an unclosed quote or ends in a backslash; write \\', \\\" or \\\\ for the character itself")
            })?;
            if words.is_empty() {
                continue;
            }
            if name.contains(char::REPLACEMENT_CHARACTER) {
                return Err(refuse("is not valid UTF-8; save the file as UTF-8"));
            }
            if let Some(first) = line_of.insert(words.clone(), number) {
                return Err(refuse(&format!("repeats the option of line {first}, {name}")));
            }
            if names.len() == MAX_OPTIONS {
                return Err(refuse(&format!("is past the limit of {MAX_OPTIONS} options")));
            }
            names.push(name);
            all_words.push(words);
        }
        if names.is_empty() {
            return Err(Error::Invalid("it lists no option".into()));
        }
        let names = Names::new(names).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Self { names, words: all_words })
    }

    /// The number of options.
    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// Their names, for printing a formula.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The names of the options that are on in `point`.
    pub fn chosen(&self, point: &Point) -> Vec<String> {
        point.iter_ones().map(|option| self.names.name(option).into_owned()).collect()
    }

    /// The arguments that each option stands for.
    pub(crate) fn words(&self) -> &[Vec<String>] {
        &self.words
    }

    /// The configuration with just the options in `text` on. They are written as on a command
    /// line, or joined by commas, in any order.
    pub fn configuration(&self, text: &str) -> Result<Point> {
        let words = shlex::split(text).ok_or(Error::Invalid("it has an unclosed quote".into()))?;
        let mut point = Point::zeros(self.count());
        let mut rest = &words[..];
        while let Some(word) = rest.first() {
            let starting = (0..self.count()).filter(|&i| rest.starts_with(&self.words[i]));
            if let Some(option) = starting.max_by_key(|&i| self.words[i].len()) {
                point.set(option, true);
                rest = &rest[self.words[option].len()..];
                continue;
            }
            for name in word.split(',').filter(|name| !name.is_empty()) {
                let unknown = || Error::Invalid(format!("{name} is not in the options file"));
                point.set(self.names.var(name).ok_or_else(unknown)?, true);
            }
            rest = &rest[1..];
        }
        Ok(point)
    }
}

/// A line without its comment, and its words.
fn split(line: &str) -> Option<(&str, Vec<String>)> {
    let words = shlex::split(line)?;
    // Only a # outside quotes ends the words. Bounding the tries bounds the time for one line.
    let marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    let mut cuts = marks.filter(|cut| cut.ends_with([' ', '\t'])).map(str::trim_end).take(16);
    let name = cuts.find(|cut| shlex::split(cut).as_ref() == Some(&words)).unwrap_or(line);
    Some((name, words))
}
