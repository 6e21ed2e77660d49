//! How cells are written: numbers, units, dates, categories and missing values.

use proptest::prelude::*;
use proptest::sample::select;
use tables::{DateOrder, Decimal, Table};

use crate::support::{
    assert_refused, cells, notes, read, read_like, read_like_with, read_with, seeded, shown,
};

/// A file with the column `a` of these cells, beside one that says nothing of their notation.
fn file(separator: char, cells: &[&str]) -> String {
    format!("a{separator}b\n")
        + &String::from_iter(cells.iter().map(|cell| format!("\"{cell}\"{separator}x\n")))
}

fn first_column(table: Result<Table, tables::Error>) -> String {
    shown(table).split("; ").next().unwrap().replace("a: ", "")
}

#[test]
fn numbers_are_read_as_they_are_meant() {
    for (separator, cells, numbers) in [
        (';', &["1,234.5", "-12,000"][..], "1234.5 -12000"),
        (';', &["1.234,5", "-12\u{a0}000"], "1234.5 -12000"),
        (',', &["2,370.56", "904.15"], "2370.56 904.15"),
        (';', &["8.500", "200", "1.100"], "8500 200 1100"),
        (',', &["8.500", "200", "1.100"], "8.5 200 1.1"),
        (';', &["8.500", "0.250"], "8.5 0.25"),
        (';', &["5,7", "3"], "5.7 3"),
        (',', &["inf", "-Inf", "2"], "inf -inf 2"),
        (',', &["98.6%", "7 %"], "98.6 7"),
        (',', &["$904.15", "$1,200.00", "-$3.50", "($4.00)"], "904.15 1200 -3.5 -4"),
        (',', &["329 kg", "7.5kg"], "329 7.5"),
        (',', &["USD 329", "USD 1,000"], "329 1000"),
        (';', &["4,50 €", "1.200,00 €"], "4.5 1200"),
    ] {
        assert_eq!(first_column(read(file(separator, cells))), numbers, "{cells:?}");
    }
    let named =
        |cells, decimal| read_with(file(',', cells), |options| options.decimal = Some(decimal));
    assert_eq!(first_column(named(&["8.500", "3"], Decimal::Comma)), "8500 3");
    assert_refused(named(&["31.5", "3"], Decimal::Comma), &["line 2", "\"31.5\""]);
}

#[test]
fn a_later_file_is_read_with_the_decimal_mark_of_the_first() {
    let first = read(file(';', &["8.500", "12,5"])).unwrap();
    assert_eq!(first_column(read_like(&first, file(';', &["2.500"]))), "2500");
    assert_eq!(first_column(read_like(&first, file(',', &["2500.25", "7.5"]))), "2500.25 7.5");
}

#[test]
fn dates_and_times_have_an_order_and_print_as_they_were_written() {
    for (cells, iso) in [
        (["2024-01-31", "2023-12-01"], "2024-01-31 2023-12-01"),
        (["31.01.2024", "01.12.2023"], "2024-01-31 2023-12-01"),
        (["01/31/2024", "12/01/2023"], "2024-01-31 2023-12-01"),
        (["31 Jan 2024", "01 Dec 2023"], "2024-01-31 2023-12-01"),
        (["2024-01-31 13:05:00", "2023-12-01 00:00:09"], "2024-01-31 13:05:00 2023-12-01 00:00:09"),
        (["Wednesday, 31 January 2024", "Friday, 01 December 2023"], "2024-01-31 2023-12-01"),
        (["13:05:00", "07:30:00"], "13:05:00 07:30:00"),
    ] {
        let table = read(file(',', &cells));
        assert_eq!(table.as_ref().unwrap().columns()[0].text(0).unwrap(), cells[0]);
        assert_eq!(first_column(table), iso);
    }
    let unclear = file(',', &["01/02/2024", "03/04/2024"]);
    assert!(notes(read(&unclear)).contains("the day or with the month"));
    assert_eq!(
        first_column(read_with(&unclear, |options| options.date_order = Some(DateOrder::DayFirst))),
        "2024-02-01 2024-04-03"
    );
}

