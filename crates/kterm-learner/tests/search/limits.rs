//! Empty samples, the options, and threads.

use std::sync::mpsc;
use std::time::Instant;

use boolcore::{Formula, KTerm};
use kterm_learner::search::{self, Options, Progress};
use oracles::sampling::{OuterKind, Shape};
use oracles::{Control, StopReason};

use crate::{Table, formula, rng};

fn planted(shape: oracles::Result<Shape>, rows: usize, noise: f64) -> Table {
    let (shape, mut rng) = (shape.unwrap(), rng(1));
    let target = shape.plant(&mut rng).to_formula();
    Table::uniform(&target, shape.vars(), rows, &mut rng).noisy(noise, &mut rng)
}

#[test]
fn no_rows_no_columns_or_one_class_give_a_constant() {
    for (vars, rows, noise) in [(0, 0, 0.0), (5, 0, 0.0), (5, 1, 0.0), (5, 99, 0.0), (0, 99, 0.2)] {
        for value in [false, true] {
            let constant = Formula::Constant(value);
            let table =
                Table::uniform(&constant, vars, rows, &mut rng(1)).noisy(noise, &mut rng(2));
            let resumed =
                search::resume(&table.sample(), &Options::default(), &KTerm::constant(true));
            for found in resumed.into_iter().chain([table.fit()]) {
                assert_eq!(found.formula, KTerm::constant(value && rows > 0));
                assert_eq!(found.errors, table.errors(&found.formula));
            }
        }
    }
}

#[test]
fn limits_on_size_are_kept() {
    for outer in OuterKind::ALL {
        let table = planted(Shape::new(30, [1, 2, 3, 4, 2], outer), 3000, 0.0);
        let whole = table.fit().formula;
        for [max_terms, max_term_len, max_literals] in
            [[0, 9, 99], [2, 9, 99], [9, 2, 99], [9, 0, 99], [9, 9, 5], [9, 9, 0]]
        {
            let options =
                Options { max_terms, max_term_len, max_literals, stalls: 3, ..Options::default() };
            let resumed = search::resume(&table.sample(), &options, &whole);
            for found in resumed.into_iter().chain([search::fit(&table.sample(), &options)]) {
                let formula = found.formula;
                assert!(formula.k() <= max_terms && formula.literal_count() <= max_literals);
                assert!(formula.terms().iter().all(|term| term.len() <= max_term_len));
            }
        }
    }
}

#[test]
fn a_search_says_why_it_stopped() {
    let table = planted(Shape::shared(60, [6; 30], OuterKind::Or, 60), 10_000, 0.0);
    let fit = |options| search::fit(&table.sample(), &options);
    let whole = fit(Options::default());
    assert_eq!((whole.stop, whole.errors), (StopReason::Done, 0));
    let poor = fit(Options { budget: 20_000_000, ..Options::default() });
    assert_eq!(poor.stop, StopReason::Budget);
    assert!(poor.work < whole.work / 4 && poor.errors == table.errors(&poor.formula));
    let control = Control::default().with_deadline(Instant::now());
    let late = search::fit_with(&table.sample(), &Options::default(), &control);
    assert_eq!((late.stop, late.formula.k()), (StopReason::Deadline, 0));
    assert_eq!(planted(Shape::new(20, [2], OuterKind::Or), 500, 0.1).fit().stop, StopReason::Done);
}

#[test]
fn a_cancelled_search_returns_its_best_so_far_and_takes_no_further_step() {
    let table = planted(Shape::shared(60, [6; 30], OuterKind::Or, 60), 10_000, 0.0);
    let (control, (sender, reports)) = (Control::default(), mpsc::channel());
    let remote = control.clone();
    let control = control.on_progress(move |now: &Progress| {
        if now.terms >= 5 {
            sender.send(now.terms).unwrap();
            remote.cancel();
        }
    });
    let found = search::fit_with(&table.sample(), &Options::default(), &control);
    assert_eq!((found.stop, reports.try_iter().count()), (StopReason::Cancelled, 1));
    assert!(found.formula.k() > 0 && found.errors == table.errors(&found.formula));
}

#[test]
fn progress_is_reported_as_the_work_grows() {
    let table = Table::uniform(&formula("x1 & x2 | x3 & x4"), 20, 500, &mut rng(1));
    let (sender, reports) = mpsc::channel();
    let control = Control::default().on_progress(move |now: &Progress| sender.send(*now).unwrap());
    search::fit_with(&table.sample(), &Options::default(), &control);
    let reports = Vec::from_iter(reports.try_iter());
    assert!(reports.is_sorted_by_key(|report| report.work));
    assert_eq!(reports.last().map(|last| (last.rows, last.terms, last.errors)), Some((500, 2, 0)));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let tables = [
        planted(Shape::shared(100, [6; 20], OuterKind::Or, 100), 20_000, 0.02),
        planted(Shape::new(100, [2, 3, 3, 2, 4], OuterKind::Random), 150_000, 0.1),
        planted(Shape::new(60, [2; 5], OuterKind::Xor), 20_000, 0.25),
    ];
    for table in tables {
        let options = Options { budget: 600_000_000, ..Options::default() };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| search::fit(&table.sample(), &options))
        });
        assert_eq!(one, three);
    }
}
