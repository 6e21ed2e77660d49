//! `boollearn fit`, against rules that the tests plant.

use boolcore::{Formula, Names, Point};
use oracles::Rng;
use rand::RngExt;
use serde_json::Value;

use crate::support::{boollearn, finish, json};

fn table(header: &str, rows: usize, mut row: impl FnMut(usize, &mut Rng) -> String) -> String {
    let mut rng = oracles::stream(1, &[header]);
    (0..rows).fold(format!("{header}\n"), |text, index| text + &row(index, &mut rng) + "\n")
}

/// Eight copies of each row.
fn copies(header: &str, rows: &[&str]) -> String {
    table(header, 8 * rows.len(), |index, _| rows[index / 8].into())
}

/// Rows of the variables `x1` and so on, with the label `y`.
fn bit_table(points: &[Point], mut label: impl FnMut(&Point, &mut Rng) -> bool) -> String {
    let header = String::from_iter((1..=points[0].len()).map(|var| format!("x{var},"))) + "y";
    table(&header, points.len(), |index, rng| {
        let bits = points[index].iter().chain([label(&points[index], rng)]);
        Vec::from_iter(bits.map(|bit| if bit { "1" } else { "0" })).join(",")
    })
}

fn random_points(rows: usize, vars: usize) -> Vec<Point> {
    let mut rng = oracles::stream(1, &["points"]);
    (0..rows).map(|_| Point::random(vars, &mut rng)).collect()
}

fn fit(text: &str, flags: &[&str]) -> Value {
    json(boollearn(&["fit", "-", "--json"]).args(flags).write_stdin(text))
}

fn printed(text: &str, flags: &[&str], status: i32) -> (String, String) {
    finish(boollearn(&["fit", "-"]).args(flags).write_stdin(text), status)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn assert_means(result: &Value, expected: &str, names: &[&str]) {
    let named = Names::new(names.iter().copied()).unwrap();
    let found = Formula::parse(result["formula"].as_str().unwrap(), &named).unwrap();
    let expected = Formula::parse(expected, &named).unwrap();
    assert!(
        Point::all(names.len()).all(|point| found.eval(&point) == expected.eval(&point)),
        "{result}"
    );
}

/// Weak effects of three numbers and a category, and much noise.
fn noisy_table(rows: usize) -> String {
    table("age,dose,weight,site,junk,ill", rows, |_, rng| {
        let [age, dose, weight, junk] = [(); 4].map(|()| rng.random_range(0..100));
        let site = ["north", "south", "west"][rng.random_range(0..3)];
        let score = f64::from(age + dose - weight - 50) / 20.0 + f64::from(site == "west");
        let ill = rng.random_bool(1.0 / (1.0 + (-score).exp()));
        format!("{age},{dose},{weight},{site},{junk},{}", if ill { "yes" } else { "no" })
    })
}

#[test]
fn one_input_column_gives_its_rule() {
    let result = fit(&copies("a,y", &["0,0", "1,1"]), &[]);
    assert_eq!((&result["formula"], &result["outer"]), (&"a".into(), &"t1".into()));
    assert_eq!((&result["status"], &result["test_error"]), (&"fitted".into(), &Value::Null));
    assert_eq!(result["term_rows"][0], 8);
}

#[test]
fn a_saved_rule_predicts_by_name_and_in_the_users_labels() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.json");
    let model = model.to_str().unwrap();
    for [no, yes] in [["well", "sick"], ["2", "4"], ["-1", "+1"]] {
        let rows =
            [("0,0", no), ("0,1", no), ("1,0", yes), ("1,1", no)].map(|(x, y)| format!("{x},{y}"));
        let result =
            fit(&copies("a,b,y", &rows.each_ref().map(String::as_str)), &["--output", model]);
        assert_eq!(result["train_error"], 0.0);
        let (labels, _) =
            finish(boollearn(&["predict", model, "-"]).write_stdin("b,a\n0,1\n1,0\n"), 0);
        assert_eq!(labels, format!("{yes}\n{no}\n"));
    }
}

