//! The command line, with places for the chosen options.

use boolcore::Point;
use oracles::{Error, Result};

use super::options::OptionList;
use crate::space::Configuration;

/// An argument that becomes the chosen options, as separate arguments.
const SEPARATE: &str = "{}";
/// Part of an argument that becomes the chosen options, joined by commas.
const JOINED: &str = "{,}";
/// Part of an argument that becomes the path of a file with the chosen options, one a line.
const FILE: &str = "{file}";

/// A program and its arguments, among which `{}`, `{,}` or `{file}` stands for the chosen options.
#[derive(Clone, Debug)]
pub struct CommandLine {
    template: Vec<String>,
    options: OptionList,
}

impl CommandLine {
    /// The first of `template` is the program. Some later argument must be `{}`, or contain `{,}`
    /// or `{file}`.
    pub fn new(
        template: impl IntoIterator<Item = impl Into<String>>,
        options: OptionList,
    ) -> Result<Self> {
        let template = Vec::from_iter(template.into_iter().map(Into::into));
        let is_place = |argument: &String| {
            argument == SEPARATE || argument.contains(JOINED) || argument.contains(FILE)
        };
        let refuse = |cause: &str| Err(Error::Invalid(cause.into()));
        if template.first().is_none_or(is_place) {
            return refuse("the command must start with the program to run");
        }
        if template.iter().any(|argument| argument.contains('\0')) {
            return refuse("the command has a NUL character");
        }
        if !template.iter().any(is_place) {
            return refuse(
                "the command has no place for the options: give {} as an argument of its own, or \
                 {file} or '{,}' inside one, the last in quotes so that your shell keeps it",
            );
        }
        Ok(Self { template, options })
    }

    /// The options to choose from.
    pub fn options(&self) -> &OptionList {
        &self.options
    }

    /// The command for `configuration`, as a line for a POSIX shell. It has no character that
    /// would act on a terminal. If the command takes a file, the line makes one first.
    pub fn quoted(&self, configuration: &Configuration) -> String {
        self.quoted_at(&configuration.point())
    }

    pub(super) fn quoted_at(&self, point: &Point) -> String {
        let word = |pieces: &Vec<String>| match &pieces[..] {
            [whole] => quote(whole),
            _ => {
                let piece =
                    |piece: &String| if piece.is_empty() { String::new() } else { quote(piece) };
                Vec::from_iter(pieces.iter().map(piece)).join("\"$f\"")
            }
        };
        let command = Vec::from_iter(self.filled(point).iter().map(word)).join(" ");
        let lines = Vec::from_iter(self.lines(point).map(|line| quote(&line)));
        match (self.takes_file(), lines.is_empty()) {
            (false, _) => command,
            (true, true) => format!("f=$(mktemp); {command}"),
            (true, false) => {
                format!("f=$(mktemp); printf '%s\\n' {} >\"$f\"; {command}", lines.join(" "))
            }
        }
    }

    pub(super) fn template(&self) -> &[String] {
        &self.template
    }

    pub(super) fn takes_file(&self) -> bool {
        self.template.iter().any(|argument| argument.contains(FILE))
    }

    /// The chosen options, in their list's order, each with spaces between its words.
    pub(super) fn lines(&self, point: &Point) -> impl Iterator<Item = String> {
        point.iter_ones().map(|variable| self.options.words()[variable].join(" "))
    }

    /// The program and its arguments, where `file` is the path of the chosen options.
    pub(super) fn arguments(&self, point: &Point, file: &str) -> Vec<String> {
        self.filled(point).iter().map(|pieces| pieces.join(file)).collect()
    }

    /// Each argument, cut where the path of the file goes.
    fn filled(&self, point: &Point) -> Vec<Vec<String>> {
        let joined = Vec::from_iter(self.lines(point)).join(",");
        let chosen = || point.iter_ones().flat_map(|variable| &self.options.words()[variable]);
        let fill = |argument: &String| match argument.as_str() {
            SEPARATE => chosen().map(|word| vec![word.clone()]).collect(),
            _ => vec![argument.split(FILE).map(|piece| piece.replace(JOINED, &joined)).collect()],
        };
        self.template.iter().flat_map(fill).collect()
    }
}

/// One word for a shell. Control characters come from `printf`, as not every `sh` has `$'\033'`.
fn quote(word: &str) -> String {
    // `shlex` would quote `--level=2` and `a,b` too.
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_./:,=+@".contains(c);
    if word.chars().all(is_safe) && word.starts_with(|c| c != '=') {
        return word.into();
    }
    let plain = |text| shlex::try_quote(text).expect("NUL characters were refused");
    let acts = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    let mut quoted = String::new();
    let mut rest = word;
    while let Some((before, after)) = rest.split_once(acts) {
        if !before.is_empty() {
            quoted += &plain(before);
        }
        let control = rest[before.len()..rest.len() - after.len()].bytes();
        let octal = String::from_iter(control.map(|byte| format!("\\{byte:03o}")));
        quoted += &format!("\"$(printf '{octal}')\"");
        rest = after;
    }
    if !rest.is_empty() || word.is_empty() {
        quoted += &plain(rest);
    }
    quoted
}
