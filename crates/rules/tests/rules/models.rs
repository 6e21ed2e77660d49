//! Saving, loading and applying a model.

use std::fs;

use rules::{Dataset, Listing, Model, Review, Roles};
use tables::ReadOptions;

use crate::support::{assert_refused, fit, predict, read_as, table, try_fit, words};

/// Models of each format version, which must always open.
const VERSION_1: &str = include_str!("../fixtures/model-v1.json");
const VERSION_2: [&str; 2] = [
    include_str!("../fixtures/model-v2-scorecard.json"),
    include_str!("../fixtures/model-v2-list.json"),
];

fn version_1() -> Model {
    Model::from_json(VERSION_1).unwrap()
}

fn review(model: Model, text: &str) -> Result<Review, rules::Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Review::on(model, file.path(), &ReadOptions::default())
}

#[test]
fn version_1_keeps_its_predictions_and_is_described_truthfully() {
    let file = "smoker,age,ward\n1,51,east\n1,50.5,007\n1,-999,007\n1,,7\n0,70,007\n";
    for model in [version_1(), Model::from_json(&version_1().to_json()).unwrap()] {
        assert_eq!(predict(&model, file).unwrap(), ["+1", "-1", "+1", "-1", "-1"]);
        assert_eq!(
            words(&model),
            ["age is missing", "smoker and (age > 50.5 or missing)", "ward = 007"]
        );
        assert_refused(
            Listing::new(&model, &tables::Table::new(Vec::new()).unwrap(), true, false),
            &["no probabilities"],
        );
    }
}

#[test]
fn version_2_opens_and_is_written_as_it_was() {
    let [card, list] = VERSION_2.map(|json| Model::from_json(json).unwrap());
    assert_eq!([card.to_json(), list.to_json()], VERSION_2);
    let file = "price;day;member;city\n1.500 €;31.01.2024;yes;Oslo\n20 €;01.01.2023;no;Bern\n?;;true;Lima\n";
    assert_eq!(predict(&card, file).unwrap(), ["yes", "no", "no"]);
    assert_eq!(predict(&list, file).unwrap(), ["high", "low", "medium"]);
}

#[test]
fn columns_are_found_by_name_and_read_as_the_model_needs() {
    let predict = |file| predict(&version_1(), file);
    assert_eq!(predict("WARD;x;x;Age ;smoker\n007;a;b;?;1.0\n7;c;d;?;1\n").unwrap(), ["+1", "-1"]);
    assert!(predict("smoker,age,ward\n").unwrap().is_empty());
    assert_eq!(predict(".i 3\n.o 1\n.ilb ward age smoker\n111 0\n00- 1\n").unwrap(), ["-1"; 3]);
    assert_refused(predict("smoker,age,ward\n1,3,a\n2,3,a\n"), &["line 3", "\"2\"", "0 or 1"]);
    assert_refused(predict("smoker,age,ward\n1,old,a\n"), &["line 2", "\"old\"", "a number"]);
    assert_refused(predict("smoker,ward\n1,a\n"), &["\"age\""]);
    assert_refused(predict("smoker,age,ward,age\n1,2,a,3\n"), &["columns 2 and 4"]);
}

#[test]
fn a_model_remembers_the_decimal_mark() {
    let file = table("amount;y", 100, 1, |row, _| {
        ["8.500;yes", "12,5;no", "900;no", "6.250,75;yes"][row % 4].into()
    });
    assert_eq!(
        predict(&fit(&file, |_| {}).model, "amount;z\n7.500;a\n7,5;a\n").unwrap(),
        ["yes", "no"]
    );
}

#[test]
fn what_training_did_not_have_is_pointed_out() {
    let model = Model::from_json(VERSION_2[1]).unwrap();
    let (table, _) = model
        .read_from(
            &b"price,day,member,city\n,2024-01-31,yes,OSLO\n5,2024-01-31,1,Quito\n"[..],
            &ReadOptions::default(),
            None,
        )
        .unwrap();
    let notes = Vec::from_iter(model.surprises(&table).unwrap().iter().map(ToString::to_string));
    assert!(
        notes.len() == 2
            && notes[0].contains("\"price\" is missing in 1 row")
            && notes[1].contains("\"Quito\", in 1 row"),
        "{notes:?}"
    );
}

