//! The built-in distributions.

use rand::RngExt;
use rand::seq::index;

use super::weighted::is_weight;
use super::{Distribution, Step};
use crate::problem::{require_open_unit, require_smoothness, require_vars};
use crate::{Error, Result, Rng};

/// The variables that set a point's weight in [`Family::Bounded`]. Each doubles the states.
const BOUNDED_VARS: usize = 3;

/// A built-in kind of p-smooth distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Family {
    /// Every point is equally likely. Its smoothness is 1, whatever p is asked for.
    Uniform,
    /// Independent variables, with odds drawn from p to 1/p.
    #[default]
    Product,
    /// q-bounded, with q = 1/p: no point is more than q times as likely as any other. Three
    /// variables set a point's weight together.
    Bounded,
    /// Each variable tends to copy the one before it.
    Markov,
    /// Each step away from a random centre costs the full factor p. No p-smooth distribution
    /// gives less mass to a term than this one gives to a term of literals false at the centre.
    Unkind,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 5] =
        [Self::Uniform, Self::Product, Self::Bounded, Self::Markov, Self::Unkind];

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Product => "product",
            Self::Bounded => "q-bounded",
            Self::Markov => "markov",
            Self::Unkind => "unkind",
        }
    }

    /// A random member over `vars` variables. Its smoothness is `p`, except that it is 1 for
    /// [`Uniform`](Self::Uniform) and for [`Markov`](Self::Markov) on one variable.
    pub fn build(self, vars: usize, p: f64, rng: &mut Rng) -> Result<Box<dyn Distribution>> {
        require_vars(vars)?;
        require_smoothness(p)?;
        Ok(match self {
            Self::Uniform => Box::new(Product::uniform(vars)),
            Self::Product => {
                let mut odds: Vec<_> =
                    (0..vars).map(|_| p.powf(rng.random_range(-1.0..=1.0))).collect();
                odds[rng.random_range(0..vars)] = p;
                Box::new(Product { weights: odds.into_iter().map(|odds| [1.0, odds]).collect() })
            }
            Self::Bounded => {
                let chosen = index::sample(rng, vars, vars.min(BOUNDED_VARS)).into_vec();
                let mut weights: Vec<_> =
                    (0..1 << chosen.len()).map(|_| p.powf(rng.random())).collect();
                let heaviest = rng.random_range(0..weights.len());
                (weights[heaviest], weights[heaviest ^ 1]) = (1.0, p);
                Box::new(Weighted::new(vars, &chosen, weights)?)
            }
            // Flipping an inner variable can make two changes.
            Self::Markov => Box::new(Markov { vars, change: if vars > 2 { p.sqrt() } else { p } }),
            Self::Unkind => {
                let lean = |_| if rng.random() { [1.0, p] } else { [p, 1.0] };
                Box::new(Product { weights: (0..vars).map(lean).collect() })
            }
        })
    }
}

fn require_probability(chance: f64) -> Result<()> {
    require_open_unit("a probability", chance)
}

/// Independent variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    /// For each variable, the weights of 0 and of 1.
    weights: Vec<[f64; 2]>,
}

impl Product {
    /// Variable `i` is 1 with probability `ones[i]`.
    pub fn new(ones: &[f64]) -> Result<Self> {
        ones.iter().copied().try_for_each(require_probability)?;
        Ok(Self { weights: ones.iter().map(|&one| [1.0 - one, one]).collect() })
    }

    /// The uniform distribution.
    pub fn uniform(vars: usize) -> Self {
        Self { weights: vec![[1.0; 2]; vars] }
    }
}

impl Distribution for Product {
    fn vars(&self) -> usize {
        self.weights.len()
    }

    fn step(&self, var: usize, _state: usize, value: bool) -> Step {
        Step { weight: self.weights[var][usize::from(value)], state: 0 }
    }
}

/// A chain in which the first variable is a fair coin and each other leans on the one before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Markov {
    vars: usize,
    /// The odds that a variable differs from the one before it.
    change: f64,
}

impl Markov {
    /// Each variable equals the one before it with probability `stay`.
    pub fn new(vars: usize, stay: f64) -> Result<Self> {
        require_probability(stay)?;
        Ok(Self { vars, change: (1.0 - stay) / stay })
    }
}

impl Distribution for Markov {
    fn vars(&self) -> usize {
        self.vars
    }

    fn step(&self, var: usize, previous: usize, value: bool) -> Step {
        let state = usize::from(value);
        Step { weight: if var > 0 && state != previous { self.change } else { 1.0 }, state }
    }
}

/// Any distribution on a few variables, given as a table. The other variables are fair coins.
///
/// It is q-bounded, with q the largest weight over the smallest.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighted {
    vars: usize,
    /// Each chosen variable and its bit in the table's index, by variable.
    chosen: Vec<(usize, usize)>,
    weights: Vec<f64>,
}

impl Weighted {
    /// A point's weight is `weights[j]`, where bit `i` of `j` is the value of variable `chosen[i]`.
    pub fn new(vars: usize, chosen: &[usize], weights: Vec<f64>) -> Result<Self> {
        let mut chosen: Vec<_> = chosen.iter().copied().zip(0..).collect();
        chosen.sort_unstable();
        let distinct = chosen.is_sorted_by(|one, next| one.0 < next.0);
        let complaint = if !distinct || chosen.last().is_some_and(|last| last.0 >= vars) {
            format!("the chosen variables must be distinct and below {vars}")
        } else if 1usize.checked_shl(chosen.len() as u32) != Some(weights.len()) {
            format!("{0} variables need 2^{0} weights, not {1}", chosen.len(), weights.len())
        } else if let Some(bad) = weights.iter().find(|&&weight| !is_weight(weight)) {
            format!("a weight must be above 0 and finite, not {bad}")
        } else {
            return Ok(Self { vars, chosen, weights });
        };
        Err(Error::Invalid(complaint))
    }
}

impl Distribution for Weighted {
    fn vars(&self) -> usize {
        self.vars
    }

    fn step(&self, var: usize, state: usize, value: bool) -> Step {
        let Ok(place) = self.chosen.binary_search_by_key(&var, |chosen| chosen.0) else {
            return Step { weight: 1.0, state };
        };
        let state = state | usize::from(value) << self.chosen[place].1;
        if place + 1 == self.chosen.len() {
            Step { weight: self.weights[state], state: 0 }
        } else {
            Step { weight: 1.0, state }
        }
    }
}
