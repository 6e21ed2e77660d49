//! Each export is run, and must predict what the model does.

use std::fs;
use std::path::Path;
use std::process::Command;

use boolcore::{Bits, Columns, KTerm, Literal, Outer, Term};
use tables::{Condition, Dataset, Model, Test};

use crate::support::{assert_refused, quoted, read, read_with};

const NAMES: [&str; 5] = ["on\"; DROP TABLE data; --", "size\\", "it's\n# {x}", "gène", "y'\""];
const WORDS: [&str; 6] = ["'); x --", "A\\\"\"\"b", "Two\nLines", "NA", " 007 ", "Été 😀"];

/// Every combination of some awkward cells.
fn table() -> String {
    let mut file = NAMES.map(quoted).join(",") + "\n";
    for flag in ["0", "1", "1.0", ""] {
        for size in ["-2.5", "0.1", "0.30000000000000004", "1e20", "?", "-999.0"] {
            for (index, word) in WORDS.into_iter().chain(["two\nlines"]).enumerate() {
                for gene in ["Aa", "aa"] {
                    let class = ["o'k\\", "=\"no\""][index % 2];
                    file += &([flag, size, word, gene, class].map(quoted).join(",") + "\n");
                }
            }
        }
    }
    for space in ["\t", "\u{a0}", "\u{3000} \n"] {
        for cells in [["1", "0.25", WORDS[0], "Aa"], ["1", "?", "NA", "aa"]] {
            let padded = cells.map(|cell| quoted(&format!("{space}{cell}{space}")));
            file += &format!("{},o'k\\\n", padded.join(","));
        }
    }
    file
}

fn models() -> (Dataset, Vec<Model>) {
    let data = read_with(table(), |options| options.missing = vec!["-999".into()]).unwrap();
    let is = |value: &str| Test::Is(value.trim().into());
    let tests = [
        (0, Test::Flag),
        (1, Test::AtMost(0.3)),
        (2, is(WORDS[0])),
        (1, Test::Above(0.1)),
        (2, Test::Missing),
        (3, is("Aa")),
        (1, Test::Missing),
        (2, is(WORDS[1])),
        (1, Test::Equals(1e20)),
        (2, is(WORDS[2])),
        (2, is(WORDS[4])),
        (2, is(WORDS[5])),
    ];
    let conditions = tests.map(|(column, test)| Condition::new(NAMES[column], test));
    let term = |numbers: &[i32]| {
        Term::from(Vec::from_iter(numbers.iter().map(|&n| Literal::try_from(n).unwrap())))
    };
    let terms = [term(&[1, -2, -3]), term(&[-4, -5, 6]), term(&[-7, -8, -9, -10, -11, -12])];
    let outers = [
        Outer::AnyOf,
        Outer::NoneOf,
        Outer::Odd,
        Outer::Even,
        Outer::Count("0110".parse().unwrap()),
        Outer::Scorecard { points: vec![2, -3, 1], threshold: -1 },
        Outer::Table("01001110".parse().unwrap()),
    ];
    let mut rules = Vec::from_iter(outers.map(|outer| KTerm::new(terms.to_vec(), outer).unwrap()));
    rules.extend([true, false].map(KTerm::constant));
    rules.push(KTerm::new(vec![term(&[]), term(&[1, -1])], Outer::Odd).unwrap());
    rules.push(KTerm::new(vec![term(&[6]); 1201], Outer::Odd).unwrap());
    rules.extend((1..=12).map(|number| KTerm::new(vec![term(&[number])], Outer::AnyOf).unwrap()));
    let models = rules.iter().map(|rule| Model::new(&data, &conditions, rule).unwrap()).collect();
    (data, models)
}

fn is_installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        eprintln!("skipped: {program} is not installed");
    }
    found
}

/// Runs `program` on each model's export, in a folder that holds it and `data.csv`.
fn check(program: &str, arguments: &[&str], export: impl Fn(&Model) -> String) {
    if !is_installed(program) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder: &Path = folder.path();
    fs::write(folder.join("data.csv"), table()).unwrap();
    let (data, models) = models();
    for model in models {
        let text = export(&model);
        fs::write(folder.join("export"), &text).unwrap();
        let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{text}");
        let expected = model.predict(&data.inputs).unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(
            printed.lines().eq(expected.iter().map(|holds| model.label().class(holds))),
            "{text}"
        );
    }
}

#[test]
fn sql_agrees_on_a_table_of_text() {
    let arguments = ["-list", ":memory:", ".import --csv data.csv data", ".read export"];
    check("sqlite3", &arguments, |model| model.to_sql("data").unwrap());
}

