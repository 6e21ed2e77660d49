//! Says "is this" in place of "is not that" where the rows cannot tell the two apart.

use boolcore::{KTerm, Literal};

use super::Data;

const FEW_LEVELS: usize = 8;

/// The formula with negated levels replaced by other levels of the same field, wherever that
/// changes no prediction.
pub(super) fn name_levels(mut formula: KTerm, data: &Data) -> KTerm {
    if data.fields.len() == data.columns.vars() {
        return formula;
    }
    let predicted = formula.eval_columns(data.columns);
    for index in 0..formula.k() {
        for old in formula.terms()[index].clone().iter().filter(|literal| !literal.value()) {
            let field =
                &data.fields[data.fields.partition_point(|own| own.columns.end <= old.var())];
            // Among many levels, "not this one" is never nearly "that one".
            if field.measured || field.columns.len() > FEW_LEVELS {
                continue;
            }
            let swapped = |var| {
                let mut terms = formula.terms().to_vec();
                terms[index] = terms[index].without(old).with(Literal::new(var, true));
                KTerm::new(terms, formula.outer().clone()).ok()
            };
            let mut options =
                field.columns.clone().filter(|&var| var != old.var()).filter_map(swapped);
            let same = options.find(|own| own.eval_columns(data.columns) == predicted);
            formula = same.unwrap_or(formula);
        }
    }
    formula
}
