//! General formulas.

use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Bits, Columns, Literal, Point, Term};

/// Any Boolean formula. It is stored as its text, over `x1` to `xn`.
///
/// The functions [`and`](Self::and), [`or`](Self::or), [`xor`](Self::xor),
/// [`at_least`](Self::at_least) and the operator `!` build the variants with constants folded
/// and nesting flattened. `==` compares how formulas are written;
/// [`difference`](Self::difference) compares what they compute.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Formula {
    /// `true` or `false`.
    Constant(bool),
    /// A variable or its negation.
    Literal(Literal),
    /// Holds at this point alone: a conjunction of n literals, kept in n bits.
    Minterm(Point),
    /// Holds when its part does not.
    Not(Box<Formula>),
    /// Holds when every part does.
    And(Vec<Formula>),
    /// Holds when some part does.
    Or(Vec<Formula>),
    /// Holds when an odd number of parts do.
    Xor(Vec<Formula>),
    /// Holds when the weights of the parts that hold add up to the threshold or more.
    AtLeast {
        /// The weight to reach.
        threshold: u64,
        /// Each part, after its weight.
        parts: Vec<(u32, Formula)>,
    },
    /// A formula that begins with definitions, and so can use a part many times without repeating
    /// it. [`Definitions`](crate::Definitions) builds one.
    Defined(Box<Defined>),
}

/// Definitions and the formula that uses them, as one operation on some arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Defined {
    pub(crate) arguments: Vec<Formula>,
    /// The variables of each are the arguments, and after them the steps before it. The last is
    /// the result.
    pub(crate) steps: Arc<[Formula]>,
}

impl Formula {
    /// Variable number `var`.
    pub fn var(var: usize) -> Self {
        Self::Literal(Literal::new(var, true))
    }

