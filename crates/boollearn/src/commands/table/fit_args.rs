//! The arguments of `fit`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use rules::{FormChoice, Goal, Roles, Settings};

use super::reading::Reading;
use super::shared::output_path;
use crate::commands::shared::{DEFAULT_SEED, Threads, seconds};
use crate::failure::{CommandResult, Failure};

const EXAMPLES: &str = "Examples:
  boollearn fit loans.csv --label repaid --output loans.json --report loans.html
  boollearn fit fraud.parquet --min-recall 0.9 --max-literals 6 --time day";
const COLUMNS: &str = "Columns";
const RULE: &str = "The rule";
const JUDGING: &str = "Judging it";
const SEARCH: &str = "The search";

/// Finds a short, accurate rule that predicts one column of a table from the others
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The table: CSV, TSV, xlsx, Parquet, ARFF or PLA, or - for standard input
    pub(super) data: PathBuf,
    /// Save the rule, for predict, show and export
    #[arg(long, value_name = "MODEL.json", value_parser = output_path)]
    pub(super) output: Option<PathBuf>,
    /// Write a page on the rule for a reviewer
    #[arg(long, value_name = "FILE.html", value_parser = output_path)]
    pub(super) report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// The column to predict [default: the last]
    #[arg(long, help_heading = COLUMNS, value_name = "COLUMN")]
    label: Option<String>,
    /// The class that the rule describes, against all others
    #[arg(long, help_heading = COLUMNS, value_name = "VALUE", allow_hyphen_values = true)]
    positive: Option<String>,
    /// Use only this column as an input; may be repeated
    #[arg(long, help_heading = COLUMNS, value_name = "COLUMN")]
    only: Vec<String>,
    /// Use this column even if it looks like an identifier; may be repeated
    #[arg(long, help_heading = COLUMNS, value_name = "COLUMN")]
    keep: Vec<String>,
    /// The column that says how much each row counts
    #[arg(long, help_heading = COLUMNS, value_name = "COLUMN")]
    weights: Option<String>,
    /// Count the classes alike, however rare one is
    #[arg(long, help_heading = COLUMNS)]
    balanced: bool,

    /// The form of the rule
    #[arg(long, help_heading = RULE, value_enum, default_value_t = Form::Auto)]
    form: Form,
    /// The most conditions in all terms together
    #[arg(long, help_heading = RULE, value_name = "N")]
    max_literals: Option<usize>,
    /// Choose the number of terms, up to K
    #[arg(long, help_heading = RULE, value_name = "K")]
    max_k: Option<u16>,
    /// Use K terms, or fewer if the rest would not lower the error
    #[arg(short, help_heading = RULE, value_name = "K", conflicts_with = "max_k")]
    k: Option<u16>,
    /// A greater value here never makes the positive class less likely; may be repeated
    #[arg(long, help_heading = RULE, value_name = "COLUMN")]
    increasing: Vec<String>,
    /// A greater value here never makes it more likely; may be repeated
    #[arg(long, help_heading = RULE, value_name = "COLUMN")]
    decreasing: Vec<String>,
    /// Call a row positive from this probability on
    #[arg(long, help_heading = RULE, value_name = "P", group = "goal")]
    threshold: Option<f64>,
    /// Choose the threshold with the best recall at this precision, on unseen rows
    #[arg(long, help_heading = RULE, value_name = "P", group = "goal")]
    min_precision: Option<f64>,
    /// Choose the highest threshold that has this recall, on unseen rows
    #[arg(long, help_heading = RULE, value_name = "R", group = "goal")]
    min_recall: Option<f64>,

    /// Keep rows with the same value here in one fold
    #[arg(long, help_heading = JUDGING, value_name = "COLUMN", conflicts_with = "time")]
    groups: Option<String>,
    /// Test each fold on rows that come later by this column
    #[arg(long, help_heading = JUDGING, value_name = "COLUMN")]
    time: Option<String>,
    /// Measure the error on this table, in place of folds
    #[arg(long, help_heading = JUDGING, value_name = "DATA")]
    pub(super) test: Option<PathBuf>,
    /// Also list the best rule and its error at each size
    #[arg(long, help_heading = JUDGING)]
    pub(super) frontier: bool,

    /// The learner
    #[arg(long, help_heading = SEARCH, value_enum, default_value_t = Learner::Search)]
    learner: Learner,
    /// For sakai: the error to allow on each class [default: 0.1]
    #[arg(long, help_heading = SEARCH, value_name = "E")]
    epsilon: Option<f64>,
    /// For sakai: the chance of failure to allow [default: 0.1]
    #[arg(long, help_heading = SEARCH, value_name = "D")]
    delta: Option<f64>,
    /// Stop with the best rule so far, this long after reading the table
    #[arg(long, help_heading = SEARCH, value_name = "SECONDS", value_parser = seconds)]
    pub(super) time_limit: Option<Duration>,
    /// Fixes every random choice
    #[arg(long, help_heading = SEARCH, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten, next_help_heading = SEARCH)]
    pub(super) threads: Threads,

    #[command(flatten)]
    pub(super) reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// Whichever describes the labels in the fewest bits
    Auto,
    /// Positive if any term holds
    Causes,
    /// The first term that holds gives the class
    List,
    /// The points of the terms add up
    Scorecard,
    /// Any function of the terms, such as a parity or a vote
    Logic,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Learner {
    /// The fast search, which copes with noise and chooses the size
    Search,
    /// Algorithm LEARN of Sakai, Takimoto and Maruoka; needs -k and very few columns
    Sakai,
}

