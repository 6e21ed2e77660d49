//! The logical rules that the searches have found for one set of examples.

use std::cell::OnceCell;

use boolcore::simplify::symmetric_form;
use boolcore::{Bits, Outer};
use kterm_learner::binned::{Examples, Limits};
use kterm_learner::list;
use oracles::{Control, StopReason};

use super::logic::Logic;
use super::rule::{Crisp, Judged, Shape};
use super::truth_table::exact_rules;
use crate::settings::{FormChoice, Settings};

/// The most bits that the logical search is given, which is 128 MB.
const MOST_LOGIC_BITS: usize = 1 << 30;
/// The fewest literals of a list that another function of terms may shorten: a parity of two.
const SHORTEST_PARITY: usize = 4;
/// The most sizes of a frontier.
pub(crate) const MOST_SIZES: usize = 14;

pub(super) struct Candidates<'a> {
    pub(super) examples: &'a Examples,
    pub(super) settings: &'a Settings,
    control: &'a Control,
    logic: OnceCell<Logic<'a>>,
    /// The first is the constant.
    rules: Vec<Judged>,
    /// Whether the search for any function of k terms ended by itself.
    is_logic_done: bool,
    /// The work for each cell that it last had, and what its best rule saves.
    logic_work: f64,
    logic_saved: f64,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        examples: &'a Examples,
        settings: &'a Settings,
        control: &'a Control,
    ) -> Self {
        let rules = vec![Crisp::constant(examples).judged(examples)];
        let (logic, is_logic_done, logic_work, logic_saved) = Default::default();
        Self { examples, settings, control, logic, rules, is_logic_done, logic_work, logic_saved }
    }

    pub(super) fn constant(&self) -> &Judged {
        &self.rules[0]
    }

    /// By how much a rule's description is shorter than the constant's.
    pub(super) fn saved_by(&self, rule: &Judged) -> f64 {
        self.constant().nats(self.examples) - rule.nats(self.examples)
    }

    /// The rule with the shortest description. Causes read best, so they may be a little longer.
    pub(super) fn best(&self) -> &Judged {
        let nats = |judged: &Judged| judged.nats(self.examples);
        let by_nats = |left: &&Judged, right: &&Judged| nats(left).total_cmp(&nats(right));
        let best = self.rules.iter().min_by(by_nats).expect("there is a constant");
        let spare_literals = causes_allowance(best.rule.size(self.examples));
        let most_nats = nats(best) + spare_literals as f64 * self.examples.literal_nats(0);
        let causes =
            self.rules[1..].iter().filter(|judged| judged.rule.is_causes()).min_by(by_nats);
        causes.filter(|causes| nats(causes) <= most_nats).unwrap_or(best)
    }

    pub(super) fn logic(&self) -> &Logic<'a> {
        let Self { examples, settings, control, .. } = *self;
        self.logic.get_or_init(|| Logic::new(examples, settings, control))
    }

    fn suits_logic(&self) -> bool {
        let (features, rows) = (self.examples.features(), self.examples.rows());
        let atoms: usize = features.iter().map(|feature| usize::from(feature.last) - 1).sum();
        self.examples.classes() == 2
            && (atoms * rows <= MOST_LOGIC_BITS || atoms <= 2 * features.len())
    }

    /// The rule in the form that is asked for, if it can take that form and keeps the constraints.
    fn admitted(&self, rule: Crisp) -> Option<Judged> {
        let (examples, form) = (self.examples, self.settings.form);
        let rule = match form {
            FormChoice::Logic if rule.is_causes() => {
                Crisp { shape: Shape::Logic(Outer::AnyOf), ..rule }
            }
            FormChoice::Logic => rule,
            _ => rule.listed(),
        };
        let has_form = match form {
            FormChoice::Causes => rule.is_causes(),
            FormChoice::List => matches!(rule.shape, Shape::List(_)),
            _ => true,
        };
        let is_allowed = has_form
            && rule.is_within(self.settings.limits(), examples)
            && rule.keeps_directions(examples);
        // A rule that errs as much as a constant only sorts the rows, as a scorecard does better.
        is_allowed
            .then(|| rule.judged(examples))
            .filter(|judged| judged.errors < self.constant().errors)
    }

    fn enter(&mut self, rule: Crisp) {
        self.rules.extend(self.admitted(rule));
    }

    /// Searches for any function of k terms, with this much work for each cell of the table.
    pub(super) fn search_logic(&mut self, work: f64) {
        let is_new = work > self.logic_work && !self.is_logic_done;
        if is_new && self.suits_logic() && !self.control.should_stop() {
            let found = self.logic().search(work, self.settings.limits());
            (self.is_logic_done, self.logic_work) = (found.stop == StopReason::Done, work);
            let earlier = self.rules.len();
            self.logic().rules(&found).into_iter().for_each(|rule| self.enter(rule));
            let saved = self.rules[earlier..].iter().map(|rule| self.saved_by(rule));
            self.logic_saved = saved.fold(0.0, f64::max);
        }
    }

    /// Whether the best rule is from that search, and saves as much as a rival of another kind.
    pub(super) fn logic_leads(&self, rival_saved: f64) -> bool {
        self.logic_saved >= self.saved_by(self.best()).max(rival_saved)
    }

    /// Sketches a list of a little over this many literals, and gives the limit that it took.
    pub(super) fn sketch_list(&mut self, literals: usize) -> usize {
        let settings = self.settings.of_list(false, literals + self.settings.tuning.spare_literals);
        self.enter(Crisp::of_list(list::sketch(self.examples, &settings, self.control)));
        settings.limits.literals
    }

    /// Searches for causes and for a list of up to `most_listed` literals. It says whether a long
    /// search for logic might add something, and makes a short one if that helps to tell.
    pub(super) fn search_every_form(&mut self, most_listed: usize) -> bool {
        let form = self.settings.form;
        let as_causes = (self.examples.classes() == 2).then_some(true);
        let in_order = matches!(form, FormChoice::Auto | FormChoice::List).then_some(false);
        for only_causes in as_causes.into_iter().chain(in_order) {
            let settings = self.settings.of_list(only_causes, most_listed);
            self.enter(Crisp::of_list(list::fit(self.examples, &settings, self.control)));
        }
        if form == FormChoice::Logic {
            return true;
        }
        // Logic has little to add to a list with no error, or with errors that are noise.
        let best = self.best();
        if best.errors == 0.0 && best.rule.size(self.examples) < SHORTEST_PARITY {
            return false;
        }
        let is_settled =
            best.errors == 0.0 || self.suits_logic() && self.logic().errs_by_noise(best);
        self.search_logic(self.settings.tuning.short_search);
        !is_settled
    }

    /// Whether the best rule leaves a scorecard nothing to add: it has no error, or its errors look
    /// like noise. If so, it is given its plainest form.
    pub(super) fn settle(&mut self) -> bool {
        let best = self.best().clone();
        let is_noise = || self.is_logic_done && self.logic().errs_by_noise(&best);
        let is_settled = best.errors == 0.0 || is_noise() || self.control.should_stop();
        // A truth table of the terms may be a list in disguise.
        if is_settled
            && matches!(&best.rule.shape, Shape::Logic(Outer::Table(values)) if is_canalizing(values))
        {
            self.sketch_list(best.rule.size(self.examples));
            self.rules.retain(|rule| rule.errors <= best.errors || rule.rule.terms.is_empty());
        }
        is_settled
    }

    /// The exact rule of a truth table that is easiest to read, or one with few errors within the limits.
    pub(super) fn exact(&self) -> Option<Judged> {
        let (logic, work) =
            (self.suits_logic().then(|| self.logic())?, self.settings.tuning.long_search);
        let found = logic.search(work, logic.limits).formula;
        let counted = symmetric_form(&found, &logic.columns, logic.labels())
            .filter(|formula| logic.allows(formula));
        let rules = exact_rules(logic, counted.unwrap_or(found), work);
        let mut rules = Vec::from_iter(rules.into_iter().filter_map(|rule| self.admitted(rule)));
        let size = |judged: &Judged| judged.rule.size(self.examples);
        let least = size(rules.first()?);
        let causes = rules.iter().position(|judged| {
            judged.rule.is_causes() && size(judged) <= least + causes_allowance(least)
        });
        Some(rules.swap_remove(causes.unwrap_or(0)))
    }

    /// The best rules of the same shape that are smaller, down to the constant.
    pub(super) fn shortenings(&self, rule: &Crisp) -> Vec<Crisp> {
        let (examples, size) = (self.examples, rule.size(self.examples));
        let mut shorter = match &rule.shape {
            Shape::List(classes) => {
                let rules = Vec::from_iter(
                    rule.terms
                        .iter()
                        .zip(classes)
                        .map(|(term, &class)| list::Rule { term: term.clone(), class }),
                );
                let settings =
                    self.settings.of_list(rule.is_causes() && examples.classes() == 2, usize::MAX);
                Vec::from_iter(
                    list::shortenings(examples, &rules, &settings, self.control)
                        .into_iter()
                        .map(Crisp::of_list),
                )
            }
            Shape::Logic(_) => {
                let (logic, work) = (self.logic(), self.settings.tuning.short_search);
                let within = |literals| {
                    let found = logic.search(work, Limits { literals, ..logic.limits });
                    Some(self.admitted(logic.rules(&found).swap_remove(0))?.rule)
                };
                (1..size).step_by(size.div_ceil(MOST_SIZES).max(1)).filter_map(within).collect()
            }
        };
        shorter.push(Crisp::constant(examples));
        shorter
    }
}

/// The literals by which causes may be longer than a rule of this size in another form.
fn causes_allowance(size: usize) -> usize {
    size.div_ceil(4)
}

/// Whether one value of some input settles a function, as the first rule of a list does.
fn is_canalizing(table: &Bits) -> bool {
    let settles = |input: u32, value: usize| {
        let cells = (0..table.len()).filter(|cell| cell >> input & 1 == value);
        let mut outputs = cells.map(|cell| table.get(cell));
        outputs.next().is_some_and(|first| outputs.all(|output| output == first))
    };
    (0..table.len().ilog2()).any(|input| settles(input, 0) || settles(input, 1))
}
