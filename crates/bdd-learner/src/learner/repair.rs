//! Turns a wrong point into a change of one edge, which may need new variables and nodes.

use boolcore::Point;
use boolcore::diagram::{Edge, Node};
use oracles::Result;
use rand::seq::SliceRandom;

use super::matching::Fault;
use super::state::Learner;
use crate::tuning::TUNING;

impl Learner<'_, '_> {
    /// Mends the hypothesis at `error`, or at a plainer point with the same cause.
    pub(super) fn repair(&mut self, error: &Point) -> Result<()> {
        self.state.touched.clear();
        let moves = self.plan_repair(error);
        // Even a repair that was cut short has left nodes and variables to clear away.
        self.state.hypothesis.redirect(moves.iter().flatten().copied());
        moves.map(drop)
    }

    fn plan_repair(&mut self, error: &Point) -> Result<Vec<(Edge, Node)>> {
        let (edge, mut fault) = self.locate(error)?;
        self.admit_vars(&mut fault)?;
        let new = self.patch(fault.clone(), &mut { TUNING.siblings })?;
        let Some(edge) = edge else {
            self.state.hypothesis.root = new;
            return Ok(Vec::new());
        };
        self.state.touched.push(self.state.hypothesis.diagram.var(edge.from));
        let mut moves = self.spread(edge, &fault, new)?;
        moves.push((edge, new));
        Ok(moves)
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
    /// error vanishes, an edge leads to the wrong node (Rivest and Schapire). There is no edge if
    /// the hypothesis is constant.
    fn locate(&mut self, error: &Point) -> Result<(Option<Edge>, Fault)> {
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
        let mut inner_nodes =
            diagram.path(hypothesis.root, &point).filter(|node| node.value().is_none());
        let from = match path[step].value() {
            Some(_) => inner_nodes.last(),
            None => inner_nodes.find(|node| node.index() == path[step].index()),
        };
        let edge = from.map(|from| Edge { from, value: point.get(diagram.var(from)) });
        let (level, old) = edge.map_or((0, hypothesis.root), |edge| {
            (diagram.level(edge.from) + 1, diagram.child(edge.from, edge.value))
        });
        Ok((edge, Fault { value: !hypothesis.eval(&point), point: point.clone(), level, old }))
    }

    /// Sets to 0 the unknown variables that the fault does not need. The others enter the order
    /// just below the faulty edge.
    fn admit_vars(&mut self, fault: &mut Fault) -> Result<()> {
        let inner = self.hypothesis().inner(&fault.point);
        let mut unknown = Vec::from_iter(fault.point.differences(&inner));
        unknown.shuffle(&mut self.state.rng);
        fault.point = inner;
        loop {
            let kept = |dropped: usize| fault.point.flipped(unknown[dropped..].iter().copied());
            let dropped = self.last_step(unknown.len(), |this, dropped| {
                Ok(this.value(&kept(dropped))? == Some(fault.value))
            })?;
            let Some(var) = unknown.drain(..(dropped + 1).min(unknown.len())).nth(dropped) else {
                return Ok(());
            };
            fault.point.flip(var);
            self.asker.log.track(var);
            self.state.hypothesis.diagram.insert_var(fault.level, var);
            self.state.hypothesis.known.set(var, true);
        }
    }

    /// A function to replace the faulty one. It copies the old nodes along the wrong point until it
    /// meets a node that fits. `siblings` of the copies may have their other child patched too.
    fn patch(&mut self, mut fault: Fault, siblings: &mut usize) -> Result<Node> {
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
                children[1 - side] = self.patch(other, siblings)?;
            }
            children[side] = new;
            new = self.state.hypothesis.diagram.decide(var, children);
            self.state.touched.push(var);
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
    fn spread(&mut self, mended: Edge, fault: &Fault, new: Node) -> Result<Vec<(Edge, Node)>> {
        let (hypothesis, diagram) = (self.hypothesis(), &self.hypothesis().diagram);
        let top = diagram.level(new).min(diagram.level(fault.old));
        let is_open = |edge: &Edge| {
            edge.from.index() != mended.from.index() && diagram.level(edge.from) < top
        };
        let mut edges =
            Vec::from_iter(hypothesis.parents(fault.old).iter().copied().filter(is_open));
        edges.sort_by_key(|edge| diagram.level(edge.from).abs_diff(fault.level - 1));
        let mut telling = fault.point.clone();
        diagram.separate([fault.old, new], &mut telling);

        let (mut moves, mut refusals) = (Vec::new(), 0);
        for edge in edges {
            let (hypothesis, diagram) = (self.hypothesis(), &self.hypothesis().diagram);
            let mut point = hypothesis.through(edge.from, top, &telling);
            point.set(diagram.var(edge.from), edge.value);
            let to = new ^ (diagram.child(edge.from, edge.value) != fault.old);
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
