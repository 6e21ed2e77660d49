//! Model selection: the form that describes the labels in the fewest nats, which is the principle
//! of minimum description length.
//!
//! The scorecard is the answer unless a logical rule beats it. The logical searches are dear, so
//! each is first run briefly, and in full only if that shows promise.

use kterm_learner::binned::{Bins, Conjunction, Examples};
use kterm_learner::scorecard::{Path, Scorecard};
use oracles::Control;

use super::candidates::Candidates;
use super::logic::is_measured;
use super::rule::{Judged, Learned};
use crate::settings::{FormChoice, Settings};

/// The form that won, and the best logical rule if finer thresholds might improve it.
pub(super) struct Choice {
    pub(super) winner: Learned,
    /// With the nats by which it lost, or 0.
    pub(super) crisp: Option<(Judged, f64)>,
}

impl Choice {
    /// Whether a logical rule has won, and has no error.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self.winner, Learned::Crisp(_))
            && self.crisp.as_ref().is_some_and(|crisp| crisp.0.errors == 0.0)
    }

    fn crisp(judged: &Judged) -> Self {
        Self { winner: Learned::Crisp(judged.rule.clone()), crisp: Some((judged.clone(), 0.0)) }
    }

    fn scorecard(card: Card, crisp: Option<(Judged, f64)>) -> Self {
        Self { winner: Learned::Scorecard(card.card), crisp }
    }
}

/// The best scorecard, with what a logical rule must beat.
struct Card {
    card: Scorecard,
    /// The nats that it saves beside a constant.
    saved: f64,
    /// The least that a literal costs: what it takes to read one.
    reading: f64,
    /// Whether its classes say nearly as much as its probabilities do.
    is_crisp: bool,
}

/// The best rule of the form that is asked for. A truth table gets an exact one.
pub(super) fn choose(
    examples: &Examples,
    settings: &Settings,
    is_truth_table: bool,
    control: &Control,
) -> Choice {
    let (mut candidates, form, tuning) =
        (Candidates::new(examples, settings, control), settings.form, &settings.tuning);
    if candidates.constant().errors == 0.0 || examples.features().is_empty() {
        return Choice::crisp(candidates.constant());
    }
    if is_truth_table
        && form != FormChoice::Scorecard
        && let Some(exact) = candidates.exact()
    {
        return Choice::crisp(&exact);
    }
    if !matches!(form, FormChoice::Auto | FormChoice::Scorecard) {
        candidates.search_in_full(usize::MAX, tuning.long_search);
        return Choice::crisp(candidates.best(0.0));
    }
    // Bits are where logic is likeliest, and where its search is much the faster.
    let are_flags =
        examples.features().iter().all(|feature| matches!(feature.bins, Bins::Flags(_)));
    if form == FormChoice::Auto && are_flags {
        candidates.search_logic(tuning.short_search);
        if candidates.settle() {
            return Choice::crisp(candidates.best(0.0));
        }
    }
    let card = best_card(examples, settings, control);
    if form == FormChoice::Scorecard {
        return card
            .map_or(Choice::crisp(candidates.constant()), |card| Choice::scorecard(card, None));
    }
    if !are_flags && !is_measured(examples) {
        candidates.search_logic(tuning.short_search);
    }
    match card {
        Some(card) => against_card(candidates, card),
        None => against_constant(candidates),
    }
}

/// The best scorecard, unless none pays for writing its terms down, as one of random labels seldom does.
fn best_card(examples: &Examples, settings: &Settings, control: &Control) -> Option<Card> {
    let own = settings.of_scorecard();
    let path = Path::fit(examples, &own, control);
    let points = settings.tuning.points_nats * ((examples.classes() - 1) as f64).sqrt();
    let saved = |reading: f64| path.nats_saved(|term| examples.term_nats(term, reading) + points);
    // Neighbouring thresholds count as one, which flatters the best of very many.
    let margin = settings.tuning.x_margin * (examples.features().len() as f64 / 100.0).ln_1p();
    let card = (saved(0.0) > margin).then(|| path.best()).filter(|card| !card.terms.is_empty())?;
    let reading = if own.fills_limits {
        0.0
    } else {
        settings.tuning.x_reading * Path::reading_penalty(examples, &own)
    };
    Some(Card {
        card,
        saved: saved(reading),
        reading,
        is_crisp: path.crispness(examples) >= settings.tuning.promise,
    })
}

