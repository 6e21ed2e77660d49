//! The result of `exact`, for people and as JSON.

use std::io::{self, Write};

use boolcore::{DnfWithExceptions, Formula, Names, Point};
use oracles::decorators::Counts;
use oracles::{Answer, Audit, Error, ExactProblem, Status, StopReason};
use serde::Serialize;

/// The most lies that the text lists, and the most bits of each. JSON has them all.
const LIES_SHOWN: usize = 20;
const BITS_SHOWN: usize = 64;
/// The width at which a formula that is no DNF becomes a tree.
const WIDTH: usize = 100;

#[derive(Serialize)]
pub(super) struct ExactResult {
    formula: Formula,
    status: Status,
    stop: Option<StopReason>,
    /// The formula's terms, if it is a DNF but for its exceptions.
    terms: Option<Vec<Formula>>,
    exceptions: Vec<Point>,
    membership_queries: u64,
    equivalence_queries: u64,
    /// Lies are known only once the target is.
    lies: Option<Vec<Lie>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Lie {
    point: Point,
    answer: String,
}

impl ExactResult {
    pub(super) fn new(audit: &Audit, problem: &ExactProblem, sent: Counts) -> Self {
        let Audit { outcome, error, lies, .. } = audit;
        let parts = DnfWithExceptions::from_formula(&outcome.formula, problem.vars());
        let lie = |(point, answer): &(Point, Answer)| Lie {
            point: point.clone(),
            answer: answer.to_string(),
        };
        let has_failed = error.clone().is_some_and(|error| error.into_stop_reason().is_err());
        Self {
            formula: outcome.formula.clone(),
            status: outcome.status,
            stop: (!has_failed).then_some(outcome.stop),
            terms: parts
                .as_ref()
                .map(|f| f.dnf.terms.iter().map(|term| term.to_formula()).collect()),
            exceptions: parts.unwrap_or_default().exceptions,
            membership_queries: sent.membership,
            equivalence_queries: sent.equivalence,
            lies: lies.as_ref().map(|lies| lies.iter().map(lie).collect()),
            error: error.as_ref().map(Error::to_string),
        }
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.terms {
            Some(terms) if !self.exceptions.is_empty() => {
                writeln!(out, "{}\nexcept at these points:", Formula::or(terms.iter().cloned()))?;
                self.exceptions.iter().try_for_each(|point| writeln!(out, "  {point}"))?;
            }
            Some(_) => writeln!(out, "{}", self.formula)?,
            None => writeln!(out, "{}", self.formula.display_wrapped(&Names::default(), WIDTH))?,
        }
        let meaning = match self.status {
            Status::Exact => "the teacher accepted it",
            _ => "this is the best formula so far",
        };
        let Self { status, membership_queries, equivalence_queries, .. } = self;
        writeln!(out, "\nstatus:  {status} ({meaning})")?;
        writeln!(
            out,
            "queries: {membership_queries} membership, {equivalence_queries} equivalence"
        )?;
        let Some(lies) = &self.lies else { return Ok(()) };
        writeln!(out, "lies:    {}", lies.len())?;
        for Lie { point, answer } in lies.iter().take(LIES_SHOWN) {
            let start: Point = point.iter().take(BITS_SHOWN).collect();
            let more = if start.len() < point.len() { "..." } else { "" };
            writeln!(out, "  said {answer} at {start}{more}")?;
        }
        if lies.len() > LIES_SHOWN || lies.iter().any(|lie| lie.point.len() > BITS_SHOWN) {
            writeln!(out, "  (--json lists every one in full)")?;
        }
        Ok(())
    }
}
