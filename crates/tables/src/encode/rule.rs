//! A learner's formula with conditions of its own, whose thresholds can be made exact.

use boolcore::{Bits, Columns, KTerm, Literal, Term};

use super::digits::shortest_between;
use super::{Encoding, threshold};
use crate::{Condition, Numbers, Table, Test, Values};

/// A threshold moves only if the rows that it puts right outweigh those that it puts wrong by
/// this many standard deviations, or if it puts none wrong.
const SIGNIFICANCE: f64 = 2.0;
/// Moving one threshold can free another, but seldom more than twice.
const MAX_SWEEPS: usize = 3;

/// A formula whose variable `i` is condition `i`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The conditions that it may use.
    pub conditions: Vec<Condition>,
    /// The formula over them.
    pub formula: KTerm,
}

/// A literal of a formula, as a condition of its own.
pub(super) struct Occurrence<'a> {
    /// Its place among the formula's literals.
    place: usize,
    /// Its variable in the encoding.
    var: usize,
    pub(super) condition: Condition,
    value: bool,
    /// For a threshold that may move: the numbers, and the encoding's cuts on either side.
    pub(super) movable: Option<(&'a Numbers, [f64; 2])>,
}

impl Rule {
    /// A formula over the variables of `encoding`, as it is.
    pub fn new(encoding: &Encoding, formula: &KTerm) -> Self {
        Self::from_occurrences(&occurrences(encoding, formula), formula)
    }

    /// The same, with each threshold moved to where it makes the least error on `rows` of the
    /// encoding's table, and then written with the fewest digits that change no prediction there.
    /// `stakes` are the costs of misjudging a negative and a positive row.
    pub fn refine(
        encoding: &Encoding,
        formula: &KTerm,
        (table, labels): (&Table, &Bits),
        rows: &Bits,
        stakes: [f64; 2],
    ) -> Self {
        let mut own = occurrences(encoding, formula);
        if own.iter().all(|occurrence| occurrence.movable.is_none()) {
            return Self::from_occurrences(&own, formula);
        }
        let mut holding = Vec::from_iter(own.iter().map(|own| own.holding(table)));
        let apart = renumbered(formula, |place| Literal::new(place, true));
        for _ in 0..MAX_SWEEPS {
            let mut moved = false;
            for (place, occurrence) in own.iter_mut().enumerate() {
                let Some((numbers, window)) = occurrence.movable else { continue };
                let [without, with] = [false, true].map(|value| {
                    holding[place] =
                        if value { Bits::ones(rows.len()) } else { Bits::zeros(rows.len()) };
                    predict(&apart, &holding)
                });
                let mut pivotal = without;
                pivotal ^= &with;
                pivotal &= rows;
                let holds_below =
                    matches!(occurrence.condition.test, Test::AtMost(_)) == occurrence.value;
                let votes = pivotal.iter_ones().filter_map(|row| {
                    let (number, label) = (numbers.get(row), labels.get(row));
                    let sign = if (with.get(row) == label) == holds_below { 1.0 } else { -1.0 };
                    let inside = window[0] < number && number <= window[1];
                    inside.then(|| (number, sign * stakes[usize::from(label)]))
                });
                if let Test::AtMost(cut) | Test::Above(cut) = &mut occurrence.condition.test {
                    moved |= settle(cut, votes.collect(), window);
                }
                holding[place] = occurrence.holding(table);
            }
            if !moved {
                break;
            }
        }
        Self::from_occurrences(&own, formula)
    }

    /// The rows of `table` on which it holds.
    ///
    /// # Panics
    /// If the table is not the one that was encoded, or a part of it.
    pub fn eval(&self, table: &Table) -> Bits {
        self.formula.eval_columns(&self.columns(table))
    }

    /// The rows of `table` on which each condition holds. It panics as [`eval`](Self::eval) does.
    pub fn columns(&self, table: &Table) -> Columns {
        Columns::new(self.conditions.iter().map(|own| eval(own, table)).collect(), table.rows())
    }

    fn from_occurrences(occurrences: &[Occurrence], formula: &KTerm) -> Self {
        // In the encoding's order, a term lists its conditions as the table lists its columns.
        let mut ordered = Vec::from_iter(occurrences);
        ordered.sort_by_key(|occurrence| occurrence.var);
        let mut conditions: Vec<Condition> = Vec::new();
        let mut vars = vec![0; occurrences.len()];
        for occurrence in ordered {
            let known = conditions.iter().rposition(|known| *known == occurrence.condition);
            vars[occurrence.place] = known.unwrap_or(conditions.len());
            conditions.extend(known.is_none().then(|| occurrence.condition.clone()));
        }
        let formula =
            renumbered(formula, |place| Literal::new(vars[place], occurrences[place].value));
        Self { conditions, formula }.tidied()
    }
}

