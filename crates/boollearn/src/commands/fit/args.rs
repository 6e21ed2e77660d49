//! The arguments of `fit`.

use std::path::PathBuf;
use std::time::Duration;

use crate::commands::reading::Reading;
use crate::commands::shared::{DEFAULT_SEED, Threads, seconds};

const EXAMPLES: &str = "Examples:
  boollearn fit loans.csv --label repaid --output loans.json
  boollearn fit fraud.xlsx --balanced --max-literals 6 --frontier";

/// Find a short, accurate rule that predicts one column of a table from the others
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The table: CSV, TSV, xlsx, ARFF or PLA, or - for standard input
    pub(super) data: PathBuf,
    /// The column to predict [default: the last]
    #[arg(long, value_name = "COLUMN")]
    pub(super) label: Option<String>,
    /// The class that the rule describes, against all others
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(super) positive: Option<String>,
    /// Use K terms, or fewer if the rest would not lower the error
    #[arg(short, value_name = "K", conflicts_with = "max_k")]
    pub(super) k: Option<u16>,
    /// Choose the number of terms, up to K
    #[arg(long, value_name = "K")]
    pub(super) max_k: Option<u16>,
    /// The most conditions in all terms together
    #[arg(long, value_name = "N")]
    pub(super) max_literals: Option<usize>,
    /// Count the two classes alike, however rare one is
    #[arg(long)]
    pub(super) balanced: bool,
    /// Use this column even if it looks like an identifier; may be repeated
    #[arg(long, value_name = "COLUMN")]
    pub(super) keep: Vec<String>,
    /// Measure the error on this table, in place of held-out rows
    #[arg(long, value_name = "DATA")]
    pub(super) test: Option<PathBuf>,
    /// Also list the best rule and its error at each size
    #[arg(long)]
    pub(super) frontier: bool,
    /// Save the rule, for predict and export
    #[arg(long, value_name = "MODEL.json")]
    pub(super) output: Option<PathBuf>,
    /// The learner
    #[arg(long, value_enum, default_value_t = Learner::Search)]
    pub(super) learner: Learner,
    /// For sakai: the error to allow on each class [default: 0.1]
    #[arg(long, value_name = "E")]
    pub(super) epsilon: Option<f64>,
    /// For sakai: the chance of failure to allow [default: 0.1]
    #[arg(long, value_name = "D")]
    pub(super) delta: Option<f64>,
    /// Stop with the best rule so far, this long after reading the table
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) time_limit: Option<Duration>,
    #[command(flatten)]
    pub(super) threads: Threads,
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    pub(super) seed: u64,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Learner {
    /// The fast search, which copes with noise and chooses k
    Search,
    /// Algorithm LEARN of Sakai, Takimoto and Maruoka; needs -k and very few columns
    Sakai,
}
