//! Toy learners and claims, and ways to run them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use boolcore::{Dnf, Formula, KTerm, Point, Term};
use harness::{Bound, Claim, Experiment, Registry, Shard};
use oracles::sampling::Product;
use oracles::{
    Error, ExactLearner, ExactProblem, ExampleOracle, Outcome, PacLearner, PacProblem, Result, Rng,
    Status, Teacher,
};
use rand::RngExt;
use tempfile::TempDir;

/// Asks about `queries` points, then makes a term of each counterexample, unless it has a `vice`.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Toy {
    queries: usize,
    vice: String,
}

impl ExactLearner for Toy {
    fn check(&self, problem: &ExactProblem) -> Result<()> {
        if problem.vars() > 10 { Err(Error::Invalid("too many points".into())) } else { Ok(()) }
    }

    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome> {
        let extra = if self.vice == "anxious" { 3 * problem.lie_bound().unwrap_or(0) } else { 0 };
        for point in Point::all(problem.vars()).take(self.queries + extra) {
            teacher.membership(&point)?;
        }
        match self.vice.as_str() {
            "panic" => panic!("=<script>oops"),
            "error" => return Err(Error::TooManyLies { bound: 0 }),
            "boast" => return Ok(Outcome::new(Formula::var(99), Status::Exact)),
            "narrow" if problem.vars() > 4 => return Err(Error::BudgetSpent),
            "fickle" if rng.random() => return Err(Error::BudgetSpent),
            _ => {}
        }
        let mut dnf = Dnf::default();
        if self.vice == "curious" {
            for point in Point::all(problem.vars()) {
                if teacher.membership(&point)? == true.into() {
                    dnf.terms.push(Term::of_point(&point));
                }
            }
        }
        while let Some(point) = teacher.equivalence(&dnf.to_formula())? {
            dnf.terms.push(Term::of_point(&point));
        }
        let first = dnf.terms.iter().map(|term| term.to_formula().to_string()).min();
        let signature = first
            .unwrap_or_default()
            .bytes()
            .fold(0, |sum, byte| (31 * sum + u32::from(byte)) % 9973);
        let outcome = Outcome::new(dnf.to_formula(), Status::Exact)
            .with_metric("signature", signature.into());
        Ok(outcome.with_metric("luck", rng.random()).with_metric("examples", 7.0))
    }
}

impl PacLearner for Toy {
    fn learn(
        &self,
        _: &PacProblem,
        examples: &mut dyn ExampleOracle,
        _: &mut Rng,
    ) -> Result<Outcome<KTerm>> {
        examples.columns(true, self.queries)?;
        Ok(Outcome::new(KTerm::constant(true), Status::Certified))
    }
}

fn claims() -> Vec<Claim> {
    let coin = |name, bound| Claim::rate(name, bound, |rng| Ok(Some(rng.random())));
    vec![
        coin("true", Bound::AtMost(0.7)),
        coin("tight", Bound::Exactly(0.5)),
        coin("false", Bound::AtLeast(0.7)),
        coin("empty", Bound::AtMost(1.0)),
        Claim::rate("never", Bound::AtMost(0.1), |_| Ok(None)),
        Claim::mean("die", Bound::AtMost(3.0), |rng| Ok(Some(rng.random_range(1..=6).into()))),
    ]
}

pub(crate) fn registry() -> Registry {
    Registry::default()
        .exact::<Toy>("toy")
        .exact::<Toy>("twin")
        .pac::<Toy>("toy")
        .distribution("rough", |vars, _, _| Ok(Box::new(Product::new(&vec![0.01; vars])?)))
        .example_bound("one over epsilon", |problem| 1.0 / problem.epsilon())
        .claims(claims)
}

/// The start of a spec, which is five lines long.
pub(crate) const EXACT: &str =
    "[[exact]]\nlearners = ['toy', 'twin']\nvars = [4, 5]\nterms = 2\nterm_size = 2\n";

/// Runs a shard, and returns the number of trials that it had to do.
pub(crate) fn run_in(directory: &Path, spec: &str, shard: Shard) -> harness::Result<u64> {
    let experiment = Experiment::from_spec(spec, &registry())?;
    let run = experiment.start(directory, shard)?;
    let pending = run.pending();
    run.finish(|| ()).map(|()| pending)
}

/// A directory with all the trials of `spec` and their report.
pub(crate) fn finished(spec: &str) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    run_in(directory.path(), spec, Shard::WHOLE).unwrap();
    harness::report(directory.path()).unwrap();
    directory
}

pub(crate) fn read(directory: &TempDir, name: &str) -> String {
    fs::read_to_string(directory.path().join(name)).unwrap()
}

pub(crate) type Row = BTreeMap<String, String>;

/// The rows of a fresh `trials.csv`, without their times and empty fields.
pub(crate) fn rows(directory: &TempDir) -> Vec<Row> {
    harness::report(directory.path()).unwrap();
    let mut reader = csv::Reader::from_path(directory.path().join("trials.csv")).unwrap();
    let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
    rows.iter_mut()
        .for_each(|row| row.retain(|name, value| name != "seconds" && !value.is_empty()));
    rows
}
