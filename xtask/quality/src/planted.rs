//! Planted functions of k terms on bits. Half of the rows are positive, and only the training
//! labels have noise.

use std::ops::RangeInclusive;

use anyhow::Result;
use boolcore::{Bits, Columns, KTerm, Literal, Outer, Term};
use cpu_time::ThreadTime;
use kterm_learner::search::{self, Options, Sample};
use oracles::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tables::{Column, Table};

use crate::case::{Case, TIME, Trial, figures};
use crate::fitting::holdout;

const TEST_ROWS: usize = 20_000;
/// A target is drawn again unless each class has this share of the points.
const LEAST_SHARE: f64 = 0.02;

#[derive(Clone, Copy)]
enum Function {
    Or,
    Xor,
    Majority,
    Random,
}

#[derive(Clone, Copy)]
enum Inputs {
    Uniform,
    /// Each has its own bias.
    Product,
    /// Each tends to repeat the one before.
    Markov,
}

#[derive(Clone)]
struct Planted {
    vars: usize,
    terms: usize,
    lengths: RangeInclusive<usize>,
    function: Function,
    rows: usize,
    /// If given, the terms share this many variables. Otherwise they are disjoint.
    shared: Option<usize>,
    inputs: Inputs,
    noise: f64,
}

pub(crate) fn cases() -> Vec<Case> {
    use Function::*;
    let plain = |vars, terms, lengths, function, rows| Planted {
        vars,
        terms,
        lengths,
        function,
        rows,
        shared: None,
        inputs: Inputs::Uniform,
        noise: 0.0,
    };
    let cases = [
        ("or3", plain(100, 3, 3..=6, Or, 2000)),
        ("or8-shared", Planted { shared: Some(24), ..plain(200, 8, 4..=7, Or, 20_000) }),
        ("xor2", plain(100, 2, 2..=5, Xor, 2000)),
        ("xor4", plain(100, 4, 2..=4, Xor, 10_000)),
        ("xor6-product", Planted { inputs: Inputs::Product, ..plain(200, 6, 3..=5, Xor, 50_000) }),
        ("parity3", plain(200, 3, 1..=1, Xor, 2000)),
        ("majority5", plain(200, 5, 2..=3, Majority, 10_000)),
        (
            "random3-markov",
            Planted { inputs: Inputs::Markov, ..plain(100, 3, 2..=6, Random, 5000) },
        ),
        ("random4-shared", Planted { shared: Some(12), ..plain(100, 4, 3..=5, Random, 10_000) }),
        ("random6", plain(500, 6, 2..=4, Random, 50_000)),
        ("random4-noisy", Planted { noise: 0.1, ..plain(200, 4, 2..=4, Random, 20_000) }),
        ("wide", plain(5000, 4, 2..=4, Random, 10_000)),
        ("tall", Planted { inputs: Inputs::Product, ..plain(100, 5, 3..=6, Random, 1_000_000) }),
    ];
    let case = |(name, planted): (&'static str, Planted)| {
        Case::new("planted", name, move |run| {
            let (columns, labels) = planted.draw(&mut oracles::stream(run.seed, &[name]))?;
            let inputs = columns
                .into_columns()
                .into_iter()
                .zip(1..)
                .map(|(bits, var)| Column::flags(format!("x{var}"), bits));
            let table = Table::new(inputs.chain([Column::flags("y", labels)]).collect())?;
            Ok(vec![holdout(name, &table, planted.rows, run)?])
        })
    };
    // Each has this many tables.
    let hard = [
        ("xor11", 3, plain(100, 11, 2..=4, Xor, 20_000)),
        ("xor8-short", 2, plain(100, 8, 1..=3, Xor, 20_000)),
        ("parity40", 2, plain(100, 40, 1..=1, Xor, 1000)),
        ("parity3-noisy", 2, Planted { noise: 0.1, ..plain(100, 3, 1..=1, Xor, 2000) }),
        ("or70", 1, Planted { shared: Some(100), ..plain(100, 70, 6..=8, Or, 15_000) }),
        ("or4-few-rows", 10, plain(100, 4, 7..=7, Or, 300)),
        ("majority21", 2, plain(100, 21, 1..=2, Majority, 20_000)),
        (
            "random10-shared",
            4,
            Planted { shared: Some(24), ..plain(100, 10, 3..=5, Random, 20_000) },
        ),
        ("random4-crowded", 12, Planted { shared: Some(9), ..plain(40, 4, 2..=4, Random, 2000) }),
        ("random6-few-rows", 8, plain(60, 6, 2..=4, Random, 1000)),
        ("random4-noisy", 4, Planted { noise: 0.25, ..plain(100, 4, 2..=4, Random, 10_000) }),
    ];
    let hard_case = |(name, tables, planted): (&'static str, usize, Planted)| {
        Case::new("reach", name, move |run| {
            let mut rng = oracles::stream(run.seed, &["reach", name]);
            (0..tables).map(|_| planted.searched(&mut rng)).collect()
        })
    };
    cases.map(case).into_iter().chain(hard.map(hard_case)).collect()
}

