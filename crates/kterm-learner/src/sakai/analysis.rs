//! The objects of the proofs (sections 2 and 3), for a target f = g(T).
//!
//! A vector w of Σ^k is a [`Point`] of k bits. These functions list Σ^k, so they are for small k.
//!
//! ```
//! use kterm_learner::sakai::analysis::{Levels, Range};
//! use oracles::sampling::{OuterKind, Product, Shape};
//!
//! let f = Shape::new(20, [2, 3], OuterKind::Xor)?.plant(&mut oracles::stream(1, &[]));
//! let w_tilde = Range::new(&f, &Product::uniform(20))?.w_tilde(0.1);
//! let levels = Levels::new(&f, &w_tilde);
//! assert_eq!([1, 2, 3].map(|l| levels.m_l(l).len()), [2, 1, 0]);
//! assert_eq!(levels.t_tilde(), f.terms());
//! # Ok::<(), oracles::Error>(())
//! ```

use std::collections::{BTreeMap, BTreeSet};

use boolcore::{Bits, Dnf, KTerm, Literal, Outer, Point, Term};
use oracles::sampling::{Distribution, Examples};
use oracles::{Error, Result};

/// The most terms of a [`Range`], whose cost grows as 4^k.
const MAX_RANGE_TERMS: usize = 10;

/// A subset of Σ^k.
pub type Vectors = BTreeSet<Point>;

/// v ≤ v′, in every component.
pub fn leq(v: &Point, v_prime: &Point) -> bool {
    v.iter_ones().all(|i| v_prime.get(i))
}

/// Min V: the members with no other below them.
pub fn min(vectors: &Vectors) -> Vectors {
    let is_minimal = |v: &&Point| !vectors.iter().any(|other| other != *v && leq(other, v));
    vectors.iter().filter(is_minimal).cloned().collect()
}

/// Mon(V): the monotone function that holds on and above the members.
pub fn mon(vectors: &Vectors) -> Dnf {
    vectors.iter().map(tau).collect()
}

/// σ_v: the term that holds at v alone.
pub fn sigma(v: &Point) -> Term {
    Term::of_point(v)
}

/// τ_v: the term that holds on and above v.
pub fn tau(v: &Point) -> Term {
    v.iter_ones().map(|i| Literal::new(i, true)).collect()
}

/// τ_w(T): the conjunction of the terms t_i with w_i = 1.
pub fn tau_of(w: &Point, terms: &[Term]) -> Term {
    w.iter_ones().flat_map(|i| terms[i].iter()).collect()
}

/// FALSE, as the term `x1 & !x1`.
pub fn false_term() -> Term {
    [true, false].into_iter().map(|value| Literal::new(0, value)).collect()
}

/// R_w: the terms that deny one literal of each t_i with w_i = 0, and none of τ_w(T).
pub fn r_w(w: &Point, terms: &[Term]) -> BTreeSet<Term> {
    let tau_w = tau_of(w, terms);
    let mut rs = BTreeSet::from([Term::default()]);
    for t_i in (0..w.len()).filter(|&i| !w.get(i)).map(|i| &terms[i]) {
        let deniable = || t_i.iter().filter(|&y| !tau_w.contains(y));
        rs = rs.iter().flat_map(|r| deniable().map(|y| r.with(!y))).collect();
        rs.retain(|r| !r.is_contradictory());
    }
    rs
}

/// The levels M_{W,l} of a set W, and what is built from them.
#[derive(Clone, Debug)]
pub struct Levels<'a> {
    f: &'a KTerm,
    set: &'a Vectors,
    /// M_{W,0} to M_{W,k+1}.
    levels: Vec<Vectors>,
}

impl<'a> Levels<'a> {
    /// The levels of W = `set` for the target `f`.
    pub fn new(f: &'a KTerm, set: &'a Vectors) -> Self {
        let mut this = Self { f, set, levels: vec![Vectors::from([Point::zeros(f.k())])] };
        for l in 1..=f.k() + 1 {
            let above = this.levels[l - 1].iter().flat_map(|w| this.changes_above(w)).collect();
            this.levels.push(min(&above));
        }
        this
    }

    fn g(&self, w: &Point) -> bool {
        self.f.outer().eval(w.iter())
    }

    fn changes_above(&self, w: &Point) -> impl Iterator<Item = Point> {
        self.set.iter().filter(move |above| leq(w, above) && self.g(w) != self.g(above)).cloned()
    }

    /// M_{W,l}.
    ///
    /// # Panics
    /// If `l` is above k + 1.
    pub fn m_l(&self, l: usize) -> &Vectors {
        &self.levels[l]
    }

