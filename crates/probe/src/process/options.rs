//! The file that lists the options.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;
use oracles::{Error, Result};
use rustc_hash::FxHashMap;

use super::line::{self, Line, NONE, Text};
use crate::space::{MAX_OPTIONS, MAX_VARIABLES, Scale, Space, SpaceError};

/// The largest options file, in bytes.
const MAX_FILE_SIZE: u64 = 4 << 20;

/// A space whose switches and values each stand for one or more arguments.
#[derive(Clone, Debug)]
pub struct OptionList {
    space: Space,
    /// The arguments of each variable.
    words: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl OptionList {
    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark, as [`parse`](Self::parse) does.
    /// The paths of its `@lines` start from its folder.
    pub fn read(path: &Path) -> Result<Self> {
        // A pipe has no folder of its own.
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(Path::new(""));
        let options = read_text(path).and_then(|text| Reader::default().read(&text, folder));
        options.map_err(|cause| Error::Invalid(format!("{}: {cause}", path.display())))
    }

    /// Takes an option from each line: a switch, or values with `|` or `<` between them. Quotes,
    /// backslashes and `#` comments work as in `sh`, but nothing is expanded. `@never FORMULA`
    /// is a constraint, and `@lines FILE` makes a switch of each line of that file.
    pub fn parse(text: &str) -> Result<Self> {
        Reader::default().read(text, Path::new("")).map_err(Error::Invalid)
    }

    /// The options and their constraints. Each switch and value is named by its text. A value that
    /// a named option shares with another option is `NAME=TEXT`.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The lines that may not mean what their writer thinks, each with its cure.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn words(&self) -> &[Vec<String>] {
        &self.words
    }

    /// The names of the options in `text`, as a [hint](crate::Settings::hints). They are written as
    /// on a command line, or joined by commas, in any order. A value that options share goes to
    /// the first of them that has none yet.
    pub fn hint(&self, text: &str) -> Result<Vec<String>> {
        let words = shlex::split(text).ok_or(Error::Invalid("it has an unclosed quote".into()))?;
        let mut variables: FxHashMap<&[String], Vec<usize>> = FxHashMap::default();
        for (variable, words) in self.words.iter().enumerate() {
            variables.entry(words).or_default().push(variable);
        }
        let mut is_set = vec![false; self.space.options()];
        let longest = self.words.iter().map(Vec::len).max().unwrap_or(0);
        let (names, mut chosen, mut rest) = (self.space.names(), Vec::new(), &words[..]);
        while let Some(word) = rest.first() {
            let mut lengths = (1..=longest.min(rest.len())).rev();
            if let Some(sharing) = lengths.find_map(|length| variables.get(&rest[..length])) {
                let free = sharing.iter().find(|&&variable| !is_set[self.space.owner(variable).0]);
                let variable = *free.unwrap_or(&sharing[0]);
                is_set[self.space.owner(variable).0] = true;
                chosen.push(names.name(variable).into_owned());
                rest = &rest[self.words[variable].len()..];
                continue;
            }
            for name in word.split(',').filter(|name| !name.is_empty()) {
                let variable = names
                    .var(name)
                    .ok_or_else(|| Error::Invalid(format!("{name} is not in the options file")))?;
                is_set[self.space.owner(variable).0] = true;
                chosen.push(name.into());
            }
            rest = &rest[1..];
        }
        self.space.configuration(&chosen).map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(chosen)
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes));
    match read.map_err(|error| error.to_string())? as u64 {
        ..=MAX_FILE_SIZE => Ok(UTF_8.decode(&bytes).0.into_owned()),
        _ => Err(format!("it is over {} MiB", MAX_FILE_SIZE >> 20)),
    }
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// An option as the file has it.
struct Listed {
    name: Option<String>,
    scale: Scale,
    /// The text of each value, or `None` for the one that passes nothing.
    values: Vec<Option<String>>,
}

#[derive(Default)]
struct Reader {
    options: Vec<Listed>,
    words: Vec<Vec<String>>,
    /// The line of each switch and each value of an option without a name, by its arguments.
    line_of_words: FxHashMap<Vec<String>, usize>,
    /// The line of each switch and named option, by its name.
    line_of_name: FxHashMap<String, usize>,
    never: Vec<(usize, String)>,
    notes: Vec<String>,
}

impl Reader {
    fn read(mut self, text: &str, folder: &Path) -> Result<OptionList, String> {
        for (number, line) in numbered_lines(text) {
            let added = match line::parse(line) {
                Ok(Line::Blank) => Ok(()),
                Ok(Line::Option { name, scale, values }) => {
                    self.notes
                        .extend(line::doubt(&values).map(|doubt| format!("line {number} {doubt}")));
                    self.add(number, name, scale, values)
                }
                Ok(Line::Never(formula)) => {
                    self.never.push((number, formula.into()));
                    Ok(())
                }
                Ok(Line::Lines(path)) => self.add_lines(number, &folder.join(path)),
                Err(fault) => Err(fault.to_string()),
            };
            added.map_err(|cause| format!("line {number} {cause}"))?;
        }
        self.finish()
    }

