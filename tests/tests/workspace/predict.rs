//! `boollearn predict` and `export`. The `tables` crate tests the formats themselves.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{BOOLLEARN, boollearn, finish, root};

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
    let loaded = tables::Model::load(model().as_ref()).unwrap();
    let export =
        |to| finish(&mut boollearn(&["export", &model(), "--to", to, "--table", "t"]), 0).0;
    assert_eq!(export("sql"), loaded.to_sql("t").unwrap());
    assert_eq!(export("python"), loaded.to_python());
    assert_eq!(export("pla"), loaded.to_pla().unwrap());
}
