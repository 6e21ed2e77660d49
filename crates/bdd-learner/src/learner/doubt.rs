//! Keeps lies and noise out of the hypothesis.
//!
//! A lie is one point, and a true feature of the target is a region. So an error is believed if a
//! neighbour is wrong too, and a node stays only while enough answers need it.

use boolcore::Point;
use boolcore::diagram::Node;
use oracles::Result;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::replay::{Values, rows_of};
use super::state::Learner;
use crate::log::Row;
use crate::tuning::TUNING;

/// Beyond this many, the unknown variables are inverted in groups to make neighbours.
const UNKNOWN_GROUPS: usize = 32;

/// A node, another that could stand in for it, and the only answers that say otherwise.
struct Merger {
    node: Node,
    substitute: Node,
    backers: Vec<Row>,
    /// The nodes that only `node` leads to, with itself.
    saving: usize,
}

impl Learner<'_, '_> {
    /// Overrules the answer at `point`, which contradicts the hypothesis, if it looks like a lie.
    pub(crate) fn is_lie(&mut self, point: &Point) -> Result<bool> {
        let Some(row) = self.asker.log.find(point).filter(|_| self.state.lie_bound > 0) else {
            return Ok(false);
        };
        let tally = self.sheet().tally(row);
        if tally.is_overruled {
            return Ok(true);
        }
        if tally.is_proved
            || self.state.reinstated.contains(&row)
            || self.overruled().len() >= self.state.lie_bound.saturating_mul(2)
        {
            return Ok(false);
        }
        let is_lie = !self.has_wrong_neighbour(point, TUNING.first_neighbours)?;
        self.set_overruled(row, is_lie);
        Ok(is_lie)
    }

    /// The overruled rows at which the box contradicts the hypothesis.
    fn overruled(&self) -> Vec<Row> {
        let contradicts = |&row: &Row| {
            self.sheet().tally(row).majority()
                == Some(!self.hypothesis().eval(self.asker.log.point(row)))
        };
        self.sheet().overruled().filter(contradicts).collect()
    }

