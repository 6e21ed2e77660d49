//! The rows that cubes stand for.

use boolcore::{Bits, Columns};

use crate::error::{Error, Result};
use crate::limits::{MAX_PLA_CELLS, MAX_PLA_ROWS};
use crate::typing::{Cells, Keep};

/// The most inputs of a whole truth table.
pub(super) const MOST_INPUTS: usize = MAX_PLA_ROWS.ilog2() as usize;
/// The most words that cubes may mark in it: a second or two of work.
const MOST_MARKED_WORDS: u64 = 1 << 30;
/// For each of the six low bits of a row's number, the rows of a word in which it is set.
const LOW_BITS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The rows that each cube stands for, in order, with the cube's value in a last column.
pub(super) fn listing<'a>(
    cubes: impl Iterator<Item = (&'a [u8], bool)> + Clone,
    inputs: usize,
) -> Result<(Vec<Cells>, usize)> {
    let dashes = |cube: &[u8]| cube.iter().filter(|&&symbol| symbol == b'-').count();
    let sizes = cubes.clone().map(|(cube, _)| 1 << dashes(cube).min(MOST_INPUTS + 1));
    let rows = sizes.fold(0, usize::saturating_add);
    if rows > MAX_PLA_ROWS {
        return Err(Error::too_large(format!("the cubes stand for more than {MAX_PLA_ROWS} rows")));
    }
    if rows as u64 * inputs as u64 > MAX_PLA_CELLS {
        return Err(Error::too_large(format!(
            "the cubes stand for more than {MAX_PLA_CELLS} cells"
        )));
    }
    let mut columns = vec![Cells::new(Keep::Values, Default::default()); inputs + 1];
    for (cube, value) in cubes {
        let size = 1usize << dashes(cube);
        let mut stretch = size;
        let value = if value { b'1' } else { b'0' };
        for (column, &symbol) in columns.iter_mut().zip(cube.iter().chain([&value])) {
            let mut push =
                |bit: bool, rows| column.push_copies(["0", "1"][usize::from(bit)], rows, 0);
            if symbol == b'-' {
                stretch /= 2;
                (0..size / stretch).for_each(|turn| push(turn % 2 == 1, stretch));
            } else {
                push(symbol == b'1', size);
            }
        }
    }
    Ok((columns, rows))
}

/// The rows of a truth table that some cube covers. The first input is the highest bit of a row.
pub(super) fn covered<'a>(
    cubes: impl Iterator<Item = &'a [u8]> + Clone,
    inputs: usize,
) -> Result<Bits> {
    let bits_with = |cube: &[u8], wanted| {
        cube.iter().fold(0usize, |bits, &symbol| bits << 1 | usize::from(symbol == wanted))
    };
    let work = cubes.clone().map(|cube| 1u64 << (bits_with(cube, b'-') / 64).count_ones());
    if work.sum::<u64>() > MOST_MARKED_WORDS {
        return Err(Error::too_large(
            "the cubes overlap too much: together they cover over 2^36 rows",
        ));
    }
    let mut words = vec![0; (1usize << inputs).div_ceil(64)];
    for cube in cubes {
        let in_word =
            cube.iter().rev().zip(LOW_BITS).fold(!0, |rows, (symbol, set)| match symbol {
                b'1' => rows & set,
                b'0' => rows & !set,
                _ => rows,
            });
        let (fixed, free) = (bits_with(cube, b'1') / 64, bits_with(cube, b'-') / 64);
        let choices =
            std::iter::successors(Some(free), |&choice| Some(choice.checked_sub(1)? & free));
        choices.for_each(|choice| words[fixed | choice] |= in_word);
    }
    Ok(Bits::from_words(words, 1 << inputs))
}

/// The `known` rows of a truth table, in counting order, with `values` in a last column.
pub(super) fn truth_table(values: &Bits, known: &Bits, inputs: usize) -> (Vec<Cells>, usize) {
    let inputs = Columns::all_points(inputs).into_columns().into_iter().rev();
    let columns = inputs.chain([values.clone()]).map(|all| Cells::of_bits(&all.select(known)));
    (columns.collect(), known.count_ones())
}
