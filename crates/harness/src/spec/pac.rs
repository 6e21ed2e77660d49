//! A `[[pac]]` study: learners on POS and NEG for a random function of k terms.

use std::sync::Arc;

use oracles::sampling::{Counted, Examples, OuterKind, Shape};
use oracles::{Error, PacLearner, PacProblem, require_smoothness, require_vars};
use tracing::debug;

use super::grid::{Grid, Impossible};
use super::section::Section;
use super::{Expanded, LEARNER_KEYS, positive, share};
use crate::record::Measure;
use crate::registry::{DistributionFactory, Named};
use crate::trial::Trial;
use crate::{Registry, Result};

const KEYS: &[&str] =
    &["vars", "k", "term_size", "outer", "epsilon", "delta", "p", "distributions", "max_examples"];
/// A smoothness is a product of many ratios, so it may miss p by a rounding error.
const SMOOTHNESS_SLACK: f64 = 1e-9;

pub(super) fn expand(section: &Section, registry: &Registry, trials: u32) -> Result<Expanded> {
    section.allow("key", &[LEARNER_KEYS, KEYS].concat())?;
    let outers = Named::new("outer function", OuterKind::ALL.map(|kind| (kind.name(), kind)));
    let mut grid = Grid::new(section);
    // Each value is checked alone, so that an error has a line.
    let vars = grid.axis("vars", None, |vars| require_vars(vars).map(|()| vars))?;
    let k = grid.axis("k", None, positive)?;
    let size = grid.axis("term_size", None, positive)?;
    let outer = grid.axis("outer", Some("'random'"), |name: String| outers.get(&name))?;
    let epsilon = grid.axis("epsilon", Some("0.1"), share("epsilon"))?;
    let delta = grid.axis("delta", Some("0.1"), share("delta"))?;
    let p = grid.axis("p", Some("1"), |p| require_smoothness(p).map(|()| p))?;
    let family = grid.axis("distributions", Some("'product'"), |name: String| {
        registry.distributions.get(&name).cloned()
    })?;
    let budgets = grid.optional_axis("max_examples", positive)?;

    let cells = grid.cells(&registry.pac, trials, |choice, learner| {
        let (vars, k, size) = (*choice.of(&vars), *choice.of(&k), *choice.of(&size));
        if k > vars {
            return Err(Impossible(
                "k",
                Error::Invalid("there are more terms than variables".into()),
            ));
        }
        let outer = **choice.of(&outer);
        // There may be millions of terms, so only a running trial keeps their shape.
        let shape = move || Shape::new(vars, vec![size; k], outer);
        shape().map_err(|error| Impossible("k", error))?;
        let problem = PacProblem::new(vars, k, *choice.of(&epsilon), *choice.of(&delta))
            .and_then(|problem| problem.with_smoothness(*choice.of(&p)))
            .expect("each value was checked");
        learner.check(&problem).map_err(|error| Impossible("learners", error))?;
        let bounds = registry.example_bounds.entries.iter();
        let bounds = bounds.map(|(label, examples)| (label.clone(), examples(&problem))).collect();
        let setup = Setup {
            subject: format!("{vars} {k} {size} {}", outer.name()),
            family: choice.of(&family).clone(),
            budget: choice.given(&budgets).map_or(u64::MAX, |most| most as u64),
            learner,
            problem,
        };
        Ok((bounds, Box::new(move |trial| setup.run(&shape()?, trial))))
    })?;
    Ok((grid.columns(), cells))
}

struct Setup {
    learner: Arc<dyn PacLearner>,
    problem: PacProblem,
    /// Names the shape, on which alone the random streams depend.
    subject: String,
    family: DistributionFactory,
    budget: u64,
}

impl Setup {
    fn run(&self, shape: &Shape, trial: &mut Trial) -> oracles::Result<()> {
        let (vars, p) = (self.problem.vars(), self.problem.p());
        let [mut for_target, mut for_distribution, for_examples, mut for_learner] =
            ["target", "distribution", "examples", "learner"]
                .map(|purpose| trial.stream(purpose, &self.subject));
        let target = shape.plant(&mut for_target);
        debug!("target {}", target.to_formula());
        let distribution = (self.family)(vars, p, &mut for_distribution)?;
        let (its_vars, its_p) = (distribution.vars(), distribution.smoothness());
        if its_vars != vars || its_p < p * (1.0 - SMOOTHNESS_SLACK) {
            return Err(Error::Invalid(format!(
                "the distribution has n = {its_vars} and p = {its_p}, not n = {vars} and p ≥ {p}"
            )));
        }
        let mut oracle =
            Counted::new(Examples::new(&target, &*distribution, for_examples)?, self.budget);

        let learned =
            trial.learn(|| self.learner.learn(&self.problem, &mut oracle, &mut for_learner));
        trial.measure(Measure::Examples, oracle.count() as f64);
        if let Some(formula) = learned {
            debug!("result {}", formula.to_formula());
            let errors = oracle.inner().errors(&formula)?;
            trial.measure(Measure::Success, (errors.worst() < self.problem.epsilon()).into());
            if !errors.exact {
                trial.note("the errors, and so success, are estimates from a sample");
            }
            trial.measure(Measure::PositiveError, errors.positive);
            trial.measure(Measure::NegativeError, errors.negative);
            trial.measure(Measure::Literals, formula.literal_count() as f64);
        }
        Ok(())
    }
}
