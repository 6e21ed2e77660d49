//! Every number of the search that was chosen by measurement. They change its reach and its speed,
//! and never what a result means. Run `cargo bench -p kterm-learner --bench search` after a change.

use serde::{Deserialize, Serialize};

/// The constants of the search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    // Stages.
    /// The rows of the first stage. Fewer would save little, as the entropies then
    /// cost more than the counts.
    pub first_stage_rows: usize,
    /// Each stage has this many times the rows of the one before.
    pub stage_growth: usize,
    /// How often a stage that cannot grow is run again with the rows that it got wrong.
    pub stage_repeats: usize,

    // The portfolio.
    /// The leader gets this many times the work of each other member.
    pub leader_share: u64,
    /// A leader of this many terms is rebuilt whenever the work has doubled, stalled or not.
    pub rebuilt_terms: usize,
    /// The work that a screen for parities may always take: about 0.1 ms.
    pub petty_screen_work: u64,
    /// The work of the beam over parities is this many times the square of the rows.
    /// Few rows cannot show a faint parity, and all of the work is wasted on random labels.
    pub pair_work_per_square: u64,
    /// The rows at which that work stops growing.
    pub pair_work_rows: u64,
    /// The beam runs first on this fraction of its work, which finds most parities.
    pub first_pair_beam_one_in: u64,
    /// A formula has found nothing if its description is over this share of a constant's.
    pub nothing_saved: f64,

    // The stopping rule.
    /// Work that is too little to save: about half a millisecond.
    pub petty_work: u64,
    /// The work up to which a persistent member goes on.
    pub persistent_work: u64,
    /// A formula that may not grow has many more local optima, so it gets this many times the stalls.
    pub stalls_at_limit: usize,
    /// A formula may have learned the rows by heart unless it shortens them this many times.
    pub trusted_compression: f64,

    // One local search.
    /// The width of the beam that adds a term. It doubles after a stall.
    pub beam_width: usize,
    /// How often it doubles, a stall at a time, while over a quarter of the rows are wrong.
    pub doublings_when_lost: usize,
    /// How often it doubles for one last look under errors that seem to be noise.
    pub doublings_in_noise: usize,
    /// On fewer rows, any errors look like noise.
    pub rows_to_tell_noise: usize,
    /// So few errors cannot pay for another term.
    pub negligible_errors: usize,
    /// One error for this many rows of the smaller class is not worth a long search.
    pub negligible_one_in: usize,

    // The beam for one term.
    /// How many of the best children of each level, in each ranking, are scored exactly.
    pub scored_per_level: usize,
    /// How many terms a search returns.
    pub terms_returned: usize,
    /// Parents share children, so this many times the width are ranked to fill a beam.
    pub oversampling: usize,

    // Moves.
    /// A term of L literals can be cut in 2^(L-1) - 1 ways, so longer ones are left alone.
    pub longest_cut: usize,
    /// Terms of up to this many literals may be factors that the other terms have in common.
    pub longest_factor: usize,
    /// A kick may remove all terms if there are at most this many. More take too long to find again.
    pub most_restarted: usize,
    /// The levels in a row that may set no record in the search for a new term.
    pub idle_levels: usize,

    // Rebuilding.
    /// Fewer rows than this have literals in common by chance.
    pub fewest_sensitive_rows: usize,
    /// A literal is common if it fails on at most one row in this many, as the formula has errors.
    pub tolerated_one_in: usize,

    // Parities of columns.
    /// A cell is searched if it has this many rows of each label.
    pub parity_fewest_of_each: usize,
    /// A system with this many more rows than columns is solvable by chance once in a million.
    pub parity_spare_rows: usize,
    /// The rows of each label on which pairs and triples are screened.
    pub parity_screened_of_each: usize,

    // Parities of two-literal terms.
    /// The most rows of each label that are used.
    pub pair_rows_of_each: usize,
    /// For each level, the correlation that a faint true partial has there, in standard deviations. It
    /// doubles with each term, until it is plain.
    pub faint_correlations: [f32; 6],
    /// Each level keeps this many times fewer partials than the one before, as the true ones stand out.
    pub narrowing: usize,
    /// For each partial that is extended, this many of the extensions are screened, which costs about
    /// as much again.
    pub screened_per_partial: usize,
    /// About this many columns are in the two-literal terms that a true partial still lacks.
    pub hidden_columns: f32,

    // Compacting.
    /// Each term saved is worth this many more literals.
    pub literals_per_term: usize,
    /// Or this many more bits, for when the literals only move out of g into the terms.
    pub bits_per_term: f64,
    /// The work of one attempt: about 3 ms. More finds hardly any more.
    pub compact_work: u64,
    /// Restarts are cheap here, as the terms are few, so there are this many times as many.
    pub compact_stalls: usize,

    // Tightening.
    /// A literal is added if it is 2^10 times too unlikely to hold by chance, for any of the literals.
    pub surprise_bits: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            first_stage_rows: 1024,
            stage_growth: 4,
            stage_repeats: 2,

            leader_share: 4,
            rebuilt_terms: 6,
            petty_screen_work: 1_250_000,
            pair_work_per_square: 16,
            pair_work_rows: 20_000,
            first_pair_beam_one_in: 16,
            nothing_saved: 0.99,

            petty_work: 5_000_000,
            persistent_work: 40_000_000,
            stalls_at_limit: 3,
            trusted_compression: 4.0,

            beam_width: 4,
            doublings_when_lost: 4,
            doublings_in_noise: 3,
            rows_to_tell_noise: 2048,
            negligible_errors: 5,
            negligible_one_in: 2000,

            scored_per_level: 4,
            terms_returned: 3,
            oversampling: 3,

            longest_cut: 6,
            longest_factor: 2,
            most_restarted: 16,
            idle_levels: 2,

            fewest_sensitive_rows: 8,
            tolerated_one_in: 10,

            parity_fewest_of_each: 16,
            parity_spare_rows: 20,
            parity_screened_of_each: 1024,

            pair_rows_of_each: 32_768,
            faint_correlations: [1.25, 2.5, 3.5, 3.5, 3.5, 3.5],
            narrowing: 2,
            screened_per_partial: 32,
            hidden_columns: 8.0,

            literals_per_term: 2,
            bits_per_term: 24.0,
            compact_work: 30_000_000,
            compact_stalls: 3,

            surprise_bits: 10.0,
        }
    }
}
