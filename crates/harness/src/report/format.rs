//! Numbers and names, as people read them.

use crate::statistics::Estimate;

/// Stands in a table where there is no figure.
pub(super) const NONE: &str = "–";

/// A whole number with commas.
pub(super) fn count(count: impl TryInto<u64>) -> String {
    let mut digits = count.try_into().unwrap_or(u64::MAX).to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// A count and a noun that agrees with it.
pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits, or all those before the point up to a million.
pub(super) fn number(value: f64) -> String {
    let size = value.abs();
    if value < 0.0 {
        format!("−{}", number(size))
    } else if value.is_infinite() {
        "∞".into()
    } else if size == 0.0 || (100.0..1e6).contains(&size) {
        count(value.round() as u64)
    } else if (1e-3..100.0).contains(&size) {
        let decimals = (2.0 - size.log10().floor()) as usize;
        trimmed(&format!("{value:.decimals$}")).into()
    } else {
        scientific(value)
    }
}

/// Three significant digits and a power of ten.
pub(super) fn scientific(value: f64) -> String {
    let text = format!("{value:.2e}");
    let Some((digits, exponent)) = text.split_once('e') else { return text };
    let raised = |letter: char| {
        let digit = letter.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
        digit.unwrap_or('⁻')
    };
    let exponent: String = exponent.chars().map(raised).collect();
    match trimmed(digits) {
        "1" => format!("10{exponent}"),
        digits => format!("{digits}×10{exponent}"),
    }
}

/// Three significant digits, however large it is.
pub(super) fn ratio(value: f64) -> String {
    number(format!("{value:.2e}").parse().unwrap_or(value))
}

fn trimmed(decimal: &str) -> &str {
    decimal.trim_end_matches('0').trim_end_matches('.')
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

/// A share, with the digits to tell it from 100% if it is not all.
pub(super) fn percent(share: f64) -> String {
    let missing_digits =
        if 0.0 < share && share < 1.0 { -(1.0 - share).log10().floor() } else { 0.0 };
    match missing_digits as usize {
        0..=2 => format!("{}%", number(100.0 * share)),
        digits => format!("{}%", trimmed(&format!("{:.*}", digits - 2, 100.0 * share))),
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
    let (least, most) = extremes(values)?;
    let (least, most) = (show(least), show(most));
    Some(if least == most { least } else { format!("{least} to {most}") })
}

pub(super) fn extremes(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let pairs = values.into_iter().map(|value| (value, value));
    pairs.reduce(|(least, most), (value, _)| (least.min(value), most.max(value)))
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
        other => (other, other),
    }
}

/// The letters and digits of a name, for a file or a column.
pub(super) fn slug(name: &str, separator: &str) -> String {
    const MAX_CHARS: usize = 40;
    let name: String = name.chars().take(MAX_CHARS).collect();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_meaning() {
        let values =
            [0.0, 7.0, 10.0, 99.96, 0.012345, 1234.5, 999_999.0, 1e6, 6.229e8, 2.5e-7, -3.0];
        let expected = [
            "0",
            "7",
            "10",
            "100",
            "0.0123",
            "1,235",
            "999,999",
            "10⁶",
            "6.23×10⁸",
            "2.5×10⁻⁷",
            "−3",
        ];
        assert_eq!(values.map(number), expected);
        assert_eq!(ratio(215_314.0), "215,000");
        assert_eq!(
            [0.0, 0.5, 0.9876, 0.999_99, 1.0].map(percent),
            ["0%", "50%", "98.8%", "99.999%", "100%"]
        );
        assert_eq!([2.0, 0.25, 1e-5].map(seconds), ["2 s", "250 ms", "10 µs"]);
    }
}
