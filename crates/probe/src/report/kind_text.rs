//! One kind of failure, for people.

use std::fmt::{Formatter, Result};

use super::fields::Kind;
use crate::outcome::printable;

/// The column at which a kind's runs and rate begin, if its message leaves room.
const MESSAGE_WIDTH: usize = 72;
/// A longer word of a message is cut. The field has it whole.
const WORD_LENGTH: usize = 40;

/// `label` stands before the message, and `verb` says what the reproducers do.
pub(super) fn write(out: &mut Formatter, label: &str, kind: &Kind, verb: &str) -> Result {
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
    for (number, cause) in kind.causes.iter().enumerate() {
        let first = if kind.settled { "when" } else { "so far" };
        row(if number == 0 { first } else { "or when" }, &cause.when)?;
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
    if !kind.hidden_by.is_empty() {
        let numbers = Vec::from_iter(kind.hidden_by.iter().map(|place| (place + 1).to_string()));
        row("hidden", &format!("whenever {} holds", numbers.join(" or ")))?;
    }
    Ok(())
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
