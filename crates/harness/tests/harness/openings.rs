//! The top of a report: its plots, their words and their key.

use tempfile::TempDir;

use crate::toys::{EXACT, finished, read};

fn opening(directory: &TempDir) -> String {
    let page = read(directory, "report.html");
    page.split("<main>").nth(1).unwrap().split("<details").next().unwrap().into()
}

/// The toy's test misses the one positive point, and its twin asks about every point.
#[test]
fn a_constant_that_passes_its_test_does_not_beat_the_function() {
    for learners in ["['twin', 'toy']", "['toy', 'twin']"] {
        let directory = finished(&format!(
            "[[infer]]\nlearners = {learners}\nepsilon = 0.5\ntrials = 1\n\
             formulas = 'x1 & x2 & x3 & x4 & x5 & x6 & x7 & x8 & x9 & x10'\n\
             params.twin.vice = 'curious'"
        ));
        let (opening, markdown) = (opening(&directory), read(&directory, "report.md"));
        assert!(opening.contains("not equivalent to the target: 1 of 1 by toy."), "{markdown}");
        assert!(opening.contains("class=\"rings\"") && opening.contains("A ring means"));
        assert!(markdown.contains("| certified, not equivalent |"));
        assert!(!markdown.contains("times as many") && !markdown.contains("queries ÷"));
        let summary = harness::report(directory.path()).unwrap().summary;
        assert!(summary.contains("A ~ marks") && !summary.contains("ratio"), "{summary}");
    }
}

#[test]
fn the_words_of_a_plot_count_what_it_shows() {
    let study = format!(
        "{EXACT}lies = [0, 1, 2]\nparams.toy = {{ queries = 4, vice = 'anxious' }}\n\
         params.twin.vice = 'error'\n"
    );
    let opening = opening(&finished(&format!("trials = 2\n{study}")));
    for expected in [
        "used 4 to 10 membership queries.",
        "used 10 membership queries.",
        "failed in 6 of 6 trials. In the whole study: twin",
        "failed in 4 of 4 trials. In the whole study: twin",
        "failed in 12 of 12 trials.",
    ] {
        assert!(opening.contains(expected), "{expected}\n{opening}");
    }
}

#[test]
fn a_cell_in_which_every_trial_failed_has_a_cross() {
    let opening = opening(&finished(
        "[[exact]]\nlearners = ['toy', 'twin']\nparams.twin.vice = 'narrow'\ntrials = 2\n\
         formulas = { small = 'x1 & x2', large = 'x1 & x2 & x3 & x4 & x5' }",
    ));
    assert_eq!(opening.matches("class=\"crosses\"").count(), 1);
    assert!(opening.contains("A cross at the top") && opening.contains("Only toy learned large."));
}

#[test]
fn a_lone_study_opens_with_a_plot_for_each_axis() {
    let study = format!("{EXACT}lies = [0, 1]\ntrials = 1\n");
    let plots = |spec: &str| opening(&finished(spec)).matches("against ℓ, at").count();
    assert_eq!([plots(&study), plots(&study.repeat(2))], [1, 0]);
}

#[test]
fn the_key_explains_only_what_is_drawn() {
    let bare = opening(&finished("[[infer]]\nlearners = 'toy'\nformulas = 'x1'\ntrials = 1"));
    for absent in ["Grey", "counting", "A hollow", "A cross", "A ring", "equivalence", "example"] {
        assert!(!bare.contains(absent), "{absent}");
    }
    let bounded = opening(&finished(&format!("{EXACT}params.toy.queries = 4")));
    assert!(bounded.contains("Grey lines") && bounded.contains("The counting bound is"));
}

#[test]
fn the_opening_has_the_notes_and_says_what_vacuous_means() {
    let spec = format!("note = '<Who>'\n{EXACT}[[claims]]\nclaims = 'empty'\nnote = 'Whose'");
    let opening = opening(&finished(&spec));
    assert!(opening.split("<svg").next().unwrap().contains("&#60;Who&#62;"));
    assert!(opening.contains("Vacuous means") && opening.contains("Whose"));
}
