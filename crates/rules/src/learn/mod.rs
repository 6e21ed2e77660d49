//! From some rows of a dataset to a model: bin, learn each form, choose one, and place its thresholds.

mod build;
mod candidates;
mod choose;
mod logic;
mod plain_card;
mod rule;
mod schedule;
mod thresholds;
mod trainer;
mod truth_table;

pub(crate) use candidates::MOST_SIZES;
pub(crate) use trainer::{Trained, Trainer};
