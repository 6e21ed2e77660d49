//! A beam search over whole parities of two-literal terms.
//!
//! Each such term in a parity halves every correlation with the label, and a handful hide it from
//! any search for one term. But XORing a true term into the label doubles them again. So the
//! beam keeps thousands of faint leads, and follows each until one grows.

use boolcore::{Literal, Term, kernels};
use rustc_hash::FxHashSet;

use super::best::Best;
use super::climber::{Candidate, Climber};
use super::kernels::PackedColumns;
use super::parity::Block;
use super::sample::cover;
use super::threads;

/// The most rows of each label that are used.
const ROWS_OF_EACH: usize = 32_768;

/// For each level, the correlation that a faint true lead has there, in standard deviations. It
/// doubles with each term, until it is plain.
const FAINT: [f32; 6] = [1.25, 2.5, 3.5, 3.5, 3.5, 3.5];

/// Each level keeps this many times fewer leads than the one before, as the true ones stand out.
const NARROWING: usize = 2;

/// For each lead that is extended, this many of the extensions are screened, which costs about
/// as much again.
const SCREENED_PER_LEAD: usize = 32;

/// About this many columns are in the two-literal terms that a true lead still lacks.
const HIDDEN_COLUMNS: f32 = 8.0;

/// The leads that one thread takes at a time.
const BATCH: usize = 32;

type Pair = [Literal; 2];

/// The XOR of some terms of two literals, in order.
type Lead = Vec<Pair>;

impl Climber<'_> {
    /// A parity of two-literal terms that beats a constant, found in about `allowance` work.
    pub(super) fn parity_of_pairs(&self, allowance: u64) -> Option<Candidate> {
        let (vars, each) = (self.stage.vars(), self.stage.total.errors().min(ROWS_OF_EACH));
        let lead_work = (vars * vars).saturating_mul(each / 200 + 12) + 20_000;
        let screen_work = vars * (each / 100 + 20) + 2000;
        // The levels narrow, so all together cost a few times the first.
        let all_levels = 3 * (lead_work + SCREENED_PER_LEAD * screen_work);
        let width = usize::try_from(allowance / all_levels as u64).ok().filter(|&w| w > 0)?;
        let block = self.block(&self.stage.all, each);
        let search =
            PairSearch { climber: self, packed: block.packed(), block, lead_work, screen_work };
        let mut now = self.score(Vec::new());
        let (mut leads, mut width, mut screened) = (vec![Vec::new()], width, width);
        for faint in FAINT {
            let extended = search.extend(&leads, SCREENED_PER_LEAD * screened);
            leads = search.screen(extended, width, faint);
            (screened, width) = (width, width.div_ceil(NARROWING));
            let parts = leads.first()?.iter().map(|pair| self.part(Term::from(pair.to_vec())));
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
    lead_work: usize,
    screen_work: usize,
}

impl PairSearch<'_> {
    /// The labels XORed with the terms of a lead.
    fn residual(&self, lead: &Lead) -> Vec<u64> {
        let (mut residual, block) = (self.block.labels.clone(), &self.block);
        for pair in lead {
            let cover = cover(pair, &block.all, |var| &block.columns[var]);
            residual.iter_mut().zip(cover).for_each(|(residual, cover)| *residual ^= cover);
        }
        residual
    }

    /// About `count` leads with one more term: those that correlate most with the label.
    fn extend(&self, leads: &[Lead], count: usize) -> Vec<Lead> {
        let mut best = Best::new(count, 0.0);
        // Each batch starts from the bar that those before it have set.
        for batch in leads.chunks(BATCH).take_while(|_| !self.climber.control.should_stop()) {
            let (work, bar) = (batch.len() * self.lead_work, best.bar());
            self.climber.spend(work);
            let found = threads::map(batch.len(), work, |lead| self.next_terms(&batch[lead], bar));
            for (lead, terms) in batch.iter().zip(found) {
                terms.into_iter().for_each(|(strength, pair)| best.offer(strength, (lead, pair)));
            }
        }
        let extended = best.into_sorted().into_iter().map(|(_, (lead, pair))| {
            let mut extended = [lead.as_slice(), &[pair]].concat();
            extended.sort_unstable();
            extended
        });
        let mut seen = FxHashSet::default();
        extended.filter(|lead| seen.insert(lead.clone())).collect()
    }

    /// The terms that take a lead's correlation, doubled, above `bar`.
    ///
    /// With values written as 1 and -1, the term on `a` and `b` is (1 + a + b - ab) / 2. So the
    /// correlations of all terms follow from those of the columns and of their pairs.
    fn next_terms(&self, lead: &Lead, bar: f32) -> Vec<(f32, Pair)> {
        let (residual, block, mut found) = (self.residual(lead), &self.block, Vec::new());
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
        found.retain(|(_, pair)| !lead.contains(pair));
        found
    }

    /// The `width` leads that are likeliest to be true, best first.
    ///
    /// What is left of a parity after a true lead correlates as much with each column of its
    /// two-literal terms as with a constant. That is far cheaper to see than the next term.
    fn screen(&self, mut leads: Vec<Lead>, width: usize, faint: f32) -> Vec<Lead> {
        let block = &self.block;
        let deviation = (block.rows as f32).sqrt();
        let share = (HIDDEN_COLUMNS / block.columns.len() as f32).min(0.5);
        // The log likelihood ratio of a column, by its correlation.
        let evidence = Vec::from_iter((0..6 * deviation as usize).map(|correlation| {
            let ratio =
                (faint * correlation as f32 / deviation).cosh() / (faint * faint / 2.0).exp();
            (1.0 - share + share * ratio).ln()
        }));
        let strength = |distance: usize| block.correlation(distance).unsigned_abs() as usize;
        let (batches, work) = (Vec::from_iter(leads.chunks(BATCH)), leads.len() * self.screen_work);
        self.climber.spend(work);
        let scores = threads::map(batches.len(), work, |batch| {
            if self.climber.control.should_stop() {
                return vec![f32::MIN; batches[batch].len()];
            }
            let residuals = Vec::from_iter(batches[batch].iter().map(|lead| self.residual(lead)));
            let mut scores = Vec::with_capacity(BATCH);
            self.packed.each_distance_to(&residuals, |distances| {
                let own =
                    strength(kernels::count_ones(&residuals[scores.len()])) as f32 / deviation;
                let of =
                    |&distance: &u32| evidence[strength(distance as usize).min(evidence.len() - 1)];
                scores.push(faint * own + distances.iter().map(of).sum::<f32>());
            });
            scores
        });
        let mut best = Best::new(width, f32::MIN);
        leads.drain(..).zip(scores.concat()).for_each(|(lead, score)| best.offer(score, lead));
        best.into_sorted().into_iter().map(|(_, lead)| lead).collect()
    }
}
