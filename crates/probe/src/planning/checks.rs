//! Checks: runs that each test many of the doubts that no run has refuted.

use boolcore::Bits;
use oracles::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::doubts::Doubts;
use super::guess::{Guess, Zone};
use crate::rule::{Assignment, Cube, Literal, cube_holds};
use crate::space::Region;

/// The gain of a check is measured on fresh doubts, until so many were met or should have been.
const GAIN_SAMPLE: usize = 10;
/// A row is full once so many cubes in a row have not fitted.
const FULL: usize = 50;

/// What is known of one zone.
struct Record {
    zone: Zone,
    witnesses: Bits,
    /// The chance that a witness hides a doubt that is true.
    miss: f64,
}

impl Record {
    fn leaves_open(&self, guess: &Guess, doubt: &[Literal], rng: &mut Rng) -> bool {
        if self.miss == 0.0 {
            return !guess.evidence.has_run(doubt, &self.witnesses);
        }
        let tests: u32 = guess.evidence.words_of(doubt, &self.witnesses).map(u64::count_ones).sum();
        rng.random::<f64>() < self.miss.powi(tests as i32)
    }
}

/// The best next check, unless it would test under the share `least_gain` of all doubts.
/// A cause that is not yet known is taken to hide from a run with chance `miss`.
pub(super) fn next_check(
    guess: &Guess,
    miss: f64,
    least_gain: f64,
    rng: &mut Rng,
) -> Option<Assignment> {
    let (tuning, doubts) = (&guess.model.tuning, Doubts::new(guess));
    let inside = (0..guess.rules().len()).map(Zone::Inside);
    let record = |zone| match zone {
        Zone::Passing => Record { zone, witnesses: guess.tried_passes(), miss },
        _ => Record { zone, witnesses: guess.witnesses(zone), miss: 0.0 },
    };
    let records =
        Vec::from_iter([Zone::Passing, Zone::Failing].into_iter().chain(inside).map(record));
    let place = |zone| match zone {
        Zone::Passing => 0,
        Zone::Failing => 1,
        Zone::Inside(index) => 2 + index,
    };

    let mut regions = Vec::from_iter(records.iter().map(|record| guess.region(record.zone)));
    let mut open: Vec<Vec<Cube>> = vec![Vec::new(); records.len()];
    let foothold = guess.foothold(Zone::Passing);
    let (mut doubt, mut drawn, mut kept, mut untestable) = (Cube::new(), 0, 0, 0);
    // Under constraints it is slow to find that a doubt cannot be tested.
    let patience = if guess.model.space.is_constrained() { tuning.pool / 2 } else { tuning.draws };
    while drawn < tuning.draws && kept < tuning.pool && untestable < patience {
        drawn += 1;
        let at = place(doubts.draw(&mut doubt, rng));
        if !records[at].leaves_open(guess, &doubt, rng) {
            continue;
        } else if regions[at].enter(&doubt, foothold, rng).is_some() {
            open[at].push(doubt.clone());
            kept += 1;
        } else {
            untestable += 1;
        }
    }

    let most_doubted = (2..records.len()).max_by_key(|&at| open[at].len());
    let packed = [0, 1].into_iter().chain(most_doubted).filter_map(|at| {
        let check = pack(guess, records[at].zone, &mut open[at], rng)?;
        Some((open[at].iter().filter(|doubt| cube_holds(doubt, &check)).count(), check))
    });
    let (_, check) = packed.max_by_key(|(tested, _)| *tested)?;

    // The doubts that a check was packed for would flatter it.
    let is_in = |record: &Record| !guess.avoided(record.zone).iter().any(|rule| rule.holds(&check));
    let reached = Vec::from_iter(records.iter().map(is_in));
    let testable = (drawn - untestable) as f64 / drawn as f64;
    // Where no run can pass, this sample is at its largest, and most of it is of no use.
    let never_passes = guess.rules().iter().any(|rule| rule.clauses.is_empty());
    let doubts = if never_passes { doubts.tested_by(&check) } else { doubts };
    let draws = doubts.share() * GAIN_SAMPLE as f64 / (least_gain * testable.max(0.1));
    let tests_another = |_: &usize| {
        let at = place(doubts.draw(&mut doubt, rng));
        reached[at] && cube_holds(&doubt, &check) && records[at].leaves_open(guess, &doubt, rng)
    };
    let enough = least_gain == 0.0
        || (0..draws as usize).filter(tests_another).nth(GAIN_SAMPLE - 1).is_some();
    enough.then_some(check)
}

/// A run in `zone` in which many of `cubes` hold: one row of a covering array, built by first fit
/// and then improved one option at a time.
pub(super) fn pack(
    guess: &Guess,
    zone: Zone,
    cubes: &mut [Cube],
    rng: &mut Rng,
) -> Option<Assignment> {
    let space = guess.model.space;
    cubes.shuffle(rng);
    // The switches that no cube decides lean as the first cube does, to test others like it.
    let switches =
        || cubes.first().into_iter().flatten().filter(|l| space.factors[l.option].is_switch());
    let on = switches().filter(|literal| literal.values == 0b10).count();
    let density = (on as f64 + 0.5) / (switches().count() + 1) as f64;

    let (mut region, mut row, mut fitted) =
        (guess.region(zone), Region::sample(space, density, rng), false);
    let mut misfits = 0;
    for cube in &*cubes {
        match region.narrow(cube, &row, rng) {
            Some(moved) => (row, fitted, misfits) = (moved, true, 0),
            None if misfits == FULL => break,
            None => misfits += 1,
        }
    }
    if !fitted {
        region = guess.region(zone).thorough();
        row = cubes.iter().find_map(|cube| region.narrow(cube, &row, rng))?;
    }
    let mut naming =
        Vec::from_iter(cubes.iter().flat_map(|cube| cube.iter().map(move |l| (l.option, cube))));
    naming.sort_by_key(|&(option, _)| option);
    for _ in 0..2 {
        for named in naming.chunk_by(|a, b| a.0 == b.0) {
            let option = named[0].0;
            let holding =
                |row: &[u8]| named.iter().filter(|(_, cube)| cube_holds(cube, row)).count();
            let (mut best, mut most) = (row[option], holding(&row));
            for value in 0..space.factors[option].size() as u8 {
                row[option] = value;
                let count = holding(&row);
                if count > most && region.admits_change(&row, option) {
                    (best, most) = (value, count);
                }
            }
            row[option] = best;
        }
    }
    Some(row)
}
