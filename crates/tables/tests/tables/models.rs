//! Saving, loading and applying a model.

use std::fs;

use boolcore::{KTerm, Literal, Outer};
use tables::{Condition, Error, Model, ReadOptions, Test};

use crate::support::{assert_refused, read_with};

/// A model of format version 1, which must always open.
const STORED: &str = include_str!("../fixtures/model-v1.json");

fn stored() -> Model {
    Model::from_json(STORED).unwrap()
}

fn predict(model: &Model, file: &str, header: Option<bool>) -> Result<String, Error> {
    let table =
        model.read_from(file.as_bytes(), &ReadOptions { header, ..ReadOptions::default() })?;
    Ok(model.predict(&table)?.to_string())
}

#[test]
fn the_stored_model_opens_and_is_written_as_it_was() {
    assert_eq!(stored().to_json(), STORED);
    let file = "smoker,age,ward\n1,51,east\n1,50.5,007\n1,-999,007\n1,,7\n0,70,007\n";
    assert_eq!(predict(&stored(), file, None).unwrap(), "10100");
}

#[test]
fn columns_are_found_by_name_and_read_as_the_model_needs() {
    let predict = |file| predict(&stored(), file, None);
    assert_eq!(predict("WARD;x;x;Age ;smoker\n007;a;b;?;1.0\n7;c;d;?;1\n").unwrap(), "10");
    assert_eq!(predict("smoker,age,ward\n").unwrap(), "");
    assert_eq!(predict(".i 3\n.o 1\n.ilb ward age smoker\n111 0\n00- 1\n").unwrap(), "000");
    assert_refused(predict("smoker,age,ward\n1,3,a\n2,3,a\n"), &["line 3", "\"2\"", "0 or 1"]);
    assert_refused(predict("smoker,age,ward\n1,old,a\n"), &["line 2", "\"old\"", "a number"]);
    assert_refused(predict("smoker,ward\n1,a\n"), &["\"age\""]);
    assert_refused(predict("smoker,age,ward,age\n1,2,a,3\n"), &["columns 2 and 4"]);
}

#[test]
fn what_the_model_has_not_seen_is_pointed_out() {
    let file = "smoker,age,ward\n?,3,EAST\n,,\n1,3,west\n";
    let table = stored().read_from(file.as_bytes(), &ReadOptions::default()).unwrap();
    let [blank, gap, new] = table.notes() else { panic!("{:?}", table.notes()) };
    assert!(
        blank.contains("line 3")
            && gap.contains("\"smoker\"")
            && new.contains("\"west\", in 1 row")
    );
}

#[test]
fn a_test_table_gets_the_models_classes() {
    let folder = tempfile::tempdir().unwrap();
    let test = |rows: &str| {
        let path = folder.path().join("test.csv");
        fs::write(&path, format!("Risk,smoker,age,ward\n{rows}")).unwrap();
        stored().read_labelled(&path, &ReadOptions::default())
    };
    assert_eq!(test("-1,1,3,a\n?,1,3,a\n1,0,3,b\n").unwrap().labels.to_string(), "01");
    assert_refused(test("-1,1,3,a\nhigh,1,3,a\n"), &["test.csv, line 3", "\"high\""]);
}

#[test]
fn classes_that_differ_in_case_stay_apart_in_a_table_with_one_of_them() {
    let data = read_with("a,y\n0,b\n0,b\n1,B\n", |_| {}).unwrap();
    let model = Model::new(&data, &[], &KTerm::constant(true)).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for (class, labels) in [("B", "1"), ("b", "0")] {
        fs::write(&file, format!("a,y\n0,{class}\n")).unwrap();
        let test = model.read_labelled(file.path(), &ReadOptions::default()).unwrap();
        assert_eq!(test.labels.to_string(), labels);
    }
}

#[test]
fn without_a_header_the_label_may_be_left_out_but_nothing_else() {
    let label = tables::LabelOptions { column: Some("x1".into()), positive: None };
    let options = ReadOptions { header: Some(false), ..ReadOptions::default() };
    let data = tables::Dataset::from_reader(&b"1,1,0,0\n0,0,1,1\n"[..], &options, &label).unwrap();
    let rule = KTerm::new(vec![vec![Literal::new(0, true)].into()], Outer::AnyOf).unwrap();
    let model = Model::new(&data, &[Condition::new("x2", Test::Flag)], &rule).unwrap();
    assert_eq!(predict(&model, "0,1,0,0\n", Some(false)).unwrap(), "1");
    assert_eq!(predict(&model, "1,0,0\n", Some(false)).unwrap(), "1");
    assert_refused(predict(&model, "1,0\n", Some(false)), &["4 columns"]);
    assert_refused(predict(&model, "0,1,0,0\n", None), &["--no-header"]);
}

#[test]
fn a_model_keeps_the_conditions_in_use_under_distinct_names() {
    let data = read_with("a,a=b,c,y\nb,1,1,1\nd,0,1,0\n", |_| {}).unwrap();
    let conditions = [("c", Test::Flag), ("a", Test::Is("b".into())), ("a=b", Test::Flag)];
    let conditions = conditions.map(|(column, test)| Condition::new(column, test));
    let rule =
        KTerm::new(vec![vec![Literal::new(1, true), Literal::new(2, true)].into()], Outer::AnyOf)
            .unwrap();
    let model = Model::new(&data, &conditions, &rule).unwrap();
    assert_eq!(model.rule().to_formula().display(&model.names()).to_string(), r#""a=b" & "a=b#2""#);
    assert_eq!(predict(&model, "a,a=b\nb,1\nb,0\n", None).unwrap(), "10");
}

#[test]
fn a_damaged_model_is_refused() {
    for (part, damage, cause) in [
        ("\"version\": 1", "\"version\": 2", "version 2"),
        ("boollearn model", "other", "not a boollearn model"),
        ("[4]", "[5]", "no condition 5"),
        ("[2,1,-1]", "[2,1]", "3 terms"),
        ("\"kind\":\"number\"", "\"kind\":\"category\"", "age<=50.5"),
        ("{\"at_most\":50.5}", "{\"at_most\":60}", "terms_in_words"),
        ("\"missing\": [", "\"mising\": [", "mising"),
    ] {
        assert_refused(Model::from_json(&STORED.replace(part, damage)), &[cause]);
    }
    assert_refused(Model::from_json(&STORED[..200]), &["line"]);
}

#[test]
fn saving_replaces_a_file_whole_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("model.json"), folder.path().join("old"));
    fs::write(&path, "old").unwrap();
    fs::hard_link(&path, &old).unwrap();
    stored().save(&path).unwrap();
    assert_eq!(Model::load(&path).unwrap(), stored());
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_refused(stored().save(&folder.path().join("absent/model.json")), &["cannot write"]);

    fs::write(&path, format!("\u{feff}{}", STORED.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Model::load(&path).unwrap(), stored());
}
