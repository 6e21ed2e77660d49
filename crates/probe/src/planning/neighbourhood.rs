//! Runs one or two changes from the leanest pass, which random runs seldom come near.

use oracles::Rng;

use super::guess::{Guess, Zone};
use crate::rule::{Assignment, Cube};
use crate::space::Region;

/// The share of passes is measured on so many samples.
const SAMPLES: usize = 500;

/// The leanest pass.
fn base<'a>(guess: &Guess<'a>) -> Option<&'a Assignment> {
    guess.leanest(&guess.witnesses(Zone::Passing)).map(|run| &guess.evidence.runs[run].assignment)
}

fn switches(guess: &Guess) -> Vec<usize> {
    let factors = &guess.model.space.factors;
    (0..factors.len()).filter(|&option| factors[option].is_switch()).collect()
}

fn flipped(assignment: &[u8], switches: &[usize]) -> Assignment {
    let mut flipped = assignment.to_vec();
    switches.iter().for_each(|&switch| flipped[switch] ^= 1);
    flipped
}

/// A switch alone, where there are few. It finds the option that needs any one of several others.
pub(super) fn alone(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (switches, base) = (switches(guess), base(guess)?);
    if switches.len() > guess.model.tuning.alone {
        return None;
    }
    let passes = guess.tried_passes();
    let mut region = guess.region(Zone::Passing);
    switches.iter().find_map(|&switch| {
        let wanted = flipped(base, &[switch]);
        let cube =
            Cube::from_iter(switches.iter().map(|&s| guess.model.vocabulary.is(s, wanted[s])));
        if guess.evidence.has_run(&cube, &passes) {
            return None;
        }
        region.enter(&cube, &Region::sample(guess.model.space, 0.0, rng), rng)
    })
}

/// The share of all valid configurations that the guess lets pass.
fn passing_share(guess: &Guess, rng: &mut Rng) -> f64 {
    let samples = (0..SAMPLES).map(|_| Region::sample(guess.model.space, 0.5, rng));
    let passing = samples.filter(|sample| guess.fit.theory().predict(sample).is_none());
    passing.count() as f64 / SAMPLES as f64
}

/// The configurations that exchange a switch which `pass` needs for one which it cannot have.
fn exchanges_at(guess: &Guess, pass: &[u8]) -> Vec<Assignment> {
    let mut critical = guess.named_options();
    critical.retain(|&option| {
        guess.model.space.factors[option].is_switch()
            && guess.fit.theory().predict(&flipped(pass, &[option])).is_some()
    });
    let (needed, barred): (Vec<usize>, Vec<usize>) = critical.iter().partition(|&&s| pass[s] == 1);
    let pairs = needed.iter().flat_map(|&off| barred.iter().map(move |&on| [off, on]));
    pairs.map(|pair| flipped(pass, &pair)).filter(|x| guess.model.space.is_valid(x)).collect()
}

/// Where passes are rare, a run two changes from one, as in a group of which one must be chosen.
pub(super) fn exchange(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (tuning, evidence) = (&guess.model.tuning, guess.evidence);
    let exchanges = exchanges_at(guess, base(guess)?).into_iter().take(tuning.exchanges);
    let mut due = exchanges.filter(|exchange| evidence.runs_at(exchange).is_empty());
    due.next().filter(|_| passing_share(guess, rng) < tuning.rare_passes)
}

/// Whether passes are rare, and some lie apart: with failures between them and the leanest.
/// Others may then lie where no run has looked.
pub(crate) fn passes_lie_apart(guess: &Guess, rng: &mut Rng) -> bool {
    let Some(base) = base(guess) else { return true };
    let passes = |exchange: &Assignment| guess.fit.theory().predict(exchange).is_none();
    exchanges_at(guess, base).iter().any(passes)
        && passing_share(guess, rng) < guess.model.tuning.rare_passes
}
