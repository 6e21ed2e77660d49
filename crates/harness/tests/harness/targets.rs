//! Studies that name their targets, and studies of black boxes.

use std::collections::BTreeSet;
use std::fs;

use boolcore::Formula;
use harness::{Experiment, Shard};

use crate::toys::{Row, finished, read, registry, rows, run_in};

const HALF_ADDER: &str = "aag 6 3 0 2 3\n2\n4\n6\n12\n8\n8 2 4\n10 3 5\n12 9 11\n";

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn a_folder_beside_the_spec_gives_a_target_for_each_output_and_an_edit_is_noticed() {
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let write = |name, text| fs::write(folder.path().join("c").join(name), text).unwrap();
    fs::create_dir(folder.path().join("c")).unwrap();
    write("half.aag", HALF_ADDER);
    write("f.cnf", "p cnf 4 1\n1 -2 0\n");
    write("README", "not a circuit");
    let spec = "[[exact]]\nlearners = 'toy'\ncircuits = 'c'\ntrials = 1";
    let run = || {
        let experiment = Experiment::from_spec_in(spec, folder.path(), &registry())?;
        experiment.start(out.path(), Shard::WHOLE)?.finish(|| ())
    };
    run().unwrap();
    let rows = rows(&out);
    assert_eq!(column(&rows, "target"), ["f", "half y1", "half y2"]);
    // The toy proposes one formula more than the target has positive points.
    assert_eq!(column(&rows, "equivalence_queries"), ["13", "5", "3"]);
    assert_eq!(column(&rows, "success"), ["true"; 3]);

    write("f.cnf", "p cnf 4 1\n1 2 0\n");
    assert!(run().unwrap_err().to_string().contains("another spec"));
    write("f.cnf", "p cnf 4 1\n1 9 0\n");
    assert!(run().unwrap_err().to_string().contains("f.cnf, line 2"));
}

#[test]
fn inputs_are_shuffled_by_trial_and_alike_for_every_learner() {
    let spec =
        "[[exact]]\nlearners = ['toy', 'twin']\nformulas.both = 'x1 & x2'\nvars = 6\ntrials = 8";
    let rows = rows(&finished(spec));
    let signatures = column(&rows, "signature");
    assert_eq!(signatures[..8], signatures[8..]);
    assert!(BTreeSet::from_iter(signatures).len() > 3);
    assert!(rows.iter().all(|row| row["target"] == "both" && row["equivalence_queries"] == "17"));
}

#[test]
fn a_registry_adds_a_family() {
    let all = |inputs, _: &mut _| Ok(Formula::and((0..inputs).map(Formula::var)));
    let registry = registry().target("all", all).target("wide", |_, _| Ok(Formula::var(50)));
    let spec =
        |name| format!("[[exact]]\nlearners = 'toy'\ntargets = '{name}'\ninputs = 5\nvars = 7");
    let row = Experiment::from_spec(&spec("all"), &registry).unwrap().replay(0).unwrap();
    assert!(row.contains(&("equivalence_queries".into(), "5".into())));
    let error = Experiment::from_spec(&spec("wide"), &registry).err().unwrap();
    assert!(error.to_string().contains("uses x51"));
}

#[test]
fn a_box_is_judged_by_its_error_and_noise_costs_queries() {
    let spec =
        "[[infer]]\nlearners = 'toy'\ntargets = 'adder'\ninputs = 6\nnoise = [0, 0.05]\ntrials = 3";
    let directory = finished(spec);
    let found = rows(&directory);
    assert!(found.iter().all(|row| row["status"] == "certified" && row["equivalent"] == "1"));
    let queries = column(&found, "membership_queries");
    let queries = Vec::from_iter(queries.iter().map(|count| count.parse::<u32>().unwrap()));
    let (steady, noisy) = queries.split_at(3);
    assert!(steady.iter().max() < noisy.iter().min(), "{queries:?}");
    assert!(read(&directory, "report.md").contains("black box"));
    assert_eq!(run_in(directory.path(), spec, Shard::WHOLE).unwrap(), 0);

    // A sample for this ε is too small to meet the one positive point.
    let needle = "x1 & x2 & x3 & x4 & x5 & x6 & x7 & x8 & x9 & x10";
    let spec =
        format!("[[infer]]\nlearners = 'toy'\nformulas = '{needle}'\nepsilon = 0.5\ntrials = 1");
    let row = &rows(&finished(&spec))[0];
    assert_eq!(row["uniform_error"].parse(), Ok(1.0 / 1024.0));
    assert_eq!([&row["success"], &row["equivalent"]], ["true", "0"]);
}

#[test]
fn a_fault_in_the_targets_names_its_key_and_line() {
    for (keys, complaint) in [
        ("", "`targets`: this study needs"),
        ("targets = 'adder'", "`inputs`: this study needs"),
        ("targets = 'multiplier'\ninputs = 4", "line 3: `targets`: there is no family"),
        ("targets = 'adder'\ninputs = 2", "line 4: `inputs`"),
        ("targets = 'adder'\ninputs = 6\nvars = 4", "the target has 6 inputs"),
        ("targets = 'adder'\nformulas = 'x1'", "line 4: `formulas`: `targets` is given too"),
        ("formulas = ['x1',\n'x1 &']", "line 4: `formulas`"),
        ("formulas = ['x1', 'x1']", "two targets are called"),
        ("formulas = 'a & b'", "the variables are x1, x2"),
        ("formulas = {}", "no target"),
        ("formulas = 'x1'\nnoise = 0.5", "line 4: `noise`"),
        ("formulas = 'x11'", "too many points"),
        ("circuits = 'absent'", "cannot read absent"),
        ("circuits = 'src'", "no AIGER or DIMACS file"),
    ] {
        let spec = format!("[[infer]]\nlearners = 'toy'\n{keys}");
        let error = Experiment::from_spec(&spec, &registry()).err().unwrap().to_string();
        assert!(error.contains(complaint), "{keys}: {error}");
    }
}
