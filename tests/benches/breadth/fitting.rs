//! The options of `fit` and of a saved model, and tables of hard shapes.

use std::fs;

use anyhow::{Ok, Result};
use oracles::Rng;
use rand::RngExt;
use rules::{Dataset, Settings};

use crate::case::{Case, Sizes, run, timed};
use crate::files::ROWS;
use crate::samples::{rng, table_file, write_table};

/// One row of a table of this size, with its label last.
type Row = fn(usize, &mut Rng) -> Vec<String>;

/// A table's name, its sizes, its number of rows at a size, and one of those.
type Shape = (&'static str, Sizes, fn(usize) -> usize, Row);

const SHAPES: [Shape; 5] = [
    (
        "400 rows of random labels",
        (200, 2000, "columns"),
        |_| 400,
        |columns, rng| {
            let label = rng.random_range(0..2);
            labelled(&numbers(columns, rng), label)
        },
    ),
    (
        "500 rows of three conditions",
        (1000, 10_000, "columns"),
        |_| 500,
        |columns, rng| {
            let row = numbers(columns, rng);
            labelled(&row, usize::from(row[7] > 300 && row[70] <= 700 && row[700] > 200))
        },
    ),
    (
        "50 weak effects",
        (400, 40_000, "rows"),
        |rows| rows,
        |_, rng| {
            let row = numbers(50, rng);
            labelled(
                &row,
                usize::from(row.iter().sum::<usize>() + rng.random_range(0..4000) > 27_000),
            )
        },
    ),
    (
        "five columns of categories",
        (10, 100, "categories"),
        |_| 50_000,
        |categories, rng| {
            let codes = [(); 5].map(|()| rng.random_range(0..categories));
            let label = (codes[0] < categories / 10 || codes[1] == 3) != rng.random_bool(0.1);
            codes.iter().map(|code| format!("v{code}")).chain([label.to_string()]).collect()
        },
    ),
    (
        "20,000 rows of many classes",
        (3, 5, "classes"),
        |_| 20_000,
        |classes, rng| {
            let row = numbers(20, rng);
            labelled(&row, (row[0] + row[1] + rng.random_range(0..200)) * classes / 2200)
        },
    ),
];

fn numbers(count: usize, rng: &mut Rng) -> Vec<usize> {
    (0..count).map(|_| rng.random_range(0..1000)).collect()
}

fn labelled(row: &[usize], class: usize) -> Vec<String> {
    row.iter().map(usize::to_string).chain([format!("class {class}")]).collect()
}

fn write_shape(shape: usize, size: usize) -> Result<()> {
    let ((_, _, rows, row), mut rng) = (SHAPES[shape], rng("shapes"));
    let names = (0..row(size, &mut rng).len()).map(|place| format!("c{place}"));
    let lines =
        [Vec::from_iter(names)].into_iter().chain((0..rows(size)).map(|_| row(size, &mut rng)));
    Ok(fs::write("shape.csv", String::from_iter(lines.map(|cells| cells.join(",") + "\n")))?)
}

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (shape, (name, sizes, ..)) in SHAPES.into_iter().enumerate() {
        let name = format!("fit {name}");
        let in_crate = Case::in_crate(&name, sizes, |_| {
            let data = Dataset::read("shape.csv", &Default::default(), &Default::default())?;
            timed(|| Ok(rules::fit(&data, &Settings::default())?))
        });
        let command = Case::command(&name, sizes, |_| "fit shape.csv".into());
        cases.extend(
            [in_crate, command].map(|case| case.after(move |size| write_shape(shape, size))),
        );
    }
    let lines = [
        "fit TABLE --form scorecard",
        "fit TABLE --form list --increasing c17",
        "fit TABLE --weights c15 --groups c8",
        "fit TABLE --time c16 --min-recall 0.9",
        "fit TABLE --report SCRATCH",
        "predict fitted.json TABLE --id c15 --proba",
        "predict fitted.json TABLE --explain",
        "show fitted.json TABLE",
    ];
    cases.extend(lines.map(|line| {
        let name = line.replace(" TABLE", "").replace(" SCRATCH", "").replace(" fitted.json", "");
        let case =
            Case::command(&name, ROWS, move |rows| line.replace("TABLE", &table_file("csv", rows)));
        case.after(|rows| {
            write_table("csv", rows)?;
            run(&format!("fit {} --output fitted.json", table_file("csv", rows)))
        })
    }));
    cases
}
