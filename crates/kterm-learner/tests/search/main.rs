//! The search against brute force and planted targets.

mod brute_force;
mod limits;
mod planted;

use boolcore::{Bits, Columns, Formula, KTerm};
use kterm_learner::search::{self, Found, Options, Sample};
use oracles::Rng;
use rand::RngExt;

struct Table {
    columns: Columns,
    labels: Bits,
}

impl Table {
    fn labelled(columns: Columns, target: &Formula) -> Self {
        Self { labels: target.eval_columns(&columns), columns }
    }

    fn uniform(target: &Formula, vars: usize, rows: usize, rng: &mut Rng) -> Self {
        let columns = (0..vars).map(|_| Bits::random(rows, rng)).collect();
        Self::labelled(Columns::new(columns, rows), target)
    }

    fn noisy(mut self, noise: f64, rng: &mut Rng) -> Self {
        self.labels ^= &(0..self.labels.len()).map(|_| rng.random_bool(noise)).collect();
        self
    }

    fn sample(&self) -> Sample<'_> {
        Sample::new(&self.columns, &self.labels)
    }

    fn fit(&self) -> Found {
        search::fit(&self.sample(), &Options::default())
    }

    /// Counted a row at a time.
    fn errors(&self, formula: &KTerm) -> usize {
        let rows = self.columns.to_points().into_iter().zip(self.labels.iter());
        rows.filter(|(point, label)| formula.eval(point) != *label).count()
    }
}

fn formula(text: &str) -> Formula {
    text.parse().unwrap()
}

fn rng(seed: u64) -> Rng {
    oracles::stream(seed, &["search tests"])
}
