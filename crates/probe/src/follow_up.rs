//! The runs of a batch that improve the guess, as opposed to checking it.

use boolcore::{Formula, KTerm, Point, Term};
use oracles::Rng;

use crate::history::{Batch, Noise, Purpose};
use crate::inquiry::{Inquiry, Subject};
use crate::leads::open_leads;
use crate::session::Session;
use crate::wording::as_union;

/// The score at which a lead is taken to be real, and runs are spent on finding its cause.
const CONVINCING_SCORE: f64 = 9.0;
/// The chance of keeping the cause that a neighbour aims at while it is in doubt that there is one.
const CAUTIOUS: f64 = 0.7;
/// The same after that. An even chance tells most.
const BOLD: f64 = 0.55;
/// Each miss in a row says that the cause needs more options than was thought, and shrinks the risk
/// that the next neighbour takes by this factor.
const RETREAT: f64 = 0.8;
/// A lead gets as many runs in a batch as would about dismiss it if they all missed.
const SCORE_PER_RUN: f64 = 2.5;
/// The most runs for one lead or term in a batch. Later ones would profit from the earlier answers.
const MAX_AT_ONCE: usize = 8;
/// The most runs for settling one term.
const MAX_PER_TERM: usize = 32;

impl Session<'_> {
    /// Up to `room` runs that settle which literals the new terms need. A term with none in doubt is
    /// no longer new.
    pub(crate) fn refine_terms(&mut self, room: usize, rng: &mut Rng) -> Batch {
        let Self { guess, history, blind_spots, .. } = self;
        let mut batch = Batch::new();
        let mut waiting = guess.new_terms.len();
        guess.new_terms.retain(|term| {
            let count = (room - batch.len()).div_ceil(waiting).min(MAX_AT_ONCE);
            waiting -= 1;
            let is_own = |purpose: &Purpose| matches!(purpose, Purpose::Refine(own) if own == term);
            if history.runs().iter().filter(|run| is_own(&run.purpose)).count() >= MAX_PER_TERM {
                return false;
            } else if count == 0 {
                return true;
            }
            let before = batch.len();
            if let Some(inquiry) = Inquiry::new(Subject::Term(term), history, &guess.formula, rng) {
                let neighbours = (0..count)
                    .filter_map(|_| inquiry.neighbour(BOLD, |p| blind_spots.contain(p), rng));
                let new = neighbours.map(|near| near.0).filter(|point| !history.is_claimed(point));
                batch.extend(new.map(|point| (point, Purpose::Refine(term.clone()))));
            }
            batch.len() > before
        });
        batch
    }

    /// Up to `room` runs that follow the leads, and the guess as amended by the likely cause of the
    /// best one. The search is greedy, and may not find a rare term alone.
    pub(crate) fn follow_leads(
        &self,
        room: usize,
        noise: Noise,
        rng: &mut Rng,
    ) -> (Batch, Option<KTerm>) {
        let (runs, formula) = (self.history.runs(), &self.guess.formula);
        let (mut batch, mut suggested) = (Batch::new(), None);
        for lead in open_leads(runs, noise) {
            let (root, room) = (&runs[lead.root], room - batch.len());
            let near =
                |(point, keep): (Point, f64)| (point, Purpose::Near { root: lead.root, keep });
            if room == 0 {
                break;
            } else if lead.repeats_due > 0 {
                batch.push(near((root.point.clone(), 1.0)));
                continue;
            }
            let Some(inquiry) = Inquiry::new(Subject::Exception(root), &self.history, formula, rng)
            else {
                continue;
            };
            let convincing = lead.surely_real || lead.score >= CONVINCING_SCORE;
            if convincing && suggested.is_none() {
                suggested = amended(formula, &inquiry.likely_cause(), !root.predicted);
            }
            let keep = if convincing { BOLD } else { CAUTIOUS };

            let keep = 1.0 - (1.0 - keep) * RETREAT.powi(lead.misses.min(12));
            let count = ((lead.score / SCORE_PER_RUN).ceil() as usize)
                .max(if lead.surely_real { MAX_AT_ONCE / 2 } else { 1 })
                .min(MAX_AT_ONCE)
                .min(room);
            let avoid = |point: &Point| self.blind_spots.contain(point);
            batch.extend((0..count).filter_map(|_| inquiry.neighbour(keep, avoid, rng)).map(near));
        }
        (batch, suggested)
    }
}

/// `formula`, but with the value `fails` wherever `cause` holds.
fn amended(formula: &KTerm, cause: &Term, fails: bool) -> Option<KTerm> {
    let (old, new) = (formula.to_formula(), cause.to_formula());
    let amended = if fails { Formula::or([old, new]) } else { Formula::and([old, !new]) };
    as_union(&amended, 2 * (formula.literal_count() + cause.len())).filter(|union| union.k() > 0)
}
