//! The Python and PLA exports, and the listing of predictions.

use std::fs;
use std::process::Command;

use boolcore::{Bits, Columns, Outer};
use rules::{Condition, Dataset, Form, Input, Listing, Model, Outcome, Term, Test};
use tables::ReadOptions;

use crate::awkward::{self, assert_says};
use crate::support::{assert_refused, fit, is_installed, run, table};

/// Prints each row's class and probabilities by each module that is named.
const DRIVER: &str = "
import csv, importlib, sys
rows = list(csv.DictReader(open('data.csv', newline='')))
for module in map(importlib.import_module, sys.argv[1:]):
    for row in rows:
        print(module.predict(row), *module.predict_proba(row).values(), sep='|')
";

fn python() -> Command {
    let mut command = Command::new("python3");
    command.args(["-X", "utf8", "-S"]);
    command
}

#[test]
fn python_agrees_on_every_row() {
    if !is_installed("python3") {
        return;
    }
    let (data, folder) = (awkward::data(), tempfile::tempdir().unwrap());
    let models = awkward::models(&data);
    let names = Vec::from_iter((0..models.len()).map(|number| format!("model{number}")));
    fs::write(folder.path().join("data.csv"), awkward::file()).unwrap();
    for (name, model) in names.iter().zip(&models) {
        fs::write(folder.path().join(name).with_extension("py"), model.to_python()).unwrap();
    }
    let printed = run(python().args(["-c", DRIVER]).args(&names).current_dir(&folder), "").unwrap();
    let mut lines = printed.lines();
    for model in &models {
        for expected in model.predict(data.inputs()).unwrap().iter() {
            assert_says(lines.next().unwrap(), model, expected, &model.to_json());
        }
    }
}

/// A model that says yes where `a` is the first of two values.
fn model_of([first, second]: [&str; 2]) -> Model {
    let file = table("a,y", 40, 1, |row, _| {
        [format!("{first},yes"), format!("{second},no")][row % 2].clone()
    });
    let options = ReadOptions {
        text: Vec::from_iter((first == "20").then(|| "a".into())),
        ..ReadOptions::default()
    };
    rules::fit(
        &Dataset::from_reader(file.as_bytes(), &options, &Default::default()).unwrap(),
        &Default::default(),
    )
    .unwrap()
    .model
}

#[test]
fn python_takes_the_types_of_a_data_frame() {
    if !is_installed("python3") {
        return;
    }
    for (trained, cells) in [
        (["20", "31"], "20.0, 31.0"),
        (["t", "f"], "True, 0"),
        (["1", "0"], "'TRUE', float('nan')"),
        (["2024-02-01", "2024-01-31"], "datetime(2024, 2, 1), datetime(2024, 1, 31, 23)"),
        (["7.3", "7.4"], "7.300000190734863, 7.400000095367432"),
    ] {
        let script = format!(
            "__name__ = 'model'\nexec(sys.stdin.read())\nprint(*[predict({{'a': cell}}) for cell in ({cells})])"
        );
        let printed = run(
            python().args(["-c", &format!("import sys\n{script}")]),
            &model_of(trained).to_python(),
        );
        assert_eq!(printed.unwrap(), "yes no\n", "{cells}");
    }
}

#[test]
fn the_python_program_reads_a_file_as_predict_does() {
    if !is_installed("python3") {
        return;
    }
    let program = model_of(["1", "0"]).to_python();
    let printed = |file: &str| run(python().args(["-c", &program]), file);
    assert_eq!(printed("\na;b;b;\n1;0;0;\n\t;;\n \n0;1;1\n").unwrap(), "yes\nno\n");
    assert_eq!(printed(&format!("a,b\n1,{}\n", "x".repeat(200_000))).unwrap(), "yes\n");
    for refused in ["a,a\n1,0\n", "a,b\n1,\"open\n0,x\n", "a\n2\n"] {
        assert!(printed(refused).is_err(), "{refused}");
    }
}

