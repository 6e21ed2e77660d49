//! A local search that shortens the description of a list.

use std::rc::Rc;

use boolcore::Bits;
use oracles::Control;

use super::draft::{Draft, Entries, Entry, Judge};
use super::grow::{Aim, choice_work, grow};
use crate::binned::{BinSet, Comparison, Condition, Conjunction, Limits, Scale, TOLERANCE};

pub(super) struct Polisher<'a> {
    judge: &'a Judge<'a>,
    control: &'a Control,
    limits: Limits,
    last_work: usize,
    pub(super) best: Draft,
}

impl<'a> Polisher<'a> {
    pub(super) fn new(judge: &'a Judge, start: Draft, control: &'a Control) -> Self {
        Self { judge, control, limits: Limits::NONE, last_work: 0, best: start }
    }

    /// Brings the list within `limits`, and makes each move that pays until none does.
    pub(super) fn polish(&mut self, limits: Limits) {
        let judge = self.judge;
        let work = judge.settings.tuning.polish_passes
            * choice_work(judge.examples, judge.examples.rows());
        (self.limits, self.last_work) = (limits, judge.work() + work);
        self.shrink();
        // A dearer move is tried only when no cheaper one pays.
        let moves = [Self::prune, Self::merge, Self::regrow, Self::reorder, Self::affirm];
        while self.may_go_on() && (moves.iter().any(|&step| self.sweep(step)) || self.add()) {}
    }

    fn may_go_on(&self) -> bool {
        self.judge.work() < self.last_work && !self.control.should_stop()
    }

    /// Tries a move on each rule, from the last up.
    fn sweep(&mut self, step: fn(&mut Self, usize) -> bool) -> bool {
        let mut has_moved = false;
        for place in (0..self.best.entries.len()).rev() {
            has_moved |= place < self.best.entries.len() && self.may_go_on() && step(self, place);
        }
        has_moved
    }

    /// Takes the best of these lists, if that is better.
    fn take_best(&mut self, lists: impl IntoIterator<Item = Entries>) -> bool {
        let drafts = lists.into_iter().map(|entries| self.judge.draft(entries));
        let allowed = drafts.filter(|draft| self.limits.allow(draft.entries.len(), draft.size()));
        let best = allowed.min_by(|left, right| left.nats.total_cmp(&right.nats));
        best.filter(|draft| draft.nats < self.best.nats - TOLERANCE)
            .map(|draft| self.best = draft)
            .is_some()
    }

    fn without(&self, place: usize) -> Entries {
        [&self.best.entries[..place], &self.best.entries[place + 1..]].concat()
    }

    /// The rule at `place` with one literal less, in each way.
    fn relaxed(&self, place: usize) -> Vec<Rc<Entry>> {
        let rule = &self.best.entries[place].rule;
        let terms = relaxations(self.judge, &rule.term)
            .into_iter()
            .filter(|term| !term.conditions().is_empty());
        terms.map(|term| self.judge.entry(term, rule.class)).collect()
    }

    /// The lists without a rule, or without one of its literals.
    fn smaller(&self, place: usize) -> Vec<Entries> {
        let rest = self.without(place);
        let relaxed = self.relaxed(place).into_iter().map(|entry| inserted(&rest, place, entry));
        relaxed.chain([rest.clone()]).collect()
    }

    /// Removes what loses least for each literal, until the list is within the limits.
    fn shrink(&mut self) {
        while !self.limits.allow(self.best.entries.len(), self.best.size()) {
            let (best, places) = (&self.best, 0..self.best.entries.len());
            let lists = match best.entries.len() > self.limits.terms || !self.may_go_on() {
                true => Vec::from_iter(places.map(|place| self.without(place))),
                false => places.flat_map(|place| self.smaller(place)).collect(),
            };
            let drafts = lists
                .into_iter()
                .map(|entries| self.judge.draft(entries))
                .filter(|draft| draft.size() < best.size());
            let excess = best.size().saturating_sub(self.limits.literals).max(1);
            let loss = |draft: &Draft| {
                (draft.nats - best.nats) / (best.size() - draft.size()).min(excess) as f64
            };
            let least = drafts.min_by(|left, right| loss(left).total_cmp(&loss(right)));
            self.best = least.expect("a list without one of its rules is smaller");
        }
    }

    fn prune(&mut self, place: usize) -> bool {
        self.take_best(self.smaller(place))
    }

    /// Joins a rule with an earlier one that differs only in its categories of one feature.
    fn merge(&mut self, place: usize) -> bool {
        let (later, features) = (&self.best.entries[place].rule, self.judge.examples.features());
        let joined = |(earlier, entry): (usize, &Rc<Entry>)| {
            let union = later.term.conditions().iter().find_map(|&Condition { feature, bins }| {
                let is_nominal = matches!(features[feature].scale, Scale::Nominal { .. });
                let bins = bins | entry.rule.term.bins_of(feature).filter(|_| is_nominal)?;
                let rest = later.term.without(feature);
                (rest == entry.rule.term.without(feature))
                    .then(|| with(self.judge, rest, Condition { feature, bins }))
            });
            let mut entries = self.without(place);
            entries[earlier] =
                self.judge.entry(union.filter(|term| !term.conditions().is_empty())?, later.class);
            Some(entries)
        };
        let alike = self.best.entries[..place]
            .iter()
            .enumerate()
            .filter(|entry| entry.1.rule.class == later.class);
        self.take_best(Vec::from_iter(alike.filter_map(joined)))
    }

