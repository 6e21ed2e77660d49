//! The caller's table, and the passes over all of its rows.

use std::ops::Range;

use boolcore::{Bits, Columns, Literal, Term, kernels};

use super::OuterFamily;
use super::code::Tally;
use crate::threads;

/// The words of a column that a pass takes at once, so that its covers stay in the cache.
const CHUNK_WORDS: usize = 1024;

/// Labelled rows. The search borrows them and copies only a bounded subsample.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    columns: &'a Columns,
    labels: &'a Bits,
    fields: usize,
    extra_bits: &'a [f64],
}

impl<'a> Sample<'a> {
    /// A sample in which bit `i` of `labels` is the label of row `i`.
    ///
    /// # Panics
    /// If there is not one label for each row.
    pub fn new(columns: &'a Columns, labels: &'a Bits) -> Self {
        assert_eq!(columns.rows(), labels.len(), "there must be one label for each row");
        Self { columns, labels, fields: columns.vars(), extra_bits: &[] }
    }

    /// Says that the columns are tests on `fields` source fields, such as thresholds of a number.
    /// A literal then costs the choice of a field, and its column's extra bits.
    ///
    /// # Panics
    /// If there is not one number of extra bits for each column.
    pub fn with_fields(self, fields: usize, extra_bits: &'a [f64]) -> Self {
        assert_eq!(self.columns.vars(), extra_bits.len(), "each column must have its extra bits");
        Self { fields, extra_bits, ..self }
    }

    /// The inputs.
    pub fn columns(&self) -> &'a Columns {
        self.columns
    }

    /// The rows that are positive.
    pub fn labels(&self) -> &'a Bits {
        self.labels
    }

    /// The bits that write down a term: 2, and for its `i`th literal log2(2 fields / `i`), or 1
    /// if that is more, and the extra bits of its column.
    pub fn term_bits(&self, term: &Term) -> f64 {
        let of_length = self.length_bits().nth(term.len()).expect("the lengths never end");
        of_length + term.iter().map(|l| self.extra_bits(l.var())).sum::<f64>()
    }

    /// The bits of a term of each length from 0 up, less the extra bits of its columns.
    pub(super) fn length_bits(&self) -> impl Iterator<Item = f64> {
        let literal = |i: usize| (2.0 * self.fields as f64 / i as f64).max(2.0).log2();
        std::iter::successors(Some((1, 2.0)), move |&(i, bits)| Some((i + 1, bits + literal(i))))
            .map(|(_, bits)| bits)
    }

    pub(super) fn extra_bits(&self, column: usize) -> f64 {
        self.extra_bits.get(column).copied().unwrap_or(0.0)
    }

    /// The labels in each cell.
    pub(super) fn tallies(&self, family: OuterFamily, terms: &[Term]) -> Vec<Tally> {
        let chunks = self.each_chunk(terms, |covers, rows, labels| {
            let mut cells = Vec::new();
            family.each_cell(covers, rows, &mut |cell, rows| {
                let positives = kernels::count_and(rows, labels);
                let negatives = kernels::count_ones(rows) - positives;
                cells.push((cell, Tally { positives, negatives }));
            });
            cells
        });
        let mut tallies = vec![Tally::default(); family.cells(terms.len())];
        chunks.into_iter().flatten().for_each(|(cell, part)| tallies[cell] = tallies[cell] + part);
        tallies
    }

    /// The rows whose label is not the value of their cell.
    pub(super) fn mistakes(&self, family: OuterFamily, terms: &[Term], values: &[bool]) -> Bits {
        let chunks = self.each_chunk(terms, |covers, rows, _| family.predict(covers, rows, values));
        let mut mistakes = Bits::from_words(chunks.concat(), self.labels.len());
        mistakes ^= self.labels;
        mistakes
    }

    /// Maps each chunk of rows, given as the covers of the terms, the rows and the labels.
    fn each_chunk<T: Send>(
        &self,
        terms: &[Term],
        map: impl Fn(&[&[u64]], &[u64], &[u64]) -> T + Sync,
    ) -> Vec<T> {
        let words = self.labels.words().len();
        let work = words * terms.iter().map(|term| 4 * term.len() + 8).sum::<usize>();
        threads::map(words.div_ceil(CHUNK_WORDS), work, |chunk| {
            let span: Range<usize> = chunk * CHUNK_WORDS..words.min((chunk + 1) * CHUNK_WORDS);
            let rows = Bits::ones(self.labels.len().min(64 * span.end) - 64 * span.start);
            let column = |var| &self.columns.column(var).words()[span.clone()];
            let covers = Vec::from_iter(
                terms.iter().map(|term| cover(term.literals(), rows.words(), column)),
            );
            let covers = Vec::from_iter(covers.iter().map(Vec::as_slice));
            map(&covers, rows.words(), &self.labels.words()[span])
        })
    }
}

/// Those of `rows` on which all of `literals` hold.
pub(super) fn cover<'a>(
    literals: &[Literal],
    rows: &[u64],
    column: impl Fn(usize) -> &'a [u64],
) -> Vec<u64> {
    let mut cover = rows.to_vec();
    for literal in literals {
        let flip = literal.word_mask();
        cover.iter_mut().zip(column(literal.var())).for_each(|(rows, word)| *rows &= word ^ flip);
    }
    cover
}