fn assert_pla_agrees(model: &Model) {
    let (formula, variables) = model.formula().unwrap();
    let pla = Dataset::from_text(&model.to_pla().unwrap()).unwrap();
    assert_eq!(pla.rows(), 1 << variables.names.len().max(1));
    let columns =
        pla.inputs().columns().iter().map(|column| column.values().select(|bit| bit == 1.0));
    let expected = formula.eval_columns(&Columns::new(columns.collect(), pla.rows()));
    assert!(pla.labels().iter().map(|&label| label == 1).eq(expected.iter()));
}

#[test]
fn a_pla_is_the_models_formula_and_abc_reads_it() {
    let models = awkward::models(&awkward::data());
    let (binary, others): (Vec<_>, Vec<_>) =
        models.iter().partition(|model| model.label().positive().is_some());
    binary.iter().copied().for_each(assert_pla_agrees);
    assert_refused(others[0].to_pla(), &["two classes"]);
    if is_installed("berkeley-abc") {
        let folder = tempfile::tempdir().unwrap();
        let script = String::from_iter(binary.iter().enumerate().map(|(number, model)| {
            fs::write(folder.path().join(format!("{number}.pla")), model.to_pla().unwrap())
                .unwrap();
            format!("read_pla {number}.pla; print_stats; ")
        }));
        let printed =
            run(Command::new("berkeley-abc").args(["-q", &script]).current_dir(&folder), "")
                .unwrap();
        assert_eq!(printed.matches("i/o =").count(), binary.len(), "{printed}");
    }
}

#[test]
fn a_pla_of_many_conditions_is_written_or_refused() {
    let parity = |terms: usize, size: usize| {
        let names = Vec::from_iter((0..terms * size).map(|var| format!("x{var}")));
        let data =
            Dataset::from_text(&format!("{},y\n{}1\n", names.join(","), "0,".repeat(names.len())))
                .unwrap();
        let term = |names: &[String]| Term {
            conditions: names.iter().map(|name| Condition::new(name, Test::Flag(true))).collect(),
            support: Vec::new(),
        };
        let fields = data.inputs().columns().iter().map(|column| column.field().clone());
        let inputs = fields.map(Input::of);
        let outer = Outer::Count(Bits::passing(&Vec::from_iter(0..=terms), |count| count % 2 == 1));
        let outcomes =
            [0, 1].map(|class| Outcome { class, probabilities: Vec::new(), support: Vec::new() });
        Model::new(
            data.label().clone(),
            inputs.collect(),
            names.chunks(size).map(term).collect(),
            Form::Logic { outer, outcomes },
        )
        .unwrap()
    };
    assert_pla_agrees(&parity(3, 6));
    assert_refused(parity(40, 1).to_pla(), &["cubes"]);
    assert_refused(parity(2000, 1).to_pla(), &["33554 cubes of 2000 inputs"]);
}

#[test]
fn a_listing_is_csv_in_which_no_cell_is_a_formula() {
    let model =
        fit(&table("@a,y", 40, 1, |row, _| ["1,=1+1", "0,-"][row % 2].into()), |_| {}).model;
    let file = "id,@a\n007,1\n\"x,\"\"y\",0\n=cmd(),0\n-5,0\n";
    let (table, ids) =
        model.read_from(file.as_bytes(), &ReadOptions::default(), Some("ID")).unwrap();
    let written = |id, probabilities, reasons| {
        let mut text = Vec::new();
        Listing::new(&model, &table, probabilities, reasons).unwrap().write(id, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    assert_eq!(written(None, false, false), "=1+1\n-\n-\n-\n");
    let expected = "id,prediction,reasons\n007,'=1+1,'@a\n\"x,\"\"y\",-,no term holds\n'=cmd(),-,no term holds\n-5,-,no term holds\n";
    assert_eq!(written(Some(("id", ids.as_ref().unwrap())), false, true), expected);
    assert!(written(None, true, false).starts_with("prediction,p(-),p(=1+1)\n'=1+1,0.00"));
}
