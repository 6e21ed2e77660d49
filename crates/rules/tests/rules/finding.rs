//! The search finds the rules that the tests plant, in the form that is asked for.

use std::collections::BTreeSet;

use oracles::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use rules::{Dataset, FormChoice, Model};

use crate::support::{assert_refused, fit, predict, read_as, table, try_fit, words};

const FORMS: [FormChoice; 5] = [
    FormChoice::Auto,
    FormChoice::Causes,
    FormChoice::List,
    FormChoice::Scorecard,
    FormChoice::Logic,
];

fn found(text: &str) -> Model {
    fit(text, |settings| settings.validates = false).model
}

/// Rows of `a`, `b` and `c` from 0 to 100, in steps of 0.01.
fn numbers(rows: usize, seed: u64, label: impl Fn([f64; 3], &mut Rng) -> bool) -> String {
    table("a,b,c,y", rows, seed, |_, rng| {
        let cells @ [a, b, c] = [(); 3].map(|()| f64::from(rng.random_range(0..=10_000)) / 100.0);
        format!("{a},{b},{c},{}", u8::from(label(cells, rng)))
    })
}

fn bits(vars: usize, rows: usize, seed: u64, label: impl Fn(&[bool]) -> usize) -> String {
    table(
        &(String::from_iter((0..vars).map(|var| format!("x{var},"))) + "y"),
        rows,
        seed,
        |_, rng| {
            let point = Vec::from_iter((0..vars).map(|_| rng.random()));
            String::from_iter(point.iter().map(|&bit| if bit { "1," } else { "0," }))
                + &label(&point).to_string()
        },
    )
}

fn error_on(model: &Model, text: &str) -> f64 {
    model.tally(&Dataset::from_text(text).unwrap()).unwrap().metrics(None).error
}

#[test]
fn tails_and_bands_are_found_wherever_the_bins_fall() {
    type Target = fn([f64; 3]) -> bool;
    let targets: [(usize, Target); 5] = [
        (1, |[a, ..]| a > 99.95),
        (1, |[a, ..]| a <= 0.6),
        (2, |[a, b, _]| a > 99.5 || b > 70.3),
        (3, |[a, b, _]| 40.0 < a && a <= 40.4 || b > 70.3),
        (2, |[a, b, _]| a > 99.4 && b > 61.0),
    ];
    for (seed, (literals, target)) in (0..3).flat_map(|seed| targets.map(|target| (seed, target))) {
        let text = numbers(20_000, seed, |cells, _| target(cells));
        let model = found(&text);
        assert_eq!((model.literals(), error_on(&model, &text)), (literals, 0.0), "{model}");
    }
}

#[test]
fn a_parity_of_terms_is_found_however_two_values_are_spelt() {
    let text = bits(20, 1500, 1, |x| usize::from((x[0] && !x[1]) ^ (x[2] && x[3] && x[4])));
    let (header, rows) = text.split_once('\n').unwrap();
    for (off, on) in [("1,", "2,"), ("shut,", "open,"), ("0.5,", "9.25,")] {
        let spelt = rows.replace("1,", "+").replace("0,", off).replace('+', on);
        let text = format!("{header}\n{spelt}");
        let model = found(&text);
        assert_eq!((model.literals(), error_on(&model, &text)), (5, 0.0), "{model}");
    }
}

#[test]
fn a_scorecard_gives_the_risk_only_of_totals_that_rows_can_have() {
    let text = bits(6, 700, 1, |x| usize::from(x[0] && x[1] || x[2] && x[3]));
    let printed = fit(&text, |settings| settings.form = FormChoice::Scorecard).model.to_string();
    let numbers_after = |start: &str| {
        let lines = printed.lines().filter_map(|line| line.trim().strip_prefix(start));
        Vec::from_iter(lines.map(|line| {
            Vec::from_iter(line.split_whitespace().map_while(|word| word.parse::<i64>().ok()))
        }))
    };
    let [first, second] = [0, 1].map(|term| numbers_after("+")[term][0]);
    let possible = BTreeSet::from([0, first, second, first + second]);
    assert_eq!(numbers_after("points"), [Vec::from_iter(possible)], "{printed}");
}

#[test]
fn one_rare_value_among_thousands_is_found() {
    let text = table("lot,y", 30_000, 1, |row, _| {
        if row % 3000 == 0 { "L777,1".into() } else { format!("M{},0", row % 2003) }
    });
    assert_eq!(words(&found(&text)), ["lot = L777"]);
}

