//! The tables of figures that the terminal and the report share.

use tables::wording::counted;

use crate::fit::{Fit, Size, Unseen};
use crate::judge::Metrics;
use crate::layout::{Grid, escaped, joined, percent, short_names};
use crate::model::{Form, Model};

/// With more classes, a confusion matrix is too wide, and each class gets its figures alone.
const MOST_CONFUSED_CLASSES: usize = 12;
/// The most characters of a rule in the frontier's table.
const LONGEST_RULE: usize = 100;

fn or_dash(figure: Option<f64>, show: impl Fn(f64) -> String) -> String {
    figure.map_or("-".into(), show)
}

fn auc(metrics: &Metrics) -> String {
    or_dash(metrics.auc, |auc| format!("{auc:.3}"))
}

/// The table of errors and other figures, with a line for each set of rows.
pub(crate) struct Figures<'a> {
    model: &'a Model,
    pub(crate) grid: Grid,
}

impl<'a> Figures<'a> {
    /// The header, which compares with always giving the class `constant`.
    pub(crate) fn new(model: &'a Model, constant: usize) -> Self {
        let error = if model.is_balanced { "balanced error" } else { "error" };
        let constant = format!("always {}", short_names(&model.label.classes)[constant]);
        let of_positives =
            ["precision", "recall"].into_iter().filter(|_| model.label.positive().is_some());
        Self {
            model,
            grid: Grid::new(
                ["", "rows", error, "95% range", &constant, "AUC"].into_iter().chain(of_positives),
                &[0],
            ),
        }
    }

    pub(crate) fn of_fit(fit: &'a Fit) -> Self {
        let figures = Self::new(&fit.model, fit.train.metrics.commonest()).with(
            "fitted rows",
            &fit.train.metrics,
            false,
        );
        match &fit.unseen {
            Unseen::Test(test) => figures.with("test rows", &test.metrics, true),
            Unseen::Folds { judgement, folds, by } => {
                let by = by
                    .as_ref()
                    .map(|column| format!(" by {}", escaped(column)))
                    .unwrap_or_default();
                figures.with(
                    &format!("unseen rows ({}{by})", counted(*folds, "fold")),
                    &judgement.metrics,
                    true,
                )
            }
            Unseen::NoSuchRows | Unseen::Unknown => figures,
        }
    }

    pub(crate) fn with(mut self, name: &str, metrics: &Metrics, is_unseen: bool) -> Self {
        let (error, [low, high]) = metrics.error_for(self.model);
        let constant = if self.model.is_balanced {
            metrics.constant_balanced_error()
        } else {
            metrics.constant_error
        };
        let range = if is_unseen {
            format!("{} to {}", percent(low), percent(high))
        } else {
            String::new()
        };
        let of_positives = [metrics.precision, metrics.recall].map(|share| or_dash(share, percent));
        let cells = [
            name.into(),
            metrics.rows.to_string(),
            percent(error),
            range,
            percent(constant),
            auc(metrics),
        ];
        self.grid.push(
            cells
                .into_iter()
                .chain(of_positives.into_iter().filter(|_| self.model.label.positive().is_some())),
        );
        self
    }
}

/// The rows of each class by what was predicted.
pub(crate) fn confusion_table(title: &str, model: &Model, metrics: &Metrics) -> Grid {
    let names = short_names(&model.label.classes);
    let order = if names.len() == 2 { vec![1, 0] } else { Vec::from_iter(0..names.len()) };
    let shown = if names.len() > MOST_CONFUSED_CLASSES { &[][..] } else { &order[..] };
    let heads = shown.iter().map(|&class| {
        if names.len() == 2 {
            format!("predicted {}", names[class])
        } else {
            format!("as {}", names[class])
        }
    });
    let shares = ["precision", "recall"].into_iter().filter(|_| names.len() > 2).map(String::from);
    let mut grid = Grid::new([title.to_owned()].into_iter().chain(heads).chain(shares), &[0]);
    for &class in &order {
        let counts = shown.iter().map(|&said| metrics.confusion[class][said].to_string());
        let shares = [metrics.precision_of(class), metrics.recall_of(class)]
            .into_iter()
            .filter(|_| names.len() > 2);
        grid.push(
            [format!("is {}", names[class])]
                .into_iter()
                .chain(counts)
                .chain(shares.map(|share| or_dash(share, percent))),
        );
    }
    grid
}

