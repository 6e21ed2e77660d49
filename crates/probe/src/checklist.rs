//! The checks that a guess must have had before it is accepted.
//!
//! The list is worked out afresh for each batch. Earlier checks count towards it wherever they
//! now lie, so a change of the guess costs few runs.

use boolcore::{KTerm, Point, Term};
use oracles::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashMap;

use crate::check::{Check, Region, decides, fails_outside};
use crate::guess::{Guess, is_union, mentioned};
use crate::history::{History, Noise};

/// Densities for checks without an aim. Each end finds terms that the other hides.
pub(crate) const MIXED: [u32; 8] = [50, 90, 10, 75, 25, 97, 3, 60];

/// Densities outside, each with its share in percent. Most are near a half, the only place where a
/// term with options both on and off shows; a term of one sign shows at once at an end.
const OUTSIDE: [(u32, usize); 11] = [
    (60, 42),
    (50, 27),
    (75, 14),
    (90, 4),
    (97, 2),
    (100, 1),
    (40, 4),
    (25, 3),
    (10, 1),
    (3, 1),
    (0, 1),
];

/// Densities inside a term. The first two between them catch any one missing literal.
const INSIDE: [u32; 12] = [0, 100, 50, 25, 75, 50, 50, 50, 10, 90, 50, 50];
/// Checks inside all terms together, and the fewest inside one.
const INSIDE_CHECKS: (usize, usize) = (42, 6);
/// The fewest inside a term of one literal, and half as many for two: short terms cover much.
const SHORT_TERM_CHECKS: usize = 16;
/// Further checks inside a formula that is one term or one clause.
const OTHER_SIDE_CHECKS: usize = 48;
/// Densities at each edge. They are among those outside, so that one run serves both.
const EDGE: [u32; 2] = [60, 50];
/// The most pairs of terms or options that are tried together.
const MAX_PAIRS: usize = 36;
/// The fewest checks of the final function, however much earlier runs count for.
const MIN_FRESH: usize = 64;
/// A check is drawn again when it gets no answer, but not for ever.
const UNANSWERED_CREDIT: f64 = 0.34;
/// Noise makes the list longer, but past this rate more runs would not settle anything.
const MAX_NOISE: f64 = 0.4;

pub(crate) struct Checklist<'a> {
    pub(crate) guess: &'a Guess,
    pub(crate) history: &'a History,
    pub(crate) noise: Noise,
    pub(crate) vars: usize,
    /// The number of checks outside, for a steady program with many options.
    pub(crate) checks: usize,
}