#[test]
fn causes_are_printed_as_causes_with_sets_and_ranges() {
    let text = table("hobby,age,y", 3000, 1, |_, rng| {
        let (hobby, age) = (rng.random_range(0..9), rng.random_range(20..80));
        format!("h{hobby},{age},{}", u8::from(hobby < 2 || (41..=50).contains(&age)))
    });
    let model = found(&text);
    assert_eq!(
        (model.form().name(), words(&model).join("; ")),
        ("causes", "40 < age <= 50; hobby in (h0, h1)".into())
    );
}

#[test]
fn thresholds_are_written_as_the_cells_are() {
    type Cell = fn(usize) -> String;
    let cases: [(Cell, &str); 4] = [
        (|step| format!("{:02}/03/2024", 1 + step), "a > 20/03/2024"),
        (|step| format!("{}%", 1 + step), "a > 20%"),
        (|step| format!("${}.00", 100 * step), "a > $1900"),
        (|step| format!("08:{:02}", 11 + step), "a > 08:30"),
    ];
    for (cell, rule) in cases {
        assert_eq!(
            words(&found(&table("a,y", 300, 1, |row, _| format!(
                "{},{}",
                cell(row % 30),
                u8::from(row % 30 >= 20)
            )))),
            [rule]
        );
    }
}

#[test]
fn a_list_of_four_classes_is_exact() {
    let class = |x: &[bool]| {
        let rules = [
            (x[0] && x[1], 0),
            (x[2] && !x[3], 1),
            (x[4] && x[5] && !x[0], 2),
            (x[6] && x[7], 0),
            (!x[8] && x[9], 3),
            (x[10] && x[2], 1),
        ];
        rules.into_iter().find(|rule| rule.0).map_or(2, |rule| rule.1)
    };
    let model = found(&bits(16, 4000, 1, class));
    assert_eq!((model.form().name(), error_on(&model, &bits(16, 20_000, 2, class))), ("list", 0.0));
    assert!(model.literals() <= 15, "{model}");
}

#[test]
fn a_comparator_is_learned_from_shuffled_columns() {
    let mut order = Vec::from_iter(0..32);
    order.shuffle(&mut oracles::stream(1, &["order"]));
    let number = |x: &[bool], places: &[usize]| {
        places.iter().fold(0, |number, &place| 2 * number + u32::from(x[place]))
    };
    let is_greater = |x: &[bool]| usize::from(number(x, &order[..16]) > number(x, &order[16..]));
    assert!(
        error_on(&found(&bits(32, 12_800, 1, is_greater)), &bits(32, 20_000, 2, is_greater))
            < 0.002
    );
}

#[test]
fn random_labels_seldom_have_structure() {
    let with_terms = (0..40)
        .filter(|&seed| !found(&numbers(200, seed, |_, rng| rng.random())).terms().is_empty());
    assert!(with_terms.count() <= 3);
}

#[test]
fn every_form_keeps_its_limits_and_its_directions() {
    // The label rises and then falls with a, so a constraint has something to forbid.
    let text = numbers(3000, 1, |[a, b, c], rng| {
        rng.random_bool(if 30.0 < a && a < 70.0 && b > 40.0 || c > 80.0 { 0.9 } else { 0.1 })
    });
    let grid = table("a,b,c", 1100, 1, |row, _| {
        format!("{},{},{}", row % 11 * 10, row / 11 % 10 * 11, row / 110 * 11)
    });
    for form in FORMS {
        let limited = fit(&text, |settings| {
            (settings.form, settings.max_literals, settings.max_terms) = (form, Some(3), Some(2))
        })
        .model;
        assert!((1..=3).contains(&limited.literals()) && limited.terms().len() <= 2, "{limited}");
        assert!(
            form == FormChoice::Auto
                || format!("{form:?}").eq_ignore_ascii_case(limited.form().name())
        );
        for sign in [1.0, -1.0] {
            let model = fit(&text, |settings| {
                settings.form = form;
                if sign > 0.0 { &mut settings.increasing } else { &mut settings.decreasing }
                    .push("a".into());
            })
            .model;
            let predictions = model.predict(&tables::Table::from_text(&grid).unwrap()).unwrap();
            let risks = Vec::from_iter(
                predictions.iter().map(|prediction| sign * prediction.probabilities[1]),
            );
            assert!(
                !model.terms().is_empty() && risks.chunks(11).all(<[f64]>::is_sorted),
                "{model}"
            );
        }
    }
    let three = Dataset::from_text("a,y\n0,p\n1,q\n2,r\n").unwrap();
    assert_refused(
        try_fit(&three, |settings| settings.form = FormChoice::Causes),
        &["two classes"],
    );
}

