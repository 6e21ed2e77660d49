//! Beam search for one term, given the others.

use boolcore::kernels::{Gains, STRIP, Selection};
use boolcore::{Literal, Term};
use rustc_hash::FxHashSet;

use super::threads;
use super::view::View;

/// How many of the best children of each level, in each ranking, are scored exactly.
const SCORED_PER_LEVEL: usize = 4;

/// How many terms a search returns.
const RETURNED: usize = 3;

/// Parents share children, so this many times the width are ranked to fill a beam.
const OVERSAMPLING: usize = 3;

/// The shape of a beam search.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    /// The terms kept at each level by free gain. Half as many are kept by tied gain.
    pub(super) width: usize,
    /// The levels in a row that may set no record.
    pub(super) patience: usize,
}

/// A term and the rows of the view on which it holds.
pub(super) struct Node {
    pub(super) term: Term,
    pub(super) rows: Selection,
}

/// A parent with one more literal, and its gain net of the term's bits.
#[derive(Clone, Copy)]
struct Child {
    gain: f32,
    parent: usize,
    literal: Literal,
}

/// The items of highest score among those offered; of equal ones, the earliest.
pub(super) struct Best<T> {
    capacity: usize,
    /// The score to beat.
    pub(super) bar: f32,
    items: Vec<(f32, T)>,
}

impl<T> Best<T> {
    pub(super) fn new(capacity: usize, bar: f32) -> Self {
        Self { capacity, bar, items: Vec::new() }
    }

    #[inline]
    pub(super) fn offer(&mut self, score: f32, item: T) {
        if score > self.bar {
            self.items.push((score, item));
            if self.items.len() >= 2 * self.capacity {
                self.settle();
                self.bar = self.items[self.capacity - 1].0;
            }
        }
    }

    fn settle(&mut self) {
        self.items.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.items.truncate(self.capacity);
    }

    /// The items with their scores, best first.
    pub(super) fn into_sorted(mut self) -> Vec<(f32, T)> {
        self.settle();
        self.items
    }
}

impl View<'_> {
    pub(super) fn node(&self, term: Term) -> Node {
        Node { rows: self.select(&term), term }
    }

    /// `term` less each of its literals.
    pub(super) fn shorter(&self, term: &Term) -> Vec<Node> {
        let relaxed = term.iter().zip(self.relaxations(term));
        relaxed.map(|(literal, rows)| Node { term: term.without(literal), rows }).collect()
    }

    /// The best few terms that grow from `parents`, best first.
    ///
    /// Half of a term often makes an OR or a parity worse. So the beam is ranked mainly by the
    /// free gain, as if g could treat each cell in its own way.
    pub(super) fn grow(&self, mut parents: Vec<Node>, beam: Beam) -> Vec<Term> {
        let scored = |node: &Node| (self.bits(&node.term, &node.rows), node.term.clone());
        let mut found = Vec::from_iter(parents.iter().filter(|n| !n.term.is_empty()).map(scored));
        let mut seen = FxHashSet::from_iter(parents.iter().map(|node| node.term.clone()));
        let (mut records, mut idle) = ([f32::MIN; 2], 0);
        while idle < beam.patience && !self.climber.options.is_late() {
            parents.retain(|node| node.term.len() < self.room);
            idle += 1;
            let (rankings, mut next) = (self.children(&parents, beam.width), Vec::new());
            let quotas = [beam.width, beam.width.div_ceil(2)];
            for ((ranking, quota), record) in rankings.into_iter().zip(quotas).zip(&mut records) {
                let terms = ranking.iter().map(|c| (c, parents[c.parent].term.with(c.literal)));
                let fresh = terms.filter(|(_, term)| seen.insert(term.clone())).take(quota);
                for (rank, (child, term)) in fresh.enumerate() {
                    if child.gain > *record {
                        (*record, idle) = (child.gain, 0);
                    }
                    next.push((*child, term, rank < SCORED_PER_LEVEL));
                }
            }
            let work =
                next.iter().map(|(child, ..)| 20 * parents[child.parent].rows.blocks()).sum();
            parents = threads::map(next.len(), work, |index| {
                let (child, term, _) = &next[index];
                let rows = self.narrow(&parents[child.parent].rows, child.literal);
                Node { term: term.clone(), rows }
            });
            found.extend(
                parents.iter().zip(&next).filter(|(_, next)| next.2).map(|(n, _)| scored(n)),
            );
        }
        let by_bits = |a: &(f64, Term), b: &(f64, Term)| a.0.total_cmp(&b.0);
        found.sort_by(by_bits);
        let mut shrunk: Vec<(f64, Term)> = Vec::new();
        for (bits, term) in found.into_iter().take(RETURNED) {
            // A better term with literals added would only shrink back to it.
            if !shrunk.iter().any(|(_, better)| term.contains_all(better)) {
                shrunk.push(self.shrink(bits, term));
            }
        }
        shrunk.sort_by(by_bits);
        shrunk.dedup_by(|a, b| a.1 == b.1);
        shrunk.into_iter().map(|(_, term)| term).collect()
    }

    /// The best children by free gain and by tied gain, best first.
    fn children(&self, parents: &[Node], width: usize) -> [Vec<Child>; 2] {
        let stage = self.climber.stage;
        let work = parents.iter().map(|parent| self.scan_work(&parent.rows)).sum();
        let scans = threads::map(parents.len(), work, |parent| self.scan(&parents[parent].rows));
        let rank = |gains_of: fn(&Gains) -> &[[f32; STRIP]; 2]| {
            let mut best = Best::new(OVERSAMPLING * width, f32::MIN);
            for (parent, (node, scan)) in parents.iter().zip(&scans).enumerate() {
                let len = node.term.len();
                let bits = stage.term_bits(&node.term) - stage.length_bits(len);
                let bits = (bits + stage.length_bits(len + 1)) as f32;
                for (strip, gains) in scan.iter().map(gains_of).enumerate() {
                    for (gains, value) in gains.iter().zip([true, false]) {
                        let is_hopeful = |any, gain| any | (gain - bits > best.bar);
                        if !gains.iter().fold(false, is_hopeful) {
                            continue;
                        }
                        for (var, gain) in (strip * STRIP..stage.vars()).zip(gains) {
                            let gain = gain - bits - stage.sample.extra_bits(var) as f32;
                            best.offer(gain, (parent, Literal::new(var, value)));
                        }
                    }
                }
            }
            let child = |(gain, (parent, literal))| Child { gain, parent, literal };
            best.into_sorted().into_iter().map(child).collect()
        };
        [rank(|gains| &gains.free), rank(|gains| &gains.tied)]
    }

    /// Removes literals while that shortens the description.
    fn shrink(&self, mut bits: f64, mut term: Term) -> (f64, Term) {
        while term.len() > 1 {
            let shorter = self.shorter(&term).into_iter();
            let scored = shorter.map(|node| (self.bits(&node.term, &node.rows), node.term));
            match scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(best) if best.0 < bits => (bits, term) = best,
                _ => break,
            }
        }
        (bits, term)
    }
}