#[test]
fn three_classes_need_no_flag() {
    let text = copies("a,b,y", &["0,0,red", "0,1,green", "1,0,green", "1,1,blue"]);
    let result = fit(&text, &[]);
    assert_eq!(
        (&result["formula"], &result["classes"]),
        (&Value::Null, &["blue", "green", "red"].into())
    );
    assert!(
        result["train_error"] == 0.0
            && result["unseen"]["auc"] == 1.0
            && number(&result["unseen"]["log_loss"]) < 0.3,
        "{result}"
    );
    assert!(printed(&text, &["--min-recall", "0.9"], 2).1.contains("--positive"));
    assert_means(&fit(&text, &["--positive", "green"]), "a ^ b", &["a", "b"]);
}

#[test]
fn limits_on_size_hold() {
    let points = Vec::from_iter(Point::all(4).cycle().take(128));
    let text = bit_table(&points, |point, _| point.count_ones() == 4);
    let result = fit(&text, &["-k", "1", "--max-literals", "2"]);
    assert_eq!((&result["formula"], number(&result["train_error"])), (&"false".into(), 1.0 / 16.0));

    let noisy = noisy_table(400);
    for limit in [0, 1, 3] {
        let flag = limit.to_string();
        assert!(number(&fit(&noisy, &["--max-literals", &flag])["literals"]) <= f64::from(limit));
        assert!(number(&fit(&noisy, &["--max-k", &flag])["k"]) <= f64::from(limit));
    }
}

#[test]
fn a_spent_time_limit_is_reported() {
    let text = bit_table(&random_points(2000, 200), |_, rng| rng.random());
    let (result, _) = printed(&text, &["--time-limit", "1e-9", "--json"], 1);
    let result: Value = serde_json::from_str(&result).unwrap();
    assert_eq!((&result["status"], &result["timed_out"]), (&"incomplete".into(), &true.into()));
    assert!(number(&result["train_error"]) > 0.45);
    assert!(printed(&text, &["--time-limit", "1e-9"], 1).0.contains("time limit"));
}

#[test]
fn the_seed_fixes_the_output_on_any_number_of_threads() {
    for text in [copies("a,b,y", &["0,0,0", "1,1,1"]), noisy_table(300), noisy_table(5000)] {
        assert_eq!(printed(&text, &["--threads", "1"], 0), printed(&text, &["--threads", "3"], 0));
    }
}

#[test]
fn random_labels_have_no_structure() {
    let numbers = table("a,b,c,y", 300, |_, rng| {
        let [a, b, c] = [(); 3].map(|()| rng.random_range(0..1000));
        format!("{a},{b},{c},{}", rng.random_range(0..2))
    });
    for text in [numbers, bit_table(&random_points(200, 20), |_, rng| rng.random())] {
        assert!(printed(&text, &[], 0).0.contains("no structure found"));
    }
}

#[test]
fn the_estimate_agrees_with_fresh_rows() {
    let text = noisy_table(6000);
    let lines = Vec::from_iter(text.lines());
    let test = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&test, [&lines[..1], &lines[801..]].concat().join("\n")).unwrap();
    let train = lines[..801].join("\n");
    let estimated = fit(&train, &[]);
    let tested = fit(&train, &["--test", test.path().to_str().unwrap()]);
    assert_eq!(estimated["formula"], tested["formula"]);
    assert!((number(&estimated["unseen"]["error"]) - number(&tested["test_error"])).abs() < 0.04);
    assert!(number(&tested["test_error"]) < 0.6 * number(&tested["unseen"]["constant_error"]));
}

