//! Which of the runs that disagree with the guess are worth following up.
//!
//! One such run cannot pay for a term, so more are made near it. If it has a cause, its neighbours
//! share its outcome as long as they keep the options that matter; a flake has no such neighbours.

use rustc_hash::FxHashSet;

use crate::history::{Noise, Purpose, Run};
use crate::report::Share;

/// Where more runs than this disagree, one more of them is no surprise.
const MAX_NOISE: f64 = 0.45;
/// Where more runs than this disagree, a plain repeat is the cheapest way to dismiss a flake.
const HEAVY_NOISE: f64 = 0.12;
/// How many repeats a lead must then survive.
const REPEATS: usize = 3;
/// The score that a hint starts with, in bits, besides that of its failure.
const HINT_SCORE: f64 = 12.0;
/// The same for a check with no option on, or all. It may be the only one to meet a long term, and
/// most of its neighbours then miss.
const END_SCORE: f64 = 10.0;
/// A cause may need more options than was thought, so no neighbour is trusted more to keep it.
const MAX_KEEP: f64 = 0.7;
/// The most neighbours of one lead.
const MAX_NEIGHBOURS: usize = 256;

/// A run that disagrees with the guess, and what its neighbours have shown.
pub(crate) struct Lead {
    /// The index of the run.
    pub(crate) root: usize,
    /// The evidence, in bits, that it has a cause. It is followed while this is positive.
    pub(crate) score: f64,
    /// How often it is still to be repeated before its neighbours are tried.
    pub(crate) repeats_due: usize,
    /// Whether so many runs disagree, and so steadily, that the guess must be at fault.
    pub(crate) surely_real: bool,
    /// How many of its latest neighbours in a row did not share its outcome.
    pub(crate) misses: i32,
    neighbours: usize,
}

/// The leads that are worth following, best first.
///
/// They are worked out afresh for each batch: they dissolve when the guess explains them, and
/// reopen when the program turns out steadier than it seemed.
pub(crate) fn open_leads(runs: &[Run], noise: Noise) -> Vec<Lead> {
    let heavy = [false, true].map(|predicted| noise.where_predicted(predicted) > HEAVY_NOISE);
    let flaky = [false, true].map(|predicted| repeats_tell(runs, predicted));
    let (mut leads, mut roots): (Vec<Lead>, _) = (Vec::new(), FxHashSet::default());
    let mut lead_of: Vec<Option<usize>> = vec![None; runs.len()];
    for (index, run) in runs.iter().enumerate() {
        if let Purpose::Near { root, keep } = run.purpose
            && runs[root].predicted == run.predicted
            && let Some(lead) = lead_of[root]
        {
            leads[lead].observe(run, run.point == runs[root].point, keep, noise);
        } else if run.disagrees() && roots.insert(&run.point) {
            lead_of[index] = Some(leads.len());
            let side = usize::from(run.predicted);
            let repeats_due = if heavy[side] && flaky[side] { REPEATS } else { 0 };
            leads.push(Lead {
                root: index,
                score: first_score(run, noise),
                repeats_due,
                surely_real: heavy[side] && !flaky[side],
                misses: 0,
                neighbours: 0,
            });
        }
    }
    leads.retain(|lead| lead.score > 0.0 && lead.neighbours < MAX_NEIGHBOURS);
    leads.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.root.cmp(&a.root)));
    leads
}

fn first_score(run: &Run, noise: Noise) -> f64 {
    let surprise = -noise.where_predicted(run.predicted).log2() - 1.0;
    match &run.purpose {
        Purpose::Hint if !run.predicted => surprise + HINT_SCORE,
        Purpose::Check(check)
            if matches!(check.density, 0 | 100) && check.region.is_wide() && surprise > 0.0 =>
        {
            surprise + END_SCORE
        }
        _ => surprise,
    }
}

/// Whether repeats may come out differently on this side. If they never do, what looks like noise
/// is the guess being wrong.
fn repeats_tell(runs: &[Run], predicted: bool) -> bool {
    let differs = |run: &Run| match run.purpose {
        Purpose::Near { root, .. }
            if run.predicted == predicted && runs[root].point == run.point =>
        {
            Some(run.failed? != runs[root].failed?)
        }
        _ => None,
    };
    let differing: Share = runs.iter().filter_map(differs).collect();
    differing.of < 6 || differing.count > 0
}

impl Lead {
    /// Takes in a run that had the chance `keep` of keeping the cause, if there is one.
    fn observe(&mut self, run: &Run, is_repeat: bool, keep: f64, noise: Noise) {
        self.neighbours += 1;
        if run.failed.is_none() {
            // Each costs a little, so that a lead surrounded by them ends.
            self.score -= 0.25;
            return;
        }
        self.repeats_due = self.repeats_due.saturating_sub(is_repeat.into());
        self.misses = if run.disagrees() { 0 } else { self.misses + 1 };
        let keep = if is_repeat { 1.0 } else { keep.min(MAX_KEEP) };
        let hidden = noise.where_predicted(!run.predicted).min(MAX_NOISE);
        let stray = noise.where_predicted(run.predicted).min(MAX_NOISE);
        // The chance of this outcome with the cause, and without it.
        let (with, without) =
            if run.disagrees() { (1.0 - hidden, stray) } else { (hidden, 1.0 - stray) };
        // Whatever its score, a run that comes out otherwise when repeated was a flake.
        if is_repeat && !run.disagrees() && hidden < HEAVY_NOISE {
            self.score = self.score.min(0.0);
        }
        self.score += (keep * with / without + 1.0 - keep).log2();
    }
}
