//! The user's own text, made fit for a message.

/// A piece of text in quotes, on one line, and cut if it is long.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of `items` in quotes, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST_ITEMS: usize = 12;
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(MOST_ITEMS).map(|item| quoted(item.as_ref())));
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 row` or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
