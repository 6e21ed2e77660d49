//! Rewriting a number, as its column writes it, in the plain form that a database reads.

use tables::{Decimal, NumberFormat};

use super::dialect::Dialect;

/// The text of a cell without its unit and thousands marks, and with a minus and a decimal point.
pub(super) fn plain(dialect: Dialect, text: &str, format: &NumberFormat) -> String {
    let replaced = |text, (sign, by): (&str, &str)| {
        format!("replace({text}, {}, '{by}')", dialect.string(sign))
    };
    let has_comma = format.decimal == Some(Decimal::Comma);
    let other_mark = if has_comma { '.' } else { ',' };
    let space = format.thousands.filter(|&sign| sign != other_mark).map(String::from);
    let mut changes = Vec::from_iter(space.as_deref().map(|space| (space, "")));
    changes
        .extend(format.unit().into_iter().flat_map(|unit| [(unit, ""), ("\u{a0}", ""), (" ", "")]));
    if format.has_other_signs || format.unit().is_some() {
        changes.extend([("(", "-"), (")", ""), ("−", "-")]);
    }
    let mut text = changes.into_iter().fold(text.to_owned(), replaced);
    if has_comma || format.thousands == Some(other_mark) {
        text = ungrouped(dialect, &text, other_mark);
    }
    has_comma.then_some((",", ".")).into_iter().fold(text, replaced)
}

/// The text without `mark`, if that stands between thousands. In `7.5` it does not.
fn ungrouped(dialect: Dialect, text: &str, mark: char) -> String {
    let grouped = format!("'^[-+]?[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+([^0-9{mark}][0-9]*)?$'");
    let bare = format!("replace({text}, '{mark}', '')");
    match dialect {
        // SQLite has no patterns. The whole part is grouped again, and replaced if it stands so.
        Dialect::Sqlite => format!(
            "(SELECT replace(s, replace(printf('%,d', n), ',', '{mark}'), printf('%d', n))\n        \
             FROM (SELECT {text} AS s, {bare} AS n))"
        ),
        Dialect::Mysql => {
            format!("(CASE WHEN {text} REGEXP {grouped} THEN {bare} ELSE {text} END)")
        }
        _ => format!("(CASE WHEN {text} ~ {grouped} THEN {bare} ELSE {text} END)"),
    }
}
