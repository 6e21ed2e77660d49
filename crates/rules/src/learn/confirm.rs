//! Checks on all rows a list that was found on a sample.

use boolcore::Bits;
use kterm_learner::list::label_nats;

use super::rule::{Crisp, Shape};
use crate::bins::Binned;
use crate::data::{Dataset, Evidence};
use crate::model::Model;

/// Drops the rules of a list that do not pay for themselves. In a sample, one row of a common class
/// stands for many, so a few that are noise can look like an exception. `model` has the same terms.
pub(super) fn confirm(
    rule: &mut Crisp,
    model: &Model,
    binned: &Binned,
    data: &Dataset,
    evidence: &Evidence,
) {
    let Shape::List(classes) = &mut rule.shape else { return };
    let labels = data.class_rows();
    let nats = |covers: &[Bits], classes: &[usize]| {
        let given = Shape::List(classes.into()).class_rows(covers, data.rows(), labels.len());
        let masses = |rows: &Bits| {
            let labelled = labels.iter().enumerate();
            Vec::from_iter(labelled.map(|(class, own)| evidence.mass(class, [own, rows])))
        };
        label_nats(&Vec::from_iter(given.iter().map(masses)))
    };
    let mut covers =
        Vec::from_iter(model.terms.iter().map(|term| model.cover(&term.conditions, &data.inputs)));
    let mut with = nats(&covers, classes);
    for place in (0..rule.terms.len()).rev() {
        let (cover, class) = (covers.remove(place), classes.remove(place));
        let without = nats(&covers, classes);
        if without <= with + binned.examples.term_nats(&rule.terms[place]) {
            rule.terms.remove(place);
            with = without;
        } else {
            covers.insert(place, cover);
            classes.insert(place, class);
        }
    }
}
