use std::collections::BTreeSet;

use harness::{Experiment, Shard};

use crate::toys::{EXACT, Row, finished, read, registry, rows, run_in};

fn fields<'a, const N: usize>(row: &'a Row, names: [&str; N]) -> [&'a str; N] {
    names.map(|name| row.get(name).map_or("", String::as_str))
}

#[test]
fn threads_and_shards_leave_the_rows_alone() {
    let spec =
        format!("trials = 7\n{EXACT}lies = [0, 2]\nparams.toy.queries = 9\n[[claims]]\ntrials = 5");
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let expected = rows(&on(1).install(|| finished(&spec)));
    assert_eq!(expected.len(), 7 * 8 + 5 * 6);
    assert_eq!(rows(&on(5).install(|| finished(&spec))), expected);

    let sharded = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for shard in ["0/4", "2/4"] {
            scope.spawn(|| run_in(sharded.path(), &spec, shard.parse().unwrap()).unwrap());
        }
    });
    let missing = harness::report(sharded.path()).unwrap().missing.unwrap();
    assert_eq!(missing, "43 of 86 trials are missing, from shards 1/4, 3/4");
    assert_eq!(run_in(sharded.path(), &spec, Shard::WHOLE).unwrap(), 43);
    assert_eq!(rows(&sharded), expected);
}

#[test]
fn a_target_depends_on_the_seed_the_shape_and_the_number_alone() {
    let targets = |spec: &str| -> BTreeSet<_> {
        let rows = rows(&finished(spec));
        rows.iter()
            .map(|row| fields(row, ["vars", "trial", "signature"]).map(String::from))
            .collect()
    };
    let plain = targets(EXACT);
    assert_eq!(plain.len(), 2 * 20);
    assert!(plain.iter().map(|[.., signature]| signature).collect::<BTreeSet<_>>().len() > 5);
    assert_eq!(targets(&(EXACT.replace("[4, 5]", "[5, 4]") + "name = 'b'\nlies = [3, 9]")), plain);
    assert_ne!(targets(&format!("seed = 2\n{EXACT}")), plain);
}

#[test]
fn a_fault_is_a_row_and_the_rest_go_on() {
    let directory = finished(
        "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\ntrials = 1
         max_queries = 10\nlies = 2\nliars = 'first'
         params.toy = [{ vice = 'panic', queries = 3 }, { vice = 'error' }, { vice = 'boast' },
                       { queries = 16 }, {}]",
    );
    let rows = rows(&directory);
    let columns = ["status", "success", "membership_queries", "equivalence_queries", "lies_told"];
    let expected = [
        ["panic", "false", "3", "0", "2"],
        ["error", "false", "0", "0", "0"],
        ["exact", "false", "0", "0", "0"],
        ["incomplete", "false", "10", "0", "2"],
        ["exact", "true", "0", "5", "0"],
    ];
    assert_eq!(Vec::from_iter(rows.iter().map(|row| fields(row, columns))), expected);
    assert!(
        rows[0]["note"].starts_with("'=<script>oops (at ") && rows[0]["note"].contains("toys.rs")
    );
    assert_eq!(fields(&rows[4], ["examples", "learner_examples"]), ["", "7"]);
    assert!(
        read(&directory, "report.md")
            .contains("called a wrong formula exact in 1 trial, first in row 2")
    );
}

#[test]
fn pac_success_is_measured_and_not_taken_on_trust() {
    let rows = rows(&finished(
        "[[pac]]\nlearners = 'toy'\nvars = 6\nk = 2\nterm_size = 2\ntrials = 1\np = 0.5
         distributions = ['markov', 'rough']\nparams.toy.queries = 12",
    ));
    let columns = ["status", "success", "examples", "positive_error", "negative_error"];
    assert_eq!(fields(&rows[0], columns), ["certified", "false", "12", "0", "1"]);
    assert!(rows[1]["note"].contains("not n = 6 and p ≥ 0.5"));
}

#[test]
fn a_replay_gives_its_row() {
    let spec = format!("trials = 2\n{EXACT}exceptions = [0, 1]\n[[claims]]\ntrials = 2");
    let experiment = Experiment::from_spec(&spec, &registry()).unwrap();
    let rows = rows(&finished(&spec));
    for row in &rows {
        let replayed = experiment.replay(row["row"].parse().unwrap()).unwrap();
        assert_eq!(
            &Row::from_iter(replayed.into_iter().filter(|(name, _)| name != "seconds")),
            row
        );
    }
    assert!(experiment.replay(rows.len() as u64).is_err());
}

#[test]
fn a_row_says_when_its_errors_are_estimates() {
    let rows = rows(&finished(
        "[[pac]]\nlearners = 'toy'\nvars = 72\nk = [2, 24]\nterm_size = 3\nouter = 'xor'
         trials = 1\np = 0.5\ndistributions = 'markov'",
    ));
    assert!(!rows[0].contains_key("note") && rows[1]["note"].contains("estimates"));
}
