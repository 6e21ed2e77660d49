//! The label and its classes, and the roles of the other columns.

use rules::{Dataset, Note};

use crate::support::{assert_refused, read_as, table};

fn input_names(data: &Dataset) -> Vec<&str> {
    data.inputs().columns().iter().map(|column| column.name()).collect()
}

#[test]
fn the_positive_class_is_the_natural_one_in_any_row_order() {
    let pairs = [
        ("1", "0"),
        ("+1", "-1"),
        ("4", "2"),
        ("1.0", "0.0"),
        ("Yes", "No"),
        ("TRUE", "FALSE"),
        ("malignant", "benign"),
        ("spam", "not spam"),
    ];
    for (positive, negative) in pairs {
        for rows in [[positive, positive, negative], [negative, positive, positive]] {
            let data =
                Dataset::from_text(&table("a,class", 3, 1, |row, _| format!("1,{}", rows[row])))
                    .unwrap();
            assert_eq!(data.label().classes, [negative, positive]);
            assert_eq!(data.labels(), rows.map(|class| u8::from(class == positive)));
        }
    }
    assert_eq!(
        Dataset::from_text("a,y\n1,well\n0,sick\n1,well\n").unwrap().label().positive(),
        Some("sick")
    );
}

#[test]
fn many_classes_need_no_choice_and_allow_one() {
    let read = |label: &str, positive: Option<&str>| {
        read_as("y,a\nred,0\ngreen,1\nGreen,1\nblue,0\nred,1\n", |roles| {
            (roles.label, roles.positive) = (Some(label.into()), positive.map(Into::into))
        })
    };
    let all = read("y", None).unwrap();
    assert_eq!(
        (all.label().classes.join(" "), all.labels()),
        ("blue green red".into(), &[2, 1, 1, 0, 2][..])
    );
    assert!(all.notes().contains(&Note::LoneClass { class: "blue".into(), line: Some(5) }));
    let one = read("Y", Some("GREEN")).unwrap();
    assert_eq!(
        (one.label().classes.join("/"), one.labels()),
        ("not green/green".into(), &[0, 1, 1, 0, 0][..])
    );
    assert_refused(read("y", Some("pink")), &["\"pink\"", "\"blue\""]);
    assert_refused(read("z", None), &["\"z\"", "\"y\", \"a\""]);
    assert_refused(
        Dataset::from_text(&table("a,y", 40, 1, |row, _| format!("1,{row}.5"))),
        &["40 values", "not classes"],
    );
}

#[test]
fn rows_without_a_label_are_left_out_before_columns_get_their_kinds() {
    let data = Dataset::from_text("a,b,y\n1,x,1\n1,z,0\n0,x,1\nsee below,x,\n").unwrap();
    assert_eq!(
        (data.labels(), &data.inputs().columns()[0].field().kind),
        (&[1, 0, 1][..], &tables::Kind::Flag)
    );
    assert_eq!(data.notes(), [Note::UnlabelledRows { label: "y".into(), rows: 1 }]);
}

#[test]
fn a_label_that_is_a_mark_or_nothing_must_be_confirmed() {
    let file = "a,y\n1,x\n0,\n";
    assert_refused(Dataset::from_text(file), &["\"x\" or else missing"]);
    assert_eq!(read_as(file, |roles| roles.positive = Some("x".into())).unwrap().labels(), [1, 0]);
}

#[test]
fn a_column_that_counts_up_is_an_input_unless_it_is_the_first() {
    let file = table("coin,nitrogen,y", 20, 1, |row, _| format!("{},{row},{}", row % 2, row / 10));
    assert_eq!(input_names(&Dataset::from_text(&file).unwrap()), ["coin", "nitrogen"]);
}

#[test]
fn a_kept_column_joins_the_only_ones() {
    let data = read_as("a,b,c,y\n1,0,1,1\n0,1,1,0\n", |roles| {
        (roles.only, roles.keep) = (vec!["a".into()], vec!["b".into()]);
    });
    assert_eq!(input_names(&data.unwrap()), ["a", "b"]);
}

#[test]
fn identifiers_are_not_inputs_even_if_they_repeat() {
    let sorted = |name: &str, first: usize, times: usize| {
        table(&format!("{name},coin,y"), 300, 1, |row, _| {
            format!("{},{},{}", first + row / times, row % 2, u8::from(row >= 120))
        })
    };
    for (name, first, times) in [
        ("", 0, 1),
        ("Unnamed: 0", 0, 3),
        ("PassengerId", 1, 1),
        ("order_no", 7001, 1),
        ("Nummer", 1, 1),
        ("patient_id", 1000, 3),
        ("customer_no", 1000, 3),
    ] {
        assert_eq!(
            input_names(&Dataset::from_text(&sorted(name, first, times)).unwrap()),
            ["coin"],
            "{name}"
        );
    }
    assert_eq!(input_names(&Dataset::from_text(&sorted("age", 1, 1)).unwrap()), ["age", "coin"]);
    assert_eq!(
        input_names(&read_as(&sorted("id", 1, 1), |roles| roles.keep = vec!["ID".into()]).unwrap()),
        ["id", "coin"]
    );
}

#[test]
fn a_quantity_or_a_bad_batch_is_no_identifier() {
    let batches = table("batch_id,revenue_per_customer,y", 600, 1, |row, _| {
        format!("B{},{},{}", if row < 20 { 0 } else { row / 4 }, 7 * row, u8::from(row < 20))
    });
    assert_eq!(
        input_names(&Dataset::from_text(&batches).unwrap()),
        ["batch_id", "revenue_per_customer"]
    );
}

#[test]
fn a_column_has_one_role() {
    let file = "a,b,stray,y,w\n1,p,1,0,2\n0,q,2,1,-1\n1,p,oops,1,3\n";
    let only =
        read_as(file, |roles| (roles.only, roles.groups) = (vec!["B".into()], Some("w".into())))
            .unwrap();
    assert_eq!((input_names(&only), &*only.label().column), (vec!["b"], "y"));
    let read = |set: fn(&mut rules::Roles)| read_as(&file.replace("oops", "3"), set);
    assert_refused(read(|roles| roles.weights = Some("w".into())), &["\"w\"", "-1 in row 2"]);
    assert_refused(read(|roles| roles.time = Some("b".into())), &["\"b\"", "text"]);
    assert_refused(
        read(|roles| (roles.label, roles.time) = (Some("y".into()), Some("Y".into()))),
        &["both the label and the time"],
    );
}
