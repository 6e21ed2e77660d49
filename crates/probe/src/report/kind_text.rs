//! One kind of failure, for people.

use std::fmt::{Formatter, Result};

use super::fields::Kind;
use crate::outcome::printable;

/// The column at which a kind's runs and rate begin, if its message leaves room.
const MESSAGE_WIDTH: usize = 72;
/// A longer word of a message is cut. The field has it whole.
const WORD_LENGTH: usize = 40;

/// A failure has a `number`, and a way of giving no answer has none.
pub(super) fn write(out: &mut Formatter, number: Option<usize>, kind: &Kind) -> Result {
    let (label, verb) = match number {
        Some(number) => (format!("{number}. "), "fails"),
        None => ("No answer: ".into(), "as in"),
    };
    let head = format!("{label}{}", headline(&kind.message));
    let unsettled = if kind.settled || kind.causes.is_empty() { "" } else { ", not settled" };
    let rate = if kind.runs == 1 && !kind.settled {
        String::new()
    } else {
        format!(", {}", rate(kind.rate))
    };
    write!(out, "\n\n{head:MESSAGE_WIDTH$}  {}{rate}{unsettled}", counted(kind.runs, "run"))?;
    let mut row = |label: &str, text: &str| row(out, label, text);
    if kind.causes.is_empty() {
        row("when", "at random: no option was found to matter")?;
        return row(verb, &kind.fails);
    }
    if kind.runs == 1 && !kind.settled {
        row("when", "not known yet")?;
        return row(verb, &kind.fails);
    }
    for (place, cause) in kind.causes.iter().enumerate() {
        let first = if kind.settled { "when" } else { "so far" };
        row(if place == 0 { first } else { "or when" }, &cause.when)?;
        row(verb, &cause.reproducer.command)?;
        if cause.message != kind.message {
            row("with", &headline(&cause.message))?;
        }
        if let Some(passes) =
            kind.passes.as_ref().filter(|_| cause.reproducer.command == kind.fails)
        {
            row("passes", passes)?;
        }
    }
    hidden(kind, number.is_some()).map_or(Ok(()), |words| row("hidden", &words))
}

/// What hides a kind. Only failures have numbers to go by.
fn hidden(kind: &Kind, is_failure: bool) -> Option<String> {
    let (failures, unanswered, words) = match is_failure {
        true => (&kind.hidden_by, &kind.hidden_by_others, "whenever there is no answer"),
        false => (&kind.hidden_by_others, &kind.hidden_by, "by another way of giving no answer"),
    };
    let numbers = Vec::from_iter(failures.iter().map(|place| (place + 1).to_string()));
    let by_failures =
        (!numbers.is_empty()).then(|| format!("whenever {} holds", numbers.join(" or ")));
    let by_unanswered = (!unanswered.is_empty()).then(|| words.to_owned());
    by_failures
        .into_iter()
        .chain(by_unanswered)
        .reduce(|first, second| format!("{first}, or {second}"))
}

/// A cause or a command, after its label. A closure's command is empty if nothing is chosen.
pub(super) fn row(out: &mut Formatter, label: &str, text: &str) -> Result {
    let text = if text.is_empty() { "(no option)" } else { text };
    write!(out, "\n   {label:7} {}", printable(text))
}

pub(super) fn headline(message: &str) -> String {
    let cut = |word: &str| match word.char_indices().nth(WORD_LENGTH) {
        Some((end, _)) => format!("{}...", &word[..end]),
        None => word.into(),
    };
    printable(&Vec::from_iter(message.split_whitespace().map(cut)).join(" "))
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn rate(rate: f64) -> String {
    match (10.0 * rate).round() {
        _ if rate == 1.0 => "every time".into(),
        10.0 => "nearly every time".into(),
        tenths @ 2.0.. => format!("about {tenths} times in 10"),
        _ => format!("about once in {:.0} times", 1.0 / rate),
    }
}