#[test]
fn a_later_file_may_have_no_date_to_put_in_order() {
    let first = read(file(',', &["31/01/2024", "13/02/2024"])).unwrap();
    let later = read_like_with(&first, file(',', &[""]), |options| {
        options.date_order = Some(DateOrder::MonthFirst);
    });
    assert_eq!(first_column(later), "?");
}

#[test]
fn codes_stay_apart() {
    for (cells, read_as) in [
        (&["AA", "Aa", "aa"][..], "<AA> <Aa> <aa>"),
        (&["2", "more", "4", "more"], "<2> <more> <4> <more>"),
        (&["caf\u{e9}", "cafe\u{301}"], "<caf\u{e9}> <caf\u{e9}>"),
        (&["01234", "10115"], "<01234> <10115>"),
        (&["5 kg", "bulk", "1 kg"], "<5 kg> <bulk> <1 kg>"),
        (&["yes", "Yes", "yes"], "<yes> <yes> <yes>"),
        (
            &["8901260123456789011", "8901260123456789012"],
            "<8901260123456789011> <8901260123456789012>",
        ),
    ] {
        assert_eq!(first_column(read(file(',', cells))), read_as);
    }
    assert!(notes(read(file(',', &["007", "7"]))).contains("\"007\", which is read as \"7\""));
}

#[test]
fn postcodes_are_categories_however_many_there_are() {
    // Those with a leading zero come first, last, and blocks after the others.
    for codes in [
        Vec::from_iter(1000..1300),
        Vec::from_iter((9990..10300).rev()),
        Vec::from_iter((0..200_000).map(|row| 10_000 + row % 5000).chain([1234])),
    ] {
        let codes = Vec::from_iter(codes.iter().map(|code| format!("{code:05}")));
        let table = read(format!("zip,y\n?,1\n{},1\n", codes.join(",0\n"))).unwrap();
        let cells = &cells(&table)[0];
        assert_eq!(cells[0], "?");
        assert!(cells[1..] == Vec::from_iter(codes.iter().map(|code| format!("<{code}>"))));
    }
    assert_eq!(first_column(read(file(',', &["00120", "012.5"]))), "120 12.5");
}

#[test]
fn a_postcode_keeps_every_other_cell_of_its_column_as_written() {
    let plain = Vec::from_iter((10_000..10_400).map(|code| code.to_string())).join(",0\n");
    for (first, last) in [("0150", "01234"), ("01234", "007"), ("01234", "K1A 0B1")] {
        let table = read(format!("zip,y\n{first},1\n{plain},0\n{last},1\n")).unwrap();
        let cells = &cells(&table)[0];
        assert_eq!([&cells[0], &cells[401]], [&format!("<{first}>"), &format!("<{last}>")]);
    }
}

#[test]
fn words_for_a_missing_value_can_be_added_to_one_column_and_turned_off() {
    let file = "glucose,visits,region\n0,0,NA\n90,2,EU\n?,1,\n";
    let with = |missing: &[&str], not_missing: &[&str]| {
        read_with(file, |options| {
            options.missing = missing.iter().map(|&word| word.into()).collect();
            options.not_missing = not_missing.iter().map(|&word| word.into()).collect();
        })
    };
    assert_eq!(shown(with(&["0"], &["NA"])), "glucose: ? 90 ?; visits: ? 2 1; region: <NA> <EU> ?");
    assert_eq!(
        shown(with(&["Glucose=0"], &["region=NA"])),
        "glucose: ? 90 ?; visits: 0 2 1; region: <NA> <EU> ?"
    );
    assert!(shown(with(&["0"], &["visits=0"])).starts_with("glucose: ? 90 ?; visits: 0 2 1"));
    assert!(shown(with(&["0"], &["0"])).starts_with("glucose: 0 90 ?; visits: 0 2 1"));
    assert!(shown(with(&["visits=0"], &["0"])).starts_with("glucose: 0 90 ?; visits: ? 2 1"));
    assert!(notes(with(&["glucos=0"], &[])).contains("no column is named \"glucos\""));
    let first = with(&["glucose=0"], &["region=NA"]).unwrap();
    assert_eq!(
        shown(read_like(&first, "region,visits,glucose\nNA,0,0.0\n")),
        "glucose: ?; visits: 0; region: <NA>"
    );
    let undone = read_like_with(&first, file, |options| options.not_missing = vec!["0".into()]);
    assert!(shown(undone).starts_with("glucose: 0 90 ?"));
}

