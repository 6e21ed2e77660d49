//! A table of awkward names and cells, and models of every form and test over it.

use boolcore::Outer;
use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rules::{
    Condition, Dataset, Form, Input, Label, Model, Outcome, Prediction, Roles, Scorecard, Term,
    Test,
};
use tables::ReadOptions;

const WORDS: [&str; 7] =
    ["'); x --", "A\\\"b", "Two\nLines", "two\nlines", "NA", " 007 ", "Été 😀"];
const CLASSES: [&str; 3] = ["o'k\\", "=\"no\"", "Été"];
const DAY: f64 = 86_400.0;

/// A column, with its cells as a file writes them and as a database with types holds them.
pub(crate) struct Awkward {
    pub(crate) name: &'static str,
    pub(crate) sql_type: &'static str,
    cells: &'static [[&'static str; 2]],
}

pub(crate) const COLUMNS: [Awkward; 9] = [
    Awkward {
        name: "on\"; DROP TABLE data; --",
        sql_type: "BOOLEAN",
        cells: &[["0", "false"], ["1", "true"], ["1.0", "true"], ["", "NULL"]],
    },
    Awkward {
        name: "size\\",
        sql_type: "FLOAT4",
        cells: &[
            ["-2.5", "-2.5"],
            ["0.1", "0.1"],
            ["\t7.3\u{a0}", "7.3"],
            ["1e20", "1e20"],
            ["?", "NULL"],
            ["-999.0", "-999"],
        ],
    },
    Awkward { name: "it's\n# {x}", sql_type: "TEXT", cells: &[] },
    Awkward {
        name: "gène`",
        sql_type: "TEXT",
        cells: &[["Aa", "'Aa'"], ["aa", "'aa'"], ["AA", "'AA'"]],
    },
    Awkward {
        name: "Doors",
        sql_type: "INTEGER",
        cells: &[["2", "2"], ["3", "3"], ["4.0", "4"], ["null", "NULL"]],
    },
    Awkward {
        name: "price",
        sql_type: "DECIMAL(9, 2)",
        cells: &[["1.200,50 €", "1200.5"], ["2.500 €", "2500"], ["-3,25 €", "-3.25"], ["", "NULL"]],
    },
    Awkward {
        name: "day",
        sql_type: "DATE",
        cells: &[
            ["31.01.2024", "'2024-01-31'"],
            ["01.02.2024", "'2024-02-01'"],
            ["09.11.1969", "'1969-11-09'"],
            ["", "NULL"],
        ],
    },
    Awkward {
        name: "seen",
        sql_type: "TIMESTAMP",
        cells: &[
            ["2024-01-31 12:00:00", "'2024-01-31 12:00:00'"],
            ["2024-01-31 12:00:01", "'2024-01-31 12:00:01'"],
            ["", "NULL"],
        ],
    },
    Awkward {
        name: "from",
        sql_type: "TIME",
        cells: &[["1:30 PM", "'13:30:00'"], ["12:05 AM", "'00:05:00'"], ["", "NULL"]],
    },
];

/// Each row's cells as text, each with its SQL literal unless that is the text in quotes.
pub(crate) fn rows() -> Vec<Vec<(&'static str, Option<&'static str>)>> {
    let mut rng = oracles::stream(1, &["awkward"]);
    let mut cell = |column: &Awkward| match column.cells.choose(&mut rng) {
        Some(&[text, literal]) => (text, Some(literal)),
        None => (*WORDS.choose(&mut rng).unwrap(), None),
    };
    (0..120).map(|_| COLUMNS.iter().map(&mut cell).collect()).collect()
}

/// The table as CSV, with a label last.
pub(crate) fn file() -> String {
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        Vec::from_iter(cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))).join(",")
            + "\n"
    };
    let rows = rows()
        .into_iter()
        .enumerate()
        .map(|(row, cells)| line(&mut cells.iter().map(|cell| cell.0).chain([CLASSES[row % 2]])));
    line(&mut COLUMNS.iter().map(|column| column.name).chain(["y"])) + &String::from_iter(rows)
}

pub(crate) fn data() -> Dataset {
    let options = ReadOptions {
        missing: vec!["size\\=-999".into()],
        not_missing: vec!["NA".into()],
        ..ReadOptions::default()
    };
    Dataset::from_reader(
        file().as_bytes(),
        &options,
        &Roles { keeps_all: true, ..Roles::default() },
    )
    .unwrap()
}

