//! Finds a node that already computes what an edge should lead to.

use boolcore::Point;
use boolcore::diagram::Node;
use oracles::Result;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::drawing::sparse_bits;
use super::replay::{Values, rows_below};
use super::state::Learner;
use crate::tuning::TUNING;

/// The points among which the query that best splits the candidates is chosen.
const POOL: usize = 16;

/// A wrong point, seen from one level: what the function below its values above `level` must do.
#[derive(Clone)]
pub(super) struct Fault {
    pub(super) point: Point,
    /// The true value at `point`.
    pub(super) value: bool,
    pub(super) level: usize,
    /// The function that stands there now, and has the other value.
    pub(super) old: Node,
}

impl Learner<'_, '_> {
    /// The answers that bear on the function below `level`, given `point` above it.
    pub(super) fn facts(&self, point: &Point, level: usize) -> Vec<(&Point, bool)> {
        let (log, sheet) = (&*self.asker.log, self.sheet());
        let rows = rows_below(self.hypothesis(), log, sheet, point, level);
        let rows = rows.filter(|&row| self.is_firm(row));
        rows.map(|row| (log.point(row), sheet.tally(row).belief() == Some(true))).collect()
    }

    /// `point` with random values for the known variables from `level` down.
    pub(super) fn random_below(&mut self, point: &Point, level: usize) -> Point {
        let (order, rng) = (&self.state.hypothesis.diagram.order()[level..], &mut self.state.rng);
        let flips = sparse_bits(order.len(), if rng.random_ratio(2, 3) { 1 } else { 3 }, rng);
        point.flipped(flips.iter_ones().map(|place| order[place]))
    }

    /// A node that agrees with the log below the fault, and with queries that tell it from the rest.
    pub(super) fn find_node(&mut self, fault: &Fault) -> Result<Option<Node>> {
        let mut candidates = self.consistent_nodes(fault);
        while candidates.len() > 1 {
            let point = self.splitting_point(fault, &candidates);
            let value = self.value(&point)?;
            let diagram = &self.state.hypothesis.diagram;
            // Without an answer either side will do.
            let value = value.unwrap_or_else(|| diagram.eval(candidates[0], &point));
            candidates.retain(|&node| diagram.eval(node, &point) == value);
        }
        let Some(node) = candidates.pop() else { return Ok(None) };
        for check in 0..TUNING.checks {
            let mut point = self.random_below(&fault.point, fault.level);
            let rival = [fault.old, Node::constant(self.state.rng.random())][check % 2];
            let diagram = &self.state.hypothesis.diagram;
            diagram.separate([node, rival], &mut point);
            if self.refutes(&point, diagram.eval(node, &point), TUNING.answer_risk)? {
                return Ok(None);
            }
        }
        Ok(Some(node))
    }

    fn consistent_nodes(&self, fault: &Fault) -> Vec<Node> {
        let diagram = &self.hypothesis().diagram;
        let mut facts = self.facts(&fault.point, fault.level);
        // The first word of facts rules out nearly every node.
        let rest = facts.split_off(facts.len().min(63));
        facts.push((&fault.point, fault.value));
        let values =
            Values::at(diagram, fault.level, &Vec::from_iter(facts.iter().map(|fact| fact.0)));
        let wanted = facts.iter().rfold(0, |word, fact| word << 1 | u64::from(fact.1));
        let below = diagram.nodes().filter(|&node| diagram.level(node) >= fault.level);
        let nodes = below.chain([Node::FALSE]).flat_map(|node| [node, !node]);
        let nodes =
            nodes.filter(|&node| (values.word(node, 0) ^ wanted) << (64 - facts.len()) == 0);
        nodes
            .filter(|&node| rest.iter().all(|&(point, value)| diagram.eval(node, point) == value))
            .collect()
    }

    /// A point below the fault at which about half of the candidates are 1.
    fn splitting_point(&mut self, fault: &Fault, candidates: &[Node]) -> Point {
        let mut pool = Vec::from_iter((0..POOL.min(candidates.len() - 1)).map(|_| {
            let mut point = self.random_below(&fault.point, fault.level);
            let pair = candidates.sample_array(&mut self.state.rng).expect("there are two or more");
            self.hypothesis().diagram.separate(pair, &mut point);
            point
        }));
        let diagram = &self.hypothesis().diagram;
        let values = Values::at(diagram, fault.level, &Vec::from_iter(&pool));
        // An edge seldom skips many levels, so the near nodes count for more.
        let mut balances = [0.0f32; POOL];
        for &node in candidates {
            let skipped =
                if node.value().is_some() { 0 } else { diagram.level(node) - fault.level };
            let (weight, word) = (1.0 / (1.0 + skipped as f32), values.word(node, 0));
            for (place, balance) in balances.iter_mut().enumerate() {
                *balance += if word >> place & 1 == 1 { weight } else { -weight };
            }
        }
        let best = (0..pool.len()).min_by(|&a, &b| balances[a].abs().total_cmp(&balances[b].abs()));
        pool.swap_remove(best.unwrap_or(0))
    }
}
