//! What is printed is what is predicted: a reader of the words alone gets each row's class.

use std::collections::HashMap;

use boolcore::{Formula, Names, Point};
use oracles::Rng;
use rand::RngExt;
use rules::{FormChoice, Goal};

use crate::support::{fit, predict, table};

const HEADER: &str = "on,size,doors,city,y";

type Row<'a> = HashMap<&'a str, &'a str>;

fn condition_holds(words: &str, row: &Row) -> bool {
    let (words, or_missing) =
        words.strip_suffix(" or missing)").map_or((words, false), |inner| (&inner[1..], true));
    let parts = Vec::from_iter(words.splitn(5, ' '));
    let cell = row[parts.iter().find(|part| row.contains_key(*part)).unwrap()];
    let number = |text: &str| text.parse::<f64>().unwrap();
    let is_listed = || {
        words
            .split_once(['(', '='])
            .unwrap()
            .1
            .trim_matches([' ', ')'])
            .split(", ")
            .any(|value| value == cell)
    };
    match parts[..] {
        [_, "is", "missing"] => cell.is_empty(),
        _ if cell.is_empty() => or_missing,
        [_, "is", "known"] => true,
        [_] => cell == "1",
        ["not", _] => cell == "0",
        [_, ">", floor] => number(cell) > number(floor),
        [_, "<=", most] => number(cell) <= number(most),
        [floor, "<", _, "<=", most] => number(floor) < number(cell) && number(cell) <= number(most),
        [_, "=" | "in", ..] => is_listed(),
        [_, "!=" | "not", ..] => !is_listed(),
        _ => panic!("{words}"),
    }
}

/// The class that a card's headline and its table of terms give to a row.
fn read_off(card: &rules::Card, row: &Row) -> String {
    let holds = |line: &&Vec<String>| match line.last().unwrap().trim_start_matches("if ") {
        "otherwise" | "to start with" => true,
        term => term.split(" and ").all(|condition| condition_holds(condition, row)),
    };
    let Some(terms) = card.tables.first() else {
        return card.headline.split(' ').nth(2).unwrap().into();
    };
    let holding = Vec::from_iter(terms.rows[1..].iter().filter(holds));
    let total =
        |column: usize| holding.iter().map(|line| line[column].parse().unwrap_or(0.0)).sum::<f64>();
    if card.headline.starts_with("The first of these rules") {
        return holding[0][3].clone();
    }
    if card.headline.ends_with("the most points:") {
        let classes = (0..terms.rows[0].len() - 2).rev();
        return terms.rows[0]
            [classes.max_by(|&left, &right| total(left).total_cmp(&total(right))).unwrap()]
        .clone();
    }
    let (when, otherwise) = card
        .headline
        .strip_prefix("y = ")
        .unwrap()
        .trim_end_matches(':')
        .split_once(", otherwise ")
        .unwrap();
    let (class, when) = when.split_once(' ').unwrap();
    let (count, numbers) = (
        holding.len() as f64,
        Vec::from_iter(when.split(' ').filter_map(|word| word.parse::<f64>().ok())),
    );
    let is_so = match Vec::from_iter(when.split(' '))[..] {
        ["if", "this" | "any", ..] => count > 0.0,
        ["unless", ..] | ["if", "none", ..] => count == 0.0,
        ["if", "an", parity, ..] => (count % 2.0 == 1.0) == (parity == "odd"),
        ["if", "at", "least", ..] => count >= numbers[0],
        ["if", "at", "most", ..] => count <= numbers[0],
        ["if", "exactly", ..] => numbers.contains(&count),
        ["if", "the", "points", ..] => total(0) >= numbers[0],
        _ => {
            let formula = Formula::parse(
                card.remarks
                    .iter()
                    .find_map(|remark| remark.strip_prefix("The formula is "))
                    .unwrap_or(&when[3..]),
                &Names::numbered('t', terms.rows.len() - 1),
            )
            .unwrap();
            formula.eval(&Point::from_iter(terms.rows[1..].iter().map(|line| holds(&line))))
        }
    };
    if is_so { class } else { otherwise }.into()
}

/// Rows whose class is a random function of some tests, with this share of their cells missing.
fn random_table(seed: u64, classes: usize, missing: f64) -> String {
    let mut rng = oracles::stream(seed, &["target"]);
    let (cut, outputs) =
        (rng.random_range(20..70), [(); 16].map(|()| rng.random_range(0..classes)));
    let row = |_, rng: &mut Rng| {
        let [on, size, doors, city] = [2, 100, 4, 6]
            .map(|values| (!rng.random_bool(missing)).then(|| rng.random_range(0..values)));
        let tests = [
            on == Some(1),
            size.is_none_or(|size| size > cut && size < 90),
            doors == Some(2),
            city < Some(2),
        ];
        let class = if rng.random_bool(0.05) {
            0
        } else {
            outputs[tests.iter().fold(0, |cell, &test| 2 * cell + usize::from(test))]
        };
        let cells = [
            on.map(|on| format!("{on}")),
            size.map(|size| format!("{}", f64::from(size) / 10.0)),
            doors.map(|doors| format!("{doors}")),
            city.map(|city| format!("c{city}")),
        ];
        format!("{},k{class}", cells.map(Option::unwrap_or_default).join(","))
    };
    table(HEADER, 500, seed, row)
}

#[test]
fn the_words_give_the_class_of_every_row() {
    use FormChoice::*;
    for seed in 0..80 {
        let (form, classes) = [
            (Auto, 2),
            (Causes, 2),
            (List, 2),
            (Scorecard, 2),
            (Logic, 2),
            (Auto, 3),
            (List, 4),
            (Scorecard, 3),
        ][seed as usize % 8];
        let goal = (classes == 2 && seed % 3 == 0).then_some(Goal::Threshold(0.3));
        let training = random_table(seed, classes, if seed % 16 < 8 { 0.0 } else { 0.15 });
        let model = fit(&training, |settings| {
            (settings.form, settings.goal, settings.validates) = (form, goal, false)
        })
        .model;
        let (card, fresh) = (model.card(), random_table(seed + 100, classes, 0.2));
        for (line, class) in fresh.lines().skip(1).zip(predict(&model, &fresh).unwrap()) {
            assert_eq!(
                read_off(&card, &HEADER.split(',').zip(line.split(',')).collect()),
                class,
                "{line}\n{card}"
            );
        }
        assert_eq!(rules::Model::from_json(&model.to_json()).unwrap(), model);
    }
}