    /// Turns `a != y` into `a = x`, where x is the commonest category among the rows that it gets right.
    fn affirm(&mut self, place: usize) -> bool {
        let (examples, rest, entry) =
            (self.judge.examples, self.without(place), self.best.entries[place].clone());
        let affirmed = |&Condition { feature: index, bins }: &Condition| {
            let feature =
                Some(&examples.features()[index]).filter(|feature| feature.is_negation(bins))?;
            let (mut right, mut counts, bytes) = (entry.cover.clone(), [0; 256], feature.bytes());
            right &= examples.class_rows(entry.rule.class);
            right.iter_ones().for_each(|row| counts[usize::from(bytes[row])] += 1);
            let bin = (1..=feature.last_named()).max_by_key(|&bin| counts[usize::from(bin)])?;
            let term = entry
                .rule
                .term
                .clone()
                .and(Condition { feature: index, bins: BinSet::range(bin..=bin) });
            Some(inserted(&rest, place, self.judge.entry(term, entry.rule.class)))
        };
        self.take_best(Vec::from_iter(entry.rule.term.conditions().iter().filter_map(affirmed)))
    }

    /// Moves a rule elsewhere, as it is or with a literal less.
    fn reorder(&mut self, place: usize) -> bool {
        let (rest, entry) = (self.without(place), self.best.entries[place].clone());
        // Among rules of its own class, the place makes no difference.
        let places =
            (0..=rest.len()).filter(|&to| to == 0 || rest[to - 1].rule.class != entry.rule.class);
        let entries = Vec::from_iter(self.relaxed(place).into_iter().chain([entry.clone()]));
        let lists = places.flat_map(|to| entries.iter().map(move |entry| (to, entry.clone())));
        self.take_best(lists.map(|(to, entry)| inserted(&rest, to, entry)))
    }

    /// Grows a rule again, given the others: from itself, and from each part of it.
    fn regrow(&mut self, place: usize) -> bool {
        let (rest, rule) = (self.without(place), self.best.entries[place].rule.clone());
        let aim = self.aim(&rest, place, rule.class);
        let starts = relaxations(self.judge, &rule.term).into_iter().chain([rule.term]);
        let grown = Vec::from_iter(starts.filter_map(|start| grow(self.judge, start, &aim)));
        let lists = grown
            .into_iter()
            .map(|grown| inserted(&rest, place, self.judge.entry(grown.term, rule.class)));
        self.take_best(Vec::from_iter(lists))
    }

    /// Adds a rule at the top or at the bottom, for rows that the list gets wrong.
    fn add(&mut self) -> bool {
        let (entries, mut lists) = (&self.best.entries, Vec::new());
        for class in usize::from(self.judge.settings.only_causes)..self.judge.examples.classes() {
            let is_mixed = entries.iter().any(|entry| entry.rule.class != class);
            for place in [0]
                .into_iter()
                .chain(is_mixed.then_some(entries.len()))
                .filter(|_| self.may_go_on())
            {
                let grown =
                    grow(self.judge, Conjunction::default(), &self.aim(entries, place, class));
                lists
                    .extend(grown.map(|grown| {
                        inserted(entries, place, self.judge.entry(grown.term, class))
                    }));
            }
        }
        self.take_best(lists)
    }

    /// The rows that a rule for `class` at `place` would put right, and those that it would put wrong.
    fn aim(&self, entries: &Entries, place: usize, class: usize) -> Aim {
        let examples = self.judge.examples;
        let mut reaching = Bits::ones(examples.rows());
        entries[..place].iter().for_each(|entry| reaching &= &!entry.cover.clone());
        let mut right = examples.class_rows(self.best.default).clone();
        for entry in entries[place..].iter().rev() {
            let mut changed = examples.class_rows(entry.rule.class).clone();
            changed ^= &right;
            changed &= &entry.cover;
            right ^= &changed;
        }
        let (mut wanted, mut unwanted) =
            (examples.class_rows(class).clone(), !examples.class_rows(class).clone());
        wanted &= &!right.clone();
        unwanted &= &right;
        [&mut wanted, &mut unwanted].into_iter().for_each(|rows| *rows &= &reaching);
        Aim {
            class,
            rows: [wanted, unwanted],
            sampled_rows: self.judge.settings.tuning.search_rows,
        }
    }
}

fn inserted(entries: &Entries, place: usize, entry: Rc<Entry>) -> Entries {
    [&entries[..place], &[entry], &entries[place..]].concat()
}

/// `term` and `condition`, unless that always holds.
fn with(judge: &Judge, term: Conjunction, condition: Condition) -> Conjunction {
    let allowed = judge.examples.features()[condition.feature].all();
    if (allowed - condition.bins).is_empty() { term } else { term.and(condition) }
}

/// The term without each of its conditions, and without each end of a range.
fn relaxations(judge: &Judge, term: &Conjunction) -> Vec<Conjunction> {
    let mut terms = Vec::new();
    for &Condition { feature: index, bins } in term.conditions() {
        let (feature, rest) = (&judge.examples.features()[index], term.without(index));
        let comparisons = feature.comparisons(bins);
        for comparison in comparisons.iter().filter(|_| comparisons.len() > 1) {
            let freed = match *comparison {
                Comparison::Above(bin) => BinSet::range(1..=bin),
                Comparison::AtMost(bin) => BinSet::range(bin + 1..=feature.last),
                Comparison::In(named) | Comparison::NotIn(named) => named,
            };
            terms.push(with(judge, rest.clone(), Condition { feature: index, bins: bins | freed }));
        }
        terms.push(rest);
    }
    terms
}
