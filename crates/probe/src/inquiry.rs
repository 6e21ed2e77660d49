//! Runs near a root that find out which of its options matter.

use boolcore::{Bits, KTerm, Literal, Point, Term};
use oracles::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::check::{decides, value_with};
use crate::guess::mentioned;
use crate::history::{History, Noise, Run};
use crate::report::Share;
use crate::suspects::{self, Evidence};

/// Unknown terms make more runs fail the more options are on, or the fewer. So runs are told apart
/// by their share of options on: each band has its upper end and a typical share.
const BANDS: [(f64, f64); 4] = [(0.2, 0.08), (0.42, 0.3), (0.7, 0.5), (1.0, 0.9)];
/// The band that is preferred for neighbours, as it tries the most combinations.
const MIDDLE: usize = 2;
/// How much less other causes must interfere in another band for it to be chosen.
const MIDDLE_BONUS: f64 = 0.1;
/// However often other causes interfere, a hit is still some evidence.
const MAX_STRAY: f64 = 0.6;
/// If more runs than this miss an outcome that the guess predicts, it is the guess that is wrong.
const MAX_HIDDEN: f64 = 0.3;
/// An option this likely to be needed is not tested again.
const CERTAIN: f64 = 0.9;
/// A neighbour this sure to keep the cause would tell little.
const POINTLESS: f64 = 0.9;

/// What is to be explained.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// A run that disagrees with the guess.
    Exception(&'a Run),
    /// The runs that a new term of the guess accounts for. It may fit them by chance.
    Term(&'a Term),
}

pub(crate) struct Inquiry<'a> {
    subject: Subject<'a>,
    formula: &'a KTerm,
    mentioned: Bits,
    root: &'a Point,
    /// For each option, the chance that it is needed as it is at the root.
    needed: Vec<f64>,
    /// The share of options on at which other causes interfere least.
    quiet_density: f64,
}

impl Subject<'_> {
    /// The outcome that the subject's cause would give `point`, if the guess gives the other one
    /// without it.
    fn outcome_at(
        self,
        point: &Point,
        predicted: impl FnOnce() -> bool,
        formula: &KTerm,
    ) -> Option<bool> {
        match self {
            Self::Exception(root) => (predicted() == root.predicted).then_some(!root.predicted),
            Self::Term(term) => {
                decides(term, point, formula).then(|| value_with(term, true, point, formula))
            }
        }
    }

    fn covers(self, point: &Point) -> bool {
        matches!(self, Self::Term(term) if term.eval(point))
    }
}

fn band(point: &Point) -> usize {
    let density = point.count_ones() as f64 / point.len() as f64;
    BANDS.iter().position(|band| density <= band.0).expect("the last band ends at 1")
}

impl<'a> Inquiry<'a> {
    /// Weighs the runs so far. There is no inquiry into a term that accounts for no run.
    pub(crate) fn new(
        subject: Subject<'a>,
        history: &'a History,
        formula: &'a KTerm,
        rng: &mut Rng,
    ) -> Option<Self> {
        let judge = |run: &'a Run| {
            let outcome = subject.outcome_at(&run.point, || run.predicted, formula)?;
            Some((run, band(&run.point), run.failed? == outcome))
        };
        let runs: Vec<(&Run, usize, bool)> = history.runs().iter().filter_map(judge).collect();
        let strays: [f64; BANDS.len()] = std::array::from_fn(|band| {
            let checks = runs.iter().filter(|run| run.1 == band && run.0.check().is_some());
            let hits: Share =
                checks.filter(|run| !subject.covers(&run.0.point)).map(|run| run.2).collect();
            ((hits.count as f64 + 0.1) / (hits.of as f64 + 2.0)).min(MAX_STRAY)
        });
        let interference =
            |band: usize| strays[band] + if band == MIDDLE { 0.0 } else { MIDDLE_BONUS };
        let quiet =
            (0..BANDS.len()).min_by(|&a, &b| interference(a).total_cmp(&interference(b)))?;

        let (root, start) = match subject {
            Subject::Exception(root) => (&root.point, Vec::new()),
            Subject::Term(term) => {
                let own = runs.iter().rev().filter(|run| run.2 && term.eval(&run.0.point));
                let root = own.min_by(|a, b| strays[a.1].total_cmp(&strays[b.1]))?;
                (&root.0.point, term.iter().map(Literal::var).collect())
            }
        };
        let groups = (0..BANDS.len()).flat_map(|band| [(band, false), (band, true)]);
        let evidence = groups.map(|(band, hit)| {
            let group = runs.iter().filter(|run| (run.1, run.2) == (band, hit));
            Evidence::new(root, group.map(|run| run.0.point.clone()).collect(), hit, strays[band])
        });
        let mentioned = mentioned(formula, root.len());
        let outcome = subject.outcome_at(root, || formula.eval(root), formula)?;
        let hidden = Noise::of(history.flakiness()).where_predicted(outcome).min(MAX_HIDDEN);
        let needed = suspects::chances(
            &Vec::from_iter(evidence),
            &prior(root, &mentioned),
            start,
            hidden,
            rng,
        );
        Some(Self { subject, formula, mentioned, root, needed, quiet_density: BANDS[quiet].1 })
    }

    /// The literals that are more likely needed than not.
    pub(crate) fn likely_cause(&self) -> Term {
        let likely = (0..self.root.len()).filter(|&var| self.needed[var] > 0.5);
        likely.map(|var| Literal::at(self.root, var)).collect()
    }

    /// A neighbour of the root with about the chance `keep` of keeping the cause, and that chance.
    /// There is none when too little is in doubt.
    pub(crate) fn neighbour(
        &self,
        keep: f64,
        avoid: impl Fn(&Point) -> bool,
        rng: &mut Rng,
    ) -> Option<(Point, f64)> {
        let pointless = POINTLESS.max(f64::midpoint(keep, 1.0));
        let mut order: Vec<usize> = (0..self.root.len()).collect();
        order.shuffle(rng);
        let (mut point, mut intact) = (self.root.clone(), 1.0);
        for var in order {
            let needed = self.needed[var];
            let towards_quiet =
                if point.get(var) { 1.0 - self.quiet_density } else { self.quiet_density };
            let wanted = if needed * (self.root.len() as f64) < 0.2 * (1.0 - keep) {
                rng.random_bool(towards_quiet)
            } else {
                // The first telling flip may overshoot: that is how a likely option is tested alone.
                let affordable = intact * (1.0 - needed) >= 0.75 * keep || intact > pointless;
                needed < CERTAIN
                    && intact > keep
                    && affordable
                    && rng.random::<f64>() < 2.0 * towards_quiet
            };
            if wanted {
                point.flip(var);
                if avoid(&point) || self.mentioned.get(var) && !self.would_show(&point) {
                    point.flip(var);
                } else {
                    intact *= 1.0 - needed;
                }
            }
        }
        (intact < pointless).then_some((point, intact))
    }

    fn would_show(&self, point: &Point) -> bool {
        self.subject.outcome_at(point, || self.formula.eval(point), self.formula).is_some()
    }
}

/// Suspicion is shared among the options that are on, those that are off and those that the guess
/// mentions, so a member of a small group is the likelier cause.
fn prior(root: &Point, mentioned: &Bits) -> Vec<f64> {
    let group = |var| if mentioned.get(var) { 2 } else { usize::from(root.get(var)) };
    let mut members = [2.0; 3];
    (0..root.len()).for_each(|var| members[group(var)] += 1.0);
    let shares = [0.4, 0.4, 0.2];
    let weights: Vec<f64> =
        (0..root.len()).map(|var| shares[group(var)] / members[group(var)]).collect();
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