impl Occurrence<'_> {
    pub(super) fn holding(&self, table: &Table) -> Bits {
        let rows = eval(&self.condition, table);
        if self.value { rows } else { !rows }
    }
}

fn eval(condition: &Condition, table: &Table) -> Bits {
    condition.eval(table).expect("the condition was made for this table")
}

fn predict(formula: &KTerm, holding: &[Bits]) -> Bits {
    formula.eval_columns(&Columns::new(holding.to_vec(), holding[0].len()))
}

/// The literals of the formula's terms, in order.
pub(super) fn occurrences<'a>(encoding: &Encoding<'a>, formula: &KTerm) -> Vec<Occurrence<'a>> {
    let occurrence = |(place, literal): (usize, Literal)| {
        let condition = encoding.conditions[literal.var()].clone();
        let mut own = Occurrence {
            place,
            var: literal.var(),
            condition,
            value: literal.value(),
            movable: None,
        };
        match (encoding.source(literal.var()), threshold(&own.condition.test)) {
            ((Values::Numbers(numbers), group), Some(cut)) if group.measured => {
                let siblings = encoding.conditions[group.conditions.clone()].iter();
                let cuts = siblings.filter_map(|sibling| threshold(&sibling.test));
                let below =
                    cuts.clone().filter(|&other| other < cut).fold(f64::NEG_INFINITY, f64::max);
                let above = cuts.filter(|&other| other > cut).fold(f64::INFINITY, f64::min);
                own.movable = Some((numbers, [below, above]));
            }
            // With two levels, "is the other" reads better than "is not this one".
            ((Values::Categories(categories), _), _)
                if categories.level_count() == 2 && !own.value =>
            {
                let levels = [0, 1].map(|code| categories.level(code).map(|l| Test::Is(l.into())));
                if let [Some(first), Some(second)] = levels {
                    own.condition.test = if own.condition.test == first { second } else { first };
                    own.value = true;
                }
            }
            _ => {}
        }
        own
    };
    formula.terms().iter().flat_map(Term::iter).enumerate().map(occurrence).collect()
}

/// The formula with each literal replaced, given its place among all of them.
fn renumbered(formula: &KTerm, mut literal: impl FnMut(usize) -> Literal) -> KTerm {
    let mut places = 0..;
    let term = |term: &Term| places.by_ref().take(term.len()).map(&mut literal).collect();
    let terms = formula.terms().iter().map(term).collect();
    KTerm::new(terms, formula.outer().clone()).expect("there are as many terms")
}

/// Moves `cut` within `window`, and says whether any row changed sides. Each vote is a row's
/// number, and what is gained by having that row below the cut.
fn settle(cut: &mut f64, mut votes: Vec<(f64, f64)>, window: [f64; 2]) -> bool {
    votes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let start = votes.partition_point(|vote| vote.0 <= *cut);
    let (mut best, mut most) = (start, 0.0);
    let upward = Vec::from_iter((start..votes.len()).map(|row| (row + 1, votes[row].1)));
    let downward = Vec::from_iter((0..start).rev().map(|row| (row, -votes[row].1)));
    for steps in [upward, downward] {
        let (mut gain, mut variance, mut unanimous) = (0.0, 0.0, true);
        for (below, step) in steps {
            (gain, variance, unanimous) =
                (gain + step, variance + step * step, unanimous && step > 0.0);
            let can_cut = below % votes.len() == 0 || votes[below - 1].0 < votes[below].0;
            if can_cut && gain > most && (unanimous || gain >= SIGNIFICANCE * variance.sqrt()) {
                (best, most) = (below, gain);
            }
        }
    }
    let low = best.checked_sub(1).map_or(window[0], |row| votes[row].0);
    let high = votes.get(best).map_or(window[1], |vote| vote.0);
    *cut = match (low.is_finite(), high.is_finite()) {
        (true, true) => shortest_between(low, high),
        // Past the outermost row there is no middle to aim for.
        _ if best == start => *cut,
        (true, false) => shortest_between(low, (low + (low - *cut)).min(f64::MAX)),
        (false, _) => shortest_between(
            (high - (*cut - high)).clamp(f64::MIN, high.next_down().max(f64::MIN)),
            high,
        ),
    };
    best != start
}
