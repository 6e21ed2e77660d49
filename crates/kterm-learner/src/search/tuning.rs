//! Every number of the search that was chosen by measurement. They change its reach and its speed,
//! and never what a result means. `cargo xtask quality reach --ablate logic` shows what each gains.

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

    // The portfolio.
    /// The leader gets this many times the work of each other member.
    pub leader_share: u64,
    /// The work that a screen for parities may always take: about 0.1 ms.
    pub petty_screen_work: u64,
    /// The work of the beam over parities is this many times the square of the rows.
    /// Few rows cannot show a faint parity, and all of the work is wasted on random labels.
    pub pair_work_per_square: u64,
    /// The beam runs first on this fraction of its work, which finds most parities.
    pub first_pair_beam_one_in: u64,
    /// A formula has found nothing if its description is over this share of a constant's.
    pub nothing_saved: f64,

    // The stopping rule.
    /// The work up to which restarts look for a shorter form of a formula that is already right.
    pub persistent_work: u64,

    // One local search.
    /// The width of the beam that adds a term. It doubles after a stall, but only this many of
    /// each level are scored exactly.
    pub beam_width: usize,
    /// How often it doubles, a stall at a time, while over a quarter of the rows are wrong.
    pub doublings_when_lost: usize,
    /// On fewer rows, any errors look like noise.
    pub rows_to_tell_noise: usize,

    // The beam for one term.
    /// Parents share children, so this many times the width are ranked to fill a beam.
    pub oversampling: usize,

    // Moves.
    /// A term of L literals can be cut in 2^(L-1) - 1 ways, so longer ones are left alone.
    pub longest_cut: usize,
    /// The levels in a row that may set no record in the search for a new term.
    pub idle_levels: usize,

    // Rebuilding.
    /// A literal is common if it fails on at most one row in this many, as the formula has errors.
    pub tolerated_one_in: usize,

    // Parities of columns.
    /// The rows of each label on which pairs and triples are screened.
    pub parity_screened_of_each: usize,

    // Parities of two-literal terms.
    /// The most rows of each label that are used, and the rows at which the work stops growing.
    pub pair_rows: usize,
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

    /// What holds on all rows is believed if the odds against its doing so by chance have this many bits.
    pub surprise_bits: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            first_stage_rows: 1024,
            stage_growth: 4,

            leader_share: 4,
            petty_screen_work: 1_250_000,
            pair_work_per_square: 16,
            first_pair_beam_one_in: 16,
            nothing_saved: 0.99,

            persistent_work: 40_000_000,

            beam_width: 4,
            doublings_when_lost: 4,
            rows_to_tell_noise: 2048,

            oversampling: 3,

            longest_cut: 6,
            idle_levels: 2,

            tolerated_one_in: 10,

            parity_screened_of_each: 1024,

            pair_rows: 20_000,
            faint_correlations: [1.25, 2.5, 3.5, 3.5, 3.5, 3.5],
            narrowing: 2,
            screened_per_partial: 32,
            hidden_columns: 8.0,

            surprise_bits: 10.0,
        }
    }
}
