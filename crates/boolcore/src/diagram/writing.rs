//! A diagram's functions as formulas.

use rustc_hash::FxHashMap;

use super::nodes::{Diagram, Node};
use crate::{Definitions, Dnf, Formula, Literal};

/// A node with one parent is written in its place, unless parentheses would nest deeper than this.
const MAX_DEPTH: usize = 4;

/// [`Diagram::to_dnf`] recurses once for each level.
const MAX_DNF_LEVELS: usize = 2000;

impl Diagram {
    /// The function of `root`, with a definition for each node that is shared. It has no `atleast`.
    pub fn to_formula(&self, root: Node) -> Formula {
        let mut definitions = Definitions::over(self.order().iter().max().map_or(0, |var| var + 1));
        let result = self.define(root, &mut definitions, Formula::var);
        definitions.finish(result)
    }

    /// As [`to_formula`](Self::to_formula), with `input` in place of each variable, for a part of a
    /// formula that is being built.
    pub fn define(
        &self,
        root: Node,
        definitions: &mut Definitions,
        input: impl Fn(usize) -> Formula,
    ) -> Formula {
        // How often each stored node is needed as it is, and negated.
        let mut uses = vec![[0usize; 2]; self.size() + 1];
        uses[root.index()][usize::from(root.is_negated())] = 1;
        // A node is written the way round that it is mostly needed, which spares negations.
        let written = |uses: &[[usize; 2]], node: Node| {
            node.stored() ^ (uses[node.index()][1] > uses[node.index()][0])
        };
        for node in self.nodes().rev() {
            if uses[node.index()] != [0; 2] {
                let [low, high] = self.cofactors(written(&uses, node), self.var(node));
                for child in std::iter::once(low).chain((high != !low).then_some(high)) {
                    uses[child.index()][usize::from(child.is_negated())] += 1;
                }
            }
        }

        let mut parts = vec![(Formula::Constant(false), 0); self.size() + 1];
        let part = |parts: &mut [(Formula, usize)], node: Node| {
            let (formula, depth) = match &mut parts[node.index()] {
                _ if let Some(value) = node.value() => return (Formula::Constant(value), 0),
                name @ (Formula::Literal(_), _) => name.clone(),
                // Whatever has no name is needed once.
                whole => std::mem::replace(whole, (Formula::Constant(false), 0)),
            };
            (if node == written(&uses, node) { formula } else { !formula }, depth)
        };
        for node in self.nodes().filter(|node| uses[node.index()] != [0; 2]) {
            let [low, high] = self.cofactors(written(&uses, node), self.var(node));
            let (input, low) = (input(self.var(node)), (low, part(&mut parts, low)));
            let (formula, depth) = match low {
                (low, (odd, depth)) if high == !low && low.value().is_none() => {
                    let depth = depth + usize::from(!matches!(odd, Formula::Xor(_)));
                    (Formula::xor([input, odd]), depth)
                }
                (_, low) => decision(input, low, part(&mut parts, high)),
            };
            let is_named = uses[node.index()].iter().sum::<usize>() > 1 || depth > MAX_DEPTH;
            parts[node.index()] =
                if is_named { (definitions.define(formula), 0) } else { (formula, depth) };
        }
        part(&mut parts, root).0
    }

    /// Prime terms of `root`, none of them redundant, by the method of Minato and Morreale. There
    /// is no result if they have over `max_literals` literals.
    pub fn to_dnf(&self, root: Node, max_literals: usize) -> Option<Dnf> {
        let mut cover = Cover { diagram: self.clone(), done: FxHashMap::default(), max_literals };
        (self.order().len() <= MAX_DNF_LEVELS).then_some(())?;
        cover.between(root, root)?;
        let (mut terms, mut open) = (Vec::new(), vec![([root; 2], Vec::new())]);
        while let Some((bounds, literals)) = open.pop() {
            match bounds {
                [Node::FALSE, _] => {}
                [_, Node::TRUE] => terms.push(literals.into()),
                _ => {
                    let Split { var, parts: [low, high, either], .. } = cover.done[&bounds];
                    let with = |value| [&literals[..], &[Literal::new(var, value)]].concat();
                    open.extend([(low, with(false)), (high, with(true))]);
                    open.push((either, literals));
                }
            }
        }
        terms.sort_unstable();
        Some(Dnf { terms })
    }
}

/// `high` if `input` holds and `low` if not, with the depth of its parentheses.
fn decision(input: Formula, low: (Formula, usize), high: (Formula, usize)) -> (Formula, usize) {
    let (joined, (rest, depth), literal) = match (low, high) {
        ((Formula::Constant(value), _), rest) => (value, rest, input),
        (rest, (Formula::Constant(value), _)) => (value, rest, !input),
        ((low, low_depth), (high, high_depth)) => {
            let sides = [Formula::and([input.clone(), high]), Formula::and([!input, low])];
            return (Formula::or(sides), low_depth.max(high_depth) + 1);
        }
    };
    match (joined, &rest) {
        (true, Formula::Or(_)) => (Formula::or([!literal, rest]), depth),
        (true, _) => (Formula::or([!literal, rest]), depth + 1),
        (false, Formula::And(_)) => (Formula::and([literal, rest]), depth),
        (false, _) => (Formula::and([literal, rest]), depth + 1),
    }
}

/// The terms that lie between two functions.
#[derive(Clone, Copy)]
struct Split {
    var: usize,
    /// The bounds of those with the variable negated, with it plain, and without it.
    parts: [[Node; 2]; 3],
    sum: Sum,
}

#[derive(Clone, Copy)]
struct Sum {
    function: Node,
    terms: usize,
    literals: usize,
}

struct Cover {
    diagram: Diagram,
    done: FxHashMap<[Node; 2], Split>,
    max_literals: usize,
}

impl Cover {
    /// Terms that hold wherever `must` does, and only where `may` does.
    fn between(&mut self, must: Node, may: Node) -> Option<Sum> {
        match [must, may] {
            [Node::FALSE, _] => return Some(Sum { function: Node::FALSE, terms: 0, literals: 0 }),
            [_, Node::TRUE] => return Some(Sum { function: Node::TRUE, terms: 1, literals: 0 }),
            bounds if let Some(split) = self.done.get(&bounds) => return Some(split.sum),
            _ => {}
        }
        let var = self.diagram.top_var([must, may]);
        let [musts, mays] = [must, may].map(|node| self.diagram.cofactors(node, var));
        let low = [self.and(musts[0], !mays[1])?, mays[0]];
        let high = [self.and(musts[1], !mays[0])?, mays[1]];
        let sides = [self.between(low[0], low[1])?, self.between(high[0], high[1])?];
        let left =
            [self.and(musts[0], !sides[0].function)?, self.and(musts[1], !sides[1].function)?];
        let either = [!self.and(!left[0], !left[1])?, self.and(mays[0], mays[1])?];
        let rest = self.between(either[0], either[1])?;

        let [zero, one] = sides.map(|side| self.and(!side.function, !rest.function));
        let function = self.diagram.decide(var, [!zero?, !one?]);
        let terms = sides[0].terms + sides[1].terms + rest.terms;
        let literals = sides.iter().map(|side| side.literals + side.terms).sum::<usize>();
        let sum = Sum { function, terms, literals: literals + rest.literals };
        self.done.insert([must, may], Split { var, parts: [low, high, either], sum });
        (sum.literals <= self.max_literals).then_some(sum)
    }

    fn and(&mut self, a: Node, b: Node) -> Option<Node> {
        self.diagram.choose(a, b, Node::FALSE, self.max_literals.saturating_mul(64))
    }
}
