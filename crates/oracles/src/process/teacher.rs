//! A teacher that is another program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use boolcore::{Formula, Point};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::program::Program;
use super::{Log, LogHeader, protocol};
use crate::decorators::Counts;
use crate::{Answer, Control, EquivalenceOracle, Error, MembershipOracle, Result};

/// How to run a [`ProcessTeacher`].
#[derive(Clone, Debug, Default)]
pub struct TeacherSettings {
    /// How long to wait for one answer.
    pub timeout: Option<Duration>,
    /// A file that keeps every answer, so that a later run asks nothing twice.
    pub journal: Option<PathBuf>,
}

/// A program that speaks the [protocol]. Dropping this kills it, with all that it started.
///
/// Whatever the program does wrong becomes an [`Error::Oracle`] that quotes the exchange.
pub struct ProcessTeacher {
    program: Program,
    vars: usize,
    control: Control,
    journal: Option<Log>,
    journalled: FxHashMap<u128, String>,
    sent: Counts,
    counterexamples: Vec<Counterexample>,
}

/// One question and its answer: a record of the journal.
#[derive(Serialize, Deserialize)]
struct Exchange {
    question: String,
    answer: String,
}

struct Counterexample {
    point: Point,
    label: bool,
    quoted: String,
}

impl ProcessTeacher {
    /// Starts `command`, a program and its arguments, with `BOOLLEARN_VARS` in its environment.
    pub fn start(
        command: &[OsString],
        vars: usize,
        settings: TeacherSettings,
        control: &Control,
    ) -> Result<Self> {
        let (name, arguments) =
            command.split_first().ok_or_else(|| Error::Invalid("no teacher is named".into()))?;
        let mut journalled = FxHashMap::default();
        let journal = settings.journal.map(|path| {
            let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
            let subject = serde_json::json!({ "teacher": words, "vars": vars });
            let header = LogHeader { format: "boollearn exact".into(), version: 1, subject };
            Log::open(&path, &header, |exchange: Exchange| {
                journalled.insert(xxh3_128(exchange.question.as_bytes()), exchange.answer);
                Ok(())
            })
        });
        let journal = journal.transpose().map_err(|error| Error::Invalid(error.to_string()))?;

        let mut command = Command::new(name);
        command.args(arguments).env("BOOLLEARN_VARS", vars.to_string());
        let (longest, control) = (2 * vars as u64 + 4096, control.clone());
        let program = Program::start(command, longest, settings.timeout, control.clone()).map_err(
            |error| Error::Invalid(format!("cannot start the teacher {name:?}: {error}")),
        )?;
        let (sent, counterexamples) = Default::default();
        Ok(Self { program, vars, control, journal, journalled, sent, counterexamples })
    }

    /// The lines sent to the program. Questions that the journal answered are not among them.
    pub fn sent(&self) -> Counts {
        self.sent
    }

    /// Closes the program's input and lets it exit: for the time-out, or else for ten seconds.
    pub fn finish(self) {
        self.program.finish();
    }

    /// Gets an answer from the journal or the program. Only one that `read` accepts is kept.
    fn exchange<T>(
        &mut self,
        question: String,
        counter: fn(&mut Counts) -> &mut u64,
        read: impl FnOnce(&mut Self, &Exchange) -> Result<T, String>,
    ) -> Result<T> {
        self.control.check()?;
        let kept = self.journalled.get(&xxh3_128(question.as_bytes())).cloned();
        let is_new = kept.is_none();
        let answer = match kept {
            Some(answer) => Ok(answer),
            None => {
                *counter(&mut self.sent) += 1;
                self.program.ask(&question)
            }
        };
        let answer = answer.map_err(|fault| {
            let fault = format!("the teacher {fault}\n  asked:    {}", abridged(&question));
            // What interrupted us may have hit the teacher too.
            self.control.check().err().unwrap_or(Error::Oracle(fault))
        })?;
        let exchange = Exchange { question, answer };
        let value = read(self, &exchange).map_err(|fault| {
            Error::Oracle(format!("the teacher {fault}\n{}", exchange.quoted()))
        })?;
        if let Some(journal) = self.journal.as_mut().filter(|_| is_new) {
            journal.append(&exchange).map_err(|error| Error::Oracle(error.to_string()))?;
        }
        Ok(value)
    }

    /// A counterexample proves its point's label, so no later answer to `eq` may imply the other.
    fn read_equivalence(
        &mut self,
        hypothesis: &Formula,
        exchange: &Exchange,
    ) -> Result<Option<Point>, String> {
        let verdict =
            protocol::parse_equivalence(&exchange.answer, self.vars).map_err(malformed)?;
        let clash = self.counterexamples.iter().find(|old| match &verdict {
            Some(point) => old.point == *point && old.label == hypothesis.eval(point),
            None => old.label != hypothesis.eval(&old.point),
        });
        if let Some(old) = clash {
            return Err(format!("contradicts its own counterexample\n{}\nand later", old.quoted));
        }
        self.counterexamples.extend(verdict.clone().map(|point| Counterexample {
            label: !hypothesis.eval(&point),
            point,
            quoted: exchange.quoted(),
        }));
        Ok(verdict)
    }
}

impl MembershipOracle for ProcessTeacher {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.exchange(
            format!("mq {point}"),
            |sent| &mut sent.membership,
            |_, exchange| protocol::parse_membership(&exchange.answer).map_err(malformed),
        )
    }
}

impl EquivalenceOracle for ProcessTeacher {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        if has_threshold(hypothesis) {
            return Err(Error::Invalid(
                "a teacher that is a program cannot be asked about `atleast`".into(),
            ));
        }
        self.exchange(
            format!("eq {hypothesis}"),
            |sent| &mut sent.equivalence,
            |teacher, exchange| teacher.read_equivalence(hypothesis, exchange),
        )
    }
}

fn has_threshold(formula: &Formula) -> bool {
    matches!(formula, Formula::AtLeast { .. }) || formula.parts().any(has_threshold)
}

fn malformed(cause: String) -> String {
    format!("gave a bad answer: {cause}")
}

impl Exchange {
    fn quoted(&self) -> String {
        format!("  asked:    {}\n  answered: {}", abridged(&self.question), abridged(&self.answer))
    }
}

/// A line fit for a terminal: short, and without control characters.
fn abridged(line: &str) -> String {
    const SHOWN: usize = 300;
    let shown: String = line.chars().take(SHOWN).collect();
    match line.len() - shown.len() {
        _ if line.is_empty() => "(an empty line)".into(),
        0 => shown.escape_debug().to_string(),
        more => format!("{}... ({more} more bytes)", shown.escape_debug()),
    }
}