    fn add_lines(&mut self, number: usize, path: &Path) -> Result<(), String> {
        let refuse = |cause: &dyn Display| format!("reads {}: {cause}", path.display());
        let (text, before) = (read_text(path).map_err(|cause| refuse(&cause))?, self.options.len());
        for (inner, written) in numbered_lines(&text).filter(|(_, line)| !line.is_empty()) {
            let switch = vec![Text { written, words: vec![written.into()] }];
            let checked = line::require_text(written).map_err(|fault| fault.to_string());
            let added = checked.and_then(|()| self.add(number, None, Scale::Switch, switch));
            added.map_err(|cause| refuse(&format_args!("its line {inner} {cause}")))?;
        }
        if self.options.len() == before { Err(refuse(&"it is empty")) } else { Ok(()) }
    }

    fn add(
        &mut self,
        number: usize,
        name: Option<&str>,
        scale: Scale,
        texts: Vec<Text>,
    ) -> Result<(), String> {
        let (is_named, start) = (name.is_some(), self.words.len());
        let name = if scale == Scale::Switch { Some(texts[0].written) } else { name };
        let mut values = Vec::new();
        for Text { written, words } in texts {
            if written == NONE && scale != Scale::Switch {
                values.push(None);
                continue;
            } else if self.words[start..].contains(&words) {
                return Err(format!("has the value {written} twice"));
            } else if !is_named
                && let Some(first) = self.line_of_words.insert(words.clone(), number)
            {
                let cure = match scale {
                    Scale::Switch => "",
                    _ => "; to share a value, name the option, as in size: 1 | 2",
                };
                return Err(format!("repeats the option of line {first}, {written}{cure}"));
            }
            values.push(Some(written.into()));
            self.words.push(words);
        }
        if let Some(first) = name.and_then(|name| self.line_of_name.insert(name.into(), number)) {
            return Err(format!("repeats the name of line {first}"));
        } else if self.options.len() == MAX_OPTIONS {
            return Err(format!("is past the limit of {MAX_OPTIONS} options"));
        } else if self.words.len() > MAX_VARIABLES {
            return Err(format!("is past the limit of {MAX_VARIABLES} switches and values"));
        }
        self.options.push(Listed { name: name.map(String::from), scale, values });
        Ok(())
    }

    fn finish(mut self) -> Result<OptionList, String> {
        let mut uses: FxHashMap<&[String], usize> = FxHashMap::default();
        self.words.iter().for_each(|words| *uses.entry(words).or_default() += 1);
        let mut is_shared = self.words.iter().map(|words| uses[&words[..]] > 1);
        let mut builder = Space::builder();
        for Listed { name, scale, values } in self.options {
            let variable = |text: &String| match (is_shared.next(), &name) {
                (Some(true), Some(name)) if scale != Scale::Switch => format!("{name}={text}"),
                _ => text.clone(),
            };
            let mut variables = Vec::from_iter(values.iter().flatten().map(variable)).into_iter();
            if scale == Scale::Switch {
                builder = builder.switch(name.unwrap_or_default());
                continue;
            }
            // `--format=v7 | --format=gnu` is the option `--format`, unless that name is taken.
            let stem = stem(&values);
            let implied = stem.trim_end_matches(SEPARATORS);
            let is_free = !implied.is_empty() && !self.line_of_name.contains_key(implied);
            let name = name.or_else(|| is_free.then(|| implied.into())).unwrap_or_default();
            self.line_of_name.insert(name.clone(), 0);
            let skipped = if name.is_empty() { 0 } else { stem.len() };
            let label = |text: &Option<String>| {
                text.as_ref().map_or(NONE, |text| &text[skipped..]).to_owned()
            };
            let value =
                |text: &Option<_>| (label(text), text.as_ref().and_then(|_| variables.next()));
            builder.add(name, scale, values.iter().map(value));
        }
        let space =
            self.never.iter().fold(builder, |builder, (_, formula)| builder.never(formula)).build();
        let space = space.map_err(|error| match error {
            SpaceError::NoOptions => "it lists no option".into(),
            SpaceError::BadConstraint { index, .. } | SpaceError::Empty(index) => {
                format!("line {}: {error}", self.never[index].0)
            }
            _ => error.to_string(),
        })?;
        Ok(OptionList { space, words: self.words, notes: self.notes })
    }
}

/// What stands between an option and its value.
const SEPARATORS: [char; 3] = ['=', ':', ' '];

/// The longest start that ends in a separator, and that all the values have and go on from.
fn stem(values: &[Option<String>]) -> &str {
    let texts = || values.iter().flatten();
    let first = texts().next().map_or("", String::as_str);
    let common =
        |other: &String| first.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let shared = texts().map(|text| common(text).min(text.len() - 1)).min().unwrap_or(0);
    let end = first.rmatch_indices(SEPARATORS).map(|(at, _)| at + 1).find(|&end| end <= shared);
    &first[..end.unwrap_or(0)]
}
