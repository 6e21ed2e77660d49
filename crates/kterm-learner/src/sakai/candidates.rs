//! The sets U_l, U and Û of Figure 1.

use boolcore::{Bits, Columns, Literal, Term};
use oracles::{PacProblem, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::debug;

use super::analysis::false_term;
use super::samples::to_term;
use super::work::{LOOK_UP, keep, term_count};
use super::{Samples, Work, beta};

type Terms = FxHashSet<Bits>;

/// The terms from which LEARN builds its hypotheses. Each set is listed with short terms first.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// U_0 to U_k.
    levels: Vec<Terms>,
    u: Terms,
    /// Û, in order, without FALSE.
    pub(super) u_hat: Vec<Bits>,
}

impl Candidates {
    /// Runs Figure 1 from U_0 to Û.
    pub fn new(problem: &PacProblem, samples: &Samples, work: &mut Work) -> Result<Self> {
        let (k, always) = (problem.k(), Bits::zeros(2 * samples.vars()));
        let mut expansion = Expansion {
            samples,
            least_share: 0.75 * beta(problem),
            known: FxHashMap::default(),
            scratch: always.clone(),
            found: Terms::default(),
            work,
        };
        let mut levels = vec![Terms::from_iter([always])];
        for l in 1..=k {
            for s in &levels[l - 1] {
                expansion.visit(&mut s.clone(), &mut Vec::new(), k)?;
            }
            levels.push(std::mem::take(&mut expansion.found));
            debug!("U_{l} has {} terms", levels[l].len());
        }
        drop(expansion);
        let u: Terms = levels[1..].iter().flatten().cloned().collect();
        let most_members = 2usize.saturating_pow(k as u32 - 1);
        let u_hat = in_order(&intersections(&u, samples.vars(), most_members, work)?);
        debug!("U has {} terms and U-hat {}", u.len(), u_hat.len() + 1);
        Ok(Self { levels, u, u_hat })
    }

    /// U_l.
    ///
    /// # Panics
    /// If `l` is above k.
    pub fn u_l(&self, l: usize) -> Vec<Term> {
        in_order(&self.levels[l]).iter().map(to_term).collect()
    }

    /// U, the union of U_1 to U_k.
    pub fn u(&self) -> Vec<Term> {
        in_order(&self.u).iter().map(to_term).collect()
    }

    /// Û: what up to 2^(k−1) terms of U have in common, and last of all FALSE.
    pub fn u_hat(&self) -> Vec<Term> {
        self.u_hat.iter().map(to_term).chain([false_term()]).collect()
    }

    /// Whether H has g′(`terms`), which it then has for every g′.
    pub fn h_contains(&self, terms: &[Term]) -> bool {
        let u_hat = FxHashSet::from_iter(self.u_hat());
        terms.len() < self.levels.len()
            && terms.iter().all(|term| term.is_contradictory() || u_hat.contains(term))
    }

    /// |U| and |Û|.
    pub fn sizes(&self) -> (usize, usize) {
        (self.u.len(), self.u_hat.len() + 1)
    }
}

fn in_order(terms: &Terms) -> Vec<Bits> {
    let mut terms = Vec::from_iter(terms.iter().cloned());
    terms.sort_by_cached_key(|lit| (lit.count_ones(), to_term(lit)));
    terms
}

/// Adds a term, and says whether it is new.
#[inline]
fn insert(terms: &mut Terms, lit: &Bits, work: &mut Work) -> Result<bool> {
    let new = !terms.contains(lit) && terms.insert(lit.clone());
    work.spend(LOOK_UP + if new { keep(lit.len()) } else { 0 })?;
    Ok(new)
}

/// The loop over (z, s, r).
struct Expansion<'a> {
    samples: &'a Samples,
    /// 3β/4.
    least_share: f64,
    /// For each s ∧ r so far, the term u of each z whose V is large enough.
    known: FxHashMap<Bits, Vec<Bits>>,
    scratch: Bits,
    /// U_l so far.
    found: Terms,
    work: &'a mut Work,
}

