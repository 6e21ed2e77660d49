//! The figures on unseen rows are honest, and so is a threshold that is set by them.

use oracles::{Control, Rng, Status};
use rand::RngExt;
use rules::{Dataset, Fit, FormChoice, Goal, Metrics, Note, Review, Settings};

use crate::support::{assert_refused, fit, read_as, table, try_fit};

fn unseen(fit: &Fit) -> &Metrics {
    &fit.unseen.judgement().unwrap().metrics
}

fn measurements(rng: &mut Rng) -> String {
    [(); 6].map(|()| rng.random_range(0..1000).to_string()).join(",")
}

/// Weak effects of two numbers, and much noise. About a fifth of the rows are positive.
fn noisy(rows: usize, seed: u64) -> String {
    table("age,dose,junk,y", rows, seed, |_, rng| {
        let [age, dose, junk] = [(); 3].map(|()| rng.random_range(0..100));
        format!(
            "{age},{dose},{junk},{}",
            u8::from(rng.random_bool(1.0 / (1.0 + (f64::from(140 - age - dose) / 18.0).exp())))
        )
    })
}

#[test]
fn copies_of_random_rows_show_no_skill() {
    let rows = table("a,b,c,d,e,f,y", 200, 1, |row, rng| {
        format!("{},{}", measurements(rng), u8::from(row % 10 == 0))
    });
    let (header, rows) = rows.split_once('\n').unwrap();
    let oversampled = String::from_iter(
        rows.split_inclusive('\n')
            .map(|line| line.repeat(if line.ends_with(",1\n") { 9 } else { 1 })),
    );
    for copied in [rows.repeat(4), oversampled] {
        let fit = fit(&format!("{header}\n{copied}"), |_| {});
        assert!(
            matches!(fit.notes[..], [Note::Copies { .. }]) && unseen(&fit).balanced_error > 0.4,
            "{fit}"
        );
        assert_eq!(fit.model.literals(), 0);
    }
}

#[test]
fn rows_of_a_few_categories_repeat_without_being_copies() {
    let text = table("a,b,y", 4000, 1, |_, rng| {
        let [a, b] = [(); 2].map(|()| rng.random_range(0..3));
        format!("a{a},b{b},{}", u8::from(rng.random_bool(if a == 0 { 0.6 } else { 0.4 })))
    });
    let fit = fit(&text, |_| {});
    assert!(fit.notes.is_empty() && fit.model.literals() > 0 && unseen(&fit).error < 0.43, "{fit}");
}

#[test]
fn sorting_by_the_label_changes_nothing() {
    let text = table("a,y", 70_000, 1, |row, rng| {
        format!(
            "{},{}",
            rng.random_range(0..900) + 1000 * usize::from(row < 50),
            u8::from(row < 50)
        )
    });
    assert_eq!(unseen(&fit(&text, |settings| settings.balanced = true)).balanced_error, 0.0);
}

#[test]
fn folds_by_group_and_by_time_expose_what_random_ones_hide() {
    // Each ward has one label, for no reason, and the wards follow each other in time.
    let text = table("ward,day,area,y", 600, 1, |row, rng| {
        format!(
            "w{},{row},{},{}",
            row / 50,
            100 * (row / 50) + rng.random_range(0..90),
            row / 50 % 2
        )
    });
    let error = |set: fn(&mut rules::Roles)| {
        let data = read_as(&text, |roles| {
            roles.only = vec!["area".into()];
            set(roles);
        });
        unseen(&try_fit(&data.unwrap(), |_| {}).unwrap()).error
    };
    assert!(error(|_| {}) < 0.1);
    assert!(error(|roles| roles.groups = Some("ward".into())) > 0.4);
    assert!(error(|roles| roles.time = Some("day".into())) > 0.4);
}

