//! What a distribution is, and its smoothness (Sakai, Takimoto and Maruoka, Definition 3).

use boolcore::Point;
use rustc_hash::{FxHashMap, FxHashSet};

/// What reading one variable does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// A factor of the point's weight. It is above 0 and finite.
    pub weight: f64,
    /// What to remember when the next variable is read.
    pub state: usize,
}

/// A distribution on B_n, as a machine that reads a point from its first variable to its last.
///
/// The machine starts in state 0, and a point's probability is proportional to the product of the
/// weights of its steps. Any distribution with no impossible point has this form; the fewer its
/// states, the cheaper it is to condition on a class.
///
/// ```
/// use oracles::sampling::{Distribution, Step};
///
/// /// Points with an odd number of ones are half as likely as the others.
/// struct MostlyEven(usize);
///
/// impl Distribution for MostlyEven {
///     fn vars(&self) -> usize {
///         self.0
///     }
///
///     fn step(&self, var: usize, parity: usize, value: bool) -> Step {
///         let state = parity ^ usize::from(value);
///         Step { state, weight: if var + 1 == self.0 && state == 1 { 0.5 } else { 1.0 } }
///     }
/// }
///
/// assert_eq!(MostlyEven(1000).smoothness(), 0.5);
/// ```
pub trait Distribution: Send + Sync {
    /// n.
    fn vars(&self) -> usize;

    /// Reads that variable `var` has `value`, in the state that the variables before it led to.
    fn step(&self, var: usize, state: usize, value: bool) -> Step;

    /// D(`point`), times a constant that is the same for every point.
    fn weight(&self, point: &Point) -> f64 {
        let read = |so_far: Step, (var, value)| {
            let step = self.step(var, so_far.state, value);
            Step { weight: so_far.weight * step.weight, ..step }
        };
        point.iter().enumerate().fold(Step { weight: 1.0, state: 0 }, read).weight
    }

    /// The exact p: the least D(v) / D(v′) over all neighbours v and v′.
    fn smoothness(&self) -> f64 {
        // The machine reads v and v′ side by side. `alike` has its states before the variable at
        // which they differ, and `apart` the least ratio for each pair of states after it.
        let mut alike = FxHashSet::from_iter([0]);
        let mut apart = FxHashMap::<[usize; 2], f64>::default();
        for var in 0..self.vars() {
            let mut next = FxHashMap::default();
            for value in [false, true] {
                let parting = alike.iter().map(|&state| ([state; 2], 1.0, !value));
                let parted = apart.iter().map(|(&states, &ratio)| (states, ratio, value));
                for (states, ratio, other_value) in parting.chain(parted) {
                    let one = self.step(var, states[0], value);
                    let other = self.step(var, states[1], other_value);
                    let least = next.entry([one.state, other.state]).or_insert(f64::INFINITY);
                    *least = least.min(ratio * (one.weight / other.weight));
                }
            }
            let successors = |&state| [false, true].map(|value| self.step(var, state, value).state);
            alike = alike.iter().flat_map(successors).collect();
            apart = next;
        }
        apart.into_values().fold(1.0, f64::min)
    }
}