#[test]
fn na_is_a_value_where_the_file_says_so() {
    // Codes and empty cells beside it, or quotes that only text has.
    assert!(shown(read("region,y\nNA,1\nEU,0\n,0\nAS,1\n")).starts_with("region: <NA> <EU> ?"));
    assert!(notes(read("region,y\nNA,1\nEU,0\n")).contains("\"NA\" among codes"));
    assert!(
        shown(read("\"region\",\"y\"\n\"NA\",1\n\"Europe\",0\nNA,0\n"))
            .starts_with("region: <NA> <Europe> ?")
    );
    assert!(shown(read("region,y\nNA,1\nEurope,0\n")).starts_with("region: ? <Europe>"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_amount_reads_back_in_any_notation(
        cents in prop::collection::vec(-999_999_999_999i64..999_999_999_999, 1..6),
        (point, apart) in select(vec![('.', ","), ('.', ""), ('.', "'"), (',', "."), (',', "\u{a0}"), (',', "")]),
        (before, after) in select(vec![("", ""), ("$", ""), ("", " €"), ("", "%"), ("CHF ", "")]),
        (open, close) in select(vec![("-", ""), ("−", ""), ("(", ")")]),
        separator in select(vec![',', ';', '\t']),
    ) {
        let written = |&cents: &i64| {
            let whole = (cents.abs() / 100).to_string();
            let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
            let whole = Vec::from_iter(groups).join(apart);
            let amount = format!("{before}{whole}{point}{:02}{after}", cents.abs() % 100);
            if cents < 0 { format!("{open}{amount}{close}") } else { amount }
        };
        let cells = Vec::from_iter(cents.iter().map(written));
        let table = read(file(separator, &Vec::from_iter(cells.iter().map(String::as_str)))).unwrap();
        for (row, &cents) in cents.iter().enumerate() {
            prop_assert_eq!(table.columns()[0].values().number(row), cents as f64 / 100.0);
        }
    }

    #[test]
    fn any_date_reads_back_in_any_spelling(
        dates in prop::collection::vec((1900..2100, 1..=12usize, 1..=28), 1..6),
        spelling in select(vec!["Y-m-d", "Y/m/d", "d.m.Y", "d/m/Y", "m/d/Y", "d-m-Y", "d # Y"]),
    ) {
        const MONTHS: &str = "JanFebMarAprMayJunJulAugSepOctNovDec";
        // A day past the 12th settles the order.
        let dates = [&dates[..], &[(2000, 1, 31)]].concat();
        let spelt = |spelling: &str| {
            Vec::from_iter(dates.iter().map(|&(year, month, day)| {
                let numbers = spelling.replace('m', &format!("{month:02}")).replace('d', &format!("{day:02}"));
                numbers.replace('Y', &year.to_string()).replace('#', &MONTHS[3 * month - 3..3 * month])
            }))
        };
        let cells = spelt(spelling);
        let table = read(file(',', &Vec::from_iter(cells.iter().map(String::as_str))));
        prop_assert_eq!(first_column(table), spelt("Y-m-d").join(" "));
    }
}
