//! Beam search for one term, given the others.

use boolcore::{Literal, Term};
use rustc_hash::FxHashSet;

use super::OuterFamily;
use super::best::Best;
use super::kernels::{Gains, STRIP, Selection};
use super::view::View;
use crate::threads;

/// The work of ranking the children in one strip.
const RANKING_WORK: usize = 1000;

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

/// A node of the beam, with what is known of it.
struct Visited {
    node: Node,
    /// Its description length, if it was scored exactly.
    bits: Option<f64>,
    /// The gains of its children, if it was scanned.
    gains: Vec<Gains>,
    /// The bits of a child's term, less the extra bits of its last literal.
    child_bits: f32,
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

    /// The best term that grows from `starts`.
    ///
    /// Half of a term often makes an OR or a parity worse. So the beam is ranked mainly by the
    /// free gain, as if g could treat each cell in its own way.
    pub(super) fn grow(&self, starts: Vec<Node>, beam: Beam) -> Option<Term> {
        let mut seen = FxHashSet::from_iter(starts.iter().map(|node| node.term.clone()));
        let work = starts.iter().map(|node| self.scan_work(&node.rows)).sum();
        let mut level = threads::map_owned(starts, work, |node| self.visit(node, true, true));
        let (mut found, mut records, mut idle) = (Vec::new(), [f32::MIN; 2], 0);
        loop {
            found.extend(
                level.iter().filter_map(|visited| Some((visited.bits?, visited.node.term.clone()))),
            );
            if idle == beam.patience || self.climber.control.should_stop() {
                let best = found.into_iter().min_by(|a: &(f64, Term), b| a.0.total_cmp(&b.0));
                return best.map(|(bits, term)| self.shrink(bits, term));
            }
            idle += 1;
            let (rankings, mut next) = (self.children(&level, beam.width), Vec::new());
            let quotas = [beam.width, beam.width.div_ceil(2)];
            for ((ranking, quota), record) in rankings.into_iter().zip(quotas).zip(&mut records) {
                let terms = ranking.iter().map(|c| (c, level[c.parent].node.term.with(c.literal)));
                let fresh = terms.filter(|(_, term)| seen.insert(term.clone())).take(quota);
                for (rank, (child, term)) in fresh.enumerate() {
                    if child.gain > *record {
                        (*record, idle) = (child.gain, 0);
                    }
                    next.push((*child, term, rank < self.climber.tuning().beam_width));
                }
            }
            let goes_on = idle < beam.patience;
            next.retain(|&(_, _, is_scored)| goes_on || is_scored);
            let rows_of = |child: &Child| &level[child.parent].node.rows;
            let work = next.iter().map(|(child, ..)| self.scan_work(rows_of(child))).sum();
            level = threads::map_owned(next, work, |(child, term, is_scored)| {
                let rows = self.narrow(rows_of(&child), child.literal);
                self.visit(Node { term, rows }, is_scored, goes_on)
            });
        }
    }

    fn visit(&self, node: Node, is_scored: bool, is_scanned: bool) -> Visited {
        let bits = (is_scored && !node.term.is_empty()).then(|| self.bits(&node.term, &node.rows));
        let has_children = is_scanned && node.term.len() < self.room;
        let gains = if has_children { self.scan(&node.rows) } else { Vec::new() };
        let (stage, len) = (self.climber.stage, node.term.len());
        let one_more = stage.length_bits(len + 1) - stage.length_bits(len);
        Visited { child_bits: (stage.term_bits(&node.term) + one_more) as f32, node, bits, gains }
    }

    /// The best children by free gain and by tied gain, best first.
    fn children(&self, parents: &[Visited], width: usize) -> Vec<Vec<Child>> {
        let rankings = if self.climber.family == OuterFamily::Table { 1 } else { 2 };
        let work = parents.len() * self.strips() * RANKING_WORK;
        threads::map(rankings, work, |ranking| {
            best_children(parents, self.climber.tuning().oversampling * width, |gains| {
                [&gains.free, &gains.tied][ranking].as_flattened()
            })
        })
    }

    /// Removes literals while that shortens the description.
    fn shrink(&self, mut bits: f64, mut term: Term) -> Term {
        while term.len() > 1 {
            let shorter = self.shorter(&term).into_iter();
            let scored = shorter.map(|node| (self.bits(&node.term, &node.rows), node.term));
            match scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(best) if best.0 < bits => (bits, term) = best,
                _ => break,
            }
        }
        term
    }
}

/// The `count` children of highest net gain, best first.
fn best_children(
    parents: &[Visited],
    count: usize,
    ranking: impl Fn(&Gains) -> &[f32],
) -> Vec<Child> {
    // The best of each lane are distinct children, so they give a bar that few others pass.
    let mut tops = [f32::MIN; 2 * STRIP];
    for Visited { gains: scan, child_bits: bits, .. } in parents {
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
        for (parent, Visited { gains: scan, child_bits: bits, .. }) in parents.iter().enumerate() {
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
