//! Chooses how to write one block.

use super::super::factor::{factor, table_formula};
use super::super::normal_form::negation_normal_form;
use super::threshold::as_threshold;
use crate::diagram::{Diagram, Node};
use crate::{Bits, Columns, Definitions, Formula, KTerm, Literal, Outer, Point, Term};

/// A block of at most this many inputs is written from its truth table.
const MAX_TABLE_VARS: usize = 8;

/// A part gets a name of its own if its operators nest deeper than this.
const MAX_DEPTH: usize = 5;

/// A block that does not split is written without definitions only if it nests no deeper than this.
const MAX_FACTORED_DEPTH: usize = 16;

/// A formula for where a function is 0, and one for where it is 1. Which is needed shows only
/// later, and the negation of a good formula is often a poor one.
pub(super) struct Part([Formula; 2]);

impl Part {
    pub(super) fn of(formula: Formula) -> Self {
        Self([!formula.clone(), formula].map(|formula| negation_normal_form(&formula)))
    }

    pub(super) fn having(&self, value: bool) -> &Formula {
        &self.0[usize::from(value)]
    }

    /// The value whose formula has fewer negations.
    fn plainer(&self) -> bool {
        negations(self.having(true)) <= negations(self.having(false))
    }

    fn name(&mut self, definitions: &mut Definitions) {
        let value = self.plainer();
        let name = definitions.define(self.having(value).clone());
        *self = Self::of(if value { name } else { !name });
    }
}

/// A block that holds no smaller one, given the part that each of its variables stands for.
pub(super) fn written(
    diagram: &Diagram,
    root: Node,
    mut inputs: Vec<(usize, Part)>,
    definitions: &mut Definitions,
) -> Part {
    let vars = Vec::from_iter(inputs.iter().map(|input| input.0));
    let short = short_formula(diagram, root, &vars);
    let is_read_once = short.as_ref().is_some_and(|short| short.literal_count() == vars.len());
    let is_threshold = short.as_ref().is_some_and(Formula::has_threshold);
    for (_, part) in &mut inputs {
        // So each carry of an adder gets a line of its own.
        let is_nested = is_threshold && part.having(true).has_threshold();
        if !is_read_once || is_nested || depth(part.having(true)) >= MAX_DEPTH {
            part.name(definitions);
        }
    }
    let input = |var: usize| &inputs[vars.partition_point(|&other| other < var)].1;
    let Some(short) = short else {
        let formula = diagram.define(root, definitions, |var| input(var).having(true).clone());
        return Part([!formula.clone(), formula]);
    };
    let opposite = (!is_read_once).then(|| short_formula(diagram, !root, &vars)).flatten();
    let forms = [opposite.unwrap_or_else(|| !short.clone()), short];
    Part(forms.map(|form| filled(&negation_normal_form(&form), &input)))
}

/// `form` with a part in place of each variable. An XOR keeps its negation outside, unless one of
/// its parts is as plain either way.
fn filled<'a>(form: &Formula, input: &impl Fn(usize) -> &'a Part) -> Formula {
    match form {
        Formula::Literal(literal) => input(literal.var()).having(literal.value()).clone(),
        Formula::Not(odd) if matches!(**odd, Formula::Xor(_)) => parity(odd, true, input),
        Formula::Xor(_) => parity(form, false, input),
        _ => form.with_parts(form.parts().map(|part| filled(part, input)).collect()),
    }
}

fn parity<'a>(xor: &Formula, mut is_negated: bool, input: &impl Fn(usize) -> &'a Part) -> Formula {
    let (mut operands, mut opposite) = (Vec::new(), None);
    for operand in xor.parts() {
        let Formula::Literal(literal) = operand else {
            operands.push(filled(operand, input));
            continue;
        };
        let (part, value) = (input(literal.var()), input(literal.var()).plainer());
        if negations(part.having(value)) == negations(part.having(!value)) {
            opposite = Some((operands.len(), part.having(!value)));
        }
        operands.push(part.having(value).clone());
        is_negated ^= value != literal.value();
    }
    if let Some((place, formula)) = opposite.filter(|_| is_negated) {
        (operands[place], is_negated) = (formula.clone(), false);
    }
    Formula::xor(operands.into_iter().chain([Formula::Constant(is_negated)]))
}

/// A formula of a block without definitions, unless its diagram is the shorter.
fn short_formula(diagram: &Diagram, root: Node, vars: &[usize]) -> Option<Formula> {
    if let Some(threshold) = as_threshold(diagram, root) {
        return Some(threshold);
    }
    let long = diagram.to_formula(root);
    let most = long.literal_count() + long.literal_count() / 4;
    let table = (vars.len() <= MAX_TABLE_VARS).then(|| {
        let local = long.renumbered(vars);
        let table = local.eval_columns(&Columns::all_points(vars.len()));
        table_formula(&table).substitute(&|bit| Formula::var(vars[bit]))
    });
    // Factoring shortens a DNF, but seldom by more than this.
    let factored = |node| Some(factor(diagram.to_dnf(node, 4 * most)?.terms));
    let forms = [factored(root), table, counted(diagram, root, vars), factored(!root).map(|f| !f)];
    let is_short =
        |form: &Formula| form.literal_count() <= most && depth(form) <= MAX_FACTORED_DEPTH;
    forms.into_iter().flatten().filter(is_short).min_by_key(Formula::literal_count)
}

/// The function by how many of its variables hold, if nothing else matters to it.
fn counted(diagram: &Diagram, root: Node, vars: &[usize]) -> Option<Formula> {
    let mut point = Point::zeros(vars[vars.len() - 1] + 1);
    let mut values = Bits::from_iter([diagram.eval(root, &point)]);
    for &var in vars {
        point.set(var, true);
        values.push(diagram.eval(root, &point));
    }
    let literal = |&var: &usize| Term::from(vec![Literal::new(var, true)]);
    let terms = diagram.order().iter().map(literal).collect();
    let count = KTerm::new(terms, Outer::Count(values.clone())).ok()?;
    let room = 4 * (diagram.size() + vars.len()).pow(2).min(1 << 18);
    let parts = Vec::from_iter(vars.iter().copied().map(Formula::var));
    (diagram.clone().add_kterm(&count, room)? == root).then(|| Formula::symmetric(&parts, &values))
}

fn negations(formula: &Formula) -> usize {
    let is_negated = matches!(formula, Formula::Not(_))
        || matches!(formula, Formula::Literal(literal) if !literal.value());
    usize::from(is_negated) + formula.parts().map(negations).sum::<usize>()
}

fn depth(formula: &Formula) -> usize {
    formula.parts().map(|part| depth(part) + 1).max().unwrap_or(0)
}
