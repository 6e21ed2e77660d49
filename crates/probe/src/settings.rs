//! What a caller can choose.

use serde::{Deserialize, Serialize};

/// The most runs that are asked for at once.
pub const MAX_JOBS: usize = 1024;

/// How to probe. Change the fields of the default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Configurations that are known to fail, or to pass. Each lists its chosen names, as for
    /// [`Space::configuration`](crate::Space::configuration).
    pub hints: Vec<Vec<String>>,
    /// The most runs to make.
    pub max_runs: usize,
    /// How many runs look for a missing cause. Without a number, they go on while they pay.
    pub checks: Option<usize>,
    /// A promise that one run of a configuration is enough, so that none is run twice.
    pub steady: bool,
    /// How many runs of a command go at a time, or how many an oracle is asked for at once.
    pub jobs: usize,
    /// The seed of the choice of runs.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { hints: Vec::new(), max_runs: 3000, checks: None, steady: false, jobs: 1, seed: 1 }
    }
}