#[test]
fn weights_decide_between_rows_that_disagree() {
    for (heavy, classes) in [("early", ["0", "1"]), ("late", ["1", "0"])] {
        let text = table("a,w,y", 800, 1, |row, rng| {
            let weight = if (row < 400) == (heavy == "early") { 9.5 } else { 0.5 };
            format!(
                "{},{weight},{}",
                rng.random_range(0..50) + 50 * (row % 2),
                (row + row / 400) % 2
            )
        });
        let model =
            try_fit(&read_as(&text, |roles| roles.weights = Some("w".into())).unwrap(), |_| {})
                .unwrap()
                .model;
        assert_eq!(predict(&model, "a\n10\n90\n").unwrap(), classes);
    }
}

#[test]
fn balancing_keeps_an_exact_rule_for_a_rare_class() {
    let text = numbers(50_000, 1, |[a, b, _], _| a > 95.0 && b > 99.0);
    assert_eq!(
        error_on(
            &fit(&text, |settings| (settings.balanced, settings.validates) = (true, false)).model,
            &text
        ),
        0.0
    );
}

#[test]
fn the_segments_of_a_digit_are_exact_with_dont_cares() {
    for lit in [0x3ed, 0x39f, 0x3fb, 0x36d, 0x145, 0x371, 0x37c] {
        let rows =
            String::from_iter((0..10).map(|digit| format!("{digit:04b} {}\n", lit >> digit & 1)));
        assert_eq!(
            fit(&format!(".i 4\n.o 1\n.type fr\n{rows}.e\n"), |_| {}).train.metrics.error,
            0.0
        );
    }
}

#[test]
fn small_tables_of_many_categories_get_a_model_that_is_saved_as_it_is() {
    for seed in 0..150 {
        let (levels, rows) = (6 + seed % 43, 40 + 7 * seed % 360);
        let text = table("kind,size,y", rows as usize, seed, |_, rng| {
            let kind = rng.random_range(0..levels);
            format!(
                "k{kind},{},{}",
                rng.random_range(0..9),
                u8::from((kind % 3 > 0) ^ rng.random_bool(0.03))
            )
        });
        let model = found(&text);
        assert_eq!(Model::from_json(&model.to_json()).unwrap(), model);
    }
}

#[test]
fn a_weak_effect_in_a_large_table_is_structure() {
    let text =
        numbers(150_000, 1, |[a, ..], rng| rng.random_bool(if a > 50.0 { 0.515 } else { 0.485 }));
    assert!(words(&found(&text))[0].contains("a "));
}

#[test]
fn a_scorecard_turns_no_causes_inside_out_and_has_no_terms_that_cancel() {
    for seed in 0..10 {
        let text = table("hobby,damage,heat,speed,y", 1500, seed, |_, rng| {
            let [hobby, damage, heat, speed] =
                [12, 4, 100, 100].map(|values| rng.random_range(0..values));
            let risk = if hobby < 2 || damage == 0 {
                0.7
            } else if heat > 60 && speed <= 40 {
                0.5
            } else {
                0.04
            };
            format!("h{hobby},d{damage},{heat},{speed},{}", u8::from(rng.random_bool(risk)))
        });
        let model = fit(&text, |settings| {
            (settings.form, settings.validates) = (FormChoice::Scorecard, false)
        })
        .model;
        assert_eq!(
            predict(&model, "hobby,damage,heat,speed\n?,d1,10,90\nh5,d1,90,90\nh0,d0,10,90\n")
                .unwrap(),
            ["0", "0", "1"],
            "{model}"
        );
    }
}

#[test]
fn the_noise_in_a_sample_of_a_large_table_earns_no_exception() {
    let text = table("a,b,c,d,e,f,g,h,y", 300_000, 1, |_, rng| {
        let cells = [(); 8].map(|()| rng.random_range(0..1000));
        let label = cells[0] >= 995 && rng.random_bool(0.9);
        format!("{},{}", cells.map(|cell| cell.to_string()).join(","), u8::from(label))
    });
    for seed in 1..=4 {
        let fit = fit(&text, |settings| (settings.seed, settings.validates) = (seed, false));
        assert_eq!(fit.model.literals(), 1, "{:?}", words(&fit.model));
    }
}
