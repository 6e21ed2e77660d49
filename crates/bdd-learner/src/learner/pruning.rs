//! Removes what lies and noise have put into the diagram. A node stays only while enough answers
//! tell it from every other.

use boolcore::Point;
use boolcore::diagram::Node;
use oracles::Result;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::drawing::Scope;
use super::replay::Traffic;
use super::state::Learner;
use crate::log::Row;
use crate::tuning::TUNING;

/// A node, another that could stand in for it, and the only answers that say otherwise.
struct Merger {
    node: Node,
    substitute: Node,
    backers: Vec<Row>,
    /// The nodes that would go.
    saving: usize,
}

impl Learner<'_, '_> {
    /// Replaces the nodes that few answers in `scope` need, unless new queries bear them out, and
    /// says whether it replaced any.
    pub(super) fn prune(&mut self, scope: Scope) -> Result<bool> {
        self.acquit();
        let (mut root, mut moves) = (self.hypothesis().root, Vec::new());
        // A merger changes the functions above it, so what was found about those no longer holds.
        let mut is_changed = vec![false; self.hypothesis().size() + 1];
        for merger in self.mergers(scope) {
            let Merger { node, substitute, .. } = merger;
            if is_changed[node.index()]
                || is_changed[substitute.index()]
                || !self.is_unneeded(&merger, scope)?
            {
                continue;
            }
            let hypothesis = self.hypothesis();
            let in_place_of = |old: Node| substitute ^ (old != node);
            let edges = hypothesis.parents(node).iter();
            moves.extend(
                edges.map(|&edge| {
                    (edge, in_place_of(hypothesis.diagram.child(edge.from, edge.value)))
                }),
            );
            if root.index() == node.index() {
                root = in_place_of(root);
            }
            hypothesis.mark_ancestors(node, &mut is_changed);
            let may_lie = self.state.lie_bound > 0;
            merger.backers.iter().for_each(|&row| self.set_overruled(row, may_lie));
        }
        self.state.hypothesis.root = root;
        self.state.hypothesis.redirect(moves);
        self.state.pruned_at = self.asker.log.queries;
        Ok(is_changed.contains(&true))
    }

    /// The most answers that may be called lies to save so many nodes.
    fn affordable(&self, saving: usize) -> usize {
        (saving + 1).min(self.state.lie_bound)
    }

    /// Each node that few answers tell from another, the least needed first.
    fn mergers(&self, scope: Scope) -> Vec<Merger> {
        let (hypothesis, log, sheet) = (self.hypothesis(), &*self.asker.log, self.sheet());
        let diagram = &hypothesis.diagram;
        let mut traffic =
            Traffic::new(hypothesis, log, sheet, TUNING.pruning_words(diagram.size()));
        if scope == Scope::Inner {
            traffic.retain(|row| hypothesis.is_inner(log.point(row)));
        }
        let flipped = if sheet.is_noisy() { TUNING.flipped_backers } else { 0 };
        let merger = |node: Node| {
            let (rows, saving) =
                (Vec::from_iter(traffic.through(node)), hypothesis.dominated(node));
            let top =
                hypothesis.parents(node).iter().map(|edge| diagram.level(edge.from) + 1).max();
            let below = diagram.nodes().take_while(|&other| Some(diagram.level(other)) >= top);
            let others = [Node::FALSE].into_iter().chain(below).filter(|&other| other != node);
            let (mut limit, mut best) = (self.affordable(saving) + flipped + 1, None);
            for other in others.flat_map(|other| [other, !other]) {
                let add = |sum: usize, &word| {
                    Some(sum + traffic.telling(word, [node, other]).count_ones() as usize)
                        .filter(|&sum| sum < limit)
                };
                if let Some(count) = rows.iter().try_fold(0, add).filter(|&count| count < limit) {
                    (limit, best) = (count, Some(other));
                }
            }
            let substitute = best?;
            let backers =
                rows.iter().flat_map(|&word| traffic.telling_rows(word, [node, substitute]));
            Some(Merger { node, substitute, backers: backers.collect(), saving })
        };
        let nodes = diagram.nodes().take_while(|_| !self.asker.control.should_stop());
        let mut mergers = Vec::from_iter(nodes.filter_map(merger));
        mergers.sort_by_key(|merger| merger.backers.len() as isize - merger.saving as isize);
        mergers
    }

    /// Asks about new points at which the merger would change the hypothesis, until they have
    /// spoken for it or against it. If there are none, the nodes that it saves decide.
    fn is_unneeded(&mut self, merger: &Merger, scope: Scope) -> Result<bool> {
        let mut backers = Vec::new();
        for &row in &merger.backers {
            let point = self.asker.log.point(row).clone();
            // An answer costs more to overrule each time that it has been believed again.
            let appeals = self.state.appeals.get(&row).copied().unwrap_or(0);
            if self.sheet().tally(row).is_proved
                || merger.saving < appeals * TUNING.saving_per_appeal
            {
                return Ok(false);
            }
            if self.refutes(&point, !self.hypothesis().eval(&point), TUNING.verdict_risk.powi(2))? {
                backers.push(point);
            }
        }
        let doubted = backers.len();
        let has_room = self.overruled().len() + doubted <= self.most_overruled();
        let (mut against, mut stale) = (0, 0);
        while stale < TUNING.stale_draws {
            let support = backers.len() - doubted;
            if backers.len() > self.affordable(merger.saving) || support >= TUNING.support {
                return Ok(false);
            }
            if against >= if backers.is_empty() { 1 } else { TUNING.opposition * (1 + support) } {
                return Ok(has_room);
            }
            let point = self.draw_between(merger, &backers);
            let guess = self.hypothesis().eval(&point);
            if self.asker.log.find(&point).is_some() {
                stale += 1;
            } else if self.refutes(&point, guess, TUNING.verdict_risk)? {
                against += 1;
            } else if scope == Scope::Outer || self.is_fair(&point)? {
                backers.push(point);
            } else {
                stale += 1;
            }
        }
        let points = (self.hypothesis().diagram.order().len() as f64).exp2();
        let is_wide =
            scope == Scope::Outer || points >= TUNING.points_per_lie * self.state.lie_bound as f64;
        let is_cheap = is_wide && merger.saving >= doubted + TUNING.least_saving;
        Ok(backers.len() == doubted && (is_cheap || doubted == 0) && has_room)
    }

    /// Whether the unknown variables of `point` seem to have no effect near it. If they have one,
    /// an answer there may agree with the hypothesis by chance.
    fn is_fair(&mut self, point: &Point) -> Result<bool> {
        let hypothesis = &self.state.hypothesis;
        if hypothesis.is_inner(point) {
            return Ok(true);
        }
        let control =
            point.flipped(hypothesis.diagram.order().choose(&mut self.state.rng).copied());
        Ok(!self.refutes(&control, hypothesis.eval(&control), TUNING.answer_risk)?)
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
            let known = diagram.order().choose(rng).copied().filter(|_| rng.random());
            point.flip(known.unwrap_or_else(|| rng.random_range(0..vars)));
        }
        if !diagram.path(hypothesis.root, &point).any(|node| node.index() == merger.node.index()) {
            hypothesis.steer(merger.node, &mut point, rng, 1);
        }
        diagram.separate([merger.node, merger.substitute], &mut point);
        point
    }
}
