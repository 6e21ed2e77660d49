//! Choosing the categories that get a bin of their own.

use boolcore::Bits;
use kterm_learner::binned::entropy;
use tables::Categories;

use crate::settings::Tuning;

/// The most categories with a bin of their own, or cuts of a number. With the bin of the rest and
/// that of missing values, they fit in a byte.
pub(super) const MOST_CUTS: usize = 253;

/// For each category, the nats that are saved by telling its share of marked rows from the rest's.
pub(super) fn contrasts(
    categories: &Categories,
    counts: &[usize],
    marks: &Bits,
    tuning: &Tuning,
) -> Vec<f64> {
    let mut marked = vec![0.0; counts.len()];
    marks.iter_ones().for_each(|row| marked[categories.codes().get(row)] += 1.0);
    let all = [(marks.len() - marks.count_ones()) as f64, marks.count_ones() as f64];
    let of_all = entropy(&all);
    let contrast = |(&rows, marked): (&usize, f64)| {
        let inside = [rows as f64 - marked, marked];
        if rows < tuning.category_rows {
            0.0
        } else {
            of_all - entropy(&inside) - entropy(&[all[0] - inside[0], all[1] - inside[1]])
        }
    };
    counts.iter().zip(marked).map(contrast).collect()
}

/// The codes that get a bin, in the order of their text, and the number of categories in all. Of too
/// many, those in `wanted` are kept, and then those that say most about the classes.
pub(super) fn chosen(
    categories: &Categories,
    class_rows: &[Bits],
    wanted: &[usize],
    tuning: &Tuning,
) -> (Vec<usize>, usize) {
    let counts = categories.codes().counts(categories.level_count());
    let mut codes = Vec::from_iter(
        (0..counts.len()).filter(|&code| counts[code] > 0 && categories.level(code).is_some()),
    );
    // The order of the rows then plays no part.
    codes.sort_by_key(|&code| categories.level(code));
    let (present, levels) = (codes.clone(), codes.len());
    codes.retain(|&code| counts[code] >= tuning.category_rows || levels <= tuning.few_values);
    if codes.len() > MOST_CUTS {
        let mut says = vec![0.0; counts.len()];
        for rows in &class_rows[usize::from(class_rows.len() == 2)..] {
            says.iter_mut()
                .zip(contrasts(categories, &counts, rows, tuning))
                .for_each(|(most, nats)| *most = nats.max(*most));
        }
        wanted.iter().for_each(|&code| says[code] = f64::MAX);
        codes.sort_by(|&left, &right| says[right].total_cmp(&says[left]));
        codes.truncate(MOST_CUTS);
        codes.sort_by_key(|&code| categories.level(code));
    }
    // The rest is never one category alone, as that can be named.
    if codes.len() + 1 == levels {
        codes = present;
    }
    (codes, levels)
}
