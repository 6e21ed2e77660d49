//! Puts questions to the box within a budget, and repeats them as often as its noise demands.

use std::marker::PhantomData;

use boolcore::Point;
use oracles::blackbox::vote_lead;
use oracles::{Answer, Control, Error, MembershipOracle, Result};

use crate::log::{Log, Row, Tally};
use crate::tuning::TUNING;

/// A box, whatever its type of reply.
trait BlackBox {
    /// Logs as many replies as there are, even after an error.
    fn ask(&mut self, points: &[Point], log: &mut Log) -> Result<Vec<Vec<Answer>>>;
}

impl<R: Into<Vec<Answer>>, O: MembershipOracle<R>> BlackBox for (O, PhantomData<R>) {
    fn ask(&mut self, points: &[Point], log: &mut Log) -> Result<Vec<Vec<Answer>>> {
        let mut replies = Vec::with_capacity(points.len());
        let result = self.0.membership_batch(points, &mut replies);
        let replies = Vec::from_iter(replies.into_iter().map(R::into));
        points.iter().zip(&replies).for_each(|(point, reply)| log.record(point, reply));
        result?;
        let (given, asked) = (replies.len(), points.len());
        let misfit =
            || Error::Oracle(format!("the oracle gave {given} answers for {asked} points"));
        (given == asked).then_some(replies).ok_or_else(misfit)
    }
}

/// The box and its log.
pub(crate) struct Asker<'a> {
    black_box: Box<dyn BlackBox + 'a>,
    pub(crate) log: &'a mut Log,
    pub(crate) control: &'a Control,
    /// No query is asked once the log has this many.
    pub(crate) max_queries: u64,
}

impl<'a> Asker<'a> {
    pub(crate) fn new<R: Into<Vec<Answer>> + 'a>(
        oracle: impl MembershipOracle<R> + 'a,
        log: &'a mut Log,
        control: &'a Control,
        max_queries: u64,
    ) -> Self {
        Self { black_box: Box::new((oracle, PhantomData)), log, control, max_queries }
    }

    /// Asks about each point in one batch, whether or not it was asked about before.
    pub(crate) fn ask(&mut self, points: &[Point]) -> Result<Vec<Vec<Answer>>> {
        self.control.check()?;
        let room = self.max_queries.saturating_sub(self.log.queries);
        let allowed = &points[..room.min(points.len() as u64) as usize];
        let replies =
            if allowed.is_empty() { vec![] } else { self.black_box.ask(allowed, self.log)? };
        if allowed.len() < points.len() { Err(Error::BudgetSpent) } else { Ok(replies) }
    }

    /// Asks once about each of the points at which no answer of `output` leads by `lead` yet, and
    /// returns their number.
    pub(crate) fn ask_unsure(
        &mut self,
        points: &[Point],
        output: usize,
        lead: u32,
    ) -> Result<usize> {
        let mut unsure = Vec::from_iter(
            points.iter().filter(|point| !self.tally(point, output).is_sure(lead)).cloned(),
        );
        unsure.sort_unstable();
        unsure.dedup();
        Ok(self.ask(&unsure)?.len())
    }

    fn tally(&self, point: &Point, output: usize) -> Tally {
        self.log.find(point).map(|row| self.log.sheets[output].tally(row)).unwrap_or_default()
    }

    /// Asks about `point` until one answer of `output` leads by `lead`.
    pub(crate) fn vote(&mut self, point: &Point, output: usize, lead: u32) -> Result<Row> {
        loop {
            let row = self.log.find(point);
            let tally = row.map(|row| self.log.sheets[output].tally(row)).unwrap_or_default();
            match row {
                Some(row) if tally.is_sure(lead) => return Ok(row),
                _ => self.ask(&vec![point.clone(); (lead - tally.lead()) as usize])?,
            };
        }
    }

    /// The lead at which a vote on `output` is wrong with a chance of at most `risk`.
    pub(crate) fn lead(&self, output: usize, risk: f64) -> u32 {
        let sheet = &self.log.sheets[output];
        let rate = sheet.noise_bound().min(TUNING.max_noise_rate);
        if sheet.is_noisy() { vote_lead(rate, risk) } else { 1 }
    }
}
