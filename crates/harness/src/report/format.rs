//! Numbers and names, as people read them.

pub(super) use plots::format::{count, number, percent};

use crate::plan::{Cell, Study};
use crate::record::Measure;
use crate::statistics::Estimate;

/// Stands in a table where there is no figure.
pub(super) const NONE: &str = "–";

/// A count and a noun that agrees with it.
pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Such as `a, b and c`.
pub(super) fn listed(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// Three significant digits, however large it is.
pub(super) fn ratio(value: f64) -> String {
    number(format!("{value:.2e}").parse().unwrap_or(value))
}

/// Two significant digits, for a sentence.
pub(super) fn rough(value: f64) -> String {
    number(format!("{value:.1e}").parse().unwrap_or(value))
}

/// The same for a narrow column, with `170k` for 170,000.
pub(super) fn brief(value: f64) -> String {
    if (1e4..9.95e5).contains(&value) { rough(value / 1e3) + "k" } else { rough(value) }
}

/// A length of time, in the unit that suits it.
pub(super) fn seconds(seconds: f64) -> String {
    let (scale, unit) = match seconds {
        0.0 | 1.0.. => (1.0, "s"),
        1e-3.. => (1e3, "ms"),
        _ => (1e6, "µs"),
    };
    format!("{} {unit}", number(seconds * scale))
}

/// How figures of a measure are written.
pub(super) fn show(measure: Measure) -> fn(f64) -> String {
    match measure {
        Measure::Success => percent,
        Measure::Seconds => seconds,
        _ => number,
    }
}

/// The name of a measure in a heading or on an axis.
pub(super) fn heading(measure: Measure) -> String {
    match measure {
        Measure::Seconds => "time".into(),
        _ => measure.words(),
    }
}

/// A figure with its interval, if that has two ends.
pub(super) fn with_interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    let Estimate { value, low, high } = estimate;
    if high.is_finite() && show(low) != show(high) {
        format!("{} ({} to {})", show(value), show(low), show(high))
    } else {
        show(value)
    }
}

/// From the least of some figures to the greatest.
pub(super) fn span(
    values: impl IntoIterator<Item = f64>,
    show: fn(f64) -> String,
) -> Option<String> {
    let pairs = values.into_iter().map(|value| (value, value));
    let (least, most) =
        pairs.reduce(|(least, most), (value, _)| (least.min(value), most.max(value)))?;
    let (least, most) = (show(least), show(most));
    Some(if least == most { least } else { format!("{least} to {most}") })
}

/// An axis's symbol in the papers, or its column, and its title on a plot.
pub(super) fn axis_names(column: &str) -> (&str, &str) {
    match column {
        "vars" => ("n", "variables, n"),
        "terms" => ("t", "terms, t"),
        "k" => ("k", "terms, k"),
        "term_size" => ("term size", "literals in each term"),
        "term_sizes" => ("term sizes", "sizes of the terms"),
        "lies" => ("ℓ", "lies allowed, ℓ"),
        "epsilon" => ("ε", "error allowed, ε"),
        "delta" => ("δ", "failure probability allowed, δ"),
        "p" => ("p", "smoothness, p"),
        "outer" => ("g", "outer function, g"),
        "inputs" => ("inputs", "inputs of the target"),
        "noise" => ("noise", "share of answers flipped"),
        other => (other, other),
    }
}

/// A cell's value on an axis.
pub(super) fn setting(study: &Study, cell: &Cell, axis: usize) -> String {
    value_of(&study.axes[axis], &cell.settings[axis])
}

/// A value of the axis `column`, with a run of equal term sizes written as `24×2`.
pub(super) fn value_of(column: &str, text: &str) -> String {
    if column != "term_sizes" {
        return text.into();
    }
    let sizes: Vec<_> = text.split('+').map(str::trim).collect();
    let runs = sizes.chunk_by(|one, other| one == other && one.parse::<usize>().is_ok());
    let runs = runs.map(|run| match run {
        [one] => one.replace(['x', '*'], "×"),
        _ => format!("{}×{}", run.len(), run[0]),
    });
    runs.collect::<Vec<_>>().join("+")
}

/// The letters and digits of a name, for a file or a column.
pub(super) fn slug(name: &str, separator: &str) -> String {
    const MAX_CHARS: usize = 40;
    let name: String = name.chars().take(MAX_CHARS).collect();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator).to_lowercase()
}

/// The sentences that there are, one after another.
pub(super) fn paragraph(sentences: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_meaning() {
        assert_eq!(ratio(215_314.0), "215,000");
        assert_eq!([2.04, 183.0, 168_000.0].map(brief), ["2", "180", "170k"]);
        assert_eq!([2.0, 0.25, 1e-5].map(seconds), ["2 s", "250 ms", "10 µs"]);
    }
}
