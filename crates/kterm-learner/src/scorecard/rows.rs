//! The rows of a search, laid out for its histograms, and the literals that it may use.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use boolcore::{Bits, Literal, Term};

use crate::binned::{BinSet, Condition, Conjunction, Examples, Feature, Scale};

/// A slot is one bin of one feature, and its number fits in 16 bits. Slot 0 stays empty.
pub(super) const SLOTS: usize = 1 << 16;

/// The atoms of some features. A [`Literal`]'s variable is the place of an atom.
pub(super) struct Atoms<'a> {
    pub(super) inputs: Vec<Input<'a>>,
    all: Vec<Atom>,
    /// For each atom, the slot before its bins, or 0, and the slot of its last bin.
    pub(super) spans: Vec<[u16; 2]>,
    /// For each atom, the sign that the weight of a term with it must have, or 0.
    pub(super) signs: Vec<f32>,
    pub(super) slots: usize,
}

/// A feature that the search uses.
pub(super) struct Input<'a> {
    pub(super) feature: &'a Feature,
    /// Its place among the features of the examples.
    index: usize,
    pub(super) slots: Range<usize>,
    pub(super) atoms: Range<usize>,
}

struct Atom {
    input: usize,
    bins: RangeInclusive<u8>,
}

impl<'a> Atoms<'a> {
    /// The atoms of these features, or of as many as the slots allow.
    pub(super) fn new(examples: &'a Examples, features: impl IntoIterator<Item = usize>) -> Self {
        let mut atoms = Self {
            inputs: Vec::new(),
            all: Vec::new(),
            spans: Vec::new(),
            signs: Vec::new(),
            slots: 1,
        };
        for index in features {
            let feature = &examples.features()[index];
            let (slots, first) =
                (atoms.slots..atoms.slots + usize::from(feature.last) + 1, atoms.all.len());
            if slots.end > SLOTS {
                break;
            }
            for bins in feature.atoms() {
                let slot = |bin: u8| (slots.start + usize::from(bin)) as u16;
                atoms.spans.push([bins.start().checked_sub(1).map_or(0, slot), slot(*bins.end())]);
                let may_favour =
                    |class_1| f32::from(feature.may_favour(BinSet::range(bins.clone()), class_1));
                atoms.signs.push(may_favour(true) - may_favour(false));
                atoms.all.push(Atom { input: atoms.inputs.len(), bins });
            }
            atoms.slots = slots.end;
            atoms.inputs.push(Input { feature, index, slots, atoms: first..atoms.all.len() });
        }
        atoms
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether a term may have this weight under the monotone constraints.
    pub(super) fn allow(&self, term: &Term, weight: f64) -> bool {
        let sign =
            |literal: Literal| self.signs[literal.var()] * if literal.value() { 1.0 } else { -1.0 };
        term.iter().all(|literal| f64::from(sign(literal)) * weight >= 0.0)
    }

    /// Whether a term says "neither this category nor that one" of different features. That is a pair of
    /// causes turned inside out, which reads badly and fails the wrong way on a missing value.
    pub(super) fn is_inside_out(&self, term: &Term) -> bool {
        let inputs = || term.iter().map(|literal| self.all[literal.var()].input);
        let is_negation = |(literal, input): (Literal, usize)| {
            !literal.value()
                && matches!(self.inputs[input].feature.scale, Scale::Nominal { levels } if levels > 2)
        };
        inputs().min() != inputs().max() && term.iter().zip(inputs()).all(is_negation)
    }

    pub(super) fn conjunction(&self, term: &Term) -> Conjunction {
        let condition = |literal: Literal| {
            let atom = &self.all[literal.var()];
            let (input, bins) = (&self.inputs[atom.input], BinSet::range(atom.bins.clone()));
            Condition {
                feature: input.index,
                bins: if literal.value() { bins } else { input.feature.all() - bins },
            }
        };
        term.iter().map(condition).collect()
    }
}

/// A share of each row's weight, and the class that has it. A row with a soft label is in several.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) classes: Vec<u8>,
    pub(super) masses: Vec<f32>,
}

/// Rows with weights and labels, which may be soft.
pub(super) struct Rows<'a> {
    pub(super) atoms: &'a Atoms<'a>,
    pub(super) classes: usize,
    /// By input, then row.
    pub(super) columns: Vec<Cow<'a, [u8]>>,
    /// By row, then input.
    pub(super) slots: Vec<u16>,
    pub(super) weights: Vec<f32>,
    pub(super) layers: Vec<Layer>,
    /// The rows of each atom, made when it is first used.
    covers: Vec<OnceLock<Bits>>,
}

impl<'a> Rows<'a> {
    pub(super) fn of_examples(examples: &Examples, atoms: &'a Atoms) -> Self {
        let weights = Vec::from_iter((0..examples.rows()).map(|row| examples.weight(row)));
        let layer = Layer { classes: examples.labels().to_vec(), masses: weights.clone() };
        let columns = atoms.inputs.iter().map(|input| input.feature.bytes()).collect();
        Self::new(atoms, examples.classes(), columns, weights, vec![layer])
    }

    pub(super) fn new(
        atoms: &'a Atoms,
        classes: usize,
        columns: Vec<Cow<'a, [u8]>>,
        weights: Vec<f32>,
        layers: Vec<Layer>,
    ) -> Self {
        /// So many rows of slots stay in the cache while each column is written into them.
        const BLOCK_ROWS: usize = 256;
        let (width, mut slots) = (columns.len(), vec![0; weights.len() * columns.len()]);
        for (block, slots) in slots.chunks_mut(BLOCK_ROWS * width.max(1)).enumerate() {
            for (place, (column, input)) in columns.iter().zip(&atoms.inputs).enumerate() {
                for (row, &bin) in slots.chunks_exact_mut(width).zip(&column[block * BLOCK_ROWS..])
                {
                    row[place] = input.slots.start as u16 + u16::from(bin);
                }
            }
        }
        Self {
            atoms,
            classes,
            columns,
            slots,
            weights,
            layers,
            covers: vec![OnceLock::new(); atoms.len()],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    /// The classes that have a score. Of two, the first has a score of zero.
    pub(super) fn scored(&self) -> Range<usize> {
        usize::from(self.classes == 2)..self.classes
    }

    /// The rows on which a term holds.
    pub(super) fn cover(&self, term: &Term) -> Bits {
        let mut words = vec![u64::MAX; self.len().div_ceil(64)];
        for literal in term.iter() {
            let rows = self.covers[literal.var()].get_or_init(|| {
                let Atom { input, bins } = &self.atoms.all[literal.var()];
                let (low, span) = (*bins.start(), bins.end() - bins.start());
                Bits::passing(&self.columns[*input], |bin| bin.wrapping_sub(low) <= span)
            });
            let flip = literal.word_mask();
            words.iter_mut().zip(rows.words()).for_each(|(word, rows)| *word &= rows ^ flip);
        }
        Bits::from_words(words, self.len())
    }
}

/// Calls `visit` with the place of each one among some words.
#[inline(always)]
pub(super) fn each_row(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
