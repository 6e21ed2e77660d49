//! Dates and times in SQL. A cell may have a type, or be text in ISO 8601 or in the model's format.

use tables::TimeFormat;

use super::dialect::Dialect;

/// A threshold, in the form that [`value`] gives.
pub(super) fn literal(dialect: Dialect, seconds: f64, format: TimeFormat) -> String {
    let text = format.iso().show(seconds);
    // SQLite and MySQL compare text, which must have as many digits.
    let digits = match dialect {
        Dialect::Sqlite if format.clock().is_some() => 3,
        Dialect::Mysql if format.clock().is_some() => 6,
        _ => return format!("'{text}'"),
    };
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    format!("'{whole}.{fraction:0<digits$.digits$}'")
}

/// The date, time or both in some text. Where the database is not strict, it is NULL for other text.
pub(super) fn value(dialect: Dialect, text: &str, format: TimeFormat) -> String {
    let parts = Vec::from_iter(format.date().into_iter().chain(format.clock()));
    let pattern = parts.join(" ").replace("%.f", "");
    let is_iso = if format.date().is_some() {
        format!("{text} LIKE '____-__-__%'")
    } else {
        format!("{text} LIKE '__:__%' AND upper({text}) NOT LIKE '%M'")
    };
    let either = |iso: String, own: String| match format.date() == format.iso().date()
        && format.date().is_some()
        && !pattern.contains("%p")
    {
        true => iso,
        false => format!(
            "\n      CASE WHEN {is_iso} AND upper({text}) NOT LIKE '%M' THEN {iso}\n      ELSE {own} END"
        ),
    };
    let (has_date, has_clock) = (format.date().is_some(), format.clock().is_some());
    match dialect {
        Dialect::Sqlite => {
            let output = Vec::from_iter(
                has_date.then_some("%Y-%m-%d").into_iter().chain(has_clock.then_some("%H:%M:%f")),
            );
            format!(
                "strftime('{}', {})",
                output.join(" "),
                either(text.into(), sqlite_iso(text, &pattern, has_date))
            )
        }
        Dialect::Postgres if !has_date => format!("{text}::time"),
        Dialect::Postgres => {
            let iso = format!(
                "CASE WHEN {text} ~ ':.*([-+Z]|UTC)' THEN {text}::timestamptz AT TIME ZONE 'UTC' ELSE {text}::timestamp END"
            );
            let own = translated(
                &pattern,
                [
                    "YYYY", "YY", "MM", "Mon", "Month", "DD", "HH24", "HH12", "MI", "SS", "AM",
                    "Day", "Dy",
                ],
            );
            format!(
                "({})::{}",
                either(iso, format!("to_timestamp({text}, '{own}')::timestamp")),
                if has_clock { "timestamp" } else { "date" }
            )
        }
        Dialect::Duckdb => {
            let kind = if !has_date {
                "time"
            } else if has_clock {
                "timestamp"
            } else {
                "date"
            };
            let moved = format!("make_timestamp(epoch_us({text}::timestamptz))");
            let iso = match has_date {
                true => format!(
                    "CASE WHEN regexp_matches({text}, ':.*[-+]') THEN {moved} ELSE {text}::timestamp END"
                ),
                false => format!("{text}::time"),
            };
            let own = format!("strptime({text}, ['{pattern}', '{}'])", parts[0]);
            format!("({})::{kind}", either(iso, if has_date { own } else { own + "::time" }))
        }
        Dialect::Mysql => {
            let own = translated(
                &pattern,
                ["%Y", "%y", "%m", "%b", "%M", "%d", "%H", "%h", "%i", "%s", "%p", "%W", "%a"],
            );
            let own = match has_date && !pattern.contains("%d") {
                true => format!("STR_TO_DATE(CONCAT('1 ', {text}), '%d {own}')"),
                false => format!("STR_TO_DATE({text}, '{own}')"),
            };
            let (kind, output) = match (has_date, has_clock) {
                (true, true) => ("DATETIME(6)", "%Y-%m-%d %H:%i:%s.%f"),
                (true, false) => ("DATETIME(6)", "%Y-%m-%d"),
                (false, _) => ("TIME(6)", "%H:%i:%s.%f"),
            };
            // A cast would drop an offset from UTC without a word.
            let local = format!("CAST(LEFT({text}, CHAR_LENGTH({text}) - 6) AS {kind})");
            let moved = format!(
                "WHEN {text} REGEXP '-.*:.*[-+]..:..$' THEN CONVERT_TZ({local}, RIGHT({text}, 6), '+00:00')"
            );
            let iso = format!(
                "CASE WHEN {text} NOT REGEXP ':.*[-+]' THEN CAST({text} AS {kind})\n      {moved} END"
            );
            format!(
                "{}_FORMAT({}, '{output}')",
                if has_date { "DATE" } else { "TIME" },
                either(iso, own)
            )
        }
    }
}

/// The directives of a pattern, in order.
fn directives(pattern: &str) -> impl Iterator<Item = char> {
    pattern.split('%').skip(1).filter_map(|rest| rest.chars().next())
}

/// A pattern in another notation, which has these words for `%Y %y %m %b %B %d %H %I %M %S %p %A %a`.
fn translated(pattern: &str, words: [&str; 13]) -> String {
    let part = |rest: &str| {
        "YymbBdHIMSpAa"
            .find(&rest[..1])
            .map_or(rest.into(), |place| format!("{}{}", words[place], &rest[1..]))
    };
    pattern.split('%').skip(1).map(part).collect()
}

/// SQLite has no parser of dates, so the text is cut into a JSON array and put together as ISO 8601.
fn sqlite_iso(text: &str, pattern: &str, has_date: bool) -> String {
    let cut = |text: String, separator: &str| format!("replace({text}, '{separator}', '\",\"')");
    let date_separators =
        [", ", "/", "-", "."].into_iter().filter(|separator| pattern.contains(separator));
    let array = date_separators.chain([" ", ":"]).fold(format!("json_quote({text})"), cut);
    let part = |wanted: &str| {
        let found = directives(pattern).enumerate().find(|directive| wanted.contains(directive.1));
        found.map(|(place, directive)| (format!("json_extract(p, '$[{place}]')"), directive))
    };
    let year = match part("Yy") {
        Some((year, 'y')) => format!("{year} + CASE WHEN {year} + 0 < 69 THEN 2000 ELSE 1900 END"),
        year => year.map_or("1970".into(), |year| year.0),
    };
    let month = match part("mbB") {
        Some((name, 'b' | 'B')) => format!(
            "(instr('janfebmaraprmayjunjulaugsepoctnovdec', lower(substr({name}, 1, 3))) + 2) / 3"
        ),
        month => month.map_or("1".into(), |month| month.0),
    };
    let hour = match part("HI") {
        Some((hour, 'I')) => format!("{hour} % 12 + 12 * (upper(p) LIKE '%PM%')"),
        hour => hour.map_or("0".into(), |hour| hour.0),
    };
    let [day, minute, second] = [("d", "1"), ("M", "0"), ("S", "0")]
        .map(|(wanted, usual)| part(wanted).map_or(usual.into(), |part| part.0));
    let is_valid = if has_date { "" } else { " WHERE p GLOB '*[0-9]\",\"[0-9]*'" };
    format!(
        "(SELECT printf('%04d-%02d-%02d %02d:%02d:%06.3f', {year}, {month}, {day}, {hour}, {minute}, {second})\n        FROM (SELECT '[' || {array} || ']' AS p){is_valid})"
    )
}
