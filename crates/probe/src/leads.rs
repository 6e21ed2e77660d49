//! Following up the runs that disagree with the guess.
//!
//! One such run cannot pay for a term, so more are made near it. If it has a cause, its neighbours
//! share its outcome as long as they keep the options that matter; a flake has no such neighbours.

use boolcore::{Bits, KTerm, Literal, Point, Term};
use oracles::Rng;

use crate::blind::BlindSpots;
use crate::guess::mentioned;
use crate::history::{Batch, History, Noise, Purpose, Run};
use crate::report::Share;
use crate::suspects::Suspects;

/// Where more runs than this disagree, the search has enough to work on, or nothing will fit.
const HOPELESS_NOISE: f64 = 0.45;
/// Where more runs than this disagree, a plain repeat is the cheapest way to dismiss a flake.
const HEAVY_NOISE: f64 = 0.12;
/// How many repeats a lead must then survive.
const REPEATS: usize = 2;
/// The score that a hint starts with, in bits, besides that of its failure.
const HINT_SCORE: f64 = 12.0;
/// The score at which a lead is taken to be real, and runs are spent on finding its cause.
const CONVINCING_SCORE: f64 = 9.0;
/// The chance of keeping the cause that a neighbour aims at: high while the question is whether
/// there is one, and a half, which tells most, after that.
const KEEP_CHANCE: (f64, f64) = (0.8, 0.55);
/// The most neighbours of one lead in a batch, and in all.
const MAX_NEIGHBOURS: (usize, usize) = (8, 128);
/// The hits after which a lead's suspects are worth showing to the search.
const TELLING_HITS: usize = 8;

/// A run that disagrees with the guess, and what its neighbours have shown.
struct Lead {
    root: usize,
    /// The evidence, in bits, that it has a cause. It is followed while this is positive.
    score: f64,
    suspects: Suspects,
    repeats: usize,
    hits: usize,
    neighbours: usize,
}

/// The leads that are worth following, best first.
pub(crate) struct Leads {
    open: Vec<Lead>,
    /// For each predicted value, whether a lead is repeated before its neighbours are tried.
    repeat_first: [bool; 2],
    mentioned: Bits,
}

impl Leads {
    /// Leads are worked out afresh for each batch: they dissolve when the guess explains them, and
    /// reopen when the program turns out steadier than it seemed.
    pub(crate) fn of(history: &History, formula: &KTerm, vars: usize, noise: Noise) -> Self {
        let runs = history.runs();
        let mentioned = mentioned(formula, vars);
        let mut leads: Vec<Lead> = Vec::new();
        let mut lead_of = vec![None; runs.len()];
        for (index, run) in runs.iter().enumerate() {
            let parent: Option<usize> = match run.purpose {
                Purpose::Near(root) if runs[root].predicted == run.predicted => lead_of[root],
                _ => None,
            };
            if let Some(lead) = parent {
                let lead = &mut leads[lead];
                lead.observe(&runs[lead.root], run, noise);
            } else if run.disagrees()
                && let Some(score) = first_score(run, noise)
            {
                lead_of[index] = Some(leads.len());
                let suspects = Suspects::new(&run.point, &mentioned);
                leads.push(Lead {
                    root: index,
                    score,
                    suspects,
                    repeats: 0,
                    hits: 0,
                    neighbours: 0,
                });
            }
        }
        leads.retain(|lead| lead.score > 0.0 && lead.neighbours < MAX_NEIGHBOURS.1);
        leads.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.root.cmp(&a.root)));
        let repeat_first = [false, true].map(|predicted| {
            noise.where_predicted(predicted) > HEAVY_NOISE && repeats_tell(runs, predicted)
        });
        Self { open: leads, repeat_first, mentioned }
    }

    /// Up to `room` runs that follow the leads.
    pub(crate) fn follow(
        &self,
        history: &History,
        formula: &KTerm,
        blind_spots: &BlindSpots,
        room: usize,
        rng: &mut Rng,
    ) -> Batch {
        let mut batch = Batch::new();
        for lead in &self.open {
            let (root, room) = (&history.runs()[lead.root], room - batch.len());
            let mut add = |point| batch.push((point, Purpose::Near(lead.root)));
            if room == 0 {
                break;
            } else if self.repeat_first[usize::from(root.predicted)] && lead.repeats < REPEATS {
                add(root.point.clone());
                continue;
            }
            let keep = if lead.score < CONVINCING_SCORE { KEEP_CHANCE.0 } else { KEEP_CHANCE.1 };
            // A flip that changes the guess's value would not test the lead.
            let allowed = |point: &Point, var| {
                (!self.mentioned.get(var) || formula.eval(point) == root.predicted)
                    && !blind_spots.contain(point)
            };
            let count = ((lead.score / 2.5).ceil() as usize).min(MAX_NEIGHBOURS.0).min(room);
            (0..count)
                .filter_map(|_| lead.suspects.neighbour(&root.point, keep, allowed, rng))
                .for_each(add);
        }
        batch
    }

    /// The likely cause of the best lead on the side where the guess predicts `failure`. The search
    /// is greedy, and may not find so rare a term by itself.
    pub(crate) fn suggestion(&self, history: &History, failure: bool) -> Option<Term> {
        let root = |lead: &Lead| &history.runs()[lead.root];
        let mut telling = self.open.iter().filter(|lead| lead.hits >= TELLING_HITS);
        let lead = telling.find(|lead| root(lead).predicted == failure)?;
        Some(lead.suspects.likely().map(|var| Literal::at(&root(lead).point, var)).collect())
    }
}

fn first_score(run: &Run, noise: Noise) -> Option<f64> {
    let stray = noise.where_predicted(run.predicted);
    let surprise = -stray.log2() - 1.0;
    match run.purpose {
        Purpose::Hint if !run.predicted => Some(surprise + HINT_SCORE),
        _ => (stray < HOPELESS_NOISE).then_some(surprise),
    }
}

/// Whether repeats may come out differently on this side. If they never do, what looks like noise
/// is the guess being wrong.
fn repeats_tell(runs: &[Run], predicted: bool) -> bool {
    let differs = |run: &Run| match run.purpose {
        Purpose::Near(root) if run.predicted == predicted && runs[root].point == run.point => {
            Some(run.failed? != runs[root].failed?)
        }
        _ => None,
    };
    let differing: Share = runs.iter().filter_map(differs).collect();
    differing.of < 6 || differing.count > 0
}

impl Lead {
    fn observe(&mut self, root: &Run, run: &Run, noise: Noise) {
        let flipped: Vec<usize> = root.point.differences(&run.point).collect();
        self.neighbours += 1;
        if run.failed.is_none() {
            // Each costs a little, so that a lead surrounded by them ends.
            self.score -= 0.25;
            return;
        }
        self.repeats += usize::from(flipped.is_empty());
        self.hits += usize::from(run.disagrees() && !flipped.is_empty());
        // The chance of this outcome if the run kept the cause, and if it has none.
        let hidden = noise.where_predicted(!root.predicted).min(HOPELESS_NOISE);
        let stray = noise.where_predicted(root.predicted).min(HOPELESS_NOISE);
        let (kept, lost) =
            if run.disagrees() { (1.0 - hidden, stray) } else { (hidden, 1.0 - stray) };
        self.score += (self.suspects.observe(&flipped, kept, lost) / lost).log2();
    }
}