/// The rows of a test on which each term holds, from their number in each class.
pub(crate) fn support_table(model: &Model, test: &Metrics, support: &[Vec<usize>]) -> Option<Grid> {
    let positive = model
        .label
        .positive()
        .map(|_| format!("of those, {}", short_names(&model.label.classes)[1]));
    let mut grid = Grid::new(
        ["rows", "share"].map(String::from).into_iter().chain(positive.clone()).chain(["".into()]),
        &[2 + positive.iter().len()],
    );
    for (term, support) in model.terms.iter().zip(support) {
        let rows: usize = support.iter().sum();
        let positives = positive
            .iter()
            .map(|_| or_dash((rows > 0).then(|| support[1] as f64 / rows as f64), percent));
        grid.push(
            [rows.to_string(), percent(rows as f64 / test.rows as f64)]
                .into_iter()
                .chain(positives)
                .chain([model.term_words(term)]),
        );
    }
    (!support.is_empty()).then_some(grid)
}

/// A whole rule in the words of its card.
pub(super) fn in_one_line(model: &Model) -> String {
    let (classes, words) = (short_names(&model.label.classes), model.terms_in_words());
    match &model.form {
        form if model.terms.is_empty() => format!("always {}", classes[form.constant_class()]),
        Form::Causes(_) => words.join(", or "),
        Form::List(outcomes) => {
            let rules = words.iter().zip(outcomes);
            let rules =
                rules.map(|(words, outcome)| format!("{} if {words}", classes[outcome.class]));
            let default = outcomes.last().map(|last| format!("else {}", classes[last.class]));
            joined(rules.chain(default), "; ")
        }
        Form::Logic { outer, .. } => format!("{}: {}", model.outer_words(outer), words.join("; ")),
        Form::Scorecard(card) if card.bases.len() == 1 => {
            let terms = words.iter().zip(&card.points);
            joined(terms.map(|(words, points)| format!("{words} ({:+})", points[0])), "; ")
        }
        Form::Scorecard(_) => words.join("; "),
    }
}

/// The terms that a model has gained and lost since the one before.
fn change(before: Option<&Model>, model: &Model) -> String {
    let (old, new) =
        (before.map(Model::terms_in_words).unwrap_or_default(), model.terms_in_words());
    let part = |verb: &str, these: &[String], others: &[String]| {
        let only =
            Vec::from_iter(these.iter().filter(|term| !others.contains(term)).map(String::as_str));
        (!only.is_empty()).then(|| format!("{verb} {}", only.join("; ")))
    };
    Vec::from_iter([part("adds", &new, &old), part("drops", &old, &new)].into_iter().flatten())
        .join("; ")
}

/// Error against size. Of a long rule, it shows how it differs from the one before.
pub(crate) fn frontier_table(sizes: &[Size], chosen: &Model) -> Grid {
    let error = |metrics: &Metrics| percent(metrics.error_for(chosen).0);
    let mut grid =
        Grid::new(["", "literals", "terms", "fitted rows", "unseen rows", "AUC", "rule"], &[6]);
    for (place, Size { model, train, unseen }) in sizes.iter().enumerate() {
        let mut rule = in_one_line(model);
        if rule.chars().count() > LONGEST_RULE / 2 && matches!(model.form, Form::Scorecard(_))
            || rule.chars().count() > LONGEST_RULE
        {
            rule = change(place.checked_sub(1).map(|before| &sizes[before].model), model);
        }
        if let Some((end, _)) = rule.char_indices().nth(LONGEST_RULE) {
            rule = format!(
                "{}; ...",
                rule[..end].rsplit_once("; ").map_or(&rule[..end], |parts| parts.0)
            );
        }
        let mark = if model.terms == chosen.terms { "*" } else { "" };
        let [literals, terms] =
            [model.literals(), model.terms.len()].map(|count| count.to_string());
        grid.push([
            mark.into(),
            literals,
            terms,
            error(train),
            unseen.as_ref().map_or("-".into(), error),
            auc(unseen.as_ref().unwrap_or(train)),
            rule,
        ]);
    }
    grid
}
