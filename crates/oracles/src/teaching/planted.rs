//! Random read-once targets.

use std::collections::HashMap;

use boolcore::{Dnf, DnfWithExceptions, Literal, Point, ReadOnceDnf};
use rand::RngExt;
use rand::seq::index;

use crate::problem::require_vars;
use crate::{Error, Result, Rng};

/// The number of variables and the sizes of the terms of a read-once DNF.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    vars: usize,
    term_sizes: Vec<usize>,
}

impl Shape {
    /// Checks that terms of these sizes fit on `vars` variables.
    pub fn new(vars: usize, term_sizes: impl Into<Vec<usize>>) -> Result<Self> {
        require_vars(vars)?;
        let term_sizes = term_sizes.into();
        let used = term_sizes.iter().fold(0usize, |sum, &size| sum.saturating_add(size));
        if term_sizes.contains(&0) {
            Err(Error::Invalid("a term needs at least one literal".into()))
        } else if used > vars {
            Err(Error::Invalid(format!("the terms need {used} variables, and there are {vars}")))
        } else {
            Ok(Self { vars, term_sizes })
        }
    }

    /// n.
    pub fn vars(&self) -> usize {
        self.vars
    }

    /// The number of literals of each term.
    pub fn term_sizes(&self) -> &[usize] {
        &self.term_sizes
    }

    /// A uniformly random target of this shape.
    pub fn plant(&self, rng: &mut Rng) -> ReadOnceDnf {
        let mut vars = index::sample(rng, self.vars, self.term_sizes.iter().sum()).into_iter();
        let term =
            |&size| vars.by_ref().take(size).map(|v| Literal::new(v, rng.random())).collect();
        let dnf: Dnf = self.term_sizes.iter().map(term).collect();
        dnf.try_into().expect("the variables were drawn without replacement")
    }

    /// A random target, inverted at `count` distinct points, or at all 2^n if there are fewer.
    /// Every other point is drawn inside a term, so that both kinds of exception occur.
    pub fn plant_with_exceptions(&self, count: usize, rng: &mut Rng) -> DnfWithExceptions {
        let dnf = Dnf::from(self.plant(rng));
        let count = count.min(1 << self.vars.min(usize::BITS as usize - 1));
        let (mut exceptions, mut inside) = (Vec::new(), false);
        while exceptions.len() < count {
            let mut point = Point::random(self.vars, rng);
            if inside && !dnf.terms.is_empty() {
                dnf.terms[rng.random_range(0..dnf.terms.len())].satisfy(&mut point);
            }
            inside = !inside;
            if !exceptions.contains(&point) {
                exceptions.push(point);
            }
        }
        DnfWithExceptions { dnf, exceptions }
    }

    /// log2 of the number of targets of this shape: the yes-or-no answers that it takes, at
    /// least, to tell them apart.
    pub fn counting_bound(&self) -> f64 {
        let (mut bits, mut unused, mut alike) = (0.0, self.vars, HashMap::<usize, f64>::new());
        for run in self.term_sizes.chunk_by(PartialEq::eq) {
            let count = alike.entry(run[0]).or_default();
            for &size in run {
                for place in 1..=size {
                    bits += (2.0 * unused as f64 / place as f64).log2();
                    unused -= 1;
                }
                // Terms of one size have no order.
                *count += 1.0;
                bits -= count.log2();
            }
        }
        bits
    }
}
