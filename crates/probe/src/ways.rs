//! The smallest configurations that fail by a formula.

use boolcore::{Bits, KTerm, Outer, Point};

use crate::history::History;

/// The most that are given for a formula that is not a list of ways to fail.
const MAX_WAYS: usize = 8;

/// For an OR, each term's options alone. For another formula, failing runs cut down until no
/// option can go: first those that bring in an option not shown yet, then the smallest.
pub(crate) fn ways_to_fail(formula: &KTerm, history: &History, vars: usize) -> Vec<Point> {
    if *formula.outer() == Outer::AnyOf {
        let alone = |term: &boolcore::Term| {
            let mut point = Point::zeros(vars);
            term.satisfy(&mut point);
            point
        };
        return formula.terms().iter().map(alone).collect();
    }
    let mentioned = crate::guess::mentioned(formula, vars);
    // Only checks are used, so that running the result cannot change it.
    let failing = history.runs().iter().filter(|run| run.predicted && run.check().is_some());
    let mut ways: Vec<Point> =
        failing.map(|run| cut_down(&run.point, formula, &mentioned)).collect();
    ways.sort_by_cached_key(|way| (way.count_ones(), way.iter_ones().collect::<Vec<_>>()));
    ways.dedup();

    let mut shown = Bits::zeros(vars);
    let (mut chosen, rest): (Vec<_>, Vec<_>) = ways.into_iter().partition(|way| {
        let before = shown.count_ones();
        shown |= way.as_bits();
        shown.count_ones() > before || before == 0
    });
    chosen.extend(rest);
    chosen.truncate(MAX_WAYS);
    chosen.sort_by_key(Point::count_ones);
    chosen
}

fn cut_down(point: &Point, formula: &KTerm, mentioned: &Bits) -> Point {
    let mut point = point.flipped(point.iter_ones().filter(|&var| !mentioned.get(var)));
    loop {
        let needless = point.iter_ones().find(|&var| formula.eval(&point.flipped([var])));
        match needless {
            Some(var) => point.flip(var),
            None => return point,
        }
    }
}
