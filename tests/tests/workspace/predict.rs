//! `boollearn predict`, `show` and `export`. The `rules` crate tests the exports themselves.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{BOOLLEARN, boollearn, finish, json, root};

fn model() -> String {
    root().join("docs/examples/frost.json").display().to_string()
}

#[test]
fn predict_reads_standard_input_with_the_reading_options() {
    let mut command = boollearn(&["predict", &model(), "-", "--decimal=comma", "--missing", "-99"]);
    command.write_stdin("WINDY;dusk;sky\n0;4,5;clear\n0;-99;clear\n0;3;foggy\n");
    let (labels, notes) = finish(&mut command, 0);
    assert_eq!(labels, "yes\nno\nno\n");
    assert!(notes.contains("\"foggy\""), "{notes}");
}

#[test]
fn bad_input_prints_no_label_and_ends_with_status_2() {
    let mut command = boollearn(&["predict", &model(), "-"]);
    let (labels, error) = finish(command.write_stdin("windy,dusk,sky\n0,1,clear\n2,1,clear\n"), 2);
    assert_eq!(labels, "");
    assert!(error.starts_with("error: standard input, line 3: column \"windy\""), "{error}");

    let (_, error) = finish(boollearn(&["export", "-", "--to", "sql"]).write_stdin("a,b\n"), 2);
    assert!(error.contains("not a boollearn model"), "{error}");
    assert!(finish(&mut boollearn(&["predict", "absent.json", "-"]), 2).1.contains("absent.json"));
}

#[test]
fn predict_ends_quietly_when_its_reader_does() {
    let table = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&table, format!("windy,dusk,sky\n{}", "0,1,clear\n".repeat(200_000))).unwrap();
    let mut command = Command::new(BOOLLEARN);
    command.args(["predict", &model()]).arg(table.path());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "yes");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn export_prints_what_the_crate_writes() {
    let loaded = rules::Model::load(model()).unwrap();
    let export =
        |to| finish(&mut boollearn(&["export", &model(), "--to", to, "--table", "t"]), 0).0;
    let mut options = rules::SqlOptions::default();
    options.table = "t".into();
    assert_eq!(export("sql"), loaded.to_sql(&options).unwrap());
    assert_eq!(export("python"), loaded.to_python());
    assert_eq!(export("pla"), loaded.to_pla().unwrap());
}

#[test]
fn a_saved_rule_is_explained_row_by_row_and_judged_on_a_later_table() {
    let folder = tempfile::tempdir().unwrap();
    let (pumps, run) = (root().join("docs/examples/pumps.csv"), |arguments: &[&str]| {
        let mut command = boollearn(arguments);
        command.current_dir(&folder);
        command
    });
    let pumps = pumps.to_str().unwrap();
    let fitted =
        json(&mut run(&["fit", pumps, "--output", "model.json", "--report", "fit.html", "--json"]));
    assert!(fitted["frontier"].is_null());
    let shown = json(&mut run(&["show", "model.json", pumps, "--report", "show.html", "--json"]));
    assert_eq!(
        (&shown["test_error"], &shown["formula"]),
        (&fitted["train_error"], &fitted["formula"])
    );
    assert!(shown["drift"].as_array().unwrap().is_empty());
    let page = std::fs::read_to_string(folder.path().join("fit.html")).unwrap();
    assert!(page.contains("Error against size") && page.contains("--output model.json"));

    let mut command = run(&["predict", "model.json", "-", "--id", "pump", "--proba", "--explain"]);
    let (rows, notes) = finish(
        command.write_stdin(
            "pump,hours,vibration,seal,inspected\n007,100,,steel,no\n8,100,9,steel,no\n",
        ),
        0,
    );
    let rows = Vec::from_iter(rows.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(rows[0], ["pump", "prediction", "p(no)", "p(yes)", "reasons"]);
    assert_eq!([rows[1][0], rows[1][1], rows[1][4]], ["007", "no", "no term holds"]);
    assert!(
        rows[2][3].parse::<f64>().unwrap() > 0.9
            && rows[2][4] == "vibration > 7.25 and inspected = no"
    );
    assert!(notes.contains("\"vibration\" is missing"), "{notes}");
}
