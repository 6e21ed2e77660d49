//! A fit or a review as one JSON object.

use boolcore::Names;
use oracles::StopReason;
use serde_json::{Map, Value, json};

use super::grids::in_one_line;
use crate::fit::{Fit, Size, Unseen};
use crate::judge::Metrics;
use crate::model::{Form, Model};
use crate::review::Review;

fn formula(model: &Model) -> Option<String> {
    model
        .formula()
        .map(|(formula, variables)| formula.display(&variables.distinct_names()).to_string())
}

/// The fields that describe a model.
fn of_model(model: &Model) -> Map<String, Value> {
    let (variables, label) = (model.variables(), &model.label);
    let names = variables.distinct_names();
    let terms = Vec::from_iter(variables.terms.iter().map(|term| term.display(&names).to_string()));
    let outer = model
        .outer_formula()
        .map(|outer| outer.display(&Names::numbered('t', terms.len())).to_string());
    let term_rows = model
        .terms
        .iter()
        .map(|term| (!term.support.is_empty()).then(|| term.support.iter().sum::<usize>()));
    let points = if let Form::Scorecard(card) = &model.form { Some(&card.points) } else { None };
    members(json!({
        "form": model.form.name(),
        "formula": formula(model),
        "terms": terms,
        "terms_in_words": model.terms_in_words(),
        "outer": outer,
        "points": points,
        "k": model.terms.len(),
        "literals": model.literals(),
        "label": label.column,
        "classes": label.classes,
        "positive": label.positive(),
        "negative": label.positive().map(|_| &label.classes[0]),
        "threshold": model.threshold,
        "term_rows": term_rows.collect::<Option<Vec<_>>>(),
    }))
}

fn members(object: Value) -> Map<String, Value> {
    if let Value::Object(members) = object { members } else { Map::new() }
}

impl Fit {
    /// The object that `boollearn fit --json` prints.
    pub fn to_json(&self) -> Value {
        let (train, mut all) = (&self.train.metrics, of_model(&self.model));
        let error = |metrics: &Metrics| metrics.error_for(&self.model).0;
        let size = |size: &Size| {
            json!({
                "formula": formula(&size.model),
                "rule": in_one_line(&size.model),
                "k": size.model.terms.len(),
                "literals": size.model.literals(),
                "train_error": error(&size.train),
                "unseen_error": size.unseen.as_ref().map(error),
                "unseen_auc": size.unseen.as_ref().and_then(|metrics| metrics.auc),
            })
        };
        let unseen = self.unseen.judgement().map(|judgement| &judgement.metrics);
        all.extend(members(json!({
            "status": self.status,
            "timed_out": self.stop == StopReason::Deadline && self.status == oracles::Status::Incomplete,
            "stop": self.stop,
            "rows": train.rows,
            "train_error": train.error,
            "balanced_error": train.balanced_error,
            "constant_error": train.constant_error,
            "confusion": json!(train)["confusion"],
            "test_error": unseen.filter(|_| matches!(self.unseen, Unseen::Test(_))).map(|metrics| metrics.error),
            "unseen": unseen,
            "folds": if let Unseen::Folds { folds, .. } = self.unseen { Some(folds) } else { None },
            "left_out": self.left_out,
            "frontier": self.frontier.as_ref().map(|sizes| Vec::from_iter(sizes.iter().map(size))),
            "fit_seconds": self.fit_seconds,
        })));
        Value::Object(all)
    }
}

impl Review {
    /// The object that `boollearn show --json` prints.
    pub fn to_json(&self) -> Value {
        let (test, mut all) = (self.test.as_ref().map(|test| &test.metrics), of_model(&self.model));
        all.extend(members(json!({ "test_error": test.map(|test| test.error), "unseen": test, "drift": test.map(|_| &self.drift) })));
        Value::Object(all)
    }
}
