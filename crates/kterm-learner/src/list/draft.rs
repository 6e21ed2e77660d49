//! A list with the rows of each rule, and its description length.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use boolcore::Bits;

use super::settings::Settings;
use crate::binned::{BinSet, Conjunction, Examples, commonest, entropy};

/// An ordered list of rules.
#[derive(Clone, Debug, PartialEq)]
pub struct DecisionList {
    /// The first whose term holds gives the class.
    pub rules: Vec<Rule>,
    /// The class where none holds.
    pub default: usize,
}

/// A term and the class that it gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// When it applies.
    pub term: Conjunction,
    /// What it says.
    pub class: usize,
}

/// The nats that write down labels in groups, each of which has these masses of the classes.
pub fn label_nats<'a>(groups: impl IntoIterator<Item = &'a Vec<f64>>) -> f64 {
    // Half the log of the rows states a group's shares to the precision that matters.
    groups
        .into_iter()
        .map(|masses| entropy(masses) + 0.5 * masses.iter().sum::<f64>().ln_1p())
        .sum()
}

/// The nats that write down the classes of a list's rules. One that repeats the last costs nothing.
pub fn class_nats(classes: impl Iterator<Item = usize> + Clone, examples: &Examples) -> f64 {
    let changes = classes.clone().zip(classes.skip(1)).filter(|(last, next)| last != next).count();
    changes as f64 * (examples.classes() as f64).ln()
}

/// A rule, with what a search keeps asking about it.
pub(super) struct Entry {
    pub(super) rule: Rule,
    pub(super) cover: Bits,
    pub(super) size: usize,
    pub(super) nats: f64,
}

pub(super) type Entries = Vec<Rc<Entry>>;

/// A list that a search holds.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) entries: Entries,
    pub(super) default: usize,
    pub(super) label_nats: f64,
    /// The description length of the rules and the labels.
    pub(super) nats: f64,
}

impl Draft {
    pub(super) fn size(&self) -> usize {
        self.entries.iter().map(|entry| entry.size).sum()
    }

    pub(super) fn to_list(&self) -> DecisionList {
        let rules = self.entries.iter().map(|entry| entry.rule.clone()).collect();
        DecisionList { rules, default: self.default }
    }
}

/// The examples and settings of a search, and the work that it has done.
pub(super) struct Judge<'a> {
    pub(super) examples: &'a Examples,
    pub(super) settings: &'a Settings,
    work: Cell<usize>,
    thinned: [OnceCell<Bits>; 32],
    rows_by_bin: Vec<OnceCell<Vec<(u8, Bits)>>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(examples: &'a Examples, settings: &'a Settings) -> Self {
        let rows_by_bin = vec![OnceCell::new(); examples.features().len()];
        Self { examples, settings, work: Cell::new(0), thinned: Default::default(), rows_by_bin }
    }

    /// The rows in each bin of a feature but the last.
    pub(super) fn rows_by_bin(&self, index: usize) -> &[(u8, Bits)] {
        self.rows_by_bin[index].get_or_init(|| {
            let feature = &self.examples.features()[index];
            let bins = u8::from(!feature.has_missing)..feature.last;
            bins.map(|bin| (bin, feature.cover(BinSet::range(bin..=bin)))).collect()
        })
    }

    /// One row in 2^`halvings`. Steps of the golden ratio do not fall in time with a table that repeats itself.
    pub(super) fn thinned(&self, halvings: u32) -> &Bits {
        self.thinned[halvings as usize].get_or_init(|| {
            let rows = Vec::from_iter(0..self.examples.rows() as u32);
            Bits::passing(&rows, |row| row.wrapping_mul(0x9e37_79b9) <= u32::MAX >> halvings)
        })
    }

    pub(super) fn work(&self) -> usize {
        self.work.get()
    }

    pub(super) fn spend(&self, operations: usize) {
        self.work.set(self.work() + operations);
    }

    pub(super) fn entry(&self, term: Conjunction, class: usize) -> Rc<Entry> {
        let examples = self.examples;
        self.spend(term.conditions().len() * examples.rows() / 16);
        let (cover, size) = (examples.cover(&term), examples.size(&term));
        let nats = examples.term_nats(&term);
        Rc::new(Entry { rule: Rule { term, class }, cover, size, nats })
    }

    /// The list of these rules, less any whose class is not the commonest among the rows that it decides.
    pub(super) fn draft(&self, mut entries: Entries) -> Draft {
        let examples = self.examples;
        let mut groups = vec![vec![0.0; examples.classes()]; examples.classes()];
        let (mut open, mut left) = (Bits::ones(examples.rows()), examples.totals());
        self.spend(entries.len() * (examples.classes() + 2) * (examples.rows() / 256 + 16));
        entries.retain(|entry| {
            let mut decided = entry.cover.clone();
            decided &= &open;
            let (masses, class) = (examples.masses(&decided), entry.rule.class);
            let is_sound = masses[class] > 0.0 && masses.iter().all(|&mass| mass <= masses[class]);
            if is_sound {
                open ^= &decided;
                for ((group, left), mass) in groups[class].iter_mut().zip(&mut left).zip(masses) {
                    (*group, *left) = (*group + mass, (*left - mass).max(0.0));
                }
            }
            is_sound
        });
        let default =
            if self.settings.only_causes && !entries.is_empty() { 0 } else { commonest(&left) };
        groups[default].iter_mut().zip(left).for_each(|(group, mass)| *group += mass);
        while entries.pop_if(|last| last.rule.class == default).is_some() {}
        let label_nats = label_nats(&groups);
        let rule_nats = entries.iter().map(|entry| entry.nats).sum::<f64>()
            + class_nats(entries.iter().map(|entry| entry.rule.class), examples);
        Draft { entries, default, label_nats, nats: label_nats + rule_nats }
    }
}
