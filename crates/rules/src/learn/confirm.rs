//! Checks on all rows a list that was found on a sample.

use std::rc::Rc;

use boolcore::Bits;
use kterm_learner::binned::Conjunction;
use kterm_learner::list::label_nats;

use super::build;
use super::rule::{Crisp, Learned, Shape};
use crate::bins::Binned;
use crate::data::{Dataset, Evidence};

/// A rule of a list, with the rows of the whole dataset on which it holds.
struct Entry {
    term: Conjunction,
    class: usize,
    cover: Bits,
}

type List = Vec<Rc<Entry>>;

/// The list without the rules and conditions that do not pay for themselves. Beside a rare class, one
/// row of a sample stands for many, so a few that are noise can look like an exception.
pub(super) fn confirmed(
    rule: &Crisp,
    binned: &Binned,
    data: &Dataset,
    evidence: &Evidence,
) -> Crisp {
    let Shape::List(classes) = &rule.shape else { return rule.clone() };
    let (model, labels) =
        (build::model(&Learned::Crisp(rule.clone()), binned, data, true), data.class_rows());
    let entry = |term: Conjunction, class: usize| {
        let cover = model.cover(&binned.conditions(&term), &data.inputs);
        Rc::new(Entry { term, class, cover })
    };
    let default = classes[rule.terms.len()];
    let shape = |list: &List| Shape::List(list.iter().map(|e| e.class).chain([default]).collect());
    let nats = |list: &List| {
        let covers = Vec::from_iter(list.iter().map(|entry| entry.cover.clone()));
        let masses = |given: Bits| {
            let labelled = labels.iter().enumerate();
            Vec::from_iter(labelled.map(|(class, own)| evidence.mass(class, [own, &given])))
        };
        let given = shape(list).class_rows(&covers, data.rows(), labels.len());
        label_nats(&Vec::from_iter(given.into_iter().map(masses)))
            + list.iter().map(|entry| binned.examples.term_nats(&entry.term)).sum::<f64>()
    };

    let entries = rule.terms.iter().zip(classes).map(|(term, &class)| entry(term.clone(), class));
    let mut list = Vec::from_iter(entries);
    let mut least = nats(&list);
    let mut take = |list: &mut List, shorter: List| {
        let new = nats(&shorter);
        (new <= least).then(|| (*list, least) = (shorter, new)).is_some()
    };
    for place in (0..list.len()).rev() {
        let without = [&list[..place], &list[place + 1..]].concat();
        if take(&mut list, without) {
            continue;
        }
        for condition in rule.terms[place].conditions() {
            let (term, mut relaxed) = (list[place].term.without(condition.feature), list.clone());
            if !term.conditions().is_empty() {
                relaxed[place] = entry(term, classes[place]);
                take(&mut list, relaxed);
            }
        }
    }
    Crisp { terms: list.iter().map(|entry| entry.term.clone()).collect(), shape: shape(&list) }
}
