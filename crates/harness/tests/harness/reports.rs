use std::collections::BTreeSet;
use std::fs;

use harness::{Bound, Claim, Experiment, Registry, Shard};
use rand::RngExt;
use tempfile::TempDir;

use crate::toys::{EXACT, finished, read, rows, run_in};

#[test]
fn a_users_text_stays_text() {
    for name in ["<script>alert(1)</script>", "=1+1", "a|b ![c](d) `e` & ../\"f\""] {
        let directory = finished(&format!(
            "title = '{name}'\n{EXACT}name = '{name}'\nparams.twin.vice = 'panic'"
        ));
        let plots = fs::read_dir(directory.path().join("plots")).unwrap();
        let plots: Vec<_> =
            plots.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
        assert_eq!(plots.len(), 4);
        for markup in plots.iter().chain([&read(&directory, "report.html")]) {
            assert!(
                !markup.contains("<script") && !markup.contains("& ") && !markup.contains("NaN")
            );
        }
        let markdown = read(&directory, "report.md");
        let outside_code = markdown.split("```").next().unwrap();
        assert!(!["<", "a|b", "![c]", "`e`"].iter().any(|active| outside_code.contains(active)));
        assert_eq!(rows(&directory)[0]["study"], name.replace('=', "'="));
    }
}

#[test]
fn each_claim_gets_its_verdict() {
    let directory = finished("[[claims]]\ntrials = 1000");
    let report = harness::report(directory.path()).unwrap();
    let verdicts: Vec<Vec<_>> = report
        .summary
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().take(2).collect())
        .collect();
    let expected = [
        ["true", "held"],
        ["tight", "held"],
        ["false", "failed"],
        ["empty", "vacuous"],
        ["never", "untested"],
        ["die", "failed"],
    ];
    assert_eq!(verdicts, expected);
    assert!(
        report.warnings[0]
            .contains("Of 6 claims, 2 held, 2 failed, 1 vacuous, 1 untested. false measured")
    );
}

#[test]
fn learners_are_compared_on_the_same_targets() {
    let params = "params = { toy.queries = 4, twin.queries = 12 }\nonly.twin.vars = 5";
    let markdown = read(&finished(&format!("{EXACT}{params}")), "report.md");
    assert!(
        markdown.contains("twin (queries = 12) needed 3 times as many. Every trial succeeded.")
    );
    assert!(markdown.contains("| twin (queries = 12) | toy (queries = 4) | 3 | 1 |"));
    assert!(markdown.contains("| 20 | 0 | 0 | 0 |"));
    assert!(markdown.contains("| 20 | 100% (83.2% to 100%) | 12 |"));
}

#[test]
fn a_plot_has_named_axes_a_band_and_the_bound() {
    let directory =
        finished(&format!("{EXACT}name = 'Lies'\nlies = [0, 1, 16]\nparams.toy.queries = 4"));
    let plot = read(&directory, "plots/01-lies-membership-queries.svg");
    for text in ["lies allowed, ℓ (log scale)", "membership queries", "counting bound", "twin"] {
        assert!(plot.contains(&format!(">{text}</text>")), "{text}");
    }
    assert!(read(&directory, "report.html").contains(&plot));
    assert!(read(&directory, "report.md").contains("(plots/01-lies-membership-queries.svg)"));
}

#[test]
fn a_claim_does_not_hold_on_the_trials_that_did_not_err() {
    let registry = Registry::default().claims(|| {
        vec![Claim::rate("survivor", Bound::AtLeast(0.9), |rng| match rng.random() {
            true => Ok(Some(true)),
            false => Err(oracles::Error::TooManyLies { bound: 0 }),
        })]
    });
    let (experiment, directory) =
        (Experiment::from_spec("[[claims]]", &registry).unwrap(), tempfile::tempdir().unwrap());
    experiment.start(directory.path(), Shard::WHOLE).unwrap().finish(|| ()).unwrap();
    assert!(harness::report(directory.path()).unwrap().summary.contains("survivor  untested"));
}

#[test]
fn a_partial_report_leaves_no_stale_plot() {
    let study = "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\n";
    let spec = format!("trials = 1\n{study}{study}");
    let plots = |directory: &TempDir| -> BTreeSet<_> {
        let entries = fs::read_dir(directory.path().join("plots")).unwrap();
        entries.map(|entry| entry.unwrap().file_name()).collect()
    };
    let in_parts = tempfile::tempdir().unwrap();
    for shard in ["1/2", "0/2"] {
        run_in(in_parts.path(), &spec, shard.parse().unwrap()).unwrap();
        harness::report(in_parts.path()).unwrap();
    }
    assert_eq!(plots(&in_parts), plots(&finished(&spec)));
}

#[test]
fn a_learners_own_figures_are_in_the_report() {
    let markdown = read(&finished(EXACT), "report.md");
    let table = markdown.split("The figures that twin reports itself").nth(1).unwrap();
    assert!(table.contains("| n | examples | luck | signature |") && table.contains("| 5 | 7 |"));
}
