//! The `boollearn` command, with one more learner, liar and distribution.
//!
//! `cargo run --release --example plug_in -- experiment study.toml`

use std::process::ExitCode;

use oracles::sampling::Product;
use oracles::teaching::Query;
use oracles::{ExactLearner, ExactProblem, Outcome, Result, Rng, Teacher};

fn main() -> ExitCode {
    let registry = boollearn::registry()
        .exact::<Memorise>("memorise")
        .liar("odd-places", |_target| {
            Box::new(|query: &Query, _: &mut Rng| query.lie_if(query.position % 2 == 1))
        })
        .distribution("mostly-zeros", |vars, p, _rng| {
            Ok(Box::new(Product::new(&vec![p / (1.0 + p); vars])?))
        });
    boollearn::run_with(&registry, std::env::args_os())
}

/// Asks only equivalence queries, and makes a term of each counterexample.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Memorise {}

impl ExactLearner for Memorise {
    fn learn(&self, _: &ExactProblem, teacher: &mut dyn Teacher, _: &mut Rng) -> Result<Outcome> {
        let mut dnf = boolcore::Dnf::default();
        loop {
            let formula = dnf.to_formula();
            match teacher.equivalence(&formula) {
                Ok(Some(point)) => dnf.terms.push(boolcore::Term::of_point(&point)),
                Ok(None) => return Ok(Outcome::new(formula, teacher.status_of_yes())),
                Err(error) => return Ok(Outcome::stopped(formula, error.into_stop_reason()?)),
            }
        }
    }
}
