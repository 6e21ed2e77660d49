//! Rewrites a scorecard as the same function in the form that reads best.

use kterm_learner::binned::{Condition, Conjunction, Examples, MISSING, Scale};
use kterm_learner::scorecard::{MOST_POINTS, Scorecard};

pub(super) fn plain(mut card: Scorecard, examples: &Examples) -> Scorecard {
    uncancel(&mut card, examples);
    let mut lines = Vec::<(Conjunction, Vec<i32>)>::new();
    for (mut term, mut points) in
        std::mem::take(&mut card.terms).into_iter().zip(std::mem::take(&mut card.points))
    {
        if let Some(opposite) = plainer_opposite(&term, &points, examples) {
            card.offsets
                .iter_mut()
                .zip(&points)
                .for_each(|(offset, &points)| *offset += card.unit * f64::from(points));
            (term, points) = (opposite, points.iter().map(|points| -points).collect());
        }
        center(&mut points);
        let joined = |line: &(Conjunction, Vec<i32>)| {
            union(&line.0, &term, examples).filter(|_| line.1 == points)
        };
        if let Some(line) = lines.iter_mut().find(|line| line.0 == term) {
            line.1.iter_mut().zip(points).for_each(|(sum, points)| *sum += points);
        } else if let Some((place, union)) =
            lines.iter().enumerate().find_map(|(place, line)| Some((place, joined(line)?)))
        {
            lines[place].0 = union;
        } else {
            lines.push((term, points));
        }
    }
    lines.retain(|line| line.1.iter().any(|&points| points != 0));
    // The terms of one column stand together, and the column with the most points comes first.
    let first_feature =
        |term: &Conjunction| term.conditions().first().map(|condition| condition.feature);
    let weight_of = |term: &Conjunction| -> i32 {
        let alike = lines.iter().filter(|line| {
            first_feature(&line.0) == first_feature(term) && line.0.conditions().len() == 1
        });
        alike.flat_map(|line| &line.1).map(|points| points.abs()).sum()
    };
    let key = |(term, _): &(Conjunction, Vec<i32>)| {
        let bounds = term.conditions().first().and_then(|condition| condition.bins.bounds());
        (term.conditions().len() > 1, -weight_of(term), first_feature(term), bounds)
    };
    let mut keyed = Vec::from_iter(lines.iter().map(|line| (key(line), line.clone())));
    keyed.sort();
    (card.terms, card.points) = keyed.into_iter().map(|entry| entry.1).unzip();
    card
}

/// Turns `+8 a` beside `-8 a and b` into `+8 a and not b`.
fn uncancel(card: &mut Scorecard, examples: &Examples) {
    let weight = |points: &[i32]| points.iter().map(|points| points.abs()).sum::<i32>();
    for longer in 0..card.terms.len() {
        let rewritten = |condition: &Condition| {
            let (feature, rest) = (
                &examples.features()[condition.feature],
                card.terms[longer].without(condition.feature),
            );
            let opposite = Condition { bins: feature.all() - condition.bins, ..*condition };
            let shorter = card.terms.iter().position(|term| *term == rest)?;
            let sum = Vec::from_iter(
                card.points[shorter]
                    .iter()
                    .zip(&card.points[longer])
                    .map(|(own, other)| own + other),
            );
            let is_plain = feature.size(condition.bins) == 1
                && feature.size(opposite.bins) == 1
                && !opposite.bins.is_empty()
                && !feature.is_negation(opposite.bins);
            (is_plain && weight(&sum) < weight(&card.points[shorter]))
                .then(|| (shorter, sum, rest.and(opposite)))
        };
        if let Some((shorter, sum, term)) =
            card.terms[longer].conditions().iter().find_map(rewritten)
        {
            (card.points[shorter], card.terms[longer]) = (sum, term);
            card.points[longer].iter_mut().for_each(|points| *points = -*points);
        }
    }
}

/// The negation of a term of one condition, if that reads better: it names a category, or needs no
/// "or missing", or else has positive points.
fn plainer_opposite(
    term: &Conjunction,
    points: &[i32],
    examples: &Examples,
) -> Option<Conjunction> {
    let &[Condition { feature: index, bins }] = term.conditions() else { return None };
    let feature = &examples.features()[index];
    let awkwardness = |bins: kterm_learner::binned::BinSet, sign: i32| {
        let comparisons = feature.comparisons(bins);
        let is_negation = comparisons
            .iter()
            .any(|comparison| matches!(comparison, kterm_learner::binned::Comparison::NotIn(_)));
        let says_or_missing = bins.contains(MISSING) && !comparisons.is_empty();
        let is_backwards =
            if let [points] = points { sign * points < 0 } else { !bins.contains(feature.last) };
        (feature.size(bins), is_negation, says_or_missing, is_backwards)
    };
    let opposite = feature.all() - bins;
    let is_expressible = feature.scale != Scale::Continuous || feature.size(bins) == 1;
    (is_expressible && !opposite.is_empty() && awkwardness(opposite, -1) < awkwardness(bins, 1))
        .then(|| [Condition { feature: index, bins: opposite }].into_iter().collect())
}

/// With many classes only differences count, so the commonest number of points is made zero.
fn center(points: &mut [i32]) {
    let times = |value: i32| points.iter().filter(|&&points| points == value).count();
    let fits = |shift: &i32| {
        points.len() > 1 && points.iter().all(|points| (points - shift).abs() <= MOST_POINTS)
    };
    let shift = points
        .iter()
        .copied()
        .filter(fits)
        .max_by_key(|&shift| (times(shift), -shift.abs()))
        .unwrap_or(0);
    points.iter_mut().for_each(|points| *points -= shift);
}

/// One term for two that each name other categories of one feature.
fn union(first: &Conjunction, second: &Conjunction, examples: &Examples) -> Option<Conjunction> {
    let (&[left], &[right]) = (first.conditions(), second.conditions()) else { return None };
    let (feature, bins) = (&examples.features()[left.feature], left.bins | right.bins);
    let are_apart = left.feature == right.feature
        && (left.bins & right.bins).is_empty()
        && !(feature.all() - bins).is_empty();
    let is_set = matches!(feature.scale, Scale::Nominal { .. })
        && feature.size(bins) <= examples.size(first) + examples.size(second);
    (are_apart && is_set).then(|| [Condition { feature: left.feature, bins }].into_iter().collect())
}
