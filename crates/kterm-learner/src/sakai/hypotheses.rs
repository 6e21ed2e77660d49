//! The last loop of Figure 1: the search of H = {g′(U)} for an h with few errors.

use boolcore::{Bits, KTerm, Outer};
use oracles::{Error, PacProblem, Result, StopReason};
use rustc_hash::FxHashMap;

use super::samples::to_term;
use super::work::{LOOK_UP, keep};
use super::{Candidates, Samples, Work};

/// The most terms: H has 2^(2^k) functions g′ for each tuple.
pub(super) const MAX_K: usize = 4;

/// A number of examples of S⁻ and one of S⁺.
type Sizes = [u64; 2];

/// How the search of H ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The first h that passed, or else the one with the fewest errors of those tried.
    pub h: KTerm,
    /// Whether h errs on less than 3ε/4 of each sample. If not, H or the budget ran out.
    pub passed: bool,
    /// The tuples of terms that were tried or ruled out.
    pub tuples: u64,
    /// Why the search ended. It gives up when H has run out.
    pub stop: StopReason,
}

impl Candidates {
    /// The first h of H that errs on less than 3ε/4 of each sample.
    ///
    /// The paper leaves the order open. Here a tuple is a set of up to k terms other than TRUE and
    /// FALSE, since g′ can reorder, repeat and ignore its inputs. Tuples come in the order of their
    /// longest term, then their next longest, and so on; of the g′ that pass for a tuple, the one
    /// with the fewest errors is first.
    pub fn first_h(
        &self,
        problem: &PacProblem,
        samples: &Samples,
        work: &mut Work,
    ) -> Result<Selection> {
        require_few_terms(problem)?;
        let totals = samples.classes.each_ref().map(|sample| sample.size);
        let always = Bits::zeros(2 * samples.vars());
        let mut search = Search {
            terms: self.u_hat.strip_prefix(std::slice::from_ref(&always)).unwrap_or(&self.u_hat),
            alone: Vec::new(),
            samples,
            totals,
            too_many: totals.map(|total| (0.75 * problem.epsilon() * total as f64).ceil() as u64),
            tuple: Vec::new(),
            conjunctions: vec![always.clone(); 1 << problem.k()],
            covered: vec![totals; 1 << problem.k()],
            known: FxHashMap::default(),
            selection: Selection {
                h: KTerm::constant(false),
                passed: false,
                tuples: 0,
                stop: StopReason::GaveUp,
            },
            least_error: f64::INFINITY,
            work,
        };
        let stop = match search.visit(problem.k()) {
            _ if search.selection.passed => StopReason::Done,
            Ok(()) => StopReason::GaveUp,
            Err(error) => error.into_stop_reason()?,
        };
        Ok(Selection { stop, ..search.selection })
    }
}

pub(super) fn require_few_terms(problem: &PacProblem) -> Result<()> {
    match problem.k() {
        ..=MAX_K => Ok(()),
        k => Err(Error::Invalid(format!(
            "LEARN is hopeless at k = {k}: it tries 2^(2^{k}) outer functions for each tuple of \
             terms. Its limit is k = {MAX_K}; the learner \"search\" goes further"
        ))),
    }
}

struct Search<'a> {
    terms: &'a [Bits],
    /// The examples that each term covers, as far as the search has come.
    alone: Vec<Sizes>,
    samples: &'a Samples,
    totals: Sizes,
    /// 3εm/4, rounded up.
    too_many: Sizes,
    /// The places in `terms` of the tuple U, in falling order.
    tuple: Vec<usize>,
    /// τ_w(U) for each w, as a number in which bit i is w_i.
    conjunctions: Vec<Bits>,
    /// The examples that each τ_w(U) covers.
    covered: Vec<Sizes>,
    /// The same for every conjunction so far, since many tuples share one.
    known: FxHashMap<Bits, Sizes>,
    selection: Selection,
    least_error: f64,
    work: &'a mut Work,
}

