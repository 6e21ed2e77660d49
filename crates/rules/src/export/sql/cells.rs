//! Reading a cell in SQL as `predict` does, whether it is stored with a type or as text.

use tables::{Case, Kind, MissingWords, NumberFormat, TRUTH_WORDS};

use super::dialect::Dialect;
use super::{numbers, times};
use crate::model::Input;

/// What a cell is read as if it is not of its kind, where the database raises no error.
pub(super) const UNREADABLE: &str = "'unreadable'";

/// Writes the expressions for cells.
pub(super) struct Reader {
    dialect: Dialect,
    /// The name of a table of the usual words for a missing value, if the query has one.
    missing_table: Option<&'static str>,
}

impl Reader {
    /// A reader of the cells of this table.
    pub(super) fn new(dialect: Dialect, table: &str) -> Self {
        let name = if table.eq_ignore_ascii_case("missing") { "missing_words" } else { "missing" };
        let can_name_words = matches!(dialect, Dialect::Sqlite | Dialect::Postgres);
        Self { dialect, missing_table: can_name_words.then_some(name) }
    }

    /// The query, after the table of the words for a missing value if it uses that.
    pub(super) fn with_missing_words(&self, query: String) -> String {
        let used = format!("NOT IN {}", self.missing_words(&MissingWords::default()));
        let Some(table) = self.missing_table.filter(|_| query.contains(&used)) else {
            return query;
        };
        let words = MissingWords::USUAL.map(|word| self.dialect.list([word])).join(", ");
        format!("WITH {table} (word) AS (VALUES {words})\n{query}")
    }

    /// The value of a cell, or NULL if it is missing. Of a category, `tested` has the spellings that
    /// the rule compares it with, and `needs_null` says whether the rule tells missing from unequal.
    pub(super) fn value(
        &self,
        cell: &str,
        input: &Input,
        tested: &[String],
        needs_null: bool,
    ) -> String {
        let (dialect, text) = (self.dialect, self.dialect.text(cell));
        let is_known = format!("{text} NOT IN {}", self.missing_words(&input.field.missing));
        let when_known = |value: String| format!("CASE WHEN {is_known} THEN {value} END");
        let or_unreadable = |value: String| {
            if dialect.is_strict() { value } else { format!("coalesce({value}, {UNREADABLE})") }
        };
        match &input.field.kind {
            Kind::Category(case) => {
                let key = if *case == Case::Ignored { self.lowered(&text, tested) } else { text };
                let may_be_word =
                    input.field.missing.all().any(|word| tested.contains(&case.key(word).into()));
                if needs_null || may_be_word { when_known(key) } else { key }
            }
            Kind::Flag => {
                let [no, yes] = TRUTH_WORDS.map(|words| dialect.list(words));
                let other = if dialect.is_strict() {
                    "CAST('not 0 or 1: ' || {} AS integer)".replace("{}", &text)
                } else {
                    UNREADABLE.into()
                };
                when_known(format!(
                    "\n      CASE WHEN lower({text}) IN {yes} THEN 1\n      WHEN lower({text}) IN {no} THEN 0\n      ELSE {other} END"
                ))
            }
            Kind::Number(format) => {
                let unless_missing =
                    |value, number| format!("nullif({value}, {})", NumberFormat::plain(number));
                when_known(
                    input
                        .field
                        .missing
                        .numbers()
                        .filter(|number| number.is_finite())
                        .fold(self.number(cell, format), unless_missing),
                )
            }
            Kind::Time(format) => when_known(or_unreadable(times::value(dialect, &text, *format))),
        }
    }

    fn missing_words(&self, missing: &MissingWords) -> String {
        match (self.missing_table.filter(|_| missing.is_usual()), self.dialect) {
            (Some(table), Dialect::Sqlite) => table.into(),
            (Some(table), _) => format!("(TABLE {table})"),
            (None, dialect) => dialect.list(missing.all()),
        }
    }

    /// Text with A to Z in lower case, and no other letter changed that the rule could notice.
    fn lowered(&self, text: &str, tested: &[String]) -> String {
        let has_other_letters = tested
            .iter()
            .flat_map(|key| key.chars())
            .any(|c| !c.is_ascii() && (c.is_lowercase() || c.is_uppercase()));
        match self.dialect {
            Dialect::Postgres if has_other_letters => format!("lower({text} COLLATE \"C\")"),
            Dialect::Duckdb | Dialect::Mysql if has_other_letters => {
                let letters =
                    ('a'..='z').filter(|&letter| tested.iter().any(|key| key.contains(letter)));
                letters.fold(text.to_owned(), |text, letter| {
                    format!("replace({text}, '{}', '{letter}')", letter.to_ascii_uppercase())
                })
            }
            _ => format!("lower({text})"),
        }
    }

    /// The number in a cell that is not missing.
    fn number(&self, cell: &str, format: &NumberFormat) -> String {
        let (dialect, text) = (self.dialect, self.dialect.text(cell));
        let plain = numbers::plain(dialect, &text, format);
        let cast = |value: &str| format!("{value}::float8");
        let either =
            |is_text| cast(&format!("(CASE WHEN {is_text} THEN {plain} ELSE {cell}::text END)"));
        match dialect {
            // A stored number that goes through text keeps the digits that it was written with.
            _ if dialect.is_strict() && plain == text => cast(&plain),
            Dialect::Postgres => {
                either(format!("pg_typeof({cell}) IN ('text', 'varchar', 'bpchar')"))
            }
            Dialect::Duckdb => either(format!("typeof({cell}) = 'VARCHAR'")),
            // Comparing with a cast makes SQLite convert the text, if all of it is a number.
            Dialect::Sqlite => format!(
                "CASE WHEN typeof({cell}) <> 'text' THEN {cell} ELSE\n      (SELECT CASE WHEN x = CAST(x AS NUMERIC) THEN x + 0 WHEN lower(x) = 'inf' THEN 9e999 WHEN lower(x) = '-inf' THEN -9e999 ELSE {UNREADABLE} END FROM (SELECT {plain} AS x)) END"
            ),
            Dialect::Mysql => format!(
                "CASE WHEN CHARSET({cell}) = 'binary' THEN {cell} + 0e0\n      WHEN {plain} REGEXP '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$' THEN {plain} + 0e0\n      WHEN lower({plain}) = 'inf' THEN 1.7e308 WHEN lower({plain}) = '-inf' THEN -1.7e308 ELSE {UNREADABLE} END"
            ),
        }
    }
}
