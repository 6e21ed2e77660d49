//! A diagram's values on the log, 64 rows at a time. None of this asks a query.

use std::ops::Range;

use boolcore::diagram::{Diagram, Edge, Node};
use boolcore::{Point, kernels};

use super::hypothesis::Hypothesis;
use crate::log::{Log, Row, Sheet};

/// The words of the log that are evaluated together.
const BLOCK: usize = 16;

/// The values of all nodes at some points, 64 points to a word.
pub(super) struct Values {
    words: Vec<u64>,
    width: usize,
}

impl Values {
    /// `column` gives `width` words of values of a variable.
    fn new<'a>(diagram: &Diagram, width: usize, column: impl Fn(usize) -> &'a [u64]) -> Self {
        let mut words = vec![0; (diagram.size() + 1) * width];
        for node in diagram.nodes() {
            let (done, rest) = words.split_at_mut(node.index() * width);
            let [low, high] = [false, true].map(|value| diagram.child(node, value));
            let [lows, highs] = [low, high].map(|child| &done[child.index() * width..][..width]);
            let children = lows.iter().zip(highs).zip(column(diagram.var(node)));
            for (word, ((low, high_word), var)) in rest.iter_mut().zip(children) {
                *word = low & !var | (high_word ^ mask(high.is_negated())) & var;
            }
        }
        Self { words, width }
    }

    /// At these words of the log.
    pub(super) fn on_log(diagram: &Diagram, log: &Log, words: Range<usize>) -> Self {
        Self::new(diagram, words.len(), |var| &log.column(var)[words.clone()])
    }

    /// At up to 64 points. Only the values of the nodes at `level` and below mean anything.
    pub(super) fn at(diagram: &Diagram, level: usize, points: &[&Point]) -> Self {
        let mut columns = vec![0; diagram.order().len()];
        for (column, &var) in columns.iter_mut().zip(diagram.order()).skip(level) {
            *column = points.iter().rfold(0, |word, point| word << 1 | u64::from(point.get(var)));
        }
        Self::new(diagram, 1, |var| &columns[diagram.level_of(var).unwrap_or(0)..][..1])
    }

    #[inline]
    pub(super) fn word(&self, node: Node, word: usize) -> u64 {
        self.words[node.index() * self.width + word] ^ mask(node.is_negated())
    }
}

/// For each node, the rows of the log that pass through it and that the hypothesis gets right.
pub(super) struct Traffic {
    first: usize,
    values: Values,
    rows: Vec<u64>,
}

impl Traffic {
    /// Among the last `words` words of the log.
    pub(super) fn new(hypothesis: &Hypothesis, log: &Log, sheet: &Sheet, words: usize) -> Self {
        let (diagram, end) = (&hypothesis.diagram, log.len().div_ceil(64));
        let first = end.saturating_sub(words);
        let (values, width) = (Values::on_log(diagram, log, first..end), end - first);
        let mut rows = vec![0; (diagram.size() + 1) * width];
        for (place, word) in (first..end).enumerate() {
            let guesses = values.word(hypothesis.root, place);
            rows[hypothesis.root.index() * width + place] =
                guesses & sheet.believed(true)[word] | !guesses & sheet.believed(false)[word];
        }
        for node in diagram.nodes().rev() {
            let (below, here) = rows.split_at_mut(node.index() * width);
            let column = &log.column(diagram.var(node))[first..];
            for value in [false, true] {
                let child = &mut below[diagram.child(node, value).index() * width..][..width];
                for ((child, here), var) in child.iter_mut().zip(&*here).zip(column) {
                    *child |= here & (var ^ mask(!value));
                }
            }
        }
        Self { first, values, rows }
    }

    /// The words that have rows through `node`, by their places, the newest first.
    pub(super) fn through(&self, node: Node) -> impl Iterator<Item = (usize, u64)> {
        let rows = &self.rows[node.index() * self.values.width..][..self.values.width];
        rows.iter().copied().enumerate().rev().filter(|&(_, bits)| bits != 0)
    }

    /// Of a word of rows, those at which two nodes differ.
    #[inline]
    pub(super) fn telling(&self, (place, bits): (usize, u64), [a, b]: [Node; 2]) -> u64 {
        bits & (self.values.word(a, place) ^ self.values.word(b, place))
    }