#[test]
fn sql_agrees_on_a_table_of_numbers_and_nulls() {
    let [flag, size, word, gene, _] = NAMES.map(quoted);
    let typed = format!(
        "CREATE TABLE \"a \"\"b\" ({flag} INTEGER, {size} REAL, {word} TEXT, {gene} TEXT, \"true\");
         INSERT INTO \"a \"\"b\" SELECT nullif({flag}, ''), nullif({size}, '?'), nullif({word}, 'NA'), {gene}, 7 FROM data;"
    );
    let arguments = ["-list", ":memory:", ".import --csv data.csv data", &typed, ".read export"];
    check("sqlite3", &arguments, |model| model.to_sql("a \"b").unwrap());
}

#[test]
fn python_agrees() {
    check("python3", &["-X", "utf8", "-S", "export", "data.csv"], Model::to_python);
}

#[test]
fn python_skips_blank_rows_and_refuses_a_column_that_stands_twice() {
    if !is_installed("python3") {
        return;
    }
    let rule = KTerm::new(vec![vec![Literal::new(0, true)].into()], Outer::AnyOf).unwrap();
    let data = read("a,y\n0,no\n1,yes\n").unwrap();
    let model = Model::new(&data, &[Condition::new("a", Test::Flag)], &rule).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = |table: &str| {
        let path = folder.path().join("data.csv");
        fs::write(&path, table).unwrap();
        Command::new("python3").args(["-S", "-c", &model.to_python()]).arg(path).output().unwrap()
    };
    let printed = String::from_utf8(run("\na,b,b\n1,0,0\n\t,,\n \n0,1,1\n").stdout).unwrap();
    assert!(printed.lines().eq(["yes", "no"]), "{printed}");
    assert!(!run("a,a\n1,0\n").status.success());
}

#[test]
fn true_and_one_are_the_same_to_predict_and_to_both_exports() {
    let data = read(",word,digit,y\na,True,0,no\nb,False,1,no\nc,True,1,yes\n").unwrap();
    let conditions = [
        Condition::new("word", Test::Is("True".into())),
        Condition::new("digit", Test::Flag),
        Condition::new("column 1", Test::Is("c".into())),
    ];
    let term = (0..3).map(|var| Literal::new(var, true)).collect();
    let model =
        Model::new(&data, &conditions, &KTerm::new(vec![term], Outer::AnyOf).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for rows in ["c,1,TRUE\nc,0,true\nc,1,False\n", "c,1.0,1\nc,0.0,1\nc,true,0\n"] {
        let table = model.read_from(format!(",word,digit\n{rows}").as_bytes(), &Default::default());
        assert_eq!(model.predict(&table.unwrap()).unwrap().to_string(), "100");
        let printed = |program, first_name, arguments: &[&str]| {
            fs::write(folder.path().join("data.csv"), format!("{first_name},word,digit\n{rows}"))
                .unwrap();
            Command::new(program).args(arguments).current_dir(&folder).output().unwrap().stdout
        };
        if is_installed("python3") {
            let arguments = ["-c", &model.to_python(), "data.csv"];
            assert_eq!(printed("python3", "", &arguments), b"yes\nno\nno\n");
        }
        if is_installed("sqlite3") {
            let arguments =
                [":memory:", ".import --csv data.csv data", &model.to_sql("data").unwrap()];
            assert_eq!(printed("sqlite3", "column 1", &arguments), b"yes\nno\nno\n");
        }
    }
}

fn assert_pla_agrees(model: &Model) {
    let pla = read(model.to_pla().unwrap()).unwrap();
    let columns =
        pla.inputs.columns().iter().map(|column| Condition::new(column.name(), Test::Flag));
    let columns = Vec::from_iter(columns.map(|flag| flag.eval(&pla.inputs).unwrap()));
    assert_eq!(pla.labels.len(), 1 << model.conditions().len().max(1));
    assert!(pla.labels == model.rule().eval_columns(&Columns::new(columns, pla.labels.len())));
}

#[test]
fn a_pla_is_the_same_function_of_the_conditions() {
    models().1.iter().for_each(assert_pla_agrees);
}

#[test]
fn a_pla_of_many_conditions_is_written_or_refused() {
    let model = |terms: usize, size: usize| {
        let names = Vec::from_iter((0..terms * size).map(|var| format!("x{var}")));
        let data = read(format!("{},y\n{}1\n", names.join(","), "0,".repeat(names.len()))).unwrap();
        let term = |index| {
            Vec::from_iter((0..size).map(|at| Literal::new(index * size + at, at != 1))).into()
        };
        let mut odd = Bits::zeros(terms + 1);
        (1..=terms).step_by(2).for_each(|count| odd.set(count, true));
        let rule = KTerm::new((0..terms).map(term).collect(), Outer::Count(odd)).unwrap();
        Model::new(
            &data,
            &Vec::from_iter(names.iter().map(|name| Condition::new(name, Test::Flag))),
            &rule,
        )
        .unwrap()
    };
    assert_pla_agrees(&model(3, 6));
    assert_refused(model(40, 1).to_pla(), &["cubes"]);
    assert_refused(model(2000, 1).to_pla(), &["33554 cubes of 2000 inputs"]);
}
