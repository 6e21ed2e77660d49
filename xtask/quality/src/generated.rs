//! Tables of numbers and categories whose labels follow a known rule. Only the training labels have
//! noise, unless the rule itself is a matter of chance.

use anyhow::Result;
use oracles::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use tables::{Column, Table};

use crate::case::{Case, Run, Trial};
use crate::fitting::holdout;

const TEST_ROWS: usize = 20_000;
/// A wide table gets fewer rows.
const TEST_CELLS: usize = 3_000_000;

/// The values of each input.
#[derive(Clone, Copy)]
enum Inputs {
    /// From 0 to 100, in steps of 0.01.
    Numbers,
    Bits,
    Categories(usize),
}

/// The class of a row, given its cells. It may use chance.
type Target = Box<dyn Fn(&[f64], &mut Rng) -> usize>;

#[derive(Clone, Copy)]
struct Family {
    name: &'static str,
    inputs: Inputs,
    columns: usize,
    rows: usize,
    /// The share of training labels that are replaced by another class.
    noise: f64,
    /// The number of tables, over which the figures are means.
    tables: usize,
    target: fn(usize, &mut Rng) -> Target,
}

pub(crate) fn cases() -> Vec<Case> {
    let exact = |name, inputs, columns, rows, target| Family {
        name,
        inputs,
        columns,
        rows,
        noise: 0.0,
        tables: 5,
        target,
    };
    let logical = [
        Family { noise: 0.05, tables: 20, ..exact("causes-400", Inputs::Numbers, 6, 400, causes) },
        Family { noise: 0.1, ..exact("causes-5000", Inputs::Numbers, 12, 5000, causes) },
        exact("causes-exact", Inputs::Numbers, 12, 5000, causes),
        Family { tables: 15, ..exact("tail", Inputs::Numbers, 5, 20_000, tail) },
        Family {
            tables: 15,
            ..exact("band-and-cause", Inputs::Numbers, 5, 20_000, band_and_cause)
        },
        Family { tables: 15, ..exact("rare-pair", Inputs::Numbers, 5, 40_000, rare_pair) },
        exact("rare-category", Inputs::Categories(3000), 3, 40_000, |_, _| {
            Box::new(|x, _| (x[0] == 7.0).into())
        }),
        exact("set-of-categories", Inputs::Categories(60), 4, 3000, |_, _| {
            Box::new(|x, _| (x[0] < 20.0).into())
        }),
        exact("xor-of-thresholds", Inputs::Numbers, 8, 4000, |_, _| {
            Box::new(|x, _| ((x[0] > 50.0) ^ (x[1] > 50.0)).into())
        }),
        exact("comparator", Inputs::Bits, 32, 12_800, comparator),
        Family {
            tables: 10,
            ..exact("list-of-bits", Inputs::Bits, 20, 4000, |columns, rng| list(columns, 0.5, rng))
        },
        Family {
            tables: 10,
            ..exact("list-of-numbers", Inputs::Numbers, 10, 4000, |columns, rng| {
                list(columns, 50.0, rng)
            })
        },
    ];
    let smooth = [
        Family { tables: 20, ..exact("smooth-300", Inputs::Numbers, 8, 300, linear) },
        exact("smooth-10000", Inputs::Numbers, 12, 10_000, linear),
        Family {
            tables: 6,
            ..exact("few-of-many", Inputs::Numbers, 1500, 300, |_, rng| linear(4, rng))
        },
        exact("many-categories", Inputs::Categories(100), 4, 40_000, by_category),
        exact("classes-1000", Inputs::Numbers, 8, 1000, nearest_centre),
        exact("classes-8000", Inputs::Numbers, 8, 8000, nearest_centre),
        Family {
            tables: 40,
            ..exact("random-300", Inputs::Numbers, 10, 300, |_, _| {
                Box::new(|_, rng| rng.random_range(0..2))
            })
        },
        exact("random-5000", Inputs::Numbers, 20, 5000, |_, _| {
            Box::new(|_, rng| rng.random_range(0..2))
        }),
    ];
    let case = |group, family: Family| Case::new(group, family.name, move |run| family.trials(run));
    logical
        .map(|family| case("logical", family))
        .into_iter()
        .chain(smooth.map(|family| case("smooth", family)))
        .collect()
}

impl Family {
    fn trials(&self, run: &Run) -> Result<Vec<Trial>> {
        let one = |number: usize| {
            let name = format!("{}-{number}", self.name);
            holdout(&name, &self.table(&mut oracles::stream(run.seed, &[&name]))?, self.rows, run)
        };
        (0..self.tables).map(one).collect()
    }

    fn table(&self, rng: &mut Rng) -> Result<Table> {
        let target = (self.target)(self.columns, rng);
        let cell = |rng: &mut Rng| match self.inputs {
            Inputs::Numbers => f64::from(rng.random_range(0..=10_000)) / 100.0,
            Inputs::Bits => f64::from(rng.random::<bool>()),
            Inputs::Categories(levels) => rng.random_range(0..levels) as f64,
        };
        let rows = Vec::from_iter(
            (0..self.rows + TEST_ROWS.min(TEST_CELLS / self.columns))
                .map(|_| Vec::from_iter((0..self.columns).map(|_| cell(rng)))),
        );
        let mut labels = Vec::from_iter(rows.iter().map(|row| target(row, rng)));
        let classes = labels.iter().max().map_or(2, |last| last + 1).max(2);
        for label in &mut labels[..self.rows] {
            *label = (*label
                + if rng.random_bool(self.noise) { rng.random_range(1..classes) } else { 0 })
                % classes;
        }
        let column = |place: usize| {
            let (name, cells) = (format!("v{place}"), rows.iter().map(|row| row[place]));
            match self.inputs {
                Inputs::Categories(_) => {
                    Column::categories(&name, cells.map(|code| Some(format!("c{code}"))))
                }
                _ => Column::numbers(name, cells.collect()),
            }
        };
        let label = Column::numbers("y", labels.into_iter().map(|label| label as f64).collect());
        Ok(Table::new((0..self.columns).map(column).chain([label]).collect())?)
    }
}

