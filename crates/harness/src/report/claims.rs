//! Each claim's measured rate, beside its bound.

use oracles::{Bound, Statement};

use super::document::{Block, Finding, Section, Table};
use super::format::{NONE, count, counted, number, percent, with_interval};
use crate::plan::Study;
use crate::record::{Ending, Measure};
use crate::results::Trials;
use crate::statistics::Estimate;

/// Higher than for success rates: several bounds are tight, and chance alone should not fail one.
const LEVEL: f64 = 0.99;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Held,
    Failed,
    Vacuous,
    Untested,
}

impl Verdict {
    fn name(self) -> &'static str {
        match self {
            Self::Held => "held",
            Self::Failed => "failed",
            Self::Vacuous => "vacuous",
            Self::Untested => "untested",
        }
    }
}

struct Measured<'a> {
    statement: &'a Statement,
    /// The trials in which the claim's condition held.
    trials: usize,
    /// Whether some trial erred or panicked. The others are then no fair sample.
    broken: bool,
    estimate: Option<Estimate>,
}

impl<'a> Measured<'a> {
    fn new(statement: &'a Statement, trials: &Trials) -> Self {
        let values: Vec<_> =
            trials.finished().filter_map(|at| trials.get(Measure::Value, at)).collect();
        let estimate = if statement.is_mean {
            Estimate::mean(&values, LEVEL)
        } else {
            Estimate::rate(
                values.iter().filter(|&&value| value == 1.0).count(),
                values.len(),
                LEVEL,
            )
        };
        let sound = |ending: &Ending| matches!(ending, Ending::Measured | Ending::Inapplicable);
        let broken = !trials.endings.iter().flatten().all(sound);
        Self { statement, trials: values.len(), broken, estimate }
    }

    fn verdict(&self) -> Verdict {
        let (least, most) = match self.statement.bound {
            Bound::AtMost(most) => (f64::NEG_INFINITY, most),
            Bound::AtLeast(least) => (least, f64::INFINITY),
            Bound::Exactly(value) => (value, value),
        };
        match self.estimate {
            _ if !self.statement.is_mean && least <= 0.0 && most >= 1.0 => Verdict::Vacuous,
            _ if self.broken => Verdict::Untested,
            Some(Estimate { low, high, .. }) if low > most || high < least => Verdict::Failed,
            Some(Estimate { low, high, .. }) if (high - low).is_finite() && least <= most => {
                Verdict::Held
            }
            _ => Verdict::Untested,
        }
    }

    fn show(&self) -> fn(f64) -> String {
        if self.statement.is_mean { number } else { percent }
    }

    fn bound(&self) -> String {
        match self.statement.bound {
            Bound::AtMost(most) => format!("≤ {}", self.show()(most)),
            Bound::AtLeast(least) => format!("≥ {}", self.show()(least)),
            Bound::Exactly(value) => format!("= {}", self.show()(value)),
        }
    }

    fn measured(&self) -> String {
        self.estimate.map_or(NONE.into(), |estimate| with_interval(estimate, self.show()))
    }
}

/// The claims of one study.
pub(super) struct Claims<'a> {
    name: &'a str,
    measured: Vec<Measured<'a>>,
}

impl<'a> Claims<'a> {
    pub(super) fn new(study: &'a Study, trials: &[Trials]) -> Self {
        let cells = study.cells.iter().zip(trials);
        let measured =
            cells.filter_map(|(cell, trials)| Some(Measured::new(cell.claim.as_ref()?, trials)));
        Self { name: &study.name, measured: measured.collect() }
    }

    pub(super) fn table(&self) -> Table {
        let caption = "A claim fails if its whole 99% interval is on the wrong side of the bound, \
                       and otherwise holds, which means only that it is not contradicted. A bound \
                       that every probability meets is vacuous. Trials count only if the claim's \
                       condition held, and one that ends in an error leaves it untested.";
        let mut table = Table::new(
            caption,
            ["claim", "verdict"],
            ["bound", "measured (99% interval)", "trials"],
        );
        for claim in &self.measured {
            let (name, verdict) = (claim.statement.name.clone(), claim.verdict().name().into());
            table.rows.push(vec![
                name,
                verdict,
                claim.bound(),
                claim.measured(),
                count(claim.trials),
            ]);
        }
        table
    }

    pub(super) fn section(&self) -> Section {
        let mut table = Table { prose: true, ..self.table() };
        table.columns.push(("what is measured".into(), false));
        for (row, claim) in table.rows.iter_mut().zip(&self.measured) {
            let Statement { source, text, .. } = claim.statement;
            row.push(if source.is_empty() { text.clone() } else { format!("{source}. {text}") });
        }
        Section::new(self.name, self.finding().text, [Block::Table(table)])
    }

    /// The finding as the page opens with it, where a reader has not met the verdicts yet.
    pub(super) fn remark(&self, note: Option<&str>) -> Finding {
        let mut finding = self.finding();
        if self.measured.iter().any(|claim| claim.verdict() == Verdict::Vacuous) {
            finding.text +=
                " Vacuous means that no result could break the bound, at the size tried.";
        }
        finding.text.extend(note.map(|note| format!(" {note}")));
        finding
    }

    pub(super) fn finding(&self) -> Finding {
        let with = |verdict| self.measured.iter().filter(move |claim| claim.verdict() == verdict);
        let tally = |verdict| match with(verdict).count() {
            0 if verdict != Verdict::Failed => None,
            claims => Some(format!("{claims} {}", verdict.name())),
        };
        let verdicts = [Verdict::Held, Verdict::Failed, Verdict::Vacuous, Verdict::Untested];
        let tallies: Vec<_> = verdicts.into_iter().filter_map(tally).collect();
        let mut text =
            format!("Of {}, {}.", counted(self.measured.len(), "claim"), tallies.join(", "));
        for claim in with(Verdict::Failed) {
            let (name, measured, bound) = (&claim.statement.name, claim.measured(), claim.bound());
            text += &format!(" {name} measured {measured}, against a bound of {bound}.");
        }
        let broken = || self.measured.iter().filter(|claim| claim.broken);
        for claim in broken() {
            text += &format!(" A trial of {} ended in an error.", claim.statement.name);
        }
        let alarming = with(Verdict::Failed).chain(broken()).next().is_some();
        Finding { subject: self.name.into(), text, alarming }
    }
}