fn size(terms: &[Conjunction], examples: &Examples) -> usize {
    terms.iter().map(|term| examples.size(term)).sum()
}

/// The work of a full logical search. Among measurements it is long only for a rule that leads.
fn full_work(candidates: &Candidates, is_leading: bool) -> f64 {
    let tuning = &candidates.settings.tuning;
    if is_leading || !is_measured(candidates.examples) {
        tuning.long_search
    } else {
        tuning.short_search
    }
}

/// The nats that a logical rule may owe to thresholds that fell luckily, which help it more than they
/// do a scorecard.
fn luck(candidates: &Candidates, crisp: &Judged) -> f64 {
    candidates.settings.tuning.threshold_nats * crisp.rule.thresholds(candidates.examples) as f64
}

fn against_constant(mut candidates: Candidates) -> Choice {
    candidates.sketch_list(0);
    let is_leading = candidates.saved_by(candidates.best(0.0), 0.0) > 0.0;
    candidates.search_in_full(usize::MAX, full_work(&candidates, is_leading));
    let crisp = candidates.best(0.0);
    let has_structure = candidates.saved_by(crisp, 0.0)
        > candidates.settings.tuning.lead_nats.max(luck(&candidates, crisp));
    Choice::crisp(if has_structure { crisp } else { candidates.constant() })
}

fn against_card(mut candidates: Candidates, card: Card) -> Choice {
    let (examples, tuning) = (candidates.examples, &candidates.settings.tuning);
    // A list that is much longer than the scorecard would not be read in its place.
    let most_listed = candidates.sketch_list(2 * size(&card.card.terms, examples));
    let rough = candidates.best(card.reading);
    let saved = candidates.saved_by(rough, card.reading);
    if !(saved > 0.0 && saved >= tuning.promise * card.saved || card.is_crisp) {
        // A bin is wide beside a rare class, so there a rule may need no more than finer thresholds.
        let is_rare = candidates.constant().errors
            < tuning.rare_share * examples.totals().iter().sum::<f64>();
        let crisp = is_rare.then(|| (rough.clone(), card.saved - saved));
        return Choice::scorecard(card, crisp);
    }
    candidates.search_in_full(most_listed, full_work(&candidates, saved > card.saved));

    let crisp = candidates.best(0.0);
    let (reading, lead) =
        if crisp.errors == 0.0 { (0.0, 0.0) } else { (card.reading, tuning.lead_nats) };
    // Where the two give nearly the same classes, the shorter one is no gamble.
    let mut disputed = card.card.mistakes(examples);
    disputed ^= &crisp.mistakes;
    let are_alike =
        disputed.count_ones() as f64 <= tuning.disputed * crisp.mistakes.count_ones() as f64;
    let lead = if are_alike { 0.0 } else { lead + luck(&candidates, crisp) };
    let behind = card.saved + lead - candidates.saved_by(crisp, reading);
    tracing::debug!(card = card.saved, sketch = saved, behind, errors = crisp.errors, "nats saved");
    match (crisp.rule.terms.is_empty(), behind < 0.0) {
        (false, true) => Choice::crisp(crisp),
        (is_constant, _) => {
            Choice::scorecard(card, (!is_constant).then(|| (crisp.clone(), behind)))
        }
    }
}

/// The best rules of the winner's form at other sizes.
pub(super) fn other_sizes(
    winner: &Learned,
    examples: &Examples,
    settings: &Settings,
    control: &Control,
) -> Vec<Learned> {
    match winner {
        Learned::Crisp(rule) => Candidates::new(examples, settings, control)
            .shortenings(rule)
            .into_iter()
            .map(Learned::Crisp)
            .collect(),
        Learned::Scorecard(card) => {
            let mut settings = settings.of_scorecard();
            settings.limits.literals =
                settings.limits.literals.min(2 * size(&card.terms, examples) + 2);
            settings.fills_limits = true;
            Path::fit(examples, &settings, control)
                .all()
                .into_iter()
                .map(Learned::Scorecard)
                .collect()
        }
    }
}