    /// The conjunction of `parts`.
    pub fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, true)
    }

    /// The disjunction of `parts`.
    pub fn or(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, false)
    }

    /// A conjunction, whose neutral element is true, or a disjunction.
    fn junction(parts: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Constant(value) if value == neutral => {}
                Self::Constant(_) => return part,
                Self::And(inner) if neutral => kept.extend(inner),
                Self::Or(inner) if !neutral => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Constant(neutral)),
            _ if neutral => Self::And(kept),
            _ => Self::Or(kept),
        }
    }

    /// The exclusive or of `parts`.
    pub fn xor(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut kept, mut inverted) = (Vec::new(), false);
        for part in parts {
            match part {
                Self::Constant(value) => inverted ^= value,
                Self::Xor(inner) => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        let rest = match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Constant(false)),
            _ => Self::Xor(kept),
        };
        if inverted { !rest } else { rest }
    }

    /// The weighted threshold of `parts`, as an AND or an OR where it is one.
    pub fn at_least(mut threshold: u64, parts: impl IntoIterator<Item = (u32, Self)>) -> Self {
        let mut kept = Vec::new();
        for (weight, part) in parts {
            match part {
                Self::Constant(true) => threshold = threshold.saturating_sub(weight.into()),
                Self::Constant(false) => {}
                _ => kept.extend((weight > 0).then_some((weight, part))),
            }
        }
        let weights = || kept.iter().map(|&(weight, _)| u64::from(weight));
        let (total, least) = (weights().sum::<u64>(), weights().min().unwrap_or(0));
        if threshold == 0 || threshold > total {
            Self::Constant(threshold == 0)
        } else if threshold <= least || threshold > total - least {
            Self::junction(kept.into_iter().map(|(_, part)| part), threshold > least)
        } else {
            Self::AtLeast { threshold, parts: kept }
        }
    }

    /// The function of `parts` that is bit `c` of `values` when exactly `c` of them hold.
    pub fn symmetric(parts: &[Self], values: &Bits) -> Self {
        if (1..values.len()).all(|count| values.get(count) != values.get(count - 1)) {
            return Self::xor(parts.iter().cloned().chain([Self::Constant(values.get(0))]));
        }
        let at_least = |count| Self::at_least(count as u64, parts.iter().map(|f| (1, f.clone())));
        let holds = |count: usize| count < values.len() && values.get(count);
        let starts = (0..values.len()).filter(|&c| holds(c) && (c == 0 || !holds(c - 1)));
        let ends = (1..=values.len()).filter(|&c| holds(c - 1) && !holds(c));
        Self::or(starts.zip(ends).map(|(from, to)| Self::and([at_least(from), !at_least(to)])))
    }

    /// Its value at `point`, which has at least [`vars`](Self::vars) bits.
    pub fn eval(&self, point: &Point) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Literal(literal) => literal.eval(point),
            Self::Minterm(only) if only.len() == point.len() => only == point,
            Self::Minterm(only) => only.iter().eq(point.iter().take(only.len())),
            Self::Not(part) => !part.eval(point),
            Self::And(parts) => parts.iter().all(|part| part.eval(point)),
            Self::Or(parts) => parts.iter().any(|part| part.eval(point)),
            Self::Xor(parts) => parts.iter().fold(false, |odd, part| odd ^ part.eval(point)),
            Self::AtLeast { threshold, parts } => {
                let holding = parts.iter().filter(|(_, part)| part.eval(point));
                holding.map(|&(weight, _)| u64::from(weight)).sum::<u64>() >= *threshold
            }
            Self::Defined(defined) => {
                let (arguments, steps) = (&defined.arguments, &defined.steps);
                let mut values = Point::zeros(arguments.len() + steps.len());
                arguments.iter().enumerate().for_each(|(var, f)| values.set(var, f.eval(point)));
                for (step, var) in steps.iter().zip(arguments.len()..) {
                    values.set(var, step.eval(&values));
                }
                values.get(values.len() - 1)
            }
        }
    }

    /// The rows in which it holds.
    pub fn eval_columns(&self, columns: &Columns) -> Bits {
        let rows = columns.rows();
        let combine = |parts: &[Self], mut all: Bits, merge: fn(&mut Bits, &Bits)| {
            parts.iter().for_each(|part| merge(&mut all, &part.eval_columns(columns)));
            all
        };
        match self {
            Self::Constant(true) => Bits::ones(rows),
            Self::Constant(false) => Bits::zeros(rows),
            Self::Literal(literal) => Term::from(vec![*literal]).eval_columns(columns),
            Self::Minterm(point) => Term::of_point(point).eval_columns(columns),
            Self::Not(part) => !part.eval_columns(columns),
            Self::And(parts) => combine(parts, Bits::ones(rows), |all, part| *all &= part),
            Self::Or(parts) => combine(parts, Bits::zeros(rows), |all, part| *all |= part),
            Self::Xor(parts) => combine(parts, Bits::zeros(rows), |all, part| *all ^= part),
            Self::AtLeast { threshold, parts } => {
                let mut sums = vec![0; rows];
                for (weight, part) in parts {
                    let holding = part.eval_columns(columns);
                    holding.iter_ones().for_each(|row| sums[row] += u64::from(*weight));
                }
                sums.iter().map(|sum| sum >= threshold).collect()
            }
            Self::Defined(defined) => {
                let arguments = self.parts().map(|part| part.eval_columns(columns));
                let mut values = Columns::new(arguments.collect(), rows);
                defined.steps.iter().for_each(|step| values.push(step.eval_columns(&values)));
                values.column(values.vars() - 1).clone()
            }
        }
    }

    /// The formulas directly inside it. Those of a formula with definitions are its variables.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (plain, weighted): (&[Self], &[(u32, Self)]) = match self {
            Self::Constant(_) | Self::Literal(_) | Self::Minterm(_) => (&[], &[]),
            Self::Not(part) => (std::slice::from_ref(part), &[]),
            Self::And(parts) | Self::Or(parts) | Self::Xor(parts) => (parts, &[]),
            Self::AtLeast { parts, .. } => (&[], parts),
            Self::Defined(defined) => (&defined.arguments, &[]),
        };
        plain.iter().chain(weighted.iter().map(|(_, part)| part))
    }

    /// The least n for which it is a formula over `x1` to `xn`.
    pub fn vars(&self) -> usize {
        match self {
            Self::Literal(literal) => literal.var() + 1,
            Self::Minterm(point) => point.len(),
            _ => self.parts().map(Self::vars).max().unwrap_or(0),
        }
    }

    /// The variables that its text names, in order.
    pub fn support(&self) -> Vec<usize> {
        let mut vars = match self {
            Self::Literal(literal) => vec![literal.var()],
            Self::Minterm(point) => Vec::from_iter(0..point.len()),
            _ => self.parts().flat_map(Self::support).collect(),
        };
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The same with `vars[i]` as variable i. They are sorted, and hold its
    /// [support](Self::support).
    pub fn renumbered(&self, vars: &[usize]) -> Self {
        self.substitute(&|var| Self::var(vars.partition_point(|&v| v < var)))
    }

    /// The number of literals in its text.
    pub fn literal_count(&self) -> usize {
        match self {
            Self::Literal(_) => 1,
            Self::Minterm(point) => point.len(),
            Self::Defined(defined) => {
                let compound = self.parts().filter(|part| !matches!(part, Self::Literal(_)));
                compound.chain(defined.steps.iter()).map(Self::literal_count).sum()
            }
            _ => self.parts().map(Self::literal_count).sum(),
        }
    }

    /// This formula with each variable replaced by `replacement` of its number.
    pub fn substitute(&self, replacement: &impl Fn(usize) -> Self) -> Self {
        match self {
            Self::Literal(literal) if literal.value() => replacement(literal.var()),
            Self::Literal(literal) => !replacement(literal.var()),
            Self::Minterm(point) => Term::of_point(point).to_formula().substitute(replacement),
            _ => self.with_parts(self.parts().map(|part| part.substitute(replacement)).collect()),
        }
    }

    /// The same operation on as many other parts.
    pub(crate) fn with_parts(&self, parts: Vec<Self>) -> Self {
        match self {
            Self::Constant(_) | Self::Literal(_) | Self::Minterm(_) => self.clone(),
            Self::Not(_) => !Self::and(parts),
            Self::And(_) => Self::and(parts),
            Self::Or(_) => Self::or(parts),
            Self::Xor(_) => Self::xor(parts),
            Self::AtLeast { threshold, parts: weighted } => {
                Self::at_least(*threshold, weighted.iter().map(|&(weight, _)| weight).zip(parts))
            }
            Self::Defined(defined) => {
                Self::Defined(Box::new(Defined { arguments: parts, steps: defined.steps.clone() }))
            }
        }
    }
}

impl Term {
    /// The same function as a general formula.
    pub fn to_formula(&self) -> Formula {
        Formula::and(self.iter().map(Formula::Literal))
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Literal(literal) => Self::Literal(!literal),
            Self::Not(part) => *part,
            _ => Self::Not(Box::new(self)),
        }
    }
}
