//! Numbers as people read them, on an axis or beside it.

/// A whole number with commas.
pub fn count(count: impl TryInto<u64>) -> String {
    let mut digits = count.try_into().unwrap_or(u64::MAX).to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// Three significant digits, or all those before the point up to a million.
pub fn number(value: f64) -> String {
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
pub fn scientific(value: f64) -> String {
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

fn trimmed(decimal: &str) -> &str {
    decimal.trim_end_matches('0').trim_end_matches('.')
}

/// A share, with the digits to tell it from 100% if it is not all.
pub fn percent(share: f64) -> String {
    let missing_digits =
        if 0.0 < share && share < 1.0 { -(1.0 - share).log10().floor() } else { 0.0 };
    match missing_digits as usize {
        0..=2 => format!("{}%", number(100.0 * share)),
        digits => format!("{}%", trimmed(&format!("{:.*}", digits - 2, 100.0 * share))),
    }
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
        assert_eq!(
            [0.0, 0.5, 0.9876, 0.999_99, 1.0].map(percent),
            ["0%", "50%", "98.8%", "99.999%", "100%"]
        );
    }
}