impl Planted {
    /// Runs the logical search alone, with its own budget.
    fn searched(&self, rng: &mut Rng) -> Result<Trial> {
        let (columns, labels) = self.draw(rng)?;
        let is_trained = Bits::from_iter((0..labels.len()).map(|row| row < self.rows));
        let [train, test] = [is_trained.clone(), !is_trained]
            .map(|rows| (columns.select(&rows), labels.gather(&Vec::from_iter(rows.iter_ones()))));
        Ok(Box::new(move |settings| {
            let options = Options { tuning: settings.tuning.logic.clone(), ..Options::default() };
            let start = ThreadTime::now();
            let formula = search::fit(&Sample::new(&train.0, &train.1), &options).formula;
            let milliseconds = 1e3 * start.elapsed().as_secs_f64();
            let errors = formula.eval_columns(&test.0).distance(&test.1);
            Ok(figures([
                ("error", 100.0 * errors as f64 / TEST_ROWS as f64),
                ("literals", formula.literal_count() as f64),
                ("terms", formula.k() as f64),
                (TIME, milliseconds),
            ]))
        }))
    }

    /// The training rows and then the test rows, with their labels.
    fn draw(&self, rng: &mut Rng) -> Result<(Columns, Bits)> {
        let biases = Vec::from_iter((0..self.vars).map(|_| rng.random_range(0.25..0.75)));
        let target = loop {
            let target = self.target(rng)?;
            let share =
                target.eval_columns(&self.points(8192, &biases, rng)).count_ones() as f64 / 8192.0;
            if (LEAST_SHARE..1.0 - LEAST_SHARE).contains(&share) {
                break target;
            }
        };
        let mut points = Vec::new();
        for rows in [self.rows, TEST_ROWS] {
            let mut classes = [Vec::new(), Vec::new()];
            while classes.iter().any(|class| class.len() < rows / 2) {
                let drawn = self.points(8192, &biases, rng);
                let labels = target.eval_columns(&drawn);
                for (class, mask) in classes
                    .iter_mut()
                    .zip([!labels.clone(), labels])
                    .filter(|class| class.0.len() < rows / 2)
                {
                    class.extend(
                        drawn.select(&mask).to_points().into_iter().take(rows / 2 - class.len()),
                    );
                }
            }
            let mut both = classes.concat();
            both.shuffle(rng);
            points.extend(both);
        }
        let columns = Columns::from_points(&points, self.vars);
        let mut labels = target.eval_columns(&columns);
        (0..self.rows).filter(|_| rng.random_bool(self.noise)).for_each(|row| labels.flip(row));
        Ok((columns, labels))
    }

    fn target(&self, rng: &mut Rng) -> Result<KTerm> {
        let mut vars = Vec::from_iter(0..self.vars);
        vars.shuffle(rng);
        let term = |_| {
            let length = rng.random_range(self.lengths.clone());
            let chosen = match self.shared {
                Some(shared) => vars[..shared].sample(rng, length).copied().collect(),
                None => vars.split_off(vars.len() - length),
            };
            Term::from_iter(chosen.into_iter().map(|var| Literal::new(var, rng.random())))
        };
        let (terms, k) = ((0..self.terms).map(term).collect(), self.terms);
        let uses_all = |table: &Bits| {
            (0..k)
                .all(|term| (0..1 << k).any(|cell| table.get(cell) != table.get(cell ^ 1 << term)))
        };
        let outer = match self.function {
            Function::Or => Outer::AnyOf,
            Function::Xor => Outer::Odd,
            Function::Majority => Outer::Count((0..=k).map(|holding| 2 * holding > k).collect()),
            Function::Random => Outer::Table(
                std::iter::repeat_with(|| Bits::random(1 << k, rng))
                    .find(uses_all)
                    .unwrap_or_default(),
            ),
        };
        Ok(KTerm::new(terms, outer)?)
    }

    fn points(&self, rows: usize, biases: &[f64], rng: &mut Rng) -> Columns {
        // The binary digits of a chance say whether to AND or OR each fair coin.
        let coins = |chance: f64, rng: &mut Rng| {
            (0..8).fold(Bits::zeros(rows), |mut bits, digit| {
                let fair = Bits::random(rows, rng);
                if (256.0 * chance) as u8 >> digit & 1 == 1 {
                    bits |= &fair
                } else {
                    bits &= &fair
                }
                bits
            })
        };
        let mut last = Bits::random(rows, rng);
        let column = |&bias: &f64| match self.inputs {
            Inputs::Uniform => Bits::random(rows, rng),
            Inputs::Product => coins(bias, rng),
            Inputs::Markov => {
                last ^= &coins(0.35, rng);
                last.clone()
            }
        };
        Columns::new(biases.iter().map(column).collect(), rows)
    }
}
