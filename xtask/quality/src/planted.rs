//! Planted functions of k terms on bits. Half of the rows are positive, and only the training
//! labels have noise.

use std::ops::RangeInclusive;

use anyhow::Result;
use boolcore::{Bits, Columns, KTerm, Literal, Outer, Term};
use oracles::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tables::{Column, Table};

use crate::case::Case;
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
            holdout(
                name,
                &planted.table(&mut oracles::stream(run.seed, &[name]))?,
                planted.rows,
                run,
            )
        })
    };
    cases.map(case).into()
}

impl Planted {
    /// The training rows, and then the test rows.
    fn table(&self, rng: &mut Rng) -> Result<Table> {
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
        let inputs = columns
            .into_columns()
            .into_iter()
            .zip(1..)
            .map(|(bits, var)| Column::flags(format!("x{var}"), bits));
        Ok(Table::new(inputs.chain([Column::flags("y", labels)]).collect())?)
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
