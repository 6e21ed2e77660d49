//! The keywords and cubes of a PLA.

use crate::error::{Error, Result};
use crate::limits;
use crate::read::blocks::Blocks;
use crate::wording::{counted, quoted};

/// A PLA as its file has it.
#[derive(Default)]
pub(super) struct Pla {
    pub(super) inputs: Vec<String>,
    pub(super) outputs: Vec<String>,
    /// Whether `1` in an output says that it is true: the `f` of `.type`. If not, it is true
    /// wherever nothing else is said.
    pub(super) lists_true: bool,
    /// For each output, whether the cubes give its complement, as after `espresso -epos`.
    pub(super) complemented: Vec<bool>,
    /// Whether `0` in an output says that it is false: the `r` of `.type`. If not, it is false
    /// wherever nothing else is said.
    pub(super) lists_false: bool,
    /// Whether `-` in an output says that it does not matter: the `d` of `.type`.
    pub(super) lists_dont_care: bool,
    /// Each cube's inputs as `0`, `1` and `-`, then its outputs as those and `~`.
    symbols: Vec<u8>,
}

impl Pla {
    /// The inputs and the outputs of each cube.
    pub(super) fn cubes(&self) -> impl Iterator<Item = (&[u8], &[u8])> + Clone {
        self.symbols.chunks_exact(self.width()).map(|cube| cube.split_at(self.inputs.len()))
    }

    fn width(&self) -> usize {
        self.inputs.len() + self.outputs.len()
    }

    pub(super) fn parse(blocks: Blocks) -> Result<Self> {
        let pla = Self { lists_true: true, lists_dont_care: true, ..Self::default() };
        let mut parser =
            Parser { pla, promised: None, ended: false, open_cube: None, open_names: None };
        blocks.each_line(|text, line| {
            match text.split('#').next().unwrap_or_default().trim_end() {
                _ if parser.ended => Ok(()),
                "" if let Some(phases) = text.strip_prefix("#.phase ") => {
                    parser.pla.complemented =
                        phases.trim().chars().map(|sign| sign == '0').collect();
                    Ok(())
                }
                "" => Ok(()),
                keyword if keyword.starts_with('.') => parser.keyword(text, line),
                _ if parser.open_names.is_some() => parser.more_names(words_of(text)),
                symbols => parser.cube(symbols, line),
            }
        })?;
        parser.finish()
    }
}

struct Parser {
    pla: Pla,
    /// The number of cubes that `.p` announces.
    promised: Option<usize>,
    ended: bool,
    /// The line where an unfinished cube starts. Espresso breaks long ones over several lines.
    open_cube: Option<usize>,
    open_names: Option<OpenNames>,
}

/// A list of names that goes on in the next line.
struct OpenNames {
    keyword: String,
    line: usize,
    names: Vec<String>,
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

impl Parser {
    fn keyword(&mut self, text: &str, line: usize) -> Result<()> {
        self.check_nothing_open()?;
        let mut words = words_of(text);
        let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
        let words = Vec::from_iter(words);
        let count = || match words[..] {
            [count] if let Ok(count) = count.parse::<usize>() => Ok(count),
            _ => Err(Error::malformed(format!("{keyword} needs one whole number"))),
        };
        let pla = &mut self.pla;
        let (names, prefix) = match &*keyword {
            ".i" | ".ilb" => (&mut pla.inputs, 'x'),
            _ => (&mut pla.outputs, 'y'),
        };
        match &*keyword {
            ".i" | ".o" if !names.is_empty() => {
                return Err(Error::malformed(format!("{keyword} is given twice")));
            }
            ".i" | ".o" => {
                let count = count()?;
                limits::check_columns(count)?;
                *names = match (prefix, count) {
                    (_, 0) => {
                        return Err(Error::malformed(format!("{keyword} must be at least 1")));
                    }
                    ('y', 1) => vec!["y".into()],
                    _ => (1..=count).map(|number| format!("{prefix}{number}")).collect(),
                };
            }
            ".ilb" | ".ob" => {
                self.open_names = Some(OpenNames { keyword, line, names: Vec::new() });
                return self.more_names(words.into_iter());
            }
            ".type" => match words[..] {
                [sets @ ("f" | "r" | "fd" | "fr" | "dr" | "fdr")] => {
                    (pla.lists_true, pla.lists_dont_care, pla.lists_false) =
                        (sets.contains('f'), sets.contains('d'), sets.contains('r'));
                }
                _ => return Err(Error::malformed(".type must be f, r, fd, fr, dr or fdr")),
            },
            ".p" => self.promised = Some(count()?),
            ".e" | ".end" => self.ended = true,
            // These guide a minimiser, and leave the function as it is.
            ".phase" | ".pair" | ".model" => {}
            _ => {
                return Err(Error::malformed(format!(
                    "{} is not a keyword of a binary PLA",
                    quoted(&keyword)
                )));
            }
        }
        Ok(())
    }

