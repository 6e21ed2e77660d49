//! A model as one SQL query.

use boolcore::{Literal, Outer, Term};

use super::joined;
use crate::condition::shortest;
use crate::error::{Error, Result, quoted};
use crate::model::Input;
use crate::table::Case;
use crate::{Model, Test};

/// SQLite limits the depth of an expression to 1,000, so long chains are cut into groups.
const LONGEST_CHAIN: usize = 100;

impl Model {
    /// A query with one column, `prediction`, and a row for each row of `table`. Cells may be
    /// stored as numbers or as text, and a gap as NULL or as one of the words for it.
    pub fn to_sql(&self, table: &str) -> Result<String> {
        let table = identifier(table)?;
        let names = self.inputs.iter().map(|input| identifier(&input.name));
        let names = names.collect::<Result<Vec<_>>>()?;
        let places = self.input_places();

        let literal = |literal: Literal| {
            let place = places[literal.var()];
            let case = self.inputs[place].kind.case().unwrap_or(Case::Matters);
            let holds = comparison(&names[place], &self.conditions()[literal.var()].test, case);
            // Not `IS NOT TRUE`, which SQLite reads as the column named "true", if there is one.
            if literal.value() { holds } else { format!("NOT coalesce({holds}, 0 = 1)") }
        };
        let addend = |(term, weight): (&Term, i64)| match term.is_empty() {
            true => format!("({weight})"),
            false => format!(
                "CASE WHEN {} THEN {weight} ELSE 0 END",
                chain(term.iter().map(literal), " AND ")
            ),
        };
        let total = match self.rule().k() {
            0 => "(0)".into(),
            _ => format!("(\n      {}\n  )", chain(self.weighted_terms().map(addend), "\n    + ")),
        };
        let holds = match self.rule().outer() {
            Outer::AnyOf => format!("{total} > 0"),
            Outer::NoneOf => format!("{total} = 0"),
            Outer::Odd => format!("{total} % 2 = 1"),
            Outer::Even => format!("{total} % 2 = 0"),
            Outer::Scorecard { threshold, .. } => format!("{total} >= {threshold}"),
            Outer::Count(values) | Outer::Table(values) => {
                format!("substr('{values}', 1 + {total}, 1) = '1'")
            }
        };

        // The table's name before a column's keeps SQLite from taking an unknown one for a string.
        let cell = |(input, name): (&Input, &String)| {
            format!("    {} AS {name}", self.cleaned(&format!("{table}.{name}"), input))
        };
        let cells = match joined(self.inputs.iter().zip(&names).map(cell), ",\n") {
            cells if cells.is_empty() => cells,
            cells => format!(
                "\n  FROM (SELECT\n{cells}\n    FROM (SELECT {} AS characters) AS white_space\n  ) \
                 AS cells",
                string(&white_space())
            ),
        };
        let (positive, negative) = (string(&self.label().positive), string(&self.label().negative));
        Ok(format!(
            "SELECT (\n  SELECT CASE WHEN {holds} THEN {positive} ELSE {negative} END{cells}\n) \
             AS prediction\nFROM {table};\n"
        ))
    }

    /// A cell as the rule compares it, with NULL for a gap.
    fn cleaned(&self, cell: &str, input: &Input) -> String {
        let written = format!("CAST({cell} AS TEXT)");
        let text = format!("trim({written}, white_space.characters)");
        let value = match input.kind.case() {
            Some(Case::Ignored) => format!("lower({text})"),
            Some(Case::Matters) => text.clone(),
            None => {
                // A stored number can lose digits on its way through text.
                let number = format!(
                    "CASE WHEN {text} = {written}\n        THEN CAST({cell} AS DOUBLE PRECISION)\n        \
                     ELSE CAST({text} AS DOUBLE PRECISION) END"
                );
                self.gap_numbers()
                    .fold(number, |value, gap| format!("nullif({value}, {})", shortest(gap)))
            }
        };
        let value = match input.synonyms() {
            [] => value,
            synonyms => {
                let case = |&(word, meaning): &(&str, &str)| match input.kind.case() {
                    Some(_) => format!("WHEN {} THEN {}", string(word), string(meaning)),
                    None => format!("WHEN {} THEN {meaning}", string(word)),
                };
                let cases = joined(synonyms.iter().map(case), " ");
                format!("CASE lower({text}) {cases}\n        ELSE {value} END")
            }
        };
        let gaps = joined(self.all_gap_words().map(string), ", ");
        format!("CASE WHEN {text} NOT IN ({gaps})\n      THEN {value} END")
    }
}

/// What reading a table trims from a cell. SQL's own `trim` takes only the plain space.
fn white_space() -> String {
    ('\0'..='\u{3000}').filter(|character| character.is_whitespace()).collect()
}

fn comparison(cell: &str, test: &Test, case: Case) -> String {
    match test {
        Test::Flag => format!("{cell} = 1"),
        Test::Is(value) if case == Case::Ignored => format!("{cell} = lower({})", string(value)),
        Test::Is(value) => format!("{cell} = {}", string(value)),
        Test::Equals(number) => format!("{cell} = {}", shortest(*number)),
        Test::AtMost(number) => format!("{cell} <= {}", shortest(*number)),
        Test::Above(number) => format!("{cell} > {}", shortest(*number)),
        Test::Missing => format!("{cell} IS NULL"),
    }
}

fn chain(parts: impl Iterator<Item = String>, operator: &str) -> String {
    let mut parts = Vec::from_iter(parts);
    while parts.len() > LONGEST_CHAIN {
        parts = parts
            .chunks(LONGEST_CHAIN)
            .map(|group| format!("({})", group.join(operator)))
            .collect();
    }
    parts.join(operator)
}

fn identifier(name: &str) -> Result<String> {
    if name.contains('\0') {
        return Err(Error::new(format!("SQL cannot name {}, which has a NUL", quoted(name))));
    }
    Ok(format!("\"{}\"", name.replace('"', "\"\"")))
}

/// A NUL would end the query, and SQLite's shell drops a carriage return at the end of a line.
fn string(text: &str) -> String {
    let text = text.replace('\'', "''").replace('\0', "' || char(0) || '");
    format!("'{}'", text.replace("\r\n", "\r' || '\n"))
}
