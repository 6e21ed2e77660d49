//! Copies of a black box's program, with many questions in flight.

use std::ffi::OsString;
use std::fmt::Write;
use std::time::Duration;

use boolcore::Point;

use super::exchange::{Exchange, quoted};
use super::program::Program;
use super::protocol;
use crate::queries::batch_of_one;
use crate::{Answer, Control, Error, MembershipOracle, Result};

/// A line this long has too many outputs anyway.
const LONGEST_LINE: u64 = 2 * protocol::MAX_OUTPUTS as u64;
/// The questions that wait for their answers take about this many bytes at most.
const BYTES_IN_FLIGHT: usize = 1 << 22;

/// The running programs. Point i of a batch goes to program i modulo their number.
pub(super) struct Copies {
    programs: Vec<Program>,
    vars: usize,
    control: Control,
    answered: u64,
    /// After an error, answers to old questions may be in the pipes, so nothing more is asked.
    fault: Option<Error>,
}

impl Copies {
    pub(super) fn start(
        command: &[OsString],
        vars: usize,
        jobs: usize,
        timeout: Option<Duration>,
        control: &Control,
    ) -> Result<Self> {
        let start =
            |_| Program::start("box", command, vars, LONGEST_LINE, timeout, control.clone());
        let programs = (0..jobs.max(1)).map(start).collect::<Result<_>>()?;
        Ok(Self { programs, vars, control: control.clone(), answered: 0, fault: None })
    }

    pub(super) fn answered(&self) -> u64 {
        self.answered
    }

    pub(super) fn finish(self) {
        Program::finish(self.programs);
    }

    /// Hands each point to `accept` in order, with the line that answered it and its meaning.
    pub(super) fn ask(
        &mut self,
        points: &[&Point],
        mut accept: impl FnMut(&Point, String, Vec<Answer>) -> Result<()>,
    ) -> Result<()> {
        if self.fault.is_none() {
            let jobs = self.programs.len();
            let mut batches = points.chunks(jobs * (BYTES_IN_FLIGHT / self.vars / jobs).max(1));
            let result = batches.try_for_each(|batch| {
                self.send(batch)?;
                batch.iter().zip((0..jobs).cycle()).try_for_each(|(point, job)| {
                    let (answer, reply) = self.receive(job, point)?;
                    accept(point, answer, reply)
                })
            });
            self.fault = result.err();
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn send(&mut self, points: &[&Point]) -> Result<()> {
        let jobs = self.programs.len();
        for (job, program) in self.programs.iter_mut().enumerate().take(points.len()) {
            // Answers that are out of step with the questions would look like noise.
            program.require_silence()?;
            let mut lines = String::new();
            for point in points[job..].iter().step_by(jobs) {
                writeln!(lines, "mq {point}").expect("a string takes any text");
            }
            program.send(lines);
        }
        Ok(())
    }

    fn receive(&mut self, job: usize, point: &Point) -> Result<(String, Vec<Answer>)> {
        self.control.check()?;
        let question = || format!("mq {point}");
        let answer = self.programs[job].receive(question)?;
        match protocol::parse_reply(&answer) {
            Ok(reply) => {
                self.answered += 1;
                Ok((answer, reply))
            }
            Err(cause) => {
                let exchange = quoted(&Exchange { question: question(), answer });
                Err(Error::Oracle(format!("the box gave a bad answer: {cause}\n{exchange}")))
            }
        }
    }
}

impl MembershipOracle<Vec<Answer>> for Copies {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        batch_of_one(self, point)
    }

    fn membership_batch(&mut self, points: &[Point], replies: &mut Vec<Vec<Answer>>) -> Result<()> {
        self.ask(&Vec::from_iter(points), |_, _, reply| {
            replies.push(reply);
            Ok(())
        })
    }
}