#[test]
fn the_figures_are_those_of_their_definitions() {
    let model = fit(&noisy(1000, 1), |_| {}).model;
    let test = Dataset::from_text(&noisy(400, 2)).unwrap();
    let (metrics, predictions) =
        (model.tally(&test).unwrap().metrics(None), model.predict(test.inputs()).unwrap());
    let rows = Vec::from_iter(
        predictions.iter().zip(test.labels()).map(|(said, &label)| (said, usize::from(label))),
    );
    let share = |among: &dyn Fn(usize, usize) -> bool| {
        let rows = Vec::from_iter(rows.iter().filter(|row| among(row.0.class, row.1)));
        rows.iter().filter(|row| row.0.class == row.1).count() as f64 / rows.len() as f64
    };
    let risks = |class| {
        Vec::from_iter(rows.iter().filter(|row| row.1 == class).map(|row| row.0.probabilities[1]))
    };
    let pairs = Vec::from_iter(risks(1).into_iter().flat_map(|high| {
        risks(0).into_iter().map(move |low| (1.0 + f64::from(high.total_cmp(&low) as i8)) / 2.0)
    }));
    for (found, expected) in [
        (Some(metrics.error), 1.0 - share(&|_, _| true)),
        (metrics.precision, share(&|said, _| said == 1)),
        (metrics.recall, share(&|_, label| label == 1)),
        (metrics.auc, pairs.iter().sum::<f64>() / pairs.len() as f64),
        (
            metrics.log_loss,
            -rows.iter().map(|row| row.0.probabilities[row.1].ln()).sum::<f64>() / 400.0,
        ),
    ] {
        assert!((found.unwrap() - expected).abs() < 1e-12, "{found:?} {expected}");
    }
    // Each end of Wilson's interval is 1.96 of its own standard errors away.
    assert!(metrics.error_interval.iter().all(|end| {
        ((end - metrics.error).abs() / (end * (1.0 - end) / 400.0).sqrt() - 1.96).abs() < 1e-9
    }));
}

#[test]
fn every_form_gives_calibrated_probabilities() {
    let fresh = Dataset::from_text(&noisy(20_000, 2)).unwrap();
    for form in [FormChoice::Scorecard, FormChoice::Causes, FormChoice::List, FormChoice::Logic] {
        let model =
            fit(&noisy(8000, 1), |settings| (settings.form, settings.validates) = (form, false))
                .model;
        let ranges = model.tally(&fresh).unwrap().calibration(1, 5);
        assert!(
            ranges.len() > 1 && ranges.iter().all(|[given, found]| (given - found).abs() < 0.07),
            "{form:?} {ranges:?}"
        );
    }
}

#[test]
fn a_goal_holds_on_fresh_rows_or_is_refused_with_the_best() {
    let (data, fresh) = (
        Dataset::from_text(&noisy(5000, 1)).unwrap(),
        Dataset::from_text(&noisy(20_000, 2)).unwrap(),
    );
    let with = |goal| try_fit(&data, |settings| settings.goal = Some(goal));
    let on_fresh = |goal| with(goal).unwrap().model.tally(&fresh).unwrap().metrics(None);
    assert!((0.88..0.95).contains(&on_fresh(Goal::MinRecall(0.9)).recall.unwrap()));
    assert!((0.76..0.88).contains(&on_fresh(Goal::MinPrecision(0.8)).precision.unwrap()));
    let Err(rules::Error::PrecisionOutOfReach { precision, .. }) = with(Goal::MinPrecision(0.999))
    else {
        panic!("it is out of reach")
    };
    assert!(unseen(&with(Goal::MinPrecision(precision)).unwrap()).precision.unwrap() >= precision);
    assert_refused(with(Goal::Threshold(1.5)), &["from 0 to 1"]);
    let model = with(Goal::Threshold(0.1)).unwrap().model;
    assert!(
        model
            .predict(fresh.inputs())
            .unwrap()
            .iter()
            .all(|said| (said.class == 1) == (said.probabilities[1] >= 0.1))
    );
}

#[test]
fn a_leak_and_a_code_get_notes() {
    let text = table("boat,ROLE_CODE,y", 600, 1, |row, rng| {
        format!(
            "{},{},{}",
            if row % 3 == 0 && row % 60 != 0 { "7" } else { "" },
            117_000 + 37 * rng.random_range(0..40),
            u8::from(row % 3 == 0)
        )
    });
    let data = Dataset::from_text(&text).unwrap();
    let notes = try_fit(&data, |_| {}).unwrap().advice(&data);
    assert!(
        matches!(&notes[..], [Note::Leak { column: leak, .. }, Note::LooksLikeCode { column: code }] if leak == "boat" && code == "ROLE_CODE"),
        "{notes:?}"
    );
}

