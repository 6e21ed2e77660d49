//! Exported SQL is run on real databases, and must give what `predict` does on every row.
//!
//! PostgreSQL and MariaDB are those that `.ci/databases.sh` starts.

use std::process::Command;

use rules::{Dialect, Model, SqlOptions};

use crate::awkward::{self, COLUMNS, assert_says};
use crate::support::{fit, is_at_hand, is_installed, predict, run, table};

/// A database's client. Each run has its own temporary tables.
struct Database {
    dialect: Dialect,
    program: &'static str,
    arguments: Vec<String>,
}

impl Database {
    fn all() -> Vec<Self> {
        let database = |dialect, program, arguments: &str| {
            is_installed(program).then(|| Self {
                dialect,
                program,
                arguments: arguments.split(' ').map(String::from).collect(),
            })
        };
        let port = |variable| {
            Some(std::env::var(variable).unwrap_or_default())
                .filter(|port| is_at_hand(variable, !port.is_empty()))
        };
        let postgres = |port| {
            database(
                Dialect::Postgres,
                "psql",
                &format!("-X -qAt -v ON_ERROR_STOP=1 -h 127.0.0.1 -U postgres -p {port}"),
            )
        };
        let flags = "--no-defaults --batch --raw --skip-column-names --binary-mode --skip-print-query-on-error --default-character-set=utf8mb4";
        let mariadb = |port| {
            database(
                Dialect::Mysql,
                "mariadb",
                &format!("{flags} -h 127.0.0.1 -u root -P {port} test"),
            )
        };
        let all = [
            database(Dialect::Sqlite, "sqlite3", "-bail -list"),
            database(Dialect::Duckdb, "duckdb", "-bail -list -noheader"),
            port("BOOLLEARN_POSTGRES_PORT").and_then(postgres),
            port("BOOLLEARN_MARIADB_PORT").and_then(mariadb),
        ];
        all.into_iter().flatten().collect()
    }

    /// The rows that a script gives, with `|` between their cells.
    fn run(&self, script: &str) -> Result<Vec<String>, String> {
        let printed = run(
            Command::new(self.program).args(&self.arguments).env("PGCLIENTENCODING", "UTF8"),
            script,
        )?;
        Ok(printed.lines().map(|line| line.replace('\t', "|")).collect())
    }

    fn string(&self, text: &str) -> String {
        let text =
            if self.dialect == Dialect::Mysql { text.replace('\\', "\\\\") } else { text.into() };
        format!("'{}'", text.replace('\'', "''"))
    }

    /// The script that makes the table `data`, whose column `key` numbers its rows.
    fn load(&self, columns: &[(&str, &str)], rows: impl Iterator<Item = Vec<String>>) -> String {
        let quote = if self.dialect == Dialect::Mysql { "`" } else { "\"" };
        let column = |(name, kind): &(&str, &str)| {
            let kind = if self.dialect == Dialect::Mysql {
                kind.replace("TIMESTAMP", "DATETIME")
            } else {
                (*kind).into()
            };
            format!("{quote}{}{quote} {kind}", name.replace(quote, &quote.repeat(2)))
        };
        let columns =
            Vec::from_iter([("key", "INTEGER")].iter().chain(columns).map(column)).join(", ");
        let rows = Vec::from_iter(
            rows.enumerate().map(|(key, cells)| format!("({key}, {})", cells.join(", "))),
        );
        let options = if self.dialect == Dialect::Mysql { "CHARSET utf8mb4" } else { "" };
        format!(
            "CREATE TEMPORARY TABLE data ({columns}) {options};\nINSERT INTO data VALUES {};\n",
            rows.join(",\n")
        )
    }

    fn query(&self, model: &Model, probabilities: bool) -> String {
        let mut options = SqlOptions::default();
        (options.dialect, options.id, options.probabilities) =
            (self.dialect, Some("key".into()), probabilities);
        model.to_sql(&options).unwrap()
    }

    /// The class of each of these cells of a column `a` of this type.
    fn classes(&self, model: &Model, kind: &str, cells: &[&str]) -> Result<Vec<String>, String> {
        let script = self.load(&[("a", kind)], cells.iter().map(|&cell| vec![cell.into()]))
            + &self.query(model, false);
        let mut lines = self.run(&script)?;
        lines.sort();
        Ok(lines.iter().map(|line| line.split_once('|').unwrap().1.replace("NULL", "")).collect())
    }
}

fn assert_all_agree(is_typed: bool) {
    let (data, rows) = (awkward::data(), awkward::rows());
    let models = awkward::models(&data);
    for database in Database::all() {
        let cell = |&(text, literal): &(&str, Option<&str>)| {
            literal.filter(|_| is_typed).map_or(database.string(text), String::from)
        };
        let columns =
            COLUMNS.map(|column| (column.name, if is_typed { column.sql_type } else { "TEXT" }));
        let queries = Vec::from_iter(models.iter().map(|model| database.query(model, true)));
        let script = database.load(&columns, rows.iter().map(|row| row.iter().map(cell).collect()))
            + &queries.concat();
        let lines =
            database.run(&script).unwrap_or_else(|error| panic!("{}: {error}", database.program));
        assert_eq!(lines.len(), models.len() * rows.len());
        for ((model, query), lines) in models.iter().zip(&queries).zip(lines.chunks(rows.len())) {
            let predictions = model.predict(data.inputs()).unwrap();
            let predictions = Vec::from_iter(predictions.iter());
            for (key, line) in lines.iter().map(|line| line.split_once('|').unwrap()) {
                let key: usize = key.parse().unwrap();
                assert_says(
                    line,
                    model,
                    predictions[key],
                    &format!("{} on {:?}\n{query}", database.program, rows[key]),
                );
            }
        }
    }
}

