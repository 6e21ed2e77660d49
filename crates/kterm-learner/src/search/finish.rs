//! The last touches, which the description length would not make.

use boolcore::{Literal, Term, kernels};

use super::climber::{Candidate, Climber, Part, covers, replaced, without};
use super::outer;

impl Climber<'_> {
    /// Removes the terms, then the literals, that sharpen probabilities but prevent no error.
    pub(super) fn trim(&self, mut now: Candidate) -> Candidate {
        let accept = |now: &mut Candidate, parts: Vec<Part>| {
            let may_try = self.allows(&parts) && !self.control.should_stop();
            let new = may_try.then(|| self.score(parts));
            new.filter(|new| new.errors <= now.errors).map(|new| *now = new).is_some()
        };
        loop {
            let mut moved = false;
            for index in (0..now.parts.len()).rev() {
                let parts = without(&now.parts, index);
                moved |= accept(&mut now, parts);
            }
            for index in 0..now.parts.len() {
                for literal in now.parts[index].term.clone().iter() {
                    let shorter = self.part(now.parts[index].term.without(literal));
                    let parts = replaced(&now.parts, index, shorter);
                    moved |= accept(&mut now, parts);
                }
            }
            if !moved {
                return now;
            }
        }
    }

    /// The paper's closure, for a formula without errors. Under a smooth distribution, a literal
    /// that holds on all the many rows that need a term belongs to it, even if no row proves so.
    /// Returns the longer terms, if there are any.
    pub(super) fn tighten(&self, exact: &Candidate) -> Option<Vec<Term>> {
        let values = outer::by_neighbours(self.family, &self.tallies(&exact.parts));
        let (covers, nowhere) = (covers(&exact.parts), vec![0; self.stage.words()]);
        let labels = self.family.predict(&covers, &self.stage.all, &values);
        let tightened = |(index, part): (usize, &Part)| {
            let mut covers = covers.clone();
            covers[index] = &nowhere;
            let mut needed = self.family.predict(&covers, &self.stage.all, &values);
            needed.iter_mut().zip(&labels).for_each(|(needed, label)| *needed ^= label);
            part.term.iter().chain(self.implied(&needed, &part.rows)).collect()
        };
        let terms: Vec<Term> = exact.parts.iter().enumerate().map(tightened).collect();
        let is_longer = terms != exact.terms();
        (is_longer && self.allows(&self.parts(&terms)) && self.looks_smooth(&terms))
            .then_some(terms)
    }

    /// The literals that hold on all of `needed`, not by chance, and on 90% of `covered`.
    fn implied(&self, needed: &[u64], covered: &[u64]) -> Vec<Literal> {
        let (stage, count) = (self.stage, kernels::count_ones(needed));
        let implied = |var: usize| {
            let ones = kernels::count_and(needed, stage.column(var));
            let literal = (ones == 0 || ones == count).then(|| Literal::new(var, ones > 0))?;
            let holding = stage.cover(&Term::from(vec![literal]));
            let rarity = stage.rows() as f64 / kernels::count_ones(&holding).max(1) as f64;
            let surprise = count as f64 * rarity.log2() - (2.0 * stage.vars() as f64).log2();
            let is_usual =
                10 * kernels::count_and(&holding, covered) >= 9 * kernels::count_ones(covered);
            (surprise > self.tuning().surprise_bits && is_usual).then_some(literal)
        };
        (0..stage.vars()).filter_map(implied).collect()
    }

    /// Whether each column of the terms meets every other column in all four combinations.
    /// One-hot and threshold columns do not, and their implied literals would be mere clutter.
    pub(super) fn looks_smooth(&self, terms: &[Term]) -> bool {
        let stage = self.stage;
        let ones = Vec::from_iter((0..stage.vars()).map(|v| kernels::count_ones(stage.column(v))));
        terms.iter().flat_map(Term::iter).map(Literal::var).all(|used| {
            (0..stage.vars()).filter(|&other| other != used).all(|other| {
                let both = kernels::count_and(stage.column(used), stage.column(other));
                let either = ones[used] + ones[other] - both;
                both > 0 && both < ones[used].min(ones[other]) && either < stage.rows()
            })
        })
    }
}