#[test]
fn thresholds_are_exact_and_short() {
    let text = table("radius,mass,junk,y", 4000, |_, rng| {
        let [radius, mass, junk] = [(); 3].map(|()| rng.random_range(0..300));
        let label = u8::from(radius <= 168 && mass > 37);
        format!("{},{mass},{junk},{label}", f64::from(radius) / 10.0)
    });
    assert_eq!(fit(&text, &[])["formula"], r#""radius<=16.85" & "mass>37""#);
}

#[test]
fn a_coarse_threshold_is_not_patched_with_further_terms() {
    // The larger table is searched on a part of its rows.
    for rows in [5000, 70_000] {
        let text = table("flag,colour,load,heat,junk,y", rows, |_, rng| {
            let [load, heat, junk] = [(); 3].map(|()| rng.random_range(0..200));
            let (flag, colour) = (rng.random_range(0..2), rng.random_range(0..4));
            let rule = flag == 1 && load > 122 || colour == 2 && heat <= 79;
            let label = u8::from(rule ^ rng.random_bool(0.05));
            format!("{flag},c{colour},{load},{heat},{junk},{label}")
        });
        let names = ["flag", "load>122", "colour=c2", "heat<=79"];
        assert_means(&fit(&text, &[]), r#"flag & "load>122" | "colour=c2" & "heat<=79""#, &names);
    }
}

#[test]
fn a_slanted_boundary_gets_a_scorecard_and_not_a_long_table() {
    let text = table("width,depth,y", 50_000, |_, rng| {
        let [width, depth, noise] =
            [(); 3].map(|()| (0..3).map(|_| rng.random_range(-100..=100)).sum::<i32>());
        format!("{width},{depth},{}", u8::from(width + depth + noise > 0))
    });
    assert!(printed(&text, &[], 0).0.contains("if the points add up"));
}

#[test]
fn a_large_column_that_is_nearly_always_zero_is_an_input() {
    let text = table("refund,y", 600_000, |row, _| match row % 2000 {
        0 => format!("{},1", 1 + row / 2000),
        _ => "0,0".into(),
    });
    assert_eq!(fit(&text, &[])["formula"], r#""refund>0""#);
}

#[test]
fn a_truth_table_beyond_the_limit_still_gets_a_rule() {
    let mut labels = "1000001000011110".chars();
    let text = bit_table(&Vec::from_iter(Point::all(4)), |_, _| labels.next() == Some('1'));
    let result = fit(&text, &["--max-k", "2"]);
    assert!(number(&result["k"]) <= 2.0 && number(&result["train_error"]) <= 0.25, "{result}");
}

#[test]
fn missing_values_and_categories_are_conditions() {
    let text = table("income,colour,y", 600, |_, rng| {
        let income = rng.random_bool(0.8).then(|| rng.random_range(0..20));
        let colour = ["red", "green", "blue", "grey"][rng.random_range(0..4)];
        let label = u8::from(
            income.is_some_and(|income| income > 12) || income.is_none() && colour == "red",
        );
        format!("{},{colour},{label}", income.map_or(String::new(), |income| income.to_string()))
    });
    let names = ["income>12", "income is missing", "colour=red"];
    assert_means(&fit(&text, &[]), r#""income>12" | "income is missing" & "colour=red""#, &names);
}

#[test]
fn balanced_mode_finds_a_rare_class() {
    let text = table("amount,hour,fraud", 4000, |_, rng| {
        let amount = rng.random_range(0..1000);
        let fraud = rng.random_bool(if amount > 900 { 0.2 } else { 0.002 });
        format!("{amount},{},{}", rng.random_range(0..24), u8::from(fraud))
    });
    assert_eq!(fit(&text, &[])["unseen"]["recall"], 0.0);
    assert!(printed(&text, &[], 0).1.contains("--balanced"));
    assert!(number(&fit(&text, &["--balanced"])["unseen"]["balanced_error"]) < 0.15);
}

#[test]
fn the_frontier_trades_size_for_error() {
    let result = fit(&noisy_table(600), &["--frontier"]);
    let sizes = result["frontier"].as_array().unwrap();
    assert!(sizes.len() > 3 && sizes[0]["literals"] == 0);

    assert!(sizes.is_sorted_by(|a, b| number(&a["literals"]) < number(&b["literals"])));
    assert!(number(&sizes[3]["unseen_error"]) < number(&sizes[0]["unseen_error"]));
}

#[test]
fn small_truth_tables_and_plas_are_exact() {
    assert_means(&fit("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", &[]), "a ^ b", &["a", "b"]);
    assert_eq!(fit(".i 2\n.o 1\n-- 1\n.e\n", &[])["formula"], "true");
    assert_eq!(fit(".i 2\n.o 1\n.e\n", &[])["formula"], "false");
    let one_point = fit(".i 6\n.o 1\n110100 1\n.e\n", &[]);
    assert_eq!((&one_point["literals"], number(&one_point["train_error"])), (&6.into(), 0.0));
}

#[test]
fn a_complete_grid_is_exact_unless_it_is_noise() {
    let grid = |label: fn(usize, usize, &mut Rng) -> bool| {
        table("low,high,y", 144, |row, rng| {
            let (low, high) = (row / 12, row % 12);
            format!("{low},{high},{}", u8::from(label(low, high, rng)))
        })
    };
    assert_eq!(fit(&grid(|low, high, _| low < high), &[])["train_error"], 0.0);
    assert_eq!(fit(&grid(|_, _, rng| rng.random()), &[])["k"], 0);
}

#[test]
fn sakai_fits_a_table() {
    let target: Formula = "x1 & x2 ^ x4".parse().unwrap();
    let text = bit_table(&random_points(300, 5), |point, _| target.eval(point));
    let result = fit(&text, &["--learner", "sakai", "-k", "2"]);
    assert_means(&result, "x1 & x2 ^ x4", &["x1", "x2", "x3", "x4", "x5"]);
    assert!(printed(&text, &["--learner", "sakai"], 2).1.contains("-k"));
}

#[test]
fn the_library_gives_the_commands_result() {
    let text = noisy_table(900);
    let fitted =
        rules::fit(&rules::Dataset::from_text(&text).unwrap(), &rules::Settings::default())
            .unwrap();
    assert_eq!(printed(&text, &[], 0).0, fitted.to_string());
}

#[test]
fn an_output_never_replaces_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("table.csv"), copies("a,y", &["0,0", "1,1"]));
    std::fs::write(&path, &text).unwrap();
    for arguments in [
        "table.csv --output table.csv",
        "- --output table.csv",
        "- --report table.csv",
        "- --output -",
        "- --output x --report ./x",
        "- --output absent/x",
    ] {
        let (rule, _) = finish(
            boollearn(&["fit"]).args(arguments.split(' ')).current_dir(&folder).write_stdin(&*text),
            2,
        );
        assert_eq!((&*rule, folder.path().read_dir().unwrap().count()), ("", 1));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_bad_test_table_does_not_lose_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.csv"), "b,y\n1,1\n").unwrap();
    let mut command = boollearn(&["fit", "-", "--test", "test.csv", "--output", "model.json"]);
    let (rule, error) =
        finish(command.current_dir(&folder).write_stdin(copies("a,y", &["0,0", "1,1"])), 2);
    assert!(
        rule.starts_with("y = 1 if this holds") && error.contains("no column is named \"a\""),
        "{error}"
    );
    assert!(
        rule.starts_with(&finish(boollearn(&["show", "model.json"]).current_dir(&folder), 0).0)
    );
}

#[test]
#[cfg(unix)]
fn an_interrupted_fit_prints_and_saves_its_best_rule() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let text = bit_table(&random_points(300, 20), |_, rng| rng.random());
    std::fs::write(folder.path().join("table.csv"), text).unwrap();
    let mut command = Command::new(crate::support::BOOLLEARN);
    // With so many columns the paper's algorithm takes long. The note shows that it has begun.
    command.args([
        "fit",
        "table.csv",
        "--output",
        "model.json",
        "--learner",
        "sakai",
        "-k",
        "2",
        "--missing",
        "absent=5",
    ]);
    let mut child =
        command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.next().unwrap().unwrap().starts_with("note"));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("interrupted"));
    rules::Model::load(folder.path().join("model.json")).unwrap();
}

#[test]
fn an_error_or_a_note_names_the_flag_that_answers_it() {
    for (text, status, flag) in [
        ("0,1\n1,0\n", 2, "--no-header"),
        ("a b y\n1 2 3\n", 2, "--delimiter"),
        (
            "the age,y\n1,0\n2,1\nold,0\n",
            2,
            "--missing old reads it as missing, or --text 'the age'",
        ),
        ("day,y\n01/02/2024,0\n03/04/2024,1\n01/02/2024,0\n", 0, "--dates dmy"),
    ] {
        let (_, said) = printed(text, &[], status);
        assert!(said.contains(flag), "{said}");
    }
}