#[test]
fn only_a_column_that_has_moved_has_drifted() {
    let model = fit(&noisy(2000, 1), |_| {}).model;
    let drifted = |text: &str| {
        Vec::from_iter(
            model
                .drift(&tables::Table::from_text(text).unwrap())
                .unwrap()
                .into_iter()
                .map(|drift| drift.column),
        )
    };
    assert!((2..20).all(|seed| drifted(&noisy(30 * seed as usize, seed)).is_empty()));
    assert_eq!(
        drifted(&table("age,dose", 500, 1, |_, rng| format!(
            "{},{}",
            rng.random_range(0..100),
            rng.random_range(30..130)
        ))),
        ["dose"]
    );
}

#[test]
fn a_cancelled_fit_still_gives_a_model() {
    let control = Control::default();
    control.cancel();
    let fit = rules::fit_with(
        &Dataset::from_text(&noisy(2000, 1)).unwrap(),
        &Settings::default(),
        &control,
    )
    .unwrap();
    assert!(
        fit.status == Status::Incomplete
            && fit.unseen.judgement().is_none()
            && fit.to_string().contains("interrupted")
    );
}

#[test]
fn copies_with_a_column_of_their_own_show_no_skill() {
    let subjects = table("a,b,c,d,e,f,y", 100, 1, |_, rng| {
        format!("{},{}", measurements(rng), rng.random_range(0..2))
    });
    let subjects = Vec::from_iter(subjects.lines().skip(1));
    let fit = fit(
        &table("amount,a,b,c,d,e,f,y", 400, 1, |row, rng| {
            format!("{},{}", rng.random_range(0..200), subjects[row % 100])
        }),
        |_| {},
    );
    assert!(
        fit.notes == [Note::Copies { rows: 300 }]
            && fit.model.literals() == 0
            && unseen(&fit).balanced_error > 0.4,
        "{fit}"
    );
}

#[test]
fn a_table_of_counts_is_the_table_that_it_counts() {
    let counts = [
        ("f,1,yes", 140),
        ("f,1,no", 5),
        ("f,3,yes", 90),
        ("f,3,no", 106),
        ("m,1,yes", 62),
        ("m,1,no", 118),
        ("m,3,yes", 88),
        ("m,3,no", 422),
    ];
    let short = table("sex,class,y,n", counts.len(), 1, |row, _| {
        format!("{},{}", counts[row].0, counts[row].1)
    });
    let long = String::from_iter(counts.map(|(row, count)| format!("{row}\n").repeat(count)));
    let counted =
        try_fit(&read_as(&short, |roles| roles.weights = Some("n".into())).unwrap(), |_| {})
            .unwrap();
    assert_eq!(counted.to_string(), fit(&format!("sex,class,y\n{long}"), |_| {}).to_string());
    assert!(counted.notes == [Note::Counts] && unseen(&counted).error < 0.3);
}

#[test]
fn survey_weights_add_no_evidence() {
    let text = table("a,b,c,w,y", 120, 1, |_, rng| {
        let [a, b, c, y] = [4, 2, 3, 2].map(|values| rng.random_range(0..values));
        format!("a{a},b{b},c{c},{},{y}", rng.random_range(500..2000))
    });
    assert_eq!(
        try_fit(&read_as(&text, |roles| roles.weights = Some("w".into())).unwrap(), |_| {})
            .unwrap()
            .model
            .literals(),
        0
    );
}

#[test]
fn groups_that_are_alike_give_a_narrow_range() {
    let lines = Vec::from_iter(
        noisy(5000, 1).lines().enumerate().map(|(row, line)| format!("h{},{line}", row % 5)),
    );
    let data = read_as(&lines.join("\n").replacen("h0", "hospital", 1), |roles| {
        roles.groups = Some("hospital".into())
    });
    let [low, high] = unseen(&try_fit(&data.unwrap(), |_| {}).unwrap()).error_interval;
    assert!(high - low < 0.06, "{low} to {high}");
}

#[test]
fn a_recall_that_causes_miss_is_met_by_a_scorecard() {
    let data = Dataset::from_text(include_str!("../../../../docs/examples/pumps.csv")).unwrap();
    let fit = try_fit(&data, |settings| settings.goal = Some(Goal::MinRecall(0.9))).unwrap();
    assert!(unseen(&fit).recall >= Some(0.9) && fit.train.metrics.precision > Some(0.4), "{fit}");
}

