//! A steady box made of a noisy one.

use boolcore::Point;

use crate::queries::batch_of_one;
use crate::{Answer, MembershipOracle, Result};

/// The lead of one value over the other that ends a vote, if noise of this `rate` may win it with a
/// chance of `risk`. By the gambler's ruin, that chance is below (rate / (1 - rate))^lead, for a
/// rate below 1/2. The lead is at least 1.
pub fn vote_lead(rate: f64, risk: f64) -> u32 {
    (risk.ln() / (rate / (1.0 - rate)).ln()).ceil().max(1.0) as u32
}

/// Asks about a point until, for each output, one value has a [lead](vote_lead) over the other.
pub(super) struct Voted<T> {
    oracle: T,
    lead: u32,
    cast: u64,
    lost: u64,
}

/// The votes about one output at one point.
#[derive(Clone, Copy, Default)]
struct Tally {
    values: [u32; 2],
    abstentions: u32,
}

impl Tally {
    fn add(&mut self, answer: Answer) {
        match answer.value() {
            Some(value) => self.values[usize::from(value)] += 1,
            None => self.abstentions += 1,
        }
    }

    fn winner(&self, lead: u32) -> Option<Answer> {
        let [no, yes] = self.values;
        if no.abs_diff(yes) >= lead {
            Some((yes > no).into())
        } else {
            (self.abstentions >= lead + no + yes).then_some(Answer::DontKnow)
        }
    }
}

impl<T> Voted<T> {
    /// A lead of 1 asks once.
    pub(super) fn new(oracle: T, lead: u32) -> Self {
        Self { oracle, lead, cast: 0, lost: 0 }
    }

    pub(super) fn lead(&self) -> u32 {
        self.lead
    }

    pub(super) fn set_lead(&mut self, lead: u32) {
        self.lead = lead;
    }

    /// The box, for single answers.
    pub(super) fn unvoted(&mut self) -> &mut T {
        &mut self.oracle
    }

    /// The share of the votes that lost.
    pub(super) fn noise_rate(&self) -> f64 {
        self.lost as f64 / self.cast.max(1) as f64
    }
}

impl<T: MembershipOracle<Vec<Answer>>> MembershipOracle<Vec<Answer>> for Voted<T> {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        batch_of_one(self, point)
    }

    fn membership_batch(&mut self, points: &[Point], replies: &mut Vec<Vec<Answer>>) -> Result<()> {
        if self.lead == 1 {
            return self.oracle.membership_batch(points, replies);
        }
        // A tally closes when it has a winner, so that many outputs need not all lead at once.
        let mut tallies = vec![Vec::<Tally>::new(); points.len()];
        let mut open = Vec::from_iter(0..points.len());
        while !open.is_empty() {
            let asked = Vec::from_iter(open.iter().map(|&place| points[place].clone()));
            let mut votes = Vec::new();
            self.oracle.membership_batch(&asked, &mut votes)?;
            for (&place, vote) in open.iter().zip(votes) {
                tallies[place].resize(vote.len(), Tally::default());
                for (tally, answer) in tallies[place].iter_mut().zip(vote) {
                    if tally.winner(self.lead).is_none() {
                        tally.add(answer);
                    }
                }
            }
            open.retain(|&place| tallies[place].iter().any(|t| t.winner(self.lead).is_none()));
        }
        for Tally { values: [no, yes], .. } in tallies.iter().flatten() {
            self.cast += u64::from(no + yes);
            self.lost += u64::from(*no.min(yes));
        }
        let winners = |all: &Vec<Tally>| all.iter().filter_map(|t| t.winner(self.lead)).collect();
        replies.extend(tallies.iter().map(winners));
        Ok(())
    }
}