impl Search<'_> {
    /// Tries the tuple, then the tuple with up to `room` earlier terms, until one passes.
    fn visit(&mut self, room: usize) -> Result<()> {
        let cells = self.cells();
        self.try_outers(&cells[..1 << self.tuple.len()])?;
        if room == 0 {
            return Ok(());
        }
        let last = self.tuple.last().copied();
        for next in 0..last.unwrap_or(self.terms.len()) {
            if self.selection.passed {
                break;
            }
            self.selection.tuples += 1;
            self.work.spend(2)?;
            if last.is_none() || room > 1 || self.may_finish(cells[0], self.alone[next]) {
                self.push(next)?;
                if last.is_none() {
                    self.alone.push(self.covered[1]);
                }
                self.visit(room - 1)?;
                self.tuple.pop();
            }
        }
        Ok(())
    }

    /// Whether a last term that covers `alone` could pass, when the others leave `uncovered`. On
    /// those examples h is a constant, or has one value z just where the last term holds.
    #[inline]
    fn may_finish(&self, uncovered: Sizes, alone: Sizes) -> bool {
        let is_few = |z: usize| uncovered[z] < self.too_many[z];
        let misses_few = |z: usize| uncovered[z] < alone[z] + self.too_many[z];
        let takes_few = |z: usize| uncovered[z] + alone[z] < self.totals[z] + self.too_many[z];
        (0..2).any(|z| is_few(z) || misses_few(z) && takes_few(1 - z))
    }

    fn push(&mut self, next: usize) -> Result<()> {
        let half = 1 << self.tuple.len();
        self.tuple.push(next);
        let (without, with) = self.conjunctions.split_at_mut(half);
        for (w, (without, with)) in without.iter().zip(with).enumerate() {
            *with &= without;
            *with |= without;
            *with |= &self.terms[next];
            self.work.spend(2 * LOOK_UP)?;
            self.covered[half + w] = match self.known.get(with) {
                Some(&sizes) => sizes,
                None => {
                    let (term, mut sizes) = (to_term(with), [0; 2]);
                    if !term.is_contradictory() {
                        for (size, sample) in sizes.iter_mut().zip(&self.samples.classes) {
                            *size = sample.satisfying(&term, self.work)?.1;
                        }
                    }
                    self.work.spend(keep(with.len()))?;
                    *self.known.entry(with.clone()).or_insert(sizes)
                }
            };
        }
        Ok(())
    }

    /// The examples with U(v) = w for each w, from `covered` by inclusion and exclusion.
    fn cells(&self) -> [Sizes; 1 << MAX_K] {
        let (mut cells, count) = ([[0; 2]; 1 << MAX_K], 1 << self.tuple.len());
        cells[..count].copy_from_slice(&self.covered[..count]);
        for bit in (0..self.tuple.len()).map(|i| 1 << i) {
            for w in (0..count).filter(|w| w & bit == 0) {
                cells[w] = [0, 1].map(|z| cells[w][z] - cells[w | bit][z]);
            }
        }
        cells
    }

    /// Tries every g′, as a truth table, on the tuple with these cells.
    fn try_outers(&mut self, cells: &[Sizes]) -> Result<()> {
        let share = |sizes: Sizes, z: usize| sizes[z] as f64 / self.totals[z] as f64;
        let error = |sizes: Sizes| share(sizes, 0) + share(sizes, 1);
        let errors = |g: u64| {
            let wrong = |z| cells.iter().enumerate().filter(move |(w, _)| g >> w & 1 != z as u64);
            [0, 1].map(|z| wrong(z).map(|(_, cell)| cell[z]).sum::<u64>())
        };
        // No g′ has a smaller sum of errors than the one that follows each cell's majority.
        let leaning = |&cell: &Sizes| u64::from(share(cell, 1) > share(cell, 0));
        let majority = cells.iter().rfold(0, |g, cell| g << 1 | leaning(cell));
        let unavoidable = error(errors(majority));

        let mut passing = None;
        if unavoidable < error(self.too_many) {
            self.work.spend(cells.len() << cells.len())?;
            let passes =
                |&g: &u64| errors(g).iter().zip(self.too_many).all(|(&has, bar)| has < bar);
            let by_error = |&a: &u64, &b: &u64| error(errors(a)).total_cmp(&error(errors(b)));
            passing = (0..1 << cells.len()).filter(passes).min_by(by_error);
        }
        if passing.is_some() || unavoidable < self.least_error {
            let g = Bits::from_words(vec![passing.unwrap_or(majority)], cells.len());
            let terms = self.tuple.iter().map(|&place| to_term(&self.terms[place])).collect();
            self.selection.h =
                KTerm::new(terms, Outer::Table(g)).expect("g has a bit for each cell");
            self.selection.passed = passing.is_some();
            self.least_error = unavoidable;
        }
        Ok(())
    }
}
