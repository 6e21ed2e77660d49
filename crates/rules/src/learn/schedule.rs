//! Which searches run, and for how long. The logical ones are dear, so each is first run briefly,
//! and in full only if that shows promise.

use kterm_learner::binned::{Bins, Examples};
use kterm_learner::scorecard::Path;
use oracles::Control;

use super::candidates::Candidates;
use super::choose::{Card, Choice, Finalists};
use super::logic::is_measured;
use super::rule::{Learned, size};
use crate::settings::{FormChoice, Settings};

/// The best rule of the form that is asked for. A truth table gets an exact one.
pub(super) fn best_rule(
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
        if candidates.search_every_form(usize::MAX) {
            candidates.search_logic(tuning.long_search);
        }
        return Choice::crisp(candidates.best());
    }
    // Bits are where logic is likeliest, and where its search is much the faster.
    if form == FormChoice::Auto && are_flags(examples) {
        candidates.search_logic(tuning.short_search);
        if candidates.settle() {
            return Choice::crisp(candidates.best());
        }
    }
    let card = best_card(examples, settings, control);
    let has_rival = form == FormChoice::Auto && {
        if !is_measured(examples) {
            candidates.search_logic(tuning.short_search);
        }
        seek_rival(&mut candidates, card.as_ref())
    };
    let (constant, logical) = (candidates.constant(), has_rival.then(|| candidates.best()));
    Finalists { examples, tuning, constant, card: card.as_ref(), logical }.choose()
}

/// The best scorecard, unless none pays for writing its terms down, as one of random labels seldom does.
fn best_card(examples: &Examples, settings: &Settings, control: &Control) -> Option<Card> {
    let path = Path::fit(examples, &settings.of_scorecard(), control);
    let points = settings.tuning.points_nats * ((examples.classes() - 1) as f64).sqrt();
    let saved = path.nats_saved(|term| examples.term_nats(term) + points);
    let card = (saved > 0.0).then(|| path.best()).filter(|card| !card.terms.is_empty())?;
    Some(Card { card, saved, is_crisp: path.crispness(examples) >= settings.tuning.promise })
}

/// Searches for a logical rule to rival the scorecard, and says whether the best is worth comparing.
fn seek_rival(candidates: &mut Candidates, card: Option<&Card>) -> bool {
    let (examples, tuning) = (candidates.examples, &candidates.settings.tuning);
    // A list that is much longer than the scorecard would not be read in its place.
    let sketched =
        candidates.sketch_list(card.map_or(0, |card| 2 * size(&card.card.terms, examples)));
    let saved = candidates.saved_by(candidates.best());
    if card.is_some_and(|card| saved < tuning.promise * card.saved && !card.is_crisp) {
        // A bin is wide beside a rare class, so there a rule may need no more than finer thresholds.
        return candidates.constant().errors
            < tuning.rare_share * examples.totals().iter().sum::<f64>();
    }
    let card_saved = card.map_or(0.0, |card| card.saved);
    let is_open = candidates.search_every_form(if card.is_some() { sketched } else { usize::MAX });
    // Among measurements, only a sketch that leads earns a long search.
    let is_hopeful = saved > card_saved || !is_measured(examples);
    // Nor is one likely to beat another form that explains most of the labels, except among bits.
    let explained = candidates.saved_by(candidates.best()).max(card_saved)
        / candidates.constant().nats(examples);
    let has_room = explained < tuning.well_explained
        || candidates.logic_leads(card_saved)
        || are_flags(examples);
    if is_open && is_hopeful && has_room {
        candidates.search_logic(tuning.long_search);
    }
    true
}

fn are_flags(examples: &Examples) -> bool {
    examples.features().iter().all(|feature| matches!(feature.bins, Bins::Flags(_)))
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
