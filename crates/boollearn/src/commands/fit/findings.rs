//! All that `fit` reports, and its form as JSON.

use boolcore::{Bits, Names, kernels};
use oracles::Status;
use serde_json::{Value, json};
use tables::{Dataset, Model};

use super::confusion::Confusion;

pub(super) struct Findings {
    pub(super) model: Model,
    pub(super) status: Status,
    pub(super) timed_out: bool,
    pub(super) balanced: bool,
    /// Whether the user limited the size of the rule.
    pub(super) limited: bool,
    pub(super) covers: Vec<Cover>,
    pub(super) train: Confusion,
    pub(super) unseen: Unseen,
    pub(super) frontier: Option<Vec<Size>>,
    pub(super) left_out: Vec<String>,
    pub(super) fit_seconds: f64,
}

/// The rows on which a term holds.
pub(super) struct Cover {
    pub(super) rows: usize,
    pub(super) positives: usize,
}

/// How the rule does on rows that it was not fitted to.
#[derive(Clone, Copy)]
pub(super) enum Unseen {
    TestFile(Confusion),
    /// Pooled over this many folds.
    HeldOut(Confusion, usize),
    /// The table lists every combination.
    NoSuchRows,
    Unknown,
}

/// One point of the frontier.
pub(super) struct Size {
    pub(super) model: Model,
    pub(super) train: Confusion,
    pub(super) unseen: Option<Confusion>,
}

impl Cover {
    pub(super) fn new(rows: &Bits, dataset: &Dataset) -> Self {
        let positives = kernels::count_and(rows.words(), dataset.labels.words());
        Self { rows: rows.count_ones(), positives }
    }
}

impl Unseen {
    pub(super) fn confusion(self) -> Option<Confusion> {
        match self {
            Self::TestFile(confusion) | Self::HeldOut(confusion, _) => Some(confusion),
            Self::NoSuchRows | Self::Unknown => None,
        }
    }
}

impl Findings {
    /// The class of most training rows, which is what the best constant answers.
    pub(super) fn commoner(&self) -> bool {
        let [negatives, positives] = self.train.classes();
        positives > negatives
    }

    pub(super) fn to_json(&self) -> Value {
        let (rule, names, label) = (self.model.rule(), self.model.names(), self.model.label());
        let terms = rule.terms().iter().map(|term| term.to_formula().display(&names).to_string());
        let test = match self.unseen {
            Unseen::TestFile(confusion) => Some(confusion),
            _ => None,
        };
        let unseen = self.unseen.confusion().map(|confusion| {
            json!({
                "rows": confusion.rows(),
                "error": confusion.error(),
                "balanced_error": confusion.balanced_error(),
                "constant_error": confusion.of_constant(self.commoner()).error(),
                "confusion": confusion,
            })
        });
        let error = |own: Confusion| if self.balanced { own.balanced_error() } else { own.error() };
        let size = |size: &Size| {
            json!({
                "formula": formula(&size.model),
                "k": size.model.rule().k(),
                "literals": size.model.rule().literal_count(),
                "train_error": error(size.train),
                "unseen_error": size.unseen.map(error),
            })
        };
        json!({
            "status": self.status,
            "formula": formula(&self.model),
            "terms": Vec::from_iter(terms),
            "outer": rule.outer_formula().display(&Names::numbered('t', rule.k())).to_string(),
            "k": rule.k(),
            "literals": rule.literal_count(),
            "train_error": self.train.error(),
            "test_error": test.map(|confusion| confusion.error()),
            "fit_seconds": self.fit_seconds,
            "label": label.column,
            "positive": label.positive,
            "negative": label.negative,
            "rows": self.train.rows(),
            "term_rows": Vec::from_iter(self.covers.iter().map(|cover| cover.rows)),
            "confusion": self.train,
            "balanced_error": self.train.balanced_error(),
            "constant_error": self.train.of_constant(self.commoner()).error(),
            "unseen": unseen,
            "timed_out": self.timed_out,
            "left_out": self.left_out,
            "frontier": self.frontier.as_ref().map(|sizes| Vec::from_iter(sizes.iter().map(size))),
        })
    }
}

pub(super) fn formula(model: &Model) -> String {
    model.rule().to_formula().display(&model.names()).to_string()
}
