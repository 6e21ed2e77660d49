//! A Boolean function of terms as a sum of their weights, which any language can compute.

use boolcore::Outer;

/// What term number `term` adds to the total where it holds.
pub(super) fn weight(outer: &Outer, term: usize) -> i64 {
    match outer {
        Outer::Scorecard { points, .. } => points[term].into(),
        Outer::Table(_) => 1 << term,
        _ => 1,
    }
}

/// When the function holds. `equals` is the language's sign for that, and `digit` looks up a place,
/// from 0, in a string of 0 and 1.
pub(super) fn holds(
    outer: &Outer,
    total: &str,
    equals: &str,
    digit: impl Fn(String) -> String,
) -> String {
    match outer {
        Outer::AnyOf => format!("{total} > 0"),
        Outer::NoneOf => format!("{total} {equals} 0"),
        Outer::Odd => format!("{total} % 2 {equals} 1"),
        Outer::Even => format!("{total} % 2 {equals} 0"),
        Outer::Scorecard { threshold, .. } => format!("{total} >= {threshold}"),
        Outer::Count(values) | Outer::Table(values) => {
            format!("{} {equals} '1'", digit(values.to_string()))
        }
    }
}
