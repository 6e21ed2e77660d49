//! Turns a wrong point into a change of one edge, which may need new variables and nodes.

use boolcore::Point;
use boolcore::diagram::{Edge, Node};
use oracles::Result;
use rand::seq::SliceRandom;

use super::matching::Fault;
use super::replay::Traffic;
use super::state::Learner;
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// Mends the hypothesis at `error`, or at a plainer point with the same cause.
    pub(super) fn repair(&mut self, error: &Point) -> Result<()> {
        let mut touched = Vec::new();
        let moves = self.plan_repair(error, &mut touched);
        self.state.leads.note_repair(error, &touched);
        // Even a repair that was cut short has left nodes and variables to clear away.
        self.state.hypothesis.redirect(moves.iter().flatten().copied());
        moves.map(drop)
    }

    fn plan_repair(
        &mut self,
        error: &Point,
        touched: &mut Vec<usize>,
    ) -> Result<Vec<(Edge, Node)>> {
        let mut fault = self.locate(error)?;
        let Some(needed) = self.needed_vars(&mut fault)? else { return Ok(Vec::new()) };
        for var in needed {
            self.asker.log.track(var);
            self.state.hypothesis.diagram.insert_var(fault.level, var);
            self.state.hypothesis.known.set(var, true);
        }
        let mut new = self.patch(fault.clone(), &mut { TUNING.siblings }, touched)?;

        // The change is made at the lowest edge of the path at which it spoils no other path's
        // answers. The nodes below that edge are copied.
        let mut path = self.hypothesis().edges(&fault.point, fault.level);
        let shared = self.shareable(&path, new);
        let (mut old, mut moves) = (fault.old, Vec::new());
        while let Some(edge) = path.pop() {
            moves.extend(self.spread(edge, &fault.point, [old, new])?);
            let diagram = &mut self.state.hypothesis.diagram;
            let var = diagram.var(edge.from);
            touched.push(var);
            if path.len() < shared {
                moves.push((edge, new));
                return Ok(moves);
            }
            let mut children = diagram.cofactors(edge.from, var);
            children[usize::from(edge.value)] = new;
            (old, new) = (edge.from, diagram.decide(var, children));
        }
        self.state.hypothesis.root = new;
        Ok(moves)
    }

    /// How many edges of `path` may keep their nodes, if the last is to lead to `new`.
    fn shareable(&self, path: &[Edge], new: Node) -> usize {
        let Some(&last) = path.last() else { return path.len() };
        let (hypothesis, log) = (self.hypothesis(), &*self.asker.log);
        let traffic =
            Traffic::new(hypothesis, log, self.sheet(), TUNING.replay_words(hypothesis.size()));
        let broken =
            traffic.broken(last, new, &hypothesis.diagram, log).filter(|&row| self.is_firm(row));
        let parting = |point: &Point| {
            let edges = hypothesis.edges(point, hypothesis.diagram.level(last.from) + 1);
            let is_same =
                |(a, b): &(&Edge, &Edge)| (a.from.index(), a.value) == (b.from.index(), b.value);
            let common = edges.iter().rev().zip(path.iter().rev()).take_while(is_same).count();
            (common < path.len()).then_some(path.len() - common)
        };
        let points = broken.map(|row| log.point(row)).filter(|point| hypothesis.is_inner(point));
        points.take(64).filter_map(parting).min().unwrap_or(path.len())
    }

    /// The last step up to `steps` at which `holds`, given that it does at 0. If it changes more
    /// than once, any step after which it stops holding will do.
    fn last_step(
        &mut self,
        steps: usize,
        holds: impl Fn(&mut Self, usize) -> Result<bool>,
    ) -> Result<usize> {
        let (mut yes, mut no) = (0, steps + 1);
        while no - yes > 1 {
            let step = if no > steps { steps } else { yes.midpoint(no) };
            *(if holds(self, step)? { &mut yes } else { &mut no }) = step;
        }
        Ok(yes)
    }

    /// Replaces ever longer beginnings of `error` by the plainest path to the same node. Where the
    /// error vanishes, an edge leads to the wrong node (Rivest and Schapire).
    fn locate(&mut self, error: &Point) -> Result<Fault> {
        let hypothesis = self.hypothesis();
        let path = Vec::from_iter(hypothesis.diagram.path(hypothesis.root, error));
        let hybrid = |this: &Self, step: usize| {
            let level = this.hypothesis().diagram.level(path[step]);
            this.hypothesis().through(path[step], level, error)
        };
        let step = self.last_step(path.len() - 1, |this, step| {
            let point = hybrid(this, step);
            Ok(this.value(&point)? == Some(!this.hypothesis().eval(&point)))
        })?;
        let (hypothesis, point) = (self.hypothesis(), hybrid(self, step));
        let diagram = &hypothesis.diagram;
        let edge = hypothesis
            .edges(&point, diagram.order().len().min(diagram.level(path[step]) + 1))
            .pop();
        let (level, old) = edge.map_or((0, hypothesis.root), |edge| {
            (diagram.level(edge.from) + 1, diagram.child(edge.from, edge.value))
        });
        Ok(Fault { value: !hypothesis.eval(&point), point, level, old })
    }

    /// Sets to 0 the unknown variables that the fault does not need. It returns the others, unless
    /// a false answer has misled the search.
    fn needed_vars(&mut self, fault: &mut Fault) -> Result<Option<Vec<usize>>> {
        let (mut needed, mut streak) = (Vec::new(), 0);
        let inner = self.hypothesis().inner(&fault.point);
        let mut unknown = Vec::from_iter(fault.point.differences(&inner));
        unknown.shuffle(&mut self.state.rng);
        if self.value(&inner)?.is_none() {
            let row = self.asker.log.row(&inner);
            self.sheet_mut().corroborate(row, fault.value);
        }
        fault.point = inner;
        loop {
            let kept = |dropped: usize| fault.point.flipped(unknown[dropped..].iter().copied());
            let dropped = self.last_step(unknown.len(), |this, dropped| {
                Ok(this.value(&kept(dropped))? == Some(fault.value))
            })?;
            let Some(var) = unknown.drain(..(dropped + 1).min(unknown.len())).nth(dropped) else {
                return Ok(Some(needed));
            };
            fault.point.flip(var);
            needed.push(var);
            // At a false answer every variable seems to be needed, and there may be thousands.
            streak = if dropped == 0 { streak + 1 } else { 0 };
            if streak == TUNING.suspicious_streak && unknown.len() > streak {
                streak = 0;
                if self.is_false(&fault.point.flipped(unknown.iter().copied()), fault.value)? {
                    return Ok(None);
                }
            }
        }
    }

    /// A function to replace the faulty one. It copies the old nodes along the wrong point until it
    /// meets a node that fits. `siblings` of the copies may have their other child patched too.
    fn patch(
        &mut self,
        mut fault: Fault,
        siblings: &mut usize,
        touched: &mut Vec<usize>,
    ) -> Result<Node> {
        let mut copies = Vec::new();
        let mut new = loop {
            if let Some(node) = self.find_node(&fault)? {
                break node;
            }
            let mut var = self.next_var(&mut fault)?;
            if var.is_none() {
                // The point is 0 from here on. Its value is kept, and a point that differs is followed.
                let facts = self.facts(&fault.point, fault.level);
                if let Some(&(point, value)) = facts.iter().find(|fact| fact.1 != fault.value) {
                    fault =
                        Fault { point: point.clone(), value, level: fault.level, old: !fault.old };
                    var = self.next_var(&mut fault)?;
                }
            }
            let Some(var) = var else { break Node::constant(fault.value) };
            let diagram = &self.hypothesis().diagram;
            let children = diagram.cofactors(fault.old, var);
            fault.level = diagram.level_of(var).expect("it is in the order") + 1;
            fault.old = children[usize::from(fault.point.get(var))];
            copies.push((var, children, fault.clone()));
        };
        *siblings = siblings.saturating_sub(copies.len());
        for (var, mut children, fault) in copies.into_iter().rev() {
            let side = usize::from(fault.point.get(var));
            if *siblings > 0
                && let Some(other) = self.sibling_fault(&fault, var, new, children[1 - side])?
            {
                children[1 - side] = self.patch(other, siblings, touched)?;
            }
            children[side] = new;
            new = self.state.hypothesis.diagram.decide(var, children);
            touched.push(var);
        }
        Ok(new)
    }

    /// The first variable that the patch must read: one that the old edge skips and the fault
    /// needs, or else that of the old node. The skipped ones before it are set to 0.
    fn next_var(&mut self, fault: &mut Fault) -> Result<Option<usize>> {
        let diagram = &self.hypothesis().diagram;
        let skipped = diagram.order()[fault.level..diagram.level(fault.old)].iter().copied();
        let ones = Vec::from_iter(skipped.filter(|&var| fault.point.get(var)));
        let old_var = fault.old.value().is_none().then(|| diagram.var(fault.old));
        let cleared = |count: usize| fault.point.flipped(ones[..count].iter().copied());
        let count = self.last_step(ones.len(), |this, count| {
            Ok(this.value(&cleared(count))? == Some(fault.value))
        })?;
        fault.point = cleared(count);
        Ok(ones.get(count).copied().or(old_var))
    }

    /// Tries the other value of `var` where the child beside `sibling` has changed to `new`.
    fn sibling_fault(
        &mut self,
        fault: &Fault,
        var: usize,
        new: Node,
        sibling: Node,
    ) -> Result<Option<Fault>> {
        let (point, level) = (fault.point.flipped([var]), fault.level);
        let mut changed = self.random_below(&point, level);
        self.hypothesis().diagram.separate([fault.old, new], &mut changed);
        for point in [&point, &changed] {
            let guess = self.hypothesis().diagram.eval(sibling, point);
            self.refutes(point, guess, TUNING.answer_risk)?;
        }
        let mut facts = self.facts(&point, level).into_iter();
        let wrong =
            facts.find(|&(point, value)| self.hypothesis().diagram.eval(sibling, point) != value);
        Ok(wrong.map(|(point, value)| Fault { point: point.clone(), value, level, old: sibling }))
    }

    /// The other edges into the old node that need the same change.
    fn spread(
        &mut self,
        mended: Edge,
        wrong: &Point,
        [old, new]: [Node; 2],
    ) -> Result<Vec<(Edge, Node)>> {
        let (hypothesis, diagram, log) =
            (self.hypothesis(), &self.hypothesis().diagram, &*self.asker.log);
        let top = diagram.level(new).min(diagram.level(old));
        let is_open = |edge: &&Edge| {
            edge.from.index() != mended.from.index() && diagram.level(edge.from) < top
        };
        let target = |edge: Edge| new ^ (diagram.child(edge.from, edge.value) != old);
        let mut offers = Vec::from_iter(
            hypothesis.parents(old).iter().filter(is_open).map(|&edge| (edge, target(edge))),
        );
        if !offers.is_empty() {
            let traffic =
                Traffic::new(hypothesis, log, self.sheet(), TUNING.replay_words(hypothesis.size()));
            offers.retain(|&(edge, to)| {
                !traffic
                    .broken(edge, to, diagram, log)
                    .any(|row| self.is_firm(row) && hypothesis.is_inner(log.point(row)))
            });
        }
        offers.sort_by_key(|(edge, to)| {
            (*to != new, diagram.level(edge.from).abs_diff(diagram.level(mended.from)))
        });
        let mut telling = wrong.clone();
        diagram.separate([old, new], &mut telling);

        let (mut moves, mut refusals) = (Vec::new(), 0);
        for (edge, to) in offers {
            let hypothesis = self.hypothesis();
            let mut point = hypothesis.through(edge.from, top, &telling);
            point.set(hypothesis.diagram.var(edge.from), edge.value);
            if self.refutes(&point, hypothesis.eval(&point), TUNING.answer_risk)? {
                moves.push((edge, to));
            } else {
                refusals += 1;
                if refusals >= TUNING.refusals {
                    break;
                }
            }
        }
        Ok(moves)
    }
}