#[test]
fn a_test_table_gets_the_models_classes() {
    let rows = |rows: &str| format!("Risk,smoker,age,ward\n{rows}");
    assert_eq!(
        review(version_1(), &rows("-1,1,3,a\n?,1,3,a\n1,0,3,b\n"))
            .unwrap()
            .test
            .unwrap()
            .metrics
            .confusion,
        [[1, 0], [1, 0]]
    );
    assert_refused(review(version_1(), &rows("-1,1,3,a\nhigh,1,3,a\n")), &["line 3", "\"high\""]);
    for positive in [None, Some("b".to_owned())] {
        let data = read_as("a,y\n0,b\n0,B\n1,c\n1,b\n", |roles| roles.positive = positive).unwrap();
        let model = try_fit(&data, |_| {}).unwrap().model;
        let (class, only) = (
            model.label().classes.iter().position(|class| class == "b").unwrap(),
            review(model.clone(), "a,y\n0,b\n").unwrap(),
        );
        assert_eq!(only.test.unwrap().metrics.confusion[class].iter().sum::<usize>(), 1);
        assert_refused(review(model, "a,y\n0,B\n0,d\n"), &["line 3", "\"d\""]);
    }
}

#[test]
fn without_a_header_the_label_may_be_left_out_but_nothing_else() {
    let options = ReadOptions { header: Some(false), ..ReadOptions::default() };
    let data = Dataset::from_reader(
        "1,1,0,0\n0,0,0,0\n1,1,1,1\n0,0,1,1\n".repeat(9).as_bytes(),
        &options,
        &Roles::label("x1"),
    )
    .unwrap();
    let model = try_fit(&data, |_| {}).unwrap().model;
    let class = |file: &str| {
        Ok(model.predict(&model.read_from(file.as_bytes(), &options, None)?.0)?.distinct[0].class)
    };
    assert_eq!([class("0,1,0,0\n").unwrap(), class("1,0,0\n").unwrap()], [1, 1]);
    assert_refused(class("1,0\n"), &["4 columns"]);
}

#[test]
fn variables_that_read_alike_get_distinct_names() {
    let file = table("a,a=b,y", 80, 1, |row, _| {
        format!("{},{},{}", ["b", "c", "d", "e"][row % 4], row / 4 % 2, u8::from(row % 8 == 4))
    });
    assert_eq!(fit(&file, |_| {}).to_json()["formula"], r#""a=b" & "a=b#2""#);
}

#[test]
fn a_damaged_model_is_refused() {
    for (json, part, damage, cause) in [
        (VERSION_1, "\"version\": 1", "\"version\": 3", "version 3"),
        (VERSION_1, "boollearn model", "other", "not a boollearn model"),
        (VERSION_1, "[4]", "[5]", "no condition 5"),
        (VERSION_1, "[2,1,-1]", "[2,1]", "3 terms"),
        (VERSION_1, "\"kind\":\"number\"", "\"kind\":\"category\"", "\"age\""),
        (VERSION_1, "{\"at_most\":50.5}", "{\"at_most\":60}", "terms_in_words"),
        (VERSION_1, "\"missing\": [", "\"mising\": [", "mising"),
        (VERSION_2[0], "\"above\":", "\"above\":1", "terms_in_words"),
        (VERSION_2[0], "\"cutoff\":", "\"cutoff\":1", "threshold"),
        (VERSION_2[0], "\"unit\":0", "\"unit\":-0", "its form"),
        (VERSION_2[1], "\"class\":2", "\"class\":3", "an outcome"),
    ] {
        assert_refused(Model::from_json(&json.replacen(part, damage, 1)), &[cause]);
    }
    assert_refused(Model::from_json(&VERSION_1[..200]), &["line"]);
}

#[test]
fn saving_replaces_only_a_model_and_does_so_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("model.json"), folder.path().join("old"));
    fs::write(&path, VERSION_1).unwrap();
    fs::hard_link(&path, &old).unwrap();
    version_1().save(&path).unwrap();
    assert_eq!(Model::load(&path).unwrap(), version_1());
    assert_eq!(fs::read_to_string(&old).unwrap(), VERSION_1);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_refused(version_1().save(folder.path().join("absent/model.json")), &["cannot write"]);

    fs::write(&path, format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Model::load(&path).unwrap(), version_1());
    for other in ["a,y\n1,0\n", "{\"version\": 1}"] {
        fs::write(&path, other).unwrap();
        assert_refused(version_1().save(&path), &["is not a boollearn model"]);
        assert_eq!(fs::read_to_string(&path).unwrap(), other);
    }
}
