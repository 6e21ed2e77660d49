//! Beam search for one term, given the others.

use boolcore::kernels::{Gains, STRIP, Selection};
use boolcore::{Literal, Term};
use rustc_hash::FxHashSet;

use super::best::Best;
use super::view::View;
use super::{Head, threads};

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
        let child_bits = |parent: &Node| {
            let len = parent.term.len();
            (stage.term_bits(&parent.term) - stage.length_bits(len) + stage.length_bits(len + 1))
                as f32
        };
        let bits = Vec::from_iter(parents.iter().map(child_bits));
        let count = OVERSAMPLING * width;
        let tied_count = if self.climber.head == Head::Table { 0 } else { count };
        [
            best_children(&scans, &bits, count, |gains| gains.free.as_flattened()),
            best_children(&scans, &bits, tied_count, |gains| gains.tied.as_flattened()),
        ]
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

/// The `count` children of highest gain less their `bits`, best first.
fn best_children(
    scans: &[Vec<Gains>],
    bits: &[f32],
    count: usize,
    ranking: impl Fn(&Gains) -> &[f32],
) -> Vec<Child> {
    if count == 0 {
        return Vec::new();
    }
    // The best of each lane are distinct children, so they give a bar that few others pass.
    let mut tops = [f32::MIN; 2 * STRIP];
    for (scan, bits) in scans.iter().zip(bits) {
        for gains in scan {
            for (top, gain) in tops.iter_mut().zip(ranking(gains)) {
                *top = if gain - bits > *top { gain - bits } else { *top };
            }
        }
    }
    let mut sorted = tops;
    let bar = match count <= sorted.len() {
        true => *sorted.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a)).1,
        false => f32::MIN,
    };
    let mut best = Best::new(count, bar.next_down());
    for lane in (0..tops.len()).filter(|&lane| tops[lane] >= bar) {
        for (parent, (scan, bits)) in scans.iter().zip(bits).enumerate() {
            for (strip, gains) in scan.iter().enumerate() {
                best.offer(ranking(gains)[lane] - bits, (parent, strip, lane));
            }
        }
    }
    let child = |(gain, (parent, strip, lane)): (f32, (usize, usize, usize))| Child {
        gain,
        parent,
        literal: Literal::new(strip * STRIP + lane % STRIP, lane < STRIP),
    };
    best.into_sorted().into_iter().map(child).collect()
}
