//! Which options of one run cause its outcome: bisection that tolerates wrong answers.
//!
//! The cause is taken to be a term that holds at that run, the *root*. Gibbs sampling over such
//! terms gives each option a chance of being needed, in the light of every run so far.

use boolcore::{Bits, Columns, Point, kernels};
use oracles::Rng;
use rand::RngExt;

/// The steps of sampling that are discarded, and those that are counted.
const STEPS: (usize, usize) = (32, 96);
/// How much less likely a term is thought to be for each literal that it has.
const LENGTH_ODDS: f64 = 0.75;
/// The chance that a run of a steady program has the cause and does not show it.
const STEADY: f64 = 0.005;
/// The prior chance that the program is not that steady.
const FLAKY_PRIOR: f64 = 0.2;
/// An option that was in this share of the samples has been sampled enough to go by that share.
const OFTEN: f64 = 0.3;

/// Runs that are alike as evidence.
pub(crate) struct Evidence {
    /// For each option, the runs in which it is as at the root.
    agreeing: Columns,
    /// Whether they had the root's outcome.
    hit: bool,
    /// The log of the chance of their outcome without the cause.
    unexplained: f64,
}

impl Evidence {
    /// `stray` is the chance that one of `points` has the root's outcome without its cause.
    pub(crate) fn new(root: &Point, mut points: Vec<Point>, hit: bool, stray: f64) -> Self {
        let opposite = !root.clone();
        points.iter_mut().for_each(|point| *point ^= opposite.as_bits());
        let unexplained = if hit { stray } else { 1.0 - stray }.ln();
        Self { agreeing: Columns::from_points(&points, root.len()), hit, unexplained }
    }

    /// The runs in which all of `vars` are as at the root.
    fn cover(&self, vars: &[usize]) -> Bits {
        let mut cover = Bits::ones(self.agreeing.rows());
        vars.iter().for_each(|&var| cover &= self.agreeing.column(var));
        cover
    }
}

/// The log of the likelihood of a term that covers these numbers of runs, up to a constant.
fn log_likelihood(covered: impl Iterator<Item = (f64, bool, usize)>, hidden: &[[f64; 3]]) -> f64 {
    let (mut counts, mut unexplained) = ([0.0; 2], 0.0);
    for (log_chance, hit, count) in covered {
        counts[usize::from(hit)] += count as f64;
        unexplained += count as f64 * log_chance;
    }
    let explained =
        hidden.iter().map(|[miss, hit, prior]| counts[0] * miss + counts[1] * hit + prior);
    explained.fold(f64::MIN, f64::max) - unexplained
}

/// For each option, the chance that the root's outcome needs it as it is. Sampling starts from the
/// options `start`, and `prior` says how the first suspicion is shared. If the program is
/// flaky, `hidden` is the share of the runs with the cause that do not show it.
pub(crate) fn chances(
    evidence: &[Evidence],
    prior: &[f64],
    start: Vec<usize>,
    hidden: f64,
    rng: &mut Rng,
) -> Vec<f64> {
    let hidden = [(STEADY, 1.0 - FLAKY_PRIOR), (hidden, FLAKY_PRIOR)]
        .map(|(chance, prior)| [chance.ln(), (1.0 - chance).ln(), prior.ln()]);
    let mut term = start;
    let (mut sampled, mut expected) = (vec![0.0; prior.len()], vec![0.0; prior.len()]);
    let (mut step, mut growing) = (0, true);
    while step < STEPS.0 + STEPS.1 {
        // A step takes a literal out or not, and then puts one in or not. The first ones only put
        // in, and do not count, so that a term of any length is reached.
        if !growing && !term.is_empty() && rng.random() {
            term.swap_remove(rng.random_range(0..term.len()));
        }
        let covers: Vec<_> = evidence.iter().map(|runs| (runs, runs.cover(&term))).collect();
        let covers: Vec<_> = covers.iter().filter(|(_, cover)| cover.count_ones() > 0).collect();
        let with = |var: Option<usize>| {
            let covered = covers.iter().map(|(runs, cover)| {
                let column = var.map_or(cover, |var| runs.agreeing.column(var));
                (runs.unexplained, runs.hit, kernels::count_and(cover.words(), column.words()))
            });
            log_likelihood(covered, &hidden)
        };
        let unchanged = with(None);
        let mut odds: Vec<f64> = (0..prior.len()).map(|var| with(Some(var)) - unchanged).collect();
        let top = odds.iter().copied().fold(0.0, f64::max);
        odds.iter_mut()
            .zip(prior)
            .for_each(|(odds, p)| *odds = LENGTH_ODDS * p * (*odds - top).exp());
        term.iter().for_each(|&var| odds[var] = 0.0);
        let total = odds.iter().sum::<f64>() + (-top).exp();

        if step >= STEPS.0 {
            // Half of the samples end on the literal just chosen, which stands for all of theirs.
            let weight = 2.0 * (term.len() + 1) as f64 / total;
            expected.iter_mut().zip(&odds).for_each(|(sum, odds)| *sum += weight * odds);
            term.iter().for_each(|&var| sampled[var] += 1.0);
            sampled.iter_mut().zip(&odds).for_each(|(sum, odds)| *sum += odds / total);
        }
        let mut lot = rng.random::<f64>() * total;
        let chosen = odds.iter().position(|odds| {
            lot -= odds;
            lot < 0.0
        });
        term.extend(chosen);
        growing &= chosen.is_some();
        step += usize::from(!growing);
    }
    let steps = STEPS.1 as f64;
    let chance = |(sampled, expected): (f64, f64)| {
        if sampled > OFTEN * steps { sampled / steps } else { (expected / steps).min(OFTEN) }
    };
    sampled.into_iter().zip(expected).map(chance).collect()
}