    /// M_W, the union of the levels 1 to k.
    pub fn m(&self) -> Vectors {
        self.levels[1..=self.f.k()].iter().flatten().cloned().collect()
    }

    /// d_{W,l} = Mon(M_{W,l}).
    pub fn d(&self, l: usize) -> Dnf {
        mon(self.m_l(l))
    }

    /// sign_g(l): the value of g on level l.
    pub fn sign(&self, l: usize) -> bool {
        self.g(&Point::zeros(self.f.k())) ^ (l % 2 == 1)
    }

    /// child_W(w): the least members of W above w at which g differs from g(w).
    pub fn child(&self, w: &Point) -> Vectors {
        min(&self.changes_above(w).collect())
    }

    /// g̃_W = g(0^k) ⊕ d_{W,1} ⊕ ... ⊕ d_{W,k}.
    pub fn g_tilde(&self) -> Outer {
        let ds = Vec::from_iter((1..=self.f.k()).map(|l| self.d(l)));
        let value = |w: Point| self.sign(ds.iter().filter(|d| d.eval(&w)).count());
        Outer::Table(Point::all(self.f.k()).map(value).collect())
    }

    /// T̃_W. Term i has the literals common to the τ_w(T) with w in M_W and w_i = 1.
    pub fn t_tilde(&self) -> Vec<Term> {
        let m_w = self.m();
        let common = |a: Term, b: Term| a.iter().filter(|&y| b.contains(y)).collect();
        let term = |i| {
            let taus = m_w.iter().filter(|w| w.get(i)).map(|w| tau_of(w, self.f.terms()));
            taus.reduce(common).unwrap_or_else(false_term)
        };
        (0..self.f.k()).map(term).collect()
    }

    /// g̃_W ∘ T̃_W, the approximation of Lemma 2.
    pub fn approximation(&self) -> KTerm {
        KTerm::new(self.t_tilde(), self.g_tilde()).expect("both have k terms")
    }
}

/// range(T), with the mass of each cell {v | T(v) = w} in its class.
#[derive(Clone, Debug)]
pub struct Range {
    g: Outer,
    k: usize,
    masses: BTreeMap<Point, f64>,
}

impl Range {
    /// The exact masses under `distribution`, for a target of at most 10 terms.
    pub fn new(f: &KTerm, distribution: &dyn Distribution) -> Result<Self> {
        let too_large =
            || Error::Invalid(format!("{} terms are too many to list their range", f.k()));
        if f.k() > MAX_RANGE_TERMS {
            return Err(too_large());
        }
        let examples = Examples::new(f, distribution, oracles::stream(0, &[]))?;
        let g: Bits = Point::all(f.k()).map(|w| f.outer().eval(w.iter())).collect();
        let mut masses = BTreeMap::new();
        for (cell, w) in Point::all(f.k()).enumerate() {
            // A cell's mass is the error of the function that is wrong on that cell alone.
            let mut wrong = g.clone();
            wrong.flip(cell);
            let wrong = KTerm::new(f.terms().to_vec(), Outer::Table(wrong));
            let errors = examples.errors(&wrong.expect("the table has 2^k bits"))?;
            if !errors.exact {
                return Err(too_large());
            }
            masses.extend((errors.worst() > 0.0).then_some((w, errors.worst())));
        }
        Ok(Self { g: f.outer().clone(), k: f.k(), masses })
    }

    /// D^{g(w)}(σ_w(T)).
    pub fn mass(&self, w: &Point) -> f64 {
        self.masses.get(w).copied().unwrap_or(0.0)
    }

    /// range(T).
    pub fn all(&self) -> Vectors {
        self.at_least(0.0)
    }

    /// range_{≥q}(T).
    pub fn at_least(&self, q: f64) -> Vectors {
        self.masses.keys().filter(|w| self.mass(w) >= q).cloned().collect()
    }

    /// range⁺_{≥q}(T) if `label` is true, and range⁻_{≥q}(T) if not.
    pub fn of_class(&self, label: bool, q: f64) -> Vectors {
        self.at_least(q).into_iter().filter(|w| self.g.eval(w.iter()) == label).collect()
    }

    /// W̃: the vectors of the range that lie below one of their class with mass ε/2^(k+1) or more.
    pub fn w_tilde(&self, epsilon: f64) -> Vectors {
        let below_heavy = |label| {
            let heavy = self.of_class(label, epsilon / f64::from(2 << self.k));
            self.of_class(label, 0.0)
                .into_iter()
                .filter(move |w| heavy.iter().any(|top| leq(w, top)))
        };
        [false, true].into_iter().flat_map(below_heavy).collect()
    }
}