/// Two or three causes, each of two thresholds.
fn causes(_: usize, rng: &mut Rng) -> Target {
    let threshold = |rng: &mut Rng| (rng.random_range(25.0..45.0), rng.random::<bool>());
    let terms =
        Vec::from_iter((0..rng.random_range(2..=3)).map(|_| [threshold(rng), threshold(rng)]));
    let holds = |(share, is_low): (f64, bool), cell: f64| {
        if is_low { cell < share } else { cell > 100.0 - share }
    };
    Box::new(move |x, _| {
        terms
            .iter()
            .zip(x.chunks(2))
            .any(|(term, x)| holds(term[0], x[0]) && holds(term[1], x[1]))
            .into()
    })
}

/// A width that holds from 0.05% to 3% of the rows.
fn narrow_width(rng: &mut Rng) -> f64 {
    0.05 * rng.random_range(0.0..6.0f64).exp2()
}

fn tail(_: usize, rng: &mut Rng) -> Target {
    let start = 100.0 - narrow_width(rng);
    Box::new(move |x, _| (x[0] > start).into())
}

fn rare_pair(_: usize, rng: &mut Rng) -> Target {
    let starts = [99.7 - narrow_width(rng), rng.random_range(50.0..90.0)];
    Box::new(move |x, _| (x[0] > starts[0] && x[1] > starts[1]).into())
}

fn band_and_cause(_: usize, rng: &mut Rng) -> Target {
    let (start, width, cut) =
        (rng.random_range(5.0..95.0), 2.0 * narrow_width(rng), rng.random_range(60.0..90.0));
    Box::new(move |x, _| (start < x[0] && x[0] <= start + width || x[1] > cut).into())
}

/// Whether one number of 16 bits is greater than another, with the columns shuffled.
fn comparator(columns: usize, rng: &mut Rng) -> Target {
    let mut order = Vec::from_iter(0..columns);
    order.shuffle(rng);
    let number = |x: &[f64], places: &[usize]| {
        places.iter().fold(0.0, |number, &place| 2.0 * number + x[place])
    };
    Box::new(move |x, _| (number(x, &order[..16]) > number(x, &order[16..])).into())
}

/// A list of six rules of two or three conditions, for four classes.
fn list(columns: usize, middle: f64, rng: &mut Rng) -> Target {
    let rule =
        |class: usize| {
            let places = {
                let length = rng.random_range(2..=3);
                rand::seq::index::sample(rng, columns, length)
            };
            (
                class,
                Vec::from_iter(places.into_iter().map(|place| {
                    (place, middle * rng.random_range(0.7..1.3), rng.random::<bool>())
                })),
            )
        };
    let rules = [0, 1, 2, 0, 3, 1].map(rule);
    let holds = |term: &[(usize, f64, bool)], x: &[f64]| {
        term.iter().all(|&(place, cut, is_above)| (x[place] > cut) == is_above)
    };
    Box::new(move |x, _| rules.iter().find(|rule| holds(&rule.1, x)).map_or(2, |rule| rule.0))
}

/// A logistic model with an effect of every column.
fn linear(columns: usize, rng: &mut Rng) -> Target {
    let scale = 2.5 / (29.0 * (columns as f64).sqrt());
    let slopes = Vec::from_iter((0..columns).map(|_| scale * rng.sample::<f64, _>(StandardNormal)));
    let log_odds = move |x: &[f64]| {
        x.iter().zip(&slopes).map(|(cell, slope)| (cell - 50.0) * slope).sum::<f64>()
    };
    Box::new(move |x, rng| rng.random_bool(1.0 / (1.0 + (-log_odds(x)).exp())).into())
}

/// A logistic model with an effect of each category of the first column.
fn by_category(_: usize, rng: &mut Rng) -> Target {
    let effects = Vec::from_iter((0..100).map(|_| rng.sample::<f64, _>(StandardNormal)));
    Box::new(move |x, rng| rng.random_bool(1.0 / (1.0 + effects[x[0] as usize].exp())).into())
}

/// The nearest of five centres in the first four columns, by a distance with noise.
fn nearest_centre(_: usize, rng: &mut Rng) -> Target {
    let centres = [(); 5].map(|()| [(); 4].map(|()| rng.random_range(20.0..80.0)));
    Box::new(move |x, rng| {
        let distances = centres.map(|centre| {
            centre.iter().zip(x).map(|(at, cell)| (at - cell).powi(2)).sum::<f64>()
                + rng.random_range(0.0..600.0)
        });
        (0..distances.len())
            .min_by(|&left, &right| distances[left].total_cmp(&distances[right]))
            .unwrap_or(0)
    })
}