#[test]
fn they_agree_on_a_table_of_text() {
    assert_all_agree(false);
}

#[test]
fn they_agree_on_a_table_with_types() {
    assert_all_agree(true);
}

/// A model that says yes of the first of these cells of the column `a`.
fn model_of(cells: &[&str]) -> Model {
    let file = table("a,y", 60, 1, |row, _| {
        format!(
            "\"{}\",{}",
            cells[row % cells.len()],
            if row % cells.len() == 0 { "yes" } else { "no" }
        )
    });
    fit(&file, |settings| settings.validates = false).model
}

#[test]
fn a_model_meets_its_data_in_another_form() {
    let cases = [
        (&["t", "f"][..], "BOOLEAN", ["true", "false"]),
        (&["2", "4", "more"], "FLOAT8", ["2.0", "4.0"]),
        (&["20", "31", "more"], "DECIMAL(9, 2)", ["20", "31"]),
        (&["90.1 kg", "20.1 kg"], "TEXT", ["'91.5 kg'", "'19kg'"]),
        (&["1e9", "3", "4", "5", "6", "7"], "TEXT", ["'inf'", "'-inf'"]),
        (
            &["Friday, 05 July 2024", "Monday, 15 January 2024"],
            "TEXT",
            ["'Saturday, 06 July 2024'", "'Monday, 15 January 2024'"],
        ),
        (
            &["2024-01-31 13:00:00", "2024-01-31 12:00:00"],
            "TEXT",
            ["'2024-01-31 11:00:00-02:00'", "'2024-01-31 14:00:00+02:00'"],
        ),
        (&["7,5", "20,5"], "TEXT", ["'7.5'", "'1.020,5'"]),
        (&["-1,200.5", "-2.5"], "TEXT", ["'-1,300'", "'-130'"]),
        (&["1 200,5", "2,5"], "TEXT", ["'1 300'", "'13.5'"]),
        (&["(5)", "3", "4.5"], "TEXT", ["'(6)'", "'6'"]),
        (&["−5", "3", "4.5"], "TEXT", ["'−6'", "'6'"]),
        (&["9.5", "3.5", "#DIV/0!", "2.5"], "TEXT", ["'9.75'", "'#REF!'"]),
        (&["7.3", "7.4", "7.5"], "FLOAT4", ["7.3", "7.4"]),
        (&["0.111061", "0.111062"], "FLOAT8", ["0.111061", "0.111062"]),
        (
            &["2024-01-31", "2024-02-01"],
            "TIMESTAMP",
            ["'2024-01-31 00:00:00'", "'2024-02-01 00:00:00'"],
        ),
    ];
    for database in Database::all() {
        for (trained, kind, stored) in cases {
            assert_eq!(
                database.classes(&model_of(trained), kind, &stored).unwrap(),
                ["yes", "no"],
                "{} {kind}",
                database.program
            );
        }
    }
}

#[test]
fn a_word_among_numbers_gets_no_class() {
    let model = model_of(&["-1.5", "3.5"]);
    assert!(predict(&model, "a\nunknown\n").is_err());
    for database in Database::all() {
        match database.classes(&model, "TEXT", &["'unknown'", "'-2'", "'3 or 4'"]) {
            Ok(classes) => assert_eq!(classes, ["", "yes", ""], "{}", database.program),
            Err(error) => assert!(error.contains("unknown"), "{error}"),
        }
    }
}

#[test]
fn a_comma_that_is_not_between_thousands_is_not_dropped() {
    let model = model_of(&["1,200.5", "2.5"]);
    for database in Database::all() {
        match database.classes(&model, "TEXT", &["'900,5'"]) {
            Ok(classes) => assert_eq!(classes, [""], "{}", database.program),
            Err(error) => assert!(error.contains("900,5"), "{error}"),
        }
    }
}

#[test]
fn a_table_may_be_in_a_schema() {
    for database in Database::all() {
        let mut options = SqlOptions::default();
        let schema = match database.dialect {
            Dialect::Postgres => "pg_temp",
            Dialect::Mysql => "test",
            _ => "temp",
        };
        (options.dialect, options.table) = (database.dialect, format!("{schema}.data"));
        let script = database.load(&[("a", "INTEGER")], [vec!["5".into()]].into_iter())
            + &model_of(&["5", "9"]).to_sql(&options).unwrap();
        assert_eq!(database.run(&script).unwrap(), ["yes"]);
    }
}
