//! Thresholds with just enough digits, which no way of storing a number puts a row on the wrong side of.

use tables::Kind;

/// The steps of time that read well, in seconds.
const TIME_STEPS: [f64; 6] = [86_400.0, 3600.0, 900.0, 60.0, 1.0, 1e-3];

/// `count` × 10^`exponent`, as its decimal text would be read.
fn scaled(count: f64, exponent: i32) -> f64 {
    match exponent {
        0..=22 => count * 10f64.powi(exponent),
        -22..0 => count / 10f64.powi(-exponent),
        _ => format!("{count}e{exponent}").parse().unwrap_or(f64::NAN),
    }
}

/// The numbers from `low` up to but not including `high`, by rising number of digits: for each, the
/// nearest to the middle, with its power of ten.
fn short_numbers(low: f64, high: f64) -> impl Iterator<Item = (f64, i32)> {
    let middle = low / 2.0 + high / 2.0;
    let first = low.abs().max(high.abs()).log10().ceil() as i32;
    let at = move |exponent: i32| {
        let nearest = (middle / scaled(1.0, exponent)).round();
        let near = [nearest, nearest - 1.0].map(|count| scaled(count, exponent) + 0.0);
        near.into_iter()
            .find(|number| (low..high).contains(number))
            .map(|number| (number, exponent))
    };
    (first - 17..=first).rev().filter_map(at)
}

/// The same two numbers, with any infinite one replaced by one near the other.
fn finite(low: f64, high: f64) -> (f64, f64) {
    match (low.is_finite(), high.is_finite()) {
        (true, true) => (low, high),
        (true, false) => (low, (low + low.abs().max(1.0)).min(f64::MAX)),
        (false, true) => ((high - high.abs().max(1.0)).max(f64::MIN), high),
        (false, false) => (0.0, 1.0),
    }
}

/// The number with the fewest digits from `low` up to but not including `high`.
pub(super) fn shortest_between(low: f64, high: f64, kind: &Kind) -> f64 {
    let (low, high) = finite(low, high);
    match kind {
        // Of a month, only the first day can be written.
        Kind::Time(format) if format.date().is_some_and(|date| !date.contains("%d")) => low,
        Kind::Time(_) => {
            let middle = |step: f64| ((low + high) / 2.0 / step).floor() * step;
            let near = TIME_STEPS.into_iter().flat_map(|step| [middle(step), middle(step) + step]);
            near.into_iter().find(|moment| (low..high).contains(moment)).unwrap_or(low)
        }
        _ if is_date_as_number(low) && is_date_as_number(high) => low,
        _ => short_numbers(low, high).next().map_or(low, |found| found.0),
    }
}

/// Whether a number is like 20240131. A number between two such is seldom a date.
fn is_date_as_number(number: f64) -> bool {
    let (month, day) = ((number / 100.0).floor() % 100.0, number % 100.0);
    number.fract() == 0.0
        && (19e6..21e6).contains(&number)
        && (1.0..=12.0).contains(&month)
        && (1.0..=31.0).contains(&day)
}

fn is_single(number: f64) -> bool {
    f64::from(number as f32) == number
}

/// The power of ten of a number's last digit, as it was written before any rounding to 32 bits.
fn last_place(number: f64) -> i32 {
    let text =
        if is_single(number) { format!("{:e}", number as f32) } else { format!("{number:e}") };
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    exponent.parse::<i32>().unwrap_or(0)
        - digits.split_once('.').map_or(0, |parts| parts.1.len() as i32)
}

/// A short threshold that parts `low` from `high`, which are neighbours among some rows.
///
/// If 32 bits cannot hold it, the last bit would decide on a row that has the same value. So such a
/// threshold has a digit more than the data or far fewer, and `is_taken` says that no row has it.
pub(crate) fn threshold_between(
    low: f64,
    high: f64,
    kind: &Kind,
    is_taken: impl Fn(f32) -> bool,
) -> f64 {
    let shortest = shortest_between(low, high, kind);
    let is_whole = low.fract() == 0.0 && high.fract() == 0.0;
    if matches!(kind, Kind::Time(_))
        || is_single(shortest) && (shortest as f32) < high as f32
        || is_whole && high - low <= 2.0
        || is_date_as_number(shortest)
    {
        return shortest;
    }
    let (low, high) = finite(low, high);
    let place = last_place(low).min(last_place(high));
    let is_inside = |number: f64| (low as f32) < number as f32 && (number as f32) < high as f32;
    let is_safe = |&(number, exponent): &(f64, i32)| {
        is_single(number) && (number as f32) < high as f32
            || exponent > place + 1 && is_inside(number) && !is_taken(number as f32)
    };
    let coarse = short_numbers(low, high)
        .take_while(|found| found.1 >= place)
        .find(is_safe)
        .map(|found| found.0);
    let middle = (low / 2.0 + high / 2.0) / scaled(1.0, place);
    let halves =
        [middle.floor(), middle.floor() - 1.0].map(|count| scaled(10.0 * count + 5.0, place - 1));
    let half = halves
        .into_iter()
        .find(|&half| low < half && half < high && !(is_inside(half) && is_taken(half as f32)));
    let middle = Some(low / 2.0 + high / 2.0).filter(|&middle| middle < high);
    coarse.or(half).or(middle).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_short_and_off_the_data() {
        let cases = [
            (16.8, 16.9, 16.85),
            (7.1, 7.4, 7.25),
            (f64::from(7.3f32), f64::from(7.4f32), 7.35),
            (0.4, 0.6, 0.5),
            (0.36911, 0.37123, 0.37),
            (0.111_061, 0.111_062, 0.111_061_5),
            (3.0, 4.0, 3.0),
            (31.0, 47.0, 40.0),
            (-2.5, 0.0, -1.0),
            (-0.1, 7.0, 0.0),
            (20_231_231.0, 20_240_101.0, 20_231_231.0),
            (9.0, f64::INFINITY, 10.0),
            (0.1, 0.1f64.next_up(), 0.1),
        ];
        for (low, high, threshold) in cases {
            let found = threshold_between(low, high, &Kind::Flag, |_| false);
            assert_eq!(found, threshold, "{low} to {high}");
        }
        let huge = threshold_between(1e300, f64::MAX, &Kind::Flag, |_| false);
        assert!(1e300 < huge && huge < f64::MAX);
    }
}