impl Checklist<'_> {
    /// The checks that are still to be made, the most telling first.
    pub(crate) fn due(&self, rng: &mut Rng) -> Vec<Check> {
        let mut credit = self.credit();
        let mut unmet = |wanted: Vec<Check>| {
            let mut due = wanted;
            due.retain(|check| {
                credit.get_mut(check).is_none_or(|credit| {
                    *credit -= 1.0;
                    *credit < -1e-6
                })
            });
            due.shuffle(rng);
            due
        };
        let (near_terms, elsewhere) =
            (self.near_terms(), [self.outside(), self.pairs(), self.other_side()].concat());
        let mut due = unmet(near_terms.clone());
        let mut later = unmet(elsewhere.clone());
        // The few checks at the ends find a long term of one sign at once, and those of single
        // options a wrong grouping. The rest serves any later guess, so it can wait.
        later.sort_by_key(|check| {
            (11..90).contains(&check.density) && !matches!(check.region, Region::Few(..))
        });
        due.extend(later);

        let fresh = &self.history.runs()[self.guess.fresh_from..];
        let fresh = fresh.iter().filter(|run| run.check().is_some()).count();
        let anywhere = MIXED.map(|density| Check { region: Region::Anywhere, density });
        let pools = [&elsewhere[..], &near_terms, &elsewhere, &anywhere];
        let extra = pools.iter().cycle().filter_map(|pool| pool.choose(rng).cloned());
        due.extend(extra.take(MIN_FRESH.saturating_sub(fresh + due.len())));
        due
    }

    /// How many times each check has been made.
    fn credit(&self) -> FxHashMap<Check, f64> {
        let formula = &self.guess.formula;
        let mut credit = FxHashMap::default();
        for (index, run) in self.history.runs().iter().enumerate() {
            let Some(check) = run.check() else { continue };
            let worth = if run.failed.is_some() { 1.0 } else { UNANSWERED_CREDIT };
            let mut count = |check| *credit.entry(check).or_insert(0.0) += worth;
            // A draw for this wording counts even if it missed: its region may be empty.
            let own = index >= self.guess.worded_at || check.region.contains(&run.point, formula);
            if own {
                count(check.clone());
            }
            if !own || matches!(check.region, Region::Edge(..) | Region::Anywhere) {
                served_check(&run.point, check.density, formula).into_iter().for_each(count);
            }
        }
        credit
    }

    /// `count`, raised for the runs in which noise would hide that the guess is wrong to predict
    /// `failure`.
    fn against_noise(&self, count: usize, failure: bool) -> usize {
        let hidden = self.noise.where_predicted(!failure).min(MAX_NOISE);
        (count as f64 / (1.0 - hidden)).round() as usize
    }

    /// `count`, raised for noise on either side. Evidence against a term must also outweigh the
    /// noise on its own side.
    fn against_all_noise(&self, count: usize) -> usize {
        self.against_noise(self.against_noise(count, false), true)
    }

    fn near_terms(&self) -> Vec<Check> {
        let terms = self.guess.formula.terms();
        let mut checks = Vec::new();
        let mut add = |region: Region, densities: &[u32], count| {
            let densities = densities.iter().cycle().take(count);
            checks.extend(densities.map(|&density| Check { region: region.clone(), density }));
        };
        for term in terms.iter().filter(|term| !self.guess.new_terms.contains(term)) {
            let count = (INSIDE_CHECKS.0 / terms.len())
                .max(INSIDE_CHECKS.1)
                .max(SHORT_TERM_CHECKS / term.len());
            add(Region::Inside(term.clone()), &INSIDE, self.against_all_noise(count));
            for literal in term.iter() {
                add(Region::Edge(term.clone(), literal), &EDGE, self.against_all_noise(EDGE.len()));
            }
        }
        checks
    }

    fn outside(&self) -> Vec<Check> {
        let formula = &self.guess.formula;
        // Few options allow few terms, and under 2^n runs can tell them all apart.
        let breadth = ((self.vars as f64).log2() / 5.0).min(1.0).powi(2);
        let count = (self.checks as f64 * breadth) as usize;
        let count = self.against_noise(count, fails_outside(formula));
        let mirrored = mostly_negated(formula);
        let mut checks = Vec::new();
        for (density, share) in OUTSIDE {
            let density = if mirrored { 100 - density } else { density };
            let check = Check { region: Region::Outside, density };
            checks.extend(std::iter::repeat_n(check, (count * share).div_ceil(100)));
        }
        checks
    }

    /// A formula that is one term or one clause does not say on which side a missing term lies.
    fn other_side(&self) -> Vec<Check> {
        let terms = self.guess.formula.terms();
        if terms.len() > 1 && terms.iter().any(|term| term.len() > 1) {
            return Vec::new();
        }
        let inside = |term: &Term| Check { region: Region::Inside(term.clone()), density: 50 };
        terms.iter().map(inside).cycle().take(self.against_all_noise(OTHER_SIDE_CHECKS)).collect()
    }

    fn pairs(&self) -> Vec<Check> {
        let formula = &self.guess.formula;
        let regions: Vec<Region> = if is_union(formula) {
            let terms = formula.terms();
            let both = |(i, j): (usize, usize)| Region::Both(terms[i].clone(), terms[j].clone());
            index_pairs(terms.len(), 1).map(both).take(MAX_PAIRS).collect()
        } else {
            let vars: Vec<usize> = mentioned(formula, self.vars).iter_ones().collect();
            let few = |(i, j): (usize, usize)| Region::Few(vars[i], vars[j]);
            index_pairs(vars.len(), 0).map(few).take(MAX_PAIRS).collect()
        };
        let count = self.against_all_noise(regions.len().max(4));
        let checks = regions.into_iter().map(|region| Check { region, density: 50 });
        checks.cycle().take(count).collect()
    }
}

/// The check that a run of this density serves, whatever it was drawn for.
fn served_check(point: &Point, density: u32, formula: &KTerm) -> Option<Check> {
    if Region::Outside.contains(point, formula) {
        return Some(Check { region: Region::Outside, density });
    }
    let term =
        formula.terms().iter().find(|term| term.eval(point) && decides(term, point, formula))?;
    let density = INSIDE.into_iter().min_by_key(|inside| inside.abs_diff(density))?;
    Some(Check { region: Region::Inside(term.clone()), density })
}

/// The pairs of indices below `count` that are at least `apart`, the closest first, so that any
/// first few of them cover all indices evenly.
fn index_pairs(count: usize, apart: usize) -> impl Iterator<Item = (usize, usize)> {
    (apart..count).flat_map(move |gap| (0..count - gap).map(move |i| (i, i + gap)))
}

/// Whether a missing term is likelier to want options off than on, to judge by the known ones.
fn mostly_negated(formula: &KTerm) -> bool {
    if formula.k() == 0 || !is_union(formula) {
        return fails_outside(formula);
    }
    let literals = formula.terms().iter().flat_map(Term::iter);
    let negated = literals.filter(|literal| !literal.value()).count();
    // Failures tend to need options on, so it takes some evidence to believe otherwise.
    let prior = if fails_outside(formula) { 2 } else { -2 };
    2 * negated as isize + prior > formula.literal_count() as isize
}
