//! What is known so far, and the next batch of runs.

use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::agenda::{Agenda, Request};
use super::audit::{Inquiry, Opinion, Suspect, second_opinion};
use super::guess::Guess;
use super::repeats::Repeats;
use super::window::Window;
use crate::inference::{Beliefs, Evidence, Fit, Model, Purpose, Shown};
use crate::rule::{Assignment, Rule};
use crate::settings::Settings;

#[derive(Clone)]
pub(crate) struct Planner<'a> {
    model: &'a Model<'a>,
    settings: &'a Settings,
    /// The hints, the usual configuration, and everything on.
    opening: &'a [Assignment],
    /// Every configuration, if there are few.
    all: Option<&'a [Assignment]>,
    pub(crate) evidence: Evidence,
    pub(crate) beliefs: Beliefs,
    repeats: Repeats,
    suspect: Option<Suspect>,
    /// The checks that the guess of their time got wrong.
    upsets: Vec<usize>,
    /// The rules for which the coverage was last found complete.
    covered: Option<Vec<Rule>>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(
        model: &'a Model<'a>,
        settings: &'a Settings,
        opening: &'a [Assignment],
        all: Option<&'a [Assignment]>,
    ) -> Self {
        let (beliefs, repeats, suspect, upsets, covered) = Default::default();
        Self {
            model,
            settings,
            opening,
            all,
            evidence: Evidence::new(model),
            beliefs,
            repeats,
            suspect,
            upsets,
            covered,
        }
    }

    /// Starts again with no run.
    pub(crate) fn forget(&mut self) {
        *self = Self::new(self.model, self.settings, self.opening, self.all);
    }

    pub(crate) fn is_exhaustive(&self) -> bool {
        self.all.is_some_and(|all| all.iter().all(|x| !self.evidence.runs_at(x).is_empty()))
    }

    /// Whether the guess has become little more than a list of the failures.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.beliefs.guess.rules.len() > self.model.tuning.max_rules
    }

    pub(crate) fn guess(&self) -> Guess<'_> {
        Guess::new(self.model, &self.evidence, &self.beliefs.guess)
    }

    /// Adds a run to the evidence. The beliefs follow at the next [`update`](Self::update).
    pub(crate) fn record(&mut self, Request { assignment, purpose }: Request, shown: Shown) {
        if purpose == Purpose::Check && self.beliefs.guess.predict(&assignment) != shown {
            self.upsets.push(self.evidence.len());
        }
        self.evidence.push(assignment, shown, purpose, self.model);
        self.repeats.observe(&self.evidence, &self.model.tuning);
    }

    pub(crate) fn update(&mut self, rng: &mut Rng) {
        self.evidence.penalties = self.repeats.penalties();
        self.beliefs.update(self.model, &self.evidence, rng);
    }

    /// The runs to add to the `pending` ones: as many as fit in `window`, and no more than `left`
    /// unless that is 0. With nothing pending, there are none only if the guess is settled.
    ///
    /// Each is chosen as if those before it had ended as a random member of the committee expects.
    pub(crate) fn batch(
        &mut self,
        pending: &[Request],
        window: Window,
        left: usize,
        stop: impl Fn() -> bool,
        rng: &mut Rng,
    ) -> Vec<Request> {
        let Some(first) = self.next(rng) else { return Vec::new() };
        // That choice ignores the pending runs. But an audit has begun with it, and must go on.
        let is_audit = |run: &Request| run.purpose == Purpose::Audit;
        let is_due = pending.is_empty() || is_audit(&first) && !pending.iter().any(is_audit);
        let mut runs = Vec::from_iter(pending.iter().cloned().chain(is_due.then_some(first)));
        let (mut imagined, mut seen) = (None, 0);
        while !window.is_full(runs.len()) && runs.len() < pending.len() + left && !stop() {
            let imagined = imagined.get_or_insert_with(|| self.clone());
            let unseen = &runs[seen..];
            let step = unseen.len().div_ceil(self.model.tuning.imagined_steps);
            unseen.chunks(step).for_each(|runs| imagined.imagine(runs, rng));
            seen = runs.len();
            match imagined.next(rng) {
                Some(next) if window.admits(next.purpose, seen) => runs.push(next),
                _ => break,
            }
        }
        runs.split_off(pending.len())
    }

    /// Learns from `runs` as if they had ended as one member of the committee expects.
    fn imagine(&mut self, runs: &[Request], rng: &mut Rng) {
        let member = self.beliefs.committee.choose(rng).cloned();
        for run in runs {
            let shown = member.as_ref().and_then(|member| {
                let kind = member.theory.predict(&run.assignment)?;
                (rng.random::<f64>() < member.rates[kind].inside).then_some(kind)
            });
            self.record(run.clone(), shown);
        }
        self.update(rng);
    }

    fn next(&mut self, rng: &mut Rng) -> Option<Request> {
        let (model, is_steady) = (self.model, self.settings.steady);
        if let Some(request) = self.audit(rng) {
            return Some(request);
        }
        loop {
            let is_covered = self.covered.as_ref() == Some(&self.beliefs.guess.rules);
            let Some(request) = self.agenda().next(is_covered, rng) else {
                self.covered = Some(self.beliefs.guess.rules.clone());
                return self.agenda().last_check(rng);
            };
            let is_repeat =
                matches!(request.purpose, Purpose::RepeatInside(_) | Purpose::RepeatStray(_));
            let runs = self.evidence.live_runs_at(&request.assignment).count();
            if !is_repeat || runs < if is_steady { 1 } else { model.tuning.steady_repeats } {
                return Some(request);
            }
            // The outcome of one more repeat is known.
            self.repeats.confirm(request.purpose, &model.tuning);
            self.repeats.accept_over(request.purpose, runs, model.tuning.max_price);
            self.update(rng);
        }
    }

    fn audit(&mut self, rng: &mut Rng) -> Option<Request> {
        let (model, evidence) = (self.model, &self.evidence);
        if self.suspect.is_none() && self.repeats.is_audit_due(evidence.len(), &model.tuning) {
            self.repeats.count_audit(evidence.len());
            let Opinion { fluke, suspect } =
                second_opinion(model, evidence, &self.beliefs.guess, self.opening, rng);
            self.suspect = suspect;
            if let Some(run) = fluke.filter(|_| !self.settings.steady) {
                return Some(Request {
                    assignment: evidence.runs[run].assignment.clone(),
                    purpose: Purpose::Audit,
                });
            }
        }
        let suspect = self.suspect.take()?;
        match suspect.inquire(model, evidence, rng) {
            Inquiry::Run(assignment) => {
                self.suspect = Some(suspect);
                return Some(Request { assignment, purpose: Purpose::Audit });
            }
            Inquiry::Isolated => {
                self.repeats.accept_all(&Fit::new(evidence, suspect.theory.clone()), &model.tuning);
                self.beliefs.adopt(suspect.theory);
                self.update(rng);
            }
            Inquiry::Cleared => {}
        }
        None
    }

    fn agenda(&self) -> Agenda<'_> {
        Agenda {
            settings: self.settings,
            opening: self.opening,
            all: self.all,
            guess: self.guess(),
            committee: &self.beliefs.committee,
            repeats: &self.repeats,
            upsets: &self.upsets,
        }
    }
}
