//! Espresso's PLA. Its cubes stand for rows, and it is read for one output at a time.

mod parse;
mod rows;

use rustc_hash::FxHashSet;

use self::parse::Pla;
use self::rows::{MOST_INPUTS, covered, listing, truth_table};
use super::blocks::Blocks;
use super::raw::{Content, RawColumn, RawTable};
use super::request::{Output, Request};
use crate::error::{Error, Result};
use crate::names::Finder;
use crate::note::Note;
use crate::typing::{Cells, Convention, Declared};

/// Plain rows that list less than one in this many of all rows are a sample, not a specification.
const SPARSEST_SPECIFICATION: usize = 16;

pub(super) fn read(blocks: Blocks, request: &Request) -> Result<RawTable> {
    let pla = Pla::parse(blocks)?;
    let (mut names, mut notes) = (pla.inputs.clone(), Vec::new());
    let output = match request.selection.output {
        Output::None => None,
        Output::Named(name) => Some(Finder::new(pla.outputs.iter().map(String::as_str)).one(name)?),
        Output::Last => {
            let last = pla.outputs.len() - 1;
            let note = || Note::OutputChosen {
                name: pla.outputs[last].clone(),
                outputs: pla.outputs.clone(),
            };
            notes.extend((last > 0).then(note));
            Some(last)
        }
    };
    names.extend(output.map(|output| pla.outputs[output].clone()));
    let ((cells, rows), exhaustive) = match output {
        Some(output) => function(&pla, output, &mut notes)?,
        None => (listing(pla.cubes().map(|(inputs, _)| (inputs, false)), pla.inputs.len())?, false),
    };
    let column = |(name, cells)| RawColumn::new(name, Content::Cells(cells), Declared::Nothing);
    let mut raw = RawTable::new(
        names.into_iter().zip(cells).map(column).collect(),
        rows,
        Convention::Point,
        notes,
    );
    raw.exhaustive = exhaustive;
    Ok(raw)
}

/// The rows on which an output is known, and whether the others do not matter.
fn function(
    pla: &Pla,
    output: usize,
    notes: &mut Vec<Note>,
) -> Result<((Vec<Cells>, usize), bool)> {
    let marked =
        |symbol| pla.cubes().filter(move |cube| cube.1[output] == symbol).map(|cube| cube.0);
    let (inputs, is_complemented) = (pla.inputs.len(), pla.complemented.get(output) == Some(&true));
    let has_dashes = pla.cubes().any(|(inputs, _)| inputs.contains(&b'-'));
    let has_dont_cares = pla.lists_dont_care && marked(b'-').next().is_some();

    if pla.lists_true && pla.lists_false && (inputs > MOST_INPUTS || !has_dashes && !has_dont_cares)
    {
        let known = pla.cubes().filter(|cube| matches!(cube.1[output], b'0' | b'1'));
        let known =
            known.map(|(inputs, outputs)| (inputs, (outputs[output] == b'1') != is_complemented));
        let (cells, rows) = listing(known.clone(), inputs)?;
        // A sample lists few rows, or repeats some, as any table may.
        let is_specification = inputs <= MOST_INPUTS
            && SPARSEST_SPECIFICATION * rows >= 1 << inputs
            && FxHashSet::from_iter(known.map(|row| row.0)).len() == rows;
        return Ok(((cells, rows), is_specification));
    }
    if inputs > MOST_INPUTS {
        return Err(Error::too_large(format!(
            "the PLA stands for all 2^{inputs} rows, and the limit is 2^{MOST_INPUTS}; if its cubes \
             are a sample of true and false rows, add the line `.type fr`"
        )));
    }
    let [on, off] = match (pla.lists_true, pla.lists_false) {
        (true, true) => [covered(marked(b'1'), inputs)?, covered(marked(b'0'), inputs)?],
        (true, false) => covered(marked(b'1'), inputs).map(|on| [on.clone(), !on])?,
        (false, _) => covered(marked(b'0'), inputs).map(|off| [!off.clone(), off])?,
    };
    let (mut both, mut known) = (on.clone(), on.clone());
    both &= &off;
    if let Some(row) = both.iter_ones().next() {
        let cause = format!("the cubes make the row {row:0inputs$b} both true and false");
        return Err(Error::malformed(cause));
    }
    known |= &off;
    known &= &!covered(marked(b'-').filter(|_| has_dont_cares), inputs)?;
    let zeros_unused = !pla.lists_false && pla.outputs.len() == 1 && marked(b'0').next().is_some();
    if zeros_unused && !has_dashes && pla.cubes().count() < 1 << inputs {
        notes.push(Note::UnlistedRowsAreFalse);
    }
    Ok((truth_table(if is_complemented { &off } else { &on }, &known, inputs), true))
}