impl Expansion<'_> {
    /// Runs the loop's body for `r`, and for `r` with up to `room` more literals on later variables.
    fn visit(&mut self, s_and_r: &mut Bits, r: &mut Vec<Literal>, room: usize) -> Result<()> {
        self.work.spend(LOOK_UP)?;
        let us = match self.known.get(s_and_r) {
            Some(us) => us,
            None => {
                let us = self.common_terms(s_and_r)?;
                self.known.entry(s_and_r.clone()).or_insert(us)
            }
        };
        for u in us {
            self.scratch |= u;
            self.scratch &= u;
            insert_without_subsets(&mut self.found, &mut self.scratch, r, self.work)?;
        }
        // V only shrinks as r grows.
        if us.is_empty() || room == 0 {
            return Ok(());
        }
        let first_var = r.last().map_or(0, |last| last.var() + 1);
        for y in (2 * first_var..s_and_r.len()).map(Literal::from_index) {
            if !s_and_r.get((!y).index()) {
                let in_s = s_and_r.get(y.index());
                s_and_r.set(y.index(), true);
                r.push(y);
                self.visit(s_and_r, r, room - 1)?;
                r.pop();
                s_and_r.set(y.index(), in_s);
            }
        }
        Ok(())
    }

    /// The term u of each z with |V| ≥ 3βm/4.
    fn common_terms(&mut self, s_and_r: &Bits) -> Result<Vec<Bits>> {
        let (term, mut us) = (to_term(s_and_r), Vec::new());
        for sample in &self.samples.classes {
            let (v, size) = sample.satisfying(&term, self.work)?;
            if size > 0 && size as f64 >= self.least_share * sample.size as f64 {
                us.push(sample.common_literals(&v, self.work)?);
            }
        }
        us.dedup();
        self.work.spend((1 + us.len()) * keep(s_and_r.len()))?;
        Ok(us)
    }
}

/// Adds lit(u) − ρ for each ρ ⊆ lit(r). `u` has every literal of `r`, before and after.
fn insert_without_subsets(
    terms: &mut Terms,
    u: &mut Bits,
    r: &[Literal],
    work: &mut Work,
) -> Result<()> {
    let Some((y, rest)) = r.split_first() else { return insert(terms, u, work).map(drop) };
    for _ in 0..2 {
        insert_without_subsets(terms, u, rest, work)?;
        u.flip(y.index());
    }
    Ok(())
}

/// The intersections of 1 to `most_members` terms of `u`.
///
/// U has every term up to some length, so only pairs with more literals in common than that can
/// give anything new. Those pairs are found 64 at a time.
fn intersections(u: &Terms, vars: usize, most_members: usize, work: &mut Work) -> Result<Terms> {
    let lacks_a_term = |&len: &usize| {
        (u.iter().filter(|lit| lit.count_ones() <= len).count() as f64) < term_count(vars, len)
    };
    let mut closed = u.clone();
    let Some(least_new) = (0..=vars).find(lacks_a_term) else { return Ok(closed) };
    let long = Vec::from_iter(u.iter().filter(|lit| lit.count_ones() > least_new).cloned());
    let by_literal =
        Columns::from_points(&Vec::from_iter(long.iter().cloned().map(Into::into)), 2 * vars);

    let (mut fresh, mut common) = (long.clone(), Bits::zeros(2 * vars));
    for _ in 1..most_members {
        for term in std::mem::take(&mut fresh) {
            let partners = rows_with_at_least(least_new, &term, &by_literal);
            work.spend(term.count_ones() * (LOOK_UP + least_new * partners.words().len() / 2))?;
            for partner in partners.iter_ones() {
                common |= &term;
                common &= &term;
                common &= &long[partner];
                if insert(&mut closed, &common, work)? && common.count_ones() > least_new {
                    fresh.push(common.clone());
                }
            }
        }
    }
    Ok(closed)
}

/// The rows of `table` that have a 1 in at least `least` of the `chosen` columns.
fn rows_with_at_least(least: usize, chosen: &Bits, table: &Columns) -> Bits {
    let words = table.rows().div_ceil(64);
    let mut reached = vec![vec![0u64; words]; least + 1];
    reached[0].fill(!0);
    for column in chosen.iter_ones().map(|var| table.column(var).words()) {
        for count in (1..=least).rev() {
            let (below, from) = reached.split_at_mut(count);
            let gains = below[count - 1].iter().zip(column);
            from[0]
                .iter_mut()
                .zip(gains)
                .for_each(|(rows, (below, column))| *rows |= below & column);
        }
    }
    Bits::from_words(reached.swap_remove(least), table.rows())
}
