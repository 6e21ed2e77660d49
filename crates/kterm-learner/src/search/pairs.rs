//! A beam search over whole parities of two-literal terms.
//!
//! Each such term in a parity halves every correlation with the label, and a handful hide it from
//! any search for one term. But XORing a true term into the label doubles them again. So the
//! beam keeps thousands of faint partial parities, and follows each until one grows.

use boolcore::{Literal, Term, kernels};
use rustc_hash::FxHashSet;

use super::best::Best;
use super::climber::{Candidate, Climber};
use super::kernels::PackedColumns;
use super::parity::Block;
use super::sample::cover;
use crate::threads;

/// The partials that one thread takes at a time.
const BATCH: usize = 32;

type Pair = [Literal; 2];

/// A partial parity: the XOR of some terms of two literals, in order.
type Partial = Vec<Pair>;

impl Climber<'_> {
    /// A parity of two-literal terms that beats a constant, found in about `allowance` work.
    pub(super) fn parity_of_pairs(&self, allowance: u64) -> Option<Candidate> {
        let (vars, each) =
            (self.stage.vars(), self.stage.total.errors().min(self.tuning().pair_rows));
        let partial_work = (vars * vars).saturating_mul(each / 200 + 12) + 20_000;
        let screen_work = vars * (each / 100 + 20) + 2000;
        // The levels narrow, so all together cost a few times the first.
        let all_levels = 3 * (partial_work + self.tuning().screened_per_partial * screen_work);
        let width = usize::try_from(allowance / all_levels as u64).ok().filter(|&w| w > 0)?;
        let block = self.block(&self.stage.all, each);
        let search =
            PairSearch { climber: self, packed: block.packed(), block, partial_work, screen_work };
        let mut now = self.score(Vec::new());
        let (mut partials, mut width, mut screened) = (vec![Vec::new()], width, width);
        for faint in self.tuning().faint_correlations {
            let extended = search.extend(&partials, self.tuning().screened_per_partial * screened);
            partials = search.screen(extended, width, faint);
            (screened, width) = (width, width.div_ceil(self.tuning().narrowing));
            let parts = partials.first()?.iter().map(|pair| self.part(Term::from(pair.to_vec())));
            if self.try_move(&mut now, parts.collect()) {
                return Some(now);
            }
        }
        None
    }
}

struct PairSearch<'a> {
    climber: &'a Climber<'a>,
    /// It has as many positive as negative rows, so that a constant has no correlation.
    block: Block,
    packed: PackedColumns,
    partial_work: usize,
    screen_work: usize,
}

impl PairSearch<'_> {
    /// The labels XORed with the terms of a partial.
    fn residual(&self, partial: &Partial) -> Vec<u64> {
        let (mut residual, block) = (self.block.labels.clone(), &self.block);
        for pair in partial {
            let cover = cover(pair, &block.all, |var| &block.columns[var]);
            residual.iter_mut().zip(cover).for_each(|(residual, cover)| *residual ^= cover);
        }
        residual
    }

    /// About `count` partials with one more term: those that correlate most with the label.
    fn extend(&self, partials: &[Partial], count: usize) -> Vec<Partial> {
        let mut best = Best::new(count, 0.0);
        // Each batch starts from the bar that those before it have set.
        for batch in partials.chunks(BATCH).take_while(|_| !self.climber.control.should_stop()) {
            let (work, bar) = (batch.len() * self.partial_work, best.bar());
            self.climber.spend(work);
            let found =
                threads::map(batch.len(), work, |partial| self.next_terms(&batch[partial], bar));
            for (partial, terms) in batch.iter().zip(found) {
                terms
                    .into_iter()
                    .for_each(|(strength, pair)| best.offer(strength, (partial, pair)));
            }
        }
        let extended = best.into_sorted().into_iter().map(|(_, (partial, pair))| {
            let mut extended = [partial.as_slice(), &[pair]].concat();
            extended.sort_unstable();
            extended
        });
        let mut seen = FxHashSet::default();
        extended.filter(|partial| seen.insert(partial.clone())).collect()
    }

    /// The terms that take a partial's correlation, doubled, above `bar`.
    ///
    /// With values written as 1 and -1, the term on `a` and `b` is (1 + a + b - ab) / 2. So the
    /// correlations of all terms follow from those of the columns and of their pairs.
    fn next_terms(&self, partial: &Partial, bar: f32) -> Vec<(f32, Pair)> {
        let (residual, block, mut found) = (self.residual(partial), &self.block, Vec::new());
        let whole = block.correlation(kernels::count_ones(&residual));
        let single = |column: &Vec<u64>| block.correlation(kernels::count_xor(&residual, column));
        let singles = Vec::from_iter(block.columns.iter().map(single));
        self.packed.each_distance(&residual, 0, |one, distances| {
            let others = (one + 1..).zip(singles[one + 1..].iter().zip(distances));
            for (other, (single, &distance)) in others {
                let both = block.correlation(distance as usize);
                for (value, sign) in [(true, 1), (false, -1)] {
                    // The better sign of the second literal makes these two add up.
                    let (base, rest) = (whole + sign * singles[one], single - sign * both);
                    let strength = base.abs() + rest.abs();
                    if strength > bar as i32 {
                        let second = Literal::new(other, (base < 0) == (rest < 0));
                        found.push((strength as f32, [Literal::new(one, value), second]));
                    }
                }
            }
        });
        found.retain(|(_, pair)| !partial.contains(pair));
        found
    }

    /// The `width` partials that are likeliest to be true, best first.
    ///
    /// What is left of a parity after a true partial correlates as much with each column of its
    /// two-literal terms as with a constant. That is far cheaper to see than the next term.
    fn screen(&self, mut partials: Vec<Partial>, width: usize, faint: f32) -> Vec<Partial> {
        let block = &self.block;
        let deviation = (block.rows as f32).sqrt();
        let share = (self.climber.tuning().hidden_columns / block.columns.len() as f32).min(0.5);
        // The log likelihood ratio of a column, by its correlation.
        let evidence = Vec::from_iter((0..6 * deviation as usize).map(|correlation| {
            let ratio =
                (faint * correlation as f32 / deviation).cosh() / (faint * faint / 2.0).exp();
            (1.0 - share + share * ratio).ln()
        }));
        let strength = |distance: usize| block.correlation(distance).unsigned_abs() as usize;
        let (batches, work) =
            (Vec::from_iter(partials.chunks(BATCH)), partials.len() * self.screen_work);
        self.climber.spend(work);
        let scores = threads::map(batches.len(), work, |batch| {
            if self.climber.control.should_stop() {
                return vec![f32::MIN; batches[batch].len()];
            }
            let residuals =
                Vec::from_iter(batches[batch].iter().map(|partial| self.residual(partial)));
            let mut scores = Vec::with_capacity(BATCH);
            self.packed.each_distance_to(&residuals, |distances| {
                let correlation =
                    strength(kernels::count_ones(&residuals[scores.len()])) as f32 / deviation;
                let of =
                    |&distance: &u32| evidence[strength(distance as usize).min(evidence.len() - 1)];
                scores.push(faint * correlation + distances.iter().map(of).sum::<f32>());
            });
            scores
        });
        let mut best = Best::new(width, f32::MIN);
        partials
            .drain(..)
            .zip(scores.concat())
            .for_each(|(partial, score)| best.offer(score, partial));
        best.into_sorted().into_iter().map(|(_, partial)| partial).collect()
    }
}
