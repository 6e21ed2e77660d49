//! Disjunctions of terms.

use std::ops::Deref;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{Formula, Point, Term};

/// A disjunction of terms. With no term it is false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dnf {
    /// The terms, in any order.
    pub terms: Vec<Term>,
}

impl Dnf {
    /// The DNF that a formula is written as, if it is written as one.
    pub fn from_formula(formula: &Formula) -> Option<Self> {
        disjuncts(formula).iter().map(term_of).collect()
    }

    /// Whether some term holds at `point`.
    #[inline]
    pub fn eval(&self, point: &Point) -> bool {
        self.terms.iter().any(|term| term.eval(point))
    }

    /// The same function as a general formula.
    pub fn to_formula(&self) -> Formula {
        Formula::or(self.terms.iter().map(Term::to_formula))
    }
}

impl FromIterator<Term> for Dnf {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        Self { terms: terms.into_iter().collect() }
    }
}

fn disjuncts(formula: &Formula) -> &[Formula] {
    match formula {
        Formula::Constant(false) => &[],
        Formula::Or(parts) => parts,
        _ => std::slice::from_ref(formula),
    }
}

fn term_of(formula: &Formula) -> Option<Term> {
    let literal_of = |part: &Formula| match part {
        Formula::Literal(literal) => Some(*literal),
        _ => None,
    };
    match formula {
        Formula::Constant(true) => Some(Term::default()),
        Formula::Minterm(point) => Some(Term::of_point(point)),
        Formula::And(parts) => parts.iter().map(literal_of).collect(),
        _ => Some(vec![literal_of(formula)?].into()),
    }
}

/// A DNF in which no variable occurs twice: Angluin's μ-DNF.
///
/// Its terms are sorted, so two of them compute the same function exactly when they are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Dnf", try_from = "Dnf")]
pub struct ReadOnceDnf(Dnf);

/// A variable occurs twice in a DNF.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("x{} occurs twice, so the formula is not read-once", var + 1)]
pub struct NotReadOnce {
    var: usize,
}

impl ReadOnceDnf {
    /// The read-once DNF that a formula is written as, if it is written as one.
    pub fn from_formula(formula: &Formula) -> Option<Self> {
        Dnf::from_formula(formula)?.try_into().ok()
    }
}

impl TryFrom<Dnf> for ReadOnceDnf {
    type Error = NotReadOnce;

    fn try_from(mut dnf: Dnf) -> Result<Self, NotReadOnce> {
        if dnf.terms.iter().any(Term::is_empty) {
            dnf.terms = vec![Term::default()];
        }
        let mut seen = FxHashSet::default();
        let mut vars = dnf.terms.iter().flat_map(Term::iter).map(|literal| literal.var());
        if let Some(var) = vars.find(|&var| !seen.insert(var)) {
            return Err(NotReadOnce { var });
        }
        drop(vars);
        dnf.terms.sort_unstable();
        Ok(Self(dnf))
    }
}

impl From<ReadOnceDnf> for Dnf {
    fn from(read_once: ReadOnceDnf) -> Self {
        read_once.0
    }
}

impl Deref for ReadOnceDnf {
    type Target = Dnf;

    fn deref(&self) -> &Dnf {
        &self.0
    }
}

/// A DNF whose value is inverted at some points. As a formula it is `dnf ^ (point | point ...)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DnfWithExceptions {
    /// What holds everywhere else.
    pub dnf: Dnf,
    /// The points at which the value is the opposite of the DNF's.
    pub exceptions: Vec<Point>,
}

impl DnfWithExceptions {
    /// The inverse of [`to_formula`](Self::to_formula), for points of `vars` bits. It also
    /// reads that formula after it has been printed and parsed.
    pub fn from_formula(formula: &Formula, vars: usize) -> Option<Self> {
        let point_of = |part: &Formula| match part {
            Formula::Minterm(point) => (point.len() == vars).then(|| point.clone()),
            _ => term_of(part)
                .filter(|term| term.len() == vars && !term.is_contradictory())
                .map(|term| term.iter().map(|literal| literal.value()).collect()),
        };
        let (dnf, points) = match formula {
            Formula::Xor(parts) if parts.len() == 2 => (&parts[0], &parts[1]),
            Formula::Not(points) => (&Formula::Constant(true), &**points),
            _ if disjuncts(formula).iter().all(|part| matches!(part, Formula::Minterm(_))) => {
                (&Formula::Constant(false), formula)
            }
            _ => return Dnf::from_formula(formula).map(Self::from),
        };
        let exceptions = disjuncts(points).iter().map(point_of).collect::<Option<_>>()?;
        Some(Self { dnf: Dnf::from_formula(dnf)?, exceptions })
    }

    /// Its value at `point`.
    #[inline]
    pub fn eval(&self, point: &Point) -> bool {
        self.dnf.eval(point) != self.exceptions.contains(point)
    }

    /// The same function as a general formula.
    pub fn to_formula(&self) -> Formula {
        let points = Formula::or(self.exceptions.iter().cloned().map(Formula::Minterm));
        Formula::xor([self.dnf.to_formula(), points])
    }
}

impl From<Dnf> for DnfWithExceptions {
    fn from(dnf: Dnf) -> Self {
        Self { dnf, exceptions: Vec::new() }
    }
}

impl From<ReadOnceDnf> for DnfWithExceptions {
    fn from(read_once: ReadOnceDnf) -> Self {
        read_once.0.into()
    }
}
