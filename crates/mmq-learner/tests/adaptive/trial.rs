//! Seeded runs against the built-in teachers. The benchmark uses them too.

use boolcore::{Dnf, DnfWithExceptions, Formula, Literal, Term};
use mmq_learner::adaptive::Adaptive;
use oracles::teaching::{
    Counted, Counterexamples, Counts, Honest, Liar, LieSearch, Lying, Shape, Strategy, WorstCase,
};
use oracles::{ExactLearner, ExactProblem, Outcome, Status, stream};
use rand::RngExt;

/// Far more than any run here needs.
const BUDGET: u64 = 1_000_000;

/// Everything that decides a run but the learner and the lies.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub(crate) target: Formula,
    pub(crate) problem: ExactProblem,
    pub(crate) policy: Counterexamples,
    pub(crate) seed: u64,
}

pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    pub(crate) counts: Counts,
    pub(crate) lies_told: usize,
}

/// A shape from pairs of a number of terms and their size.
pub(crate) fn shape(vars: usize, terms: &[(usize, usize)]) -> Shape {
    let sizes: Vec<_> = terms.iter().flat_map(|&(count, size)| vec![size; count]).collect();
    Shape::new(vars, sizes).unwrap()
}

/// A random DNF of `count` terms of `size` literals, all on the first `shared` variables.
pub(crate) fn overlapping([count, size, shared]: [usize; 3], unate: bool, seed: u64) -> Formula {
    let rng = &mut stream(seed, &["target"]);
    let term = |_| {
        let vars = rand::seq::index::sample(rng, shared, size).into_iter();
        vars.map(|var| Literal::new(var, unate || rng.random())).collect::<Term>()
    };
    (0..count).map(term).collect::<Dnf>().to_formula()
}

impl Trial {
    pub(crate) fn new(target: Formula, vars: usize, policy: Counterexamples, seed: u64) -> Self {
        Self { target, problem: ExactProblem::new(vars).unwrap(), policy, seed }
    }

    /// A random target of a shape under each policy, for each of `seeds` seeds.
    pub(crate) fn planted(shape: &Shape, seeds: u64) -> impl Iterator<Item = Self> {
        (0..6 * seeds).map(|seed| {
            let target = shape.plant(&mut stream(seed, &["target"])).to_formula();
            Self::new(target, shape.vars(), Counterexamples::ALL[seed as usize % 6], seed)
        })
    }

    /// A random target with exceptions, and its terms.
    pub(crate) fn with_exceptions(shape: &Shape, count: usize, seed: u64) -> (Self, Dnf) {
        let target = shape.plant_with_exceptions(count, &mut stream(seed, &["target"]));
        let trial = Self::numbered(target.to_formula(), shape.vars(), seed);
        (Self { problem: trial.problem.with_exceptions(true), ..trial }, target.dnf)
    }

    /// With [`strategy`](Self::strategy), 72 seeds in a row cross every policy with every liar.
    pub(crate) fn numbered(target: Formula, vars: usize, seed: u64) -> Self {
        Self::new(target, vars, Counterexamples::ALL[(seed + seed / 12) as usize % 6], seed)
    }

    pub(crate) fn strategy(&self) -> Strategy {
        Strategy::ALL[self.seed as usize % 12]
    }

    pub(crate) fn run(&self, learner: &dyn ExactLearner, lies: usize, liar: Box<dyn Liar>) -> Run {
        let coins = |purpose| stream(self.seed, &[purpose]);
        let honest = Honest::new(&self.target, self.problem.vars(), self.policy, coins("teacher"));
        let mut teacher =
            Counted::new(Lying::new(honest.unwrap(), lies, liar, coins("liar")), BUDGET);
        let outcome = learner.learn(&self.problem, &mut teacher, &mut coins("learner")).unwrap();
        Run { outcome, counts: teacher.counts(), lies_told: teacher.inner().lies_told() }
    }

    /// A run of `adaptive`, which must end with the target.
    pub(crate) fn solve(&self, lies: usize, liar: Box<dyn Liar>) -> Run {
        let run = self.run(&Adaptive::default(), lies, liar);
        assert_eq!(run.outcome.status, Status::Exact, "{self:?}");
        assert!(self.problem.exceptions() || run.outcome.formula == self.target, "{self:?}");
        run
    }

    pub(crate) fn against(&self, lies: usize, strategy: Strategy) -> Run {
        self.solve(lies, strategy.liar(&self.target))
    }

    /// The lies that cost `adaptive` most, of those that `search` tries.
    pub(crate) fn worst(&self, search: LieSearch) -> WorstCase {
        let run = |liar| Ok(self.solve(search.lies, liar).counts);
        search.climb(&mut stream(self.seed, &["search"]), run).unwrap()
    }
}

impl Run {
    /// The terms of a result with exceptions, sorted.
    pub(crate) fn terms(&self, vars: usize) -> Dnf {
        let mut dnf = DnfWithExceptions::from_formula(&self.outcome.formula, vars).unwrap().dnf;
        dnf.terms.sort_unstable();
        dnf
    }
}

/// What `adaptive` pays on one shape, under every policy and every liar.
#[derive(Default)]
pub(crate) struct Costs {
    /// Without lies, membership queries over the counting bound.
    pub(crate) over_bound: Vec<f64>,
    /// Without lies, equivalence queries less the number of terms.
    pub(crate) over_terms: Vec<f64>,
    /// The extra membership queries for each lie, in the runs with at least 16.
    pub(crate) membership_per_lie: Vec<f64>,
    pub(crate) equivalence_per_lie: Vec<f64>,
}

impl Costs {
    pub(crate) fn measure(shape: &Shape, seeds: u64, budgets: &[usize]) -> Self {
        let mut costs = Self::default();
        for trial in Trial::planted(shape, seeds) {
            let Counts { membership, equivalence } = trial.against(0, Strategy::First).counts;
            let (membership, equivalence) = (membership as f64, equivalence as f64);
            costs.over_bound.push(membership / shape.counting_bound());
            costs.over_terms.push(equivalence - shape.term_sizes().len() as f64);
            let runs =
                budgets.iter().flat_map(|&lies| Strategy::ALL.map(|s| trial.against(lies, s)));
            for Run { counts, lies_told, .. } in runs.filter(|run| run.lies_told >= 16) {
                let lies = lies_told as f64;
                costs.membership_per_lie.push((counts.membership as f64 - membership) / lies);
                costs.equivalence_per_lie.push((counts.equivalence as f64 - equivalence) / lies);
            }
        }
        costs
    }
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

pub(crate) fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}
