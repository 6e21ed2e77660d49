//! The command line, with places for the chosen options.

use boolcore::Point;
use oracles::{Error, Result};

use super::OptionList;

/// An argument that becomes the chosen options, as separate arguments.
const SEPARATE: &str = "{}";
/// Part of an argument that becomes the chosen options, joined by commas.
const JOINED: &str = "{,}";

/// A program and its arguments, among which `{}` or `{,}` stands for the chosen options.
#[derive(Clone, Debug)]
pub struct CommandLine {
    template: Vec<String>,
    options: OptionList,
}

impl CommandLine {
    /// The first of `template` is the program. Some later argument must be `{}` or contain `{,}`.
    pub fn new(template: Vec<String>, options: OptionList) -> Result<Self> {
        let is_place = |argument: &String| argument == SEPARATE || argument.contains(JOINED);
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
                 '{,}' inside one, in quotes so that your shell keeps it",
            );
        }
        Ok(Self { template, options })
    }

    /// The options to choose from.
    pub fn options(&self) -> &OptionList {
        &self.options
    }

    pub(crate) fn template(&self) -> &[String] {
        &self.template
    }

    /// The program and its arguments, with the options that are on in `point` in their list's order.
    pub fn arguments(&self, point: &Point) -> Vec<String> {
        let chosen = || point.iter_ones().map(|option| &self.options.words()[option]);
        let joined = chosen().map(|words| words.join(" ")).collect::<Vec<_>>().join(",");
        let fill = |argument: &String| match argument.as_str() {
            SEPARATE => chosen().flatten().cloned().collect(),
            _ => vec![argument.replace(JOINED, &joined)],
        };
        self.template.iter().flat_map(fill).collect()
    }

    /// The same as a line for a POSIX shell, with no character that would act on a terminal.
    pub fn quoted(&self, point: &Point) -> String {
        Vec::from_iter(self.arguments(point).iter().map(|argument| quote(argument))).join(" ")
    }
}

/// One word for a shell. Control characters come from `printf`, as not every `sh` has `$'\033'`.
fn quote(word: &str) -> String {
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
