//! The work counter of Lemma 7, its budget, and an estimate made in advance.

use oracles::{Control, Error, PacProblem, Result};

/// Finding a term in a hash table.
pub(super) const LOOK_UP: usize = 16;
/// Keeping a byte. Memory is charged as work, so one budget bounds both.
const KEEP_BYTE: usize = 32;
/// What a term or a point takes in a table beyond its bits.
const ENTRY_BYTES: usize = 80;
/// The work between two looks at the control: about a millisecond.
const BETWEEN_CHECKS: u64 = 1 << 20;

/// Counts operations on words, of which a core does about 10^9 a second, and ends them at a budget.
#[derive(Clone, Debug)]
pub struct Work {
    spent: u64,
    budget: u64,
    control: Control,
    /// The work up to which there is nothing to check.
    cleared: u64,
}

impl Work {
    /// A counter at zero. The stage that passes `budget` gets [`Error::BudgetSpent`].
    pub fn new(budget: u64) -> Self {
        Self { spent: 0, budget, control: Control::default(), cleared: 0 }
    }

    /// The same counter, which also ends the work when `control` says so.
    pub fn under(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// The work so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub(super) fn spend(&mut self, units: usize) -> Result<()> {
        self.spent += units as u64;
        if self.spent > self.cleared { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.control.check()?;
        self.cleared = self.spent.saturating_add(BETWEEN_CHECKS).min(self.budget);
        if self.spent > self.budget { Err(Error::BudgetSpent) } else { Ok(()) }
    }
}

/// The cost of keeping a vector of this many bits.
pub(super) fn keep(bits: usize) -> usize {
    KEEP_BYTE * (ENTRY_BYTES + bits / 8)
}

/// The number of satisfiable terms of at most `len` literals over `vars` variables.
pub(super) fn term_count(vars: usize, len: usize) -> f64 {
    let (mut exactly, mut total) = (1.0, 1.0);
    for size in 1..=len.min(vars) {
        exactly *= 2.0 * (vars + 1 - size) as f64 / size as f64;
        total += exactly;
    }
    total
}

/// What LEARN is likely to need before it can try its first hypothesis.
pub(super) struct Estimate {
    /// The terms of U. Each level adds k literals, so it has about all those of up to k².
    pub(super) terms: f64,
    pub(super) work: f64,
}

impl Estimate {
    /// The estimate for samples of `rows` examples together.
    pub(super) fn new(problem: &PacProblem, rows: f64) -> Self {
        let (vars, k) = (problem.vars(), problem.k());
        let distinct = rows.min((vars as f64).exp2());
        let terms = term_count(vars, k * k);
        let planes = (rows / distinct).log2() + 2.0;

        let sampling = distinct * keep(vars) as f64;
        let triples = 2.0 * term_count(vars, k * (k - 1)) * term_count(vars, k);
        let listing = triples * LOOK_UP as f64 + 3.0 * terms * keep(2 * vars) as f64;
        let counting = terms * distinct / 64.0 * (planes + (k * k) as f64);
        // A sample that misses most points has common literals by chance, so U has longer terms.
        let per_pair = if distinct < rows { 0.25 } else { 1.5 };
        let intersecting = if k > 1 { per_pair * terms * terms } else { 0.0 };
        Self { terms, work: sampling + listing + counting + intersecting }
    }
}
