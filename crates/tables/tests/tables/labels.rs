//! The label and its classes.

use crate::support::{assert_refused, read, read_label, shown};

#[test]
fn the_positive_class_is_the_natural_one_in_any_row_order() {
    for (positive, negative) in [
        ("1", "0"),
        ("+1", "-1"),
        ("4", "2"),
        ("1.0", "0.0"),
        ("Yes", "No"),
        ("TRUE", "FALSE"),
        ("malignant", "benign"),
        ("spam", "not spam"),
    ] {
        for rows in [[positive, positive, negative], [negative, positive, positive]] {
            let data =
                read(format!("a,class\n{}", String::from_iter(rows.map(|y| format!("1,{y}\n")))))
                    .unwrap();
            assert_eq!((&*data.label.positive, &*data.label.negative), (positive, negative));
            assert!(data.labels.iter().eq(rows.map(|y| y == positive)));
        }
    }
    assert_eq!(read("a,y\n1,well\n0,sick\n1,well\n").unwrap().label.positive, "sick");
}

#[test]
fn more_than_two_classes_need_one_to_be_picked() {
    let file = "y,a\nred,0\ngreen,1\nGreen,1\nblue,0\nred,1\n";
    assert_refused(
        read_label(file, Some("y"), None),
        &["\"red\", \"green\", \"blue\"", "--positive", "line 5"],
    );
    assert_refused(read_label(file, Some("y"), Some("pink")), &["\"pink\"", "\"blue\""]);
    assert_refused(read_label(file, Some("z"), None), &["\"z\"", "\"y\", \"a\""]);
    let data = read_label(file, Some("Y"), Some("GREEN")).unwrap();
    assert_eq!(data.label.negative, "not green");
    assert_eq!(shown(Ok(data)), "a: 0 1 1 0 1; y=green: 01100");
}

#[test]
fn rows_without_a_label_are_left_out_before_columns_get_their_kinds() {
    let data = read("a,b,y\n1,x,1\n1,z,0\n0,x,1.0\n2,Total,\n").unwrap();
    assert!(data.inputs.notes()[0].contains("1 row"));
    assert_eq!(shown(Ok(data)), "a: 1 1 0; b: <x> <z> <x>; y=1: 101");
}

#[test]
fn a_label_that_is_a_mark_or_nothing_must_be_confirmed() {
    let file = "a,y\n1,x\n0,\n";
    assert_refused(read(file), &["--positive \"x\""]);
    assert_eq!(shown(read_label(file, None, Some("x"))), "a: 1 0; y=x: 10");
}

#[test]
fn a_table_knows_whether_it_lists_every_combination() {
    assert!(read("a,b,y\n0,p,0\n0,q,1\n1,q,1\n1,p,0\n").unwrap().exhaustive);
    assert!(!read("a,b,y\n0,p,0\n0,q,1\n1,q,1\n1,q,1\n").unwrap().exhaustive);
}
