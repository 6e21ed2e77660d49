//! `--learner sakai`: the paper's LEARN with the table as its sample.

use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::anyhow;
use boolcore::{Bits, KTerm};
use kterm_learner::sakai::Learn;
use oracles::{PacProblem, Status};
use tables::encode::Rule;

use super::args::{Args, Learner};
use super::train::{Trained, Trainer, time_left};
use crate::failure::{CommandResult, Failure};

/// ε and δ, unless the user gives them.
const DEFAULT_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Sakai {
    k: usize,
    epsilon: f64,
    delta: f64,
}

impl Sakai {
    /// Its settings, if it is the learner. Flags that the chosen learner would ignore are refused.
    pub(super) fn chosen(args: &Args) -> CommandResult<Option<Self>> {
        let refuse = |message: &str| Err(Failure::bad_input(anyhow!("{message}")));
        match (args.learner, args.k) {
            (Learner::Search, _) if args.epsilon.or(args.delta).is_some() => {
                refuse("--epsilon and --delta are for --learner sakai")
            }
            (Learner::Search, _) => Ok(None),
            (Learner::Sakai, None) => refuse("--learner sakai needs -k, the number of terms"),
            (Learner::Sakai, _) if args.max_literals.is_some() || args.frontier => {
                refuse("--max-literals and --frontier are for --learner search")
            }
            (Learner::Sakai, Some(k)) => {
                let [epsilon, delta] =
                    [args.epsilon, args.delta].map(|own| own.unwrap_or(DEFAULT_TOLERANCE));
                Ok(Some(Self { k: k.into(), epsilon, delta }))
            }
        }
    }

    pub(super) fn train(
        self,
        trainer: &Trainer,
        rows: &Bits,
        deadline: Option<Instant>,
    ) -> CommandResult<Trained> {
        let (columns, labels) = trainer.part(rows);
        let (columns, labels) = (columns.into_owned(), labels.into_owned());
        let constant =
            Rule::new(&trainer.encoding, &KTerm::constant(2 * labels.count_ones() > labels.len()));
        let problem = PacProblem::new(columns.vars().max(1), self.k, self.epsilon, self.delta)?;
        if columns.vars() == 0 {
            return Ok(Trained { rule: constant, status: Status::Fitted, timed_out: false });
        }
        // LEARN has no clock, so at the deadline its thread is left to end with the process.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(Learn::default().fit(&problem, &columns, &labels)));
        let outcome = match deadline {
            Some(deadline) => receiver.recv_timeout(time_left(deadline)).ok(),
            None => Some(receiver.recv().map_err(Failure::run)?),
        };
        Ok(match outcome.transpose()? {
            Some(outcome) => {
                let rule = Rule::new(&trainer.encoding, &outcome.formula);
                Trained { rule, status: outcome.status, timed_out: false }
            }
            None => Trained::new(constant, true),
        })
    }
}
