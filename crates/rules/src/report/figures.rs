//! The plots of a report, each with its caption.

use plots::{Axis, Mark, Plot, Scale, Series, Style, format};

use crate::fit::{Judgement, Size};
use crate::judge::Metrics;
use crate::layout::short_names;
use crate::model::Model;

/// The plots tell this many classes apart. Of more, they show the commonest.
const MOST_CLASSES: usize = 7;
/// The most points of a curve.
const MOST_POINTS: usize = 200;
/// The ranges of probability in which calibration is checked.
const RANGES: usize = 10;

type Figure = Option<(String, String)>;

fn share(title: &str) -> Axis {
    Axis::new(title, Scale::Between(0.0, 1.0)).labelled(format::percent)
}

fn captioned(plot: Plot, caption: &str) -> Figure {
    Some((plot.svg()?, caption.into()))
}

/// The positive class, or else the commonest ones, each with its name.
fn shown_classes(model: &Model, metrics: &Metrics) -> Vec<(usize, String)> {
    let mut classes = Vec::from_iter(short_names(&model.label.classes).into_iter().enumerate());
    if classes.len() == 2 {
        return classes.split_off(1);
    }
    classes.sort_by_key(|&(class, _)| {
        std::cmp::Reverse(metrics.confusion[class].iter().sum::<usize>())
    });
    classes.truncate(MOST_CLASSES);
    classes
}

pub(super) fn error_against_size(sizes: &[Size], chosen: &Model) -> Figure {
    let mark = |size: &Size, metrics: &Metrics| {
        let (error, [low, high]) = metrics.error_for(chosen);
        (Mark::new(size.model.literals() as f64, error), low, high)
    };
    let unseen = |size: &Size| {
        size.unseen
            .as_ref()
            .map(|metrics| mark(size, metrics))
            .map(|(mark, low, high)| mark.within(low, high))
    };
    let fitted = |size: &Size| mark(size, &size.train).0;
    let own = sizes
        .iter()
        .filter(|size| size.model.terms == chosen.terms)
        .map(|size| unseen(size).unwrap_or(fitted(size)));
    let error =
        Axis::new(if chosen.is_balanced { "balanced error" } else { "error" }, Scale::Linear)
            .labelled(format::percent);
    let plot = Plot::new("Error against size", Axis::new("literals", Scale::Linear), error)
        .with(Series::new("this rule", Style::Points(1), own))
        .with(Series::new("unseen rows", Style::Band(0), sizes.iter().filter_map(unseen)))
        .with(Series::new("fitted rows", Style::Guide, sizes.iter().map(fitted)));
    captioned(
        plot,
        "The error of the best rule of each size. The band is its 95% range on unseen rows.",
    )
}

pub(super) fn precision_against_recall(model: &Model, judged: &Judgement) -> Figure {
    let (mut plot, metrics) = (
        Plot::new("Precision against recall", share("recall"), share("precision")),
        &judged.metrics,
    );
    let classes = shown_classes(model, metrics);
    let own = classes.iter().filter_map(|&(class, _)| {
        Some(Mark::new(metrics.recall_of(class)?, metrics.precision_of(class)?))
    });
    plot = plot.with(Series::new("this rule", Style::Points(6), own));
    for (colour, (class, name)) in classes.iter().enumerate() {
        let curve = judged.tally.curve(*class);
        let kept = curve.chunks(curve.len().div_ceil(MOST_POINTS).max(1)).filter_map(<[_]>::last);
        plot = plot.with(Series::new(
            name,
            Style::Curve(colour),
            kept.map(|point| Mark::new(point.recall, point.precision)),
        ));
    }
    captioned(
        plot,
        "What each threshold would give. Recall is the share of a class's rows that are found, and precision the share of those found that are right.",
    )
}

pub(super) fn calibration(model: &Model, judged: &Judgement) -> Figure {
    let mut plot = Plot::new(
        "Calibration",
        share("probability given"),
        share("share of such rows in the class"),
    );
    for (colour, (class, name)) in shown_classes(model, &judged.metrics).into_iter().enumerate() {
        let marks = judged
            .tally
            .calibration(class, RANGES)
            .into_iter()
            .map(|[given, found]| Mark::new(given, found));
        plot = plot.with(Series::new(name, Style::Whiskers(colour), marks));
    }
    let caption = match model.is_balanced {
        true => {
            "The probabilities suppose that the classes are equally common, so those of a rare class lie below the diagonal."
        }
        false => {
            "Rows in ten groups by their probability. Near the diagonal, a probability can be taken at its word."
        }
    };
    captioned(
        plot.with(Series::new("", Style::Guide, [Mark::new(0.0, 0.0), Mark::new(1.0, 1.0)])),
        caption,
    )
}
