//! Random functions of k terms.

use boolcore::{Bits, KTerm, Literal, Outer, Term};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};

use crate::problem::{require_k, require_vars};
use crate::{Error, Result, Rng};

/// The most terms under a random g, whose truth table has 2^k bits.
const MAX_RANDOM_TERMS: usize = 20;

/// The g of a planted g(t1..tk).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OuterKind {
    /// Some term holds.
    Or,
    /// An odd number of terms hold.
    Xor,
    /// More than half of the terms hold.
    Majority,
    /// A random truth table that depends on every term.
    #[default]
    Random,
}

impl OuterKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Or, Self::Xor, Self::Majority, Self::Random];

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Majority => "majority",
            Self::Random => "random",
        }
    }

    fn plant(self, k: usize, rng: &mut Rng) -> Outer {
        match self {
            Self::Or => Outer::AnyOf,
            Self::Xor => Outer::Odd,
            Self::Majority => Outer::Count((0..=k).map(|holding| 2 * holding > k).collect()),
            Self::Random => loop {
                let table = Bits::random(1 << k, rng);
                let matters = |i: usize| (0..1 << k).any(|w| table.get(w) != table.get(w ^ 1 << i));
                if (0..k).all(matters) {
                    break Outer::Table(table);
                }
            },
        }
    }
}

/// The number of variables, the sizes of the terms and the kind of g of a function of k terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    vars: usize,
    term_sizes: Vec<usize>,
    outer: OuterKind,
    /// The number of variables that the terms share, if they do.
    pool: Option<usize>,
}

impl Shape {
    /// Terms of these sizes with no variable in common.
    pub fn new(vars: usize, term_sizes: impl Into<Vec<usize>>, outer: OuterKind) -> Result<Self> {
        Self { vars, term_sizes: term_sizes.into(), outer, pool: None }.checked()
    }

    /// Terms of these sizes that each draw their variables from one pool of `pool` variables.
    /// Such a target may have a shorter form, or be constant.
    pub fn shared(
        vars: usize,
        term_sizes: impl Into<Vec<usize>>,
        outer: OuterKind,
        pool: usize,
    ) -> Result<Self> {
        Self { vars, term_sizes: term_sizes.into(), outer, pool: Some(pool) }.checked()
    }

    fn checked(self) -> Result<Self> {
        let (vars, k, used) = (self.vars, self.k(), self.used_vars());
        require_vars(vars)?;
        require_k(k)?;
        let complaint = if self.term_sizes.contains(&0) {
            "a term needs at least one literal".into()
        } else if used > vars {
            format!("the terms need {used} variables, and there are {vars}")
        } else if let Some(size) = self.term_sizes.iter().find(|&&size| size > used) {
            format!("a term of {size} literals does not fit on {used} shared variables")
        } else if self.outer == OuterKind::Random && k > MAX_RANDOM_TERMS {
            format!("a random outer function takes at most {MAX_RANDOM_TERMS} terms, not {k}")
        } else {
            return Ok(self);
        };
        Err(Error::Invalid(complaint))
    }

    fn used_vars(&self) -> usize {
        self.pool.unwrap_or_else(|| self.term_sizes.iter().copied().fold(0, usize::saturating_add))
    }

    /// n.
    pub fn vars(&self) -> usize {
        self.vars
    }

    /// The number of terms.
    pub fn k(&self) -> usize {
        self.term_sizes.len()
    }

    /// The number of literals of each term.
    pub fn term_sizes(&self) -> &[usize] {
        &self.term_sizes
    }

    /// The kind of g.
    pub fn outer(&self) -> OuterKind {
        self.outer
    }

    /// A random target of this shape.
    pub fn plant(&self, rng: &mut Rng) -> KTerm {
        let mut pool = index::sample(rng, self.vars, self.used_vars()).into_vec();
        let term = |&size: &usize| -> Term {
            let vars = match self.pool {
                Some(_) => pool.sample(rng, size).copied().collect(),
                None => pool.split_off(pool.len() - size),
            };
            vars.into_iter().map(|var| Literal::new(var, rng.random())).collect()
        };
        let terms = self.term_sizes.iter().map(term).collect();
        KTerm::new(terms, self.outer.plant(self.k(), rng)).expect("g was made for k terms")
    }
}
