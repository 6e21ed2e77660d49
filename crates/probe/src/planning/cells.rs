//! Cells: the combinations of the options that the rules name. Where they are few, all are run.

use boolcore::Bits;
use oracles::Rng;

use super::checks::pack;
use super::guess::{Guess, Zone};
use crate::rule::{Assignment, Cube};

/// A cell that has not been run.
pub(super) fn any(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let mut cells = listed(guess, guess.named_options(), guess.model.tuning.named_cells, |_| true)?;
    let all = Bits::ones(guess.evidence.len());
    cells.retain(|cell| !guess.evidence.has_run(cell, &all));
    pack(guess, Zone::Failing, &mut cells, rng)
}

/// A cell of switches that should pass and has not, where many rules leave few such cells, as when
/// the switches stand for values that exclude each other.
pub(super) fn passing(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (tuning, mut switches) = (&guess.model.tuning, guess.named_options());
    if guess.rules().len() < tuning.many_rules {
        return None;
    }
    switches.retain(|&option| guess.model.space.factors[option].is_switch());
    let (mut region, start) = (guess.region(Zone::Passing), guess.foothold(Zone::Passing));
    let can_pass = |cell: &Cube| region.enter(cell, start, rng).is_some();
    let (mut cells, passes) =
        (listed(guess, switches, tuning.passing_cells, can_pass)?, guess.tried_passes());
    cells.retain(|cell| !guess.evidence.has_run(cell, &passes));
    pack(guess, Zone::Passing, &mut cells, rng)
}

/// The combinations of `options` that are `possible`, unless there are more than `limit`.
fn listed(
    guess: &Guess,
    options: Vec<usize>,
    limit: usize,
    mut possible: impl FnMut(&Cube) -> bool,
) -> Option<Vec<Cube>> {
    let (model, mut cells) = (guess.model, vec![Cube::new()]);
    for option in options {
        let values = (0..model.space.factors[option].size())
            .map(|value| model.vocabulary.is(option, value as u8));
        let longer =
            values.flat_map(|value| cells.iter().map(move |cell| [&cell[..], &[value]].concat()));
        cells = longer.filter(&mut possible).collect();
        if cells.len() > limit {
            return None;
        }
    }
    Some(cells)
}
