//! A decision diagram as a tree of blocks that share no variable.

mod blocks;
mod threshold;
mod writing;

use self::blocks::Interactions;
use self::writing::{Part, written};
use crate::diagram::{Diagram, Node};
use crate::{Definitions, Formula, Point};

/// Finding the blocks takes memory for each pair of variables, and time for each variable and node.
const MAX_VARS: usize = 2000;
const MAX_VARS_TIMES_NODES: usize = 1 << 25;

/// A formula of `root` for people. It is a tree of blocks in which each variable occurs in one
/// place. A block is an AND, an OR, an XOR or a threshold where it can be. Any other is a short
/// formula, or else a definition for each node of its diagram.
///
/// The order of the diagram has no effect on which blocks are found. A function of thousands of
/// variables is not split.
pub fn decompose(diagram: &Diagram, root: Node) -> Formula {
    let (mut diagram, mut root) = diagram.restricted(root, |_| None);
    let mut vars = diagram.order().to_vec();
    if vars.len() > MAX_VARS || vars.len() * diagram.size() > MAX_VARS_TIMES_NODES {
        return diagram.to_formula(root);
    }
    vars.sort_unstable();
    let count = vars.last().map_or(0, |last| last + 1);
    let interactions = Interactions::new(&diagram, root, &vars);
    let mut definitions = Definitions::over(count);
    // A block is replaced by its first variable, which from then on stands for its formula.
    let mut parts = Vec::from_iter(vars.iter().map(|&var| Some(Part::of(Formula::var(var)))));
    let place = |var: usize| vars.partition_point(|&other| other < var);

    let mut open = vec![Vec::from_iter(0..vars.len())];
    while let Some(mut block) = open.pop() {
        block.retain(|&member| parts[member].is_some());
        if let Some(inner) = interactions.block_within(&block) {
            open.extend([block, inner]);
        } else if block.len() > 1 {
            let first = vars[block[0]];
            let point = deciding_point(&diagram, first, count);
            let is_member = |var| block.binary_search(&place(var)).is_ok();
            let (inside, function) =
                diagram.restricted(root, |var| (!is_member(var)).then(|| point.get(var)));
            let function = function ^ (inside.eval(function, &point) != point.get(first));
            (diagram, root) = diagram
                .restricted(root, |var| (is_member(var) && var != first).then(|| point.get(var)));

            let inputs = block.iter().map(|&member| (vars[member], parts[member].take()));
            let inputs = Vec::from_iter(inputs.filter_map(|(var, part)| Some((var, part?))));
            parts[block[0]] = Some(written(&inside, function, inputs, &mut definitions));
        }
    }
    let whole = parts.into_iter().flatten().next().unwrap_or(Part::of(Formula::Constant(false)));
    definitions.finish(whole.having(!root.is_negated()).clone())
}

/// A point at which `var` decides the one function of a compact diagram.
fn deciding_point(diagram: &Diagram, var: usize, vars: usize) -> Point {
    let mut point = Point::zeros(vars);
    let mut nodes = diagram.nodes();
    let mut reached = nodes.find(|&node| diagram.var(node) == var).expect("it is in the order");
    diagram.separate(diagram.cofactors(reached, var), &mut point);
    for node in nodes {
        let leads_there = |&value: &bool| diagram.child(node, value).stored() == reached;
        if let Some(value) = [false, true].into_iter().find(leads_there) {
            point.set(diagram.var(node), value);
            reached = node;
        }
    }
    point
}
