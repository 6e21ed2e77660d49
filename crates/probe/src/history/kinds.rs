//! Which failures are of one kind.
//!
//! Failures with one fine template are. So are those with one coarse template, once the difference
//! between them proves to be noise. A new run can thus regroup the old ones.

use std::hash::BuildHasher;

use oracles::Answer;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::template::{Masks, Template};
use crate::inference::{Purpose, Shown};
use crate::outcome::{Exit, Outcome};
use crate::rule::Assignment;
use crate::space::Space;

/// A message with more variants than this has a part that varies, such as a random name.
const MAX_VARIANTS: usize = 10;
/// The failures that would make more kinds than this are one kind.
const MAX_KINDS: usize = 32;

pub(crate) struct Entry {
    pub(crate) assignment: Assignment,
    pub(crate) purpose: Purpose,
    pub(crate) outcome: Outcome,
    /// A hash of the assignment.
    place: u64,
    /// One for each message.
    templates: Vec<Template>,
}

pub(crate) struct History {
    pub(crate) entries: Vec<Entry>,
    masks: Masks,
    /// The coarse templates that runs have printed and passed. Those tell nothing of a failure.
    harmless: FxHashSet<String>,
}

/// What the failures of a family share: their answer, how they ended, and a coarse template.
type Family<'a> = (Answer, Option<Exit>, &'a str);

#[derive(Default)]
struct Variants<'a> {
    all: FxHashSet<&'a str>,
    /// The first variant that each configuration showed.
    at: FxHashMap<u64, &'a str>,
    are_noise: bool,
}

impl History {
    pub(crate) fn new(space: &Space) -> Self {
        Self { entries: Vec::new(), masks: Masks::new(space), harmless: FxHashSet::default() }
    }

    pub(crate) fn push(&mut self, assignment: Assignment, purpose: Purpose, outcome: Outcome) {
        let templates = Vec::from_iter(outcome.messages.iter().map(|m| self.masks.template(m)));
        if outcome.exit == Some(Exit::Status(0)) {
            self.harmless.extend(templates.iter().map(|template| template.coarse.clone()));
        }
        let place = FxBuildHasher.hash_one(&assignment);
        self.entries.push(Entry { assignment, purpose, outcome, place, templates });
    }

    pub(crate) fn forget_earlier(&mut self) {
        self.harmless.clear();
        for Entry { assignment, purpose, outcome, .. } in std::mem::take(&mut self.entries) {
            if purpose != Purpose::Earlier {
                self.push(assignment, purpose, outcome);
            }
        }
    }

    /// The place of the message that tells what went wrong. What a run printed before its time
    /// ran out is a matter of chance.
    fn telling(&self, entry: &Entry) -> Option<usize> {
        let telling = entry.templates.iter().position(|t| !self.harmless.contains(&t.coarse));
        telling.filter(|_| entry.outcome.exit != Some(Exit::Timeout))
    }

    /// What went wrong in a run: its message, or else how it ended.
    pub(crate) fn message(&self, run: usize) -> String {
        let entry = &self.entries[run];
        match (self.telling(entry), entry.outcome.exit) {
            (Some(place), _) => entry.outcome.messages[place].clone(),
            (None, Some(exit)) => exit.to_string(),
            (None, None) if entry.outcome.answer == Answer::True => "a failure".into(),
            (None, None) => "no answer".into(),
        }
    }

    fn family<'a>(&self, entry: &'a Entry) -> (Family<'a>, Option<&'a Template>) {
        let template = self.telling(entry).map(|place| &entry.templates[place]);
        // An exit status often counts the errors, so it matters only where nothing else speaks.
        let exit =
            entry.outcome.exit.filter(|e| template.is_none() || !matches!(e, Exit::Status(_)));
        ((entry.outcome.answer, exit, template.map_or("", |t| &t.coarse)), template)
    }

    /// The kind of each run. Kinds are numbered in the order in which they first showed.
    pub(crate) fn kinds(&self) -> Vec<Shown> {
        let failed = |entry: &&Entry| entry.outcome.answer != Answer::False;
        let mut families: FxHashMap<Family, Variants> = FxHashMap::default();
        for entry in self.entries.iter().filter(failed) {
            let (family, Some(template)) = self.family(entry) else { continue };
            let variants = families.entry(family).or_default();
            variants.all.insert(&template.fine);
            variants.are_noise |= template.lists_options
                || variants.all.len() > MAX_VARIANTS
                || *variants.at.entry(entry.place).or_insert(&template.fine) != template.fine;
        }
        let mut numbers = FxHashMap::default();
        let mut number = |entry| {
            let (family, template) = self.family(entry);
            let variant =
                template.filter(|_| !families[&family].are_noise).map(|t| t.fine.as_str());
            let (mut key, next) = ((family, variant), numbers.len());
            if next >= MAX_KINDS && !numbers.contains_key(&key) {
                key = ((family.0, None, ""), None);
            }
            *numbers.entry(key).or_insert(next)
        };
        self.entries.iter().map(|entry| Some(entry).filter(failed).map(&mut number)).collect()
    }
}
