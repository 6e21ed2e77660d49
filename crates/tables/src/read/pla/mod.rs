//! Espresso's PLA. Its cubes stand for rows, and it is read for one output at a time.

mod parse;

use boolcore::Bits;

use super::blocks::Blocks;
use super::cells::{Cells, Keep};
use super::sheet::{Header, Request, Sheet};
use super::{Finder, Notation};
use crate::error::{Error, Result, listed, quoted};
use crate::limits::{MAX_PLA_CELLS, MAX_PLA_ROWS};
use parse::Pla;

/// The most inputs of a whole truth table.
const MOST_INPUTS: usize = MAX_PLA_ROWS.ilog2() as usize;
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

pub(super) fn read(blocks: Blocks, request: &Request) -> Result<Sheet> {
    let pla = Pla::parse(blocks)?;
    let sheet = |names, (columns, rows)| {
        Sheet::new(Header::declared(names), columns, rows, Notation::default())
    };
    if !request.labelled {
        let cubes = pla.cubes().map(|(inputs, _)| (inputs, false));
        let (mut columns, rows) = listing(cubes, pla.inputs.len())?;
        columns.pop();
        return Ok(sheet(pla.inputs, (columns, rows)));
    }
    let output = match request.label {
        Some(name) => Finder::new(&pla.outputs).one(name)?,
        None => pla.outputs.len() - 1,
    };
    let mut notes = Vec::new();
    if request.label.is_none() && pla.outputs.len() > 1 {
        let (name, all) =
            (quoted(&pla.outputs[output]), listed(pla.outputs.iter().map(|name| &**name)));
        notes.push(format!(
            "the label is {name}, the last of the outputs {all}; --label picks another"
        ));
    }
    let marked =
        |symbol| pla.cubes().filter(move |cube| cube.1[output] == symbol).map(|cube| cube.0);
    let inputs = pla.inputs.len();
    let has_dashes = pla.cubes().any(|(inputs, _)| inputs.contains(&b'-'));
    let has_dont_cares = pla.lists_dont_care && marked(b'-').next().is_some();
    let names = [&pla.inputs[..], &pla.outputs[output..=output]].concat();

    // Plain rows are a sample, and may repeat or disagree as any table's may.
    if pla.lists_false && (inputs > MOST_INPUTS || !has_dashes && !has_dont_cares) {
        let known = pla.cubes().filter(|cube| matches!(cube.1[output], b'0' | b'1'));
        let rows =
            listing(known.map(|(inputs, outputs)| (inputs, outputs[output] == b'1')), inputs)?;
        return Ok(Sheet { notes, ..sheet(names, rows) });
    }
    if inputs > MOST_INPUTS {
        return Err(Error::new(format!(
            "the PLA stands for all 2^{inputs} rows, and the limit is 2^{MOST_INPUTS}; if its cubes \
             are a sample of true and false rows, add the line `.type fr`"
        )));
    }
    let on = covered(marked(b'1'), inputs)?;
    let mut known = if pla.lists_false { covered(marked(b'0'), inputs)? } else { !on.clone() };
    let mut both = on.clone();
    both &= &known;
    if let Some(row) = both.iter_ones().next() {
        return Err(Error::new(format!(
            "the cubes make the row {row:0inputs$b} both true and false"
        )));
    }
    known |= &on;
    let dont_care = covered(marked(b'-').filter(|_| has_dont_cares), inputs)?;
    let mut stated = dont_care.clone();
    stated |= &known;
    known &= &!dont_care;
    let zeros_unused = !pla.lists_false && pla.outputs.len() == 1 && marked(b'0').next().is_some();
    if zeros_unused && !has_dashes && pla.cubes().count() < 1 << inputs {
        notes.push(
            "rows that the PLA leaves out are false; the line `.type fr` makes them unknown".into(),
        );
    }
    let exhaustive = stated.count_ones() == stated.len();
    Ok(Sheet { notes, exhaustive, ..sheet(names, truth_table(&on, &known, inputs)) })
}

/// The rows that each cube stands for, in order, with the cube's value in a last column.
fn listing<'a>(
    cubes: impl Iterator<Item = (&'a [u8], bool)> + Clone,
    inputs: usize,
) -> Result<(Vec<Cells>, usize)> {
    let dashes = |cube: &[u8]| cube.iter().filter(|&&symbol| symbol == b'-').count();
    let sizes = cubes.clone().map(|(cube, _)| 1 << dashes(cube).min(MOST_INPUTS + 1));
    let rows = sizes.fold(0, usize::saturating_add);
    if rows > MAX_PLA_ROWS {
        return Err(Error::new(format!("the cubes stand for more than {MAX_PLA_ROWS} rows")));
    }
    if rows as u64 * inputs as u64 > MAX_PLA_CELLS {
        return Err(Error::new(format!("the cubes stand for more than {MAX_PLA_CELLS} cells")));
    }
    let (mut columns, notation) = (vec![Cells::new(Keep::Values); inputs + 1], Notation::default());
    for (cube, value) in cubes {
        let size = 1usize << dashes(cube);
        let mut stretch = size;
        let value = if value { b'1' } else { b'0' };
        for (column, &symbol) in columns.iter_mut().zip(cube.iter().chain([&value])) {
            let mut push = |bit: bool, rows| {
                column.push_copies(["0", "1"][usize::from(bit)], rows, 0, &notation)
            };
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
fn covered<'a>(cubes: impl Iterator<Item = &'a [u8]> + Clone, inputs: usize) -> Result<Bits> {
    let bits_with = |cube: &[u8], wanted| {
        cube.iter().fold(0usize, |bits, &symbol| bits << 1 | usize::from(symbol == wanted))
    };
    let work = cubes.clone().map(|cube| 1u64 << (bits_with(cube, b'-') / 64).count_ones());
    if work.sum::<u64>() > MOST_MARKED_WORDS {
        return Err(Error::new("the cubes overlap too much: together they cover over 2^36 rows"));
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
fn truth_table(values: &Bits, known: &Bits, inputs: usize) -> (Vec<Cells>, usize) {
    let input = |bit: usize| {
        let word = |index: usize| match LOW_BITS.get(bit) {
            Some(&rows) => rows,
            None => (index as u64 >> (bit - LOW_BITS.len()) & 1).wrapping_neg(),
        };
        Bits::from_words((0..values.words().len()).map(word).collect(), values.len())
    };
    let rows = known.count_ones();
    let column = |all: Bits| match rows == all.len() {
        true => Cells::of_bits(&all),
        false => Cells::of_bits(&known.iter_ones().map(|row| all.get(row)).collect()),
    };
    ((0..inputs).rev().map(input).chain([values.clone()]).map(column).collect(), rows)
}
