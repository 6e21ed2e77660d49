use harness::Experiment;

use crate::toys::{EXACT, registry};

const PAC: &str = "[[pac]]\nlearners = 'toy'\nvars = 6\nk = 2\nterm_size = 2\n";

fn grid(spec: &str) -> Result<String, String> {
    Experiment::from_spec(spec, &registry())
        .map(|all| all.grid())
        .map_err(|error| error.to_string())
}

#[test]
fn an_error_names_its_key_and_line() {
    let exact = |more: &str| format!("{EXACT}{more}");
    let pac = |more: &str| format!("{PAC}{more}");
    for (spec, expected) in [
        (String::new(), "line 1: a spec has 1 to"),
        ("\nsede = 1".into(), "line 2: unknown key `sede`"),
        ("\nseed = ".into(), "line 2: "),
        (exact("lise = 1"), "line 6: unknown key `lise`"),
        (exact("lies = [0,\n-1]"), "line 7: `lies`: invalid value: integer `-1`, expected a whole"),
        (exact("lies = []"), "line 6: `lies`: the list is empty"),
        (exact("lies = [1, 0x1]"), "line 6: `lies`: `1` is listed twice"),
        (
            exact("liars = 'frist'"),
            "line 6: `liars`: there is no liar `frist`; the choices are first",
        ),
        (exact("trials = 0"), "line 6: `trials`: expected 1 to"),
        (exact("trials = 9_000_000"), "line 6: `trials`: a spec has at most"),
        (exact("exceptions = 17"), "line 6: `exceptions`: toy cannot run at vars = 4"),
        (exact("note = 3"), "line 6: `note`: invalid type"),
        (exact(&format!("note = '{}'", "a".repeat(1001))), "line 6: `note`: expected one line"),
        (exact("term_sizes = [1]"), "line 4: `terms`: `term_sizes` is given too"),
        (exact("name = \"a\\nb\""), "line 6: `name`: expected one line"),
        (exact("[exact.params.toy]\nquerys = 1"), "line 7: `params.toy`: unknown field `querys`"),
        (exact("[exact.params.toy]\nqueries = 'x'"), "line 7: `params.toy.queries`: invalid type"),
        (exact("params.other = {}"), "line 6: unknown `params` entry `other`"),
        (exact("params.toy = 3"), "line 6: `params.toy`: expected a table"),
        (exact("only.toy = { vars = 6 }"), "line 6: `vars`: 6 is not among"),
        (exact("name = 'a'\n") + &exact("name = 'a'"), "line 12: `name`: an earlier study"),
        (EXACT.replace("[4, 5]", "[4, 3]"), "line 4: `terms`: toy cannot run at vars = 3"),
        (EXACT.replace("[4, 5]", "11"), "line 2: `learners`: toy cannot run at vars = 11"),
        (EXACT.replace("[4, 5]", "0"), "line 3: `vars`: the number of variables"),
        (EXACT.replace("terms = 2", "terms = 99999999999999"), "line 4: `terms`: toy cannot run"),
        (EXACT.replace("twin", "tiwn"), "line 2: `learners`: there is no exact learner `tiwn`"),
        (format!("\n{}", EXACT.replace("terms = 2", "")), "line 2: `terms`: this study needs"),
        (pac("epsilon = [0.1, 1]"), "line 6: `epsilon`: epsilon must be above 0"),
        (pac("p = nan"), "line 6: `p`: p must be above 0"),
        (pac("outer = 'and'"), "line 6: `outer`: there is no outer function `and`"),
        ("[[claims]]\nclaims = 'nope'".into(), "line 2: `claims`: there is no claim `nope`"),
    ] {
        let error = grid(&spec).unwrap_err();
        assert!(error.starts_with(expected), "{spec}\n{error}");
    }
}

#[test]
fn each_list_is_an_axis() {
    let size = |spec: &str| grid(spec).unwrap().lines().last().unwrap().to_owned();
    assert_eq!(size(&format!("trials = 3\n{EXACT}lies = [0, 1, 2]")), "36 trials in 12 cells");
    assert_eq!(
        size(&format!("{EXACT}params.toy = [{{}}, {{ queries = 1 }}]")),
        "120 trials in 6 cells"
    );
    assert_eq!(size(&format!("{EXACT}only.twin = {{ vars = 5 }}")), "60 trials in 3 cells");
    assert_eq!(size("[[claims]]\nclaims = ['die']\ntimes = 3"), "600 trials in 1 cell");

    let sizes = |sizes| {
        grid(&format!("[[exact]]\nlearners = 'toy'\nvars = 9\nterm_sizes = {sizes}")).unwrap()
    };
    assert_eq!(sizes("[3, 2]"), sizes("[[3, 2]]"));
    assert!(sizes("[[3, 2], [9]]").ends_with("2 cells\n"));
}

#[test]
fn exceptions_that_would_fill_the_memory_are_refused() {
    let error = |vars| grid(&format!("{}exceptions = 10_000", EXACT.replace("[4, 5]", vars)));
    assert!(error("10_000").unwrap_err().ends_with("too many points"));
    for vars in ["10_001", "16_777_216"] {
        let error = error(vars).unwrap_err();
        assert!(error.starts_with("line 6: `exceptions`") && error.ends_with("at most 100000000"));
    }
}

#[test]
fn a_huge_grid_is_refused_before_it_is_built() {
    let list = format!("{:?}", Vec::from_iter(1..2000));
    let spec = format!("{EXACT}lies = {list}\nexceptions = {list}\nmax_queries = {list}");
    assert!(grid(&spec).unwrap_err().contains("over 100000 cells"));
}