    fn more_names<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let Some(open) = &mut self.open_names else { return Ok(()) };
        open.names.extend(words.map(str::to_owned));
        let declared =
            if open.keyword == ".ilb" { &mut self.pla.inputs } else { &mut self.pla.outputs };
        if open.names.len() > declared.len() {
            return self.check_nothing_open();
        }
        if open.names.len() == declared.len() {
            *declared = std::mem::take(&mut open.names);
            self.open_names = None;
        }
        Ok(())
    }

    fn cube(&mut self, text: &str, line: usize) -> Result<()> {
        self.check_sizes_known()?;
        let (inputs, width) = (self.pla.inputs.len(), self.pla.width());
        let start = *self.open_cube.get_or_insert(line);
        let mut place = self.pla.symbols.len() % width;
        for symbol in text.chars().filter(|&symbol| !symbol.is_whitespace() && symbol != '|') {
            self.pla.symbols.push(match symbol {
                _ if place == width => return Err(self.wrong_length(start)),
                '0' | '1' | '-' => symbol as u8,
                '2' => b'-',
                '4' if place >= inputs => b'1',
                '~' | '3' if place >= inputs => b'~',
                _ => {
                    return Err(Error::malformed(format!(
                        "{symbol:?} cannot be symbol {} of a cube",
                        place + 1
                    )));
                }
            });
            place += 1;
        }
        if place == width {
            self.open_cube = None;
        }
        limits::check_size(self.pla.symbols.len() / width, self.pla.symbols.len() as u64)
    }

    fn wrong_length(&self, line: usize) -> Error {
        let (inputs, outputs) = (self.pla.inputs.len(), self.pla.outputs.len());
        let (inputs, outputs) = (counted(inputs, "input"), counted(outputs, "output"));
        Error::malformed(format!("the cube does not have {inputs} and {outputs}")).at(line)
    }

    fn check_nothing_open(&self) -> Result<()> {
        if let Some(OpenNames { keyword, line, .. }) = &self.open_names {
            let declared = if keyword == ".ilb" { &self.pla.inputs } else { &self.pla.outputs };
            let names = counted(declared.len(), "name");
            return Err(Error::malformed(format!(
                "{keyword} does not have the {names} that are declared above it"
            ))
            .at(*line));
        }
        self.open_cube.map_or(Ok(()), |line| Err(self.wrong_length(line)))
    }

    fn check_sizes_known(&self) -> Result<()> {
        if self.pla.inputs.is_empty() || self.pla.outputs.is_empty() {
            return Err(Error::malformed("a PLA needs .i and .o before its cubes"));
        }
        Ok(())
    }

    fn finish(self) -> Result<Pla> {
        self.check_sizes_known()?;
        self.check_nothing_open()?;
        let cubes = self.pla.cubes().count();
        // Espresso takes `.p` as a hint, so it only shows whether a file without `.e` is whole.
        match self.promised {
            Some(promised) if cubes < promised && !self.ended => Err(Error::malformed(format!(
                "the file ends after {cubes} of the {promised} cubes that .p announces"
            ))),
            _ => Ok(self.pla),
        }
    }
}
