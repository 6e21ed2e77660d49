//! Tables that are made in memory.

use tables::{Column, Kind, Table};

use crate::support::{assert_refused, read, shown};

#[test]
fn columns_need_one_length_and_distinct_names() {
    let column = |name, rows| Column::numbers(name, vec![2.0; rows]);
    assert_refused(Table::new(vec![column("a", 2), column("b", 3)]), &["\"b\"", "3 rows"]);
    assert_refused(Table::new(vec![column("a", 2), column("a", 2)]), &["columns 1 and 2"]);
    assert_eq!(Column::numbers("a", vec![0.0, 1.0, f64::NAN]).field().kind, Kind::Flag);
}

#[test]
fn columns_take_the_kinds_of_an_earlier_table() {
    let earlier = read("price,on,size,day\n$4.50,1,2,31.01.2024\n$7.00,0,more,13.02.2024\n$1.00,0,more,13.02.2024\n").unwrap();
    let fields = || earlier.columns().iter().map(Column::field);
    let table = |price| {
        let columns = vec![
            Column::categories("DAY", [Some("2024-03-01"), None]),
            Column::numbers("size", vec![2.0, f64::NAN]),
            Column::categories("on", [Some("true"), Some("f")]),
            Column::categories("price", [Some(price), Some("3")]),
        ];
        Table::new(columns)?.aligned(fields())
    };
    assert_eq!(shown(table("$1,200.00")), "price: 1200 3; on: 1 0; size: <2> ?; day: 2024-03-01 ?");
    assert_refused(table("dear"), &["\"price\"", "\"dear\""]);
}
