//! Which crate may depend on which.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::root;

const OURS: [&str; 11] = [
    "boolcore",
    "oracles",
    "mmq-learner",
    "bdd-learner",
    "kterm-learner",
    "probe",
    "tables",
    "plots",
    "rules",
    "harness",
    "boollearn",
];

/// Every crate that a program pulls in by depending on `name` alone.
fn pulled_in(name: &str) -> BTreeSet<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--offline", "--edges", "normal", "--prefix", "none", "--package", name]);
    let output = cargo.current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().skip(1).filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

#[test]
fn arrows_point_down_only() {
    let layers: [(&str, &[&str]); 10] = [
        ("boolcore", &[]),
        ("oracles", &["boolcore"]),
        ("tables", &["boolcore"]),
        ("mmq-learner", &["boolcore", "oracles"]),
        ("bdd-learner", &["boolcore", "oracles"]),
        ("kterm-learner", &["boolcore", "oracles"]),
        ("plots", &[]),
        ("rules", &["boolcore", "oracles", "kterm-learner", "tables", "plots"]),
        ("harness", &["boolcore", "oracles", "plots"]),
        ("probe", &["boolcore", "oracles"]),
    ];
    for (name, below) in layers {
        let crates = pulled_in(name);
        assert_eq!(Vec::from_iter(OURS.into_iter().filter(|ours| crates.contains(*ours))), below);
        for command_line in ["clap", "indicatif", "tracing-subscriber", "anyhow"] {
            assert!(!crates.contains(command_line), "{name} pulls in {command_line}");
        }
    }
}

#[test]
fn a_learner_pulls_in_no_files_plots_or_processes() {
    for name in ["boolcore", "oracles", "mmq-learner", "bdd-learner", "kterm-learner", "probe"] {
        let crates = pulled_in(name);
        for heavy in ["askama", "bincode", "calamine", "csv", "nix", "process-wrap", "toml"] {
            assert!(!crates.contains(heavy), "{name} pulls in {heavy}");
        }
    }
}

#[test]
fn an_experiment_compiles_no_reader_of_tables() {
    let crates = pulled_in("xtask");
    assert!(
        ["arrow-array", "parquet", "rules", "tables"].iter().all(|heavy| !crates.contains(*heavy))
    );
}
