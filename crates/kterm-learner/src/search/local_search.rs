//! One family's iterated local search.

use oracles::Rng;

use super::OuterFamily;
use super::climber::{Candidate, Climber, Part};
use crate::binned::TOLERANCE;

/// A climber with its present and its best formula.
pub(super) struct LocalSearch<'a> {
    pub(super) climber: Climber<'a>,
    pub(super) best: Candidate,
    /// The local optima reached since the best last improved.
    pub(super) stalls: usize,
    /// The work of its latest step.
    pub(super) step_work: u64,
    now: Candidate,
    /// The number of terms when they were last polished.
    polished: usize,
    /// The bits of each local optimum met, which identify it, and the widest beam that it withstood.
    optima: Vec<(f64, usize)>,
    rng: Rng,
    /// Terms that compute the labels better than its own can, for restarts to rebuild from.
    pub(super) guide: Option<Vec<Part>>,
}

impl<'a> LocalSearch<'a> {
    pub(super) fn new(climber: Climber<'a>, now: Candidate, rng: Rng) -> Self {
        let best = now.clone();
        Self {
            climber,
            best,
            stalls: 0,
            step_work: 0,
            now,
            polished: 0,
            optima: Vec::new(),
            guide: None,
            rng,
        }
    }

    /// Whether its best formula explains little.
    pub(super) fn is_lost(&self) -> bool {
        4 * self.best.errors > self.climber.stage.rows()
    }

    /// Whether its best formula has no errors, or only errors that look like noise.
    pub(super) fn is_explained(&self) -> bool {
        let total = self.climber.stage.total;
        self.best.errors == 0
            || self.best.has_even_noise
                && !self.is_lost()
                && total.rows() >= self.climber.tuning().rows_to_tell_noise
                && self.best.errors < total.errors()
    }

    /// Restarts from these terms, if they beat its best.
    pub(super) fn offer(&mut self, parts: &[Part]) {
        if self.climber.allows(parts) {
            let offered = self.climber.adopt(parts.to_vec());
            if offered.beats(&self.best) {
                (self.best, self.now, self.stalls, self.polished) =
                    (offered.clone(), offered, 0, 0);
            }
        }
    }

    /// Makes one move, or stalls. A search for parities may take `allowance` work.
    pub(super) fn step(&mut self, allowance: u64) {
        let before = self.climber.work();
        if !self.descend(allowance) {
            self.stalls += 1;
            if self.stalls > 1 {
                (self.now, self.polished) = (self.restart(), 0);
            }
        }
        if self.now.beats(&self.best) {
            (self.best, self.stalls) = (self.now.clone(), 0);
        }
        self.climber.spend(1000);
        self.step_work = self.climber.work() - before;
        tracing::trace!(
            family = ?self.climber.family,
            stalls = self.stalls,
            bits = self.now.bits,
            errors = self.now.errors,
            work = self.step_work,
            terms = ?self.now.terms(),
            "step"
        );
    }

    /// Where to go on after a stall.
    fn restart(&mut self) -> Candidate {
        let (climber, terms) = (&self.climber, self.best.parts.len());
        // A table that may not grow cannot pass through longer forms, so it needs larger jumps.
        let is_full = climber.family == OuterFamily::Table && terms == climber.options.max_terms;
        if is_full && self.stalls.is_multiple_of(2) {
            let pool = climber.rebuild(self.guide.as_ref().unwrap_or(&self.best.parts), 1);
            return climber.draw_from(&pool, terms, &mut self.rng);
        }
        climber.kick(&self.best, &mut self.rng)
    }

    /// The width of the beam that adds a term.
    fn width(&self) -> usize {
        let doublings = self.stalls.min(if self.is_lost() {
            self.climber.tuning().doublings_when_lost
        } else {
            1
        });
        // With many terms, each is faint, and the other moves cost more than a wide beam.
        self.climber.tuning().beam_width.max(self.now.parts.len() / 2) << doublings
    }

    /// Tries the moves, cheapest first, until one improves the present formula.
    fn descend(&mut self, allowance: u64) -> bool {
        let width = self.width();
        let (climber, now) = (&self.climber, &mut self.now);
        let known = self.optima.iter().rfind(|optimum| (optimum.0 - now.bits).abs() < TOLERANCE);
        let withstood = known.map_or(0, |optimum| optimum.1);
        if width > withstood && climber.add(now, width) {
            // Polishing after each of k terms would take k^2 refits.
            if 4 * now.parts.len() > 5 * self.polished.max(1) {
                climber.polish(now);
                self.polished = now.parts.len();
            }
            return true;
        }
        let is_hopeful = !self.best.beats(now);
        let may_be_parity =
            matches!(climber.family, OuterFamily::Table | OuterFamily::Parity) && now.errors > 0;
        let moved = known.is_none()
            && (climber.polish(now)
                || is_hopeful
                    && (climber.cut(now) || may_be_parity && climber.add_parity(now, allowance)));
        if !moved {
            self.optima.push((now.bits, width.max(withstood)));
        }
        moved
    }
}