fn conditions() -> Vec<Condition> {
    let levels =
        |levels: &[&str]| Vec::from_iter(levels.iter().map(|level| level.trim().to_owned()));
    let mut tests = vec![
        (0, Test::Flag(true)),
        (0, Test::Flag(false)),
        (1, Test::AtMost(7.25)),
        (1, Test::Above(7.35)),
        (1, Test::Between(-2.5, 0.15)),
        (2, Test::NotIn(levels(&WORDS[..2]))),
        (3, Test::In(levels(&["Aa", "AA"]))),
        (3, Test::NotIn(levels(&["aa"]))),
        (4, Test::Equals(vec![2.0, 4.0])),
        (4, Test::Differs(vec![3.0])),
        (5, Test::Above(1200.0)),
        (5, Test::AtMost(2000.0)),
        (6, Test::Above(19_753.0 * DAY)),
        (6, Test::AtMost(0.0)),
        (7, Test::Above(19_753.5 * DAY)),
        (8, Test::AtMost(13.0 * 3600.0)),
    ];
    tests.extend(WORDS.map(|word| (2, Test::In(levels(&[word])))));
    tests.extend(
        (0..COLUMNS.len()).flat_map(|column| [(column, Test::Missing), (column, Test::Known)]),
    );
    tests.into_iter().map(|(column, test)| Condition::new(COLUMNS[column].name, test)).collect()
}

fn forms(terms: usize, classes: usize, rng: &mut Rng) -> Vec<Form> {
    let outcome = |place: usize, class: usize| {
        let odds = Vec::from_iter(
            (0..classes).map(|other| (1 + place + 5 * usize::from(other == class)) as f64),
        );
        Outcome {
            class,
            probabilities: odds.iter().map(|own| own / odds.iter().sum::<f64>()).collect(),
            support: Vec::new(),
        }
    };
    let scores = if classes == 2 { 1 } else { classes };
    let card = Scorecard {
        points: (0..terms)
            .map(|_| (0..scores).map(|_| rng.random_range(-3..=3)).collect())
            .collect(),
        bases: (0..scores).map(|_| f64::from(rng.random_range(0..4)) / 4.0).collect(),
        unit: 0.7,
        cutoff: (classes == 2).then(|| rng.random_range(-1..=1)),
        support: Vec::new(),
    };
    let list = (0..=terms).map(|place| outcome(place, rng.random_range(0..classes))).collect();
    let mut forms = vec![Form::Scorecard(card), Form::List(list)];
    if classes == 2 {
        let (counts, table) =
            (boolcore::Bits::random(terms + 1, rng), boolcore::Bits::random(1 << terms, rng));
        let outers =
            [Outer::NoneOf, Outer::Odd, Outer::Even, Outer::Count(counts), Outer::Table(table)];
        forms.extend(
            outers.map(|outer| Form::Logic { outer, outcomes: [outcome(0, 0), outcome(1, 1)] }),
        );
        forms.push(Form::Causes(
            (0..=terms).map(|place| outcome(place, usize::from(place < terms))).collect(),
        ));
    }
    forms
}

/// A model of each condition alone, and of each form with random terms.
pub(crate) fn models(data: &Dataset) -> Vec<Model> {
    let (conditions, mut rng) = (conditions(), oracles::stream(1, &["models"]));
    let model = |classes: usize, terms: &[Term], form| {
        let label = Label {
            classes: CLASSES[..classes].iter().map(|&class| class.into()).collect(),
            ..data.label().clone()
        };
        let is_used = |name: &str| {
            terms.iter().flat_map(|term| &term.conditions).any(|condition| condition.column == name)
        };
        let fields = data
            .inputs()
            .columns()
            .iter()
            .filter(|column| is_used(column.name()))
            .map(|column| column.field().clone());
        let inputs = fields.map(Input::of);
        Model::new(label, inputs.collect(), terms.to_vec(), form).unwrap()
    };
    let mut models = Vec::new();
    for condition in &conditions {
        let term = Term { conditions: vec![condition.clone()], support: Vec::new() };
        models.push(model(2, &[term], forms(1, 2, &mut rng).pop().unwrap()));
    }
    for (count, classes) in [(0, 2), (0, 3), (3, 2), (4, 2), (5, 3), (5, 3)] {
        let mut condition = || Condition {
            or_missing: rng.random(),
            ..conditions[..conditions.len() - 16].choose(&mut rng).unwrap().clone()
        };
        let terms = Vec::from_iter((0..count).map(|term| Term {
            conditions: (0..=term % 2).map(|_| condition()).collect(),
            support: Vec::new(),
        }));
        models.extend(
            forms(count, classes, &mut rng).into_iter().map(|form| model(classes, &terms, form)),
        );
    }
    models
}

/// Checks a line of a class and its probabilities, with `|` between them.
#[track_caller]
pub(crate) fn assert_says(line: &str, model: &Model, expected: &Prediction, export: &str) {
    let (class, probabilities) = line.split_once('|').unwrap_or_else(|| panic!("{line}\n{export}"));
    let probabilities =
        Vec::from_iter(probabilities.split('|').map(|text| text.parse().unwrap_or(f64::NAN)));
    let are_close = probabilities
        .iter()
        .zip(&expected.probabilities)
        .all(|(found, wanted): (&f64, _)| (found - wanted).abs() < 1e-9);
    let is_same = class == model.label().classes[expected.class]
        && are_close
        && probabilities.len() == expected.probabilities.len();
    assert!(is_same, "{line} is not {expected:?}\n{export}");
}