#[test]
fn a_join_is_seen_when_it_is_sorted_by_the_label() {
    let mut subject = String::new();
    let text = table("a,b,c,d,e,f,event,y", 6000, 1, |row, rng| {
        if row % 10 == 0 {
            subject = measurements(rng);
        }
        format!("{subject},{},{}", rng.random_range(0..50), u8::from(row >= 3000))
    });
    let fit = fit(&text, |_| {});
    assert!(matches!(fit.notes[..], [Note::Copies { .. }]) && unseen(&fit).error > 0.4, "{fit}");
}

#[test]
fn a_later_copy_is_no_unseen_row() {
    let rows = table("a,b,c,d,e,f,y", 200, 1, |_, rng| {
        format!("{},{}", measurements(rng), u8::from(rng.random_bool(0.5)))
    });
    let lines = Vec::from_iter(rows.lines().skip(1));
    let text = table("day,a,b,c,d,e,f,y", 600, 1, |row, _| format!("{row},{}", lines[row % 200]));
    let fit = try_fit(&read_as(&text, |roles| roles.time = Some("day".into())).unwrap(), |_| {});
    // The first block of 100 is never tested, and the second is the last with new rows.
    assert_eq!(unseen(&fit.unwrap()).rows, 100);
}

#[test]
fn a_goal_that_no_fold_checked_is_incomplete() {
    let mut settings = Settings::default();
    (settings.goal, settings.form) = (Some(Goal::MinRecall(0.9)), FormChoice::Scorecard);
    let control = Control::default();
    let handle = control.clone();
    let control = control.on_progress(move |_: &rules::Validating| handle.cancel());
    let fit = rules::fit_with(&Dataset::from_text(&noisy(600, 1)).unwrap(), &settings, &control);
    let fit = fit.unwrap();
    assert!(fit.status == Status::Incomplete && fit.notes.contains(&Note::ThresholdOnFittedRows));
}

#[test]
fn a_table_that_was_read_by_itself_is_judged_in_the_models_classes() {
    let pets = |header, cats: usize| {
        table(header, 100, 1, |row, _| if row < cats { "3,cat" } else { "30,dog" }.into())
    };
    let model = fit(&pets("weight,pet", 20), |_| {}).model;
    let later = Dataset::from_text(&pets("Weight,pet", 80)).unwrap();
    assert_ne!(later.label().classes, model.label().classes);
    assert_eq!(Review::with(model.clone(), &later).unwrap().test.unwrap().metrics.error, 0.0);
    let other = Dataset::from_text(&pets("weight,pet", 80).replace("dog", "fox")).unwrap();
    assert_refused(model.tally(&other), &["fox"]);
}

#[test]
fn a_test_table_has_its_weights_too() {
    let train = table("w,a,y", 100, 1, |row, _| format!("1.{},{},{}", row % 7, row % 2, row % 2));
    let data = read_as(&train, |roles| roles.weights = Some("w".into())).unwrap();
    let tested = |text: &str| {
        let (mut fit, file) =
            (try_fit(&data, |_| {}).unwrap(), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, text).unwrap();
        fit.test_on(&file, &Default::default()).unwrap();
        (
            unseen(&fit).error,
            fit.notes.iter().any(|note| matches!(note, Note::UnweightedTest { .. })),
        )
    };
    assert_eq!(tested("w,a,y\n3,1,1\n1,1,0\n"), (0.25, false));
    assert_eq!(tested("a,y\n1,1\n1,0\n"), (0.5, true));
}

#[test]
fn a_rare_flag_that_becomes_common_has_drifted() {
    for (rare, common) in [(1, 0), (0, 1)] {
        let text = |every: usize| {
            let row = |row: usize| if row % every == 1 { (rare, 1) } else { (common, 0) };
            table("a,y", 60_000, 1, |at, _| format!("{},{}", row(at).0, row(at).1))
        };
        let model = fit(&text(7500), |settings| settings.validates = false).model;
        let review = Review::with(model, &Dataset::from_text(&text(2)).unwrap()).unwrap();
        assert_eq!(review.drift.len(), 1);
    }
}

#[test]
fn what_learn_would_ignore_is_refused() {
    let refused = try_fit(&Dataset::from_text(&noisy(50, 1)).unwrap(), |settings| {
        settings.learner = rules::Learner::Sakai { k: 1, epsilon: 0.1, delta: 0.1 };
        settings.increasing = vec!["age".into()];
    });
    assert_refused(refused, &["direction", "sakai"]);
}
