//! An `[[infer]]` study: learners on a black box, which answers only about points.

use std::path::Path;
use std::sync::Arc;

use boolcore::{Bits, Columns, Formula};
use oracles::blackbox::{self, Settings};
use oracles::decorators::Traced;
use oracles::teaching::from_fn;
use oracles::{Control, ExactLearner, Outcome, Rng, Status};
use rand::RngExt;
use tracing::debug;

use super::grid::{Grid, Impossible};
use super::section::Section;
use super::targets::{self, NamedTarget, TargetAxes};
use super::untruths::{self, UntruthAxes, Untruths};
use super::{Expanded, LEARNER_KEYS, positive, share};
use crate::record::Measure;
use crate::trial::Trial;
use crate::{Registry, Result};

const KEYS: &[&str] = &["epsilon", "delta", "max_queries"];
/// A formula's error is measured on so many points that an error of ε is seen this often, which
/// gives it to within about 3%.
const ERRORS_AT_EPSILON: f64 = 1000.0;
const POINTS_AT_ONCE: usize = 1 << 13;
const MAX_BATCHES: usize = 1 << 11;

pub(super) fn expand(
    section: &Section,
    folder: &Path,
    registry: &Registry,
    trials: u32,
) -> Result<Expanded> {
    section.allow("key", &[LEARNER_KEYS, targets::KEYS, untruths::KEYS, KEYS].concat())?;
    let mut grid = Grid::new(section);
    let mut targets = TargetAxes::read(section, &mut grid, folder, registry)?;
    let untruths = UntruthAxes::read(&mut grid, registry)?;
    let epsilon = grid.axis("epsilon", Some("0.01"), share("epsilon"))?;
    let delta = grid.axis("delta", Some("0.05"), share("delta"))?;
    let budgets = grid.optional_axis("max_queries", positive)?;

    let cells = grid.cells(&registry.exact, trials, |choice, learner| {
        let (target, untruths) = (targets.of(choice)?, untruths.of(choice));
        let mut settings = Settings::new(target.vars);
        (settings.epsilon, settings.delta) = (*choice.of(&epsilon), *choice.of(&delta));
        settings.lie_bound = untruths.lies;
        if let Some(most) = choice.given(&budgets) {
            settings.max_queries = most as u64;
        }
        blackbox::check(&*learner, &settings).map_err(|error| Impossible("learners", error))?;
        let setup = Setup { learner, settings, target, untruths };
        Ok((Vec::new(), Box::new(move |trial| setup.run(trial))))
    })?;
    Ok((grid.columns(), cells))
}

struct Setup {
    learner: Arc<dyn ExactLearner>,
    settings: Settings,
    target: NamedTarget,
    untruths: Untruths,
}

impl Setup {
    fn run(&self, trial: &mut Trial) -> oracles::Result<()> {
        let (target, subject) = self.target.draw(trial)?;
        debug!("target {target}");
        let mut settings = self.settings.clone();
        settings.seed = trial.stream("learner", &subject).random();
        let honest = from_fn(|point| target.eval(point));
        let mut oracle = Traced::new(self.untruths.spoil(honest, &target, trial, &subject)?);

        let (mut queries, mut is_certified) = (0, false);
        let learned = trial.learn(|| {
            let report =
                blackbox::infer(&*self.learner, &settings, &mut oracle, &Control::default())?;
            (queries, is_certified) =
                (report.membership_queries, report.status == Status::Certified);
            let outcome = Outcome::new(report.formulas().remove(0), report.status);
            report.error.map_or(Ok(outcome), Err)
        });
        trial.measure(Measure::MembershipQueries, queries as f64);
        trial.measure(Measure::LiesTold, oracle.inner().inner().lies_told() as f64);
        let Some(formula) = learned else { return Ok(()) };
        debug!("result {formula}");
        trial.measure(Measure::Literals, formula.literal_count() as f64);
        if formula.vars() <= settings.vars {
            let mut rng = trial.stream("judge", &subject);
            let error = uniform_error(&formula, &target, settings.epsilon, &mut rng);
            let is_equivalent =
                error == 0.0 && formula.difference(&target, settings.vars).is_none();
            trial.measure(Measure::Success, (is_certified && error < settings.epsilon).into());
            trial.measure(Measure::UniformError, error);
            trial.measure(Measure::Equivalent, is_equivalent.into());
        }
        Ok(())
    }
}

/// The share of all points at which the two differ: counted if they use few variables, and
/// otherwise estimated.
fn uniform_error(formula: &Formula, target: &Formula, epsilon: f64, rng: &mut Rng) -> f64 {
    let differs = Formula::xor([formula.clone(), target.clone()]);
    let support = differs.support();
    let differs = differs.renumbered(&support);
    let differing =
        |points: Columns| differs.eval_columns(&points).count_ones() as f64 / points.rows() as f64;
    let batches =
        ((ERRORS_AT_EPSILON / epsilon) as usize).div_ceil(POINTS_AT_ONCE).min(MAX_BATCHES);
    if support.len() <= (batches * POINTS_AT_ONCE).ilog2() as usize {
        return differing(Columns::all_points(support.len()));
    }
    let mut batch = || support.iter().map(|_| Bits::random(POINTS_AT_ONCE, rng)).collect();
    (0..batches).map(|_| differing(Columns::new(batch(), POINTS_AT_ONCE))).sum::<f64>()
        / batches as f64
}
