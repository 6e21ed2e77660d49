//! An `[[exact]]` study: learners against a teacher that lies about points, and never about formulas.

use std::path::Path;
use std::sync::Arc;

use boolcore::Formula;
use oracles::teaching::{Counted, Counterexamples, Honest};
use oracles::{ExactLearner, ExactProblem, supervise};
use tracing::debug;

use super::grid::{Choice, Grid, Impossible};
use super::planted::{self, Planted, PlantedAxes};
use super::section::Section;
use super::targets::{self, NamedTarget, TargetAxes};
use super::untruths::{self, UntruthAxes, Untruths};
use super::{Expanded, LEARNER_KEYS, positive};
use crate::plan::COUNTING_BOUND;
use crate::record::Measure;
use crate::registry::Named;
use crate::trial::Trial;
use crate::{Registry, Result};

const KEYS: &[&str] = &["counterexamples", "max_queries"];

enum Targets {
    Planted(PlantedAxes),
    Named(TargetAxes),
}

enum Target {
    Planted(Planted),
    Named(NamedTarget),
}

impl Targets {
    fn read(
        section: &Section,
        grid: &mut Grid,
        folder: &Path,
        registry: &Registry,
    ) -> Result<Self> {
        if let Some(key) = TargetAxes::key(section) {
            section.exclude(key, planted::KEYS.iter().copied())?;
        } else if section.raw("inputs").is_none() {
            return PlantedAxes::read(section, grid).map(Self::Planted);
        }
        TargetAxes::read(section, grid, folder, registry).map(Self::Named)
    }

    fn of(&mut self, choice: &Choice) -> Result<Target, Impossible> {
        match self {
            Self::Planted(axes) => axes.of(choice).map(Target::Planted),
            Self::Named(axes) => axes.of(choice).map(Target::Named),
        }
    }
}

impl Target {
    fn problem(&self) -> oracles::Result<ExactProblem> {
        match self {
            Self::Planted(dnf) => {
                Ok(ExactProblem::new(dnf.vars)?.with_exceptions(dnf.exceptions > 0))
            }
            Self::Named(target) => ExactProblem::new(target.vars),
        }
    }

    fn bounds(&self) -> Vec<(String, f64)> {
        match self {
            Self::Planted(dnf) => vec![(COUNTING_BOUND.into(), dnf.counting_bound)],
            Self::Named(_) => Vec::new(),
        }
    }

    fn draw(&self, trial: &Trial) -> oracles::Result<(Formula, String)> {
        match self {
            Self::Planted(dnf) => dnf.draw(trial),
            Self::Named(target) => target.draw(trial),
        }
    }
}

pub(super) fn expand(
    section: &Section,
    folder: &Path,
    registry: &Registry,
    trials: u32,
) -> Result<Expanded> {
    let keys = [LEARNER_KEYS, planted::KEYS, targets::KEYS, untruths::KEYS, KEYS];
    section.allow("key", &keys.concat())?;
    let policies = Named::new("policy", Counterexamples::ALL.map(|policy| (policy.name(), policy)));
    let mut grid = Grid::new(section);
    let mut targets = Targets::read(section, &mut grid, folder, registry)?;
    let untruths = UntruthAxes::read(&mut grid, registry)?;
    let policy =
        grid.axis("counterexamples", Some("'random'"), |name: String| policies.get(&name))?;
    let budgets = grid.optional_axis("max_queries", positive)?;

    let cells = grid.cells(&registry.exact, trials, |choice, learner| {
        let (target, untruths) = (targets.of(choice)?, untruths.of(choice));
        let problem = target.problem().map_err(|error| Impossible("vars", error))?;
        let problem = problem.with_lie_bound(untruths.lies);
        learner.check(&problem).map_err(|error| Impossible("learners", error))?;
        let budget = choice.given(&budgets).map_or(problem.default_budget(), |most| most as u64);
        let (bounds, policy) = (target.bounds(), **choice.of(&policy));
        let setup = Setup { learner, problem, target, untruths, policy, budget };
        Ok((bounds, Box::new(move |trial| setup.run(trial))))
    })?;
    Ok((grid.columns(), cells))
}

struct Setup {
    learner: Arc<dyn ExactLearner>,
    problem: ExactProblem,
    target: Target,
    untruths: Untruths,
    policy: Counterexamples,
    budget: u64,
}

impl Setup {
    fn run(&self, trial: &mut Trial) -> oracles::Result<()> {
        let vars = self.problem.vars();
        let (target, subject) = self.target.draw(trial)?;
        debug!("target {target}");
        let [for_teacher, mut for_learner] =
            ["teacher", "learner"].map(|purpose| trial.stream(purpose, &subject));
        let honest = Honest::new(&target, vars, self.policy, for_teacher)?;
        let spoiled = self.untruths.spoil(honest, &target, trial, &subject)?;
        let mut teacher = Counted::new(spoiled, self.budget);

        let learned = trial.learn(|| {
            Ok(supervise(&*self.learner, &self.problem, &mut teacher, &mut for_learner)?)
        });
        trial.measure(Measure::MembershipQueries, teacher.counts().membership as f64);
        trial.measure(Measure::EquivalenceQueries, teacher.counts().equivalence as f64);
        trial.measure(Measure::LiesTold, teacher.inner().inner().lies_told() as f64);
        if let Some(formula) = learned {
            debug!("result {formula}");
            let right = formula.vars() <= vars && formula.difference(&target, vars).is_none();
            trial.measure(Measure::Success, right.into());
            trial.measure(Measure::Literals, formula.literal_count() as f64);
        }
        Ok(())
    }
}