    /// Of a word of rows, those at which two nodes differ.
    pub(super) fn telling_rows(
        &self,
        word: (usize, u64),
        nodes: [Node; 2],
    ) -> impl Iterator<Item = Row> {
        rows_of(self.first + word.0, self.telling(word, nodes))
    }

    /// As [`through`](Self::through), for the rows that take `edge`.
    pub(super) fn along(
        &self,
        edge: Edge,
        diagram: &Diagram,
        log: &Log,
    ) -> impl Iterator<Item = (usize, u64)> {
        let column = &log.column(diagram.var(edge.from))[self.first..];
        let words = self
            .through(edge.from)
            .map(move |(place, bits)| (place, bits & (column[place] ^ mask(!edge.value))));
        words.filter(|&(_, bits)| bits != 0)
    }

    /// The rows that would become wrong if `edge` led to `to`.
    pub(super) fn broken(
        &self,
        edge: Edge,
        to: Node,
        diagram: &Diagram,
        log: &Log,
    ) -> impl Iterator<Item = Row> {
        let old = diagram.child(edge.from, edge.value);
        self.along(edge, diagram, log).flat_map(move |word| self.telling_rows(word, [old, to]))
    }

    /// As [`through`](Self::through), for all rows.
    pub(super) fn all(&self) -> impl Iterator<Item = (usize, u64)> {
        (0..self.values.width).rev().map(|place| (place, !0))
    }

    /// Forgets the rows that are not `wanted`.
    pub(super) fn retain(&mut self, wanted: impl Fn(Row) -> bool) {
        let width = self.values.width;
        // Every row ends at a constant.
        let keep = |place: usize| {
            let rows = rows_of(self.first + place, self.rows[place]).filter(|&row| wanted(row));
            rows.fold(0, |bits, row| bits | 1 << (row % 64))
        };
        let kept = Vec::<u64>::from_iter((0..width).map(keep));
        self.rows.iter_mut().zip(kept.iter().cycle()).for_each(|(rows, kept)| *rows &= kept);
    }
}

/// 64 copies of `value`.
#[inline]
pub(super) fn mask(value: bool) -> u64 {
    u64::from(value).wrapping_neg()
}

/// The rows of one word of the log.
pub(super) fn rows_of(word: usize, bits: u64) -> impl Iterator<Item = Row> {
    kernels::ones_of(std::iter::once(bits)).map(move |bit| 64 * word + bit)
}

/// The believed rows at which the hypothesis is wrong, from the newest back through `words` words.
pub(super) fn wrong_rows<'a>(
    hypothesis: &'a Hypothesis,
    log: &'a Log,
    sheet: &'a Sheet,
    words: usize,
) -> impl Iterator<Item = Row> + 'a {
    let end = log.len().div_ceil(64);
    (end.saturating_sub(words)..end).rev().step_by(BLOCK).flat_map(move |last| {
        let block = (last + 1).saturating_sub(BLOCK)..last + 1;
        let values = Values::on_log(&hypothesis.diagram, log, block.clone());
        block.enumerate().rev().flat_map(move |(place, word)| {
            let guesses = values.word(hypothesis.root, place);
            rows_of(
                word,
                guesses & sheet.believed(false)[word] | !guesses & sheet.believed(true)[word],
            )
        })
    })
}

/// The believed rows that agree with `point` above `level` and have the unknown variables at 0,
/// the newest first.
pub(super) fn rows_below<'a>(
    hypothesis: &'a Hypothesis,
    log: &'a Log,
    sheet: &'a Sheet,
    point: &Point,
    level: usize,
) -> impl Iterator<Item = Row> + 'a {
    let mut rows = Vec::from_iter(
        sheet.believed(false).iter().zip(sheet.believed(true)).map(|(a, b)| a | b).enumerate(),
    );
    for &var in hypothesis.diagram.order()[..level].iter().rev() {
        let (column, unwanted) = (log.column(var), mask(!point.get(var)));
        rows.retain_mut(|(word, bits)| {
            *bits &= column[*word] ^ unwanted;
            *bits != 0
        });
    }
    let rows = rows.into_iter().rev().flat_map(|(word, bits)| rows_of(word, bits));
    rows.filter(|&row| hypothesis.is_inner(log.point(row)))
}
