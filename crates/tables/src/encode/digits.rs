//! Thresholds with just enough digits.

/// The number with the fewest digits from `low` up to but not including `high`, and among those
/// the nearest to the middle.
pub(super) fn shortest_between(low: f64, high: f64) -> f64 {
    if low <= 0.0 && 0.0 < high {
        return 0.0;
    }
    let middle = low / 2.0 + high / 2.0;
    // Through text, because scaling by a power of ten is not exact.
    let rounded = |number: f64, digits: usize| format!("{number:.digits$e}").parse().ok();
    let candidates = (0..17).flat_map(|digits| [middle, low].map(|number| rounded(number, digits)));
    candidates.flatten().find(|number| (low..high).contains(number)).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fewest_digits_are_used() {
        let cases = [
            (16.8, 16.9, 16.8),
            (0.3691, 0.3712, 0.37),
            (3.0, 4.0, 3.0),
            (31.0, 47.0, 40.0),
            (-2.5, 0.0, -1.0),
            (-0.1, 7.0, 0.0),
            (1e300, f64::MAX, 9e307),
            (0.1, 0.1f64.next_up(), 0.1),
        ];
        for (low, high, shortest) in cases {
            assert_eq!(shortest_between(low, high), shortest, "{low} to {high}");
        }
    }
}
