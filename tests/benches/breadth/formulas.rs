//! Parsing, printing, evaluation and equivalence.

use anyhow::Ok;
use boolcore::{Bits, Columns, Formula, simplify};
use oracles::sampling::{OuterKind, Shape};

use crate::case::{Case, Sizes, timed};
use crate::samples::{read_once, rng};

const TERMS: Sizes = (10, 1000, "terms of 8");

pub(crate) fn cases() -> Vec<Case> {
    vec![
        Case::in_crate("print a formula", TERMS, |terms| {
            let formula = read_once(8 * terms, terms, 8)?;
            timed(|| Ok(formula.to_string()))
        }),
        Case::in_crate("parse a formula", TERMS, |terms| {
            let text = read_once(8 * terms, terms, 8)?.to_string();
            timed(|| Ok(text.parse::<Formula>()?))
        }),
        Case::in_crate("equivalence by structure", TERMS, |terms| {
            let formula = read_once(8 * terms, terms, 8)?;
            let reversed = Formula::or(Vec::from_iter(formula.parts().cloned()).into_iter().rev());
            timed(|| Ok(formula.difference(&reversed, 8 * terms)))
        }),
        Case::in_crate("equivalence by SAT", TERMS, |terms| {
            let formula = read_once(8 * terms, terms, 8)?;
            let clause = |term: &Formula| Formula::or(term.parts().map(|literal| !literal.clone()));
            let by_de_morgan = !Formula::and(formula.parts().map(clause));
            timed(|| Ok(formula.difference(&by_de_morgan, 8 * terms)))
        }),
        Case::in_crate("evaluate 6 terms on a table", (1000, 1_000_000, "rows"), |rows| {
            let rng = &mut rng("rows");
            let formula = Shape::new(24, [4; 6], OuterKind::Random)?.plant(rng);
            let columns = Columns::new((0..24).map(|_| Bits::random(rows, rng)).collect(), rows);
            timed(|| Ok(formula.eval_columns(&columns)))
        }),
        Case::in_crate("minimise a random truth table", (16, 1638, "rows"), |rows| {
            let table = Bits::random(rows.next_power_of_two(), &mut rng("table"));
            timed(|| Ok(simplify::table_formula(&table)))
        }),
    ]
}
