//! An `[[exact]]` study: learners against a lying teacher of a random read-once DNF.

use std::collections::HashMap;
use std::sync::Arc;

use oracles::teaching::{Counted, Counterexamples, Honest, Lying};
use oracles::{Error, ExactLearner, ExactProblem, supervise};
use tracing::debug;

use super::grid::{Grid, Impossible};
use super::section::Section;
use super::sizes::{Sizes, TermSizes};
use super::{Expanded, any, positive};
use crate::record::Measure;
use crate::registry::{LiarFactory, Named};
use crate::trial::Trial;
use crate::{Registry, Result};

const KEYS: &[&str] = &[
    "name",
    "note",
    "learners",
    "vars",
    "terms",
    "term_size",
    "term_sizes",
    "lies",
    "liars",
    "counterexamples",
    "exceptions",
    "max_queries",
    "params",
    "only",
    "trials",
];
/// Each exception is a whole point of the target.
const MAX_EXCEPTIONS: usize = 10_000;
/// The most of `vars` × `exceptions`. One copy of the exceptions is then 12.5 MB, and a trial has
/// several.
const MAX_EXCEPTION_BITS: usize = 100_000_000;

pub(super) fn expand(section: &Section, registry: &Registry, trials: u32) -> Result<Expanded> {
    section.allow("key", KEYS)?;
    let policies = Named::new("policy", Counterexamples::ALL.map(|policy| (policy.name(), policy)));
    let mut grid = Grid::new(section);
    let problems = grid.axis("vars", None, ExactProblem::new)?;
    let sizes = Sizes::read(section, &mut grid)?;
    let exceptions = grid.axis("exceptions", Some("0"), |count: usize| match count {
        0..=MAX_EXCEPTIONS => Ok(count),
        _ => Err(format!("expected at most {MAX_EXCEPTIONS}")),
    })?;
    let lies = grid.axis("lies", Some("0"), any)?;
    let liars =
        grid.axis("liars", Some("'random'"), |name: String| registry.liars.get(&name).cloned())?;
    let policy =
        grid.axis("counterexamples", Some("'random'"), |name: String| policies.get(&name))?;
    let budgets =
        section.raw("max_queries").map(|_| grid.axis("max_queries", None, positive)).transpose()?;

    let mut counting_bounds = HashMap::new();
    let cells = grid.cells(&registry.exact, trials, |choice, learner| {
        let (exceptions, lies) = (*choice.of(&exceptions), *choice.of(&lies));
        let problem = choice.of(&problems).with_lie_bound(lies).with_exceptions(exceptions > 0);
        let vars = problem.vars();
        let term_sizes = sizes.of(choice);
        let bound = counting_bounds.entry((vars, term_sizes.clone()));
        let bound = bound.or_insert_with(|| Ok(term_sizes.shape(vars)?.counting_bound()));
        let bound = bound.clone().map_err(|error| Impossible(sizes.key(), error))?;
        if vars < usize::BITS as usize && exceptions > 1 << vars {
            let error = Error::Invalid("there are more exceptions than points".into());
            return Err(Impossible("exceptions", error));
        }
        if vars.saturating_mul(exceptions) > MAX_EXCEPTION_BITS {
            let message = format!("vars × exceptions may be at most {MAX_EXCEPTION_BITS}");
            return Err(Impossible("exceptions", Error::Invalid(message)));
        }
        learner.check(&problem).map_err(|error| Impossible("learners", error))?;
        let bounds = vec![("counting bound".into(), bound)];
        let setup = Setup {
            liar: choice.of(&liars).clone(),
            policy: **choice.of(&policy),
            budget: budgets
                .as_ref()
                .map_or(problem.default_budget(), |axis| *choice.of(axis) as u64),
            learner,
            problem,
            term_sizes,
            exceptions,
            lies,
        };
        Ok((bounds, Box::new(move |trial| setup.run(trial))))
    })?;
    Ok((grid.columns(), cells))
}

struct Setup {
    learner: Arc<dyn ExactLearner>,
    problem: ExactProblem,
    term_sizes: TermSizes,
    exceptions: usize,
    lies: usize,
    liar: LiarFactory,
    policy: Counterexamples,
    budget: u64,
}

impl Setup {
    fn run(&self, trial: &mut Trial) -> oracles::Result<()> {
        let vars = self.problem.vars();
        let shape = self.term_sizes.shape(vars)?;
        // The random streams depend on the shape alone.
        let subject = format!("{vars} {:?}", shape.term_sizes());
        let [mut for_target, for_teacher, for_liar, mut for_learner] =
            ["target", "teacher", "liar", "learner"].map(|purpose| trial.stream(purpose, &subject));
        let target = shape.plant_with_exceptions(self.exceptions, &mut for_target).to_formula();
        debug!("target {target}");
        let honest = Honest::new(&target, vars, self.policy, for_teacher)?;
        let lying = Lying::new(honest, self.lies, (self.liar)(&target), for_liar);
        let mut teacher = Counted::new(lying, self.budget);

        let learned = trial.learn(|| {
            Ok(supervise(&*self.learner, &self.problem, &mut teacher, &mut for_learner)?)
        });
        trial.measure(Measure::MembershipQueries, teacher.counts().membership as f64);
        trial.measure(Measure::EquivalenceQueries, teacher.counts().equivalence as f64);
        trial.measure(Measure::LiesTold, teacher.inner().lies_told() as f64);
        if let Some(formula) = learned {
            debug!("result {formula}");
            let right = formula.vars() <= vars && formula.difference(&target, vars).is_none();
            trial.measure(Measure::Success, right.into());
            trial.measure(Measure::Literals, formula.literal_count() as f64);
        }
        Ok(())
    }
}
