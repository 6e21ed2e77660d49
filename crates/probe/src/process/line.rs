//! One line of an options file.

use std::ops::Range;

use crate::space::{MAX_VALUES, Scale};

/// The value that passes nothing.
pub(super) const NONE: &str = "(none)";

/// A line with one of these after its `@` was meant as a constraint.
const OPERATORS: [char; 6] = ['(', '!', '&', '|', '^', '"'];

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Option {
        name: Option<&'a str>,
        scale: Scale,
        values: Vec<Text<'a>>,
    },
    /// `@never` and its formula.
    Never(&'a str),
    /// `@lines` and its path.
    Lines(String),
}

/// A switch or a value.
#[derive(Debug, PartialEq)]
pub(super) struct Text<'a> {
    pub(super) written: &'a str,
    /// The arguments that it stands for.
    pub(super) words: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("has a NUL character; save the file as UTF-8")]
    Nul,
    #[error("is not valid UTF-8; save the file as UTF-8")]
    Encoding,
    #[error(
        "has an unclosed quote or ends in a backslash; write \\', \\\" or \\\\ for the character itself"
    )]
    Unclosed,
    #[error("has both | and <; use | for values without an order, and < for ordered ones")]
    MixedSeparators,
    #[error(
        "lacks a value beside a {0}; write {NONE} for a value that passes nothing, or '{0}' for the character itself"
    )]
    MissingValue(char),
    #[error("must have {NONE} at most once, and as a value of its own")]
    MisplacedNone,
    #[error("has over {MAX_VALUES} values")]
    TooManyValues,
    #[error(
        "starts with {0}, which is neither @never nor @lines; put it in quotes if it is an argument"
    )]
    UnknownDirective(String),
    #[error("needs a formula after @never")]
    NoFormula,
    #[error("needs one path after @lines")]
    NoPath,
}

/// Refuses what a file that is not in UTF-8 turns into.
pub(super) fn require_text(text: &str) -> Result<(), Fault> {
    match text.chars().find(|&c| c == '\0' || c == char::REPLACEMENT_CHARACTER) {
        Some('\0') => Err(Fault::Nul),
        Some(_) => Err(Fault::Encoding),
        None => Ok(()),
    }
}

pub(super) fn parse(line: &str) -> Result<Line<'_>, Fault> {
    let spans = word_spans(line);
    let word = |span: &Range<usize>| &line[span.clone()];
    let written = |spans: &[Range<usize>]| Some(&line[spans.first()?.start..spans.last()?.end]);
    let text = |written| Ok(Text { written, words: shlex::split(written).ok_or(Fault::Unclosed)? });
    let Some(whole) = written(&spans) else { return Ok(Line::Blank) };
    require_text(whole)?;

    let first = word(&spans[0]);
    let has_values = spans.get(1).is_some_and(|second| matches!(word(second), "|" | "<"));
    match directive(whole) {
        Some(("never", "")) => return Err(Fault::NoFormula),
        Some(("never", formula)) => return Ok(Line::Never(formula)),
        Some(("lines", rest)) => {
            let path = <[String; 1]>::try_from(text(rest)?.words);
            return path.map(|[path]| Line::Lines(path)).map_err(|_| Fault::NoPath);
        }
        Some((name, _)) if spans.len() > 1 && !has_values || first.contains(OPERATORS) => {
            return Err(Fault::UnknownDirective(format!("@{name}")));
        }
        _ => {}
    }

    let (scale, separator) =
        match ["|", "<"].map(|mark| spans.iter().any(|span| word(span) == mark)) {
            [false, false] => {
                return Ok(Line::Option {
                    name: None,
                    scale: Scale::Switch,
                    values: vec![text(whole)?],
                });
            }
            [true, false] => (Scale::Unordered, '|'),
            [false, true] => (Scale::Ordered, '<'),
            [true, true] => return Err(Fault::MixedSeparators),
        };
    let name = first.strip_suffix(':').filter(|name| !name.is_empty());
    let mut values = Vec::new();
    for spans in spans[name.iter().len()..].split(|span| matches!(word(span), "|" | "<")) {
        let value = text(written(spans).ok_or(Fault::MissingValue(separator))?)?;
        let is_second = values.iter().any(|other: &Text| other.written == NONE);
        if spans.iter().any(|span| word(span) == NONE) && (spans.len() > 1 || is_second) {
            return Err(Fault::MisplacedNone);
        } else if values.len() == MAX_VALUES {
            return Err(Fault::TooManyValues);
        }
        values.push(value);
    }
    Ok(Line::Option { name, scale, values })
}

/// The letters after a leading `@`, and the rest of the line. A path such as `@args.txt` or
/// `@scope/package` is an argument.
fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix('@')?;
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let rest_of_word = rest.split(char::is_whitespace).next().unwrap_or_default();
    let is_path = rest_of_word.contains(['.', '/']) && !rest_of_word.contains(OPERATORS);
    (!is_path).then(|| (name, rest.trim_start()))
}

/// What the writer of an option may have meant instead. The line keeps its plain meaning.
pub(super) fn doubt(values: &[Text]) -> Option<String> {
    let [Text { written, words }] = values else {
        let is_flag = |value: &Text| value.written.starts_with('-');
        let has_none = values.iter().any(|value| value.written.eq_ignore_ascii_case("none"));
        return (has_none && values.iter().any(is_flag))
            .then(|| format!("passes the word none; to pass nothing, write {NONE}"));
    };
    let (first, rest) = written.split_once([' ', '\t']).unwrap_or((written, ""));
    let is_bare = !written.contains(['\'', '"', '\\']);
    let cure = if is_bare && first.eq_ignore_ascii_case("never") && !rest.is_empty() {
        "a constraint starts with @never".into()
    } else if is_bare && (written.contains('|') || written.contains("<-")) {
        "to separate values, put spaces around | or <".into()
    } else if is_bare && words.iter().any(|word| word == ">") {
        "write ordered values from the lowest, with < between them".into()
    } else if first.ends_with(':') && !rest.is_empty() {
        format!("to name an option, write {first} {NONE} | {}", rest.trim_start())
    } else {
        return None;
    };
    Some(format!("is one switch, passed as it stands; {cure}"))
}

/// Where the words of `line` lie, up to a comment. Quotes and backslashes work as in `sh`. `shlex`
/// gives a word's meaning, but not whether it was quoted.
fn word_spans(line: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut quote) = (Vec::new(), None, None);
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (None, ' ' | '\t') => {
                spans.extend(start.take().map(|start| start..at));
                continue;
            }
            (None, '#') if start.is_none() => break,
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None | Some('"'), '\\') => _ = characters.next(),
            _ => {}
        }
        start.get_or_insert(at);
    }
    spans.extend(start.map(|start| start..line.len()));
    spans
}
