use std::collections::BTreeSet;
use std::fs;

use harness::{Bound, Claim, Experiment, Registry, Shard};
use rand::RngExt;
use tempfile::TempDir;

use crate::toys::{EXACT, finished, read, registry, rows, run_in};

#[test]
fn a_users_text_stays_text() {
    for name in ["<script>alert(1)</script>", "=1+1", "a|b ![c](d) `e` & ../\"f\""] {
        let directory = finished(&format!(
            "title = '{name}'\n{EXACT}name = '{name}'\nnote = '{name}'\nparams.twin.vice = 'panic'"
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
    let expected = [
        ["true", "held"],
        ["tight", "held"],
        ["false", "failed"],
        ["empty", "vacuous"],
        ["never", "untested"],
        ["die", "failed"],
    ];
    let markdown = read(&directory, "report.md");
    for [claim, verdict] in expected {
        assert!(markdown.contains(&format!("\n| {claim} | {verdict} |")), "{claim}");
    }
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
        markdown.contains(
            "4 membership queries; where it ran, twin (queries = 12) used 3 times as many."
        )
    );
    assert!(markdown.contains("| twin (queries = 12) | toy (queries = 4) | 3 | 1 |"));
    assert!(markdown.contains("| 20 | 0 | 0 | 0 |"));
    assert!(markdown.contains("| 20 | 100% (83.2% to 100%) | 12 |"));
}

#[test]
fn a_plot_has_named_axes_a_band_and_the_bound() {
    let directory =
        finished(&format!("{EXACT}name = 'Lies'\nlies = [0, 1, 16]\nparams.toy.queries = 4"));
    let plot = read(&directory, "plots/01-membership-queries-against-lies.svg");
    for text in ["lies allowed, ℓ (log scale)", "membership queries", "counting bound", "twin"] {
        assert!(plot.contains(&format!(">{text}</text>")), "{text}");
    }
    assert!(read(&directory, "report.html").contains(&plot));
    assert!(
        read(&directory, "report.md").contains("(plots/01-membership-queries-against-lies.svg)")
    );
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
    let report = harness::report(directory.path()).unwrap();
    assert!(report.summary.contains("survivor  untested"));
    assert!(report.warnings[0].ends_with("A trial of survivor ended in an error."));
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

#[test]
fn a_replay_is_no_spreadsheet() {
    let experiment = Experiment::from_spec(&format!("{EXACT}name = '=1+1'"), &registry()).unwrap();
    assert!(experiment.replay(0).unwrap().contains(&("study".into(), "=1+1".into())));
}

#[test]
fn a_note_stands_in_its_study_and_can_be_written_after_the_trials() {
    let spec = |note: &str| format!("[[claims]]\ntrials = 2\n{EXACT}{note}");
    let directory = finished(&spec(""));
    for (draft, shard) in [("first", "1/2"), ("second", "0/2"), ("third", "1/2")] {
        let spec = spec(&format!("note = '''\nThe {draft}\n  draft.\n'''"));
        assert_eq!(run_in(directory.path(), &spec, shard.parse().unwrap()).unwrap(), 0);
        harness::report(directory.path()).unwrap();
        let expected = format!("\nAuthor's note: The {draft} draft.\n");
        assert!(
            read(&directory, "report.md").split("## study 2").nth(1).unwrap().contains(&expected)
        );
    }
}

#[test]
fn a_caption_explains_only_the_markers_that_are_drawn() {
    let none_succeeds = read(&finished(&format!("{EXACT}params.twin.vice = 'error'")), "report.md");
    assert!(none_succeeds.contains("A cross") && !none_succeeds.contains("A hollow"));
    let some_fail = read(&finished(&format!("{EXACT}params.twin.vice = 'fickle'")), "report.md");
    assert!(some_fail.contains("A hollow") && !some_fail.contains("A cross"));
}

/// The toy asks 4 + 3ℓ queries and its twin 2, and the first answers are the lies.
#[test]
fn findings_say_where_a_figure_holds_and_what_a_lie_costs() {
    let spec = "[[exact]]\nlearners = ['toy', 'twin']\nvars = 6\nterms = 2\nterm_size = 2\n\
                lies = [1, 0, 9]\nliars = 'first'\n\
                params.toy = { queries = 4, vice = 'anxious' }\nparams.twin.queries = 2";
    let markdown = read(&finished(spec), "report.md");
    for expected in [
        "used 4 to 31 membership queries; twin (queries = 2) used 0.065 to 0.5 times as many.",
        "used most at ℓ = 9.",
        "ℓ is the lies allowed",
        "| lies told | extra queries per lie told |",
        " | 9 | 3 |\n",
        " | 2 | 0 |\n",
    ] {
        assert!(markdown.contains(expected), "{expected}\n{markdown}");
    }
    assert!(!read(&finished(EXACT), "report.md").contains("lies told"));
}

#[test]
fn the_page_opens_on_the_plot_of_the_dearest_cell_and_folds_the_rest() {
    // The longest axis is n, and of the five values of ℓ the dearest is neither first nor last.
    let directory = finished(
        "trials = 2\n[[exact]]\nlearners = ['toy', 'twin']\nvars = [5, 6, 7, 8, 9, 10]\nterms = 2\n\
         term_size = 2\nlies = [0, 1, 2, 9, 3]\nparams.toy = { queries = 4, vice = 'anxious' }",
    );
    let page = read(&directory, "report.html");
    let opening = page.split("<main>").nth(1).unwrap().split("<details").next().unwrap();
    assert_eq!(opening.matches("<svg").count(), 2);
    assert!(opening.contains("Equivalence queries besides: toy"));
    assert!(opening.contains("membership queries against n, at ℓ = 9</title>"));
    assert!(opening.contains("used 4 to 31 membership queries") && !opening.contains("<table"));
}

#[test]
fn learners_that_cost_the_same_are_not_said_to_differ() {
    let directory = finished(&format!("{EXACT}params = {{ toy.queries = 4, twin.queries = 4 }}"));
    assert!(read(&directory, "report.md").contains("1 times as many (no clear difference)."));
    assert!(harness::report(directory.path()).unwrap().summary.contains(" 1? "));
}

#[test]
fn one_trial_gives_its_ratio_with_a_doubt() {
    let params = "params = { toy.queries = 1, twin.queries = 9 }";
    let markdown = read(&finished(&format!("trials = 1\n{EXACT}{params}")), "report.md");
    assert!(markdown.contains("used 9 times as many (too few trials to be sure)."));
}

#[test]
fn the_sentence_names_the_cheapest_and_the_dearest_rival_and_owns_up_to_failures() {
    let directory = finished(
        "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\nparams.toy = [\
         { queries = 2 }, { queries = 8 }, { queries = 6 }, { queries = 4, vice = 'fickle' }]",
    );
    let markdown = read(&directory, "report.md");
    assert!(markdown.contains("queries; where they succeeded, toy (queries = 4"), "{markdown}");
    assert!(markdown.contains("used 2 times as many, and toy (queries = 8) 4 times."));
}

#[test]
fn a_bound_far_above_every_learner_is_not_drawn() {
    let has_bound = |queries: usize| {
        let directory = finished(&format!(
            "trials = 2\n[[exact]]\nlearners = 'toy'\nvars = 10\nterms = 2\nterm_size = 2\n\
             params.toy.queries = {queries}"
        ));
        read(&directory, "plots/01-membership-queries-against-vars.svg").contains("counting bound")
    };
    assert_eq!([0, 1].map(has_bound), [false, true]);
}

#[test]
fn the_summary_shares_its_lines_among_studies_by_their_need() {
    let study = "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\n";
    let four = "params.toy = [{}, { queries = 1 }, { queries = 2 }, { queries = 3 }]";
    let directory = finished(&format!("trials = 2\n{}{four}", study.repeat(6)));
    let summary = harness::report(directory.path()).unwrap().summary;
    assert!(summary.contains("queries = 3") && !summary.contains("The report has more."));
}

#[test]
fn the_time_of_failed_trials_is_counted() {
    let study = "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\n";
    let markdown = read(&finished(&format!("{study}params.toy.vice = 'error'")), "report.md");
    assert!(markdown.contains("**Time:** 20 trials that fell short took"), "{markdown}");
    assert!(!read(&finished(study), "report.md").contains("fell short"));
}

#[test]
fn the_summary_of_many_studies_fits_a_screen() {
    let study = "[[exact]]\nlearners = 'toy'\nvars = 4\nterms = 1\nterm_size = 2\n\
                 params.toy = [{}, { queries = 1 }, { queries = 2 }, { queries = 3 }]\n";
    let directory = finished(&format!("trials = 2\n{}[[claims]]", study.repeat(20)));
    let summary = harness::report(directory.path()).unwrap().summary;
    assert!(summary.lines().count() <= 22 && summary.contains("The report has more."));
}

#[test]
fn runs_of_equal_terms_are_written_and_shown_in_short() {
    let study = |sizes: &str| {
        finished(&format!(
            "trials = 2\n[[exact]]\nlearners = 'toy'\nvars = 10\nterm_sizes = {sizes}"
        ))
    };
    let [long, short] = ["[[4, 2, 2, 2], [3, 3]]", "['4 + 3x2', '2×3']"].map(study);
    for directory in [&long, &short] {
        let plot = read(directory, "plots/01-membership-queries-against-term-sizes.svg");
        assert!(plot.contains(">4+3×2<") && plot.contains(">2×3<"));
    }
    let bounds =
        |directory| Vec::from_iter(rows(directory).iter().map(|row| row["counting_bound"].clone()));
    assert_eq!(bounds(&long), bounds(&short));
}
