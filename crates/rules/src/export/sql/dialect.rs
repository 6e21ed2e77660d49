//! How each database writes names and text.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::layout::joined;
use crate::model::distinct;

/// The bytes of a name that every database keeps, less those that are added to it.
const LONGEST_NAME: usize = 50;

/// A database's SQL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// SQLite.
    #[default]
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// MySQL and MariaDB.
    Mysql,
    /// DuckDB.
    Duckdb,
}

impl Dialect {
    pub(super) fn identifier(self, name: &str) -> Result<String> {
        if name.contains('\0') || name.is_empty() {
            return Err(Error::CannotExport(format!(
                "SQL has no name {}",
                tables::wording::quoted(name)
            )));
        }
        let quote = if self == Self::Mysql { "`" } else { "\"" };
        Ok(format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2))))
    }

    /// A table's name, after any schema and a dot. A part in double quotes may hold dots.
    pub(super) fn table(self, name: &str) -> Result<String> {
        let (mut parts, mut rest) = (Vec::new(), Some(name));
        while let Some(text) = rest {
            let quoted = text.strip_prefix('"').and_then(|inner| match inner.split_once("\".") {
                Some((part, after)) => Some((part, Some(after))),
                None => Some((inner.strip_suffix('"')?, None)),
            });
            let part;
            (part, rest) = quoted.unwrap_or_else(|| {
                text.split_once('.').map_or((text, None), |(part, after)| (part, Some(after)))
            });
            parts.push(self.identifier(part)?);
        }
        Ok(parts.join("."))
    }

    /// A string with no unseen character in the query itself.
    pub(super) fn string(self, text: &str) -> String {
        let plain = |text: &str| format!("'{}'", text.replace('\'', "''"));
        match self {
            // Whether a backslash escapes depends on a setting of the server.
            Self::Mysql
                if text.contains(|c: char| is_unseen(c) || c == '\\' || c.len_utf8() > 3) =>
            {
                format!(
                    "_utf8mb4 X'{}'",
                    joined(text.bytes().map(|byte| format!("{byte:02x}")), "")
                )
            }
            _ if text.contains(is_unseen) => {
                let function = if self == Self::Sqlite { "char" } else { "chr" };
                let part =
                    |part: &str| match part.chars().next_back().filter(|&last| is_unseen(last)) {
                        Some(last) => format!(
                            "{} || {function}({})",
                            plain(&part[..part.len() - last.len_utf8()]),
                            u32::from(last)
                        ),
                        None => plain(part),
                    };
                format!("({})", joined(text.split_inclusive(is_unseen).map(part), " || "))
            }
            _ => plain(text),
        }
    }

    pub(super) fn list(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        format!("({})", joined(texts.into_iter().map(|text| self.string(text.as_ref())), ", "))
    }

    /// A cell of any type as text, without the spaces, tabs, line ends and no-break spaces around it.
    pub(super) fn text(self, cell: &str) -> String {
        match self {
            Self::Sqlite => format!("trim({cell}, char(9, 10, 13, 32, 160))"),
            Self::Postgres => format!("trim({cell}::text, E' \\t\\r\\n\\u00a0')"),
            Self::Duckdb => format!("trim({cell}::text, E' \\t\\r\\n' || chr(160))"),
            Self::Mysql => format!(
                "REGEXP_REPLACE(CONVERT({cell} USING utf8mb4) COLLATE utf8mb4_bin, '^[[:space:]]+|[[:space:]]+$', '')"
            ),
        }
    }

    /// Whether its casts raise an error on text that is no number or date. The others make up a value.
    pub(super) fn is_strict(self) -> bool {
        matches!(self, Self::Postgres | Self::Duckdb)
    }
}

/// Short names that differ whether or not the database heeds case.
pub(super) fn distinct_in_any_case<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let short = |name: &str| {
        name[..name.floor_char_boundary(LONGEST_NAME)]
            .replace(|c: char| c.is_control() || c.len_utf8() > 3, "_")
    };
    let names = Vec::from_iter(names.map(short));
    let numbered = distinct(names.iter().map(|name| name.to_lowercase()), '#');
    names
        .into_iter()
        .zip(numbered)
        .map(|(name, numbered)| if name.to_lowercase() == numbered { name } else { numbered })
        .collect()
}

/// Whether a reviewer could not tell a character from a space or from nothing.
fn is_unseen(character: char) -> bool {
    character.is_control() || character.is_whitespace() && character != ' '
}