    /// Tries up to `most` neighbours, first those that take the same path.
    fn has_wrong_neighbour(&mut self, point: &Point, most: usize) -> Result<bool> {
        let (hypothesis, rng) = (&self.state.hypothesis, &mut self.state.rng);
        let diagram = &hypothesis.diagram;
        let mut unknown = Vec::from_iter((!hypothesis.known.clone()).iter_ones());
        unknown.shuffle(rng);
        let groups = unknown.chunks(unknown.len().div_ceil(UNKNOWN_GROUPS).max(1));
        let mut moves = Vec::from_iter(groups.chain(diagram.order().chunks(1)).map(Vec::from));
        moves.shuffle(rng);
        let mut is_read = Point::zeros(point.len());
        let path = diagram.path(hypothesis.root, point).filter(|node| node.value().is_none());
        path.for_each(|node| is_read.set(diagram.var(node), true));
        moves.sort_by_key(|vars| is_read.get(vars[0]));
        for vars in moves.into_iter().take(most) {
            let neighbour = point.flipped(vars);
            if self.refutes(&neighbour, self.hypothesis().eval(&neighbour), TUNING.verdict_risk)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Believes again an overruled answer that proves real, and says whether there was one.
    pub(super) fn reinstate(&mut self) -> Result<bool> {
        let overruled = self.overruled();
        for &row in &overruled {
            let point = self.asker.log.point(row).clone();
            if self.state.isolated.insert(row) && self.has_wrong_neighbour(&point, usize::MAX)? {
                self.believe(row);
                return Ok(true);
            }
        }
        // They cannot all be lies. Those near to others are the likeliest to be true.
        let log = &*self.asker.log;
        let loneliness = |&&row: &&Row| {
            let others = overruled.iter().filter(|&&other| other != row);
            others.map(|&other| log.point(other).distance(log.point(row))).min()
        };
        let excess = overruled
            .iter()
            .min_by_key(loneliness)
            .filter(|_| overruled.len() > self.state.lie_bound);
        Ok(excess.map(|&row| self.believe(row)).is_some())
    }

    fn believe(&mut self, row: Row) {
        self.state.reinstated.insert(row);
        self.set_overruled(row, false);
    }

    /// Replaces a node that few answers need, if new queries do not bear them out, and says
    /// whether it did. In the `last` round a node may also go because no other point is left to ask.
    pub(super) fn prune(&mut self, last: bool) -> Result<bool> {
        if !last && self.state.lie_bound == 0 && !self.sheet().is_noisy() {
            return Ok(false);
        }
        for merger in self.mergers() {
            if self.is_refuted(&merger, last)? {
                let (hypothesis, Merger { node, substitute, backers, .. }) =
                    (&mut self.state.hypothesis, merger);
                let moves = Vec::from_iter(hypothesis.parents(node).iter().map(|&edge| {
                    (edge, substitute ^ (hypothesis.diagram.child(edge.from, edge.value) != node))
                }));
                if moves.is_empty() {
                    hypothesis.root = substitute ^ (hypothesis.root != node);
                }
                hypothesis.redirect(moves);
                let has_lies = self.state.lie_bound > 0;
                backers.into_iter().for_each(|row| self.set_overruled(row, has_lies));
                return Ok(true);
            }
        }
        self.state.pruned_at = self.asker.log.queries;
        Ok(false)
    }

    /// The most answers that may be overruled to save so many nodes.
    fn affordable(&self, saving: usize) -> usize {
        (saving + 1).min(self.state.lie_bound + usize::from(self.sheet().is_noisy()))
    }

    /// Each node that few answers tell from another, the least needed first.
    fn mergers(&self) -> Vec<Merger> {
        let (hypothesis, log, sheet) = (self.hypothesis(), &*self.asker.log, self.sheet());
        let diagram = &hypothesis.diagram;
        let words = log.len().div_ceil(64);
        let values = Values::on_log(diagram, log, 0..words);
        // For each node, the rows that pass through it and that the hypothesis gets right.
        let mut traffic = vec![Vec::new(); diagram.size() + 1];
        traffic[hypothesis.root.index()] = Vec::from_iter((0..words).map(|word| {
            let guesses = values.word(hypothesis.root, word);
            guesses & sheet.believed(true)[word] | !guesses & sheet.believed(false)[word]
        }));
        let mut mergers = Vec::new();
        for node in diagram.nodes().rev() {
            let rows = std::mem::take(&mut traffic[node.index()]);
            for value in [false, true] {
                let (below, unwanted) =
                    (&mut traffic[diagram.child(node, value).index()], super::replay::mask(!value));
                below.resize(words, 0);
                for ((below, rows), column) in
                    below.iter_mut().zip(&rows).zip(log.column(diagram.var(node)))
                {
                    *below |= rows & (column ^ unwanted);
                }
            }
            let rows =
                Vec::from_iter(rows.into_iter().enumerate().rev().filter(|&(_, bits)| bits != 0));
            let differing = |other: Node| {
                let values = &values;
                rows.iter().map(move |&(word, bits)| {
                    (word, bits & (values.word(node, word) ^ values.word(other, word)))
                })
            };
            let saving = self.saving(node);
            let top = hypothesis
                .parents(node)
                .iter()
                .map(|edge| diagram.level(edge.from) + 1)
                .max()
                .unwrap_or(0);
            let others = diagram.nodes().take_while(|&other| diagram.level(other) >= top);
            let others = [Node::FALSE].into_iter().chain(others).filter(|&other| other != node);
            let (mut limit, mut best) = (self.affordable(saving) + 1, None);
            for other in others.flat_map(|other| [other, !other]) {
                let add = |sum: usize, (_, bits): (usize, u64)| {
                    Some(sum + bits.count_ones() as usize).filter(|&sum| sum < limit)
                };
                if let Some(count) =
                    differing(other).try_fold(0, add).filter(|&count| count < limit)
                {
                    (limit, best) = (count, Some(other));
                }
            }
            mergers.extend(best.map(|substitute| {
                let backers =
                    differing(substitute).flat_map(|(word, bits)| rows_of(word, bits)).collect();
                Merger { node, substitute, backers, saving }
            }));
        }
        mergers.sort_by_key(|merger| merger.backers.len() as isize - merger.saving as isize);
        mergers
    }

    /// The nodes that are reached only through `node`, with itself.
    fn saving(&self, node: Node) -> usize {
        let hypothesis = self.hypothesis();
        let (mut lost_parents, mut open, mut saving) =
            (rustc_hash::FxHashMap::default(), vec![node], 0);
        while let Some(node) = open.pop() {
            saving += 1;
            for child in [false, true].map(|value| hypothesis.diagram.child(node, value)) {
                let lost = lost_parents.entry(child.index()).or_insert(0);
                *lost += 1;
                if child.value().is_none() && *lost == hypothesis.parents(child).len() {
                    open.push(child);
                }
            }
        }
        saving
    }

    /// Asks about new points at which the merger would change the hypothesis, until they have
    /// spoken for it or against it.
    fn is_refuted(&mut self, merger: &Merger, last: bool) -> Result<bool> {
        let mut backers = Vec::new();
        for &row in &merger.backers {
            let point = self.asker.log.point(row).clone();
            if self.sheet().tally(row).is_proved || self.state.reinstated.contains(&row) {
                return Ok(false);
            }
            if self.refutes(&point, !self.hypothesis().eval(&point), TUNING.verdict_risk)? {
                backers.push(point);
            }
        }
        let (doubtful, mut against, mut stale) = (backers.len(), 0, 0);
        while stale < 24 {
            if backers.len() > self.affordable(merger.saving).min(self.state.lie_bound)
                || backers.len() >= doubtful + 3
            {
                return Ok(false);
            }
            if against
                >= if backers.is_empty() {
                    1
                } else {
                    TUNING.opposition * (1 + backers.len() - doubtful)
                }
            {
                return Ok(self.overruled().len() + doubtful <= 2 * self.state.lie_bound);
            }
            let point = self.draw_between(merger, &backers);
            if self.asker.log.find(&point).is_some() {
                stale += 1;
            } else if self.refutes(&point, self.hypothesis().eval(&point), TUNING.verdict_risk)? {
                against += 1;
            } else {
                backers.push(point);
            }
        }
        let is_cheap = last && merger.saving >= doubtful + TUNING.least_saving;
        Ok(backers.len() == doubtful
            && (is_cheap || doubtful == 0)
            && self.overruled().len() + doubtful <= self.state.lie_bound)
    }

    /// A point near to a backer, at which the merger would change the hypothesis.
    fn draw_between(&mut self, merger: &Merger, backers: &[Point]) -> Point {
        let (hypothesis, rng) = (&self.state.hypothesis, &mut self.state.rng);
        let (diagram, vars) = (&hypothesis.diagram, hypothesis.vars());
        let mut point = backers
            .choose(rng)
            .cloned()
            .unwrap_or_else(|| hypothesis.inner(&Point::random(vars, rng)));
        for _ in 0..rng.random_range(1..=2) {
            point.flip(rng.random_range(0..vars));
        }
        if !diagram.path(hypothesis.root, &point).any(|node| node.index() == merger.node.index()) {
            hypothesis.steer(merger.node, &mut point, rng);
        }
        diagram.separate([merger.node, merger.substitute], &mut point);
        point
    }
}