impl Args {
    pub(super) fn roles(&self) -> Roles {
        Roles {
            label: self.label.clone(),
            positive: self.positive.clone(),
            weights: self.weights.clone(),
            groups: self.groups.clone(),
            time: self.time.clone(),
            only: self.only.clone(),
            keep: self.keep.clone(),
            keeps_all: false,
        }
    }

    pub(super) fn settings(&self) -> CommandResult<Settings> {
        let mut settings = Settings::default();
        settings.form = match self.form {
            Form::Auto => FormChoice::Auto,
            Form::Causes => FormChoice::Causes,
            Form::List => FormChoice::List,
            Form::Scorecard => FormChoice::Scorecard,
            Form::Logic => FormChoice::Logic,
        };
        settings.max_terms = self.k.or(self.max_k).map(usize::from);
        settings.uses_all_terms = self.k.is_some();
        settings.max_literals = self.max_literals;
        settings.balanced = self.balanced;
        settings.increasing = self.increasing.clone();
        settings.decreasing = self.decreasing.clone();
        let goals = [
            self.threshold.map(Goal::Threshold),
            self.min_precision.map(Goal::MinPrecision),
            self.min_recall.map(Goal::MinRecall),
        ];
        settings.goal = goals.into_iter().flatten().next();
        settings.validates = self.test.is_none();
        settings.learner =
            self.learner().map_err(|message| Failure::bad_input(anyhow!(message)))?;
        settings.frontier =
            self.frontier || self.report.is_some() && settings.learner == rules::Learner::Search;
        settings.seed = self.seed;
        Ok(settings)
    }

    /// Flags that the chosen learner would ignore are refused.
    fn learner(&self) -> Result<rules::Learner, &'static str> {
        match (self.learner, self.k) {
            (Learner::Search, _) if self.epsilon.or(self.delta).is_some() => {
                Err("--epsilon and --delta are for --learner sakai")
            }
            (Learner::Search, _) => Ok(rules::Learner::Search),
            (Learner::Sakai, None) => Err("--learner sakai needs -k, the number of terms"),
            (Learner::Sakai, Some(k)) => {
                let [epsilon, delta] = [self.epsilon, self.delta]
                    .map(|own| own.unwrap_or(rules::Learner::DEFAULT_TOLERANCE));
                Ok(rules::Learner::Sakai { k: k.into(), epsilon, delta })
            }
        }
    }
}
