//! A question with its answer, as a journal keeps it and an error quotes it.

use serde::{Deserialize, Serialize};

/// One question and its answer: a record of a journal.
#[derive(Serialize, Deserialize)]
pub(super) struct Exchange {
    pub(super) question: String,
    pub(super) answer: String,
}

pub(super) fn quoted(Exchange { question, answer }: &Exchange) -> String {
    format!("  asked:    {}\n  answered: {}", abridged(question), abridged(answer))
}

/// A line fit for a terminal: short, and without control characters.
pub(super) fn abridged(line: &str) -> String {
    const SHOWN: usize = 300;
    let shown: String = line.chars().take(SHOWN).collect();
    match line.len() - shown.len() {
        _ if line.is_empty() => "(an empty line)".into(),
        0 => shown.escape_debug().to_string(),
        more => format!("{}... ({more} more bytes)", shown.escape_debug()),
    }
}
